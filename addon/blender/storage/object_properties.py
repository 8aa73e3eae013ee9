"""What an object stores, in its property group `linkwright`.

Lengths are in Blender units, so they follow the scene's unit scale. A .blend file holds the properties by name, so
never rename one.
"""

import math
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...model.assembly import JOINT_KINDS
from ...model.format import SCENE_FORMAT
from ...model.part import COLLISION_MODES, MAX_WALL_M
from ...model.stated import ChassisSettings, JointProperties
from . import enums
from .hooks import HOOKS, kind_changed, limits_switched, pose_again, ratio_stated
from .optional import optional_number, optional_number_or_zero
from .records import record_properties, with_properties
from .sizes import LinkwrightSize

MOST_LEG_SLIDERS = 32  # of one part: the longest vector that Blender has

MOST_MOTIONS = 3  # of one joint: the length of its stored vectors
DEFAULT_LIMIT = math.pi / 2  # each way


def object_pointer(label: str, description: str, **keywords: Any) -> Any:
    return PointerProperty(type=bpy.types.Object, name=label, description=description, **keywords)


def _is_connector(group: Any, obj: Any) -> bool:
    return bool(obj.linkwright.role == "CONNECTOR")


def is_joint(group: Any, obj: Any) -> bool:
    return bool(obj.linkwright.role == "JOINT")


def _mark_scene_as_robot(group: Any, context: Any) -> None:
    """The format also keeps an earlier release from passing over what it does not know."""
    if not context.scene.linkwright.format:
        context.scene.linkwright.format = SCENE_FORMAT


class LinkwrightGlue(bpy.types.PropertyGroup):
    mode: EnumProperty(name="Glue", items=enums.GLUE_MODES, update=pose_again)
    on: object_pointer("On", "The connector", poll=_is_connector, update=pose_again)
    position: FloatVectorProperty(name="Position", subtype="TRANSLATION", precision=4, update=pose_again)
    direction: FloatVectorProperty(name="Direction", subtype="XYZ", default=(0, 0, 1), update=pose_again)
    roll: FloatProperty(name="Roll", description="Turn about the glue direction", subtype="ANGLE", update=pose_again)


class LinkwrightConnector(bpy.types.PropertyGroup):
    label: StringProperty(name="Name", description="The connector's name on its part; empty uses the object's")
    mates: BoolProperty(name="Mates by This", description="The part is glued by this connector, not by its origin")
    accepts: StringProperty(name="Accepts", description="The kinds of part it takes, with commas; empty takes any")
    of_joint: BoolProperty(description="It only holds one side of a joint, and takes no glue")
    steering_angle: optional_number("Steering Limit", "How far a steered mount turns each way", subtype="ANGLE")
    steering_axis: FloatVectorProperty(name="Kingpin Axis", subtype="XYZ", default=(0, 0, 1))
    turns: StringProperty(name="Driveline Turns", description="The mounts that a motor here turns, with commas")
    reduction: optional_number("Reduction", "The driveline's motor turns per wheel turn")
    tie: StringProperty(description="The attribute of the parent's mesh that marks the elements it follows")


def view_name(vector: str, index: int, slides: bool) -> str:
    """The property that shows one entry of a joint's `values`, `lower` or `upper` with its unit."""
    quantity = "length" if slides else "angle"
    return f"{vector}_{index}_{quantity}"


def _view(vector: str, index: int, slides: bool) -> Any:
    """Blender gives a whole vector one unit, but a joint may both slide and turn. A view stores nothing itself."""

    def read(joint: Any) -> float:
        return float(getattr(joint, vector)[index])

    def write(joint: Any, value: float) -> None:
        if value == read(joint):
            return
        if vector == "values":
            HOOKS.set_joint_value(joint.id_data, index, value)
        else:
            getattr(joint, vector)[index] = value
            joint.id_data.update_tag()

    if slides:
        display = {"subtype": "DISTANCE", "precision": 3, "step": 0.1}
    else:
        display = {"subtype": "ANGLE", "precision": 1, "step": 100, "soft_min": -math.pi, "soft_max": math.pi}
    return FloatProperty(name=vector.capitalize().removesuffix("s"), get=read, set=write, options=set(), **display)


def _views() -> dict[str, Any]:
    views = {}
    for vector in ("values", "lower", "upper"):
        for index in range(MOST_MOTIONS):
            for slides in (False, True):
                views[view_name(vector, index, slides)] = _view(vector, index, slides)
    return views


