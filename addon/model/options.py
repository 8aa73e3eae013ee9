"""The choices of one export."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError, suggest
from .part import COLLISION_MODES

MESH_FORMATS = ("stl", "obj", "glb")
ROS_DISTROS = ("jazzy", "kilted", "lyrical")
BASES = ("fixed", "floating")
DEFAULT_EFFORT = 1000.0
DEFAULT_VELOCITY = 10.0


@dataclass(frozen=True)
class Options:
    libraries: tuple[Path, ...] = ()
    mesh_prefix: str | None = None
    effort: float | None = None
    velocity: float | None = None
    collision: str = "mesh"
    merge_fixed: bool = False
    max_triangles: int | None = None
    mesh_format: str = "stl"
    allow_paths: tuple[Path, ...] = ()
    ros_distro: str = "jazzy"
    hardware_plugin: str | None = None
    hardware_params: tuple[str, ...] = ()  # each "name=value"
    packages: tuple[str, ...] = ()  # each "name=folder"
    xacro_args: tuple[str, ...] = ()  # each "name=value"
    ignore_up_axis: bool = False
    base: str | None = None
    chassis: str | None = None
    wheels: tuple[str, ...] = ()
    casters: tuple[str, ...] = ()

    @property
    def package_folders(self) -> dict[str, Path]:
        return {name: Path(folder) for name, _, folder in (each.partition("=") for each in self.packages)}

    def __post_init__(self) -> None:
        for name, value in (("effort", self.effort), ("velocity", self.velocity)):
            if value is not None and not (isinstance(value, int | float) and 0 < value < math.inf):
                raise InputError(f"{name} must be a positive number, not {value!r}.")
        if self.max_triangles is not None and self.max_triangles < 12:
            raise InputError(f"max-triangles must be at least 12, not {self.max_triangles}.")
        for parameter in self.hardware_params:
            if not re.match(r"[\w.-]+=", parameter) or not self.hardware_plugin:
                raise InputError(f"'{parameter}': a hardware parameter is NAME=VALUE, and goes with a hardware plugin.")
        for pair in (*self.packages, *self.xacro_args):
            if not re.match(r"[\w.-]+:?=", pair):
                raise InputError(f"'{pair}' is not NAME=VALUE. A package is NAME=DIR.")
        if (self.wheels or self.casters) and not self.chassis:
            raise InputError("Wheels and casters go with a chassis type. Add one, such as --chassis Diff_two_caster.")
        for words in (self.mesh_prefix, self.hardware_plugin, *self.hardware_params):
            if words and not words.isprintable():
                raise InputError(f"{words!r} holds a control character. Type it again.")
        for name, choice, known in (
            ("collision shape", self.collision, COLLISION_MODES),
            ("mesh format", self.mesh_format, MESH_FORMATS),
            ("ROS distribution", self.ros_distro, ROS_DISTROS),
            ("base", self.base or BASES[0], BASES),
        ):
            if choice not in known:
                raise InputError(f"There is no {name} '{choice}'.{suggest(choice, known)}")


DEFAULT_OPTIONS = Options()
