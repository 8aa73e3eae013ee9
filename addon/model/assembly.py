"""An assembly: what was placed and how it is joined, as a scene, a program or an imported file states it.

`where` is the file and line of a statement; it is empty in a scene, whose objects have names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from ..geometry import pose
from ..geometry.pose import Array
from .findings import Finding, Omission
from .goals import Goals
from .part import Part
from .planning import SavedPose, StatedArm
from .sensor_specs import SensorSpec
from .stated import ChassisSettings, JointProperties

Limits = tuple[float, float]  # lower, upper
Confidence = Literal["sure", "likely"]
WorldKind = Literal["Obstacle", "Prop"]


@dataclass(frozen=True, eq=False)
class Motion:
    """One degree of freedom of a joint: a slide along an axis of the joint's frame, or a turn about it."""

    slides: bool
    axis: Array

    def pose(self, value: float) -> Array:
        if self.slides:
            return pose.translation(self.axis * value)
        return pose.rotation(self.axis, value)

    def mirrored(self) -> "Motion":
        """Its mirror image across the xz plane."""
        if self.slides:
            return Motion(True, self.axis * (1, -1, 1))
        return Motion(False, self.axis * (-1, 1, -1))


def _turn(axis: Array) -> Motion:
    return Motion(slides=False, axis=axis)


def _slide(axis: Array) -> Motion:
    return Motion(slides=True, axis=axis)


JOINT_KINDS: dict[str, tuple[Motion, ...]] = {
    "Rigid": (),
    "Revolute": (_turn(pose.Z),),
    "Slider": (_slide(pose.Z),),
    "Cylindrical": (_turn(pose.Z), _slide(pose.Z)),
    "Pin_slot": (_slide(pose.X), _turn(pose.Z)),
    "Planar": (_slide(pose.X), _slide(pose.Y), _turn(pose.Z)),
    "Ball": (_turn(pose.Z), _turn(pose.Y), _turn(pose.Z)),
}
AXIS_KINDS = ("Revolute", "Slider", "Planar")  # those that may state an axis

MOTION_KINDS = ("Move", "Arc", "Spin", "Strafe")  # the steps that drive the base
CHECK_KINDS = ("Check_vel", "Check_acc", "Check_jerk", "Check_effort")
# The numbers that each kind of step states.
STEP_KINDS: dict[str, tuple[str, ...]] = {
    "Move": ("distance", "speed"),
    "Arc": ("radius", "angle", "speed"),
    "Spin": ("angle", "speed"),
    "Strafe": ("distance", "speed"),
    "Pose": ("value",),
    **dict.fromkeys(CHECK_KINDS, ("max",)),
}

EXTRA_KINDS = ("urdf", "mjcf", "controllers", "nav2")


@dataclass(frozen=True, eq=False)
class Anchor:
    """A pose with every joint at zero."""

    pose: Array
    relative_to: str | None = None  # the placement whose frame it is in; by default the robot's frame


@dataclass(frozen=True)
class Socket:
    """A connector of a placed part."""

    part: str
    connector: str

    def __str__(self) -> str:
        return f"{self.part}.{self.connector}"


