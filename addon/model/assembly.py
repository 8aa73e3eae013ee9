"""An assembly: what was placed and how it is joined, as a scene or a program states it.

`where` is the file and line of a statement; it is empty in a scene, whose objects have names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..geometry import pose
from ..geometry.pose import Array
from .findings import Finding, Omission
from .part import Part

FORMAT = 1  # of scenes, programs and part files

Limits = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Motion:
    """One value of a joint: a slide along an axis of the joint's frame, or a turn about it."""

    slides: bool
    axis: Array

    def pose(self, value: float) -> Array:
        return pose.translation(self.axis * value) if self.slides else pose.rotation(self.axis, value)


JOINT_KINDS: dict[str, tuple[Motion, ...]] = {
    "Rigid": (),
    "Revolute": (Motion(False, pose.Z),),
    "Slider": (Motion(True, pose.Z),),
    "Cylindrical": (Motion(False, pose.Z), Motion(True, pose.Z)),
    "Pin_slot": (Motion(True, pose.X), Motion(False, pose.Z)),
    "Planar": (Motion(True, pose.X), Motion(True, pose.Y), Motion(False, pose.Z)),
    "Ball": (Motion(False, pose.Z), Motion(False, pose.Y), Motion(False, pose.Z)),
}

AXIS_KINDS = ("Revolute", "Slider", "Planar")  # those that may state an axis
CHECK_KINDS = ("Check_vel", "Check_acc", "Check_jerk", "Check_effort")
STEP_KINDS: dict[str, tuple[str, ...]] = {
    "Move": ("distance", "speed"),
    "Arc": ("radius", "angle", "speed"),
    "Spin": ("angle", "speed"),
    "Strafe": ("distance", "speed"),
    "Pose": ("value",),
    **dict.fromkeys(CHECK_KINDS, ("max",)),
}
EXTRA_KINDS = ("urdf", "mjcf", "controllers", "nav2")
CHASSIS_SETTINGS = ("max_speed", "max_accel", "max_turn_rate", "track_multiplier")


@dataclass(frozen=True, eq=False)
class Anchor:
    """A pose with every joint at zero, in the robot's frame or that of a placed part."""

    pose: Array
    relative_to: str | None = None


@dataclass(frozen=True)
class Socket:
    """A connector of a placed part."""

    part: str
    connector: str

    def __str__(self) -> str:
        return f"{self.part}.{self.connector}"


@dataclass(frozen=True)
class Glue:
    position: tuple[float, ...]
    direction: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Placement:
    name: str
    part: Part
    where: str = ""
    group: str = ""  # nested groups are joined by "/"
    glue: Glue | Socket | None = None
    roll: float = 0.0
    anchor: Anchor | None = None
    parent: str | None = None
    grounded: bool = False
    shown: Array | None = None  # where a scene displays it, in the robot's frame
    is_frame: bool = False
    collision: str | None = None
    command: str | None = None
    supply: str | None = None
    joint_name: str | None = None
    steering_motor: str | None = None
    settings: Mapping[str, float] = field(default_factory=dict)  # a chassis's CHASSIS_SETTINGS
    link_name: str | None = None  # where the link is not named after the placement, or the root not base_link
    floating: bool = False  # a Base that is not fixed to the world

    @property
    def kind(self) -> str:
        return self.part.kind


@dataclass(frozen=True, eq=False)
class Side:
    part: str
    frame: Array | None = None  # the joint's frame in this part's own; None takes the joint's anchor
    connector: str | None = None  # the connector that gave the frame


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    kind: str
    a: Side
    b: Side
    values: tuple[float, ...] = ()
    limits: tuple[Limits | None, ...] = ()
    where: str = ""
    group: str = ""
    anchor: Anchor | None = None
    flip: bool = False
    roll: float = 0.0
    axis: tuple[float, ...] | None = None
    mirrored: bool = False  # it moves as the mirror image, across its frame's xz plane, of the same joint
    effort: float | None = None
    velocity: float | None = None
    motor: str | None = None
    passive: bool = False
    follows: str | None = None
    ratio: float = 1.0
    offset: float = 0.0
    damping: float | None = None
    friction: float | None = None
    armature: float | None = None
    unrated: bool = False  # an effort or velocity that is not stated gets no default, as in the URDF it came from

    @cached_property
    def motions(self) -> tuple[Motion, ...]:
        motions = JOINT_KINDS[self.kind]
        if self.axis is not None and self.kind == "Planar":  # it is the plane's normal
            turn = pose.frame_along(self.axis)[:3, :3]
            motions = tuple(Motion(motion.slides, turn @ motion.axis) for motion in motions)
        elif self.axis is not None:
            motions = (Motion(motions[0].slides, pose.unit(self.axis)),)
        if self.mirrored:
            return tuple(Motion(m.slides, m.axis * ((1, -1, 1) if m.slides else (-1, 1, -1))) for m in motions)
        return motions


@dataclass(frozen=True)
class Step:
    kind: str
    numbers: Mapping[str, float]  # by the names in STEP_KINDS
    target: str | None = None  # the joint of a Pose; the wheel, track or joint of a check
    where: str = ""

    @property
    def name(self) -> str:
        return self.target or self.kind


@dataclass(frozen=True, eq=False)
class Extra:
    """A file of the user's own, which is merged into an export last."""

    path: Path
    text: str


@dataclass(frozen=True, eq=False)
class Assembly:
    name: str
    placements: tuple[Placement, ...]  # the first is the root: the chassis, or a Base
    joints: tuple[Joint, ...] = ()
    task: tuple[Step, ...] = ()
    findings: tuple[Finding, ...] = ()  # the reader's own
    omissions: tuple[Omission, ...] = ()
    extras: Mapping[str, Extra] = field(default_factory=dict)  # by the names in EXTRA_KINDS
    inputs: frozenset[Path] = frozenset()  # the files it was read from
    passthrough_xml: str = ""  # the elements of imported URDFs that only a URDF export writes

    @property
    def root(self) -> Placement:
        return self.placements[0]

    @cached_property
    def placed(self) -> dict[str, Placement]:
        return {placement.name: placement for placement in self.placements}

    @cached_property
    def joint_named(self) -> dict[str, Joint]:
        return {joint.name: joint for joint in self.joints}