@with_properties(_views())
@with_properties(record_properties(JointProperties))
class LinkwrightJoint(bpy.types.PropertyGroup):
    kind: EnumProperty(
        name="Kind",
        items=enums.numbered_items(JOINT_KINDS, enums.JOINT_KIND_NUMBERS),
        default="Revolute",
        update=kind_changed,
    )

    # What it joins, and where.
    a: object_pointer("A", "The component that the joint's values are measured from")
    b: object_pointer("B", "The component that the joint's values move")
    to_base: BoolProperty(description="Side A is the root of the scene, or of the instanced collection")
    snap_a: object_pointer("Snap A", "The joint's frame on side A", update=pose_again)
    snap_b: object_pointer("Snap B", "The joint's frame on side B", update=pose_again)
    flip: BoolProperty(name="Flip", description="Turn side B over", update=pose_again)
    roll: FloatProperty(name="Roll", description="Turn side B about the joint's Z", subtype="ANGLE", update=pose_again)
    axis: FloatVectorProperty(name="Axis", subtype="XYZ", default=(0, 0, 1), update=pose_again)

    # One entry per motion.
    values: FloatVectorProperty(
        name="Values", description="In radians or Blender units, in chain order", update=pose_again
    )
    use_limits: BoolVectorProperty(
        name="Limits",
        description="Keep the value between a lower and an upper limit",
        update=limits_switched,
    )
    lower: FloatVectorProperty(name="Lower", default=(-DEFAULT_LIMIT,) * MOST_MOTIONS)
    upper: FloatVectorProperty(name="Upper", default=(DEFAULT_LIMIT,) * MOST_MOTIONS)

    # What drives it.
    motor: object_pointer("Motor", "The servo that gives the effort and velocity")
    follows: object_pointer("Follows", "The joint that leads", poll=is_joint, update=ratio_stated)
    ratio_unit_scale: FloatProperty(description="The scene's unit scale when the ratio was set; 0 if it is not known")


def _read_leg_angles(stored: Any) -> list[float]:
    angles = HOOKS.leg_angles(stored.id_data)
    return (angles + [0.0] * MOST_LEG_SLIDERS)[:MOST_LEG_SLIDERS]


def _write_leg_angles(stored: Any, angles: Any) -> None:
    HOOKS.set_leg_angles(stored.id_data, angles)


@with_properties(record_properties(ChassisSettings))
@with_properties(optional_number_or_zero("infill", "Infill", "The share that is filled within the wall", min=0, max=1))
@with_properties(
    optional_number_or_zero("friction", "Friction", "The sliding friction of its surface", _mark_scene_as_robot, min=0)
)
class LinkwrightObject(bpy.types.PropertyGroup):
    role: EnumProperty(name="Role", items=enums.OBJECT_ROLES, update=_mark_scene_as_robot)
    order: IntProperty(description="When it was added; the first joint of a group decides which side is fixed")

    # The part that it is.
    kind: StringProperty(name="Kind", default="Component")
    ref: StringProperty(name="Part", description="The library part it was made from")
    cad_id: StringProperty(description="The CAD file that it came from, and the names that lead to it there")
    is_group: BoolProperty(description="It is a link that was grouped from solids, so each of them stands for it")
    about: StringProperty(name="Description")
    figures: StringProperty(description="What its kind states, as JSON with the keys of a part file")
    size: PointerProperty(type=LinkwrightSize)
    policy: StringProperty(description="A Legged chassis's ONNX file, in base 64")
    leg_angles: FloatVectorProperty(
        name="Value",
        description="The angle at which this joint of the leg stands",
        size=MOST_LEG_SLIDERS,
        get=_read_leg_angles,  # a view of `figures`
        set=_write_leg_angles,
        options=set(),
        unit="ROTATION",
        precision=1,
        step=100,
        soft_min=-math.pi,
        soft_max=math.pi,
    )
    verbatim: BoolProperty(
        name="As Imported", description="Write each body as it is, and keep a stated inertia even if it is impossible"
    )

    # Its mass and its collision shape.
    body_role: EnumProperty(name="Used For", items=enums.BODY_ROLES)
    mass: optional_number("Mass (kg)", "A component's total, or one body's; it overrides density")
    density: optional_number("Density (kg/m³)", "For bodies whose material states none")
    wall: optional_number(
        "Printed Wall (m)",
        "The thickness of a printed part's solid skin",
        max=MAX_WALL_M,
        step=0.01,
        update=_mark_scene_as_robot,
    )
    use_com: BoolProperty(name="State the Centre of Mass")
    com: FloatVectorProperty(name="Centre of Mass", subtype="TRANSLATION", precision=4)
    use_inertia: BoolProperty(name="State the Inertia")
    inertia: FloatVectorProperty(
        name="Inertia", description="ixx, iyy, izz, ixy, ixz, iyz in kg m2", size=6, precision=6
    )
    collision: EnumProperty(
        name="Collision",
        description="Default follows the export",
        items=enums.numbered_items(("default", *COLLISION_MODES), enums.OBJECT_COLLISION_NUMBERS),
    )

    # Its place in the robot.
    link_name: StringProperty(
        name="Link Name", description="Names the link; empty uses the object's name, or base_link"
    )
    joint_name: StringProperty(name="Joint Name", description="Renames the wheel's joint, or this joint")
    floating: BoolProperty(name="Floating", description="The base is not fixed to the world")
    grounded: BoolProperty(
        name="Grounded", description="Fixed to the world, or to the chassis", update=_mark_scene_as_robot
    )
    command: object_pointer("Driver", "The motor driver that commands this motor")
    supply: object_pointer("Battery", "The battery that feeds this driver")
    steering_motor: object_pointer("Steering Motor", "The servo that steers this wheel")
    glue: PointerProperty(type=LinkwrightGlue)
    keeps_size: BoolProperty(description="It does not take on its parent's scale")
    when_loose: EnumProperty(
        name="If Loose", description="What becomes of it while it is attached to no part", items=enums.WHEN_LOOSE
    )

    # For the roles CONNECTOR and JOINT.
    connector: PointerProperty(type=LinkwrightConnector)
    joint: PointerProperty(type=LinkwrightJoint)
