"""Report what an MJCF model holds that is not imported."""

from typing import Any

from ..imported_tree import ImportedTree
from .compiled import HOME_KEYFRAME

_EARTH_GRAVITY_M_S2 = (0, 0, -9.81)

# By the attribute of a model that counts them. A concept leaves this table when it gets a reader.
_NOT_IMPORTED = {
    "nu": "the actuators' gains and control ranges",
    "nsensor": "sensors",
    "ntendon": "tendons",
    "ncam": "cameras",
    "nlight": "lights",
    "npair": "contact pairs",
    "nexclude": "contact exclusions",
    "ngeom": "contact settings and solver options",
    "nflex": "flexes",
    "nskin": "skins",
    "nplugin": "plugins",
    "nnumeric": "custom numbers",
    "ntext": "custom texts",
    "nmocap": "mocap bodies",
}


def report_other_keyframes(model: Any, tree: ImportedTree) -> None:
    names = []
    for key_id in range(model.nkey):
        name = model.key(key_id).name
        if name != HOME_KEYFRAME:
            names.append(name or str(key_id))
    if names:
        tree.omit_from_file(f"the keyframes {', '.join(names)}", f"Only `{HOME_KEYFRAME}` gives the joints' values.")


def report_unmodelled(model: Any, tree: ImportedTree) -> None:
    if model.body_gravcomp.any() or tuple(model.opt.gravity) != _EARTH_GRAVITY_M_S2:
        tree.omit_from_file("its gravity, or the compensation of it", "An export has the Earth's, in full.")
    for counter, what in _NOT_IMPORTED.items():
        if getattr(model, counter, 0):  # not every version of MuJoCo has each one
            tree.omit_from_file(what, "Linkwright does not import them; an export makes its own where it needs any.")
