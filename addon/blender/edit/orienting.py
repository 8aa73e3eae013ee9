"""Bring a CAD import to its true size and to the robot's axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from ...geometry.pose import Array
from ...model.errors import InputError
from ..read.world_index import has_robot_role
from ..storage.transforms import Transforms, parents_first


def orient(objects: Sequence[Any], change: Array) -> None:
    """Scale and turn objects and their children about the world's origin, inside their meshes.

    Their own axes stay the world's, which matters for a chassis: its axes are the robot's.
    """
    affected = set(objects)
    for obj in objects:
        affected.update(obj.children_recursive)
    for obj in affected:
        is_linked = obj.library or (obj.data and obj.data.library)
        if is_linked or has_robot_role(obj):
            raise InputError(f"'{obj.name}' is linked, or already a part. Do this before you make parts of an import.")
        if obj.modifiers and not np.allclose(change, np.eye(4)):
            raise InputError(f"'{obj.name}' has modifiers, which would keep their lengths and axes. Apply them first.")

    before = Transforms()
    inverse_change = np.linalg.inv(change)  # the meshes take the change, so the objects' own axes give it back
    new_worlds = {obj: change @ before.world(obj) @ inverse_change for obj in affected}
    _transform_meshes(affected, change)
    after = Transforms()
    for obj in parents_first(affected):
        after.move(obj, new_worlds[obj])


def _transform_meshes(objects: set[Any], change: Array) -> None:
    users_by_data: dict[Any, list[Any]] = {}
    for obj in objects:
        if hasattr(obj.data, "transform"):
            users_by_data.setdefault(obj.data, []).append(obj)

    for data, users in users_by_data.items():
        is_used_elsewhere = data.users > len(users)
        if is_used_elsewhere:
            data = data.copy()
        data.transform(Matrix(change.tolist()), shape_keys=True)
        for obj in users:
            obj.data = data
