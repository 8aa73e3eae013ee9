"""The functions behind the menu, the operator, the command line and the MCP server."""

import contextlib
import gc
import importlib
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from .compiler.design import Design, compile_design
from .files.access import real_path
from .files.output import File, Output
from .files.update import REPORT_FILE, plan_update
from .files.writer import remove_files, require_allowed, write_files
from .model.errors import InputError, RefusedError, require_module, suggest
from .model.options import DEFAULT_OPTIONS, Options
from .pipeline.loading import Source, is_scene, read_design
from .pipeline.report import Report, encode_report, has_errors, make_report
from .rules import check_design

SUFFIXES = {
    "urdf": ".urdf",
    "mjcf": ".xml",
    "sdf": ".sdf",
    "blend": ".blend",
    "assembly": ".assembly",
    "ros": "",
    "ros-gazebo-nav2": "",
    "ros-mujoco-nav2": "",
}
SAVED_DESIGNS = ("blend", "assembly")  # no rule stops these


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A big design is a million objects that all stay alive, and Python would search them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def export(
    source: Source,
    out: Path | str,
    target: str | None = None,
    options: Options = DEFAULT_OPTIONS,
    progress: Callable[[float], object] | None = None,
) -> Report:
    """Write a design's files and return the report. A refused export raises RefusedError and writes nothing.

    `progress` is called with the share of the files that are written.
    """
    out = Path(os.path.expanduser(str(out).replace("\\", "/"))).absolute()
    if "\0" in str(out) or any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in out.name):
        raise InputError(f"{str(out)!r} holds a character that no description can name. Choose another name.")
    target = _target_for(out, target)
    require_allowed(out, options.allow_paths)
    is_folder = not SUFFIXES[target]
    name = real_path(out).name if is_folder else out.stem
    design = compile_design(read_design(source, options, name), options)
    report, output = render_target(design, source, target, name, options)
    if target not in SAVED_DESIGNS and has_errors(report):
        raise RefusedError(report)

    update = None
    if is_folder:
        update = plan_update(out, output.files)
        files, report["checksums"] = update.files, update.checksums
        report["findings"] += [asdict(finding) for finding in update.findings]
    else:
        files = [
            replace(file, path=out.name) if file.path == name + SUFFIXES[target] else file for file in output.files
        ]
    report = {**dict(list(report.items())[:3]), "files": [file.path for file in files], **report}
    # The description stays last, so that it is never there without the rest.
    files.insert(-1, File.of(REPORT_FILE if is_folder else f"{name}.{REPORT_FILE}", encode_report(report).encode()))
    write_files(out if is_folder else out.parent, files, options.allow_paths, design.assembly.inputs, progress)
    if update:
        remove_files(out, update.obsolete, options.allow_paths, design.assembly.inputs)
    return report


@_collector_paused()
def check(source: Source, target: str = "urdf", options: Options = DEFAULT_OPTIONS) -> Report:
    """The report of an export, without its files. What passes here exports."""
    _require_target(target)
    return render_target(compile_design(read_design(source, options), options), source, target, "robot", options)[0]


def render_target(design: Design, source: Source, target: str, name: str, options: Options) -> tuple[Report, Output]:
    findings, output = check_design(design, target), Output()
    if target == "assembly":
        output = importlib.import_module(".native.program_writer", __package__).render(design, name)
    elif target == "blend":
        require_module("bpy", "Writing a .blend file")
        from .blender.edit.blend_writer import blend_writer

        from_scene = is_scene(source) and not (options.chassis or options.base)
        output.files.append(File(f"{name}.blend", blend_writer(None if from_scene else design)))
    elif not any(finding.severity == "error" for finding in findings):
        module, *variant = target.split("-")[:2]  # as in ros-gazebo-nav2
        output = _target_module(module).render(design.robot, name, options, *variant)
    return make_report(design, target, [*findings, *output.findings], output.omissions), output


def _target_module(name: str) -> Any:
    """Loaded when it is asked for, which keeps a command quick to start."""
    return importlib.import_module(f".targets.{name}", __package__)


def _require_target(target: str) -> None:
    if target not in SUFFIXES:
        raise InputError(f"There is no target '{target}'.{suggest(target, SUFFIXES)}")


def _target_for(out: Path, target: str | None) -> str:
    by_suffix = {suffix: name for name, suffix in SUFFIXES.items() if suffix}
    if target is None:
        if out.suffix.lower() not in by_suffix:
            raise InputError(
                f"'{out.name}' does not say what to write. End it with one of {', '.join(by_suffix)}, "
                "or add --target ros for a package folder."
            )
        return by_suffix[out.suffix.lower()]
    _require_target(target)
    if SUFFIXES[target] and out.suffix.lower() != SUFFIXES[target]:
        raise InputError(f"The {target} target writes a {SUFFIXES[target]} file. Use {out.stem}{SUFFIXES[target]}.")
    if not SUFFIXES[target] and out.suffix.lower() in by_suffix:
        raise InputError(f"The {target} target writes a folder, but '{out.name}' names a file. Use {out.stem}.")
    return target
