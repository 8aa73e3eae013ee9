"""What earlier exports recorded of the files in a folder: in their reports, and in a journal while they wrote."""

import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .access import require_readable
from .output import Bytes

REPORT_FILE = "compile.json"
_CHECKSUM_DIGITS = 16
# A copy such as compile.json.bak is the user's file, and no record.
_REPORT_NAME = re.compile(rf"(.*\.)?{re.escape(REPORT_FILE)}(\.new)*")
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


@dataclass
class Record:
    """What one export wrote."""

    name: str  # of the report or the journal
    description: str | None  # the file that --out named; None for a package
    checksums: dict[str, set[str]] = field(default_factory=dict)  # of each version that we wrote, by path
    used: set[str] = field(default_factory=set)  # the paths that its description needs
    # The report of a single file of format 1 may list its files without checksums. This is when it was written.
    unchecked_since: float | None = None


def checksum_of(content: Bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_CHECKSUM_DIGITS]


def journal_name(description: str | None) -> str:
    return f".linkwright-{checksum_of(os.fsencode(description or ''))}.journal"


def encode_journal(journal: Record) -> bytes:
    checksums = {path: sorted(versions) for path, versions in journal.checksums.items()}
    return json.dumps({"description": journal.description, "checksums": checksums}).encode()


def read_records(folder: Path) -> list[Record]:
    """Those that can be read. A damaged one records nothing, so its files are kept."""
    records = []
    for name in sorted(os.listdir(folder)):
        is_journal = name.startswith(".linkwright-") and name.endswith(".journal")
        if not (is_journal or _REPORT_NAME.fullmatch(name)):
            continue
        require_readable(folder / name)
        try:
            data = json.loads((folder / name).read_bytes())
            record = _journal(name, data) if is_journal else _report(folder / name, data)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue
        # An edited record must not get a file outside the folder removed.
        record.checksums = {path: versions for path, versions in record.checksums.items() if _is_inside(path)}
        records.append(record)
    return records


def looks_like_a_report(path: Path) -> bool:
    """Even if it is damaged further on."""
    with path.open("rb") as file:
        start = b"".join(file.read(200).split())
    return start.startswith(b'{"format":') and b'"robot":' in start


def _journal(name: str, data: Any) -> Record:
    checksums = {path: set(versions) for path, versions in data["checksums"].items()}
    return Record(name, data["description"], checksums, used=set(checksums))


def _report(path: Path, data: Any) -> Record:
    stem = path.name.rpartition(REPORT_FILE)[0].removesuffix(".")
    record = Record(path.name, _description(stem, data["files"]) if stem else None, used=set(data["files"]))
    if "checksums" in data:
        record.checksums = {name: {checksum} for name, checksum in data["checksums"].items()}
    else:
        record.checksums = {name: set() for name in data["files"] if name != record.description}
        record.unchecked_since = path.stat().st_mtime
    return record


def _description(stem: str, files: list[str]) -> str:
    """A report is named after its description, with or without that file's suffix."""
    for name in reversed(files):
        if stem in (name, name.rpartition(".")[0]):
            return name
    raise LookupError(stem)


def _is_inside(path: str) -> bool:
    if _PLAIN_NAME.fullmatch(path):  # as nearly all are
        return True
    return not (Path(path).anchor or ".." in Path(path).parts or "\0" in path)
