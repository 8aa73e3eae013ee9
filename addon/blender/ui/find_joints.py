"""Find Joints: step through the hinges that the geometry suggests, or accept them at once."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.props import EnumProperty

from ...geometry import pose
from ...geometry.mesh import extent
from ...geometry.pose import Array
from ...model.errors import InputError, LinkwrightError
from ...model.findings import listed
from ...transforms.find_joints import Proposal, propose_bonds
from ..edit.posing import pose_scene
from ..read.link_shapes import Link, LinkShapes
from ..storage.transforms import Transforms
from . import drawing
from .actions import select_only
from .drawing import BLUE, GREEN, PINK
from .joint_preview import draw_axis, draw_tint
from .joints import HINGE_KIND, join, require_unmounted
from .mouse_tools import CANCEL_EVENTS, CONFIRM_EVENTS, WHEEL_STEPS, MouseTool, is_navigation
from .progress import showing_progress
from .viewport import is_in_viewport

_SWING_RAD = math.radians(30)
_SWING_PERIOD_S = 2.5
_FRAME_TIME_S = 1 / 30
_KEY_HINTS = {
    "Accept": ["MOUSE_LMB"],
    "Next Axis": ["EVENT_TAB"],
    "Skip": ["EVENT_S"],
    "Back": ["EVENT_B"],
    "Accept All Sure Ones": ["EVENT_A"],
    "Stop, and Keep the Accepted (Esc)": ["MOUSE_RMB"],
}
_ACCEPT_ITEMS = (
    ("ASK", "Ask", "Show each proposal moving, and ask. Without a viewport, this accepts the sure ones"),
    ("SURE", "Sure", "Accept the sure proposals, and leave the likely ones"),
    ("ALL", "All", "Accept the likely proposals too"),
)


@dataclass(eq=False)
class _Hinge:
    """A proposal. Each side is a link, and then the loose ones that are bolted to it."""

    fixed: list[Link]
    moving: list[Link]
    confidence: str
    frames: list[Array]  # the candidates, in the world and in metres, with z along the axis
    choice: int = 0
    is_accepted: bool = False

    @property
    def frame(self) -> Array:
        return self.frames[self.choice]


def _hinges_among(proposals: list[Proposal], shapes: LinkShapes) -> list[_Hinge]:
    groups = {name: [link] for name, link in shapes.links.items()}
    hinges = []
    for proposal in proposals:
        if proposal.a not in groups or proposal.b not in groups:
            continue  # it is inside an instanced collection
        if not proposal.candidates:
            groups[proposal.a].append(shapes.links[proposal.b])
            groups[proposal.b] = groups[proposal.a]
            continue
        frames = [shapes.to_world @ pose.frame_along(direction, point) for point, direction in proposal.candidates]
        hinges.append(_Hinge(groups[proposal.a], groups[proposal.b], proposal.confidence, frames))
    if not hinges:
        raise InputError(
            "No joint was found between links that are not joined yet. Make one with Pick Joint. A link that is "
            "parented to another, as after deleting its joint, counts as joined: Alt+P, Keep Transformation frees it."
        )
    return hinges


def _fix_together(shapes: LinkShapes, group: list[Link]) -> None:
    """What is bolted to a link must move with it."""
    transforms = Transforms()
    head = group[0]
    for link in group[1:]:
        obj = shapes.moving_side(head.name, link.name)
        if obj.parent != head.obj and head.obj not in obj.children_recursive:
            transforms.reparent(obj, head.obj, transforms.world(obj))


class LINKWRIGHT_OT_find_joints(MouseTool):
    """Propose hinges between the links that are not joined yet, from their shapes, and show each one moving"""

    bl_idname = "linkwright.find_joints"
    bl_label = "Find Joints"
    bl_options = {"UNDO"}

    accept: EnumProperty(name="Accept", items=_ACCEPT_ITEMS, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.accept == "SURE":
            return "Make the hinges that the links' shapes leave no doubt of, without asking"
        return str(cls.__doc__)

    def run(self, context: Any) -> None:
        self._propose(context)
        for hinge in self._hinges:
            hinge.is_accepted = self.accept == "ALL" or hinge.confidence == "sure"
        if not any(hinge.is_accepted for hinge in self._hinges):
            raise InputError(f"None of the {len(self._hinges)} proposals is sure. Step through them with Find Joints.")
        self._make_accepted(context)

    def _propose(self, context: Any) -> None:
        self._shapes = LinkShapes(context.scene)
        with showing_progress(context) as show_progress:
            proposals, self._open_loops = propose_bonds(self._shapes.assembly, show_progress)
        self._hinges = _hinges_among(proposals, self._shapes)
        self._likely_fixed = {each.b for each in proposals if not each.candidates and each.confidence != "sure"}

    def _likely_fixed_at(self, hinges: list[_Hinge]) -> list[str]:
        """The solids that accepting these hinges fixes to a side, though no bolts prove it."""
        names = []
        for hinge in hinges:
            names += [link.obj.name for link in (*hinge.fixed, *hinge.moving) if link.name in self._likely_fixed]
        return list(dict.fromkeys(names))

    def _warn_of_guesses(self, accepted: list[_Hinge]) -> None:
        if names := self._likely_fixed_at(accepted):
            message = (
                f"It is only likely that {listed(names)} cannot move. Each is now parented to a link that it "
                "touches. If one does move, use Group into Link on it, and then Pick Joint."
            )
            self.report({"WARNING"}, message)
        for loop in self._open_loops:
            self.report({"WARNING"}, loop.message)

    def _make_accepted(self, context: Any) -> None:
        shapes = self._shapes
        accepted = [hinge for hinge in self._hinges if hinge.is_accepted]
        sides_b = [shapes.moving_side(hinge.fixed[0].name, hinge.moving[0].name) for hinge in accepted]
        for side_b in sides_b:  # first, so that a refusal leaves the scene as it was
            require_unmounted(side_b)

        joints = []
        for hinge, side_b in zip(accepted, sides_b, strict=True):
            _fix_together(shapes, hinge.fixed)
            _fix_together(shapes, hinge.moving)
            joints.append(join(context, "", HINGE_KIND, hinge.fixed[0].obj, side_b, hinge.frame))
        summary = f"Joints made: {len(joints)} of {len(self._hinges)} proposed"
        if not any(map(shapes.path_to_ground, shapes.links)):
            ground = self._hinges[0].fixed[0].obj  # the proposals lead outward from it
            ground.linkwright.grounded = True
            summary += f". '{ground.name}' is now grounded"
        pose_scene(context.scene)
        select_only(context, joints)
        self.report({"INFO"}, summary)
        self._warn_of_guesses(accepted)  # last, so that the status bar shows it

    def invoke(self, context: Any, event: Any) -> set[str]:
        if self.accept != "ASK" or not is_in_viewport(context):
            return self.execute(context)
        try:
            self._propose(context)
        except LinkwrightError as problem:
            return self.refuse(problem)
        self._size = extent(np.concatenate([link.bounds for link in self._shapes.links.values()]))
        self._timer = context.window_manager.event_timer_add(_FRAME_TIME_S, window=context.window)
        self.take_over(context, _KEY_HINTS, cursor="DEFAULT")
        self._go_to(0)
        return {"RUNNING_MODAL"}

    def hand_back(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        super().hand_back(context)

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "TIMER":
            self._region.tag_redraw()
        if event.type == "TIMER" or is_navigation(event) or event.type in WHEEL_STEPS:
            return {"PASS_THROUGH"}
        if event.value != "PRESS":
            return {"RUNNING_MODAL"}

        next_index = self._answer(event.type)
        if next_index is None:
            return self._finish(context)
        self._go_to(next_index)
        return {"RUNNING_MODAL"}

    def _answer(self, key: str) -> int | None:
        """Returns the proposal to show next; None ends the tool."""
        hinge = self._hinges[self._index]
        if key in CANCEL_EVENTS:
            return None
        if key == "B":
            return max(self._index - 1, 0)
        if key == "TAB":
            hinge.choice = (hinge.choice + 1) % len(hinge.frames)
            return self._index
        if key == "A":
            for later in self._hinges[self._index :]:
                later.is_accepted |= later.confidence == "sure" and later.choice == 0
            return self._first_open(self._index)
        if key in CONFIRM_EVENTS or key == "S":
            hinge.is_accepted = key != "S"
            return self._first_open(self._index + 1)
        return self._index

    def _first_open(self, start: int) -> int | None:
        for index in range(start, len(self._hinges)):
            if not self._hinges[index].is_accepted:
                return index
        return None

    def _go_to(self, index: int) -> None:
        self._index = index
        self._shown_since = time.monotonic()
        hinge = self._hinges[index]
        confidence = hinge.confidence if hinge.choice == 0 else "another candidate"
        header = (
            f"Joint {index + 1} of {len(self._hinges)}: {hinge.moving[0].obj.name} turns on {hinge.fixed[0].obj.name}. "
            f"Axis {hinge.choice + 1} of {len(hinge.frames)} ({confidence})"
        )
        if names := self._likely_fixed_at([hinge]):
            header += f". Also fixes {listed(names)} (likely)"
        self.show(header)

    def _finish(self, context: Any) -> set[str]:
        self.hand_back(context)
        if not any(hinge.is_accepted for hinge in self._hinges):
            return {"CANCELLED"}
        try:
            self._make_accepted(context)
        except LinkwrightError as problem:
            return self.refuse(problem)
        return {"FINISHED"}

    def draw_preview(self) -> None:
        """A ghost of the moving side swings, so the scene itself stays as it is."""
        hinge = self._hinges[self._index]
        angle = _SWING_RAD * math.sin(math.tau * (time.monotonic() - self._shown_since) / _SWING_PERIOD_S)
        swing = hinge.frame @ pose.rotation(pose.Z, angle) @ pose.invert(hinge.frame)
        with drawing.in_frame(pose.scaling(1 / self._shapes.scale)):
            for link in hinge.fixed:
                draw_tint(link.corners, GREEN.faded(0.35))
            with drawing.in_frame(swing):
                for link in hinge.moving:
                    drawing.triangles(link.corners, BLUE.faded(0.2))
            for other in self._hinges:
                if other.is_accepted:
                    draw_axis(other.frame, self._size, GREEN)
            draw_axis(hinge.frame, self._size, PINK)


CLASSES = (LINKWRIGHT_OT_find_joints,)
