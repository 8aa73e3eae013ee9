"""Where a floating robot that was imported from MJCF starts."""

from typing import NamedTuple

from ..geometry import pose
from ..geometry.mesh import extent
from ..geometry.pose import Array
from ..model.robot import Robot

_MOST_SUNK = 0.02  # of the robot's size: a file often has it stand a little way into its floor


class ImportedStart(NamedTuple):
    """In the frame of its file's world."""

    start: Array  # the pose of its root body
    home: Array  # the same at its keyframe, if it has one
    floor_height: float


def imported_start(robot: Robot) -> ImportedStart | None:
    """It starts where its file has it. The floor is at zero, unless the robot reaches below that."""
    if not robot.passthrough_mjcf:
        return None
    from ..files.passthrough_mjcf import HOME_KEYFRAME, frame_of, imported_free_joint, numbers, parse_models

    free = imported_free_joint(robot, parse_models(robot.passthrough_mjcf.xml))
    if free is None:
        return None
    start = frame_of(free)
    home = start
    for state in free.iterfind(f"../../keyframe/key[@name='{HOME_KEYFRAME}']/free"):
        values = numbers(state, "qpos")
        home = pose.translation(values[:3]) @ pose.from_quaternion(values[3:])
    heights = [mesh.bounds_under(home @ frame)[0, 2] for mesh, frame in robot.placed_meshes()]
    lowest = round(float(min(heights, default=0)), 6)
    is_above_zero = lowest > -_MOST_SUNK * extent(robot.bounds)
    return ImportedStart(start, home, 0.0 if is_above_zero else lowest)
