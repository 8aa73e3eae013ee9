"""Which files in an export's folder are ours. This is the one rule for every target.

A file is ours while it is as an export wrote it. Only our files are replaced or removed, and none that another
description or a kept file needs. The file that --out names is the one exception: it is always replaced.
"""

import os
import stat
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .access import real_path, require_readable
from .markup import NOTICE
from .naming import files_named_by, folders_installed_by
from .records import Record, checksum_of, journal_name, read_records
from .unchecked import is_released_runtime, is_unedited

_DESCRIPTION_SUFFIXES = (".urdf", ".xml", ".sdf", ".usda")


class OnDisk(NamedTuple):
    checksum: str
    is_ours: bool


class Obsolete(NamedTuple):
    """The files of the last export that the new one does not write."""

    to_remove: dict[str, str]  # with their checksums; a file that is already gone has an empty one
    still_named: dict[str, str]  # ours, with their checksums; they go once no kept file names them
    edited: list[str]
    out_of_date: list[str]  # those of `still_named` that only a file of the user's names


class Ownership:
    def __init__(self, folder: Path, description: str | None) -> None:
        """`description` is the file that --out names. A package has none."""
        self._folder = folder
        self._description = description
        self.records = read_records(folder)
        self.own_records = [record for record in self.records if record.description == description]

        # By lower-case path, since a part that is renamed from Arm to arm keeps its file on some disks.
        self._checksums: dict[str, set[str]] = {}
        for record in self.records:
            for path, versions in record.checksums.items():
                self._checksums.setdefault(path.lower(), set()).update(versions)

    @property
    def recorded_paths(self) -> set[str]:
        """Those that earlier exports of this description wrote, or were about to."""
        paths: set[str] = set()
        for record in self.own_records:
            paths |= record.checksums.keys()
        return paths

    def journal(self) -> Record:
        """What killed exports of this description have noted, to be added to."""
        name = journal_name(self._description)
        for record in self.own_records:
            if record.name == name:
                return record
        return Record(name, self._description)

    def on_disk(self, path: str) -> OnDisk | None:
        """None where there is no file."""
        name = os.path.join(self._folder, path)  # a Path would take longer than the disk does
        try:
            mode = os.stat(name).st_mode
        except OSError:
            return None
        if stat.S_ISDIR(mode):
            return None
        require_readable(name)
        content = b""
        try:
            if stat.S_ISREG(mode):
                with open(name, "rb", buffering=0) as file:
                    content = file.read()
        except OSError:
            return OnDisk("", is_ours=False)
        checksum = checksum_of(content)
        return OnDisk(checksum, self._is_ours(path, content, checksum))

    def is_needed_elsewhere(self, path: str) -> bool:
        """Whether another description in the folder uses this file."""
        return path in self._needed_elsewhere

    def obsolete(self, current: Collection[str], kept: Collection[str]) -> Obsolete:
        """`current` are the paths of the new export, and `kept` those where a file of the user's stays."""
        obsolete = Obsolete({}, {}, [], [])
        current_by_lower_case = {path.lower(): path for path in current}
        for path in sorted(self.recorded_paths.difference(current, kept)):
            twin = current_by_lower_case.get(path.lower())
            if (twin and self._are_one_file(path, twin)) or not self._is_really_inside(path):
                continue
            found = self.on_disk(path)
            if found is None:
                obsolete.to_remove[path] = ""
            elif found.is_ours:
                obsolete.to_remove[path] = found.checksum
            else:
                obsolete.edited.append(path)

        present = [path for path, checksum in obsolete.to_remove.items() if checksum]
        if present:
            self._keep_what_is_named(obsolete, present, current)
        return obsolete

    def _keep_what_is_named(self, obsolete: Obsolete, present: list[str], current: Collection[str]) -> None:
        others = self._other_files({*current, *present})
        users_files = [path for path in others if not self.is_needed_elsewhere(path)]
        named_by_user = files_named_by(self._folder, users_files, present)
        # CMake fails on a folder that is gone.
        emptied = folders_installed_by(self._folder, users_files) - {path.split("/")[0] for path in current}
        named_by_exports = files_named_by(self._folder, filter(self.is_needed_elsewhere, others), present)
        for path in present:
            if path in named_by_exports or self.is_needed_elsewhere(path):
                obsolete.still_named[path] = obsolete.to_remove.pop(path)
            elif path in named_by_user or path.split("/")[0] in emptied:
                obsolete.still_named[path] = obsolete.to_remove.pop(path)
                obsolete.out_of_date.append(path)

    def _is_ours(self, path: str, content: bytes, checksum: str) -> bool:
        written = self._checksums.get(path.lower(), ())
        if checksum in written:
            return True
        # Git on Windows changes line ends, which does not count as an edit.
        if written and checksum_of(content.replace(b"\r\n", b"\n")) in written:
            return True
        if is_released_runtime(path, content):
            return True
        for record in self.records:
            if record.unchecked_since is not None and not written:
                seconds_after_report = (self._folder / path).stat().st_mtime - record.unchecked_since
                if is_unedited(path, content, path in record.checksums, seconds_after_report):
                    return True
        return False

    @cached_property
    def _needed_elsewhere(self) -> set[str]:
        names = [name for name in os.listdir(self._folder) if not self._is_own_description(name)]
        # A copy of a description has no record of its own.
        descriptions = [name for name in names if self._is_a_description(name)]
        needed = files_named_by(self._folder, descriptions, names)
        for record in self.records:
            is_of_a_package = record.description is None
            if record not in self.own_records and (is_of_a_package or record.description in names):
                needed |= record.used
        return needed

    def _is_own_description(self, name: str) -> bool:
        own = self._description or ""
        return name.lower() == own.lower() and self._are_one_file(name, own)

    def _is_a_description(self, name: str) -> bool:
        """One that Linkwright wrote, whether or not it was edited since."""
        path = self._folder / name
        if path.suffix.lower() not in _DESCRIPTION_SUFFIXES or not path.is_file():
            return False
        require_readable(path)
        try:
            with path.open("rb") as file:
                return NOTICE.encode() in file.read(500)
        except OSError:
            return False

    def _other_files(self, ours: set[str]) -> list[str]:
        """The files that lie beside ours."""
        others = []
        for folder in {"", *map(os.path.dirname, ours)}:
            if os.path.isdir(self._folder / folder):
                paths = [f"{folder}/{name}".removeprefix("/") for name in os.listdir(self._folder / folder)]
                others += [path for path in paths if path not in ours]
        return others

    def _are_one_file(self, path: str, other: str) -> bool:
        try:
            return os.path.samefile(self._folder / path, self._folder / other)
        except OSError:
            return False

    def _is_really_inside(self, path: str) -> bool:
        """Nothing is removed through a symbolic link that leads out of the folder."""
        return real_path(self._folder / path).is_relative_to(real_path(self._folder))
