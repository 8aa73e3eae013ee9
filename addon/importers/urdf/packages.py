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

    def __init__(self, file: Path, stated_folders: Mapping[str, Path]) -> None:
        """`stated_folders` come from --package."""
        for name, folder in stated_folders.items():
            require_readable(folder)
            if not folder.is_dir():
                raise InputError(f"The package '{name}' is said to be in {folder}, which is no folder. Check the path.")

        self.guessed: dict[str, Path] = {}  # for each package that is not found, a file that was taken as its own
        self.found_elsewhere: dict[Path, str] = {}  # the files that are not where they are said to be, with that name
        self._file = file
        self._folders: dict[str, Path | None] = dict(stated_folders)  # those searched for are added
        self._named_packages: list[str] = []
        self._folders_above = [folder for folder in Path(os.path.abspath(file)).parents if may_read(folder)]

    def note_filenames(self, filenames: Iterable[str]) -> None:
        """Give it all the files that the description names, so that no package's folder is taken for another's."""
        self._named_packages = _packages_in(filenames)

    def find_file(self, filename: str, where: str) -> Path | None:
        """The file that a name or URL means; None if there is none."""
        filename = filename.strip().replace("\\", "/")
        in_package = _parse_package_url(filename)
        if in_package is not None:
            path = f"{in_package.package}/{in_package.path}"
            file = self._find_in_package(in_package, where)
        else:
            path = _FILE_SCHEME.sub("", filename)
            file = self._find_by_path(path, where)
        return file or self._find_beside(filename, path)

    def remedy_for(self, filename: str, where: str) -> str:
        """What makes a file that is missing be found."""
        wanted = _parse_package_url(filename.strip().replace("\\", "/"))
        if wanted is None or not wanted.path:
            return f"Put it beside {self._file.name}."
        option = f"--package {wanted.package}=DIR"
        folder = self.find_folder(wanted.package, where)
        if folder is None:
            return f"Name the folder that holds {wanted.path} with {option}."
        return f"Put it at {folder / wanted.path}, or name the folder that holds {wanted.path} with {option}."

    def before_installing(self, path: Path, where: str) -> Path | None:
        """Where a package's source keeps a file that is at this path only once the package is installed.

        A build may install description/urdf as urdf, and the package's files then name each other so.
        """
        for package, folder in self._folders.items():
            if folder is None or not path.absolute().is_relative_to(folder.absolute()):
                continue
            inside = path.absolute().relative_to(folder.absolute())
            sources = _folders_holding(inside, folder)
            if len(sources) > 1:
                raise InputError(
                    f"{where}: {inside} of the package '{package}' is in both {sources[0]} and {sources[1]}. "
                    f"Choose with --package {package}=DIR."
                )
            if sources:
                file = sources[0] / inside
                self.found_elsewhere.setdefault(file, f"{package}/{inside.as_posix()}")
                return file
        return None

    def _find_beside(self, filename: str, path: str) -> Path | None:
        """The longest end of the path that is in the description's own folder, as after copying both."""
        names = [name for name in path.split("/") if name not in ("", ".", "..") and ":" not in name]
        for start in range(len(names)):
            file = _first_readable([self._file.parent.joinpath(*names[start:])])
            if file is not None:
                if start > 0:
                    self.found_elsewhere.setdefault(file, filename)
                return file
        return None

    def _find_by_path(self, path: str, where: str) -> Path | None:
        candidates = [beside(self._file, path)]
        if len(self._folders_above) > 1:
            # A file in urdf/ often names its meshes from the package's folder.
            candidates.append(self._folders_above[1] / path)
        return _first_existing(candidates, where) or self.before_installing(candidates[0], where)

    def find_folder(self, package: str, where: str) -> Path | None:
        if package not in self._folders:
            self._folders[package] = self._search(package, where)
        return self._folders[package]

    def _find_in_package(self, wanted: _PackageFile, where: str) -> Path | None:
        folder = self.find_folder(wanted.package, where)
        if folder is not None:
            path = folder / wanted.path
            return _first_existing([path], where) or self.before_installing(path, where)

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
    return _first_readable(candidates)


def _first_readable(candidates: list[Path]) -> Path | None:
    for candidate in candidates:
        without_url_escapes = Path(unquote(str(candidate)))
        for spelling in (candidate, without_url_escapes):
            if not may_read(spelling):
                continue
            file = as_found(spelling)
            if os.path.isfile(file):
                return file
    return None


def _folders_holding(path: Path, package_folder: Path) -> list[Path]:
    """The folders in a package that the path leads from to a file; only the shallowest."""
    if ".." in path.parts:
        return []
    for pattern in ("*", "*/*"):
        folders = []
        for folder in sorted(package_folder.glob(pattern)):
            if may_read(folder / path) and os.path.isfile(folder / path):
                folders.append(folder)
        if folders:
            return folders
    return []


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
