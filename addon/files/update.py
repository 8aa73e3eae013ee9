"""Export into a package that exists: replace and remove our files, and keep everything of the user's."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..model.findings import Finding
from .access import real_path, require_readable
from .output import Bytes, File

REPORT_FILE = "compile.json"


@dataclass
class Update:
    files: list[File] = field(default_factory=list)
    obsolete: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)  # of our version of each file
    findings: list[Finding] = field(default_factory=list)

    def keep(self, path: str, remedy: str) -> None:
        message = f"{path} is yours, or you have edited it, so it is kept as it is. {remedy}"
        self.findings.append(Finding("target.file_edited", "warning", path, message))


def _checksum(content: Bytes) -> str:
    # Git on Windows changes line ends, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _found(path: Path) -> str | None:
    require_readable(path)
    try:
        return _checksum(path.read_bytes())
    except OSError:
        return None


def _last_checksums(folder: Path) -> dict[str, str]:
    require_readable(folder / REPORT_FILE)
    try:
        listed = dict(json.loads((folder / REPORT_FILE).read_bytes())["checksums"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    return {path: mark for path, mark in listed.items() if real_path(folder / path).is_relative_to(real_path(folder))}


def plan_update(folder: Path, files: Sequence[File]) -> Update:
    """A file is ours to replace only while it is as the last export left it."""
    last, update = _last_checksums(folder), Update()
    for file in files:
        assert file.content is not None
        content, path = file.content(), file.path
        mark = update.checksums[path] = _checksum(content)
        if _found(folder / path) not in (None, mark, last.get(path)):
            update.keep(path, f"Ours is {path}.new: merge it, or delete yours and export again.")
            path += ".new"
            update.checksums[path] = mark
        update.files.append(File.of(path, content))
    for path in sorted(last.keys() - update.checksums.keys()):
        if (found := _found(folder / path)) == last[path]:
            update.obsolete.append(path)
        elif found:
            update.keep(path, "The robot no longer needs it.")
    return update
