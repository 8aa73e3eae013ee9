"""A filter for a lidar that may see its own robot, which Nav2 would take for an obstacle that follows it."""

import math

import numpy as np

from ....files.markup import encode_json
from ....files.output import Output
from ....geometry import pose
from ....geometry.planar import edge_clearances
from ....geometry.pose import Array
from ....model.robot import Robot
from ....model.sensor_specs import LidarSpec
from ....model.wheeled_base import WheeledBase
from ....model.world import scanning_lidar
from .envelope import measure_envelope

RANGE_NOISE_M = 0.02  # a point of the robot may be measured this far outside its outline
_RUNTIME_FILES = ("linkwright_runtime/ros_scan_filter.py", "run_scan_filter.py")


def add_scan_filter(robot: Robot, base: WheeledBase, output: Output) -> dict[str, str]:
    """Add the node if it is needed. Returns the scan's topic with the filtered one, or nothing."""
    lidar = scanning_lidar(robot)
    if lidar is None:
        return {}
    assert isinstance(lidar.spec, LidarSpec)
    frame = robot.home[lidar.link] @ lidar.origin
    if not _may_see_robot(robot, frame, lidar.spec):
        return {}
    if robot.rigid_group[lidar.link] != robot.root.name:
        reason = "A joint moves it, so Nav2 takes what it sees of the robot for obstacles. Fix it to the chassis."
        output.omit(lidar.name, "a filter for the robot's own parts", reason)
        return {}

    position = (frame[:3, 3] - base.centre)[:2]
    outward, distances = edge_clearances(measure_envelope(robot, base).footprint, position)
    edges = np.column_stack([outward @ frame[:2, :2], distances + RANGE_NOISE_M])  # in the lidar's frame
    filtered_topic = f"{lidar.topic}_filtered"
    while any(sensor.topic == filtered_topic for sensor in robot.sensors):
        filtered_topic += "_2"
    settings = {"topic": lidar.topic, "filtered_topic": filtered_topic, "edges": edges.round(6).tolist()}
    output.add("config/scan_filter.json", encode_json(settings))
    output.add_runtime(*_RUNTIME_FILES)
    return {lidar.topic: filtered_topic}


def _may_see_robot(robot: Robot, frame: Array, spec: LidarSpec) -> bool:
    """Whether a mesh spans the scan's height, and reaches past the least range. A needless filter does no harm."""
    channels = spec.elevations
    elevation = np.linspace(channels.first, channels.last, channels.rays)[channels.rays // 2]
    for mesh, placed in robot.placed_meshes():
        x, y, z = pose.apply(pose.invert(frame) @ placed, mesh.vertices).T
        reach = np.hypot(x, y).max()
        rise = reach * math.tan(elevation)
        if reach > min(spec.range_m) and z.min() < max(rise, 0) and z.max() > min(rise, 0):
            return True
    return False
