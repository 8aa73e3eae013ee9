"""The robot as one articulation: its links side by side under one prim, and its joints in a scope beside them."""

from collections import defaultdict

from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry import pose
from ...geometry.pose import Array
from ...model.actuator import Actuator
from ...model.names import NamePool, legal_name
from ...model.robot import EQUALITIES, TOKEN_INERTIA, WORLD_JOINT, Link, LinkJoint, Loop, Robot
from ...model.sensor_specs import CameraSpec
from .bodies import COLLISION, VISUAL, BodyWriter
from .cameras import CAMERA_KINDS, describe_camera
from .geometries import Geometries
from .imported_loops import imported_pins
from .joints import Anchor, JointWriter
from .layers import Layers
from .wheels import spinners_of

_CLOSES_LOOP = "uniform bool physics:excludeFromArticulation"


class ArticulationWriter:
    def __init__(self, robot: Robot, output: Output, geometries: Geometries, meshes: MeshWriter) -> None:
        self.name = legal_name(robot.name)
        self.layers = Layers.under(self.name)
        self.road_wheels: dict[str, list[str]] = {}  # by a track's hub: the joints that stand in for it
        self._robot = robot
        self._output = output
        self._root = f"/{self.name}"
        self.layers.base.prim(self._root, "Xform")

        chains = [step for loop in robot.loops for step in loop.chain]
        self._names = NamePool([*robot.link, *(step.child for step in chains), VISUAL, COLLISION])
        for joint in (*robot.joints, *chains):
            self._names.reserve(joint.name)
        self._bodies = BodyWriter(self.layers, f"{self._root}/{self._names.take('materials')}", geometries, meshes)
        self._joints = JointWriter(robot, self.layers, f"{self._root}/{self._names.take('joints')}", output)

        self._paths: dict[str, str] = {}  # by link
        self._anchors: dict[str, Anchor] = {}  # by link: its frame, on the rigid body that it is or is fixed to
        self._poses: dict[str, Array] = {}  # by link, at home
        self._body_paths: list[str] = []
        self._joint_paths: list[str] = []
        self._solid_bodies: list[str] = []  # the paths of those that may meet the robot's others
        self._on_ground: list[str] = []  # the paths of the bodies and colliders that meet only the world

    def write(self) -> None:
        robot = self._robot
        self._add_root()
        for joint in robot.joints:
            link = robot.link[joint.child]
            if _is_only_a_frame(link, joint):
                self._add_frame(link, joint)
            else:
                self._add_child(link, joint, robot.actuator.get(joint.name))
        for loop in robot.loops:
            self._add_loop(loop)
        self._add_imported_loops()
        self._add_spinners()
        self._add_cameras()
        self._filter_collisions()

        tags = self.layers.isaac.prim(self._root).apply("IsaacRobotAPI")
        tags.relate("isaac:physics:robotLinks", self._body_paths)
        tags.relate("isaac:physics:robotJoints", self._joint_paths)

    def _add_root(self) -> None:
        root = self._add_body(self._robot.root, pose.IDENTITY)
        # On a floating body, the schema also says which link is the root. Otherwise the joint to the world says so.
        path = root.body if self._robot.floating else self._root
        if not self._robot.floating:
            self._joints.add_fixed(self._names.take(WORLD_JOINT), Anchor(""), root)
        self.layers.physics.prim(path).apply("PhysicsArticulationRootAPI")
        physx = self.layers.physx.prim(path).apply("PhysxArticulationAPI")
        physx.set("bool physxArticulation:enabledSelfCollisions", self._can_touch_itself)
        physx.set("float physxArticulation:sleepThreshold", 0)  # or it would freeze short of a slow target
        newton = self.layers.newton.prim(path).apply("NewtonArticulationRootAPI")
        newton.set("bool newton:selfCollisionEnabled", self._can_touch_itself)

    @property
    def _can_touch_itself(self) -> bool:
        return any(joint.role != "wheel" for joint in self._robot.moving_joints)

    def _add_body(self, link: Link, frame: Array) -> Anchor:
        path = f"{self._root}/{link.name}"
        self.layers.base.prim(path, "Xform").place(frame)
        self.layers.isaac.prim(path).apply("IsaacLinkAPI")
        self._bodies.add_mass(path, link.simulated_inertia)
        self._bodies.add_visuals(path, link.visuals)
        self._add_colliders(path, link)
        self._body_paths.append(path)
        self._paths[link.name] = path
        self._poses[link.name] = frame
        self._anchors[link.name] = Anchor(path)
        return self._anchors[link.name]

    def _add_colliders(self, path: str, link: Link) -> None:
        base = self._robot.wheeled_base
        wheel = base.wheel_of_link.get(link.name) if base else None
        shapes = link.collisions
        if wheel and (wheel.is_track or wheel.has_rollers):  # its spinners are its tread
            shapes = tuple(shape for shape in shapes if shape.contact.kind != "wheel")
        colliders = [(self._bodies.add_collider(path, shape), shape.contact.kind) for shape in shapes]
        on_ground = [collider for collider, kind in colliders if kind != "solid"]
        if len(on_ground) < len(colliders):
            self._solid_bodies.append(path)
            self._on_ground += on_ground
        elif on_ground:
            self._on_ground.append(path)

    def _add_child(self, link: Link, joint: LinkJoint, actuator: Actuator | None) -> None:
        child = self._add_body(link, self._poses[joint.parent] @ joint.home)
        prim = self._joints.add_joint(joint, self._anchors[joint.parent], child, actuator)
        self.layers.isaac.prim(prim.path).apply("IsaacJointAPI")
        self._joint_paths.append(prim.path)

    def _add_frame(self, link: Link, joint: LinkJoint) -> None:
        anchor = self._anchors[joint.parent].moved(joint.origin)
        name = link.name
        if name in (VISUAL, COLLISION):
            name = self._names.take(name)
            self._output.omit(link.name, "its name", f"Each link has a scope of that name, so the frame is '{name}'.")
        path = f"{anchor.body}/{name}"
        self.layers.base.prim(path, "Xform").place(anchor.frame)
        self.layers.ros.prim(path).apply("RosFrameAPI")
        self.layers.isaac.prim(path).apply("IsaacSiteAPI")
        self._paths[link.name] = path
        self._poses[link.name] = self._poses[joint.parent] @ joint.origin
        self._anchors[link.name] = anchor

    def _add_loop(self, loop: Loop) -> None:
        """An articulation is a tree, so the joint that closes a loop is outside it."""
        *steps, last = loop.chain
        if last.name in self._joints.coupled or _needs_articulation(last, self._robot):
            steps.append(last)
        for step in steps:
            self._add_child(Link(step.child), step, self._robot.actuator.get(step.name))
        other_end = self._anchors[loop.link].moved(loop.frame)
        if last in steps:
            prim = self._joints.add_fixed(self._names.take(f"{loop.name}_weld"), self._anchors[last.child], other_end)
        else:
            prim = self._joints.add_joint(last, self._anchors[last.parent], other_end, None)
        prim.set(_CLOSES_LOOP, True)

    def _add_imported_loops(self) -> None:
        for pin in imported_pins(self._robot):
            name = self._names.take(pin.name)
            first, second = (
                self._anchors[link].moved(point) for link, point in zip(pin.links, pin.points, strict=True)
            )
            self._joints.add_pin(name, first, second).set(_CLOSES_LOOP, True)
            self._output.omit(name, "its softness", "This imported equality is kept, as a rigid ball joint.")
            self._output.kept_of_mjcf[EQUALITIES] += 1

    def _add_spinners(self) -> None:
        base = self._robot.wheeled_base
        for wheel in base.wheels if base else ():
            spinners = spinners_of(wheel, self._robot, self._names, self._output)
            for spinner in spinners:
                self._add_child(*spinner)
            if wheel.is_track:
                self.road_wheels[wheel.joint] = [spinner.joint.name for spinner in spinners]

    def _add_cameras(self) -> None:
        for sensor in self._robot.sensors:
            if sensor.kind in CAMERA_KINDS:
                assert isinstance(sensor.spec, CameraSpec)
                path = f"{self._paths[sensor.frame]}/{self._names.take(f'{sensor.name}_camera')}"
                describe_camera(self.layers.base.prim(path, "Camera"), sensor.spec)
                width, height = sensor.spec.pixels
                reason = f"A USD camera has neither. Render it at {width} x {height} and {sensor.spec.rate_hz:g} Hz."
                self._output.omit(sensor.name, "its pixels and rate", reason)

    def _filter_collisions(self) -> None:
        if not self._can_touch_itself:
            return
        filtered: dict[str, list[str]] = defaultdict(list)
        for first, second in self._robot.no_contact:
            filtered[self._paths[first]].append(self._paths[second])
        for index, path in enumerate(self._on_ground):
            others = self._solid_bodies + self._on_ground[:index]
            filtered[path] += [other for other in others if not path.startswith(f"{other}/")]
        for path, others in filtered.items():
            if others:
                prim = self.layers.physics.prim(path).apply("PhysicsFilteredPairsAPI")
                prim.relate("physics:filteredPairs", dict.fromkeys(others))


def _is_only_a_frame(link: Link, joint: LinkJoint) -> bool:
    """As a body it would cost time, and its token mass would upset the solver."""
    is_massless = link.inertia.mass <= TOKEN_INERTIA.mass
    return is_massless and joint.motion is None and not link.collisions and not link.visuals


def _needs_articulation(joint: LinkJoint, robot: Robot) -> bool:
    """Outside one, a joint only holds its two links together."""
    stated = joint.properties
    has_dynamics = stated.spring or stated.damping or stated.friction or stated.armature
    return bool(joint.name in robot.actuator or joint.limits or has_dynamics)
