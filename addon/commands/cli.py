"""The `linkwright` command, which also runs inside Blender on the open file."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn, TextIO

from ..export import check, export
from ..model.errors import LinkwrightError, RefusedError
from ..model.options import Options
from ..pipeline.loading import Source
from ..pipeline.progress import terminal_progress
from ..pipeline.report import Report, encode_report, is_refused
from ..pipeline.targets import DEFAULT_TARGET
from . import summary
from .arguments import make_parser, options_from, with_axes_joined

EXIT_SUCCESS = 0
EXIT_FAILED = RefusedError.exit_status  # a rule or the test drive failed
EXIT_INTERRUPTED = 128 + signal.SIGINT  # as shells report it

_STDOUT_DESCRIPTOR = 1
_STDERR_DESCRIPTOR = 2


class _Outcome(NamedTuple):
    report: Report
    exit_status: int = EXIT_SUCCESS


def run() -> NoReturn:
    """Run the process's own arguments, and exit."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        status = main()
    except KeyboardInterrupt:
        _print_error("Stopped. Each file is as it was, or wholly new.")
        status = EXIT_INTERRUPTED
    if "bpy" in sys.modules:
        # bpy 4.2 crashes as Python exits, which would replace the exit status. Everything is written by now.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)


def main(argv: Sequence[str] | None = None, in_blender: bool = False, more_libraries: Sequence[Path] = ()) -> int:
    """Run one command and return its exit status."""
    try:
        arguments = make_parser(in_blender).parse_args(with_axes_joined(sys.argv[1:] if argv is None else argv))
    except SystemExit as stop:
        return int(stop.code or EXIT_SUCCESS)
    arguments.libraries = [*(arguments.libraries or ()), *more_libraries]

    try:
        options = options_from(arguments)
        if arguments.command == "mcp":
            from .mcp import serve

            serve(options)
            return EXIT_SUCCESS
        with _stdout_to_stderr():
            outcome = _run_command(arguments, options)
    except RefusedError as refusal:
        outcome = _Outcome(refusal.report, refusal.exit_status)
    except LinkwrightError as problem:
        _print_error(str(problem))
        return problem.exit_status
    except (OSError, MemoryError) as problem:
        reason = str(problem) or "There is not enough memory"
        _print_error(f"{reason}. Nothing is half written.")
        return LinkwrightError.exit_status

    _print_report(outcome.report, arguments)
    return outcome.exit_status


def _run_command(arguments: argparse.Namespace, options: Options) -> _Outcome:
    if arguments.command == "parts":
        from .catalogue import list_parts

        return _Outcome(list_parts(options.libraries))

    source = getattr(arguments, "input", None)  # in Blender there is none, which means the open scene
    if arguments.command == "export":
        with terminal_progress("Exporting") as progress:
            return _Outcome(export(source, arguments.out, arguments.target, options, progress))
    if arguments.command == "check":
        return _check(source, arguments.target or DEFAULT_TARGET, options)
    return _drive(source, arguments, options)


def _check(source: Source, target: str, options: Options) -> _Outcome:
    report = check(source, target, options)
    if is_refused(report):
        return _Outcome(report, EXIT_FAILED)
    return _Outcome(report)


def _drive(source: Source, arguments: argparse.Namespace, options: Options) -> _Outcome:
    from ..drive import drive

    twist = tuple(arguments.twist) if arguments.twist else None
    report = drive(source, twist, arguments.seconds, arguments.plot, options)
    if not report["trial"]["passed"]:
        return _Outcome(report, EXIT_FAILED)
    return _Outcome(report)


def _print_report(report: Report, arguments: argparse.Namespace) -> None:
    for finding in report.get("findings", ()):
        _print(f"{finding['severity']}: {finding['message']} [{finding['rule']}]", sys.stderr)
    if arguments.json:
        _print(encode_report(report).rstrip(), sys.stdout)
    else:
        _print(summary.describe(arguments.command, report), sys.stdout)


def _print_error(message: str) -> None:
    _print(f"error: {message}", sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    """Neither a character that the terminal lacks nor a closed pipe is an error."""
    encoding = stream.encoding or "utf-8"
    printable = text.encode(encoding, "backslashreplace").decode(encoding)
    with contextlib.suppress(BrokenPipeError):
        print(printable, file=stream, flush=True)


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Blender and MuJoCo print from C, which would spoil a report on stdout."""
    sys.stdout.flush()
    real_stdout = os.dup(_STDOUT_DESCRIPTOR)
    os.dup2(_STDERR_DESCRIPTOR, _STDOUT_DESCRIPTOR)
    try:
        yield
    finally:
        sys.stdout.flush()
        if "bpy" in sys.modules or "mujoco" in sys.modules:
            _flush_c_streams()
        os.dup2(real_stdout, _STDOUT_DESCRIPTOR)
        os.close(real_stdout)


def _flush_c_streams() -> None:
    import ctypes

    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    c_library.fflush(None)
