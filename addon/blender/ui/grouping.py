"""Operators that make links of many solids."""

from typing import Any

from bpy.props import BoolProperty, StringProperty

from ...model.errors import InputError
from ..edit.grouping import Grouping, SceneLinks, suggested_name
from ..edit.related_solids import Bolts, own_solids
from . import widgets
from .actions import ObjectAction, select_only
from .progress import showing_progress
from .solids import selected_solids


class LINKWRIGHT_OT_group_link(ObjectAction):
    """Make one link of the selected solids, where they stand. The name of an existing link adds them to that"""

    bl_idname = "linkwright.group_link"
    bl_label = "Group into Link"
    bl_property = "name"  # the dialog opens with the cursor in it

    name: StringProperty(name="Name", description="Of a new link, or of the one to add to", options={"SKIP_SAVE"})
    grounded: BoolProperty(
        name="Grounded", description="Fix it to the world. The first link is, unless you say no", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        if self.name:
            return self.execute(context)
        links = SceneLinks(context.scene)
        try:
            self._fill_in(links, selected_solids(context, links))
        except InputError as problem:
            return self.refuse(problem)
        return self.open_dialog(context)

    def draw(self, context: Any) -> None:
        widgets.put_labels_left(self.layout)
        widgets.draw_properties(self.layout, self, "name", "grounded")

    def _fill_in(self, links: SceneLinks, solids: list[Any]) -> None:
        self.name = self.name.strip() or suggested_name(solids)
        if not self.properties.is_property_set("grounded"):
            self.grounded = not links.links and links.needs_ground()

    def run(self, context: Any) -> None:
        links = SceneLinks(context.scene)
        solids = selected_solids(context, links)
        self._fill_in(links, solids)
        if not all(solid.visible_get() for solid in own_solids(links)):
            with showing_progress(context):
                solids += Bolts(links).hidden_fasteners_of(solids)
        grouping = Grouping(links, solids, self.name)
        link = grouping.run(solids[0].users_collection[0])
        if self.grounded:
            link.linkwright.grounded = True
        members = SceneLinks(context.scene).solids_in(link)
        select_only(context, [link, *members])
        self.report({"INFO"}, f"Solids in '{link.name}': {len(members)}")
        for warning in grouping.warnings:
            self.report({"WARNING"}, warning)


CLASSES = (LINKWRIGHT_OT_group_link,)
