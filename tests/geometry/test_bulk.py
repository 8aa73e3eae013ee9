"""What is done in bulk, for big meshes and for many small ones, against trimesh and closed forms."""

import math
import threading

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.files.meshes.stl import decode_stl
from linkwright.geometry.bulk import in_threads, sorted_with_order
from linkwright.geometry.inertia import Inertia, combine, combine_moved
from linkwright.geometry.mesh import Mesh
from linkwright.geometry.solids import analyse_together, find_solids
from tests.support.big import halved, torus
from tests.support.oracle import frame
from tests.support.scenes import box


def inverted(shape):
    return trimesh.Trimesh(shape.vertices, shape.faces[:, ::-1], process=False)


def shuffled(shape, seed):
    return Mesh(np.array(shape.vertices), np.random.RandomState(seed).permutation(shape.faces))


def test_meshes_of_every_sort_in_one_batch():
    join = trimesh.util.concatenate
    volumes = [
        (box(), 1),
        (inverted(box((1, 2, 3))), 6),
        (trimesh.Trimesh(box().vertices, box().faces[1:], process=False), 0),
        (join(box(), box((2, 1, 1), (5, 0, 0))), 3),
        (join(box((2, 2, 2)), inverted(box())), 7),
        (join(box(), inverted(box(at=(5, 0, 0)))), 2),
        (box(at=(1e4, 0, 0)), 1),
    ] * 300
    meshes = [shuffled(shape, seed) for seed, (shape, _) in enumerate(volumes)]
    analyse_together(meshes)
    for mesh, (_, volume) in zip(meshes, volumes, strict=True):
        found = find_solids(mesh)
        assert sum(solid.inertia.mass for solid in found.solids) == pytest.approx(volume, rel=1e-9)
        wound = mesh.flipped(found.inside_out)
        assert found.closed.all() == bool(volume)
        assert not volume or trimesh.Trimesh(wound.vertices, wound.triangles).volume == pytest.approx(volume)


@pytest.mark.parametrize("in_order", [True, False])
def test_shells_that_span_several_runs_match_trimesh(in_order):
    rings = []
    for k, around in enumerate((300, 7, 411)):
        vertices, quads = torus(around, 100, 0.1 + 0.1 * k)
        rings.append(trimesh.Trimesh(vertices + (k, 2 * k, 0), halved(quads), process=False))
    whole = trimesh.util.concatenate(rings)
    mesh = Mesh(np.array(whole.vertices), np.array(whole.faces)) if in_order else shuffled(whole, 0)
    solids = [solid.inertia for solid in find_solids(mesh).solids]
    assert_allclose(sorted(solid.mass for solid in solids), sorted(ring.volume for ring in rings), rtol=1e-9)
    assert_allclose(combine(solids).tensor, whole.moment_inertia, atol=1e-9)
    assert rings[2].volume == pytest.approx(2 * math.pi**2 * 0.3 * 0.09**2, rel=1e-3)


def test_an_stl_file_keeps_its_triangles_and_shares_each_vertex():
    ball = trimesh.creation.icosphere(5)
    corners = ball.triangles.copy()
    corners[::2][corners[::2] == 0] = -0.0
    mesh = decode_stl(trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners), process=False).export(file_type="stl"))
    assert len(mesh.vertices) == len(ball.vertices)
    assert np.array_equal(mesh.corners, ball.triangles.astype(np.float32))


def test_inertias_that_are_moved_and_summed_at_once_match_trimesh():
    shapes = [box((1, 2, 3), at=(1, 0, 0)), trimesh.creation.cone(1, 2)]
    frames = [frame((1, 2, 3), (0.3, 0.4, 0.5)), frame((-4, 0, 1), (1, 0, 2))]
    inertias = [Inertia.from_tensor(shape.mass, shape.center_mass, shape.moment_inertia) for shape in shapes]
    whole = trimesh.util.concatenate([shape.apply_transform(to) for shape, to in zip(shapes, frames, strict=True)])
    total = combine_moved(inertias, frames)
    assert total.mass == pytest.approx(whole.mass)
    assert_allclose(total.centre, whole.center_mass)
    assert_allclose(total.tensor, whole.moment_inertia)


@pytest.mark.parametrize("are_in_runs", [False, True])
@pytest.mark.parametrize("largest", [10, 2**62])
def test_the_order_is_stable_whether_or_not_it_fits_beside_the_keys(largest, are_in_runs):
    keys = np.random.RandomState(0).choice([0, 3, largest], 1000)
    assert sorted_with_order(keys, are_in_runs)[1].tolist() == sorted(range(1000), key=keys.__getitem__)


def test_threads_keep_the_order_and_end_after_an_error():
    before = set(threading.enumerate())
    assert list(in_threads(abs, range(-50, 0))) == list(range(50, 0, -1))
    with pytest.raises(ZeroDivisionError):
        list(in_threads(lambda number: 1 / number, range(-20, 20)))
    assert set(threading.enumerate()) <= before


def test_only_a_lone_item_may_start_threads_of_its_own():
    def stays_in_its_thread(_):
        return set(in_threads(lambda _: threading.current_thread(), range(3))) == {threading.current_thread()}

    assert list(in_threads(stays_in_its_thread, range(2))) == [True, True]
    assert list(in_threads(stays_in_its_thread, range(1))) == [False]
