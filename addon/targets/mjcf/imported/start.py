"""Where an imported floating robot starts."""

from dataclasses import replace

from ....files.markup import Element
from ....files.passthrough_mjcf import HOME_KEYFRAME, frame_of, numbers, parse_models
from ....geometry import pose
from ....geometry.mesh import extent
from ....model.robot import Robot
from ....model.world import World

_MOST_SUNK = 0.02  # of the robot's size: a file often has it stand a little way into its floor


def imported_free_joint(robot: Robot, models: list[Element]) -> Element | None:
    """None if the robot has since been mounted, fixed or given a chassis."""
    if not robot.floating or robot.base:
        return None
    for model in models:
        for free in model.iterfind("links/free"):
            if free.get("body") == robot.root.name:
                return free
    return None


def with_imported_start(world: World, robot: Robot) -> World:
    """It starts where its file has it. The floor is at zero, unless the robot reaches below that."""
    assert robot.passthrough_mjcf is not None
    free = imported_free_joint(robot, parse_models(robot.passthrough_mjcf.xml))
    if free is None:
        return world
    start = frame_of(free)
    home = start
    for state in free.iterfind(f"../../keyframe/key[@name='{HOME_KEYFRAME}']/free"):
        values = numbers(state, "qpos")
        home = pose.translation(values[:3]) @ pose.from_quaternion(values[3:])
    heights = [mesh.bounds_under(home @ frame)[0, 2] for mesh, frame in robot.placed_meshes()]
    lowest = round(float(min(heights, default=0)), 6)
    is_above_zero = lowest > -_MOST_SUNK * extent(robot.bounds)
    floor_height = 0.0 if is_above_zero else lowest
    if world.floor_height < round(
        float(robot.bounds[0, 2]), 6
    ):  # it stands on obstacles, which the floor must not hide
        floor_height = min(floor_height, world.floor_height + float(home[2, 3]))
    return replace(world, start=start, home=home, floor_height=floor_height)
