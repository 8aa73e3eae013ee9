"""Rigid poses and affine transforms as 4x4 float64 matrices.

On a few numbers, plain floats are several times as quick as numpy, so many functions here unpack their arrays.
`r01` is then the entry in row 0 and column 1. Adding 0.0 turns -0.0 into 0.0.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = Sequence[float] | Array


def _constant(values: Vector) -> Array:
    array = np.array(values, dtype=float)
    array.setflags(write=False)
    return array


IDENTITY = _constant(np.eye(4))
X = _constant((1, 0, 0))
Y = _constant((0, 1, 0))
Z = _constant((0, 0, 1))
ORIGIN = _constant((0, 0, 0))

_IDENTITY_ROWS = IDENTITY.tolist()
_IDENTITY_BYTES = IDENTITY.tobytes()
_COS_ONE_DEGREE = math.cos(math.radians(1))
_NOISE = 1e-12  # a sine or cosine this small counts as zero


def unit(vector: Vector) -> Array:
    """The vector scaled to length 1; NaN for a zero vector."""
    return np.array(_unit(vector))


def _unit(vector: Vector) -> list[float]:
    if isinstance(vector, np.ndarray):
        vector = vector.tolist()
    length = math.hypot(*vector)
    if length == 0:
        length = math.nan
    return [component / length for component in vector]


def cross(a: Vector, b: Vector) -> Array:
    """The cross product of two vectors, or of the columns of two arrays.

    `np.cross` takes twenty times as long on a single pair.
    """
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def triple(a: Vector, b: Vector, c: Vector) -> float:
    """The scalar triple product: the signed volume that three vectors span."""
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0])


def determinant(transform: Array) -> float:
    """The factor by which a transform scales volumes; negative for a mirror."""
    if transform is IDENTITY:
        return 1.0
    return triple(*transform.tolist()[:3])


def is_identity(transform: Array, within: float = 0.0) -> bool:
    if transform is IDENTITY or transform.tolist() == _IDENTITY_ROWS:
        return True
    return within > 0 and bool(np.abs(transform - IDENTITY).max() < within)


def is_unturned(transform: Array) -> bool:
    """Whether the transform is a pure translation."""
    if transform is IDENTITY:
        return True
    (r00, r01, r02, _), (r10, r11, r12, _), (r20, r21, r22, _), _ = transform.tolist()
    return bool(r00 == r11 == r22 == 1) and not (r01 or r02 or r10 or r12 or r20 or r21)


def fingerprint(transform: Array) -> bytes:
    """A key that transforms share if they differ only by rounding. That of the identity is empty."""
    if is_identity(transform):
        return b""
    key = (transform.round(9) + 0.0).tobytes()
    if key == _IDENTITY_BYTES:
        return b""
    return key


def angle_between(a: Vector, b: Vector) -> float:
    return math.atan2(math.hypot(*cross(a, b)), float(np.dot(a, b)))


def _from_rows(row0: tuple[float, ...], row1: tuple[float, ...], row2: tuple[float, ...]) -> Array:
    """A transform from its top three rows. numpy reads a flat tuple more quickly than a nested one."""
    return np.array(row0 + row1 + row2 + (0.0, 0.0, 0.0, 1.0)).reshape(4, 4)


def affine(linear: Array, offset: Vector = ORIGIN) -> Array:
    """The transform with a 3x3 linear part and a translation."""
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
    half_angle = angle / 2
    x, y, z = unit(axis) * math.sin(half_angle)
    return from_quaternion((math.cos(half_angle), x, y, z))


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
    (r00, r01, r02), (r10, r11, r12), (r20, r21, r22) = pose[:3, :3].tolist()
    # This is 4 q q^T, so each row is a multiple of the quaternion. The largest row is the most precise.
    products = [
        [1 + r00 + r11 + r22, r21 - r12, r02 - r20, r10 - r01],
        [r21 - r12, 1 + r00 - r11 - r22, r01 + r10, r02 + r20],
        [r02 - r20, r01 + r10, 1 - r00 + r11 - r22, r12 + r21],
        [r10 - r01, r02 + r20, r12 + r21, 1 - r00 - r11 + r22],
    ]
    largest = max(range(4), key=lambda row: products[row][row])
    quaternion = unit(products[largest])
    if quaternion[0] < -_NOISE:
        return -quaternion
    return quaternion


def to_rotation_vector(pose: Array) -> Array:
    """The rotation as its axis times its angle."""
    quaternion = to_quaternion(pose)
    vector_part = quaternion[1:]
    half_sine = math.hypot(*vector_part)
    if half_sine > _NOISE:
        angle = 2 * math.atan2(half_sine, quaternion[0])
        return vector_part * (angle / half_sine)
    return vector_part * 2.0


def from_xyz_rpy(xyz: Vector = ORIGIN, rpy: Vector = ORIGIN) -> Array:
    """URDF's convention: roll, pitch and yaw about the fixed X, Y and Z axes."""
    cr, cp, cy = map(math.cos, rpy)
    sr, sp, sy = map(math.sin, rpy)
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
    rounded = pose[:3, :3].round(13) + 0.0
    (r00, r01, r02), (r10, r11, r12), (r20, _, _) = rounded.tolist()
    cos_pitch = math.hypot(r00, r10)
    pitch = math.atan2(-r20, cos_pitch)
    yaw = 0.0
    if cos_pitch > _NOISE:
        yaw = math.atan2(r10, r00)

    # Roll is taken after undoing the yaw, so it absorbs the yaw's noise near a pitch of 90 degrees.
    cos_yaw = math.cos(yaw)
    sin_yaw = math.sin(yaw)
    sin_roll = round(sin_yaw * r02 - cos_yaw * r12, 13) + 0.0
    cos_roll = cos_yaw * r11 - sin_yaw * r01
    return np.array([math.atan2(sin_roll, cos_roll), pitch, yaw])


