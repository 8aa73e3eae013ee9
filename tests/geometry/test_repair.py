"""Seeded damage to shapes whose mass and inertia have closed forms."""

import itertools

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.files.meshes.stl import decode_stl
from linkwright.geometry.inertia import combine
from linkwright.geometry.mesh import Mesh, concatenate, from_corners
from linkwright.geometry.solids import find_solids

TURN = trimesh.transformations.euler_matrix(0.3, 0.5, 0.7)[:3, :3]
GRID = list(itertools.product((-1, 0, 1), repeat=3))
# Each shape is cubes, as (side, centre). A negative side is a cavity.
SHAPES = {
    "cube": [(1, (0, 0, 0))],
    "face": [(1, (0, 0, 0)), (1, (1, 0, 0))],
    "edge": [(1, (0, 0, 0)), (1, (1, 1, 0))],
    "step": [(2, (0, 0, 0)), (1, (1.5, 0.5, 0.5))],
    "cavity": [(3, (0, 0, 0)), (-1, (0.5, 0, 0))],
    "island": [(4, (0, 0, 0)), (-2, (0.5, 0, 0)), (1, (0.5, 0.25, 0))],
    "block": [(1, at) for at in GRID],
    "hollow block": [(1, at) for at in GRID if any(at)],
}


def cube(side=1, at=(0, 0, 0)):
    shape = trimesh.creation.box().subdivide()
    return Mesh(shape.vertices * side + at, np.array(shape.faces))  # a negative side turns it inside out


def some(mesh, random, share):
    return random.rand(len(mesh.triangles)) < share


def with_triangles(mesh, triangles):
    return Mesh(mesh.vertices, triangles)


def welded(mesh, random):
    return from_corners(mesh.corners)


def doubled(mesh, random):
    return with_triangles(mesh, np.vstack([mesh.triangles, mesh.triangles[some(mesh, random, 0.1)]]))


def backed(mesh, random):
    return with_triangles(mesh, np.vstack([mesh.triangles, mesh.triangles[some(mesh, random, 0.1), ::-1]]))


def all_doubled(mesh, random):
    return with_triangles(mesh, np.vstack([mesh.triangles, mesh.triangles]))


def flipped(mesh, random):
    return mesh.flipped(some(mesh, random, 0.1))


def unwelded(mesh, random, share=0.35):
    which = some(mesh, random, share)
    loose = mesh.corners[which].reshape(-1, 3)
    return concatenate(
        [with_triangles(mesh, mesh.triangles[~which]), Mesh(loose, np.arange(len(loose)).reshape(-1, 3))]
    )


def seamed(mesh, random):
    mesh = unwelded(mesh, random)
    return Mesh(mesh.vertices + random.uniform(-2e-6, 2e-6, mesh.vertices.shape), mesh.triangles)


def t_junctions(mesh, random):
    which = some(mesh, random, 0.2)
    a, b, c = mesh.triangles[which].T
    share = random.uniform(0.2, 0.8, (len(a), 1))
    new = len(mesh.vertices) + np.arange(len(a))
    vertices = np.vstack([mesh.vertices, mesh.vertices[a] * share + mesh.vertices[b] * (1 - share)])
    return Mesh(vertices, np.vstack([mesh.triangles[~which], np.c_[a, new, c], np.c_[new, b, c]]))


DAMAGES = [
    *[[damage] for damage in (doubled, backed, all_doubled, flipped, unwelded, seamed, t_junctions)],
    [doubled, backed, flipped, unwelded],
    [t_junctions, flipped, seamed],
    [all_doubled, seamed],
    [t_junctions, doubled, backed, flipped, seamed],
]


def shuffled(mesh, random):
    order = random.permutation(len(mesh.vertices))
    triangles = np.argsort(order)[random.permutation(mesh.triangles)]
    turns = (np.arange(3) + random.randint(3, size=(len(triangles), 1))) % 3
    return Mesh(mesh.vertices[order], np.take_along_axis(triangles, turns, axis=1))


