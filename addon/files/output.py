"""What a target is told to call its files, and what it returns."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..model.findings import Finding, Omission
from ..model.names import legal_file_name

Bytes = bytes | bytearray
Content = Bytes | Callable[[], Bytes]  # or what makes it, once it is needed

_RUNTIME = Path(__file__).resolve().parent.parent / "runtime"


@dataclass(frozen=True)
class FileNames:
    stem: str  # of the description, or the name of a package's folder
    suffix: str = ""  # of the description, in the user's letter case
    asset_tag: str = ""  # it sets the assets' names apart, where their usual ones are taken

    @property
    def description(self) -> str:
        return self.stem + self.suffix

    @property
    def asset_stem(self) -> str:
        """How the name of each asset starts."""
        usual = legal_file_name(self.stem)
        return f"{usual[:35]}-{self.asset_tag}" if self.asset_tag else usual


class File(NamedTuple):
    """A file, by its path under the output folder. `write` runs only on export, so a check is quick."""

    path: str
    write: Callable[[Path], object]
    content: Callable[[], Bytes] | None = None  # absent where only Blender can write it
    is_asset: bool = False  # only the description names it, as it does a mesh, so any name will do
    is_big: bool = False  # its content is worth making in another thread

    @classmethod
    def of(cls, path: str, content: Content, is_asset: bool = False, is_big: bool = False) -> "File":
        make = content if callable(content) else lambda: content
        return cls(path, lambda to: to.write_bytes(make()), make, is_asset, is_big)


@dataclass
class Output:
    files: list[File] = field(default_factory=list)  # in the order of writing: a description after its meshes
    omissions: list[Omission] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    metrics: dict[str, object] = field(default_factory=dict)  # further keys of the report
    kept_of_mjcf: Counter[str] = field(default_factory=Counter)  # the imported elements that it has translated

    def add(self, path: str, content: Content) -> None:
        self.files.append(File.of(path, content))

    def add_asset(self, path: str, content: Content, is_big: bool = False) -> None:
        """The path must be made from `FileNames.asset_stem`."""
        self.files.append(File.of(path, content, is_asset=True, is_big=is_big))

    def add_runtime(self, *names: str) -> None:
        """Copy files of the runtime, with the kinematics that they all use."""
        for name in ("linkwright_runtime/__init__.py", "linkwright_runtime/kinematics.py", *names):
            if all(file.path != f"runtime/{name}" for file in self.files):
                self.copy(f"runtime/{name}", _RUNTIME / name)

    def copy(self, path: str, source: Path) -> None:
        # A checkout on Windows may hold CRLF.
        self.add(path, lambda: source.read_bytes().replace(b"\r\n", b"\n"))

    def omit(self, subject: str, what: str, reason: str) -> None:
        self.omissions.append(Omission(subject, what, reason))
