"""On Windows, Blender 4's numpy makes integers of 32 bits unless it is told otherwise. That is simulated here."""

import numpy as np
import pytest
import trimesh

from linkwright.geometry.mesh import Mesh
from linkwright.geometry.solids import find_solids
from linkwright.geometry.triangle_tree import TriangleTree


@pytest.fixture(autouse=True)
def _narrow_integers(monkeypatch):
    def narrowed(function):
        def call(*arguments, **keywords):
            result = function(*arguments, **keywords)
            was_wide = any(getattr(argument, "dtype", None) == np.int64 for argument in arguments)
            if result.dtype == np.int64 and "dtype" not in keywords and not was_wide:
                return result.astype(np.int32)
            return result

        return call

    for name in ("arange", "cumsum"):
        monkeypatch.setattr(np, name, narrowed(getattr(np, name)))


def test_a_box_without_its_lid_is_open():
    box = trimesh.creation.box()
    walls = box.faces[box.face_normals[:, 2] < 0.5]
    assert not find_solids(Mesh(np.array(box.vertices), np.array(walls))).closed.any()


def test_a_tree_of_many_triangles_holds_them_all():
    places = np.arange(70_000)[:, None] * np.array([1.0, 0, 0])
    tree = TriangleTree(places[:, None] + np.eye(3) / 10)
    assert tree.are_near(places[::100], 0.2).all()
