"""The table of chassis types, and the wheel mounts that they have."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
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

PAIRED_MOUNT = "wheel_mount_{pair}_{side}"
SIDES: tuple[Side, Side] = ("left", "right")
_PAIRED_MOUNT_NAME = re.compile(PAIRED_MOUNT.format(pair="(?P<pair>.+)", side="(?P<side>left|right)"))


def mount_place(name: str) -> MountPlace | None:
    """None for a connector that is no wheel mount. A mount of a further pair has a side, but no end."""
    if name in MOUNT_PLACES:
        return MOUNT_PLACES[name]
    paired = _PAIRED_MOUNT_NAME.fullmatch(name)
    if paired is None:
        return None
    return MountPlace(side="left" if paired["side"] == "left" else "right")


def pair_of(mount: str) -> tuple[str, ...]:
    """The left and the right mount of the pair that a connector belongs to; empty if it belongs to none."""
    paired = _PAIRED_MOUNT_NAME.fullmatch(mount)
    if paired is None:
        return ()
    return tuple(PAIRED_MOUNT.format(pair=paired["pair"], side=side) for side in SIDES)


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
    takes_further_pairs: bool = False  # of driven mounts, for six wheels or more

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

    def with_pairs_among(self, connectors: Iterable[str]) -> "ChassisType":
        """The type of one robot: with both mounts of each further pair that one of its connectors belongs to."""
        if not self.takes_further_pairs:
            return self
        further = []
        for pair in sorted({pair_of(name) for name in connectors}):
            further += [mount for mount in pair if mount not in self.mounts]
        mounts = (*self.mounts, *further)
        # Left and right take turns.
        return replace(self, mounts=mounts, driven=mounts, drivelines=(mounts[0::2], mounts[1::2]))

    def may_share_a_motor(self, mounts: Iterable[str]) -> bool:
        turned = set(mounts)
        if len(turned) == 1:
            return turned <= set(self.mounts)
        if self.takes_further_pairs:  # the wheels of a side all turn alike, so any of them may be coupled
            return bool(turned) and any(turned <= set(side) for side in self.drivelines)
        return any(turned == set(driveline) for driveline in self.drivelines)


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
        takes_further_pairs=True,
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
