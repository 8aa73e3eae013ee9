"""What a scene and a material store, in their property groups `linkwright`."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import CollectionProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from ...model.assembly import STEP_KINDS
from ...model.errors import InputError
from ...model.format import SCENE_FORMAT
from . import enums
from .goals import LinkwrightGoals
from .imported_mjcf import LinkwrightImportedMjcf
from .object_properties import object_pointer
from .optional import optional_number
from .options import ExportSettings
from .paths import path_property
from .planning import LinkwrightArm, LinkwrightSavedPose

# In kg/m3.
DENSITY_PRESETS = {
    "PLA": 1240,
    "ABS": 1040,
    "PETG": 1270,
    "Nylon": 1140,
    "Acrylic": 1180,
    "Rubber": 1100,
    "Plywood": 600,
    "Carbon fibre": 1550,
    "Aluminium": 2700,
    "Steel": 7850,
    "Brass": 8500,
}
_CUSTOM_PRESET = 0  # the presets above are numbered from 1


def require_known_format(scene: Any) -> None:
    version = scene.linkwright.format
    if version > SCENE_FORMAT:
        raise InputError(f"This scene has format {version}; this Linkwright reads up to {SCENE_FORMAT}. Update it.")


@persistent
def stamp_format(*_: Any) -> None:
    """Before a save, since a scene of an earlier format may have been given what only this one has."""
    for scene in bpy.data.scenes:
        if 0 < scene.linkwright.format < SCENE_FORMAT and not scene.library:
            scene.linkwright.format = SCENE_FORMAT


class LinkwrightStep(bpy.types.PropertyGroup):
    """A task's numbers are in SI units, whatever the scene's unit scale."""

    kind: EnumProperty(name="Step", items=enums.numbered_items(STEP_KINDS, enums.STEP_KIND_NUMBERS))
    distance: FloatProperty(name="Distance (m)", default=1)
    radius: FloatProperty(name="Radius (m)", default=0.8, min=1e-4)
    angle: FloatProperty(name="Angle", subtype="ANGLE", default=1.5708)
    speed: FloatProperty(name="Speed", description="In m/s; for a Spin, in rad/s", default=0.3)
    value: FloatProperty(name="Value", description="In radians or metres")
    max: FloatProperty(
        name="Limit", description="The peak that the joint must stay under, in SI units", default=1, min=0
    )
    target: object_pointer("Of", "The joint or wheel")


class LinkwrightLastExport(ExportSettings, bpy.types.PropertyGroup):
    path: StringProperty(description="Relative to the .blend file, where it can be")
    target: StringProperty(default="urdf")


class LinkwrightCadFile(bpy.types.PropertyGroup):
    """An imported CAD file, for reloading it. Its `name` starts the `cad_id` of each object that came from it."""

    filepath: StringProperty(description="Relative to the .blend file, where it can be")
    last_path: StringProperty(description="The whole path that it was last read from")
    forward: StringProperty()
    up: StringProperty()
    solids: StringProperty(description="Each solid as it was last read, as JSON, even if its object has been deleted")


class LinkwrightImportWarning(bpy.types.PropertyGroup):
    """A Finding of an import."""

    rule: StringProperty()
    subject: StringProperty()
    message: StringProperty()


class LinkwrightImportOmission(bpy.types.PropertyGroup):
    """An Omission of an import, or of giving its robot a chassis type."""

    subject: StringProperty()
    what: StringProperty()
    reason: StringProperty()


def _extra_file(label: str) -> Any:
    return path_property(name=label, description="A file of your own, merged into the export last")


class LinkwrightScene(bpy.types.PropertyGroup):
    format: IntProperty(description="The version of what is stored; 0 until Linkwright first edits the scene")
    task: CollectionProperty(type=LinkwrightStep)
    active_step: IntProperty()
    goals: PointerProperty(type=LinkwrightGoals)
    arms: CollectionProperty(type=LinkwrightArm)
    saved_poses: CollectionProperty(type=LinkwrightSavedPose)
    extra_urdf: _extra_file("URDF")
    extra_mjcf: _extra_file("MJCF")
    extra_controllers: _extra_file("Controllers")
    extra_nav2: _extra_file("Nav2")
    carried: StringProperty(description="The elements of imported URDFs that only a URDF export writes, as XML")
    imported_mjcf: CollectionProperty(type=LinkwrightImportedMjcf)
    cad_files: CollectionProperty(type=LinkwrightCadFile)
    import_warnings: CollectionProperty(type=LinkwrightImportWarning)
    import_omissions: CollectionProperty(type=LinkwrightImportOmission)
    last_export: PointerProperty(type=LinkwrightLastExport)
    replay_of: PointerProperty(type=bpy.types.Scene, description="In a test drive's scene: the design that it shows")


def _matching_preset(material: Any) -> int:
    for number, density in enumerate(DENSITY_PRESETS.values(), 1):
        if density == material.density:
            return number
    return _CUSTOM_PRESET


def _apply_preset(material: Any, number: int) -> None:
    if number != _CUSTOM_PRESET:
        material.density = list(DENSITY_PRESETS.values())[number - 1]


class LinkwrightMaterial(bpy.types.PropertyGroup):
    density: optional_number("Density (kg/m³)", "Of the solids that have this material")
    # Only the density is stored.
    preset: EnumProperty(
        name="Preset", items=enums.fixed_items(("Custom", *DENSITY_PRESETS)), get=_matching_preset, set=_apply_preset
    )
