"""The panels for the selected object, and for posing joints."""

from typing import Any

from ...model.assembly import AXIS_KINDS, JOINT_KINDS
from ...model.chassis import CHASSIS_TYPES
from ...model.part_kinds import KINDS, ROOT_KINDS
from ...model.stated import CHASSIS_SETTINGS, JOINT_PROPERTIES
from ..storage.object_properties import view_name
from . import live
from .settings import DesignPanel, RobotPanel
from .spec_dialog import editable_fields

MOST_SLIDERS = 30
_BY_GLUE = {"CONNECTOR": ("on", "roll"), "POSE": ("position", "direction", "roll")}


def _props(layout: Any, data: Any, *names: str) -> None:
    for name in names:
        layout.prop(data, name)


def _section(layout: Any, title: str) -> Any:
    """A closed sub-panel; its layout, or None while it is closed."""
    header, body = layout.panel(f"linkwright_{title}", default_closed=True)
    header.label(text=title)
    return body


def _value_label(joint: Any, index: int) -> str:
    motions = JOINT_KINDS[joint.kind]
    way = "Slide" if motions[index].slides else "Turn"
    return f"{way} {'XYZ'[motions[index].axis.argmax()]}" if len(motions) > 1 else way


def _slider(layout: Any, joint: Any, index: int, text: str) -> None:
    slides = JOINT_KINDS[joint.kind][index].slides
    layout.prop(joint, view_name("values", index, slides), text=text, slider=not slides)


def _draw_joint(layout: Any, joint: Any) -> None:
    layout.prop(joint, "kind")
    motions = JOINT_KINDS[joint.kind]
    for k, motion in enumerate(motions):
        if not joint.follows:
            _slider(layout, joint, k, _value_label(joint, k))
        layout.prop(joint, "use_limits", index=k)
        if joint.use_limits[k]:
            _props(layout.column(align=True), joint, *(view_name(end, k, motion.slides) for end in ("lower", "upper")))
    if body := _section(layout, "Frame"):
        _props(body, joint, *(["axis"] if joint.kind in AXIS_KINDS else []), "flip", "roll")
    if motions and (body := _section(layout, "Drive")):
        _draw_joint_drive(body, joint)


def _draw_joint_drive(layout: Any, joint: Any) -> None:
    layout.prop(joint, "motor")
    is_leader_drawn = False
    for name, field in JOINT_PROPERTIES.items():
        if field.needs_leader and not is_leader_drawn:
            layout.prop(joint, "follows")
            is_leader_drawn = True
        if field.needs_leader and not joint.follows:
            continue
        if field.shown_only_if_set and not getattr(joint, name):
            continue
        if field.label:
            layout.prop(joint, name)


def _settings_of_kind(kind: str) -> list[str]:
    """The stored properties that only parts of this kind have."""
    names = list(KINDS[kind].placement_keys) if kind in KINDS else []
    if kind in CHASSIS_TYPES:
        names += [name for name, field in CHASSIS_SETTINGS.items() if field.label]
    return names


def _draw_weight(layout: Any, obj: Any, is_component: bool) -> None:
    stored = obj.linkwright
    _props(layout, stored, "mass", "density")
    if material := obj.active_material:
        layout.prop(material.linkwright, "preset", text=material.name)
        layout.prop(material.linkwright, "density", text="Its Density")
    layout.prop(stored, "body_role")
    if is_component:
        _props(
            layout,
            stored,
            "collision",
            "verbatim",
            "use_com",
            *["com"] * stored.use_com,
            "use_inertia",
            *["inertia"] * stored.use_inertia,
        )


