"""Find the files that a robot description names, with no ROS environment."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ...files.access import may_read, real_path, require_readable
from ...files.text import as_found, beside, read_text
from ...model.errors import InputError

NEAR_LEVELS = 4  # how many folders above the file are searched for a package beside its own
_TOP_FOLDER_PARTS = 2  # as in "/home": searching all below such a folder would search the whole disk

# package://NAME/PATH, model://NAME/PATH or $(find NAME)/PATH
_PACKAGE_URL = re.compile(
    r"(?:(?:package|model):/+(?P<host>[^/]+)|(?:file://)?\$\(find (?P<found>[^)\s]+)\))/*(?P<path>.*)", re.IGNORECASE
)
_FILE_SCHEME = re.compile(r"^file://(/(?=[a-z]:))?", re.IGNORECASE)  # with the slash before a Windows drive
_DECLARED_NAME = re.compile(r"<name>\s*(\S+?)\s*</name>")

# The variables that list where ROS has installed packages, and the folder in each entry that holds them.
_SEARCH_PATH_VARIABLES = {"AMENT_PREFIX_PATH": "share", "ROS_PACKAGE_PATH": ""}


class _PackageFile(NamedTuple):
    package: str
    path: str  # from the package's folder


class Packages:
    """The ROS packages around one description file."""

    def __init__(self, file: Path, stated_folders: Mapping[str, Path], filenames: Iterable[str] = ()) -> None:
        """`stated_folders` come from --package. `filenames` are all the files that the description names."""
        for name, folder in stated_folders.items():
            require_readable(folder)
            if not folder.is_dir():
                raise InputError(f"The package '{name}' is said to be in {folder}, which is no folder. Check the path.")

        self.guessed: dict[str, Path] = {}  # for each package that is not found, a file that was taken as its own
        self._file = file
        self._folders: dict[str, Path | None] = dict(stated_folders)  # those searched for are added
        self._named_packages = _packages_in(filenames)
        self._folders_above = [folder for folder in Path(os.path.abspath(file)).parents if may_read(folder)]

    def find_file(self, filename: str, where: str) -> Path | None:
        """The file that a name or URL means; None if there is none."""
        filename = filename.strip().replace("\\", "/")
        in_package = _parse_package_url(filename)
        if in_package is not None:
            return self._find_in_package(in_package, where)

        path = _FILE_SCHEME.sub("", filename)
        candidates = [beside(self._file, path)]
        if len(self._folders_above) > 1:
            # A file in urdf/ often names its meshes from the package's folder.
            candidates.append(self._folders_above[1] / path)
        return _first_existing(candidates, where)

    def find_folder(self, package: str, where: str) -> Path | None:
        if package not in self._folders:
            self._folders[package] = self._search(package, where)
        return self._folders[package]

    def _find_in_package(self, wanted: _PackageFile, where: str) -> Path | None:
        folder = self.find_folder(wanted.package, where)
        if folder is not None:
            return _first_existing([folder / wanted.path], where)

        # A download often renames the package's own folder.
        candidates = [folder / wanted.path for folder in self._unclaimed_folders(where)]
        file = _first_existing(candidates, where)
        if file is not None:
            self.guessed.setdefault(wanted.package, file)
        return file

    def _unclaimed_folders(self, where: str) -> list[Path]:
        """The near folders above the file that are not known to be some other package."""
        claimed = set()
        for package in self._named_packages:
            folder = self.find_folder(package, where)
            if folder is not None:
                claimed.add(real_path(folder))

        unclaimed = []
        for folder in self._folders_above[:NEAR_LEVELS]:
            if real_path(folder) not in claimed and _declared_name(folder) is None:
                unclaimed.append(folder)
        return unclaimed

    def _search(self, package: str, where: str) -> Path | None:
        for candidates in self._candidate_folders(package):
            existing = set()
            for folder in candidates:
                if may_read(folder) and os.path.isdir(folder):
                    existing.add(real_path(folder))
            found = sorted(existing)
            if len(found) > 1:
                raise InputError(
                    f"{where}: The package '{package}' is both {found[0]} and {found[1]}. "
                    f"Choose with --package {package}=DIR."
                )
            if found:
                return found[0]
        return None

    def _candidate_folders(self, package: str) -> Iterator[list[Path]]:
        """Groups of equally likely folders, the likeliest group first."""
        for folder in self._folders_above:
            if folder.name == package or _declared_name(folder) == package:
                yield [folder]
        for folder in self._folders_above[:NEAR_LEVELS]:
            yield [folder / package]
            if len(folder.parts) > _TOP_FOLDER_PARTS:
                yield _grandchildren_named(package, folder)
                yield _children_declaring(package, folder)
        for variable, subfolder in _SEARCH_PATH_VARIABLES.items():
            for prefix in os.environ.get(variable, "").split(os.pathsep):
                if prefix:
                    yield [Path(prefix, subfolder, package)]


def _parse_package_url(filename: str) -> _PackageFile | None:
    match = _PACKAGE_URL.fullmatch(filename)
    if match is None:
        return None
    return _PackageFile(match["host"] or match["found"], match["path"])


def _packages_in(filenames: Iterable[str]) -> list[str]:
    packages = set()
    for filename in filenames:
        in_package = _parse_package_url(filename)
        if in_package is not None:
            packages.add(in_package.package)
    return sorted(packages)


def _first_existing(candidates: list[Path], where: str) -> Path | None:
    """It is an error if the first candidate may not be read. The others are guesses, and are passed over."""
    if candidates:
        require_readable(candidates[0], where)
    for candidate in candidates:
        without_url_escapes = Path(unquote(str(candidate)))
        for spelling in (candidate, without_url_escapes):
            if not may_read(spelling):
                continue
            file = as_found(spelling)
            if os.path.isfile(file):
                return file
    return None


def _grandchildren_named(package: str, folder: Path) -> list[Path]:
    """That in a workspace's src/ comes before copies in build/ or install/."""
    pattern = glob.escape(package)
    in_src = list(folder.glob(f"src/{pattern}"))
    if in_src:
        return in_src
    return list(folder.glob(f"*/{pattern}"))


def _children_declaring(package: str, folder: Path) -> list[Path]:
    children = []
    for manifest in folder.glob("*/package.xml"):
        if _declared_name(manifest.parent) == package:
            children.append(manifest.parent)
    return children


def _declared_name(folder: Path) -> str | None:
    """The name in a folder's package.xml."""
    try:
        manifest = read_text(folder / "package.xml")
    except InputError:
        return None
    match = _DECLARED_NAME.search(manifest)
    return match[1] if match else None
