"""Legal and distinct names for links, joints and files."""

import re
import unicodedata
from collections.abc import Iterable

MAX_NAME_LENGTH = 100
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def _ascii(name: str) -> str:
    """Accents dropped; letters of other scripts spelt as their code points, so that they stay distinct."""
    if name.isascii():
        return name
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return "".join(f"u{ord(c):04x}" if c.isalnum() and not c.isascii() else c for c in letters)


def legal_name(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_]", "_", _ascii(name))[:MAX_NAME_LENGTH]
    if name.startswith("__") and name.endswith("__"):  # SDFormat reserves these
        name = name.strip("_")
    return f"_{name}" if name[:1].isdigit() else name or "unnamed"


def legal_file_name(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", _ascii(name))[: MAX_NAME_LENGTH // 2]
    return f"{name}_" if WINDOWS_DEVICES.fullmatch(name) else name or "unnamed"


class NamePool:
    """Hands out distinct names: one that is taken gets _2, _3 and so on."""

    def __init__(self, reserved: Iterable[str] = (), for_files: bool = False) -> None:
        self._for_files = for_files
        self._next: dict[str, int] = {self._key(name): 2 for name in reserved}

    def _key(self, name: str) -> str:
        return name.lower() if self._for_files else name

    def take(self, wanted: str) -> str:
        name = stem = legal_file_name(wanted) if self._for_files else legal_name(wanted)
        while self._key(name) in self._next:
            name = f"{stem}_{self._next[self._key(stem)]}"
            self._next[self._key(stem)] += 1
        self._next[self._key(name)] = 2
        return name

    def is_free(self, name: str) -> bool:
        return name == legal_name(name) and self._key(name) not in self._next
