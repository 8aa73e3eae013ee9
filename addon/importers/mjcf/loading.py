"""Load an MJCF file with MuJoCo, once the files that it names are known to be allowed."""

import contextlib
import math
import os
import re
from pathlib import Path
from typing import Any

from ...files.access import is_confined, real_path, require_readable
from ...files.text import beside, read_text
from ...files.xml_reading import Element, parse_xml
from ...geometry.mesh import FURTHEST
from ...model.errors import InputError, require_module
from ..imported_tree import ImportedTree
from .compiled import CompiledModel
from .limits import require_within_limits
from .memory_files import MemoryFiles

_FOLDER_ATTRIBUTES = ("meshdir", "texturedir", "assetdir")
_INCLUDING_TAGS = ("include", "model")
_NUMERIC_ATTRIBUTES = (
    "pos", "quat", "euler", "axisangle", "xyaxes", "zaxis", "fromto", "size", "scale", "vertex", "rgba", "mass",
    "density", "diaginertia", "fullinertia", "axis", "ref", "damping", "armature", "frictionloss", "polycoef", "qpos",
    "gear",
)  # fmt: skip
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")
_STAND_IN_VERTICES_M = [0, 0, 0, 1e-3, 0, 0, 0, 1e-3, 0, 0, 0, 1e-3]  # a tetrahedron too small to matter


def load_model(path: Path, tree: ImportedTree) -> CompiledModel:
    """A missing mesh or texture is left out, with a warning."""
    mujoco = require_module("mujoco", f"Reading the MJCF file {path.name}")
    inputs = named_files(path, read_text(path))
    try:
        spec, model, missing_meshes = _compile(mujoco, path, tree)
    except (ValueError, mujoco.FatalError) as problem:
        reason = " ".join(str(problem).split())
        raise InputError(f"{path}: MuJoCo cannot load this: {reason}. Mend it.") from None
    return CompiledModel(spec, model, path, inputs, missing_meshes)


def _compile(mujoco: Any, path: Path, tree: ImportedTree) -> tuple[Any, Any, set[str]]:
    """The spec, its model, and the names of its meshes that are missing."""
    with contextlib.suppress(ValueError):
        spec = _parse_spec(mujoco, path)
        return spec, spec.compile(), set()

    # Perhaps only files are missing. Any other fault shows again in this second attempt.
    spec = _parse_spec(mujoco, path)
    missing_meshes = _stand_in_for_missing_files(mujoco, spec, path, tree)
    return spec, spec.compile(), missing_meshes


def _parse_spec(mujoco: Any, path: Path) -> Any:
    files = MemoryFiles()
    name = files.add_model(path)
    spec = mujoco.MjSpec.from_file(name, include=files.contents)
    # Every geom and body is wanted, whatever the file tells the compiler.
    spec.compiler.discardvisual = False
    spec.compiler.fusestatic = False
    return spec


def _stand_in_for_missing_files(mujoco: Any, spec: Any, path: Path, tree: ImportedTree) -> set[str]:
    """Returns the names of the meshes among them."""
    # Older versions of MuJoCo keep these settings on the spec itself.
    settings = spec.compiler if hasattr(spec.compiler, "meshdir") else spec
    strip_path = getattr(settings, "strippath", False)

    missing_meshes = set()
    for mesh in spec.meshes:
        if mesh.file and not _find_asset_file(mesh, settings.meshdir, strip_path, path, tree):
            mesh.file = ""
            mesh.uservert = _STAND_IN_VERTICES_M
            mesh.scale = [1, 1, 1]
            missing_meshes.add(mesh.name)
    for texture in spec.textures:
        if texture.file and not _find_asset_file(texture, settings.texturedir, strip_path, path, tree):
            texture.file = ""
            texture.builtin = mujoco.mjtBuiltin.mjBUILTIN_FLAT
            texture.width = 1
            texture.height = 1
    return missing_meshes


def _find_asset_file(asset: Any, folder: str, strip_path: bool, path: Path, tree: ImportedTree) -> bool:
    """Point a mesh or a texture at its file, or warn that there is none. Returns whether there is one."""
    filename = asset.file
    if strip_path:
        filename = Path(filename).name
    file = beside(path, os.path.join(folder, filename))
    require_readable(file, str(path))

    # MuJoCo would name it after its file, which is about to change.
    asset.name = asset.name or Path(asset.file).stem
    if os.path.isfile(file):
        asset.file = str(file.absolute())  # in the letter case that it has on the disk
        return True
    message = f"The file {asset.file} is missing, so it is left out, with any mass that it gave. Put it at {file}."
    tree.warn("import.body_read", asset.name, str(path), message)
    return False


def named_files(path: Path, text: str) -> set[Path]:
    """Every file that an MJCF text may make MuJoCo read, at each place where MuJoCo looks for it."""
    references = _FileReferences(path, text)
    # Most of these places are empty, and only one that is not can be read.
    found = [place for place in references.places() if os.path.lexists(place)]
    if is_confined():
        for place in sorted(found):
            require_readable(place, str(path))
    return references.xml_files | {real_path(place) for place in found}


class _FileReferences:
    """The file names and asset folders in an MJCF file, and in all the files that it includes."""

    def __init__(self, main_file: Path, text: str) -> None:
        self.xml_files = {real_path(main_file)}
        self._main_file = main_file
        self._asset_folders = {""}
        self._filenames: set[tuple[Path, str]] = set()  # each after an XML file that it may be relative to
        self._unscanned = [(main_file, text)]
        while self._unscanned:
            file, content = self._unscanned.pop(0)
            root = parse_xml(content, file)
            require_within_limits(root, file)
            for element in root.iter():
                self._scan(element, file)

    def places(self) -> set[Path]:
        places = set()
        for xml_file, filename in self._filenames:
            for folder in self._asset_folders:
                places.add(beside(xml_file, os.path.join(folder, filename)))
        return places

    def _scan(self, element: Element, file: Path) -> None:
        where = f"{file}:{element.sourceline}"
        _require_finite(element, where)
        for key, value in element.items():
            if key in _FOLDER_ATTRIBUTES:
                self._asset_folders.add(value)
            elif key.startswith("file"):  # a cube texture has fileup, fileleft and so on
                self._add_filename(value, file)
                if element.tag in _INCLUDING_TAGS:
                    self._include(value, file, where)

    def _add_filename(self, filename: str, file: Path) -> None:
        for xml_file in (self._main_file, file):
            self._filenames.add((xml_file, filename))
            self._filenames.add((xml_file, Path(filename).name))  # as the compiler's strippath leaves it

    def _include(self, filename: str, file: Path, where: str) -> None:
        for xml_file in (self._main_file, file):
            included = beside(xml_file, filename)
            require_readable(included, where)
            if os.path.isfile(included) and real_path(included) not in self.xml_files:
                self.xml_files.add(real_path(included))
                self._unscanned.append((included, read_text(included)))


def _require_finite(element: Element, where: str) -> None:
    """MuJoCo lets NaN and infinity through. Only a range may be infinite here."""
    for key, text in element.items():
        is_range = key.endswith("range")
        if not is_range and key not in _NUMERIC_ATTRIBUTES:
            continue
        for word in text.split():
            if _DECIMAL_COMMA.fullmatch(word):
                raise InputError(f"{where}: '{key}' holds '{word}'. Write a decimal point, not a comma.")
            try:
                number = float(word)
            except ValueError:
                continue  # MuJoCo reports what is not a number
            is_too_large = abs(number) >= FURTHEST and not is_range
            if math.isnan(number) or is_too_large:
                raise InputError(f"{where}: '{key}' must be a finite number, not '{word}'.")
