"""The table of importers: every kind of file that a design can be read from, but for programs.

Each importer is loaded only when its kind of file is read, which keeps a command quick to start.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..files.text import read_text
from ..model.assembly import Assembly
from ..model.errors import InputError, require_module
from ..model.options import Options
from .progress import terminal_progress


class Importer(NamedTuple):
    name: str  # as messages list it
    suffixes: tuple[str, ...]
    read: Callable[[Path, Options, str], Assembly]  # the text is the place that names the file, for errors
    is_robot_file: bool = True  # it is another program's description of a robot


def _read_blend(path: Path, options: Options, where: str) -> Assembly:
    require_module("bpy", f"Reading {path}")
    from ..blender.read.blend_files import read_other_blend

    return read_other_blend(path, where)


def _read_xml(path: Path, options: Options, where: str) -> Assembly:
    """People give URDF and MJCF files either suffix, so the root element decides."""
    from ..files.xml_reading import parse_xml

    root = parse_xml(read_text(path, where), path)
    if root.tag == "mujoco":
        from ..files.child_call import call_outside_blender
        from ..importers.mjcf.reader import read_mjcf

        return call_outside_blender("mujoco", f"Reading {path.name}", read_mjcf, path)
    return _read_urdf(root, path, options)


def _read_xacro(path: Path, options: Options, where: str) -> Assembly:
    from ..importers.urdf.packages import Packages
    from ..importers.urdf.xacro_file import expand_xacro

    packages = Packages(path, options.package_folders)
    root, included_files = expand_xacro(path, options, packages)
    assembly = _read_urdf(root, path, options, packages)
    return replace(assembly, inputs=assembly.inputs | included_files)


def _read_urdf(root: Any, path: Path, options: Options, packages: Any = None) -> Assembly:
    from ..importers.urdf.reader import read_urdf

    if root.tag.lower() != "robot":
        raise InputError(f"{path}: This starts with <{root.tag}>, so it is neither URDF nor MJCF. Name one of those.")
    return read_urdf(root, path, options, packages)


def _read_step(path: Path, options: Options, where: str) -> Assembly:
    from ..importers.step.reader import read_step

    with terminal_progress(f"Meshing {path.name}") as progress:
        return read_step(path, where, progress)


STEP = Importer("STEP file", (".step", ".stp"), _read_step, is_robot_file=False)
MJCF = Importer("MJCF .xml", (".xml", ".mjcf"), _read_xml)
IMPORTERS = (
    Importer(".blend file", (".blend",), _read_blend, is_robot_file=False),
    Importer(".urdf", (".urdf",), _read_xml),
    Importer(".xacro", (".xacro",), _read_xacro),
    MJCF,
    STEP,
)


def importer_for(path: Path) -> Importer | None:
    for importer in IMPORTERS:
        if path.suffix.lower() in importer.suffixes:
            return importer
    return None


def robot_suffixes() -> tuple[str, ...]:
    suffixes: list[str] = []
    for importer in IMPORTERS:
        if importer.is_robot_file:
            suffixes += importer.suffixes
    return tuple(suffixes)
