"""Folders of part files."""

import contextlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..files.access import real_path, require_readable
from ..files.meshes.loading import MeshLoader
from ..model.errors import InputError, suggest
from ..model.findings import at
from ..model.part import Part
from .part_reader import read_part, resized

_PART_SUFFIXES = (".yaml", ".yml")


def _shipped_folder() -> Path:
    """It is inside the package when that is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    if (package / "parts_library").is_dir():
        return package / "parts_library"
    return package.parent / "parts_library"


SHIPPED = _shipped_folder()


def starters() -> dict[str, Path]:
    """The programs of the starter robots, by name."""
    paths = sorted((SHIPPED / "robots").glob("*.assembly"))
    return {path.stem: path for path in paths}


class Library:
    """Finds a part in the first folder that has it, and in the shipped library last."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self.meshes = MeshLoader()
        self.files: dict[str, list[Path]] = {}  # by ref; a ref with two files is an error only once it is used
        self._parts: dict[str, Part] = {}
        self._sizes: dict[tuple[str, frozenset[tuple[str, float]]], Part] = {}
        for folder in reversed([*folders, SHIPPED]):
            self.put_first(Path(folder))

    def put_first(self, folder: Path, where: str = "") -> None:
        """Add a folder, whose parts hide those of the same name. `where` is the place that names it."""
        require_readable(folder, where)
        if not (os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)):
            raise InputError(at(where, f"The library {folder} is not a folder that you may read. Check its path."))
        self.files.update(_part_files(folder))

    def part(self, ref: str, where: str = "") -> Part:
        """Each part is read once, so all its placements share one object."""
        if ref not in self._parts:
            path = self._file_of(ref, where)
            self._parts[ref] = read_part(path, self.meshes)
            self.meshes.read_paths.add(real_path(path))
        return self._parts[ref]

    def sized(self, ref: str, stated: Mapping[str, float], where: str = "") -> Part:
        """A part with those of its parameters set. The placements of one size share one object."""
        key = (ref, frozenset(stated.items()))
        if key not in self._sizes:
            self._sizes[key] = resized(self.part(ref, where), stated, self.meshes, where)
        return self._sizes[key]

    def refs_that_mention(self, kind: str) -> list[str]:
        """The parts that may be of a kind, by their text alone. That is much quicker than building each."""
        statement = re.compile(rf"kind\W+{kind}\b".encode(), re.IGNORECASE)
        refs = []
        for ref, paths in sorted(self.files.items()):
            with contextlib.suppress(OSError, InputError):  # a part that cannot be read is of no kind
                require_readable(paths[0], "")
                if statement.search(paths[0].read_bytes().replace(b"\0", b"")):  # so that UTF-16 is found too
                    refs.append(ref)
        return refs

    def _file_of(self, ref: str, where: str) -> Path:
        if ref not in self.files:
            hint = suggest(ref, self.files) or " Add its folder with --library; `linkwright parts` lists them."
            raise InputError(at(where, f"No library has a part '{ref}'.{hint}"))
        paths = self.files[ref]
        if len(paths) > 1:
            raise InputError(at(where, f"The part '{ref}' is both {paths[0]} and {paths[1]}. Rename one."))
        return paths[0]


def _part_files(folder: Path) -> dict[str, list[Path]]:
    """The part files at any depth, by ref."""
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("*")):
        is_hidden = path.name.startswith(".")
        if path.suffix.lower() in _PART_SUFFIXES and not is_hidden:
            files.setdefault(path.stem, []).append(path)
    return files
