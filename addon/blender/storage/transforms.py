"""Read and set the transforms of objects in float64."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from mathutils import Matrix

from ...geometry import pose
from ...geometry.pose import Array
from .numbers import LARGEST_FINITE, read_angle, read_float, read_floats

_AXES = {"X": pose.X, "Y": pose.Y, "Z": pose.Z}
_BLENDER_IDENTITY = Matrix.Identity(4)
_IN_PLACE_WITHIN = 1e-7  # relative: what float32 can tell
_DIGITS = 9  # rounding keeps float64's noise out of the numbers that Blender shows


class Transforms:
    """World matrices, composed from what is stored: Blender leaves those of hidden objects stale."""

    def __init__(self, depsgraph: Any = None) -> None:
        self._depsgraph = depsgraph
        self._worlds: dict[Any, Array] = {}
        self.shown_stretched: set[Any] = set()  # they keep their size, but Blender shows that only once they are moved

    def world(self, obj: Any) -> Array:
        # A loop, since a chain of parents can be longer than Python lets a function recurse.
        unknown = []
        while obj is not None and obj not in self._worlds:
            if moves_by_itself(obj):
                self._worlds[obj] = self._evaluated_world(obj)
                break
            unknown.append(obj)
            obj = obj.parent

        matrix = pose.IDENTITY if obj is None else self._worlds[obj]
        for child in reversed(unknown):
            if child.parent is not None:
                matrix = pose.compose(matrix, _parent_inverse(child))
            local = local_matrix(child)
            if matrix is pose.IDENTITY:
                matrix = local
            elif child.linkwright.keeps_size and _is_stretched(matrix):
                # Its place follows the parent's scale, and its shape does not.
                matrix = pose.affine((pose.rigid_part(matrix) @ local)[:3, :3], (matrix @ local)[:3, 3])
                self.shown_stretched.add(child)
            else:
                matrix = pose.compose(matrix, local)
            self._worlds[child] = matrix
        return matrix

    def inherited(self, obj: Any) -> Array:
        """The matrix that a child's own location, rotation and scale are relative to."""
        return self.world(obj.parent) @ np.array(obj.matrix_parent_inverse)

    def _evaluated_world(self, obj: Any) -> Array:
        if self._depsgraph:
            obj = obj.evaluated_get(self._depsgraph)
        return np.array(obj.matrix_world)

    def move(self, obj: Any, world: Array) -> None:
        """Put an object at a world matrix. Move parents before their children."""
        parent_world = pose.IDENTITY
        local_frame = pose.IDENTITY  # what the object's location and rotation are relative to
        if obj.parent is not None:
            parent_world = self.world(obj.parent)
            local_frame = self.inherited(obj)
        local = np.linalg.solve(local_frame, world)
        unscaled = local @ pose.scaling(1 / np.array(read_floats(obj.scale)))

        if obj.parent is not None and not pose.is_rigid(unscaled):
            # Under a stretched parent no rotation gives this; the parent inverse can hold any matrix.
            parent_inverse = np.linalg.solve(parent_world, world) @ np.linalg.inv(local_matrix(obj))
            obj.matrix_parent_inverse = Matrix(parent_inverse.tolist())
        elif _differ(local_frame @ local_matrix(obj), world):
            _set_local_matrix(obj, local, unscaled)
        self._worlds[obj] = world

    def reparent(self, obj: Any, parent: Any, world: Array) -> None:
        """Parent an object and put it at a world matrix, with its location along the parent's axes."""
        obj.parent = parent
        obj.linkwright.keeps_size = False  # `world` may hold a scale that is not the object's own
        if parent is not None:
            parent_world = self.world(parent)
            without_scale = np.linalg.solve(parent_world, pose.rigid_part(parent_world))
            obj.matrix_parent_inverse = Matrix(without_scale.round(_DIGITS).tolist())
        self.move(obj, world)


def _parent_inverse(obj: Any) -> Array:
    matrix = obj.matrix_parent_inverse
    return pose.IDENTITY if matrix == _BLENDER_IDENTITY else np.array(matrix)


def matrix_in_parent(obj: Any) -> Array | None:
    """A child's matrix in its parent's coordinates. None if that takes the world matrices of both."""
    if obj.linkwright.keeps_size or moves_by_itself(obj):
        return None
    return pose.compose(_parent_inverse(obj), local_matrix(obj))


