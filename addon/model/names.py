"""Legal and distinct names for links, joints and files."""

import re
import unicodedata
from collections.abc import Iterable

MAX_NAME_LENGTH = 100
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_]")
_NOT_IN_A_FILE_NAME = re.compile(r"[^A-Za-z0-9_-]")


def _transliterate(name: str) -> str:
    """Drop accents, and spell the letters of other scripts as their code points, so that names stay distinct."""
    if name.isascii():
        return name
    spelt = ""
    for letter in unicodedata.normalize("NFKD", name):
        if unicodedata.combining(letter):
            continue
        if letter.isalnum() and not letter.isascii():
            spelt += f"u{ord(letter):04x}"
        else:
            spelt += letter
    return spelt


def legal_name(name: str) -> str:
    """A name that URDF, MJCF, SDF and ROS all accept."""
    name = _NOT_IN_A_NAME.sub("_", _transliterate(name))[:MAX_NAME_LENGTH]
    if name.startswith("__") and name.endswith("__"):  # SDFormat reserves these
        name = name.strip("_")
    if name[:1].isdigit():
        return f"_{name}"
    return name or "unnamed"


def legal_file_name(name: str) -> str:
    """A file's stem that Linux, macOS and Windows all accept."""
    name = _NOT_IN_A_FILE_NAME.sub("_", _transliterate(name))[: MAX_NAME_LENGTH // 2]
    if WINDOWS_DEVICES.fullmatch(name):
        return f"{name}_"
    return name or "unnamed"


class NamePool:
    """Hands out distinct legal names: one that is taken gets _2, _3 and so on."""

    def __init__(self, reserved: Iterable[str] = (), for_files: bool = False) -> None:
        self._for_files = for_files
        self._next_number: dict[str, int] = {}  # for each name that is taken
        for name in reserved:
            self.reserve(name)

    def reserve(self, name: str) -> None:
        self._next_number.setdefault(self._key(name), 2)

    def take(self, wanted: str) -> str:
        stem = legal_file_name(wanted) if self._for_files else legal_name(wanted)
        name = stem
        while self._key(name) in self._next_number:
            name = f"{stem}_{self._next_number[self._key(stem)]}"
            self._next_number[self._key(stem)] += 1
        self.reserve(name)
        return name

    def is_free(self, name: str) -> bool:
        """Whether `take` would return the name as it is."""
        return name == legal_name(name) and self._key(name) not in self._next_number

    def _key(self, name: str) -> str:
        """Some disks ignore letter case."""
        return name.lower() if self._for_files else name
