"""Users' files as bytes and text, however they were saved."""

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

MAX_TEXT_MB, MAX_FILE_MB = 64, 2048


def read_bytes(path: Path, where: str = "", most_mb: float = MAX_FILE_MB) -> bytes:
    try:
        require_readable(path, where)
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):  # a pipe or a device may never end
            raise InputError(at(where, f"{path} is a folder or a device. Name a file."))
        if found.st_size > most_mb * 2**20:
            raise InputError(at(where, f"{path} is larger than {most_mb} MB. Is it the right file?"))
        return path.read_bytes()
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob(f"*{glob.escape(path.suffix)}")]
        hint = suggest(path.name, beside) or " Check its name and folder."
        raise InputError(at(where, f"There is no file {path}.{hint}")) from None
    except (OSError, ValueError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise InputError(at(where, f"{path} cannot be read: {reason}.")) from None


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
    """A path that a file names, which may have been typed on Windows."""
    return as_found(file.parent / name.replace("\\", "/"))


def as_found(path: Path) -> Path:
    """The path as this disk spells it, where Windows or macOS would find it and just one file fits."""
    missing: list[str] = []
    found = path
    while not os.path.lexists(found) and found.parent != found:
        found, missing = found.parent, [found.name, *missing]
    for name in missing:
        try:
            (found,) = (found / each for each in os.listdir(found) if _folded(each) == _folded(name))
        except (OSError, ValueError):
            return path
    return found


def _folded(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFD", name).casefold()
