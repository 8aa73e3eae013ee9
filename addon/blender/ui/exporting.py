"""The export operator."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...export import SUFFIXES, export
from ...model.options import MESH_FORMATS, Options
from ...model.part import COLLISION_MODES
from ..scene.numbers import typed
from ..scene.properties import items
from .base import Action

TARGET_LABELS = {
    "urdf": "URDF (.urdf)",
    "mjcf": "MJCF (.xml)",
    "sdf": "SDF (.sdf)",
    "ros": "ROS 2 Package",
    "assembly": "Robot Program (.assembly)",
    "blend": "Blender Scene (.blend)",
}


class LINKWRIGHT_OT_export(Action):
    """Check the scene's robot and write its files"""

    bl_idname = "linkwright.export"
    bl_label = "Export Robot"
    bl_options = {"PRESET"}

    filepath: StringProperty(subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.urdf;*.xml;*.sdf;*.assembly", options={"HIDDEN"})
    target: EnumProperty(
        name="Target",
        items=[("AUTO", "By Suffix", ""), *((name, label, "") for name, label in TARGET_LABELS.items())],
        options={"SKIP_SAVE"},
    )
    mesh_prefix: StringProperty(
        name="Mesh Prefix", description="Put before each mesh's name, such as package://bot/meshes/"
    )
    effort: FloatProperty(
        name="Effort", description="For joints that state none, in N m or N. 0 warns and uses 1000", soft_min=0
    )
    velocity: FloatProperty(
        name="Velocity", description="For joints that state none, in rad/s or m/s. 0 warns and uses 10", soft_min=0
    )
    collision: EnumProperty(
        name="Collision", description="For components that state none", items=items(COLLISION_MODES)
    )
    mesh_format: EnumProperty(
        name="Mesh Format",
        description="OBJ and GLB keep several materials and textures",
        items=[(name, name.upper(), "") for name in MESH_FORMATS],
    )
    max_triangles: IntProperty(name="Max Triangles", description="Thin out each mesh to this many. 0 keeps all", min=0)
    merge_fixed: BoolProperty(name="Merge Fixed Links")

    def invoke(self, context: Any, event: Any) -> set[str]:
        saved = Path(bpy.data.filepath or "robot.blend")
        self.filepath = str(saved.with_suffix(SUFFIXES.get(self.target, ".urdf")))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Keep the file name's suffix in step with the target."""
        path, before = Path(self.filepath), self.filepath
        if self.target in SUFFIXES and path.name and not before.endswith(("/", "\\")):
            stem = path.with_suffix("") if path.suffix.lower() in SUFFIXES.values() else path
            self.filepath = f"{stem}{SUFFIXES[self.target]}"
        return bool(self.filepath != before)

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "target")
        if self.target not in ("assembly", "blend"):
            for name in (
                "collision",
                "mesh_format",
                "max_triangles",
                "merge_fixed",
                "mesh_prefix",
                "effort",
                "velocity",
            ):
                layout.prop(self, name)

    def run(self, context: Any) -> None:
        options = Options(
            mesh_prefix=self.mesh_prefix or None,
            effort=typed(self.effort) or None,
            velocity=typed(self.velocity) or None,
            collision=self.collision,
            merge_fixed=self.merge_fixed,
            max_triangles=self.max_triangles or None,
            mesh_format=self.mesh_format,
        )
        report = export(None, bpy.path.abspath(self.filepath), None if self.target == "AUTO" else self.target, options)
        for finding in report["findings"]:
            self.report({"WARNING"}, finding["message"])
        warnings = f", with {len(report['findings'])} warning(s); click here to read them" if report["findings"] else ""
        self.report({"WARNING" if warnings else "INFO"}, f"Wrote {Path(self.filepath).name}{warnings}")


CLASSES = (LINKWRIGHT_OT_export,)
