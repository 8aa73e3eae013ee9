"""The modal tool that makes a joint with one click."""

from typing import Any

from bpy.props import EnumProperty, FloatVectorProperty, StringProperty
from mathutils import Vector

from ...geometry import pose
from ...model.assembly import JOINT_KINDS
from ...model.errors import InputError, LinkwrightError
from ...model.units import MM_PER_M
from ...transforms.find_joints import positive_way
from ..edit.posing import pose_scene
from ..read.link_shapes import Link, LinkShapes
from ..storage.enums import JOINT_KIND_NUMBERS, numbered_items
from . import drawing
from .actions import named_object, select_only
from .aiming import ray_under_mouse
from .drawing import BLUE, GREEN, PINK
from .joint_aiming import JointAim, JointAimer
from .joint_preview import draw_axis, draw_tint
from .joints import HINGE_KIND, join
from .mouse_tools import CANCEL_EVENTS, CONFIRM_EVENTS, WHEEL_STEPS, MouseTool, is_navigation
from .viewport import is_in_viewport

_WHAT_TO_POINT_AT = "a bore, a shaft, a round edge or a flat face"
_KEY_HINTS = {"Make the Joint": ["MOUSE_LMB"], "Other Link": ["EVENT_TAB"], "Cancel (Esc)": ["MOUSE_RMB"]}
_HIDDEN = {"HIDDEN", "SKIP_SAVE"}


def _joint_between(shapes: LinkShapes, first: Link, second: Link) -> str | None:
    """The name of one that joins them, or what they are fixed to."""
    ours = set(shapes.carriers(first.name))
    theirs = set(shapes.carriers(second.name))
    for joint in shapes.layout.joints:
        sides = {shapes.carriers(joint.a.part)[-1], shapes.carriers(joint.b.part)[-1]}
        if sides & (ours - theirs) and sides & (theirs - ours):
            return joint.name
    return None


class LINKWRIGHT_OT_pick_joint(MouseTool):
    """Point at a bore, a shaft, a round edge or a flat face, and click to join the two links there about its axis"""

    bl_idname = "linkwright.pick_joint"
    bl_label = "Pick Joint"

    kind: EnumProperty(
        name="Kind", items=numbered_items(JOINT_KINDS, JOINT_KIND_NUMBERS), default=HINGE_KIND, options={"SKIP_SAVE"}
    )
    name: StringProperty(name="Name", options={"SKIP_SAVE"})
    start: FloatVectorProperty(description="Where the ray that points starts, in the world", options=_HIDDEN)
    direction: FloatVectorProperty(description="The way it goes", options=_HIDDEN)
    other: StringProperty(description="The link to join the one that is hit to; empty is the nearest", options=_HIDDEN)

    def run(self, context: Any) -> None:
        if not any(self.direction):
            raise InputError("This tool needs the mouse in a 3D viewport. Scripts give `start` and `direction`.")
        aimer = JointAimer(context.scene)
        aim = aimer.aim(context.evaluated_depsgraph_get(), Vector(self.start), Vector(self.direction).normalized())
        if aim is None:
            raise InputError(f"There is no axis where the ray points. Point at {_WHAT_TO_POINT_AT} of a link.")
        other = aimer.shapes.link_of(named_object(context, self.other)) if self.other else aim.neighbours[0]
        if other is None or other == aim.link:
            raise InputError(f"'{self.other}' is no other link than '{aim.link.name}', which the ray hits. Name one.")
        self._make_joint(context, aimer, aim, other)

    def _make_joint(self, context: Any, aimer: JointAimer, aim: JointAim, other: Link) -> None:
        existing = _joint_between(aimer.shapes, aim.link, other)
        if existing:
            raise InputError(f"'{existing}' joins '{aim.link.name}' and '{other.name}' already. Delete it first.")
        fixed, moving = aimer.fixed_and_moving(aim.link, other)
        side_b = aimer.shapes.moving_side(fixed.name, moving.name)
        frame = pose.frame_along(positive_way(aim.axis.direction), aim.axis.point)
        joint = join(context, self.name, self.kind, fixed.obj, side_b, frame)
        pose_scene(context.scene)
        select_only(context, [joint])
        self.report({"INFO"}, f"'{joint.name}' moves '{side_b.name}' on '{fixed.obj.name}'")

    def invoke(self, context: Any, event: Any) -> set[str]:
        if any(self.direction) or not is_in_viewport(context):
            return self.execute(context)
        try:
            self._aimer = JointAimer(context.scene)
        except LinkwrightError as problem:
            return self.refuse(problem)
        self._aim: JointAim | None = None
        self._choice = 0  # among the aim's neighbours
        self.take_over(context, _KEY_HINTS)
        self._describe_aim()
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        is_press = event.value == "PRESS"
        if event.type == "MOUSEMOVE":
            self._follow_mouse(context, event)
        elif is_press and event.type in CANCEL_EVENTS:
            self.hand_back(context)
            return {"CANCELLED"}
        elif is_navigation(event) or event.type in WHEEL_STEPS:
            return {"PASS_THROUGH"}
        elif is_press and event.type == "TAB" and self._aim:
            self._choice = (self._choice + 1) % len(self._aim.neighbours)
            self._describe_aim()
        elif is_press and event.type in CONFIRM_EVENTS and self._aim:
            return self._confirm(context, self._aim)
        return {"RUNNING_MODAL"}

    def _follow_mouse(self, context: Any, event: Any) -> None:
        previous = self._aim
        self._ray = ray_under_mouse(*self.view_and_mouse(event))
        self._aim = aim = self._aimer.aim(context.evaluated_depsgraph_get(), *self._ray)
        # A hand that trembles keeps its choice.
        chosen = previous.neighbours[self._choice] if previous and self._choice else None
        self._choice = aim.neighbours.index(chosen) if aim and chosen and chosen in aim.neighbours else 0
        self._describe_aim()

    def _describe_aim(self) -> None:
        aim = self._aim
        if aim is None:
            self.show(f"Pick Joint: point at {_WHAT_TO_POINT_AT}")
            return
        feature: str = aim.axis.kind
        if aim.axis.radius:
            feature += f" of Ø {2 * aim.axis.radius * MM_PER_M:.1f} mm"
        self.show(f"Pick Joint: {aim.link.obj.name} to {aim.neighbours[self._choice].obj.name}, at this {feature}")

    def _confirm(self, context: Any, aim: JointAim) -> set[str]:
        self.hand_back(context)
        other = aim.neighbours[self._choice]
        # Adjust Last Operation points again with these.
        self.start, self.direction = self._ray
        self.other = other.obj.name
        try:
            self._make_joint(context, self._aimer, aim, other)
        except LinkwrightError as problem:
            return self.refuse(problem)
        return {"FINISHED"}

    def draw_preview(self) -> None:
        aim = self._aim
        if aim is None:
            return
        with drawing.in_frame(pose.scaling(1 / self._aimer.shapes.scale)):
            draw_tint(aim.link.corners, BLUE.faded(0.35))
            draw_tint(aim.neighbours[self._choice].corners, GREEN.faded(0.35))
            draw_axis(pose.frame_along(aim.axis.direction, aim.axis.point), self._aimer.size, PINK, aim.axis.radius)


CLASSES = (LINKWRIGHT_OT_pick_joint,)
