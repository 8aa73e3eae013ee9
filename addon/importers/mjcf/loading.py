"""Load an MJCF file with MuJoCo, once the files that it names are known to be allowed."""

import contextlib
import math
import os
from pathlib import Path
from typing import Any

from ...files.access import is_confined, real_path, require_readable
from ...files.text import beside, read_text
from ...files.xml_reading import Element, parse_xml
from ...geometry.mesh import FURTHEST
from ...model.errors import InputError, require_module
from ..imported_tree import ImportedTree

_FIGURES = (
    "pos", "quat", "euler", "axisangle", "xyaxes", "zaxis", "fromto", "size", "scale", "vertex", "rgba", "mass",
    "density", "diaginertia", "fullinertia", "axis", "ref", "damping", "armature", "frictionloss", "polycoef", "qpos",
    "gear",
)  # fmt: skip
_TETRAHEDRON = [0, 0, 0, 1e-3, 0, 0, 0, 1e-3, 0, 0, 0, 1e-3]


def named_files(path: Path, text: str) -> set[Path]:
    """Every file that an MJCF text may make MuJoCo read, at each place where MuJoCo looks for it."""
    folders, names, waiting, seen = {""}, set[tuple[Path, str]](), [(path, text)], {real_path(path)}
    for file, content in waiting:
        for element in parse_xml(content, file).iter():
            _require_finite(element, f"{file}:{element.sourceline}")
            folders |= {element.get(key, "") for key in ("meshdir", "texturedir", "assetdir")}
            for name in (value for key, value in element.items() if key.startswith("file")):
                names |= {(near, each) for near in (path, file) for each in (name, Path(name).name)}  # or stripped
                if element.tag in ("include", "model"):
                    for other in {beside(path, name), beside(file, name)}:
                        require_readable(other, f"{file}:{element.sourceline}")
                        if os.path.isfile(other) and real_path(other) not in seen:
                            seen.add(real_path(other))
                            waiting.append((other, read_text(other)))
    places = {beside(file, os.path.join(folder, name)) for file, name in names for folder in folders}
    # Most of these places are empty, and only one that is not can be read.
    found = {place for place in places if os.path.lexists(place)}
    for place in sorted(found) if is_confined() else ():
        require_readable(place, str(path))
    return {*seen, *(real_path(place) for place in found)}


def _require_finite(element: Element, where: str) -> None:
    """MuJoCo lets NaN and infinity through."""
    for key, text in element.items():
        for word in text.split() if key in _FIGURES or key.endswith("range") else ():
            with contextlib.suppress(ValueError):  # MuJoCo names what is no number
                if not (abs(float(word)) < FURTHEST or (key.endswith("range") and not math.isnan(float(word)))):
                    raise InputError(f"{where}: '{key}' must be a finite number, not '{word}'.")


def load_model(path: Path, tree: ImportedTree) -> tuple[Any, set[str], set[Path]]:
    """The model, the names of its meshes that are missing, and the files read."""
    mujoco = require_module("mujoco", f"Reading the MJCF file {path.name}")
    inputs = named_files(path, read_text(path))

    def parsed() -> Any:
        spec = mujoco.MjSpec.from_file(str(path))
        spec.compiler.discardvisual = spec.compiler.fusestatic = False
        return spec

    try:
        with contextlib.suppress(ValueError):
            return parsed().compile(), set(), inputs
        missing = _stand_in_for_missing_files(spec := parsed(), path, tree, mujoco.mjtBuiltin.mjBUILTIN_FLAT)
        return spec.compile(), missing, inputs
    except (ValueError, mujoco.FatalError) as problem:
        raise InputError(f"{path}: MuJoCo cannot load this: {' '.join(str(problem).split())}. Mend it.") from None


def _stand_in_for_missing_files(spec: Any, path: Path, tree: ImportedTree, flat_texture: object) -> set[str]:
    """Returns the names of the meshes among them."""
    settings, missing = spec.compiler if hasattr(spec.compiler, "meshdir") else spec, set()
    for folder, assets in ((settings.meshdir, spec.meshes), (settings.texturedir, spec.textures)):
        for asset in (asset for asset in assets if asset.file):
            name = Path(asset.file).name if getattr(settings, "strippath", False) else asset.file
            file = beside(path, os.path.join(folder, name))
            require_readable(file, str(path))
            asset.name = asset.name or Path(asset.file).stem
            if os.path.isfile(file):
                asset.file = str(file.absolute())  # in the letter case that it has here
                continue
            message = f"The file {asset.file} is missing, so it is left out, with any mass that it gave."
            tree.warn("import.body_read", asset.name, str(path), f"{message} Put it at {file}.")
            asset.file = ""
            if hasattr(asset, "uservert"):
                asset.uservert, asset.scale = _TETRAHEDRON, [1, 1, 1]
                missing.add(asset.name)
            else:
                asset.builtin, asset.width, asset.height = flat_texture, 1, 1
    return missing
