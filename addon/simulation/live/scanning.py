"""The points that a robot's lidars see during a live simulation."""

import math

import mujoco
import numpy as np

from ...geometry.pose import Array
from ...model.robot import Robot
from ...model.sensor_specs import LidarSpec
from ...runtime.linkwright_runtime.mujoco_lidar import LidarRays

MOST_RAYS_PER_FRAME = 2000  # about 5 ms; a lidar with more gets its channels cast in turn


class Scanner:
    """Casts each channel at its lidar's rate. A channel's points stay in the world until it is cast again."""

    def __init__(self, robot: Robot, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model = model
        self._data = data
        self._channels: list[_Channel] = []
        for sensor in robot.sensors:
            spec = sensor.spec
            if isinstance(spec, LidarSpec):
                rays = LidarRays(sensor.frame, spec.range_m, spec.bearings, spec.elevations)
                for number in range(spec.elevations.rays):
                    self._channels.append(_Channel(rays, number, 1 / spec.rate_hz))

    def scan(self) -> Array | None:
        """All the points, or None if no channel was due."""
        ray_count = 0
        for channel in sorted(self._channels, key=lambda channel: channel.due):
            if channel.due > self._data.time or ray_count >= MOST_RAYS_PER_FRAME:
                break
            channel.cast(self._model, self._data)
            ray_count += len(channel.rays.bearings)
        if not ray_count:
            return None
        return np.concatenate([channel.points for channel in self._channels], dtype=np.float32)


class _Channel:
    def __init__(self, rays: LidarRays, number: int, period: float) -> None:
        self.rays = rays
        self.due = -math.inf  # in simulated time
        self.points: Array = np.empty((0, 3))
        self._number = number
        self._period = period

    def cast(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        ranges = self.rays.cast(model, data, self._number)
        hits = np.isfinite(ranges)
        directions = self.rays.directions_in_world(data, self._number)
        self.points = data.site(self.rays.site).xpos + ranges[hits, np.newaxis] * directions[hits]
        self.due = data.time + self._period