def invert(pose: Array) -> Array:
    """The inverse of a rigid pose."""
    if pose is IDENTITY:
        return pose
    (r00, r01, r02, x), (r10, r11, r12, y), (r20, r21, r22, z), _ = pose.tolist()
    return _from_rows(
        (r00, r10, r20, -(r00 * x + r10 * y + r20 * z)),
        (r01, r11, r21, -(r01 * x + r11 * y + r21 * z)),
        (r02, r12, r22, -(r02 * x + r12 * y + r22 * z)),
    )


def compose(outer: Array, inner: Array) -> Array:
    """`outer @ inner`, for what runs once for every part. It is quicker, and IDENTITY stays that very object."""
    if outer is IDENTITY:
        return inner
    if inner is IDENTITY:
        return outer
    return outer.dot(inner)


def apply(transform: Array, points: Vector) -> Array:
    """Transform one point, or rows of points."""
    return np.asarray(points) @ transform[:3, :3].T + transform[:3, 3]


def frame_along(direction: Vector, position: Vector = ORIGIN, x: Vector | None = None) -> Array:
    """A frame whose z axis is `direction`, and whose x axis is `x` made perpendicular to that.

    By default `x` is +X, or +Y if the direction is within a degree of the X axis.
    """
    z0, z1, z2 = _unit(direction)
    if x is not None:
        x_hint = _unit(x)
    elif abs(z0) < _COS_ONE_DEGREE:
        x_hint = [1, 0, 0]
    else:
        x_hint = [0, 1, 0]
    x0, x1, x2 = x_hint
    along_z = x0 * z0 + x1 * z1 + x2 * z2
    x0, x1, x2 = _unit((x0 - z0 * along_z, x1 - z1 * along_z, x2 - z2 * along_z))
    # The y axis, in the second column, is z cross x.
    return _from_rows(
        (x0, z1 * x2 - z2 * x1, z0, position[0]),
        (x1, z2 * x0 - z0 * x2, z1, position[1]),
        (x2, z0 * x1 - z1 * x0, z2, position[2]),
    )


def pointing_frame(transform: Array) -> Array:
    """The rigid frame at an affine transform's origin that keeps the direction of its z axis."""
    if is_unturned(transform):
        return transform
    x_axis, _, z_axis, origin = transform[:3].T.tolist()
    return frame_along(z_axis, origin, x_axis)


def rigid_part(transform: Array) -> Array:
    """The rigid pose nearest to an affine transform. A mirror is taken to flip x."""
    if is_unturned(transform):
        return transform
    unmirrored = transform
    if determinant(transform) < 0:
        unmirrored = transform * (-1, 1, 1, 1) + 0.0
    if _orthonormality_error(unmirrored) <= 1e-14:
        return unmirrored
    left, _, right = np.linalg.svd(unmirrored[:3, :3])
    return affine(left @ right, transform[:3, 3])


def _orthonormality_error(transform: Array) -> float:
    """How far the transform's axes are from being of unit length and perpendicular."""
    (x0, y0, z0, _), (x1, y1, z1, _), (x2, y2, z2, _), _ = transform.tolist()
    return max(
        abs(x0 * x0 + x1 * x1 + x2 * x2 - 1),
        abs(y0 * y0 + y1 * y1 + y2 * y2 - 1),
        abs(z0 * z0 + z1 * z1 + z2 * z2 - 1),
        abs(x0 * y0 + x1 * y1 + x2 * y2),
        abs(x0 * z0 + x1 * z1 + x2 * z2),
        abs(y0 * z0 + y1 * z1 + y2 * z2),
    )


def is_rigid(transform: Array) -> bool:
    if _orthonormality_error(transform) < 1e-7 and determinant(transform) > 0:  # it saves a decomposition
        return True
    return bool(np.abs(rigid_part(transform) - transform).max() < 1e-6)


def gap(a: Array, b: Array) -> tuple[float, float]:
    """The distance and the angle between two poses."""
    x_change, y_change, z_change, offset = (a - b).T.tolist()
    # The difference of two rotation matrices has a Frobenius norm of sqrt(8) sin(angle / 2).
    half_sine = math.hypot(*x_change, *y_change, *z_change) / math.sqrt(8)
    return math.hypot(*offset), 2 * math.asin(min(half_sine, 1.0))
