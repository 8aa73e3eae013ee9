"""The Selected panel: the tools and the settings of the active object."""

from typing import Any

from ...model.chassis import CHASSIS_TYPES
from ...model.part_kinds import KINDS, ROOT_KINDS
from ...model.stated import CHASSIS_SETTINGS
from ..read.world_index import has_world_role
from . import widgets
from .joint_panel import draw_joint
from .joints import HINGE_KIND
from .own_parts import PLAIN_KIND
from .resizing import draw_parameters
from .spec_dialog import editable_fields
from .worlds import draw_world_buttons

_PROPERTIES_BY_GLUE_MODE = {"CONNECTOR": ("on", "roll"), "POSE": ("position", "direction", "roll")}


class LINKWRIGHT_PT_object(widgets.RobotPanel):
    bl_label = "Selected"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        if obj is None or (obj.type in ("CAMERA", "LIGHT") and obj.linkwright.role == "BODY"):
            return False
        return widgets.RobotPanel.poll(context)

    def draw(self, context: Any) -> None:
        layout = self.layout
        obj = context.object
        stored = obj.linkwright
        widgets.put_labels_left(layout)
        layout.label(text=_title(obj), icon="OBJECT_DATA")
        if context.mode == "EDIT_MESH":
            layout.operator("linkwright.add_connector", icon="EMPTY_SINGLE_ARROW")
            return

        _draw_tools_for_several(layout, stored, len(context.selected_objects))
        if obj.type == "ARMATURE":
            layout.operator("linkwright.convert_armature", icon="ARMATURE_DATA")
        elif stored.role == "JOINT":
            draw_joint(layout, stored.joint)
        elif stored.role == "CONNECTOR":
            _draw_connector(layout, stored.connector)
        elif stored.role == "BODY":
            _draw_body(layout, obj)
        elif has_world_role(obj):
            _draw_world_object(layout, obj)
        else:
            if stored.size.parameters:
                draw_parameters(layout, context)
            _draw_part(layout, obj)


def _title(obj: Any) -> str:
    stored = obj.linkwright
    if stored.role == "COMPONENT":
        return f"{obj.name} ({stored.ref or stored.kind})"
    return f"{obj.name} ({stored.role.lower()})"


def _draw_tools_for_several(layout: Any, stored: Any, selected_count: int) -> None:
    if selected_count == 2:
        layout.operator("linkwright.add_joint", text="Join with a Hinge", icon="CON_PIVOT").kind = HINGE_KIND
        layout.operator_menu_enum("linkwright.add_joint", "kind", text="Join with")
    is_imported_link = stored.verbatim and stored.kind == PLAIN_KIND
    if selected_count > 1 and is_imported_link:
        layout.operator_menu_enum("linkwright.set_chassis_type", "kind", icon="AUTO")


def _draw_connector(layout: Any, connector: Any) -> None:
    widgets.draw_properties(layout, connector, "label", "mates", "accepts")
    section = widgets.section(layout, "Steering and Driveline")
    if section:
        widgets.draw_properties(section, connector, "steering_angle", "steering_axis", "turns", "reduction")


def _draw_body(layout: Any, obj: Any) -> None:
    row = layout.row(align=True)
    row.operator_menu_enum("linkwright.make_part", "kind")
    is_grouped = obj.parent is not None and obj.parent.linkwright.is_group
    _draw_grounded_toggle(row, obj.parent.linkwright if is_grouped else obj.linkwright)
    draw_world_buttons(layout)
    layout.operator("linkwright.orient_import")
    section = widgets.section(layout, "Mass and Collision")
    if section:
        section.prop(obj.linkwright, "role")
        section.prop(obj.linkwright, "when_loose")
        _draw_mass(section, obj)
        widgets.draw_stated(section, obj.linkwright, "friction")


def _draw_world_object(layout: Any, obj: Any) -> None:
    stored = obj.linkwright
    layout.prop(stored, "role")
    if stored.link_name:
        layout.prop(stored, "link_name", text="Body Name")
    widgets.draw_stated(layout, stored, "friction")
    if stored.role != "PROP":
        return
    layout.prop(stored, "mass")
    section = widgets.section(layout, "Density and Inertia")
    if section:
        _draw_density(section, obj)
        _draw_inertia(section, stored)


def _draw_part(layout: Any, obj: Any) -> None:
    stored = obj.linkwright
    if stored.kind not in ROOT_KINDS:
        _draw_glue_tools(layout, stored)
    row = layout.row(align=True)
    row.operator("linkwright.swap_part", text="Swap")
    if editable_fields(obj):
        row.operator("linkwright.edit_figures", text="Figures")
    row.operator("linkwright.save_part", text="Save")

    settings_section = widgets.section(layout, "Settings")
    if settings_section:
        _draw_part_settings(settings_section, stored)
    mass_section = widgets.section(layout, "Mass and Collision")
    if mass_section:
        _draw_mass(mass_section, obj)
        widgets.draw_stated(mass_section, stored, "friction")
        widgets.draw_properties(mass_section, stored, "collision", "verbatim")
        _draw_inertia(mass_section, stored)


def _draw_glue_tools(layout: Any, stored: Any) -> None:
    grid = layout.grid_flow(columns=2, row_major=True, align=True)
    grid.operator("linkwright.glue")
    if stored.glue.mode == "NONE":
        _draw_grounded_toggle(grid, stored)
        return
    grid.operator("linkwright.unglue", text="Unglue")
    grid.operator("linkwright.glue_mirrored", text="Mirror")
    grid.operator("linkwright.fill_mounts", text="Fill Mounts")


def _draw_grounded_toggle(layout: Any, stored: Any) -> None:
    layout.use_property_split = False  # so that it looks like the buttons beside it
    layout.prop(stored, "grounded", toggle=True)


def _draw_part_settings(layout: Any, stored: Any) -> None:
    widgets.draw_properties(layout, stored, "role", "link_name")
    if stored.kind in KINDS:
        widgets.draw_properties(layout, stored, *KINDS[stored.kind].placement_keys)
    if stored.kind in CHASSIS_TYPES:
        for name, field in CHASSIS_SETTINGS.items():
            if field.label:
                widgets.draw_stated(layout, stored, name)
    widgets.draw_properties(layout, stored.glue, *_PROPERTIES_BY_GLUE_MODE.get(stored.glue.mode, ()))


def _draw_mass(layout: Any, obj: Any) -> None:
    layout.prop(obj.linkwright, "mass")
    _draw_density(layout, obj)
    layout.prop(obj.linkwright, "body_role")


def _draw_density(layout: Any, obj: Any) -> None:
    layout.prop(obj.linkwright, "density")
    if obj.linkwright.role != "BODY":
        layout.prop(obj.linkwright, "wall")
        widgets.draw_stated(layout, obj.linkwright, "infill")
        if obj.linkwright.wall and obj.children:
            note = layout.column(align=True)
            note.label(text="This hollows all its solids.", icon="INFO")
            note.label(text="Give a servo its own Mass.", icon="BLANK1")
    material = obj.active_material
    if material:
        layout.prop(material.linkwright, "preset", text=material.name)
        layout.prop(material.linkwright, "density", text="Its Density")


def _draw_inertia(layout: Any, stored: Any) -> None:
    layout.prop(stored, "use_com")
    if stored.use_com:
        layout.prop(stored, "com")
    layout.prop(stored, "use_inertia")
    if stored.use_inertia:
        layout.prop(stored, "inertia")


CLASSES = (LINKWRIGHT_PT_object,)
