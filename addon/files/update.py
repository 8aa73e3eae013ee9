"""Plan an export into a package that exists: replace and remove our files, and keep everything of the user's.

Each export's report lists a checksum of every file. A file is ours only while it is as the last export left it.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..model.findings import Finding
from .access import real_path, require_readable
from .output import Bytes, File

REPORT_FILE = "compile.json"
_CHECKSUM_DIGITS = 16


@dataclass
class Update:
    files: list[File] = field(default_factory=list)  # to write
    obsolete: list[str] = field(default_factory=list)  # the paths to remove
    checksums: dict[str, str] = field(default_factory=dict)  # of our version of each file, by path
    findings: list[Finding] = field(default_factory=list)


def plan_update(folder: Path, files: Sequence[File]) -> Update:
    """What to write and what to remove, so that the folder holds `files`. Nothing on the disk changes yet."""
    last_checksums = _last_checksums(folder)
    update = Update()
    for file in files:
        assert file.content is not None
        content = file.content()
        checksum = _checksum(content)
        path = file.path
        update.checksums[path] = checksum

        on_disk = _checksum_on_disk(folder / path)
        is_edited = on_disk is not None and on_disk not in (checksum, last_checksums.get(path))
        if is_edited:
            remedy = f"Ours is {path}.new: merge it, or delete yours and export again."
            update.findings.append(_kept_warning(path, remedy))
            path += ".new"
            update.checksums[path] = checksum
        update.files.append(File.of(path, content))

    no_longer_needed = last_checksums.keys() - update.checksums.keys()
    for path in sorted(no_longer_needed):
        on_disk = _checksum_on_disk(folder / path)
        if on_disk == last_checksums[path]:
            update.obsolete.append(path)
        elif on_disk is not None:
            update.findings.append(_kept_warning(path, "The robot no longer needs it."))
    return update


def _kept_warning(path: str, remedy: str) -> Finding:
    message = f"{path} is yours, or you have edited it, so it is kept as it is. {remedy}"
    return Finding("target.file_edited", "warning", path, message)


def _checksum(content: Bytes) -> str:
    # Git on Windows changes line ends, which does not count as an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:_CHECKSUM_DIGITS]


def _checksum_on_disk(path: Path) -> str | None:
    """None if the file is missing or cannot be read."""
    require_readable(path)
    try:
        return _checksum(path.read_bytes())
    except OSError:
        return None


def _last_checksums(folder: Path) -> dict[str, str]:
    """The checksums in the last export's report, by path. There are none if it is missing or damaged."""
    report = folder / REPORT_FILE
    require_readable(report)
    try:
        listed = dict(json.loads(report.read_bytes())["checksums"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}

    # An edited report must not get a file outside the package removed.
    real_folder = real_path(folder)
    checksums = {}
    for path, checksum in listed.items():
        if real_path(folder / path).is_relative_to(real_folder):
            checksums[path] = checksum
    return checksums
