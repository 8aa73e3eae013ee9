"""Legal, distinct and stable names for links, joints and files."""

import re
import unicodedata
from collections.abc import Iterable

from ..model.assembly import Assembly
from ..model.part import ROLLING_KINDS
from ..model.robot import BASE_LINK, RESERVED_NAMES

MAX_NAME_LENGTH = 100
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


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
    return f"{name}_" if _WINDOWS_DEVICES.fullmatch(name) else name or "unnamed"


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


class Names(NamePool):
    """The one set of names that a robot's links and joints share, as Gazebo demands."""

    def __init__(self, assembly: Assembly) -> None:
        super().__init__(RESERVED_NAMES)
        self.joints: dict[str, str] = {}
        self.wheel_joints: dict[str, str] = {}
        self.links = {assembly.root.name: BASE_LINK}
        requests = [
            *((self.joints, joint.name, joint.name, "joint") for joint in assembly.joints),
            *((self.wheel_joints, p.name, p.joint_name, "joint") for p in assembly.placements if p.joint_name),
            *((self.links, p.name, p.name, "link") for p in assembly.placements[1:]),
        ]
        # Names that are legal as they stand go first, so that cleaning up one never displaces another.
        for table, key, wanted, _ in requests:
            if self.is_free(wanted):
                table[key] = self.take(wanted)
        self.changed: list[dict[str, str]] = []
        for table, key, wanted, kind in sorted(requests, key=lambda request: (request[3], request[2])):
            if key not in table:
                table[key] = self.take(wanted)
                self.changed.append({"kind": kind, "from": wanted, "to": table[key]})
        for placement in assembly.placements:
            if placement.kind in ROLLING_KINDS and placement.name not in self.wheel_joints:
                self.wheel_joints[placement.name] = self.derived(f"{self.links[placement.name]}_joint", "joint")

    def derived(self, wanted: str, kind: str) -> str:
        """A name made from another, such as a chain's step."""
        name = self.take(wanted)
        if name != wanted:
            self.changed.append({"kind": kind, "from": wanted, "to": name})
        return name
