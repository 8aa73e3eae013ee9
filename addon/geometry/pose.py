"""Rigid poses and affine transforms as 4x4 float64 matrices."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = Sequence[float] | Array


def _constant(array: Array) -> Array:
    array.setflags(write=False)
    return array


IDENTITY = _constant(np.eye(4))
X, Y, Z = (_constant(row.copy()) for row in np.eye(3))
ORIGIN = _constant(np.zeros(3))


def unit(vector: Vector) -> Array:
    array = np.asarray(vector, dtype=float)
    return array / math.hypot(*array)


def cross(a: Vector, b: Vector) -> Array:
    """Cross product of two single vectors; `np.cross` takes twenty times as long on those."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def angle_between(a: Vector, b: Vector) -> float:
    return math.atan2(math.hypot(*cross(a, b)), float(np.dot(a, b)))


def affine(linear: Array, offset: Vector = ORIGIN) -> Array:
    matrix = IDENTITY.copy()
    matrix[:3, :3] = linear
    matrix[:3, 3] = offset
    return matrix


def translation(offset: Vector) -> Array:
    return affine(IDENTITY[:3, :3], offset)


def scaling(factors: float | Vector) -> Array:
    return affine(IDENTITY[:3, :3] * np.asarray(factors))


def rotation(axis: Vector, angle: float) -> Array:
    half = angle / 2
    return from_quaternion((math.cos(half), *(unit(axis) * math.sin(half))))


def from_quaternion(wxyz: Vector) -> Array:
    w, x, y, z = unit(wxyz).tolist()
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0],
            [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0],
            [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0],
            [0, 0, 0, 1],
        ]
    )


def to_quaternion(pose: Array) -> Array:
    """The rotation as (w, x, y, z), with w >= 0."""
    (a, b, c), (d, e, f), (g, h, i) = pose[:3, :3].tolist()
    products = [
        [1 + a + e + i, h - f, c - g, d - b],
        [h - f, 1 + a - e - i, b + d, c + g],
        [c - g, b + d, 1 - a + e - i, f + h],
        [d - b, c + g, f + h, 1 - a - e + i],
    ]
    quaternion = unit(products[max(range(4), key=lambda k: products[k][k])])
    return -quaternion if quaternion[0] < -1e-12 else quaternion


def to_rotation_vector(pose: Array) -> Array:
    quaternion = to_quaternion(pose)
    sine = math.hypot(*quaternion[1:])
    return quaternion[1:] * (2 * math.atan2(sine, quaternion[0]) / sine if sine > 1e-12 else 2.0)


def from_xyz_rpy(xyz: Vector = ORIGIN, rpy: Vector = ORIGIN) -> Array:
    """URDF's convention: roll, pitch and yaw about the fixed X, Y and Z axes."""
    cr, cp, cy = (math.cos(angle) for angle in rpy)
    sr, sp, sy = (math.sin(angle) for angle in rpy)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, xyz[0]],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, xyz[1]],
            [-sp, cp * sr, cp * cr, xyz[2]],
            [0, 0, 0, 1],
        ]
    )


def to_rpy(pose: Array) -> Array:
    # Without the rounding, noise would decide between a half turn of +pi and of -pi.
    (a, b, c), (d, e, f), (g, _, _) = (pose[:3, :3].round(13) + 0.0).tolist()
    level = math.hypot(a, d)
    yaw = math.atan2(d, a) if level > 1e-12 else 0.0
    # Roll is taken after undoing the yaw, so it absorbs the yaw's noise near a pitch of 90 degrees.
    cy, sy = math.cos(yaw), math.sin(yaw)
    return np.array([math.atan2(round(sy * c - cy * f, 13) + 0.0, cy * e - sy * b), math.atan2(-g, level), yaw])


def invert(pose: Array) -> Array:
    """The inverse of a rigid pose."""
    turned_back = pose[:3, :3].T
    return affine(turned_back, -turned_back @ pose[:3, 3])


def apply(transform: Array, points: Vector) -> Array:
    return np.asarray(points) @ transform[:3, :3].T + transform[:3, 3]


def frame_along(direction: Vector, position: Vector = ORIGIN, x: Vector | None = None) -> Array:
    """A frame whose z is `direction` and whose x is `x` (else +X, else +Y) made perpendicular."""
    z = unit(direction)
    hint = unit(x) if x is not None else X if abs(z[0]) < math.cos(math.radians(1)) else Y
    across = unit(hint - z * np.dot(hint, z))
    return affine(np.column_stack([across, cross(z, across), z]), position)


def pointing_frame(transform: Array) -> Array:
    """The rigid frame at an affine transform's origin that keeps the direction of its z."""
    return frame_along(transform[:3, 2], transform[:3, 3], transform[:3, 0])


def rigid_part(transform: Array) -> Array:
    """The rigid pose nearest to an affine transform; a mirror is taken to flip x."""
    linear = transform[:3, :3]
    if np.dot(cross(linear[0], linear[1]), linear[2]) < 0:
        linear = linear * (-1, 1, 1)
    if np.abs(linear.T @ linear - IDENTITY[:3, :3]).max() > 1e-14:
        left, _, right = np.linalg.svd(linear)
        linear = left @ right
    return affine(linear, transform[:3, 3])


def is_rigid(transform: Array) -> bool:
    return bool(np.abs(rigid_part(transform) - transform).max() < 1e-6)


def gap(a: Array, b: Array) -> tuple[float, float]:
    """The distance and the angle between two poses."""
    chord = float(np.linalg.norm(a[:3, :3] - b[:3, :3])) / math.sqrt(8)
    return math.dist(a[:3, 3], b[:3, 3]), 2 * math.asin(min(chord, 1.0))
