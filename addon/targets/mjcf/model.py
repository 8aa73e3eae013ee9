"""The robot's own MJCF file."""

from collections.abc import Mapping

from ...compiler.mobile.walking import walker_of
from ...files.markup import Element, add, tidy, xyz
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry import pose
from ...model.findings import Finding
from ...model.options import Options
from ...model.robot import WORLD, WORLD_JOINT, Link, LinkJoint, Robot, Surface
from ..balls import BallJoint
from ..extras import merge_xml
from ..imported import omit_carried, with_possible_inertias
from ..omissions import omit_unstated_wheel_limits
from .geoms import Geoms
from .sections import STIFF, Sections, add_inertial, placed
from .sensors import add_sensor
from .servos import Servo, size_servos
from .wheels import RunningGear

MAX_DEPTH = 490  # MuJoCo's XML parser stops at 500 levels, and a few go to the elements around the bodies


class ModelWriter:
    def __init__(self, robot: Robot, output: Output, meshes: MeshWriter, options: Options) -> None:
        robot = with_possible_inertias(robot, output)
        self.robot, self.output, self.options = robot, output, options
        self.sections = Sections(robot.name)
        self.geoms = Geoms(self.sections, output, meshes, options)
        self.gear = RunningGear(robot, robot.drive, self.sections, output) if robot.drive else None
        self.wheels = {wheel.link: wheel for wheel in robot.drive.wheels} if robot.drive else {}
        self.servos = size_servos(robot)
        self.bodies: dict[str, Element] = {}

    def describe(self, policy_file: str = "") -> Element:
        robot, sections = self.robot, self.sections
        if self._too_deep():
            return sections.finish()
        supports = robot.drive.supports if robot.drive else robot.stance.legs if robot.stance else ()
        standing = pose.translation(-pose.Z * min((support.ground for support in supports), default=0.0))
        root = robot.links[0].name
        base = sections.world if root == WORLD else add(sections.world, "body", name=root, **placed(standing))
        if robot.floating:
            sections.at_home(add(base, "freejoint", name=WORLD_JOINT), *xyz(standing), 1, 0, 0, 0)
        self._fill(base, robot.links[0])
        for joint in robot.joints:
            self._hang(joint, robot.link[joint.child])
        for loop in robot.loops:
            for step in loop.chain:
                self._hang(step, Link(step.child))
            tie = [*xyz(loop.frame), *tidy(pose.to_quaternion(loop.frame))]
            add(
                sections.equality,
                "weld",
                name=loop.name,
                body1=loop.link,
                body2=loop.chain[-1].child,
                relpose=tie,
                **STIFF,
            )
        if self.gear:
            self.gear.add_to(self.bodies)
        if robot.stance and (walker := walker_of(robot, robot.stance, policy_file)):
            sections.add_drive(base, robot.stance.centre, walker.to_data())
        for first, second in robot.no_contact:
            if robot.rigid_group[first] != robot.rigid_group[second]:
                add(sections.contact, "exclude", body1=first, body2=second)
        for sensor in robot.sensors:
            add_sensor(sections, self.bodies[sensor.frame], sensor)
        self._report()
        return merge_xml(sections.finish(), robot.extras.get("mjcf"), self.output)

    def _too_deep(self) -> bool:
        depths = {self.robot.links[0].name: 1}
        for joint in self.robot.joints:
            depths[joint.child] = depths[joint.parent] + 1
            if depths[joint.child] > MAX_DEPTH:
                message = (
                    f"'{joint.child}' hangs more than {MAX_DEPTH} links deep, which MuJoCo cannot load. "
                    "Shorten the chain, merge its fixed links, or export to URDF."
                )
                self.output.findings.append(Finding("target.tree_depth", "error", joint.child, message))
                return True
        return False

    def _hang(self, joint: LinkJoint, link: Link) -> None:
        body = add(self.bodies[joint.parent], "body", name=link.name, **placed(joint.origin))
        if joint.motion and self.gear and joint.role == "wheel":
            add(
                body,
                "joint",
                name=joint.name,
                axis=tidy(joint.motion.axis),
                armature=self.gear.armature(self.wheels[link.name]),
            )
        elif joint.motion:
            self._joint(body, joint, self.servos[joint.name])
        self._fill(body, link)

    def _fill(self, body: Element, link: Link) -> None:
        self.bodies[link.name] = body
        if link.name != WORLD:
            add_inertial(body, link.inertia)
        if link.is_frame:
            add(body, "site", name=link.name, group=4)
        for shape in link.visuals:
            self.geoms.add_visual(body, shape)
        wheel = self.wheels.get(link.name)
        for shape in link.collisions:
            if shape.contact != "wheel":
                self.geoms.add_collision(body, shape, "collision" if shape.contact == "solid" else shape.contact)
            elif wheel and wheel.run is None and wheel.grip_angle is None:
                self.geoms.add_collision(body, shape, "wheel")

    def _joint(self, body: Element, joint: LinkJoint, servo: Servo) -> None:
        assert joint.motion is not None
        sections = self.sections
        limits = joint.limits and (joint.limits[0], max(joint.limits[1], joint.limits[0] + 1e-7))
        is_ball = isinstance(joint, BallJoint)
        element = add(
            body, "joint", name=joint.name, type="ball" if is_ball else "slide" if joint.motion.slides else None,
            axis=None if is_ball else tidy(joint.motion.axis), range=limits,
            damping=servo.damping, frictionloss=joint.friction, armature=servo.armature,
        )  # fmt: skip
        if isinstance(joint, BallJoint):
            sections.at_home(element, *tidy(pose.to_quaternion(joint.turn)))
        else:
            sections.at_home(element, joint.value)
        if mimic := joint.mimic:
            line = (mimic.offset, mimic.ratio, 0, 0, 0)
            add(sections.equality, "joint", joint1=joint.name, joint2=mimic.leader, polycoef=line, **STIFF)
        gains = {"kp": servo.kp, "kv": servo.kv, "forcerange": joint.effort and (-joint.effort, joint.effort)}
        if joint.driven and is_ball:
            self._hold_ball(body, joint, gains)
        elif joint.driven:
            actuator = add(sections.actuator, "position", name=joint.name, joint=joint.name, ctrlrange=limits, **gains)
            sections.at_home(actuator, joint.value)
        if servo.armature and servo.armature != joint.armature:
            reason = f"Less is stated than keeps the joint steady, so {servo.armature:.3g} is used."
            self.output.omit(joint.name, "armature", reason)
        if joint.driven and joint.velocity and not joint.has_motor:
            self.output.omit(joint.name, "velocity limit", "MJCF has none. Name a motor, and damping stands in for it.")

    def _hold_ball(self, body: Element, joint: LinkJoint, gains: Mapping[str, object]) -> None:
        """Three servos that measure from home: on the joint itself they are unstable far from its zero."""
        site, home = f"{joint.name}:ball", f"{joint.name}:home"
        add(body, "site", name=site, group=5)
        add(add(self.bodies[joint.parent], "body", name=home, **placed(joint.pose(0))), "site", name=home, group=5)
        for name, axis in zip("xyz", (pose.X, pose.Y, pose.Z), strict=True):
            gear = (0, 0, 0, *axis)
            add(
                self.sections.actuator,
                "position",
                name=f"{joint.name}:{name}",
                site=site,
                refsite=home,
                gear=gear,
                **gains,
            )

    def _report(self) -> None:
        robot, output = self.robot, self.output
        omit_unstated_wheel_limits(robot, output)
        omit_carried(robot, output)
        if self.options.mesh_format == "glb":
            output.omit(robot.name, "glb meshes", "MuJoCo cannot load them, so the visuals are OBJ.")
        meshed = any(isinstance(shape.geometry, Surface) for link in robot.links for shape in link.collisions)
        if meshed and self.options.collision == "mesh":
            output.omit(
                robot.name, "hollows in collision meshes", "MuJoCo collides a mesh as its hull. 'convex' keeps them."
            )
