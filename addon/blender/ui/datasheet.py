"""The dialog that makes a library part of a motor, a battery or a sensor from its datasheet."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...files.markup import encode_yaml
from ...files.output import Output
from ...model.errors import LinkwrightError
from ...model.names import legal_file_name
from ...model.part_kinds import KINDS
from ...native.datasheet import CELLS, DATASHEET_KINDS, Datasheet, Entry, entries_of
from ..edit.numbering import first_free_name
from ..storage.enums import MAKE_PART_NUMBERS, fixed_items, numbered_items
from ..storage.paths import path_property
from ..storage.records import with_properties
from . import catalogue, widgets
from .actions import ObjectAction
from .browser import shown_parts
from .own_parts import library_for_new_part, store_in_library, suggested_library
from .viewport import is_in_viewport

_DIALOG_WIDTH = 380
_SIZE_DESCRIPTION = (
    "A diameter and a length, or three sides: forward, sideways and up. "
    "A motor's last number runs along its shaft, without the shaft"
)


def _text_properties() -> dict[str, Any]:
    """The figures of one part must not be left over for the next, so Blender does not remember them."""
    properties: dict[str, Any] = {}
    for kind in DATASHEET_KINDS:
        for name, entry in entries_of(kind).items():
            sentences = [_SIZE_DESCRIPTION] if name == "size" else []
            if entry.units and entry.units.names:
                sentences.append(f"In {entry.units.usual}, unless you type one of: {', '.join(entry.units.names)}")
            description = ". ".join(sentences)
            properties.setdefault(
                name, StringProperty(name=entry.label, description=description, options={"SKIP_SAVE"})
            )
    return properties


_TEXT_PROPERTIES = _text_properties()


def _label(entry: Entry) -> str:
    unit = entry.units.usual if entry.units else ""
    return f"{entry.label} ({unit})" if unit else entry.label


def _placeholder(entry: Entry) -> str:
    return entry.hint or ("" if entry.is_required else "optional")


@with_properties(_TEXT_PROPERTIES)
class LINKWRIGHT_OT_part_from_datasheet(ObjectAction):
    """Type a motor, a battery or a sensor in its datasheet's units. It joins your library, ready to glue"""

    bl_idname = "linkwright.part_from_datasheet"
    bl_label = "Part from a Datasheet"
    bl_options: set[str] = set()  # it changes no scene; gluing the part is the undo step

    kind: EnumProperty(name="Kind", items=numbered_items(DATASHEET_KINDS, MAKE_PART_NUMBERS), default="Motor")
    chemistry: EnumProperty(name="Chemistry", items=fixed_items(CELLS))
    ref: StringProperty(name="Name", description="Such as its maker's part number", options={"SKIP_SAVE"})
    folder: path_property("DIR_PATH", name="Library")
    overwrite: BoolProperty(name="Replace", description="Replace a part of that name", options={"SKIP_SAVE"})

    _has_dialog = False

    def invoke(self, context: Any, event: Any) -> set[str]:
        self._has_dialog = True
        if not self.properties.is_property_set("kind"):
            self.kind = _likeliest_kind(context) or self.kind
        if not self.folder:
            self.folder = suggested_library()
        return set(context.window_manager.invoke_props_dialog(self, width=_DIALOG_WIDTH))

    def draw(self, context: Any) -> None:
        layout = self.layout
        widgets.put_labels_left(layout)
        layout.prop(self, "kind")
        if self.kind == "Battery":
            layout.prop(self, "chemistry")
        layout.prop(self, "ref", placeholder=self._default_ref())
        sheet = self._datasheet()
        for name, entry in sheet.entries.items():
            row = layout.row()
            row.alert = name in sheet.problems
            row.prop(self, name, text=_label(entry), placeholder=_placeholder(entry))
        layout.separator()
        widgets.draw_properties(layout, self, "folder", "overwrite")
        for name, problem in sheet.problems.items():
            widgets.dialog_text(layout, f"{sheet.entries[name].label}: {problem}")

    def run(self, context: Any) -> None:
        document = self._datasheet().part_file()
        ref = legal_file_name(self.ref.strip() or self._default_ref())
        folder = library_for_new_part(self.folder or suggested_library(), ref, self.overwrite)
        output = Output()
        output.add_asset(f"{ref}.yaml", encode_yaml(document, notice=False))
        store_in_library(folder, output)
        self.report({"INFO"}, f"Saved '{ref}' in {folder}")
        if self._has_dialog:
            _offer(context, ref)

    def refuse(self, problem: LinkwrightError) -> set[str]:
        """Blender has closed the dialog, so it is opened again with all that was typed."""
        if self._has_dialog:
            names = ("kind", "chemistry", "ref", "folder", "overwrite", *_TEXT_PROPERTIES)
            bpy.ops.linkwright.part_from_datasheet("INVOKE_DEFAULT", **{name: getattr(self, name) for name in names})
        return super().refuse(problem)

    def _datasheet(self) -> Datasheet:
        return Datasheet(self.kind, {name: getattr(self, name) for name in _TEXT_PROPERTIES}, self.chemistry)

    def _default_ref(self) -> str:
        return first_free_name(f"my_{KINDS[self.kind].object_name or self.kind.lower()}", catalogue.parts())


def _likeliest_kind(context: Any) -> str | None:
    """That of the parts which the browser shows."""
    return next((part.kind for part in shown_parts(context) if part.kind in DATASHEET_KINDS), None)


def _offer(context: Any, ref: str) -> None:
    """Put the new part on the pointer; or in the browser, while there is no robot to glue it on."""
    if is_in_viewport(context) and context.scene.linkwright.format:
        bpy.ops.linkwright.glue("INVOKE_DEFAULT", True, ref=ref)
    else:
        context.window_manager.linkwright.search = ref


CLASSES = (LINKWRIGHT_OT_part_from_datasheet,)