def _is_stretched(matrix: Array) -> bool:
    """A mirror does not count: what is on a mirrored part is mirrored with it."""
    return not pose.is_rigid(matrix) and pose.determinant(matrix) > 0


def _differ(shown: Array, wanted: Array) -> bool:
    return bool(np.abs(shown - wanted).max() > _IN_PLACE_WITHIN * max(1.0, np.abs(wanted).max()))


def _set_local_matrix(obj: Any, local: Array, unscaled: Array) -> None:
    has_deltas = any(obj.delta_location) or any(obj.delta_rotation_euler)
    if obj.rotation_mode == "XYZ" and not has_deltas and pose.is_rigid(unscaled):
        # Blender would take the matrix apart in float32, and show 89.9999 degrees.
        obj.location = unscaled[:3, 3].round(_DIGITS)
        obj.rotation_euler = pose.to_rpy(unscaled).round(_DIGITS)
    else:
        obj.matrix_basis = Matrix(local.tolist())


def local_matrix(obj: Any) -> Array:
    """An object's own location, rotation and scale as a matrix."""
    mode = obj.rotation_mode
    location = obj.location[:]
    scale = obj.scale[:]
    if mode == "QUATERNION":
        rotation = obj.rotation_quaternion[:]
        is_plain_rotation = any(rotation) and obj.delta_rotation_quaternion[:] == (1, 0, 0, 0)
    else:
        rotation = obj.rotation_euler[:]
        is_plain_rotation = mode != "AXIS_ANGLE" and obj.delta_rotation_euler[:] == (0, 0, 0)
    is_finite = math.hypot(*rotation, *scale, *location) < LARGEST_FINITE
    has_deltas = obj.delta_location[:] != (0, 0, 0) or obj.delta_scale[:] != (1, 1, 1)
    if has_deltas or not is_plain_rotation or not is_finite:
        return np.array(obj.matrix_basis)  # these are rare, and Blender's own matrix covers them

    matrix = _rotation_and_scale(mode, rotation, scale)
    if matrix is pose.IDENTITY and location == (0, 0, 0):
        return matrix
    matrix = matrix.copy()
    matrix[0, 3], matrix[1, 3], matrix[2, 3] = map(read_float, location)
    return matrix


@lru_cache(maxsize=4096)
def _rotation_and_scale(mode: str, rotation: tuple[float, ...], scale: tuple[float, ...]) -> Array:
    if mode == "QUATERNION":
        matrix = pose.from_quaternion(read_floats(rotation))
    elif mode == "XYZ":
        matrix = pose.from_xyz_rpy(rpy=tuple(map(read_angle, rotation)))
    else:
        angles = dict(zip("XYZ", map(read_angle, rotation), strict=True))
        first, second, third = (pose.rotation(_AXES[axis], angles[axis]) for axis in mode)
        matrix = third @ second @ first
    if scale != (1, 1, 1):
        matrix = matrix * (*read_floats(scale), 1)
    return pose.IDENTITY if pose.is_identity(matrix) else matrix + 0.0


def moves_by_itself(obj: Any) -> bool:
    """Whether only Blender's evaluation can tell where the object is."""
    if obj.constraints or obj.animation_data or obj.rigid_body:
        return True
    parent = obj.parent
    return parent is not None and (obj.parent_type != "OBJECT" or parent.type == "CURVE")


def rigid_frame(obj: Any, world: Array) -> Array:
    """An object's frame without its scale. A mirrored axis is turned back, so the frame is the one shown."""
    if min(obj.scale[:]) < 0:
        world = world @ pose.scaling(np.sign(obj.scale))
    return pose.rigid_part(world)


def parents_first(objects: Any) -> list[Any]:
    """The objects in an order in which `Transforms.move` can take them."""
    depths: dict[Any, int] = {None: 0}
    for obj in objects:
        unknown = []
        ancestor = obj
        while ancestor not in depths:
            unknown.append(ancestor)
            ancestor = ancestor.parent
        for child in reversed(unknown):
            depths[child] = depths[child.parent] + 1
    return sorted(objects, key=depths.__getitem__)
