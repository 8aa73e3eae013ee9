"""The command line's grammar. The flags for the fields of Options are generated from their declarations."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..model.fields import Choice, Field, Flag, Number, Several
from ..model.options import AXES, OPTIONS, Folder, Option, Options, Stage, options_for
from ..model.version import VERSION
from ..pipeline.importers import IMPORTERS
from ..pipeline.targets import DEFAULT_TARGET, TARGETS

DEFAULT_PLOT = Path("drive.png")


class Command(NamedTuple):
    purpose: str
    stages: tuple[Stage, ...]  # it takes the options of these stages, and so does the MCP tool of its name


COMMANDS = {
    "export": Command("write a design's files", ("import", "libraries", "writing", "export")),
    "check": Command("report what an export would find, and write nothing", ("import", "libraries", "export")),
    "drive": Command("run the task, or one twist, in MuJoCo", ("import", "libraries")),
    "parts": Command("list the parts in the libraries", ("libraries",)),
    "mcp": Command("serve the Model Context Protocol on stdin and stdout", ("libraries", "writing")),
}

# By command and option, where the option does more than its declaration says.
_SPECIAL_HELP = {
    ("mcp", "allow_paths"): "read and write only in this folder; may be repeated (default: the working folder)",
}


def make_parser(in_blender: bool = False) -> argparse.ArgumentParser:
    """In Blender the design is the open file, so no command takes an INPUT."""
    parser = argparse.ArgumentParser(prog="linkwright", description="Check, export and test-drive a robot design.")
    parser.add_argument("--version", action="version", version=f"linkwright {VERSION}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.purpose, description=command.purpose)
        if "import" in command.stages and not in_blender:
            _add_input(subparser)
        _add_own_flags(subparser, name)
        for stage in command.stages:
            _add_option_flags(subparser, name, stage)
        subparser.add_argument("--json", action="store_true", help="print the report, and nothing else, on stdout")
    return parser


def with_axes_joined(argv: Sequence[str]) -> list[str]:
    """`--forward -y` as `--forward=-y`, since argparse would take the axis for a flag."""
    words: list[str] = []
    for word in argv:
        if words and words[-1] in ("--forward", "--up") and word.lower() in AXES:
            words[-1] += f"={word.lower()}"
        else:
            words.append(word)
    return words


def options_from(arguments: argparse.Namespace) -> Options:
    """The options that the flags state. The others keep their defaults."""
    stated: dict[str, Any] = {}
    for name in OPTIONS:
        value = getattr(arguments, name, None)
        if isinstance(value, list):
            stated[name] = tuple(value)
        elif value is not None:
            stated[name] = value
    return Options(**stated)


def _add_input(parser: argparse.ArgumentParser) -> None:
    *others, last = (importer.name for importer in IMPORTERS)
    help = f"an .assembly program, {', '.join(others)} or {last}"
    parser.add_argument("input", metavar="INPUT", type=Path, help=help)


def _add_own_flags(parser: argparse.ArgumentParser, command: str) -> None:
    """The flags that are arguments of the command's function, and not fields of Options."""
    if command == "export":
        help = "the file, or a ROS package's folder"
        parser.add_argument("--out", metavar="PATH", type=Path, required=True, help=help)
    if command in ("export", "check"):
        help = f"one of {', '.join(TARGETS)}; by default the suffix's, or {DEFAULT_TARGET}"
        parser.add_argument("--target", metavar="T", help=help)
    if command == "drive":
        _add_drive_flags(parser)


def _add_drive_flags(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # argparse would take -1e-1 for a flag
    parser.add_argument("--twist", metavar=("VX", "VY", "WZ"), nargs=3, type=float, help="in m/s and rad/s")
    parser.add_argument("--seconds", metavar="S", type=float, help="how long to hold the twist (default: 4)")
    parser.add_argument(
        "--plot",
        metavar="FILE",
        type=Path,
        nargs="?",
        const=DEFAULT_PLOT,
        help=f"draw the path and the wheel torques (default: {DEFAULT_PLOT})",
    )


def _add_option_flags(parser: argparse.ArgumentParser, command: str, stage: Stage) -> None:
    add_argument = parser.add_argument
    if stage == "import":
        add_argument = parser.add_argument_group("imported robots").add_argument
    for name, option in options_for(stage).items():
        flag = option.flag or "--" + name.replace("_", "-")
        help = _SPECIAL_HELP.get((command, name)) or _help_text(option)
        add_argument(flag, dest=name, help=help, **_parsing(option.type, option.metavar))


def _help_text(option: Option) -> str:
    text = option.help
    first_word = text.partition(" ")[0]
    if first_word.istitle():  # argparse's own lines start in lower case, but "ROS" must stay
        text = text[0].lower() + text[1:]
    if isinstance(option.type, Several):
        text += "; may be repeated"
    elif option.default:
        text += f" (default: {option.default})"
    return text.replace("%", "%%")  # argparse formats it


def _parsing(field: Field, metavar: str | None) -> dict[str, Any]:
    """The keywords that make argparse read a value of this type. Options checks its range."""
    if isinstance(field, Flag):
        return {"action": "store_true"}
    if isinstance(field, Several):
        return {"action": "append", **_parsing(field.item, metavar)}

    keywords: dict[str, Any] = {"metavar": metavar}
    if isinstance(field, Choice):
        keywords["choices"] = field.choices
    elif isinstance(field, Folder):
        keywords["type"] = Path
    elif isinstance(field, Number):
        keywords["type"] = int if field.whole else float
    return keywords
