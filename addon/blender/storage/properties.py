"""What a scene stores, in property groups named `linkwright`.

Lengths are in Blender units, so they follow the scene's unit scale.
"""

import atexit
import itertools
import math
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...model.assembly import JOINT_KINDS, STEP_KINDS
from ...model.errors import InputError
from ...model.format import FORMAT
from ...model.part import COLLISION_MODES
from ...model.stated import ChassisSettings, JointProperties
from . import enums
from .enums import fixed_items, numbered_items
from .hooks import HOOKS, pose_again
from .optional import optional_number
from .options import ExportSettings
from .records import record_properties, with_properties

DENSITY_PRESETS = {
    "PLA": 1240, "ABS": 1040, "PETG": 1270, "Nylon": 1140, "Acrylic": 1180, "Rubber": 1100, "Plywood": 600,
    "Carbon fibre": 1550, "Aluminium": 2700, "Steel": 7850, "Brass": 8500,
}  # fmt: skip


def require_known_format(scene: Any) -> None:
    if (version := scene.linkwright.format) > FORMAT:
        raise InputError(f"This scene has format {version}; this Linkwright reads up to {FORMAT}. Update it.")


def _claimed(self: Any, context: Any) -> None:
    context.scene.linkwright.format = context.scene.linkwright.format or FORMAT


def _extra(name: str) -> Any:
    return StringProperty(name=name, description="A file of your own, merged into the export last", subtype="FILE_PATH")


def _object(name: str, description: str, **keywords: Any) -> Any:
    return PointerProperty(type=bpy.types.Object, name=name, description=description, **keywords)


class LinkwrightGlue(bpy.types.PropertyGroup):
    mode: EnumProperty(
        name="Glue",
        items=enums.GLUE_MODES,
        update=pose_again,
    )
    on: _object("On", "The connector", poll=lambda self, obj: obj.linkwright.role == "CONNECTOR", update=pose_again)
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


def _view(stored: str, index: int, slides: bool) -> Any:
    """One entry of a joint's vector as an angle or a length, so that Blender shows its unit."""

    def write(self: Any, value: float) -> None:
        if stored == "values":
            HOOKS.set_joint_value(self.id_data, index, value)
        else:
            getattr(self, stored)[index] = value
            self.id_data.update_tag()

    span = {} if slides else {"soft_min": -math.pi, "soft_max": math.pi}
    return FloatProperty(
        name=stored.capitalize().removesuffix("s"),
        subtype="DISTANCE" if slides else "ANGLE",
        precision=3 if slides else 1,
        step=0.1 if slides else 100,
        get=lambda self: getattr(self, stored)[index],
        set=write,
        options=set(),
        **span,
    )


def view_name(stored: str, index: int, slides: bool) -> str:
    return f"{stored}_{index}_{'length' if slides else 'angle'}"


@with_properties(record_properties(JointProperties))
class LinkwrightJoint(bpy.types.PropertyGroup):
    kind: EnumProperty(
        name="Kind", items=numbered_items(JOINT_KINDS, enums.JOINT_KIND_NUMBERS), default="Revolute", update=pose_again
    )
    a: _object("A", "The component that the joint's values are measured from")
    b: _object("B", "The component that the joint's values move")
    to_base: BoolProperty(description="Side A is the root of the scene, or of the instanced collection")
    snap_a: _object("Snap A", "The joint's frame on side A", update=pose_again)
    snap_b: _object("Snap B", "The joint's frame on side B", update=pose_again)
    flip: BoolProperty(name="Flip", description="Turn side B over", update=pose_again)
    roll: FloatProperty(name="Roll", description="Turn side B about the joint's Z", subtype="ANGLE", update=pose_again)
    axis: FloatVectorProperty(name="Axis", subtype="XYZ", default=(0, 0, 1), update=pose_again)
    values: FloatVectorProperty(
        name="Values", description="In radians or Blender units, in chain order", update=pose_again
    )
    use_limits: BoolVectorProperty(name="Limits", description="Keep the value between a lower and an upper limit")
    lower: FloatVectorProperty(name="Lower", default=(-math.pi / 2,) * 3)
    upper: FloatVectorProperty(name="Upper", default=(math.pi / 2,) * 3)
    motor: _object("Motor", "The servo that gives the effort and velocity")
    follows: _object(
        "Follows", "The joint that leads", poll=lambda self, obj: obj.linkwright.role == "JOINT", update=pose_again
    )


for _entry in itertools.product(("values", "lower", "upper"), range(3), (False, True)):
    LinkwrightJoint.__annotations__[view_name(*_entry)] = _view(*_entry)