def weighed(mesh):
    return combine(solid.inertia for solid in find_solids(mesh).solids)


def volume(mesh):
    return sum(solid.inertia.mass for solid in find_solids(mesh).solids)


def assert_weighs_as(mesh, cubes, tolerance=1e-4):
    sides = np.array([side for side, _ in cubes], dtype=float)
    centres = np.array([at for _, at in cubes], dtype=float)
    masses = sides**3
    centre = masses @ centres / masses.sum()
    spread = np.eye(3) * (masses * sides**2).sum() / 12 + ((centres - centre).T * masses) @ (centres - centre)
    assert volume(mesh) == pytest.approx(masses.sum(), rel=tolerance)
    assert_allclose(weighed(mesh).centre, centre, atol=tolerance)
    assert_allclose(weighed(mesh).spread, spread, atol=tolerance * spread.max())
    assert find_solids(mesh).closed.all()


def damaged(mesh, damages, random):
    for damage in damages:
        mesh = damage(mesh, random)
    return shuffled(mesh, random)


def names(damages):
    return "+".join(damage.__name__ for damage in damages)


@pytest.mark.parametrize("damages", DAMAGES, ids=names)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_damaged_shape_keeps_its_mass_and_inertia(shape, damages):
    whole = concatenate([cube(*one) for one in SHAPES[shape]])
    for seed, first in enumerate([[], [welded]]):
        assert_weighs_as(damaged(whole, first + damages, np.random.RandomState(seed)), SHAPES[shape])


@pytest.mark.parametrize("damages", DAMAGES, ids=names)
def test_no_damage_closes_a_real_hole(damages):
    for seed in range(3):
        random = np.random.RandomState(seed)
        whole = cube()
        mesh = damaged(with_triangles(whole, random.permutation(whole.triangles)[1:]), damages, random)
        assert not find_solids(mesh).solids and not find_solids(mesh).closed.any()


@pytest.mark.parametrize("first", [[], [welded], [seamed]], ids=names)
@pytest.mark.parametrize("step", [1, -1], ids=["same way", "opposite way"])
@pytest.mark.parametrize("shape", ["cube", "cavity", "edge"])
def test_a_copy_of_the_whole_mesh_counts_once(shape, step, first):
    whole = concatenate([cube(*one) for one in SHAPES[shape]])
    both = concatenate([whole, with_triangles(whole, whole.triangles[:, ::step])])
    assert_weighs_as(damaged(both, first, np.random.RandomState(0)), SHAPES[shape])


