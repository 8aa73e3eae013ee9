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
_IDENTITY_ROWS, _IDENTITY_BYTES = IDENTITY.tolist(), IDENTITY.tobytes()


def unit(vector: Vector) -> Array:
    return np.array(_unit(vector))


def _unit(vector: Vector) -> list[float]:
    """On a few numbers, plain floats are several times as quick as numpy."""
    numbers = vector.tolist() if isinstance(vector, np.ndarray) else vector
    length = math.hypot(*numbers) or math.nan
    return [number / length for number in numbers]


def cross(a: Vector, b: Vector) -> Array:
    """Of two vectors, or of the columns of two arrays. `np.cross` takes twenty times as long on a single pair."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def triple(a: Vector, b: Vector, c: Vector) -> float:
    """The volume that three vectors span, with its sign."""
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0])


def determinant(transform: Array) -> float:
    """By how much a transform scales volumes; negative for a mirror."""
    return triple(*transform.tolist()[:3])


def is_identity(transform: Array, within: float = 0.0) -> bool:
    if transform is IDENTITY or transform.tolist() == _IDENTITY_ROWS:
        return True
    return within > 0 and bool(np.abs(transform - IDENTITY).max() < within)


def is_unturned(transform: Array) -> bool:
    """Whether it is a translation and no more."""
    (a, b, c, _), (d, e, f, _), (g, h, i, _), _ = transform.tolist()
    return bool(a == e == i == 1) and not (b or c or d or f or g or h)


def fingerprint(transform: Array) -> bytes:
    """A key that transforms share if they differ only by rounding."""
    return b"" if is_identity(transform) else (transform.round(9) + 0.0).tobytes().removeprefix(_IDENTITY_BYTES)


def angle_between(a: Vector, b: Vector) -> float:
    return math.atan2(math.hypot(*cross(a, b)), float(np.dot(a, b)))


def _matrix(*top_rows: float) -> Array:
    return np.array((*top_rows, 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)


def affine(linear: Array, offset: Vector = ORIGIN) -> Array:
    matrix = IDENTITY.copy()
    matrix[:3, :3] = linear
    matrix[:3, 3] = offset
    return matrix


def translation(offset: Vector) -> Array:
    matrix = IDENTITY.copy()
    matrix[:3, 3] = offset
    return matrix


def scaling(factors: float | Vector) -> Array:
    return affine(IDENTITY[:3, :3] * np.asarray(factors))


def rotation(axis: Vector, angle: float) -> Array:
    half = angle / 2
    return from_quaternion((math.cos(half), *(unit(axis) * math.sin(half))))


def from_quaternion(wxyz: Vector) -> Array:
    w, x, y, z = _unit(wxyz)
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
    if pose is IDENTITY:
        return pose
    (a, b, c, x), (d, e, f, y), (g, h, i, z), _ = pose.tolist()
    back = -(a * x + d * y + g * z), -(b * x + e * y + h * z), -(c * x + f * y + i * z)
    return _matrix(a, d, g, back[0], b, e, h, back[1], c, f, i, back[2])


def apply(transform: Array, points: Vector) -> Array:
    return np.asarray(points) @ transform[:3, :3].T + transform[:3, 3]


def frame_along(direction: Vector, position: Vector = ORIGIN, x: Vector | None = None) -> Array:
    """A frame whose z is `direction` and whose x is `x` (else +X, else +Y) made perpendicular."""
    c, f, i = _unit(direction)
    u, v, w = _unit(x) if x is not None else (1, 0, 0) if abs(c) < math.cos(math.radians(1)) else (0, 1, 0)
    along = u * c + v * f + w * i
    a, d, g = _unit((u - c * along, v - f * along, w - i * along))
    b, e, h = f * g - i * d, i * a - c * g, c * d - f * a
    return _matrix(a, b, c, position[0], d, e, f, position[1], g, h, i, position[2])


def pointing_frame(transform: Array) -> Array:
    """The rigid frame at an affine transform's origin that keeps the direction of its z."""
    x, _, z, origin = transform[:3].T.tolist()
    return frame_along(z, origin, x)


def rigid_part(transform: Array) -> Array:
    """The rigid pose nearest to an affine transform; a mirror is taken to flip x."""
    rigid = transform * (-1, 1, 1, 1) + 0.0 if determinant(transform) < 0 else transform
    if _skew(rigid) <= 1e-14:
        return rigid
    left, _, right = np.linalg.svd(rigid[:3, :3])
    return affine(left @ right, transform[:3, 3])


def _skew(transform: Array) -> float:
    """How far its axes are from being perpendicular and of unit length."""
    (a, b, c, _), (d, e, f, _), (g, h, i, _), _ = transform.tolist()
    lengths = a * a + d * d + g * g - 1, b * b + e * e + h * h - 1, c * c + f * f + i * i - 1
    return max(map(abs, (*lengths, a * b + d * e + g * h, a * c + d * f + g * i, b * c + e * f + h * i)))


def is_rigid(transform: Array) -> bool:
    return bool(np.abs(rigid_part(transform) - transform).max() < 1e-6)


def gap(a: Array, b: Array) -> tuple[float, float]:
    """The distance and the angle between two poses."""
    *turn, offset = (a - b).T.tolist()
    chord = math.hypot(*turn[0], *turn[1], *turn[2]) / math.sqrt(8)
    return math.hypot(*offset), 2 * math.asin(min(chord, 1.0))
