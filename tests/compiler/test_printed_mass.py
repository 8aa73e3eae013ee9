"""`wall` and `infill`, against closed forms."""

import math
from pathlib import Path

import numpy as np
import pytest
import trimesh
from lxml import etree

from linkwright.model.errors import InputError
from tests.support.programs import errors, exported, program

DENSITY = 1240
WALL = 0.0012


def inertial(source):
    """The mass, centre and moments of link a."""
    element = etree.parse(exported(source)[0]).find("link[@name='a']/inertial")
    centre = np.array(element.find("origin").get("xyz").split(), dtype=float)
    moments = np.array([element.find("inertia").get(name) for name in ("ixx", "iyy", "izz")], dtype=float)
    return float(element.find("mass").get("value")), centre, moments


def printed(mesh, more=f"density = {DENSITY}, wall = {WALL}, infill = 0.2"):
    mesh.export("part.stl")
    return program(f'Component a(mesh = "part.stl", unit = "m", grounded = true, {more})')


def solid_box(sides):
    """Its mass and three moments."""
    squares = np.square(sides)
    return DENSITY * np.prod(sides) * np.array([1, *(squares.sum() - squares) / 12])


def printed_box(sides, infill=0.2):
    return solid_box(sides) - (1 - infill) * solid_box(np.array(sides) - 2 * WALL)


@pytest.mark.parametrize("infill", [0, 0.2, 1])
@pytest.mark.parametrize("sides", [(0.1, 0.06, 0.04), (0.2, 0.1, 0.003), (0.5, 0.01, 0.01)])
def test_a_box(sides, infill):
    source = printed(trimesh.creation.box(sides), f"density = {DENSITY}, wall = {WALL}, infill = {infill}")
    mass, centre, moments = inertial(source)
    assert [mass, *moments] == pytest.approx(printed_box(sides, infill), rel=0.01)
    assert np.abs(centre).max() < 0.002 * max(sides)


def test_a_sphere():
    mass, _, moments = inertial(printed(trimesh.creation.icosphere(4, 0.03)))
    outer, inner = (DENSITY * 4 / 3 * math.pi * r**3 * np.array([1, 0.4 * r**2]) for r in (0.03, 0.03 - WALL))
    for moment in moments:
        assert [mass, moment] == pytest.approx(outer - 0.8 * inner, rel=0.01)


def test_a_bore_has_a_wall_too():
    mass, _, _ = inertial(printed(trimesh.creation.annulus(0.002, 0.01, 0.02, sections=96)))
    core = math.pi * ((0.01 - WALL) ** 2 - (0.002 + WALL) ** 2) * (0.02 - 2 * WALL)
    assert mass == pytest.approx(DENSITY * (math.pi * (0.01**2 - 0.002**2) * 0.02 - 0.8 * core), rel=0.01)


def test_a_plate_thinner_than_two_walls_is_solid():
    mass, _, moments = inertial(printed(trimesh.creation.box((0.1, 0.05, 0.002))))
    assert [mass, *moments] == pytest.approx(solid_box((0.1, 0.05, 0.002)), rel=1e-6)


def test_the_centre_moves_towards_the_thin_end():
    block, plate = (0.04, 0.04, 0.04), (0.04, 0.04, 0.002)
    mesh = trimesh.creation.box(block) + trimesh.creation.box(plate).apply_translation((0.1, 0, 0))
    _, centre, _ = inertial(printed(mesh))
    assert centre[0] == pytest.approx(0.1 * solid_box(plate)[0] / (solid_box(plate) + printed_box(block))[0], abs=2e-4)


def test_the_wall_keeps_its_thickness_under_a_scale_and_a_weighed_mass_is_spread_by_it():
    source = printed(trimesh.creation.box((0.05, 0.03, 0.02)), f"scale = 2, mass = 0.1, wall = {WALL}, infill = 0.2")
    expected = printed_box((0.1, 0.06, 0.04))
    mass, _, moments = inertial(source)
    assert [mass, *moments] == pytest.approx(expected * 0.1 / expected[0], rel=0.01)


@pytest.mark.parametrize("infill", [0, 0.2])
def test_a_part_file_keeps_them_through_a_scene_and_a_program(scene, infill):
    Path("parts").mkdir()
    Path("parts/block.yaml").write_text(
        f"kind: Component\ndensity_kg_m3: {DENSITY}\nwall_m: {WALL}\ninfill: {infill}\n"
        "bodies: [{box: [0.1, 0.06, 0.04]}]"
    )
    source = program('Library(path = "parts")', 'Component a(ref = "block", grounded = true)')
    blend, _ = exported(source, "saved/robot.blend")
    again, _ = exported(blend, "again/robot.assembly")
    for each in (source, blend, again):
        assert inertial(each)[0] == pytest.approx(printed_box((0.1, 0.06, 0.04), infill)[0], rel=0.01)


def test_an_infill_needs_a_wall_and_neither_is_in_other_units():
    cube = trimesh.creation.box((0.1, 0.1, 0.1))
    assert "no wall" in errors(printed(cube, "infill = 0.2"))["mass.wall_stated"]
    with pytest.raises(InputError, match="infill"):
        errors(printed(cube, "infill = 20, wall = 0.001"))
    with pytest.raises(InputError, match="wall"):
        errors(printed(cube, "infill = 0.2, wall = 1.2"))
