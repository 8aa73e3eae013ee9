"""Operators that select the solids of a link, and that hide or drop the fasteners."""

from collections import Counter
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...model.errors import InputError, LinkwrightError
from ...model.findings import listed
from ..edit.grouping import SceneLinks
from ..edit.related_solids import Bolts, copies_of, mass_lost_without, own_solids, subassemblies_of
from . import widgets
from .actions import ObjectAction, select_only
from .progress import showing_progress

_CHOICES = (
    ("BOLTED", "Bolted", "Add what is bolted straight to the selected solids, and the fasteners in them", 0),
    ("SUBASSEMBLY", "Subassembly", "Add the rest of the selected solids' subassemblies in the CAD file", 1),
    ("COPIES", "Copies", "Add all copies of the selected solids", 2),
    ("FASTENERS", "Fasteners", "Select all that looks like a screw, a nut, a washer or a pin", 3),
    ("UNGROUPED", "Ungrouped", "Select the solids that are in no link, and show those that are hidden", 4),
)
_WHY_NO_MORE = {
    "BOLTED": "No other solid shares two bolt holes with the selected ones",
    "SUBASSEMBLY": "The selected solids are in no subassembly that has more",
    "COPIES": "No other solid shares a mesh with the selected ones",
}
_NO_FASTENERS = "No solid looks like a screw, a nut, a washer or a pin. Select yours, and hide or delete them by hand."


def selected_solids(context: Any, links: SceneLinks) -> list[Any]:
    solids = links.solids_meant_by(context.selected_objects)
    if not solids:
        raise InputError("Select one or more solids first.")
    return solids


def _fasteners(context: Any) -> list[Any]:
    with showing_progress(context):
        fasteners = Bolts(SceneLinks(context.scene)).fasteners()
    if not fasteners:
        raise InputError(_NO_FASTENERS)
    return fasteners


class LINKWRIGHT_OT_select_solids(ObjectAction):
    """Select the solids that go together"""

    bl_idname = "linkwright.select_solids"
    bl_label = "Select Solids"

    which: EnumProperty(name="Select", items=_CHOICES)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(text for key, _, text, _ in _CHOICES if key == properties.which)

    def run(self, context: Any) -> None:
        links = SceneLinks(context.scene)
        if self.which == "FASTENERS":
            self._select_anew(context, _fasteners(context))
        elif self.which == "UNGROUPED":
            self._select_anew(context, [solid for solid in own_solids(links) if links.link_of(solid) is None])
        else:
            self._extend(context, links)

    def _select_anew(self, context: Any, solids: list[Any]) -> None:
        for solid in solids:
            solid.hide_set(False)
        select_only(context, solids)
        self.report({"INFO"}, f"Solids selected: {len(solids)}")

    def _extend(self, context: Any, links: SceneLinks) -> None:
        solids = selected_solids(context, links)
        if self.which == "BOLTED":
            with showing_progress(context):
                related = Bolts(links).bolted_to(solids)
        elif self.which == "SUBASSEMBLY":
            related = subassemblies_of(links, solids)
        else:
            related = copies_of(links, solids)
        added = {solid for solid in set(related) - set(solids) if solid.visible_get()}
        for solid in added:
            solid.select_set(True)
        if added:
            self.report({"INFO"}, f"Solids added to the selection: {len(added)}")
        else:
            self.report({"INFO"}, f"{_WHY_NO_MORE[self.which]}, unless it is hidden")


class LINKWRIGHT_OT_hide_fasteners(ObjectAction):
    """Hide the screws, nuts, washers and pins. They stay in the robot with their mass, and go with what they hold"""

    bl_idname = "linkwright.hide_fasteners"
    bl_label = "Hide Fasteners"

    show: BoolProperty(name="Show", description="Show them again", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Show the fasteners again" if properties.show else ""

    def run(self, context: Any) -> None:
        fasteners = _fasteners(context)
        for fastener in fasteners:
            fastener.hide_set(not self.show)
        if not self.show:
            self.report({"INFO"}, f"Fasteners hidden: {len(fasteners)}. They keep their mass")


class LINKWRIGHT_OT_drop_fasteners(ObjectAction):
    """Delete the screws, nuts, washers and pins. It first says which they are, and what mass goes with them"""

    bl_idname = "linkwright.drop_fasteners"
    bl_label = "Drop Fasteners"
    bl_options = {"UNDO"}

    question: StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        try:
            fasteners = self._droppable(context)
            grams = _grams_lost(context, fasteners)
        except LinkwrightError as problem:
            return self.refuse(problem)
        counts = Counter(fastener.data.name for fastener in fasteners)
        kinds = listed([name for name, _ in counts.most_common()])
        self.question = (
            f"Fasteners to delete: {len(fasteners)}, of {kinds}. The robot loses {grams}. "
            "A weighed link keeps its mass."
        )
        return self.open_dialog(context)

    def draw(self, context: Any) -> None:
        widgets.dialog_text(self.layout, self.question)

    def _droppable(self, context: Any) -> list[Any]:
        """One that carries something, such as a side of a joint, stays."""
        carriers = {obj.parent for obj in context.scene.objects}
        fasteners = [solid for solid in _fasteners(context) if solid not in carriers and solid.is_editable]
        if not fasteners:
            raise InputError("Each fastener has something parented to it, or is from another file. Hide them instead.")
        return fasteners

    def run(self, context: Any) -> None:
        fasteners = self._droppable(context)
        grams = _grams_lost(context, fasteners)
        bpy.data.batch_remove(fasteners)
        self.report({"INFO"}, f"Fasteners dropped: {len(fasteners)}. The robot has lost {grams}")


def _grams_lost(context: Any, fasteners: list[Any]) -> str:
    with showing_progress(context):
        return f"{round(mass_lost_without(context.scene, fasteners) * 1000, 2) + 0.0:g} g"


CLASSES = (LINKWRIGHT_OT_select_solids, LINKWRIGHT_OT_hide_fasteners, LINKWRIGHT_OT_drop_fasteners)
