"""The table of chassis types, and the wheel mounts that they have."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Side = Literal["left", "right"]
End = Literal["front", "rear"]

LEFT = "wheel_mount_left"
RIGHT = "wheel_mount_right"
FRONT = "wheel_mount_front"
FRONT_LEFT = "wheel_mount_front_left"
FRONT_RIGHT = "wheel_mount_front_right"
REAR_LEFT = "wheel_mount_rear_left"
REAR_RIGHT = "wheel_mount_rear_right"

# A chassis has as many of these as it likes. Each one's name starts so.
CASTER_MOUNT = "caster_mount"
LEG_MOUNT = "leg_mount"

SHAFT = "shaft"  # the connector of a motor that takes a wheel


class MountPlace(NamedTuple):
    """Where on the chassis a wheel mount is. The mounts of a three-wheel omni base have neither side nor end."""

    side: Side | None = None
    end: End | None = None
    mecanum_hand: int = 0  # the sign of the grip angle that a mecanum wheel needs there


MOUNT_PLACES = {
    LEFT: MountPlace(side="left"),
    RIGHT: MountPlace(side="right"),
    FRONT: MountPlace(end="front"),
    FRONT_LEFT: MountPlace("left", "front", mecanum_hand=-1),
    FRONT_RIGHT: MountPlace("right", "front", mecanum_hand=1),
    REAR_LEFT: MountPlace("left", "rear", mecanum_hand=1),
    REAR_RIGHT: MountPlace("right", "rear", mecanum_hand=-1),
    "wheel_mount_1": MountPlace(),
    "wheel_mount_2": MountPlace(),
    "wheel_mount_3": MountPlace(),
}


@dataclass(frozen=True)
class ChassisType:
    name: str
    wheel_kind: str  # the part kind that its mounts take
    controller: str  # a stock ros2_control controller, or a node of the runtime
    mounts: tuple[str, ...] = ()
    driven: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # mounts that are driven all together, or not at all
    steered: tuple[str, ...] = ()
    drivelines: tuple[tuple[str, ...], ...] = ()  # the sets of mounts that one motor may turn
    holonomic: bool = False  # it can move sideways
    skids: bool = False  # it turns by dragging its wheels or tracks sideways
    needs_caster: bool = False

    @property
    def spins(self) -> bool:
        """Whether it can turn in place."""
        return not self.steered

    @property
    def walks(self) -> bool:
        return self.wheel_kind == "Leg"

    @property
    def is_tracked(self) -> bool:
        return self.wheel_kind == "Track"

    def may_drive(self, mount: str) -> bool:
        return mount in self.driven or mount in self.optional


_TWO = (LEFT, RIGHT)
_FRONT_PAIR = (FRONT_LEFT, FRONT_RIGHT)
_REAR_PAIR = (REAR_LEFT, REAR_RIGHT)
_FOUR = (*_FRONT_PAIR, *_REAR_PAIR)
_THREE = ("wheel_mount_1", "wheel_mount_2", "wheel_mount_3")

_ROWS = (
    ChassisType("Diff_two_caster", "Standard", "diff_drive_controller", mounts=_TWO, driven=_TWO, needs_caster=True),
    ChassisType("Tracked", "Track", "track_drive", mounts=_TWO, driven=_TWO, skids=True),
    ChassisType(
        "Diff_drive",
        "Standard",
        "diff_drive_controller",
        mounts=_FOUR,
        driven=_FOUR,
        drivelines=((FRONT_LEFT, REAR_LEFT), (FRONT_RIGHT, REAR_RIGHT)),
        skids=True,
    ),
    ChassisType(
        "Mecanum_four_wheel", "Mecanum", "mecanum_drive_controller", mounts=_FOUR, driven=_FOUR, holonomic=True
    ),
    ChassisType("Omni_drive", "Omni_wheel", "omni_drive", mounts=_FOUR, driven=_FOUR, holonomic=True),
    ChassisType("Omni_three_wheel", "Omni_wheel", "omni_drive", mounts=_THREE, driven=_THREE, holonomic=True),
    ChassisType(
        "Tricycle", "Standard", "tricycle_controller", mounts=(FRONT, *_REAR_PAIR), driven=(FRONT,), steered=(FRONT,)
    ),
    ChassisType(
        "Ackermann",
        "Standard",
        "steering_drive",
        mounts=_FOUR,
        driven=_REAR_PAIR,
        optional=_FRONT_PAIR,
        steered=_FRONT_PAIR,
        drivelines=(_FRONT_PAIR, _REAR_PAIR, _FOUR),
    ),
    ChassisType("Legged", "Leg", "walker"),
)
CHASSIS_TYPES = {row.name: row for row in _ROWS}
