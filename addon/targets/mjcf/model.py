"""The robot's own MJCF file."""

from dataclasses import replace

from ...files.markup import Element, add, tidy, xyz
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry import pose
from ...model.findings import Finding
from ...model.legged_base import LeggedBase
from ...model.options import Options
from ...model.robot import WORLD, WORLD_JOINT, Link, LinkJoint, Loop, Robot, Surface
from ...model.world import World
from ..common.extras import merge_xml
from ..common.inertias import report_mended_inertias
from .geoms import GeomWriter
from .grasping import FRICTION_IMPEDANCE_RATIO, as_firm, can_grasp
from .imported.writer import ImportedWriter
from .joints import JointWriter
from .sections import STIFF, Sections, add_inertial, placed
from .sensors import FRAME_GROUP, add_sensors
from .wheels import WheelWriter

MAX_DEPTH = 490  # MuJoCo's XML parser stops at 500 levels, and a few go to the elements around the bodies


class MjcfWriter:
    def __init__(self, robot: Robot, world: World, output: Output, meshes: MeshWriter, options: Options) -> None:
        self._sections = Sections(robot.name)
        self._imported = None
        if robot.passthrough_mjcf:
            self._imported = ImportedWriter(robot, self._sections, output)
            robot = self._imported.rest_of_robot()
        self._robot = robot
        self._world = world
        self._output = output
        self._options = options
        self._geoms = GeomWriter(self._sections, output, meshes, options)
        self._joints = JointWriter(robot, self._sections, output)
        self._bodies: dict[str, Element] = {}  # by link
        self._can_grasp = can_grasp(robot)
        self._imported_shapes = self._imported.shape_sources() if self._imported else set()

    def describe(self, policy_file: str = "") -> Element:
        """`policy_file` is where the driver finds the network of a base that walks by a policy."""
        robot = self._robot
        sections = self._sections
        if self._is_too_deep():
            return sections.finish()
        report_mended_inertias(robot, self._output)
        if self._can_grasp and not robot.base and not self._imported:  # it would change how those drive and move
            sections.option.set("impratio", str(FRICTION_IMPEDANCE_RATIO))
        wheels = None
        if robot.wheeled_base:
            wheels = WheelWriter(robot, robot.wheeled_base, sections, self._output)

        self._add_root()
        for joint in robot.joints:
            self._add_body(joint, robot.link[joint.child])
        for loop in robot.loops:
            self._add_loop(loop)
        if wheels:
            wheels.add_to(self._bodies)
        self._joints.add_actuators()
        if robot.legged_base:
            self._add_walker(robot.legged_base, policy_file)

        for first, second in robot.no_contact:
            if robot.rigid_group[first] != robot.rigid_group[second]:  # links that are fixed together never collide
                add(sections.contact, "exclude", body1=first, body2=second)
        add_sensors(sections, self._bodies, robot)
        self._report_meshes()
        if self._imported:
            self._imported.add_to(self._bodies, self._geoms)
        root = sections.finish()
        if self._imported:
            self._imported.add_keyframes()
        return merge_xml(root, robot.extras.get("mjcf"), self._output)

    def _is_too_deep(self) -> bool:
        depths = {self._robot.root.name: 1}
        for joint in self._robot.joints:
            depths[joint.child] = depths[joint.parent] + 1
            if depths[joint.child] > MAX_DEPTH:
                message = (
                    f"'{joint.child}' hangs more than {MAX_DEPTH} links deep, which MuJoCo cannot load. "
                    "Shorten the chain, merge its fixed links, or export to URDF."
                )
                self._output.findings.append(Finding("target.tree_depth", "error", joint.child, message))
                return True
        return False

    def _add_root(self) -> None:
        root = self._robot.root
        start = self._world.start
        body = self._sections.world
        if root.name != WORLD:
            body = add(self._sections.world, "body", name=root.name, **placed(start))
        if self._robot.floating:
            joint = add(body, "freejoint", name=WORLD_JOINT)
            self._sections.set_home(joint, *xyz(start), *tidy(pose.to_quaternion(start)))
        self._fill_body(body, root)

    def _add_body(self, joint: LinkJoint, link: Link) -> None:
        body = add(self._bodies[joint.parent], "body", name=link.name, **placed(joint.origin))
        if joint.motion:
            self._joints.add_joint(body, joint)
        self._fill_body(body, link)

    def _fill_body(self, body: Element, link: Link) -> None:
        self._bodies[link.name] = body
        if link.name != WORLD:
            add_inertial(body, link.simulated_inertia)
        if link.is_frame:
            add(body, "site", name=link.name, group=FRAME_GROUP)
        for shape in link.visuals:
            self._geoms.add_visual(body, shape)
        for shape in link.collisions:
            if shape.contact.kind != "wheel":  # the WheelWriter adds those
                self._geoms.add_collision(body, as_firm(shape, self._imported_shapes) if self._can_grasp else shape)

    def _add_loop(self, loop: Loop) -> None:
        for step in loop.chain:
            self._add_body(step, Link(step.child))
        tip = loop.chain[-1].child
        tip_pose = [*xyz(loop.frame), *tidy(pose.to_quaternion(loop.frame))]
        add(self._sections.equality, "weld", name=loop.name, body1=loop.link, body2=tip, relpose=tip_pose, **STIFF)

    def _add_walker(self, base: LeggedBase, policy_file: str) -> None:
        walker = base.walker
        assert walker is not None, "The rules refuse a base that cannot walk."
        if walker.policy:
            walker = replace(walker, policy=replace(walker.policy, file=policy_file))
        self._sections.add_driver_data(self._bodies[self._robot.root.name], base.centre, walker.to_data())

    def _report_meshes(self) -> None:
        name = self._robot.name
        if self._options.mesh_format == "glb":
            self._output.omit(name, "glb meshes", "MuJoCo cannot load them, so the visuals are OBJ.")
        if self._options.collision == "mesh" and any(map(_collides_as_mesh, self._robot.links)):
            reason = "MuJoCo collides a mesh as its hull. 'convex' keeps them."
            self._output.omit(name, "hollows in collision meshes", reason)


def _collides_as_mesh(link: Link) -> bool:
    return any(isinstance(shape.geometry, Surface) for shape in link.collisions)
