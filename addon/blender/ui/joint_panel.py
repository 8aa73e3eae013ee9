"""A joint's settings, and the Drive Joints panel, whose sliders pose the robot."""

from typing import Any

from ...model.assembly import AXIS_KINDS, JOINT_KINDS, Motion
from ...model.stated import JOINT_PROPERTIES
from ..edit.leg_sliders import leg_joints
from ..storage.object_properties import MOST_LEG_SLIDERS, view_name
from . import live, widgets

_MOST_JOINTS_SHOWN = 30


def draw_joint(layout: Any, joint: Any) -> None:
    """`joint` is the stored group `linkwright.joint` of an object."""
    layout.prop(joint, "kind")
    if joint.id_data.linkwright.joint_name:
        layout.prop(joint.id_data.linkwright, "joint_name")
    motions = JOINT_KINDS[joint.kind]
    for index, motion in enumerate(motions):
        if not joint.follows:
            _draw_slider(layout, joint, index, _motion_label(motions, index))
        _draw_limits(layout, joint, index, motion)
    if len(motions) == 1:
        _draw_tools(layout)

    frame_section = widgets.section(layout, "Frame")
    if frame_section:
        _draw_frame(frame_section, joint)
    if motions:
        drive_section = widgets.section(layout, "Drive")
        if drive_section:
            _draw_actuation(drive_section, joint)


def _draw_tools(layout: Any) -> None:
    column = layout.column(align=True)
    column.operator("linkwright.find_limits")
    row = column.row(align=True)
    row.operator("linkwright.reverse_joint", text="Reverse")
    row.operator("linkwright.set_joint_zero")


def _motion_label(motions: tuple[Motion, ...], index: int) -> str:
    motion = motions[index]
    verb = "Slide" if motion.slides else "Turn"
    if len(motions) == 1:
        return verb
    axis_name = "XYZ"[motion.axis.argmax()]
    return f"{verb} {axis_name}"


def _draw_slider(layout: Any, joint: Any, index: int, label: str) -> None:
    slides = JOINT_KINDS[joint.kind][index].slides
    # Only an angle has a range for Blender to draw as a bar.
    layout.prop(joint, view_name("values", index, slides), text=label, slider=not slides)


def _draw_limits(layout: Any, joint: Any, index: int, motion: Motion) -> None:
    layout.prop(joint, "use_limits", index=index)
    if joint.use_limits[index]:
        column = layout.column(align=True)
        column.prop(joint, view_name("lower", index, motion.slides))
        column.prop(joint, view_name("upper", index, motion.slides))


def _draw_frame(layout: Any, joint: Any) -> None:
    if joint.kind in AXIS_KINDS:
        layout.prop(joint, "axis")
    widgets.draw_properties(layout, joint, "flip", "roll")


def _draw_actuation(layout: Any, joint: Any) -> None:
    layout.prop(joint, "motor")
    is_leader_drawn = False
    for name, field in JOINT_PROPERTIES.items():
        # The leader stands just above the first property that goes with it.
        if field.needs_leader and not is_leader_drawn:
            layout.prop(joint, "follows")
            is_leader_drawn = True
        if field.needs_leader and not joint.follows:
            continue
        if field.is_for_slides and not any(motion.slides for motion in JOINT_KINDS[joint.kind]):
            continue
        if joint.control not in field.controls and not getattr(joint, name):
            continue
        if field.shown_only_if_set and not getattr(joint, name):
            continue
        if field.label:
            widgets.draw_stated(layout, joint, name)


def _independent_joints(scene: Any) -> list[Any]:
    """The objects of the joints that move, and whose values do not follow from those of others."""
    state = live.state_of(scene)
    if state is None or state.design is None:
        return []
    dependent = {name for name, _ in state.design.joint_state.dependent_dofs}
    by_uid = live.objects_by_uid(scene)
    objects = []
    for joint in state.design.layout.joints:
        if not joint.motions or joint.follows or joint.name in dependent:
            continue
        obj = by_uid.get(state.objects[joint.name])
        if obj:
            objects.append(obj)
    return objects


def _draw_named_sliders(layout: Any, obj: Any) -> None:
    joint = obj.linkwright.joint
    motions = JOINT_KINDS[joint.kind]
    for index in range(len(motions)):
        label = obj.name
        if len(motions) > 1:
            label += f": {_motion_label(motions, index)}"
        _draw_slider(layout, joint, index, label)


def _legged_parts(scene: Any) -> list[Any]:
    """The objects that have legs which can be posed."""
    state = live.state_of(scene)
    if state is None or state.design is None or state.design.robot.legged_base is None:
        return []
    by_uid = live.objects_by_uid(scene)
    names = dict.fromkeys(leg.part for leg in state.design.robot.legged_base.legs)
    objects = (by_uid.get(state.objects[name]) for name in names)
    return [obj for obj in objects if obj and leg_joints(obj)]


def _draw_leg_sliders(layout: Any, obj: Any) -> None:
    column = layout.column(align=True)
    for index, (leg_name, name, _) in enumerate(leg_joints(obj)[:MOST_LEG_SLIDERS]):
        column.prop(obj.linkwright, "leg_angles", index=index, text=f"{leg_name or obj.name}: {name}", slider=True)


class LINKWRIGHT_PT_joints(widgets.DesignPanel):
    bl_label = "Drive Joints"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(_independent_joints(context.scene) or _legged_parts(context.scene))

    def draw(self, context: Any) -> None:
        objects = _independent_joints(context.scene)
        column = self.layout.column(align=True)
        for obj in objects[:_MOST_JOINTS_SHOWN]:
            _draw_named_sliders(column, obj)
        if len(objects) > _MOST_JOINTS_SHOWN:
            self.layout.label(text="Select any other joint to pose it")
        for obj in _legged_parts(context.scene):
            _draw_leg_sliders(self.layout, obj)


CLASSES = (LINKWRIGHT_PT_joints,)
