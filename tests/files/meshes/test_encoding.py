"""The shortcuts that the STL and OBJ writers take change nothing that a reader sees."""

import io

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.files.meshes.obj import encode_obj
from linkwright.files.meshes.stl import StlBatch
from linkwright.geometry.mesh import Mesh


def test_each_stl_of_a_batch_has_its_own_triangles_in_any_order_and_more_than_once():
    shapes = [trimesh.creation.box((1, 2, 3)), trimesh.creation.icosphere(1), trimesh.creation.cone(1, 2)]
    batch = StlBatch()
    encoders = [batch.add(Mesh(np.array(shape.vertices), np.array(shape.faces))) for shape in shapes]
    for index in (2, 0, 1, 0):
        read = trimesh.exchange.stl.load_stl(io.BytesIO(encoders[index]()))
        assert_allclose(read["vertices"].reshape(-1, 3, 3), shapes[index].triangles, atol=1e-6)
        assert_allclose(read["face_normals"], shapes[index].face_normals, atol=1e-6)


@pytest.mark.parametrize("flat_share", [0, 0.3, 1])
def test_each_corner_of_an_obj_has_its_normal_and_none_is_listed_twice(flat_share):
    ball = trimesh.creation.icosphere(2)
    normals = np.array(ball.triangles)
    is_flat = np.random.default_rng(0).random(len(normals)) < flat_share
    normals[is_flat] = ball.face_normals[is_flat, None]

    text = encode_obj(Mesh(np.array(ball.vertices), np.array(ball.faces), normals=normals)).decode()
    rows = [line.split() for line in text.splitlines()]
    listed = np.array([row[1:] for row in rows if row[0] == "vn"], dtype=float)
    indices = [[int(corner.split("/")[2]) - 1 for corner in row[1:]] for row in rows if row[0] == "f"]
    assert_allclose(listed[indices], normals, atol=1e-6)
    assert len(listed) == is_flat.sum() + len(np.unique(ball.faces[~is_flat]))
