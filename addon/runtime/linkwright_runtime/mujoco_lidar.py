# SPDX-License-Identifier: MIT-0
"""Cast a lidar's rays in MuJoCo."""

import math
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

_ROBOT_VISUALS = 2  # a geom group
_SEEN_GROUPS = np.array([1, 1, 1, 0, 0, 0], dtype=np.uint8)  # the room, obstacles and the robot; 3 is for collisions
_HOUSING_MARGIN_M = 0.01  # a lidar's frame may be this far outside its housing
_LARGEST_HOUSING_M = 0.3  # a larger geom is one only if it hides most of the view
_TRIM_M = 0.005  # a lens may stand out this far from the housing
_GRAZING_M = 0.0001
_INCLUDE_STATIC_GEOMS = 1
_EXCLUDE_NO_BODY = -1

Array = NDArray[Any]
Sweep = tuple[int, float, float]  # the number of rays, and the angles of the first and the last


class LidarRays:
    """The rays of a lidar at a site. They see the robot too, but for the lidar's own housing."""

    def __init__(self, site: str, range_m: Sequence[float], bearings: Sweep, elevations: Sweep) -> None:
        self.site = site
        self.range_min = float(min(range_m))
        self.range_max = float(max(range_m))
        self.bearings = _angles(*bearings)
        bearing, elevation = np.meshgrid(self.bearings, _angles(*elevations))
        level = np.cos(elevation)
        # By channel and by ray, in the site's frame.
        self.directions = np.dstack([level * np.cos(bearing), level * np.sin(bearing), np.sin(elevation)])
        self._starts: dict[int, Array] = {}  # by channel: how far along each ray it has left the housing

    def directions_in_world(self, data: mujoco.MjData, channel: int) -> Array:
        return self.directions[channel] @ data.site(self.site).xmat.reshape(3, 3).T

    def cast(self, model: mujoco.MjModel, data: mujoco.MjData, channel: int) -> Array:
        """The range along each ray of one channel."""
        origin = data.site(self.site).xpos
        directions = self.directions_in_world(data, channel)
        if channel not in self._starts:
            self._starts[channel] = _past_housing(model, data, self.site, directions)
        starts = self._starts[channel]
        hit_geom = np.zeros(1, dtype=np.int32)  # mj_ray writes to it
        distances = np.array(
            [
                mujoco.mj_ray(
                    model, data, point, direction, _SEEN_GROUPS, _INCLUDE_STATIC_GEOMS, _EXCLUDE_NO_BODY, hit_geom
                )
                for point, direction in zip(origin + starts[:, np.newaxis] * directions, directions, strict=True)
            ]
        )
        ranges = np.where(distances >= 0, starts + distances, math.inf)  # MuJoCo gives -1 for a ray that hits nothing
        return within_range(ranges, self.range_min, self.range_max)


def _past_housing(model: mujoco.MjModel, data: mujoco.MjData, site: str, directions: Array) -> Array:
    """The distance along each ray to the outside of the visuals that are fixed around the site."""
    origin = data.site(site).xpos
    is_fixed = model.body_weldid[model.geom_bodyid] == model.body_weldid[model.site(site).bodyid[0]]
    starts = np.zeros(len(directions))
    for geom in np.flatnonzero(is_fixed & (model.geom_group == _ROBOT_VISUALS)):
        centre, half_size = model.geom_aabb[geom].reshape(2, 3)
        in_geom = (origin - data.geom_xpos[geom]) @ data.geom_xmat[geom].reshape(3, 3)
        if (np.abs(in_geom - centre) > half_size + _HOUSING_MARGIN_M).any():
            continue
        diagonal = 2 * float(np.linalg.norm(half_size))
        outside = diagonal + 2 * _HOUSING_MARGIN_M
        # A frame is often on its housing's top face. Rounding then decides whether a ray grazes it, so look deeper too.
        to_centre = data.geom_xmat[geom].reshape(3, 3) @ (centre - in_geom)
        deeper = origin + to_centre * _GRAZING_M / max(float(np.linalg.norm(to_centre)), _GRAZING_M)
        for point in (origin, deeper):
            inward = np.array([_ray_to(model, data, geom, point + outside * each, -each) for each in directions])
            is_hidden = (inward >= 0) & (inward < outside)
            if diagonal < _LARGEST_HOUSING_M or is_hidden.mean() > 0.5:
                starts = np.maximum(starts, np.where(is_hidden, outside - inward + _TRIM_M, 0))
    return starts


def _ray_to(model: mujoco.MjModel, data: mujoco.MjData, geom: int, point: Array, direction: Array) -> float:
    if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_MESH:
        return float(mujoco.mj_rayMesh(model, data, geom, point, direction))
    placed = data.geom_xpos[geom], data.geom_xmat[geom], model.geom_size[geom]
    return float(mujoco.mju_rayGeom(*placed, point, direction, model.geom_type[geom]))


def _angles(count: int, first: float, last: float) -> Array:
    return np.linspace(first, last, count)


def within_range(distances: Array, least: float, most: float) -> Array:
    """As in REP 117: infinity for nothing in range, and minus infinity for something too near."""
    distances = np.where(distances > most, math.inf, distances)
    return np.where(distances < least, -math.inf, distances)
