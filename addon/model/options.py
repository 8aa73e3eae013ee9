"""The choices of one export. Each is declared once: its flag, its MCP argument and its place in a dialog follow."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .declaring import declarations, declare
from .errors import InputError, suggest
from .fields import POSITIVE, Choice, Field, Flag, Number, Several, Text, plain_node
from .goals import GOALS_RECORD
from .part import COLLISION_MODES

MESH_FORMATS = ("stl", "obj", "glb")
COLLISION_FORMATS = ("stl", "obj")
ROS_DISTROS = ("jazzy", "kilted", "lyrical")
AXES = ("+x", "-x", "+y", "-y", "+z", "-z")
BASES = ("fixed", "floating")
DEFAULT_EFFORT = 1000.0
DEFAULT_VELOCITY = 10.0

# What an option bears on, which decides the commands, the MCP tools and the dialog that take it.
Stage = Literal["libraries", "import", "export", "writing"]


class Folder(Text):
    """The path of a folder."""


class Option(NamedTuple):
    type: Field  # a flag for Several may be repeated, and a dialog takes them with semicolons
    default: Any
    stage: Stage
    help: str  # for --help and for Blender's tooltip
    label: str = ""  # in Blender's dialog; without one, it is not there
    metavar: str | None = None
    flag: str = ""  # where that is not the field's name
    is_advanced: bool = False  # the dialog shows it last
    is_for_ros: bool = False  # the dialog shows it for ROS targets only
    in_mcp: bool = True


def _option(type: Field, stage: Stage, help: str, default: Any = None, **details: Any) -> Any:
    """`details` are those of an Option."""
    if isinstance(type, Several):
        default = ()
    elif isinstance(type, Flag):
        default = False
    return declare(Option(type, default, stage, help, **details), default)


@dataclass(frozen=True)
class Options:
    """Python callers pass these by position too, so a new one goes last."""

    libraries: tuple[Path, ...] = _option(
        Several(Folder()),
        "libraries",
        "A folder of part files, searched before the shipped ones",
        flag="--library",
        metavar="DIR",
        in_mcp=False,
    )
    mesh_prefix: str | None = _option(
        Text(),
        "export",
        "Put before each mesh's name, such as package://bot/meshes/",
        label="Mesh Prefix",
        metavar="P",
        is_advanced=True,
    )
    effort: float | None = _option(
        POSITIVE,
        "export",
        f"For joints that state none, in N m or N; by default {DEFAULT_EFFORT:g}",
        label="Effort",
        metavar="N",
        is_advanced=True,
    )
    velocity: float | None = _option(
        POSITIVE,
        "export",
        f"For joints that state none, in rad/s or m/s; by default {DEFAULT_VELOCITY:g}",
        label="Velocity",
        metavar="N",
        is_advanced=True,
    )
    collision: str = _option(
        Choice(COLLISION_MODES),
        "export",
        "The collision shape of components that state none",
        default="mesh",
        label="Collision",
    )
    merge_fixed: bool = _option(
        Flag(), "export", "Merge the links that are fixed to each other", label="Merge Fixed Links"
    )
    max_triangles: int | None = _option(
        Number(least=12, whole=True),
        "export",
        "Decimate each mesh to this many triangles; masses stay exact",
        label="Max Triangles",
        metavar="N",
    )
    mesh_format: str = _option(
        Choice(MESH_FORMATS),
        "export",
        "The format of visuals; obj and glb keep materials and textures",
        default="stl",
        label="Mesh Format",
    )
    allow_paths: tuple[Path, ...] = _option(
        Several(Folder()),
        "writing",
        "Refuse to write outside this folder",
        flag="--allow-path",
        metavar="DIR",
        in_mcp=False,
    )
    ros_distro: str = _option(
        Choice(ROS_DISTROS),
        "export",
        "The ROS 2 distribution",
        default="jazzy",
        label="Distribution",
        is_for_ros=True,
    )
    hardware_plugin: str | None = _option(
        Text(),
        "export",
        "Your ros2_control plugin, in place of mock hardware",
        label="Hardware Plugin",
        metavar="NAME",
        is_for_ros=True,
    )
    hardware_params: tuple[str, ...] = _option(
        Several(Text()),
        "export",
        "A parameter of the hardware plugin, as name=value",
        label="Parameters",
        flag="--hardware-param",
        metavar="NAME=VALUE",
        is_for_ros=True,
    )
    packages: tuple[str, ...] = _option(
        Several(Text()),
        "import",
        "Where a package:// that is not found is, as name=folder",
        label="Packages",
        flag="--package",
        metavar="NAME=DIR",
    )
    xacro_args: tuple[str, ...] = _option(
        Several(Text()),
        "import",
        "An argument of the xacro file, as name=value",
        label="xacro Arguments",
        flag="--xacro-arg",
        metavar="NAME=VALUE",
        in_mcp=False,  # the server reads no xacro, which runs expressions
    )
    ignore_up_axis: bool = _option(
        Flag(), "import", "Take Collada and glTF meshes as Z up, whatever they state", label="Ignore Up Axis"
    )
    base: str | None = _option(Choice(BASES), "import", "Whether a robot without a chassis is fixed to the world")
    chassis: str | None = _option(Text(), "import", "Give the robot this chassis type", metavar="TYPE")
    wheels: tuple[str, ...] = _option(
        Several(Text()), "import", "A wheel of that chassis", flag="--wheel", metavar="LINK"
    )
    casters: tuple[str, ...] = _option(
        Several(Text()),
        "import",
        "A caster of that chassis; by default, what is on the ground",
        flag="--caster",
        metavar="LINK",
    )
    forward: str = _option(
        Choice(AXES), "import", "The imported file's axis that points forward", "+x", label="Forward", metavar="AXIS"
    )
    up: str = _option(
        Choice(AXES), "import", "The imported file's axis that points up", "+z", label="Up", metavar="AXIS"
    )
    find_joints: bool = _option(Flag(), "import", "Join the components that nothing joins yet, by their geometry")
    goals: tuple[str, ...] = _option(
        Several(Text()),
        "export",
        "A goal in place of the design's own, as name=value: speed (m/s), slope (rad), payload (kg) or runtime (s)",
        flag="--goal",
        metavar="NAME=VALUE",
    )
    moveit: bool = _option(
        Flag(), "export", "Add a MoveIt configuration for the arms to a ROS package", label="MoveIt", is_for_ros=True
    )
    collision_format: str = _option(
        Choice(COLLISION_FORMATS),
        "export",
        "The format of collision meshes. Drake needs obj, with which a URDF also gets Drake's own tags",
        default="stl",
        label="Collision Format",
    )

    @property
    def goal_values(self) -> dict[str, float]:
        stated = {}
        for pair in self.goals:
            name, is_pair, value = pair.partition("=")
            if not is_pair:
                raise InputError(f"'{pair}' is not NAME=VALUE. A goal is one such as speed=1.5.")
            stated[name.strip()] = value
        return dict(GOALS_RECORD.read(plain_node(stated, "--goal"), "A goal"))

    @property
    def package_folders(self) -> dict[str, Path]:
        folders = {}
        for pair in self.packages:
            name, _, folder = pair.partition("=")
            folders[name] = Path(folder)
        return folders

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            _check_value(name.replace("_", "-"), option, getattr(self, name))
        for parameter in self.hardware_params:
            if not re.match(r"[\w.-]+=", parameter) or not self.hardware_plugin:
                raise InputError(f"'{parameter}': a hardware parameter is NAME=VALUE, and goes with a hardware plugin.")
        for pair in (*self.packages, *self.xacro_args):
            if not re.match(r"[\w.-]+:?=", pair):
                raise InputError(f"'{pair}' is not NAME=VALUE. A package is NAME=DIR.")
        if (self.wheels or self.casters) and not self.chassis:
            raise InputError("Wheels and casters go with a chassis type. Add one, such as --chassis Diff_two_caster.")
        for text in (self.mesh_prefix, self.hardware_plugin, *self.hardware_params):
            if text and not text.isprintable():
                raise InputError(f"{text!r} holds a control character. Type it again.")


def _check_value(name: str, option: Option, value: Any) -> None:
    """Hold a choice or a number to its declaration. Python callers pass values that no parser has seen."""
    field = option.type
    if isinstance(field, Choice):
        is_left_out = not value and option.default is None
        if not is_left_out and value not in field.choices:
            raise InputError(f"There is no {name} '{value}'.{suggest(str(value), field.choices)}")
    elif isinstance(field, Number) and value is not None:
        if field.least is not None and value < field.least:
            raise InputError(f"{name} must be at least {field.least:g}, not {value}.")
        if field.above == 0 and not (isinstance(value, int | float) and 0 < value < math.inf):
            raise InputError(f"{name} must be a positive number, not {value!r}.")


def options_for(*stages: Stage) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if option.stage in stages}


OPTIONS: dict[str, Option] = declarations(Options)
DEFAULT_OPTIONS = Options()
