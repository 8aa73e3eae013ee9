"""A mesh or a figure in the wrong unit gets a warning."""

import pytest
import trimesh

from linkwright.export import check
from tests.support.programs import cube, findings, program
from tests.support.urdfs import BOX, inertial, link, mesh_visual, urdf_file


def warns_of_units(source):
    return "units" in findings(check(source)).get("assembly.plausible_size", "")


@pytest.mark.parametrize("size", [0.006, 0.1, 1.9])
@pytest.mark.parametrize("factor", [0.001, 1, 1000])
def test_a_mesh_a_thousand_times_too_big_or_small(size, factor):
    trimesh.creation.box((size * factor,) * 3).export("m.stl")
    mass = 500 * size**3
    for source in (
        program('Component a(mesh = "m.stl", density = 500)', name="dense"),
        program(f'Component a(mesh = "m.stl", mass = {mass})', name="weighed"),
        urdf_file(link("a", inertial(mass) + mesh_visual("m.stl") + f"<collision>{BOX}</collision>")),
    ):
        assert warns_of_units(source) == (factor != 1)


def test_a_mass_bears_out_a_long_beam():
    assert not warns_of_units(program(cube("beam", "scale = (80, 1, 1)", mass=40)))


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("com = (0.01, 0, 0)", "com = (10, 0, 0)", "in metres"),
        ("inertia = (0.002, 0.002, 0.002, 0, 0, 0)", "inertia = (2000, 2000, 2000, 0, 0, 0)", "kg m2"),
        ("pos = (0, 0, 0.3)", "pos = (0, 0, 300)", "in metres"),
        ("density = 2700", "density = 2.7", "write 2700"),
        ("limits = (-31.4, 31.4)", "limits = (-90, 90)", "radians"),
    ],
)
def test_a_figure_in_another_unit(right, wrong, words):
    source = program(
        'Component a(mesh = "cube.stl", density = 2700, grounded = true)',
        cube("b", "com = (0.01, 0, 0), inertia = (0.002, 0.002, 0.002, 0, 0, 0), pos = (0, 0, 0.3)"),
        "Revolute j(a = @a, b = @b, limits = (-31.4, 31.4), effort = 1, velocity = 1)",
    )
    assert not check(source)["findings"]
    source.write_text(source.read_text().replace(right, wrong))
    assert words in findings(check(source), "warning")["assembly.plausible_figures"]
