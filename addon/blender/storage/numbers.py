"""Blender's float32 numbers and transforms, in float64."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError

_AXES = {"X": pose.X, "Y": pose.Y, "Z": pose.Z}
_LARGEST = 1e31  # Blender stores infinity as its largest float32
_NO_DELTA = (0, 0, 0, 1, 1, 1)
_NO_INVERSE = Matrix.Identity(4)


class NotFiniteError(InputError):
    pass


def find_not_finite(data: Any, path: str = "") -> str | None:
    """The path of a stored number that `typed` refuses."""
    for each in (each for each in data.bl_rna.properties if each.is_runtime):
        value, found = getattr(data, each.identifier), None
        if each.type == "FLOAT" and not all(abs(number) < _LARGEST for number in np.ravel(value)):
            return str(path + each.identifier)
        for group in value if each.type == "COLLECTION" else [value]:
            if isinstance(group, bpy.types.PropertyGroup):
                found = found or find_not_finite(group, f"{path}{each.identifier}.")
        if found:
            return found
    return None


@lru_cache(maxsize=65536)
def typed(value: float) -> float:
    """The shortest decimal that gives this float32: 0.12, not 0.119999997."""
    if not abs(value) < _LARGEST:
        raise NotFiniteError("A number in the scene is not finite. Type it again.")
    return float(str(np.float32(value))) + 0.0


def typed_all(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(map(typed, values))


@lru_cache(maxsize=4096)
def angle(value: float) -> float:
    """Angles are typed in degrees, so one within a float32 step of a whole degree is that degree."""
    whole = math.radians(round(math.degrees(value))) if abs(value) < _LARGEST else 0.0
    return whole if abs(value - whole) <= 1.2e-7 * abs(whole) else typed(value)


def unit_scale(scene: Any) -> float:
    """Metres per Blender unit. Without a unit system Blender ignores the scale, and so do we."""
    return 1.0 if scene.unit_settings.system == "NONE" else typed(scene.unit_settings.scale_length)


@lru_cache(maxsize=4096)
def _turned_and_scaled(mode: str, turn: tuple[float, ...], scale: tuple[float, ...]) -> Array:
    if mode == "QUATERNION":
        matrix = pose.from_quaternion(typed_all(turn))
    elif mode == "XYZ":
        matrix = pose.from_xyz_rpy(rpy=tuple(map(angle, turn)))
    else:
        first, second, third = (pose.rotation(_AXES[axis], angle(turn["XYZ".index(axis)])) for axis in mode)
        matrix = third @ second @ first
    return matrix * (*typed_all(scale), 1) + 0.0


def basis_of(obj: Any) -> Array:
    """An object's own location, rotation and scale as a matrix."""
    mode, scale, location = obj.rotation_mode, obj.scale[:], obj.location[:]
    if mode == "QUATERNION":
        turn = obj.rotation_quaternion[:]
        plain = any(turn) and obj.delta_rotation_quaternion[:] == (1, 0, 0, 0)
    else:
        turn = obj.rotation_euler[:]
        plain = len(mode) == 3 and obj.delta_rotation_euler[:] == (0, 0, 0)
    # Axis-angle and delta transforms are rare; Blender's own matrix covers them.
    if not (
        plain
        and sum(map(abs, turn + scale + location)) < _LARGEST
        and (*obj.delta_location[:], *obj.delta_scale[:]) == _NO_DELTA
    ):
        return np.array(obj.matrix_basis)
    basis = _turned_and_scaled(mode, turn, scale).copy()
    basis[0, 3], basis[1, 3], basis[2, 3] = map(typed, location)
    return basis


def moves_by_itself(obj: Any) -> bool:
    """Whether only Blender's evaluation can tell where the object is."""
    parent = obj.parent
    odd_parent = parent is not None and (obj.parent_type != "OBJECT" or parent.type == "CURVE")
    return bool(obj.constraints or obj.animation_data or obj.rigid_body or odd_parent)


class Transforms:
    """World matrices, composed from what is stored: Blender leaves those of hidden objects stale."""

    def __init__(self, depsgraph: Any = None) -> None:
        self._depsgraph = depsgraph
        self._known: dict[Any, Array] = {}

    def world(self, obj: Any) -> Array:
        line = []
        while obj is not None and obj not in self._known:
            if moves_by_itself(obj):
                self._known[obj] = np.array(
                    (obj.evaluated_get(self._depsgraph) if self._depsgraph else obj).matrix_world
                )
                break
            line.append(obj)
            obj = obj.parent
        matrix = pose.IDENTITY if obj is None else self._known[obj]
        for child in reversed(line):
            if child.parent is not None and (inverse := child.matrix_parent_inverse) != _NO_INVERSE:
                matrix = matrix @ np.array(inverse)
            matrix = self._known[child] = basis_of(child) if matrix is pose.IDENTITY else matrix @ basis_of(child)
        return matrix

    def move(self, obj: Any, world: Array) -> None:
        """Put an object at a world matrix. Move parents before their children."""
        above = pose.IDENTITY if obj.parent is None else self.world(obj.parent)
        frame = above if obj.parent is None else above @ np.array(obj.matrix_parent_inverse)
        unscaled = np.linalg.solve(frame, world) @ pose.scaling(1 / np.array(typed_all(obj.scale)))
        if obj.parent is not None and not pose.is_rigid(unscaled):
            # Under a stretched parent no rotation gives this; the parent inverse can hold any matrix.
            obj.matrix_parent_inverse = Matrix((np.linalg.solve(above, world) @ np.linalg.inv(basis_of(obj))).tolist())
        elif np.abs(frame @ basis_of(obj) - world).max() > 1e-7 * max(1.0, np.abs(world).max()):
            if (
                obj.rotation_mode == "XYZ"
                and pose.is_rigid(unscaled)
                and not any((*obj.delta_location, *obj.delta_rotation_euler))
            ):
                obj.location, obj.rotation_euler = unscaled[:3, 3].round(9), pose.to_rpy(unscaled).round(9)
            else:
                obj.matrix_basis = Matrix(np.linalg.solve(frame, world).tolist())
        self._known[obj] = world

    def adopt(self, obj: Any, parent: Any, world: Array) -> None:
        """Parent an object and put it at a world matrix, with its location along the parent's axes."""
        obj.parent = parent
        if parent is not None:
            above = self.world(parent)
            obj.matrix_parent_inverse = Matrix(np.linalg.solve(above, pose.rigid_part(above)).round(9).tolist())
        self.move(obj, world)


def rigid_frame(obj: Any, world: Array) -> Array:
    """An object's frame without its scale; a mirrored axis is turned back, so the frame is the one shown."""
    if min(obj.scale[:]) < 0:
        world = world @ pose.scaling(np.sign(obj.scale))
    return pose.rigid_part(world)
