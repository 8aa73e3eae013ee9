"""The `linkwright` command, which also runs inside Blender on the open file."""

import argparse
import contextlib
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from ..export import SAVED_DESIGNS, SUFFIXES, check, export
from ..model.errors import LinkwrightError, RefusedError
from ..model.options import BASES, MESH_FORMATS, ROS_DISTROS, Options
from ..model.part import COLLISION_MODES
from ..pipeline.report import Report, encode_report, has_errors
from . import summary


def main(argv: Sequence[str] | None = None, in_blender: bool = False, more_libraries: Sequence[Path] = ()) -> int:
    """Run one command and return its exit status."""
    try:
        arguments = _parser(in_blender).parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    arguments.libraries = [*(arguments.libraries or ()), *more_libraries]
    try:
        if arguments.command == "mcp":
            from .mcp import serve

            serve(_options(arguments))
            return 0
        with _stdout_to_stderr():
            report, status = _run(arguments)
    except RefusedError as refusal:
        report, status = refusal.report, refusal.exit_status
    except LinkwrightError as problem:
        _say(f"error: {problem}", to_stderr=True)
        return problem.exit_status
    except (OSError, MemoryError) as problem:
        _say(f"error: {str(problem) or 'There is not enough memory'}. Nothing is half written.", to_stderr=True)
        return 2
    for finding in report.get("findings", ()):
        _say(f"{finding['severity']}: {finding['message']} [{finding['rule']}]", to_stderr=True)
    _say(encode_report(report).rstrip() if arguments.json else summary.describe(arguments.command, report))
    return status


def run() -> NoReturn:
    """Run the process's own arguments, and exit."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        status = main()
    except KeyboardInterrupt:
        _say("error: Stopped. Each file is as it was, or wholly new.", to_stderr=True)
        status = 130
    if "bpy" in sys.modules:
        # bpy 4.2 crashes as Python exits, which would replace the exit status. Everything is written by now.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)


def _options(arguments: argparse.Namespace) -> Options:
    given = {each.name: getattr(arguments, each.name, None) for each in fields(Options)}
    stated: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in given.items() if v is not None}
    return Options(**stated)


def _run(arguments: argparse.Namespace) -> tuple[Report, int]:
    options, source = _options(arguments), getattr(arguments, "input", None)
    if arguments.command == "parts":
        from .catalogue import list_parts

        return list_parts(options.libraries), 0
    if arguments.command == "export":
        return export(source, arguments.out, arguments.target, options), 0
    if arguments.command == "check":
        report = check(source, arguments.target or "urdf", options)
        return report, int(has_errors(report) and arguments.target not in SAVED_DESIGNS)
    from ..drive import drive

    report = drive(source, arguments.twist and tuple(arguments.twist), arguments.seconds, arguments.plot, options)
    return report, int(not report["trial"]["passed"])


def _parser(in_blender: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="linkwright", description="Check, export and test-drive a robot design.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str, reads_design: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        if reads_design and not in_blender:
            sub.add_argument(
                "input", metavar="INPUT", type=Path, help="a .blend, .assembly, .urdf, .xacro or MJCF .xml"
            )
        if reads_design:
            _add_import_options(sub.add_argument_group("imported robots"))
        sub.add_argument(
            "--library", dest="libraries", metavar="DIR", type=Path, action="append",
            help="a folder of part files, searched before the shipped ones; may be repeated",
        )  # fmt: skip
        sub.add_argument("--json", action="store_true", help="print the report, and nothing else, on stdout")
        return sub

    exporter = command("export", "write a design's files")
    exporter.add_argument("--out", metavar="PATH", type=Path, required=True, help="the file, or a ROS package's folder")
    exporter.add_argument(
        "--allow-path", dest="allow_paths", metavar="DIR", type=Path, action="append",
        help="refuse to write outside this folder; may be repeated",
    )  # fmt: skip
    for sub in (exporter, command("check", "report what an export would find, and write nothing")):
        sub.add_argument(
            "--target", metavar="T", help=f"one of {', '.join(SUFFIXES)}; by default the suffix's, or urdf"
        )
        sub.add_argument(
            "--mesh-prefix", metavar="P", help="put before each mesh's name, such as package://bot/meshes/"
        )
        sub.add_argument("--effort", metavar="N", type=float, help="for joints that state none, in N m or N")
        sub.add_argument("--velocity", metavar="N", type=float, help="for joints that state none, in rad/s or m/s")
        sub.add_argument("--collision", choices=COLLISION_MODES, help="the collision shape (default: mesh)")
        sub.add_argument("--mesh-format", choices=MESH_FORMATS, help="obj and glb keep materials and textures")
        sub.add_argument("--max-triangles", metavar="N", type=int, help="thin out each mesh; masses stay exact")
        sub.add_argument("--ros-distro", choices=ROS_DISTROS, help="default: jazzy")
        sub.add_argument("--hardware-plugin", metavar="NAME", help="a ros2_control plugin, in place of mock hardware")
        sub.add_argument(
            "--hardware-param", dest="hardware_params", metavar="NAME=VALUE", action="append",
            help="a parameter of that plugin; may be repeated",
        )  # fmt: skip
        sub.add_argument("--merge-fixed", action="store_true", help="merge the links that are fixed to each other")

    driver = command("drive", "run the task, or one twist, in MuJoCo")
    driver._negative_number_matcher = re.compile(r"-\.?\d")  # argparse would take -1e-1 for an option
    driver.add_argument("--twist", metavar=("VX", "VY", "WZ"), nargs=3, type=float, help="in m/s and rad/s")
    driver.add_argument("--seconds", metavar="S", type=float, help="how long to hold the twist (default: 4)")
    driver.add_argument(
        "--plot", metavar="FILE", type=Path, nargs="?", const=Path("drive.png"),
        help="draw the path and the wheel torques (default: drive.png)",
    )  # fmt: skip
    command("parts", "list the parts in the libraries", reads_design=False)
    command("mcp", "serve the Model Context Protocol on stdin and stdout", reads_design=False).add_argument(
        "--allow-path", dest="allow_paths", metavar="DIR", type=Path, action="append",
        help="read and write only in this folder; may be repeated (default: the working folder)",
    )  # fmt: skip
    return parser


def _add_import_options(group: Any) -> None:
    group.add_argument(
        "--package",
        dest="packages",
        metavar="NAME=DIR",
        action="append",
        help="where package://NAME is; may be repeated",
    )
    group.add_argument("--xacro-arg", dest="xacro_args", metavar="NAME=VALUE", action="append", help="may be repeated")
    group.add_argument(
        "--ignore-up-axis", action="store_true", help="take Collada and glTF meshes as Z up, whatever they state"
    )
    group.add_argument("--base", choices=BASES, help="whether a robot without a chassis is fixed to the world")
    group.add_argument("--chassis", metavar="TYPE", help="give the robot this chassis type")
    group.add_argument("--wheel", dest="wheels", metavar="LINK", action="append", help="once for each of its wheels")
    group.add_argument(
        "--caster", dest="casters", metavar="LINK", action="append", help="by default, what is on the ground"
    )


def _say(text: str, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    with contextlib.suppress(BrokenPipeError):
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Blender and MuJoCo print from C, which would spoil a report on stdout."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        if "bpy" in sys.modules or "mujoco" in sys.modules:
            import ctypes

            ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)