@with_properties(record_properties(ChassisSettings))
class LinkwrightObject(bpy.types.PropertyGroup):
    role: EnumProperty(
        name="Role",
        items=enums.OBJECT_ROLES,
        update=_claimed,
    )
    order: IntProperty(description="When it was added; the first joint of a group decides which side is fixed")
    kind: StringProperty(name="Kind", default="Component")
    ref: StringProperty(name="Part", description="The library part it was made from")
    about: StringProperty(name="Description")
    figures: StringProperty(description="What its kind states, as JSON with the keys of a part file")
    policy: StringProperty(description="A Legged chassis's ONNX file, in base 64")
    verbatim: BoolProperty(
        name="As Imported", description="Write each body as it is, and keep a stated inertia even if it is impossible"
    )
    link_name: StringProperty(
        name="Link Name", description="Names the link; empty uses the object's name, or base_link"
    )
    floating: BoolProperty(name="Floating", description="The base is not fixed to the world")
    body_role: EnumProperty(name="Used For", items=enums.BODY_ROLES)
    mass: optional_number("Mass (kg)", "A component's total, or one body's; it overrides density")
    density: optional_number("Density (kg/m³)", "For bodies whose material states none")
    use_com: BoolProperty(name="State the Centre of Mass")
    com: FloatVectorProperty(name="Centre of Mass", subtype="TRANSLATION", precision=4)
    use_inertia: BoolProperty(name="State the Inertia")
    inertia: FloatVectorProperty(
        name="Inertia", description="ixx, iyy, izz, ixy, ixz, iyz in kg m2", size=6, precision=6
    )
    collision: EnumProperty(
        name="Collision",
        description="Default follows the export",
        items=numbered_items(("default", *COLLISION_MODES), enums.OBJECT_COLLISION_NUMBERS),
    )
    grounded: BoolProperty(name="Grounded", description="Fixed to the world, or to the chassis", update=_claimed)
    command: _object("Driver", "The motor driver that commands this motor")
    supply: _object("Battery", "The battery that feeds this driver")
    steering_motor: _object("Steering Motor", "The servo that steers this wheel")
    joint_name: StringProperty(name="Joint Name", description="Renames the wheel's joint, or this joint")
    glue: PointerProperty(type=LinkwrightGlue)
    connector: PointerProperty(type=LinkwrightConnector)
    joint: PointerProperty(type=LinkwrightJoint)


class LinkwrightStep(bpy.types.PropertyGroup):
    """A task's numbers are in SI units, whatever the scene's unit scale."""

    kind: EnumProperty(name="Step", items=numbered_items(STEP_KINDS, enums.STEP_KIND_NUMBERS))
    distance: FloatProperty(name="Distance (m)", default=1)
    radius: FloatProperty(name="Radius (m)", default=0.8, min=1e-4)
    angle: FloatProperty(name="Angle", subtype="ANGLE", default=1.5708)
    speed: FloatProperty(name="Speed", description="In m/s; for a Spin, in rad/s", default=0.3)
    value: FloatProperty(name="Value", description="In radians or metres")
    max: FloatProperty(
        name="Limit", description="The peak that the joint must stay under, in SI units", default=1, min=0
    )
    target: _object("Of", "The joint or wheel")


class LinkwrightLastExport(ExportSettings, bpy.types.PropertyGroup):
    path: StringProperty(description="Relative to the .blend file, where it can be")
    target: StringProperty(default="urdf")


class LinkwrightScene(bpy.types.PropertyGroup):
    format: IntProperty(description="The version of what is stored; 0 until Linkwright first edits the scene")
    task: CollectionProperty(type=LinkwrightStep)
    active_step: IntProperty()
    extra_urdf: _extra("URDF")
    extra_mjcf: _extra("MJCF")
    extra_controllers: _extra("Controllers")
    extra_nav2: _extra("Nav2")
    carried: StringProperty(description="The elements of imported URDFs that only a URDF export writes, as XML")
    last_export: PointerProperty(type=LinkwrightLastExport)
    replay_of: PointerProperty(type=bpy.types.Scene, description="In a test drive's scene: the design that it shows")


def _preset_of(self: Any) -> int:
    return next((k for k, density in enumerate(DENSITY_PRESETS.values(), 1) if density == self.density), 0)


def _use_preset(self: Any, number: int) -> None:
    self.density = [self.density, *DENSITY_PRESETS.values()][number]


class LinkwrightMaterial(bpy.types.PropertyGroup):
    density: optional_number("Density (kg/m³)", "Of the solids that have this material")
    preset: EnumProperty(
        name="Preset", items=fixed_items(("Custom", *DENSITY_PRESETS)), get=_preset_of, set=_use_preset
    )


_GROUPS = (
    LinkwrightGlue,
    LinkwrightConnector,
    LinkwrightJoint,
    LinkwrightObject,
    LinkwrightStep,
    LinkwrightLastExport,
    LinkwrightScene,
    LinkwrightMaterial,
)
_OWNERS: dict[Any, Any] = {
    bpy.types.Object: LinkwrightObject,
    bpy.types.Scene: LinkwrightScene,
    bpy.types.Material: LinkwrightMaterial,
}


def undo_at_exit(undo: Callable[[], None]) -> None:
    """As a Python module, bpy hangs on exit while any class is still registered."""
    if not bpy.app.binary_path:
        atexit.register(undo)


def register() -> None:
    """Also called before a file is read without the interface, so it may be called twice."""
    if hasattr(bpy.types.Object, "linkwright"):
        return
    for group in _GROUPS:
        bpy.utils.register_class(group)
    for owner, group in _OWNERS.items():
        owner.linkwright = PointerProperty(type=group)
    undo_at_exit(unregister)


def unregister() -> None:
    if LinkwrightObject.is_registered:
        for owner in _OWNERS:
            del owner.linkwright
        for group in reversed(_GROUPS):
            bpy.utils.unregister_class(group)
