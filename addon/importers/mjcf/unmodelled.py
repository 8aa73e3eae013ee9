"""Report what an MJCF model holds that is neither imported nor passed through."""

from typing import Any

from ..imported_tree import ImportedTree

# By the attribute of a model that counts them. A concept leaves this table when it gets a reader.
_NOT_IMPORTED = {
    "nflex": "flexes",
    "nskin": "skins",
}


def report_unmodelled(model: Any, tree: ImportedTree) -> None:
    for counter, what in _NOT_IMPORTED.items():
        if getattr(model, counter, 0):  # not every version of MuJoCo has each one
            tree.omit_from_file(what, "Linkwright does not import them.")
