"""How much of each lidar's and camera's view the robot itself blocks, at rest."""

import itertools
import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.collider import Collider
from ...geometry.pose import Array
from ...geometry.remembering import Memory, pose_key
from ...geometry.shadows import shadow
from ...model.clearance import View
from ...model.sensor_specs import CameraSpec, LidarSpec
from .placed import PlacedShapes

_LIDAR_STEP_RAD = math.radians(0.1)
_CAMERA_COLUMNS = 320
_CAMERA_ROWS = 240
_HOUSING_MARGIN_M = 0.01  # descriptions put a sensor's frame at about its lens
_LARGEST_HOUSING_M = 0.3  # unless it hides most of the view
_BOX_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))

_shadows: Memory[Array] = Memory(8, lambda bits: bits.nbytes)


class _Rays(NamedTuple):
    """As `shadow` takes them."""

    bearings: Array
    rises: Array
    stretch: Array
    edges: Array  # the bearings between the columns, and the two outer ones


def find_views(shapes: PlacedShapes) -> tuple[View, ...]:
    views = []
    for placement in shapes.layout.assembly.placements:
        spec = placement.part.spec
        if isinstance(spec, LidarSpec | CameraSpec):
            frame = shapes.poses[placement.name] @ pose.translation(spec.origin_m or pose.ORIGIN)
            views.append(_view(shapes, placement.name, frame, spec))
    return tuple(views)


def _lidar_rays(spec: LidarSpec) -> _Rays:
    """Finer than its own samples, since a spinning lidar's rays do not fall at the same bearings each turn."""
    span = min(spec.fov_rad or math.tau, math.tau)
    edges = spec.bearings.first + np.linspace(0, span, math.ceil(span / _LIDAR_STEP_RAD) + 1)
    channels = spec.elevations
    elevations = np.linspace(channels.first, channels.last, channels.rays).clip(-1.57, 1.57)
    return _Rays((edges[:-1] + edges[1:]) / 2, np.tan(elevations), np.ones(len(edges) - 1), edges)


def _camera_rays(spec: CameraSpec) -> _Rays:
    """Evenly spread over the image."""
    across = math.tan(spec.fov_rad / 2) * np.linspace(-1, 1, 2 * _CAMERA_COLUMNS + 1)
    rises = math.tan(spec.vertical_fov / 2) * np.linspace(-1, 1, 2 * _CAMERA_ROWS + 1)[1::2]
    bearings = np.arctan(across[1::2])
    return _Rays(bearings, rises, np.cos(bearings), np.arctan(across[0::2]))


def _view(shapes: PlacedShapes, sensor: str, frame: Array, spec: LidarSpec | CameraSpec) -> View:
    rays = _lidar_rays(spec) if isinstance(spec, LidarSpec) else _camera_rays(spec)
    is_blocked = np.zeros((len(rays.bearings), len(rays.rises)), dtype=bool)
    blocked_by = {}
    ray_key = (
        len(rays.bearings),
        bool(rays.stretch.min() < 1),
        *rays.edges[[0, -1]],
        *rays.rises[[0, -1]],
        len(rays.rises),
    )
    box_corners = pose.apply(pose.invert(frame), shapes.boxes[:, _BOX_CORNERS, np.arange(3)].reshape(-1, 3))
    for index in np.flatnonzero(_may_be_seen(box_corners, np.arange(len(box_corners)).reshape(-1, 8), rays)):
        name = shapes.names[index]
        if name == sensor:
            continue
        collider = shapes.colliders[name]
        in_sensor = shapes.pose_in(name, frame)
        key = (ray_key, collider.key, pose_key(in_sensor))
        bits = _shadows.recall(key, partial(_packed_shadow, collider, in_sensor, rays))
        hidden = np.unpackbits(bits, count=is_blocked.size).view(bool).reshape(is_blocked.shape)
        if hidden.any() and not _is_housing(shapes, sensor, name, frame, hidden):
            is_blocked |= hidden
            blocked_by[name] = int(hidden.sum())

    columns = is_blocked.any(axis=1)
    return View(
        sensor=sensor,
        blocked_rad=float(np.diff(rays.edges)[columns].sum()),
        blocked_share=float(is_blocked.mean()),
        sectors=_sectors(columns, rays.edges),
        blocked_by=tuple(sorted(blocked_by, key=lambda name: -blocked_by[name])),
    )


def _packed_shadow(collider: Collider, in_sensor: Array, rays: _Rays) -> Array:
    vertices = pose.apply(in_sensor, collider.mesh.vertices)
    triangles = collider.mesh.triangles
    corners = vertices[triangles[_may_be_seen(vertices, triangles, rays)]]
    return np.packbits(shadow(corners, rays.bearings, rays.rises, rays.stretch))


def _may_be_seen(points: Array, shapes: Array, rays: _Rays) -> Array:
    """A mask of the shapes that are not wholly to one side of the rays. Each is the hull of the points it indexes."""
    x, y, z = points.T
    distances = np.hypot(x, y)
    sides = [z > max(rays.rises[-1], 0) * distances, z < min(rays.rises[0], 0) * distances]
    right, left = rays.edges[[0, -1]]
    if left - right < math.pi:
        sides += [y * math.cos(left) > x * math.sin(left), y * math.cos(right) < x * math.sin(right)]
    beyond = np.zeros(len(points), dtype=np.uint8)
    for bit, is_beyond in enumerate(sides):
        beyond |= is_beyond.view(np.uint8) << bit
    return np.bitwise_and.reduce(beyond.take(shapes.T)) == 0


def _is_housing(shapes: PlacedShapes, sensor: str, name: str, frame: Array, hidden: Array) -> bool:
    """An imported sensor is only a frame, which is mostly inside the link that is drawn for it."""
    if not (shapes.is_imported(sensor) and shapes.is_imported(name)):
        return False
    low, high = shapes.colliders[name].bounds
    origin = (pose.invert(shapes.poses[name]) @ frame)[:3, 3]
    is_within = ((origin > low - _HOUSING_MARGIN_M) & (origin < high + _HOUSING_MARGIN_M)).all()
    return bool(is_within and (math.dist(low, high) < _LARGEST_HOUSING_M or hidden.mean() > 0.5))


def _sectors(is_blocked: Array, edges: Array) -> tuple[tuple[float, float], ...]:
    changes = np.flatnonzero(np.diff(is_blocked, prepend=False, append=False))
    sectors = [(first, last) for first, last in edges[changes].reshape(-1, 2).tolist()]
    is_full_turn = edges[-1] - edges[0] > math.tau - 1e-3
    if is_full_turn and len(sectors) > 1 and is_blocked[0] and is_blocked[-1]:
        sectors[-1] = (sectors[-1][0], sectors[0][1] + math.tau)
        del sectors[0]
    return tuple(sectors)