@dataclass(frozen=True)
class Glue:
    """Where a part's mating connector goes, and the way it points, in the robot's frame."""

    position: tuple[float, ...]
    direction: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Placement:
    """One use of a part. It becomes one link."""

    name: str
    part: Part
    where: str = ""
    group: str = ""  # nested groups are joined by "/"
    glue: Glue | Socket | None = None
    roll: float = 0.0  # about the glue's direction
    anchor: Anchor | None = None  # where it is, if neither glue nor a joint places it
    parent: str | None = None  # what it is fixed to, if no joint holds it
    grounded: bool = False  # it is fixed to the root
    shown: Array | None = None  # where a scene displays it, in the robot's frame
    is_frame: bool = False  # it is only a named pose, such as a tool point
    collision: str | None = None  # its collision mode, in place of the export's
    command: str | None = None  # of a motor: its driver
    supply: str | None = None  # of a driver: its battery
    joint_name: str | None = None  # of a wheel or a track: the name of its joint
    steering_motor: str | None = None  # of a steered wheel
    settings: ChassisSettings = ChassisSettings()
    link_name: str | None = None  # where the link is not named after the placement, or the root not base_link
    floating: bool = False  # of a Base: it is not fixed to the world

    @property
    def kind(self) -> str:
        return self.part.kind


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two placements that a joint joins."""

    part: str
    frame: Array | None = None  # the joint's frame in this part's own; None takes the joint's anchor
    connector: str | None = None  # the connector that gave the frame


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    kind: str  # a name in JOINT_KINDS
    a: Side
    b: Side  # the side that the values move
    values: tuple[float, ...] = ()  # one per motion
    limits: tuple[Limits | None, ...] = ()  # one per motion
    where: str = ""
    group: str = ""
    anchor: Anchor | None = None  # its frame, if neither side states one
    flip: bool = False  # side B is turned over
    roll: float = 0.0  # side B is turned about z
    axis: tuple[float, ...] | None = None  # in its frame, in place of z
    motor: str | None = None  # the placement of the servo that gives its effort and velocity
    follows: str | None = None  # the joint that it mimics
    properties: JointProperties = JointProperties()

    @cached_property
    def motions(self) -> tuple[Motion, ...]:
        motions = JOINT_KINDS[self.kind]
        if self.axis is not None and self.kind == "Planar":
            # The axis is the plane's normal.
            rotation = pose.frame_along(self.axis)[:3, :3]
            motions = tuple(Motion(motion.slides, rotation @ motion.axis) for motion in motions)
        elif self.axis is not None:
            motions = (Motion(motions[0].slides, pose.unit(self.axis)),)
        if self.properties.mirrored:
            motions = tuple(motion.mirrored() for motion in motions)
        return motions


@dataclass(frozen=True)
class Step:
    """One step of the task that a test drive runs."""

    kind: str
    numbers: Mapping[str, float]  # by the names in STEP_KINDS
    target: str | None = None  # the joint of a Pose; the wheel, track or joint of a check
    where: str = ""

    @property
    def name(self) -> str:
        return self.target or self.kind


@dataclass(frozen=True, eq=False)
class WorldObject:
    """A thing around the robot. An Obstacle is fixed, and a Prop moves freely."""

    name: str
    kind: WorldKind
    part: Part  # its bodies and friction, and a Prop's mass or density
    pose: Array  # rigid, in the robot's frame at the start
    where: str = ""


@dataclass(frozen=True, eq=False)
class Extra:
    """A file of the user's own, which is merged into an export last."""

    path: Path
    text: str


@dataclass(frozen=True)
class FoundJoint:
    """A hinge that was found from the geometry, and not stated."""

    name: str
    a: str
    b: str
    confidence: Confidence


@dataclass(frozen=True, eq=False)
class Assembly:
    name: str
    placements: tuple[Placement, ...]  # the first is the root: the chassis, or a Base
    joints: tuple[Joint, ...] = ()
    task: tuple[Step, ...] = ()
    findings: tuple[Finding, ...] = ()  # the reader's own
    omissions: tuple[Omission, ...] = ()  # the reader's own
    extras: Mapping[str, Extra] = field(default_factory=dict)  # by the names in EXTRA_KINDS
    inputs: frozenset[Path] = frozenset()  # the files it was read from
    passthrough_xml: str = ""  # the elements of imported URDFs that Linkwright does not model
    passthrough_mjcf: str = ""  # those of imported MJCF files, with the names of placements and joints in them
    is_assumed_floating: bool = False  # its file does not say whether it is fixed to the world, nor has the user
    is_open_scene: bool = False  # it is the scene that is open in Blender, and no option has changed it
    found_joints: tuple[FoundJoint, ...] | None = None  # None if none were looked for
    world_objects: tuple[WorldObject, ...] = ()
    goals: Goals = Goals()
    libraries: tuple[Path, ...] = ()  # the folders that a program names, in the order that they are searched in
    arms: tuple[StatedArm, ...] = ()
    saved_poses: tuple[SavedPose, ...] = ()

    @property
    def root(self) -> Placement:
        return self.placements[0]

    @property
    def assumed_floating(self) -> Omission:
        """What the report says while `is_assumed_floating` holds."""
        reason = "The root is not named world, so it floats. --base fixed holds it."
        return Omission(self.root.link_name or self.root.name, "a fixing to the world", reason)

    @cached_property
    def placed(self) -> dict[str, Placement]:
        """The placements by name."""
        return {placement.name: placement for placement in self.placements}

    @cached_property
    def bare_sensors(self) -> set[str]:
        """The imported sensors that are only a pose on a link. They get no link of their own."""
        bare = set()
        for placement in self.placements:
            part = placement.part
            is_empty = not (part.bodies or part.mass or part.connectors)
            if is_empty and part.verbatim and isinstance(part.spec, SensorSpec):
                bare.add(placement.name)
        if bare:
            bare -= {placement.parent for placement in self.placements}
            bare -= {side.part for joint in self.joints for side in (joint.a, joint.b)}
        return bare

    @cached_property
    def joint_named(self) -> dict[str, Joint]:
        return {joint.name: joint for joint in self.joints}
