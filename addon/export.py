"""Check and export a design. The menu, the operator, the command line and the MCP server all call these."""

import contextlib
import gc
from collections.abc import Iterator
from pathlib import Path

from .compiler.design import compile_design
from .files.access import real_path
from .files.meshes.skipping import reading_normals
from .files.output import FileNames, Output
from .files.writer import require_allowed
from .model.errors import RefusedError
from .model.options import DEFAULT_OPTIONS, Options
from .pipeline.loading import Source, load_design, read_design
from .pipeline.publishing import Progress, output_path, publish
from .pipeline.rendering import render_target
from .pipeline.report import Report, is_refused
from .pipeline.targets import DEFAULT_TARGET, target_for, target_named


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


class _Stages:
    """One rising share for both stages of an export. Where there are decompositions, they take most of the time."""

    _DECOMPOSING_SHARE = 0.95

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress or (lambda share: None)
        self._before_writing = 0.0

    def decomposing(self, share: float) -> None:
        self._before_writing = self._DECOMPOSING_SHARE * share
        self._progress(self._before_writing)

    def writing(self, share: float) -> None:
        self._progress(self._before_writing + (1 - self._before_writing) * share)


@_collector_paused()
def export(
    source: Source,
    out: Path | str,
    target: str | None = None,
    options: Options = DEFAULT_OPTIONS,
    progress: Progress | None = None,
) -> Report:
    """Write a design's files and return the report. A refused export raises RefusedError and writes nothing.

    `progress` is called with the share that is done: of the convex decompositions, and then of the files.
    """
    path = output_path(out)
    chosen = target_for(path, target)
    options = chosen.suited(options)
    require_allowed(path, options.allow_paths)
    folder = path.parent
    names = FileNames(path.stem, path.suffix)
    if chosen.is_folder:
        folder = path
        names = FileNames(real_path(path).name)
    stages = _Stages(progress)
    with reading_normals(chosen.saves_design or options.mesh_format != "stl"):
        design = compile_design(read_design(source, options, names.stem), options, stages.decomposing)

    def render(names: FileNames) -> tuple[Report, Output]:
        report, output = render_target(design, chosen.name, options, names)
        if is_refused(report):
            raise RefusedError(report)
        return report, output

    return publish(folder, names, render, options.allow_paths, design.assembly.inputs, stages.writing)


@_collector_paused()
def check(source: Source, target: str = DEFAULT_TARGET, options: Options = DEFAULT_OPTIONS) -> Report:
    """The report of an export, without its files. What passes here exports."""
    chosen = target_named(target)
    options = chosen.suited(options)
    with reading_normals(False):
        design = load_design(source, options)
    report, _ = render_target(design, chosen.name, options)
    return report
