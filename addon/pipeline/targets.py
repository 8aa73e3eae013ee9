"""The table of targets: everything that a design can be exported to."""

import importlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..model.errors import InputError, suggest
from ..model.options import Options


@dataclass(frozen=True)
class Target:
    name: str  # as --target takes it
    label: str  # in Blender's Export menu
    suffix: str  # of its file; a target without one writes a folder
    module: str  # holds its `render` function, and the CLAIMS that say which features it can express
    saves_design: bool = False  # it stores the design itself, so no rule stops it and it leaves nothing out
    lists_parts: bool = False  # it tells of the design's parts, and not of the Robot
    has_world: bool = False  # it writes the obstacles and props
    holds_meshes: bool = False  # in its own format, with all their looks

    @property
    def describes_robot(self) -> bool:
        """Only then do the options of an export bear on it."""
        return not (self.saves_design or self.lists_parts)

    @property
    def is_folder(self) -> bool:
        return not self.suffix

    @property
    def is_ros_package(self) -> bool:
        return self.module.startswith("targets.ros.")

    def suited(self, options: Options) -> Options:
        """For STL the compiler drops a mesh's looks, so a target that holds them asks for a format that has them."""
        return replace(options, mesh_format="obj") if self.holds_meshes else options

    def load(self) -> Any:
        """Its module. Loading only the one that is asked for keeps a command quick to start."""
        return importlib.import_module(f"..{self.module}", __package__)


_ROWS = (
    Target("urdf", "URDF (.urdf)", ".urdf", "targets.urdf"),
    Target("mjcf", "MJCF (.xml)", ".xml", "targets.mjcf", has_world=True),
    Target("sdf", "SDF (.sdf)", ".sdf", "targets.sdf", has_world=True),
    Target("usd", "USD Robot (.usda)", ".usda", "targets.usd", has_world=True, holds_meshes=True),
    Target("bom", "Bill of Materials (.csv)", ".csv", "pipeline.bill_of_materials", lists_parts=True),
    Target("blend", "Blender Scene (.blend)", ".blend", "pipeline.saving_scenes", saves_design=True),
    Target("assembly", "Robot Program (.assembly)", ".assembly", "native.program_writer", saves_design=True),
    Target("ros", "ROS 2 Package", "", "targets.ros.plain"),
    Target("ros-gazebo-nav2", "ROS 2 Package with Gazebo and Nav2", "", "targets.ros.with_gazebo", has_world=True),
    Target("ros-mujoco-nav2", "ROS 2 Package with MuJoCo and Nav2", "", "targets.ros.with_mujoco", has_world=True),
)
TARGETS = {row.name: row for row in _ROWS}
TARGETS_BY_SUFFIX = {row.suffix: row for row in _ROWS if row.suffix}
DEFAULT_TARGET = "urdf"  # of a check, which has no file name to go by


def target_named(name: str) -> Target:
    if name not in TARGETS:
        raise InputError(f"There is no target '{name}'.{suggest(name, TARGETS)}")
    return TARGETS[name]


def target_for(out: Path, name: str | None) -> Target:
    """The target of that name, which must suit the path; without a name, the one that the path's suffix implies."""
    by_suffix = TARGETS_BY_SUFFIX.get(out.suffix.lower())
    if name is None:
        if by_suffix is None:
            raise InputError(
                f"'{out.name}' does not say what to write. End it with one of {', '.join(TARGETS_BY_SUFFIX)}, "
                "or add --target ros for a package folder."
            )
        return by_suffix

    target = target_named(name)
    if target.is_folder and by_suffix is not None:
        raise InputError(f"The {name} target writes a folder, but '{out.name}' names a file. Use {out.stem}.")
    if not target.is_folder and out.suffix.lower() != target.suffix:
        raise InputError(f"The {name} target writes a {target.suffix} file. Use {out.stem}{target.suffix}.")
    return target
