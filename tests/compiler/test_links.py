"""Mass, collision shapes, frames, merging and self-contact."""

import math
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from lxml import etree
from numpy.testing import assert_allclose

from linkwright.model.errors import InputError
from tests.support.oracle import frame
from tests.support.programs import STARTERS, cube, errors, exported, findings, program
from tests.support.readers import Mjcf, Urdf, bounds

SHEET = trimesh.Trimesh([[0, 0, 1], [1, 0, 1], [0, 1, 1]], [[0, 1, 2]])


def one_mesh(shape, more="density = 500", **options):
    shape.export("shape.stl")
    return exported(program(f'Component a(mesh = "shape.stl", grounded = true, {more})'), **options)


def one_part(text, **options):
    Path("parts").mkdir(exist_ok=True)
    Path("parts/thing.yaml").write_text(f"kind: Component\n{text}")
    return exported(program('Library(path = "parts")', 'Component a(ref = "thing", grounded = true)'), **options)


@pytest.mark.parametrize(("stated", "mass"), [("", 1), ("density = 2700", 2.7), ("density = 2700, mass = 4", 4)])
def test_mass_overrides_density_which_overrides_the_default(stated, mass):
    path, report = one_mesh(trimesh.creation.box((100, 100, 100)), f'unit = "mm", {stated}')
    assert_allclose(Urdf(path).inertia("a"), np.eye(3) * mass * 0.01 / 6, atol=1e-12)
    assert_allclose(Urdf(path).mesh("a").extents, 0.1, rtol=1e-6)
    assert ("mass.density_stated" in findings(report)) == (not stated)


def test_a_stated_centre_and_inertia_override_the_mesh():
    stated = "mass = 2, com = (0.01, 0, 0), inertia = (0.3, 0.4, 0.5, 0.01, 0.02, 0.03)"
    expected = [[0.3, 0.01, 0.02], [0.01, 0.4, 0.03], [0.02, 0.03, 0.5]]
    urdf = Urdf(one_mesh(trimesh.creation.box(), stated)[0])
    assert_allclose(urdf.inertia("a"), expected)
    assert_allclose(urdf.centre("a"), (0.01, 0, 0))
    assert_allclose(Mjcf(one_mesh(trimesh.creation.box(), stated, out="o/r.xml")[0]).inertia("a"), expected, rtol=1e-9)


def test_an_inertia_that_no_body_has_is_refused():
    assert "mass.inertia_possible" in errors(program(cube("a", "inertia = (1, 1, 3, 0, 0, 0)")))


def test_a_mesh_in_the_wrong_unit_warns():
    assert 'unit = "mm"' in findings(one_mesh(trimesh.creation.box((100, 100, 100)))[1])["assembly.plausible_size"]


def test_open_surfaces_are_drawn_but_neither_weigh_nor_collide():
    path, report = one_mesh(trimesh.util.concatenate([trimesh.creation.box(), SHEET]))
    urdf = Urdf(path)
    assert report["files"] == ["robot-a.stl", "robot-a-collision.stl", "robot.urdf"]
    assert (len(urdf.mesh("a").faces), len(urdf.mesh("a", "collisions").faces), urdf.mass("a")) == (13, 12, 500)
    assert "shape.stl" in findings(report)["mass.closed_solids"]


def test_a_component_of_surfaces_alone_gets_a_token_mass():
    urdf = Urdf(one_mesh(SHEET)[0])
    assert urdf.mass("a") == 1e-6 and not urdf.links["a"].collisions
    assert len(Mjcf(one_mesh(SHEET, out="o/r.xml")[0]).points("a")) >= 3


def test_open_surfaces_with_a_mass_take_their_hull():
    tub = trimesh.creation.box()
    tub.update_faces(tub.face_normals[:, 2] < 0.5)
    path, report = one_mesh(tub, "mass = 6")
    assert_allclose(Urdf(path).inertia("a"), np.eye(3), atol=1e-9)
    assert (
        Urdf(path).mesh("a", "collisions").volume == pytest.approx(1)
        and "hull" in findings(report)["mass.closed_solids"]
    )
    assert Mjcf(one_mesh(SHEET, "mass = 6", out="o/r.xml")[0]).model.body("a").mass == 6


def test_bodies_may_be_visual_only_or_collision_only():
    path, _ = one_part(
        """density_kg_m3: 1000
bodies:
  - {box: [0.1, 0.1, 0.1], role: visual, color: [1, 0, 0]}
  - {box: [0.1, 0.1, 0.1], pos: [1, 0, 0], role: visual, color: [0, 1, 0], density_kg_m3: 3000}
  - {sphere: {radius_m: 2}, role: collision}"""
    )
    urdf = Urdf(path)
    assert_allclose([urdf.mass("a"), *urdf.centre("a")], (4, 0.75, 0, 0))
    assert_allclose(urdf.mesh("a").extents, (1.1, 0.1, 0.1), rtol=1e-6)
    assert [shape.geometry.sphere.radius for shape in urdf.links["a"].collisions] == [2]
    assert_allclose(urdf.links["a"].visuals[0].material.color.rgba, (1, 0, 0, 1))


