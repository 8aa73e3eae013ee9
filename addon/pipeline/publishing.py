"""Put a rendered export and its report on disk."""

import os
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from ..compiler.design import Design
from ..files.output import File
from ..files.update import REPORT_FILE, plan_update
from ..files.writer import remove_files, write_files
from ..model.errors import InputError
from ..model.options import Options
from .report import Report, encode_report, with_files

Progress = Callable[[float], object]  # it is called with the share of the files that are written


def output_path(out: Path | str) -> Path:
    """The absolute path that a user means, on any system."""
    path = Path(os.path.expanduser(str(out).replace("\\", "/"))).absolute()
    if "\0" in str(path) or not all(map(_is_nameable, path.name)):
        raise InputError(f"{str(path)!r} holds a character that no description can name. Choose another name.")
    return path


def _is_nameable(letter: str) -> bool:
    """XML holds neither control characters nor the surrogates that stand for undecodable bytes."""
    return letter >= " " and not "\ud800" <= letter <= "\udfff"


def publish_file(
    out: Path, files: list[File], report: Report, design: Design, options: Options, progress: Progress | None
) -> Report:
    """Write a description with its meshes beside it. Returns the report with its list of files."""
    as_rendered = out.stem + out.suffix.lower()
    named = []
    for file in files:
        named.append(replace(file, path=out.name) if file.path == as_rendered else file)
    report = with_files(report, named)
    named = _with_report(named, f"{out.stem}.{REPORT_FILE}", report)
    write_files(out.parent, named, options.allow_paths, design.assembly.inputs, progress)
    return report


def publish_folder(
    out: Path, files: list[File], report: Report, design: Design, options: Options, progress: Progress | None
) -> Report:
    """Write a package, keeping what the user edited in it. Returns the report with its list of files."""
    update = plan_update(out, files)
    report = with_files(report, update.files)
    report["checksums"] = update.checksums
    report["findings"] += [asdict(finding) for finding in update.findings]
    files = _with_report(update.files, REPORT_FILE, report)
    write_files(out, files, options.allow_paths, design.assembly.inputs, progress)
    remove_files(out, update.obsolete, options.allow_paths, design.assembly.inputs)
    return report


def _with_report(files: list[File], path: str, report: Report) -> list[File]:
    """The description stays last, so that it is never there without the rest."""
    *others, description = files
    return [*others, File.of(path, encode_report(report).encode()), description]
