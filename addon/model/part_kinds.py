"""The table of part kinds. A kind's statement, its part file, its scaling and its dialogs follow from its row."""

from dataclasses import dataclass, replace

from .chassis import CHASSIS_TYPES
from .leg_specs import LeggedSpec, LegSpec
from .part_specs import BatterySpec, MecanumSpec, MotorDriverSpec, MotorSpec, TrackSpec, WheelSpec
from .sensor_specs import (
    CameraSpec,
    ContactSpec,
    DepthCameraSpec,
    ForceTorqueSpec,
    GpsSpec,
    ImuSpec,
    LidarSpec,
    SensorSpec,
)
from .spec import PartSpec

BASE_KIND = "Base"  # the root of a design that has no chassis


@dataclass(frozen=True)
class PartKind:
    name: str
    category: str  # its heading in the part browser
    spec_type: type[PartSpec] = PartSpec
    placement_keys: tuple[str, ...] = ()  # fields of a Placement that only parts of this kind state
    is_root: bool = False  # the rest of the robot hangs on it
    rolls: bool = False  # it goes on a wheel mount
    mates_along_y: bool = False  # unless a connector says how it mates; other kinds mate along +Z
    needs_connector: bool = False  # it cannot be glued on a bare surface
    object_name: str = ""  # what a new object of it is called; by default the kind's name in lower case
    usual_connector: str = "top"  # how the name starts of the connector that Add Part prefers for it

    @property
    def is_sensor(self) -> bool:
        return issubclass(self.spec_type, SensorSpec)


_WHEEL = PartKind(
    "Standard",  # an ordinary wheel, without rollers
    "Wheels",
    WheelSpec,
    placement_keys=("joint_name", "steering_motor"),
    rolls=True,
    mates_along_y=True,
    needs_connector=True,
    object_name="wheel",
)

_ROWS = [
    _WHEEL,
    replace(_WHEEL, name="Omni_wheel"),
    replace(_WHEEL, name="Mecanum", spec_type=MecanumSpec),
    PartKind(
        "Track",
        "Wheels",
        TrackSpec,
        placement_keys=("joint_name",),
        rolls=True,
        mates_along_y=True,
        needs_connector=True,
    ),
    PartKind("Motor", "Motors", MotorSpec, placement_keys=("command",), mates_along_y=True, needs_connector=True),
    PartKind("Caster", "Wheels", mates_along_y=True, needs_connector=True),
    PartKind("Leg", "Legs", LegSpec, needs_connector=True),
    PartKind("Battery", "Power", BatterySpec, usual_connector="battery"),
    PartKind(
        "MotorDriver",
        "Power",
        MotorDriverSpec,
        placement_keys=("supply",),
        object_name="driver",
        usual_connector="driver",
    ),
    PartKind("Component", "Other"),
    PartKind("Lidar", "Sensors", LidarSpec),
    PartKind("Imu", "Sensors", ImuSpec),
    PartKind("Camera", "Sensors", CameraSpec),
    PartKind("Depth_camera", "Sensors", DepthCameraSpec),
    PartKind("Gps", "Sensors", GpsSpec),
    PartKind("Force_torque", "Sensors", ForceTorqueSpec),
    PartKind("Contact", "Sensors", ContactSpec),
]
for _type in CHASSIS_TYPES.values():
    _spec_type = LeggedSpec if _type.walks else PartSpec
    _ROWS.append(PartKind(_type.name, "Chassis", _spec_type, is_root=True))
_ROWS.append(PartKind(BASE_KIND, "Chassis", placement_keys=("floating",), is_root=True))

KINDS = {row.name: row for row in _ROWS}

ALL_KINDS = tuple(KINDS)
ROOT_KINDS = tuple(row.name for row in _ROWS if row.is_root)
ATTACHED_KINDS = tuple(row.name for row in _ROWS if not row.is_root)
ROLLING_KINDS = tuple(row.name for row in _ROWS if row.rolls)
SENSOR_KINDS = tuple(row.name for row in _ROWS if row.is_sensor)
WHEEL_KINDS = tuple(row.name for row in _ROWS if issubclass(row.spec_type, WheelSpec))
