"""The lidar that Nav2 localizes and sees obstacles with."""

from typing import NamedTuple

from ....model.robot import Robot
from ....model.sensor_specs import LidarSpec


class Lidar(NamedTuple):
    topic: str
    max_range: float  # m


def first_lidar(robot: Robot) -> Lidar | None:
    """One with a single channel comes first, since the middle channel of another need not be level."""
    lidars = [(sensor.topic, sensor.spec) for sensor in robot.sensors if isinstance(sensor.spec, LidarSpec)]
    if not lidars:
        return None
    topic, spec = min(lidars, key=lambda lidar: lidar[1].elevations.rays > 1)
    return Lidar(topic, float(max(spec.range_m)))
