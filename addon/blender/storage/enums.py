"""The number of each enum item. Blender stores the number and not the name, so never change or reuse one.

A name that is not written out here, such as a new part kind, gets a number from its own spelling.
"""

import zlib
from collections.abc import Iterable, Mapping

from ...model.options import AXES

_FIRST_DERIVED_NUMBER = 1000
_DERIVED_NUMBERS = 10_000_000  # Blender's buttons hold the number in a float32, which is exact below 2^24

# Name, label, description and number. Blender takes only a plain tuple.
Item = tuple[str, str, str, int]

GLUE_MODES = [
    ("NONE", "None", "The part is where it stands", 0),
    ("CONNECTOR", "Connector", "The part sits on a connector, and follows it", 1),
    ("POSE", "Position", "The part sits at a position and direction in the chassis's frame", 2),
]
OBJECT_ROLES = [
    ("BODY", "Body", "Geometry of the nearest component above it", 0),
    ("COMPONENT", "Component", "A link of the robot", 1),
    ("FRAME", "Frame", "A named pose without a mesh, such as a tool point", 2),
    ("JOINT", "Joint", "A joint between two components", 3),
    ("CONNECTOR", "Connector", "A point on a component that takes a part or a joint; it points along Z", 4),
    ("OBSTACLE", "Obstacle", "A fixed thing in the robot's world", 5),
    ("PROP", "Prop", "A thing in the robot's world that moves freely", 6),
]
WHEN_LOOSE = [
    ("AUTO", "Automatic", "It joins the base, unless that is a chassis or an imported link", 0),
    ("ASK", "Ask", "It is left out, with a warning", 1),
    ("LEAVE_OUT", "Leave Out", "It is left out", 2),
]
BODY_ROLES = [
    ("both", "Visual and Collision", "", 0),
    ("visual", "Visual Only", "Drawn and weighed, but nothing collides with it", 1),
    ("collision", "Collision Only", "Neither drawn nor weighed", 2),
]

JOINT_KIND_NUMBERS = {"Rigid": 0, "Revolute": 1, "Slider": 2, "Cylindrical": 3, "Pin_slot": 4, "Planar": 5, "Ball": 6}
STEP_KIND_NUMBERS = {
    "Move": 0,
    "Arc": 1,
    "Spin": 2,
    "Strafe": 3,
    "Pose": 4,
    "Check_vel": 5,
    "Check_acc": 6,
    "Check_jerk": 7,
    "Check_effort": 8,
}
OBJECT_COLLISION_NUMBERS = {
    "default": 0,
    "mesh": 1,
    "hull": 2,
    "convex": 3,
    "box": 4,
    "cylinder": 5,
    "sphere": 6,
    "capsule": 7,
    "fit": 8,
}
# By the name of the joint property.
PROPERTY_NUMBERS = {"control": {"position": 0, "velocity": 1, "torque": 2}}
# By the name of the export option.
OPTION_NUMBERS = {
    "collision": {"mesh": 0, "hull": 1, "convex": 2, "box": 3, "cylinder": 4, "sphere": 5, "capsule": 6, "fit": 7},
    "mesh_format": {"stl": 0, "obj": 1, "glb": 2},
    "collision_format": {"stl": 0, "obj": 1},
    "ros_distro": {"jazzy": 0, "kilted": 1, "lyrical": 2},
}

# The enums of operators and of the part browser. Key maps store these.
TARGET_NUMBERS = {
    "AUTO": 0,
    "urdf": 1,
    "mjcf": 2,
    "sdf": 3,
    "ros": 4,
    "ros-gazebo-nav2": 5,
    "ros-mujoco-nav2": 6,
    "assembly": 7,
    "blend": 8,
    "bom": 9,
    "usd": 10,
}
MAKE_PART_NUMBERS = {
    "Standard": 0,
    "Omni_wheel": 1,
    "Mecanum": 2,
    "Motor": 3,
    "Caster": 4,
    "Battery": 5,
    "MotorDriver": 6,
    "Component": 7,
    "Diff_two_caster": 8,
    "Tracked": 9,
    "Diff_drive": 10,
    "Mecanum_four_wheel": 11,
    "Omni_drive": 12,
    "Omni_three_wheel": 13,
    "Tricycle": 14,
    "Ackermann": 15,
}
CHASSIS_TYPE_NUMBERS = {
    "Diff_two_caster": 0,
    "Diff_drive": 1,
    "Mecanum_four_wheel": 2,
    "Omni_drive": 3,
    "Omni_three_wheel": 4,
    "Tricycle": 5,
    "Ackermann": 6,
}
CATEGORY_NUMBERS = {"NEXT": 0, "Chassis": 1, "Motors": 2, "Wheels": 3, "Legs": 4, "Power": 5, "Sensors": 6, "Other": 7}

_ACRONYMS = ("stl", "obj", "glb")


def numbered_items(
    names: Iterable[str], numbers: Mapping[str, int], labels: Mapping[str, str] | None = None
) -> list[Item]:
    """Items whose numbers stay the same however the table of names grows."""
    labels = labels or {}
    items = []
    for name in in_menu_order(names, numbers):
        number = numbers.get(name, _derived_number(name))
        items.append((name, labels.get(name, _label(name)), "", number))
    assert len({number for *_, number in items}) == len(items), "Two items share a number. Write one of them out."
    return items


def fixed_items(names: Iterable[str]) -> list[Item]:
    """Items numbered in order, for a list that will not change or whose number is never stored."""
    return [(name, _label(name), "", number) for number, name in enumerate(names)]


def in_menu_order(names: Iterable[str], numbers: Mapping[str, int]) -> list[str]:
    """The names that are written out, by their numbers, and then the others as they come."""
    return sorted(names, key=lambda name: numbers.get(name, _FIRST_DERIVED_NUMBER))


def _derived_number(name: str) -> int:
    return _FIRST_DERIVED_NUMBER + zlib.crc32(name.encode()) % _DERIVED_NUMBERS


def _label(name: str) -> str:
    if name in _ACRONYMS or name in AXES:
        return name.upper()
    return name[0].upper() + name[1:].replace("_", " ")
