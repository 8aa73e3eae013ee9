"""Read a design from a file of any kind, or from the open scene."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..files.access import real_path
from ..files.text import as_found, read_text
from ..model.assembly import Assembly
from ..model.errors import InputError, require_module, suggest
from ..model.findings import WORLD_FIXING, Finding, at
from ..model.options import Options
from ..model.part import BASE_KIND
from ..model.robot import WORLD
from ..native.program_reader import read_program

ROBOT_SUFFIXES = (".urdf", ".xacro", ".xml", ".mjcf")
MAX_INCLUDE_DEPTH, MAX_INCLUDES = 16, 1000


@dataclass(frozen=True)
class ProgramText:
    """A program that is in no file. `path` names the robot, and paths are relative to it."""

    text: str
    path: Path


Source = Path | str | ProgramText | None  # None is the scene that is open in Blender


def is_scene(source: Source) -> bool:
    return source is None or (not isinstance(source, ProgramText) and Path(source).suffix.lower() == ".blend")


def read_design(source: Source, options: Options, fallback_name: str = "robot") -> Assembly:
    """`fallback_name` names the robot of a scene that was never saved."""
    if isinstance(source, ProgramText):
        assembly = _Reader(options).program(source.path, source.text)
    elif is_scene(source):
        require_module("bpy", f"Reading {source or 'a scene'}")
        from ..blender.read.blend_files import read_blend

        assembly = read_blend(None if source is None else Path(source), fallback_name)
    else:
        assert source is not None
        assembly = _Reader(options).file(Path(source))
    if options.packages or options.xacro_args:
        assembly = replace(assembly, findings=(*assembly.findings, *_unused_options(assembly, options)))
    if options.chassis:
        from ..transforms.assign_chassis import assign_chassis

        assembly = assign_chassis(assembly, options.chassis, options.wheels, options.casters)
    return _with_base(assembly, options.base) if options.base else assembly


def _unused_options(assembly: Assembly, options: Options) -> Iterator[Finding]:
    text = "".join(read_text(path) for path in sorted(assembly.inputs) if path.suffix.lower() in ROBOT_SUFFIXES)
    for what, pairs, pattern in (
        ("package", options.packages, r"(?:(?:package|model):/+|find[ ('\"]+)([\w.-]+)"),
        ("xacro argument", options.xacro_args, r"(?:arg\b[^>$]*?name\s*=\s*.|arg[ ('\"]+)([\w.-]+)"),
    ):
        used = set(re.findall(pattern, text))
        for name in (pair.partition("=")[0].rstrip(":") for pair in pairs):
            if name not in used:
                message = f"No file that was read names the {what} '{name}'.{suggest(name, sorted(used))}"
                yield Finding("import.unknown_key", "warning", name, message)


def _with_base(assembly: Assembly, base: str) -> Assembly:
    root = assembly.root
    if root.kind != BASE_KIND or root.link_name == WORLD:
        if (root.kind != BASE_KIND) == (base == "floating"):
            return assembly
        what = "the world" if root.kind == BASE_KIND else "a chassis"
        raise InputError(f"'{root.name}' is {what}, so it cannot be {base}. Leave out --base.")
    return replace(
        assembly,
        placements=(replace(root, floating=base == "floating"), *assembly.placements[1:]),
        omissions=tuple(each for each in assembly.omissions if each.what != WORLD_FIXING),
    )


class _Reader:
    def __init__(self, options: Options) -> None:
        self.options, self.open, self.count = options, list[Path](), 0

    def file(self, path: Path, where: str = "") -> Assembly:
        suffix = path.suffix.lower()
        if suffix == ".assembly":
            return self.program(path, read_text(path, where))
        if suffix == ".blend":
            require_module("bpy", f"Reading {path}")
            from ..blender.read.blend_files import read_other_blend

            return read_other_blend(path, where)
        if suffix not in ROBOT_SUFFIXES:
            message = f"{path} is no .blend file, .assembly program, .urdf, .xacro or MJCF .xml. Name one of those."
            raise InputError(at(where, message))
        return self._robot(path, where)

    def program(self, path: Path, text: str) -> Assembly:
        self.open.append(real_path(path))
        try:
            return read_program(path, text, self.options.libraries, self._include)
        finally:
            self.open.pop()

    def _include(self, path: Path, name: str, prefix: str, where: str) -> Assembly:
        from ..transforms.subassembly import as_subassembly

        self.count += 1
        if real_path(path) in self.open:
            raise InputError(f"{where}: {path.name} includes itself. Break this cycle.")
        if len(self.open) > MAX_INCLUDE_DEPTH or self.count > MAX_INCLUDES:
            raise InputError(
                f"{where}: Includes nest over {MAX_INCLUDE_DEPTH} deep, or number over {MAX_INCLUDES}. Use fewer."
            )
        return as_subassembly(self.file(as_found(path), where), name, prefix, where)

    def _robot(self, path: Path, where: str) -> Assembly:
        from ..files.xml_reading import parse_xml
        from ..importers.mjcf.reader import read_mjcf
        from ..importers.urdf.reader import read_urdf

        inputs: set[Path] = set()
        if path.suffix.lower() == ".xacro":
            from ..importers.urdf.xacro_file import expand_xacro

            root, inputs = expand_xacro(path, self.options)
        else:
            root = parse_xml(read_text(path, where), path)
        if root.tag == "mujoco" and not inputs:
            return read_mjcf(path)
        if root.tag.lower() != "robot":
            raise InputError(
                f"{path}: This starts with <{root.tag}>, so it is neither URDF nor MJCF. Name one of those."
            )
        assembly = read_urdf(root, path, self.options)
        return replace(assembly, inputs=assembly.inputs | inputs)