TILT = frame((0.1, 0.2, 0.3), (0.3, 0.5, 0.7))
SOLIDS = {
    "box": (trimesh.creation.box((0.1, 0.2, 0.3)), 6, (0.05, 0.1, 0.15)),
    "cylinder": (trimesh.creation.cylinder(0.05, 0.3, sections=64), 5, (0.05, 0.15)),
    "sphere": (trimesh.creation.icosphere(3, 0.05), 2, (0.05,)),
    "capsule": (trimesh.creation.capsule(0.2, 0.05, count=[33, 32]), 3, (0.05, 0.1)),
}


@pytest.mark.parametrize("by_fit", [False, True])
@pytest.mark.parametrize("kind", SOLIDS)
def test_a_primitive_is_fitted_to_a_tilted_mesh(kind, by_fit):
    shape, geom_type, sizes = SOLIDS[kind]
    mjcf = Mjcf(one_mesh(shape.copy().apply_transform(TILT), out="o/r.xml", collision="fit" if by_fit else kind)[0])
    (geom,) = np.flatnonzero(mjcf.model.geom_group == 3)
    assert mjcf.model.geom_type[geom] == geom_type
    assert_allclose(sorted(mjcf.model.geom_size[geom][: len(sizes)]), sizes, rtol=3e-3)
    assert_allclose(mjcf.data.geom_xpos[geom], TILT[:3, 3], atol=1e-4)


def test_urdf_gets_a_capsule_as_a_cylinder_and_two_spheres():
    shapes = Urdf(one_mesh(SOLIDS["capsule"][0], collision="capsule")[0]).links["a"].collisions
    assert_allclose([shape.origin[2, 3] for shape in shapes], (0, -0.1, 0.1), atol=1e-3)
    assert shapes[0].geometry.cylinder and shapes[1].geometry.sphere and shapes[2].geometry.sphere


def test_a_component_may_choose_its_own_collision_shape():
    ring = trimesh.creation.annulus(0.04, 0.05, 0.1)
    urdf = Urdf(one_mesh(ring, 'collision = "hull"', collision="box")[0])
    assert urdf.mesh("a", "collisions").volume == pytest.approx(ring.convex_hull.volume, rel=1e-5)


def test_a_convex_decomposition_keeps_a_hollow(monkeypatch):
    corner = trimesh.creation.extrude_triangulation(
        [[0, 0], [1, 0], [1, 0.2], [0.2, 0.2], [0.2, 1], [0, 1]], [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]], 0.2
    )
    urdf = Urdf(one_mesh(corner, collision="convex")[0])
    assert len(urdf.links["a"].collisions) >= 2
    assert urdf.mesh("a", "collisions").volume == pytest.approx(corner.volume, rel=0.15)
    monkeypatch.setitem(sys.modules, "vhacdx", None)
    with pytest.raises(InputError, match="pip install vhacdx"):
        one_mesh(corner, collision="convex")


def test_max_triangles_thins_the_mesh_and_leaves_the_mass():
    ball = trimesh.creation.icosphere(5, 0.1)
    urdf = Urdf(one_mesh(ball, max_triangles=1000)[0])
    thinned = urdf.mesh("a")
    assert 700 < len(thinned.faces) <= 1000
    assert_allclose(np.linalg.norm(thinned.vertices, axis=1), 0.1, rtol=0.01)
    assert thinned.volume == pytest.approx(ball.volume, rel=0.02)
    assert urdf.mass("a") == pytest.approx(500 * ball.volume, rel=1e-6)


@pytest.mark.usefixtures("everything")
def test_mujoco_loads_a_sphere_of_327680_faces():
    ball = trimesh.creation.icosphere(7, 0.1)
    for out in ("o/r.xml", "o/r.urdf"):
        assert Mjcf(one_mesh(ball, out=out)[0]).model.mesh_facenum.sum() == 327_680