@pytest.mark.parametrize("first", [[], [welded]], ids=names)
@pytest.mark.parametrize("step", [1, -1], ids=["same way", "opposite way"])
@pytest.mark.parametrize("count", [1, 6])
def test_a_doubled_square_with_the_other_diagonal_counts_once(count, step, first):
    points = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    whole = Mesh(points, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
    doubles = Mesh(points, quads[:count, [1, 2, 3, 1, 3, 0]].reshape(-1, 3)[:, ::step])
    assert_weighs_as(damaged(concatenate([whole, doubles]), first, np.random.RandomState(0)), SHAPES["cube"])


@pytest.mark.parametrize("first", [[], [welded]], ids=names)
def test_an_insert_that_fills_its_cavity_is_no_double(first):
    cubes = [(3, (0, 0, 0)), (-1, (0.5, 0, 0)), (1, (0.5, 0, 0))]
    assert_weighs_as(damaged(concatenate([cube(*one) for one in cubes]), first, np.random.RandomState(0)), cubes)


def test_a_turned_cube_with_the_same_centre_and_inertia_is_no_copy():
    assert volume(concatenate([cube(), Mesh(cube().vertices @ TURN, cube().triangles)])) == pytest.approx(2)


def test_seams_of_a_tenth_of_a_micrometre_close_on_a_small_part():
    random = np.random.RandomState(0)
    mesh = unwelded(cube(0.005), random, share=1)
    mesh = Mesh(mesh.vertices + random.uniform(-1e-7, 1e-7, mesh.vertices.shape), mesh.triangles)
    assert volume(mesh) == pytest.approx(0.005**3, rel=2e-4)


@pytest.mark.parametrize("seed", range(3))
def test_float32_far_from_the_origin(seed):
    random = np.random.RandomState(seed)
    mesh = damaged(cube(0.1), [t_junctions, doubled, flipped, unwelded], random)
    vertices = mesh.vertices @ TURN + (100, -70, 30) + random.uniform(-4e-6, 4e-6, mesh.vertices.shape)
    mesh = Mesh(vertices.astype(np.float32).astype(float), mesh.triangles)
    assert volume(mesh) == pytest.approx(1e-3, rel=1e-3) and find_solids(mesh).closed.all()


def test_a_slit_of_a_thousandth_is_open():
    whole = cube()
    is_lid = whole.corners[:, :, 2].min(axis=1) == 0.5
    lid = whole.subset(is_lid)
    assert not find_solids(
        concatenate([whole.subset(~is_lid), Mesh(lid.vertices + (0, 0, 1e-3), lid.triangles)])
    ).solids


def test_a_finely_divided_rim_is_not_pulled_shut():
    count = 2000
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    vertices = np.vstack([np.c_[0.01 * np.cos(angles), 0.01 * np.sin(angles), np.zeros(count)], [0, 0, 1]])
    around = np.arange(count)
    assert not find_solids(Mesh(vertices, np.c_[around, np.roll(around, -1), np.full(count, count)])).closed.any()


@pytest.mark.parametrize("first", [[], [welded], [seamed]], ids=names)
def test_a_bowl_with_a_front_and_a_back_is_open(first):
    bowl = cube().subset(cube().corners[:, :, 2].min(axis=1) < 0.5)
    both = concatenate([bowl, with_triangles(bowl, bowl.triangles[:, ::-1])])
    assert not find_solids(damaged(both, first, np.random.RandomState(0))).closed.any()


def test_a_cavity_with_half_its_faces_flipped_is_a_cavity_in_any_order():
    mesh = concatenate([cube(3), cube(-1).flipped(np.arange(48) % 2 == 0)])
    for seed in range(8):
        assert volume(shuffled(mesh, np.random.RandomState(seed))) == pytest.approx(26)


def test_makers_meshes_weigh_the_same_damaged_and_in_any_order(corpus):
    random = np.random.RandomState(0)
    for name in ("so101/assets/motor_holder_so101_base_v1.stl", "turtlebot3_burger/lds.stl"):
        mesh = decode_stl((corpus / name).read_bytes())
        assert volume(shuffled(mesh, random)) == pytest.approx(volume(mesh), rel=1e-9)
        assert volume(damaged(mesh, [doubled, backed, flipped, unwelded], random)) == pytest.approx(
            volume(mesh), rel=1e-5
        )


def test_a_fold_weighs_nothing():
    """Decimation leaves these: a flap with a front and a back."""
    whole = cube()
    (a, b, c), tip = whole.triangles[0], len(whole.vertices)
    vertices = np.vstack([whole.vertices, whole.corners[0].mean(axis=0) * 1.2])
    mesh = Mesh(vertices, np.vstack([whole.triangles, [[a, b, tip], [b, a, tip], [b, c, tip], [c, b, tip]]]))
    assert volume(shuffled(mesh, np.random.RandomState(0))) == pytest.approx(1)


def test_triangles_that_weld_to_nothing_are_open():
    specks = concatenate([Mesh(np.eye(3) * 1e-9 + at, np.array([[0, 1, 2]])) for at in (0, 1)])
    assert not find_solids(specks).closed.any()
    assert volume(concatenate([cube(), specks])) == pytest.approx(1)


def test_a_small_open_surface_far_from_a_solid_is_open():
    sheet = Mesh(np.eye(3) * 1e-3 + 100, np.array([[0, 1, 2]]))
    assert (~find_solids(concatenate([cube(), sheet])).closed).sum() == 1
