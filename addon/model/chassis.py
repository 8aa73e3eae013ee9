"""The table of chassis types."""

from .drive import ChassisType
from .part import BASE_KIND, PART_KINDS

LEFT, RIGHT, FRONT = "wheel_mount_left", "wheel_mount_right", "wheel_mount_front"
FRONT_LEFT, FRONT_RIGHT = "wheel_mount_front_left", "wheel_mount_front_right"
REAR_LEFT, REAR_RIGHT = "wheel_mount_rear_left", "wheel_mount_rear_right"
CASTER_MOUNT = "caster_mount"  # how the name of every caster mount starts
LEG_MOUNT = "leg_mount"
SHAFT = "shaft"

_TWO = (LEFT, RIGHT)
_FRONT, _REAR = (FRONT_LEFT, FRONT_RIGHT), (REAR_LEFT, REAR_RIGHT)
_FOUR = (*_FRONT, *_REAR)
_THREE = ("wheel_mount_1", "wheel_mount_2", "wheel_mount_3")

CHASSIS_TYPES = {
    row.name: row
    for row in (
        ChassisType("Diff_two_caster", "Standard", _TWO, _TWO, "diff_drive_controller", needs_caster=True),
        ChassisType("Tracked", "Track", _TWO, _TWO, "track_drive", skids=True),
        ChassisType(
            "Diff_drive", "Standard", _FOUR, _FOUR, "diff_drive_controller",
            drivelines=((FRONT_LEFT, REAR_LEFT), (FRONT_RIGHT, REAR_RIGHT)), skids=True,
        ),
        ChassisType("Mecanum_four_wheel", "Mecanum", _FOUR, _FOUR, "mecanum_drive_controller", holonomic=True),
        ChassisType("Omni_drive", "Omni_wheel", _FOUR, _FOUR, "omni_drive", holonomic=True),
        ChassisType("Omni_three_wheel", "Omni_wheel", _THREE, _THREE, "omni_drive", holonomic=True),
        ChassisType("Tricycle", "Standard", (FRONT, *_REAR), (FRONT,), "tricycle_controller", steered=(FRONT,)),
        ChassisType(
            "Ackermann", "Standard", _FOUR, _REAR, "steering_drive",
            optional=_FRONT, steered=_FRONT, drivelines=(_FRONT, _REAR, _FOUR),
        ),
        ChassisType("Legged", "Leg", (), (), "walker"),
    )
}  # fmt: skip

ROOT_KINDS = (*CHASSIS_TYPES, BASE_KIND)
ALL_KINDS = (*PART_KINDS, *ROOT_KINDS)
