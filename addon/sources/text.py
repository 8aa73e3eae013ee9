"""Users' files as bytes and text, however they were saved."""

import codecs
import os
from pathlib import Path

from ..model.errors import InputError, suggest
from ..model.findings import at
from .access import require_readable

MAX_TEXT_BYTES = 64 * 2**20


def read_bytes(path: Path, where: str = "") -> bytes:
    try:
        require_readable(path, where)
        return path.read_bytes()
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob(f"*{path.suffix}")]
        hint = suggest(path.name, beside) or " Check its name and folder."
        raise InputError(at(where, f"There is no file {path}.{hint}")) from None
    except (OSError, ValueError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise InputError(at(where, f"{path} cannot be read: {reason}.")) from None


def read_text(path: Path, where: str = "") -> str:
    data = read_bytes(path, where)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{path} is larger than {MAX_TEXT_BYTES // 2**20} MB. Is it the right file?")
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def beside(file: Path, name: str) -> Path:
    """A path that a file names, which may have been typed on Windows."""
    return as_found(file.parent / name.replace("\\", "/"))


def as_found(path: Path) -> Path:
    """The path in the letter case that it has on this disk, where Windows would find it and just one file fits."""
    missing: list[str] = []
    found = path
    while not os.path.lexists(found) and found.parent != found:
        found, missing = found.parent, [found.name, *missing]
    for name in missing:
        try:
            (found,) = (found / each for each in os.listdir(found) if each.casefold() == name.casefold())
        except (OSError, ValueError):
            return path
    return found
