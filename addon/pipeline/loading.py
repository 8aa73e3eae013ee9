"""Read a design from a file of any kind, or from the open scene, and apply the options that change it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..compiler.design import Design, compile_design
from ..compiler.servos import with_standing_servos
from ..files.access import real_path
from ..files.text import as_found, read_text
from ..model.assembly import Assembly
from ..model.errors import InputError, require_module, suggest
from ..model.findings import Finding, at
from ..model.options import DEFAULT_OPTIONS, Options
from ..model.part_kinds import BASE_KIND
from ..model.robot import WORLD
from ..native.program_reader import read_program
from .importers import IMPORTERS, importer_for, robot_suffixes

ROBOT_SUFFIXES = robot_suffixes()
MAX_INCLUDE_DEPTH = 16
MAX_INCLUDES = 1000

# How URDF and xacro files name a package, and an argument.
_PACKAGE_NAME = r"(?:(?:package|model):/+|find[ ('\"]+)([\w.-]+)"
_ARGUMENT_NAME = r"(?:arg\b[^>$]*?name\s*=\s*.|arg[ ('\"]+)([\w.-]+)"


@dataclass(frozen=True)
class ProgramText:
    """A program that is in no file. `path` names the robot, and paths are relative to it."""

    text: str
    path: Path


Source = Path | str | ProgramText | None  # None is the scene that is open in Blender


def read_design(source: Source, options: Options, fallback_name: str = "robot") -> Assembly:
    """`fallback_name` names the robot of a scene that was never saved."""
    if (options.forward, options.up) == (DEFAULT_OPTIONS.forward, DEFAULT_OPTIONS.up):
        assembly = _read_source(source, options, fallback_name)
    else:
        assembly = _read_turned(source, options, fallback_name)
    if options.packages or options.xacro_args:
        assembly = replace(assembly, findings=(*assembly.findings, *_unused_options(assembly, options)))
    if options.find_joints:
        from ..transforms.find_joints import with_found_joints

        assembly = with_found_joints(assembly)
    if options.chassis:
        from ..transforms.assign_chassis import assign_chassis

        assembly = assign_chassis(assembly, options.chassis, options.wheels, options.casters)
    if options.base:
        assembly = _with_base(assembly, floating=options.base == "floating")
    if options.goals:
        assembly = replace(assembly, goals=replace(assembly.goals, **options.goal_values), is_open_scene=False)
    if options.find_joints or options.chassis or options.base:
        assembly = replace(assembly, is_open_scene=False)
    if assembly.is_assumed_floating:
        assembly = replace(assembly, omissions=(*assembly.omissions, assembly.assumed_floating))
    return assembly


def load_design(source: Source, options: Options) -> Design:
    """Read and compile in one call, which a child process can make."""
    return compile_design(read_design(source, options), options)


def _read_source(source: Source, options: Options, fallback_name: str) -> Assembly:
    if isinstance(source, ProgramText):
        return _FileReader(options).read_program(source.path, source.text)
    if source is not None and Path(source).suffix.lower() != ".blend":
        return _FileReader(options).read_file(Path(source))

    require_module("bpy", f"Reading {source or 'a scene'}")
    from ..blender.edit.hooks import install_hooks
    from ..blender.read.blend_files import read_blend

    install_hooks()  # the scene stays open, and a script may edit it without enabling the add-on
    assembly = read_blend(None if source is None else Path(source), fallback_name)
    return replace(assembly, is_open_scene=True)


def _read_turned(source: Source, options: Options, fallback_name: str) -> Assembly:
    from ..transforms.chassis.root_frames import without_root_frames
    from ..transforms.facing import facing_rotation, turned

    if not isinstance(source, Path | str) or Path(source).suffix.lower() in (".assembly", ".blend"):
        raise InputError(
            "--forward and --up are for an imported file. In a scene, turn the objects; in a program, give the "
            "part or the Include an rpy."
        )
    rotation = facing_rotation(options.forward, options.up)
    assembly = _read_source(source, options, fallback_name)
    if options.chassis:  # it is the chassis that must face +X, and not a frame above it
        assembly = without_root_frames(assembly)
    return turned(assembly, rotation)


def _unused_options(assembly: Assembly, options: Options) -> list[Finding]:
    """A package or a xacro argument that no file names is most likely misspelt."""
    text = ""
    for path in sorted(assembly.inputs):
        if path.suffix.lower() in ROBOT_SUFFIXES:
            text += read_text(path)
    packages = set(re.findall(_PACKAGE_NAME, text))
    arguments = set(re.findall(_ARGUMENT_NAME, text))
    return _unused("package", options.packages, packages) + _unused("xacro argument", options.xacro_args, arguments)


def _unused(what: str, pairs: tuple[str, ...], used_names: set[str]) -> list[Finding]:
    findings = []
    for pair in pairs:
        name = pair.partition("=")[0].rstrip(":")
        if name not in used_names:
            message = f"No file that was read names the {what} '{name}'.{suggest(name, sorted(used_names))}"
            findings.append(Finding("import.unknown_key", "warning", name, message))
    return findings


def _with_base(assembly: Assembly, floating: bool) -> Assembly:
    root = assembly.root
    if root.kind != BASE_KIND:
        if not floating:
            raise InputError(f"'{root.name}' is a chassis, so it cannot be fixed. Leave out --base.")
        return assembly
    if root.link_name == WORLD:
        if floating:
            raise InputError(f"'{root.name}' is the world, so it cannot be floating. Leave out --base.")
        return assembly
    placements = (replace(root, floating=floating), *assembly.placements[1:])
    return replace(assembly, placements=placements, is_assumed_floating=False)


class _FileReader:
    """Reads a file, and the files that it includes."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._open_programs: list[Path] = []  # each one includes the next
        self._include_count = 0

    def read_file(self, path: Path, where: str = "") -> Assembly:
        if path.suffix.lower() == ".assembly":
            return self.read_program(path, read_text(path, where))
        importer = importer_for(path)
        if importer is None:
            *others, last = (known.name for known in IMPORTERS)
            message = f"{path} is no .assembly program, {', '.join(others)} or {last}. Name one of those."
            raise InputError(at(where, message))
        return importer.read(path, self._options, where)

    def read_program(self, path: Path, text: str) -> Assembly:
        self._open_programs.append(real_path(path))
        try:
            options = self._options
            return with_standing_servos(read_program(path, text, options.libraries, self._include, options.find_joints))
        finally:
            self._open_programs.pop()

    def _include(self, path: Path, name: str, prefix: str, where: str) -> Assembly:
        from ..transforms.subassembly import as_subassembly

        self._include_count += 1
        if real_path(path) in self._open_programs:
            raise InputError(f"{where}: {path.name} includes itself. Break this cycle.")
        if len(self._open_programs) > MAX_INCLUDE_DEPTH or self._include_count > MAX_INCLUDES:
            raise InputError(
                f"{where}: Includes nest over {MAX_INCLUDE_DEPTH} deep, or number over {MAX_INCLUDES}. Use fewer."
            )
        included = self.read_file(as_found(path), where)
        if self._options.find_joints:  # now, since including it fixes all that is still loose
            from ..transforms.find_joints import with_found_joints

            included = with_found_joints(included)
        return as_subassembly(included, name, prefix, where)
