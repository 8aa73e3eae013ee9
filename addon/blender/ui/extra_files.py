"""The Extra Files panel: the user's own files, which an export takes in."""

from typing import Any

from ...model.assembly import EXTRA_KINDS
from .widgets import DesignPanel


class LINKWRIGHT_PT_extra_files(DesignPanel):
    bl_label = "Extra Files"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        for kind in EXTRA_KINDS:
            self.layout.prop(context.scene.linkwright, f"extra_{kind}")


CLASSES = (LINKWRIGHT_PT_extra_files,)
