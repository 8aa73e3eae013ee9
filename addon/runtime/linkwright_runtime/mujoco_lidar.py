# SPDX-License-Identifier: MIT-0
"""Cast a lidar's rays in MuJoCo."""

import math
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

_WORLD_GROUPS = np.array([1, 1, 0, 0, 0, 0], dtype=np.uint8)  # the robot's own geoms are in groups 2 and 3
_INCLUDE_STATIC_GEOMS = 1
_EXCLUDE_NO_BODY = -1

Array = NDArray[Any]
Sweep = tuple[int, float, float]  # the number of rays, and the angles of the first and the last


class LidarRays:
    """The rays of a lidar at a site. They do not see the robot itself."""

    def __init__(self, site: str, range_m: Sequence[float], bearings: Sweep, elevations: Sweep) -> None:
        self.site = site
        self.range_min = float(min(range_m))
        self.range_max = float(max(range_m))
        self.bearings = _angles(*bearings)
        bearing, elevation = np.meshgrid(self.bearings, _angles(*elevations))
        level = np.cos(elevation)
        # By channel and by ray, in the site's frame.
        self.directions = np.dstack([level * np.cos(bearing), level * np.sin(bearing), np.sin(elevation)])

    def directions_in_world(self, data: mujoco.MjData, channel: int) -> Array:
        return self.directions[channel] @ data.site(self.site).xmat.reshape(3, 3).T

    def cast(self, model: mujoco.MjModel, data: mujoco.MjData, channel: int) -> Array:
        """The range along each ray of one channel."""
        origin = data.site(self.site).xpos
        hit_geom = np.zeros(1, dtype=np.int32)  # mj_ray writes to it
        ranges = []
        for direction in self.directions_in_world(data, channel):
            distance = mujoco.mj_ray(
                model, data, origin, direction, _WORLD_GROUPS, _INCLUDE_STATIC_GEOMS, _EXCLUDE_NO_BODY, hit_geom
            )
            ranges.append(distance if distance >= 0 else math.inf)  # MuJoCo gives -1 for a ray that hits nothing
        return within_range(np.array(ranges), self.range_min, self.range_max)


def _angles(count: int, first: float, last: float) -> Array:
    return np.linspace(first, last, count)


def within_range(distances: Array, least: float, most: float) -> Array:
    """As in REP 117: infinity for nothing in range, and minus infinity for something too near."""
    distances = np.where(distances > most, math.inf, distances)
    return np.where(distances < least, -math.inf, distances)