def _draw_part(layout: Any, obj: Any) -> None:
    stored = obj.linkwright
    if stored.kind not in ROOT_KINDS:
        tools = layout.grid_flow(columns=2, row_major=True, align=True)
        tools.operator("linkwright.glue")
        if stored.glue.mode == "NONE":
            tools.use_property_split = False
            tools.prop(stored, "grounded", toggle=True)
        else:
            for name, text in (("unglue", "Unglue"), ("glue_mirrored", "Mirror"), ("fill_mounts", "Fill Mounts")):
                tools.operator(f"linkwright.{name}", text=text)
    row = layout.row(align=True)
    row.operator("linkwright.swap_part", text="Swap")
    if editable_fields(obj):
        row.operator("linkwright.edit_figures", text="Figures")
    row.operator("linkwright.save_part", text="Save")
    if body := _section(layout, "Settings"):
        _props(body, stored, "role", "link_name", *_settings_of_kind(stored.kind))
        _props(body, stored.glue, *_BY_GLUE.get(stored.glue.mode, ()))
    if body := _section(layout, "Mass and Collision"):
        _draw_weight(body, obj, is_component=True)


class LINKWRIGHT_PT_object(RobotPanel):
    bl_label = "Selected"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return RobotPanel.poll(context) and context.object is not None

    def draw(self, context: Any) -> None:
        layout, obj, stored = self.layout, context.object, context.object.linkwright
        layout.use_property_split, layout.use_property_decorate = True, False
        what = stored.ref or stored.kind if stored.role == "COMPONENT" else stored.role.lower()
        layout.label(text=f"{obj.name} ({what})", icon="OBJECT_DATA")
        if context.mode == "EDIT_MESH":
            layout.operator("linkwright.add_connector", icon="EMPTY_SINGLE_ARROW")
            return
        if len(context.selected_objects) == 2:
            layout.operator("linkwright.add_joint", text="Join with a Hinge", icon="CON_PIVOT").kind = "Revolute"
            layout.operator_menu_enum("linkwright.add_joint", "kind", text="Join with")
        if len(context.selected_objects) > 1 and stored.verbatim and stored.kind == "Component":
            layout.operator_menu_enum("linkwright.set_chassis_type", "kind", icon="AUTO")
        if obj.type == "ARMATURE":
            layout.operator("linkwright.convert_armature", icon="ARMATURE_DATA")
        elif stored.role == "JOINT":
            _draw_joint(layout, stored.joint)
        elif stored.role == "CONNECTOR":
            _props(layout, stored.connector, "label", "mates", "accepts")
            if body := _section(layout, "Steering and Driveline"):
                _props(body, stored.connector, "steering_angle", "steering_axis", "turns", "reduction")
        elif stored.role == "BODY":
            row = layout.row(align=True)
            row.operator_menu_enum("linkwright.make_part", "kind")
            row.use_property_split = False
            row.prop(stored, "grounded", toggle=True)
            layout.operator("linkwright.orient_import")
            if body := _section(layout, "Mass and Collision"):
                body.prop(stored, "role")
                _draw_weight(body, obj, is_component=False)
        else:
            _draw_part(layout, obj)


def _drivable_joints(scene: Any) -> list[Any]:
    state = live.state_of(scene)
    if state is None or state.design is None:
        return []
    carried = {name for name, _ in state.design.joint_state.dependent_dofs}
    free = (j.name for j in state.design.layout.joints if j.motions and not j.follows and j.name not in carried)
    return [obj for name in free if (obj := scene.objects.get(state.objects[name]))]


class LINKWRIGHT_PT_joints(DesignPanel):
    bl_label = "Drive Joints"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(_drivable_joints(context.scene))

    def draw(self, context: Any) -> None:
        column, joints = self.layout.column(align=True), _drivable_joints(context.scene)
        for obj in joints[:MOST_SLIDERS]:
            joint = obj.linkwright.joint
            count = len(JOINT_KINDS[joint.kind])
            for k in range(count):
                _slider(column, joint, k, f"{obj.name}: {_value_label(joint, k)}" if count > 1 else obj.name)
        if len(joints) > MOST_SLIDERS:
            self.layout.label(text="Select any other joint to pose it")


CLASSES = (LINKWRIGHT_PT_object, LINKWRIGHT_PT_joints)
