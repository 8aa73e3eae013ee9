"""Find users' files and read them as bytes or text, on whichever system they were saved."""

import codecs
import glob
import os
import re
import stat
import unicodedata
from pathlib import Path

from ..model.errors import InputError, suggest
from ..model.findings import at
from .access import require_readable

MAX_TEXT_MB = 64
MAX_FILE_MB = 2048
_BYTES_PER_MB = 2**20


def read_bytes(path: Path, where: str = "", max_mb: float = MAX_FILE_MB) -> bytes:
    """The content of a file. `where` is the place that names the file, for messages."""
    try:
        require_readable(path, where)
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            raise InputError(at(where, f"{path} is a folder or a device. Name a file."))
        if status.st_size > max_mb * _BYTES_PER_MB:
            raise InputError(at(where, f"{path} is larger than {max_mb} MB. Is it the right file?"))
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(at(where, f"There is no file {path}.{_hint_for_missing(path)}")) from None
    except (OSError, ValueError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise InputError(at(where, f"{path} cannot be read: {reason}.")) from None


def _hint_for_missing(path: Path) -> str:
    same_suffix = path.parent.glob(f"*{glob.escape(path.suffix)}")
    names = [other.name for other in same_suffix]
    return suggest(path.name, names) or " Check its name and folder."


def read_text(path: Path, where: str = "") -> str:
    data = read_bytes(path, where, MAX_TEXT_MB)
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding == "utf-16":
            raise InputError(f"{path} is damaged or cut short. Save it again.") from None
        # Byte by byte, so that one Latin-1 comment does not spoil the accents of a path in UTF-8.
        text = re.sub("[\udc80-\udcff]", _as_latin, data.decode(encoding, "surrogateescape"))
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_latin(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")


def beside(file: Path, name: str) -> Path:
    """The path that `file` means by `name`, which may have been typed on Windows."""
    return as_found(file.parent / name.replace("\\", "/"))


def as_found(path: Path) -> Path:
    """The path as this disk spells it, ignoring letter case as Windows and macOS do.

    It is returned unchanged unless exactly one file fits.
    """
    existing = path
    missing_names: list[str] = []
    while not os.path.lexists(existing) and existing.parent != existing:
        missing_names.insert(0, existing.name)
        existing = existing.parent

    for name in missing_names:
        matches = _entries_like(existing, name)
        if len(matches) != 1:
            return path
        existing = existing / matches[0]
    return existing


def _entries_like(folder: Path, name: str) -> list[str]:
    try:
        entries = os.listdir(folder)
    except (OSError, ValueError):
        return []
    wanted = _comparable(name)
    return [entry for entry in entries if _comparable(entry) == wanted]


def _comparable(name: str) -> str:
    """The name without letter case, and with each accent apart from its letter, as macOS stores it."""
    return unicodedata.normalize("NFD", name).casefold()
