"""The lidar that Nav2 localizes and sees obstacles with."""

from typing import NamedTuple

from ....model.robot import Robot
from ....model.sensor_specs import LidarSpec
from ....model.world import scanning_lidar


class Lidar(NamedTuple):
    topic: str
    max_range: float  # m


def first_lidar(robot: Robot) -> Lidar | None:
    sensor = scanning_lidar(robot)
    if sensor is None:
        return None
    assert isinstance(sensor.spec, LidarSpec)
    return Lidar(sensor.topic, float(max(sensor.spec.range_m)))
