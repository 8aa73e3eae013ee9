"""Load an MJCF file with MuJoCo, once the files that it names are known to be allowed."""

import os
from pathlib import Path
from typing import Any

from ...model.errors import InputError, require_module
from ..access import is_confined, require_readable
from ..text import as_found, beside, read_text
from ..xml_text import parse_xml
from .tree import ImportedTree

_TETRAHEDRON = [0, 0, 0, 1e-3, 0, 0, 0, 1e-3, 0, 0, 0, 1e-3]


def named_files(path: Path, text: str) -> set[Path]:
    """Every file that an MJCF text may make MuJoCo read, at each place where MuJoCo looks for it."""
    folders, names, waiting, seen = {""}, set[tuple[Path, str]](), [(path, text)], {path.resolve()}
    for file, content in waiting:
        for element in parse_xml(content, file).iter():
            folders |= {element.get(key, "") for key in ("meshdir", "texturedir", "assetdir")}
            for name in (value for key, value in element.items() if key.startswith("file")):
                names |= {(path, name), (file, name)}
                if element.tag in ("include", "model"):
                    for other in {beside(path, name), beside(file, name)}:
                        require_readable(other, f"{file}:{element.sourceline}")
                        if os.path.isfile(other) and other.resolve() not in seen:
                            seen.add(other.resolve())
                            waiting.append((other, read_text(other)))
    places = {beside(file, os.path.join(folder, name)) for file, name in names for folder in folders}
    # A place where there is nothing is harmless; on the other hand, what is there may be outside.
    found = {place for place in places if os.path.lexists(place)}
    for place in sorted(found) if is_confined() else ():
        require_readable(place, str(path))
    return {*seen, *(place.resolve() for place in found)}


def load_model(path: Path, tree: ImportedTree) -> tuple[Any, set[str], set[Path]]:
    """The model, the names of its meshes that are missing, and the files read."""
    mujoco = require_module("mujoco", f"Reading the MJCF file {path.name}")
    inputs, missing = named_files(path, read_text(path)), set()
    try:
        spec = mujoco.MjSpec.from_file(str(path))
        settings = spec.compiler if hasattr(spec.compiler, "meshdir") else spec
        spec.compiler.discardvisual = spec.compiler.fusestatic = False
        for folder, assets in ((settings.meshdir, spec.meshes), (settings.texturedir, spec.textures)):
            for asset in (asset for asset in assets if asset.file):
                name = Path(asset.file).name if getattr(settings, "strippath", False) else asset.file
                file = beside(path, os.path.join(folder, name))
                require_readable(file, str(path))
                asset.name = asset.name or Path(asset.file).stem
                if os.path.isfile(as_found(file)):
                    asset.file = str(as_found(file).absolute()) if not os.path.isfile(file) else asset.file
                    continue
                message = (
                    f"The file {asset.file} is missing, so it is left out, with any mass that it gave. Put "
                    f"it at {file}."
                )
                tree.warn("import.body_read", asset.name, str(path), message)
                asset.file = ""
                if hasattr(asset, "uservert"):
                    asset.uservert, asset.scale = _TETRAHEDRON, [1, 1, 1]
                    missing.add(asset.name)
                else:
                    asset.builtin, asset.width, asset.height = mujoco.mjtBuiltin.mjBUILTIN_FLAT, 1, 1
        return spec.compile(), missing, inputs
    except (ValueError, mujoco.FatalError) as problem:
        raise InputError(f"{path}: MuJoCo cannot load this: {' '.join(str(problem).split())}. Mend it.") from None