def test_merging_fixed_links_keeps_frames_masses_and_shapes():
    path = program(
        cube("post", "grounded = true, pos = (0, 0, 1)"),
        cube("arm", "pos = (0.5, 0, 0)"),
        cube("tag", "parent = @arm, pos = (-0.5, 0, 0), rpy = (0, 0, 1.5707963267948966)"),
        "Frame tool0(parent = @tag, relative_to = @tag, pos = (0.2, 0, 0))",
        "Revolute j(a = @post, b = @arm)",
    )
    urdf = Urdf(exported(path, merge_fixed=True)[0])
    assert urdf.links.keys() == {"base_link", "arm", "tool0"} and not urdf.links["tool0"].visuals
    assert_allclose(urdf.pose("tool0"), frame((-0.5, 0.2, 0), (0, 0, math.pi / 2)), atol=1e-9)
    assert_allclose(
        [urdf.mass("arm"), urdf.inertia("arm")[1, 1], *urdf.centre("base_link")], (2, 0.5033333, 0, 0, 1), atol=1e-7
    )
    assert_allclose(bounds(urdf.mesh("arm").vertices), [(-0.55, -0.05, -0.05), (0.55, 0.05, 0.05)], atol=1e-7)
    assert_allclose(
        Mjcf(exported(path, "o/r.xml", merge_fixed=True)[0]).data.site("tool0").xpos, (-0.5, 0.2, 0), atol=1e-9
    )


def test_neighbours_and_links_that_overlap_at_home_do_not_collide():
    path = program(
        cube("post", "grounded = true"),
        cube("one", "pos = (0.5, 0, 0)"),
        cube("two", "pos = (0, 0.07, 0)"),
        cube("three", "pos = (-0.1, -0.1, 0), rpy = (0, 0, 0.785)"),  # its box meets the post's; it does not
        "Planar j1(a = @post, b = @one)",
        "Slider j2(a = @one, b = @two)",
        "Slider j3(a = @two, b = @three, axis = (1, 1, 0))",
    )
    pairs = etree.parse(exported(path)[0].with_suffix(".srdf")).findall("disable_collisions")
    assert {(pair.get("link1"), pair.get("link2")): pair.get("reason") for pair in pairs} == {
        ("one", "post"): "Adjacent",
        ("one", "two"): "Adjacent",
        ("three", "two"): "Adjacent",
        ("post", "two"): "Default",
    }
    mjcf = Mjcf(exported(path, "o/r.xml")[0])
    assert mjcf.data.ncon == 0
    assert mjcf.at(j3=0.1).data.ncon > 0


def test_a_merged_base_still_slides_on_its_caster():
    model = Mjcf(exported(STARTERS["two_wheel"], "o/r.xml", merge_fixed=True)[0]).model
    assert model.nbody == 5 and (model.geom_friction[:, 0] < 1e-4).sum() == 1
    assert model.body_mass.sum() == pytest.approx(0.45 + 0.18 + 0.03 + 2 * (0.21 + 0.06) + 0.05 + 0.04 + 0.11, abs=1e-5)


@pytest.mark.parametrize(("out", "target"), [("o/r.urdf", "urdf"), ("o/bot", "ros"), ("o/bot", "ros-gazebo-nav2")])
def test_in_a_merged_urdf_the_caster_and_nothing_else_has_no_friction(out, target):
    def slippery_balls(**options):
        path = exported(STARTERS["two_wheel"], out, target, **options)[0]
        root = etree.parse(path if target == "urdf" else path / "urdf/two_wheel.urdf")
        (link,) = root.xpath("gazebo[mu1 = 0 and mu2 = 0]/@reference")
        return root.xpath(f"link[@name='{link}']/collision/geometry/*/@*")

    assert slippery_balls(merge_fixed=True) == slippery_balls() and len(slippery_balls()) == 1


@pytest.mark.parametrize("stated", ["", "mass = 6"])
def test_the_warning_says_where_the_hole_is(stated):
    tub = trimesh.creation.box((0.2, 0.1, 0.4)).apply_translation((1, 0, 0))
    tub.update_faces(tub.face_normals[:, 2] < 0.5)
    _, report = one_mesh(tub, stated)
    assert "The hole is 0.2 m wide, at (1, 0, 0.2) m" in findings(report)["mass.closed_solids"]


def test_an_open_mesh_is_decimated_too():
    bowl = trimesh.creation.icosphere(4, radius=0.1)
    bowl.update_faces(bowl.triangles_center[:, 2] < 0)
    folder = one_mesh(bowl, "mass = 1", max_triangles=500)[0].parent
    drawn, hull = map(trimesh.load, folder.glob("*.stl"))
    for mesh in (drawn, hull):
        assert len(mesh.faces) <= 500
        assert mesh.extents == pytest.approx((0.2, 0.2, 0.1), abs=0.015)


def test_a_decimated_solid_stays_closed_and_keeps_its_volume():
    tube = trimesh.creation.annulus(0.04, 0.05, 0.2, sections=200).subdivide()
    folder = one_mesh(tube, max_triangles=300)[0].parent
    (mesh,) = [trimesh.load(path) for path in folder.glob("*.stl")]
    assert len(mesh.faces) <= 300 and mesh.is_watertight
    assert mesh.volume == pytest.approx(math.pi * (0.05**2 - 0.04**2) * 0.2, rel=0.03)
