"""What each sensor takes in, as the lines of an overlay."""

import math
from functools import lru_cache

import numpy as np

from ...compiler.design import Design
from ...geometry import pose
from ...geometry.mesh import extent
from ...geometry.pose import Array
from ...model.robot import Sensor
from ...model.sensor_specs import CameraSpec, ContactSpec, DepthCameraSpec, GpsSpec, LidarSpec
from .overlay_lines import arc, joined, sharp_edges

_VIEW_SHARE = 0.5  # of the robot's size; a longer view would fill the viewport
_AXES_SHARE = 0.3  # of a view's length
_SKY_ELEVATION = math.radians(15)  # a receiver ignores the satellites below it


@lru_cache(maxsize=1)
def sensor_lines(design: Design) -> Array:
    """In the robot's frame. A view ends at its range, or at half the robot's size if that is less."""
    robot = design.robot
    if not robot.sensors:
        return joined([])
    size = _VIEW_SHARE * max(extent(robot.bounds), 0.1)
    pieces = []
    for sensor in robot.sensors:
        if isinstance(sensor.spec, ContactSpec):
            for shape in robot.link[sensor.link].collisions:
                pieces.append(pose.apply(robot.home[sensor.link] @ shape.origin, sharp_edges(shape.mesh)))
        else:
            pieces.append(pose.apply(robot.home[sensor.frame], _view(sensor, size)))
    return joined(pieces)


def _view(sensor: Sensor, size: float) -> Array:
    spec = sensor.spec
    if isinstance(spec, LidarSpec):
        return _sweeps(spec, reach=min(size, max(spec.range_m)))
    if isinstance(spec, DepthCameraSpec):
        return _pyramid(spec, depth=min(size, max(spec.range_m)))
    if isinstance(spec, CameraSpec):
        return _pyramid(spec, depth=size)
    if isinstance(spec, GpsSpec):
        return _cone(_AXES_SHARE * size, 0, math.tau, _SKY_ELEVATION, spokes=9)
    # The axes along which it reads; x is the longest and z the shortest.
    return _spokes(_AXES_SHARE * size * np.diag([1, 0.75, 0.5]))


def _sweeps(spec: LidarSpec, reach: float) -> Array:
    """The lowest and the highest channel, with their first and last rays."""
    bearings = spec.bearings
    elevations = sorted({spec.elevations.first, spec.elevations.last})
    return joined([_cone(reach, bearings.first, bearings.last, elevation, spokes=2) for elevation in elevations])


def _cone(reach: float, first: float, last: float, elevation: float, spokes: int) -> Array:
    radius = reach * math.cos(elevation)
    height = reach * math.sin(elevation) * pose.Z
    bearings = np.linspace(first, last, spokes)
    tips = radius * np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(spokes)]) + height
    return joined([arc(radius, first, last) + height, _spokes(tips)])


def _pyramid(spec: CameraSpec, depth: float) -> Array:
    y = math.tan(spec.fov_rad / 2)
    z = math.tan(spec.vertical_fov / 2)
    corners = depth * np.array([(1, y, z), (1, -y, z), (1, -y, -z), (1, y, -z)])
    outline = np.roll(corners.repeat(2, axis=0), -1, axis=0)
    return joined([outline, _spokes(corners)])


def _spokes(tips: Array) -> Array:
    lines = np.zeros((2 * len(tips), 3))
    lines[1::2] = tips
    return lines
