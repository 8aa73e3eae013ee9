"""Folders of part files."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..files.access import real_path, require_readable
from ..files.meshes.loading import MeshLoader
from ..model.errors import InputError, suggest
from ..model.findings import at
from ..model.part import Part
from .part_reader import read_part

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed; beside it in a checkout.
SHIPPED = (_PACKAGE if (_PACKAGE / "parts_library").is_dir() else _PACKAGE.parent) / "parts_library"


def starters() -> dict[str, Path]:
    return {path.stem: path for path in sorted((SHIPPED / "robots").glob("*.assembly"))}


class Library:
    """Finds a part in the first folder that has it, and in the shipped library last."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self.meshes = MeshLoader()
        self.files: dict[str, list[Path]] = {}
        self._parts: dict[str, Part] = {}
        for folder in reversed([*folders, SHIPPED]):
            self.put_first(Path(folder))

    def put_first(self, folder: Path, where: str = "") -> None:
        require_readable(folder, where)
        if not (os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)):
            raise InputError(at(where, f"The library {folder} is not a folder that you may read. Check its path."))
        found: dict[str, list[Path]] = {}
        for path in sorted(folder.rglob("*")):
            if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("."):
                found.setdefault(path.stem, []).append(path)
        self.files |= found

    def part(self, ref: str, where: str = "") -> Part:
        if ref not in self._parts:
            if ref not in self.files:
                hint = suggest(ref, self.files) or " Add its folder with --library; `linkwright parts` lists them."
                raise InputError(at(where, f"No library has a part '{ref}'.{hint}"))
            path, *others = self.files[ref]
            if others:
                raise InputError(at(where, f"The part '{ref}' is both {path} and {others[0]}. Rename one."))
            self._parts[ref] = read_part(path, self.meshes)
            self.meshes.read_paths.add(real_path(path))
        return self._parts[ref]
