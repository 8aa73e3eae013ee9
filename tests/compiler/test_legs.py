"""A part with legs weighs the same once it is split into links."""

from dataclasses import replace
from pathlib import Path

import pytest
import trimesh

from linkwright.compiler.design import compile_design
from linkwright.compiler.mass import mass_of
from linkwright.export import check
from linkwright.geometry.primitives import Box
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.model.part import Body
from linkwright.pipeline.loading import read_design
from tests.support.programs import STARTERS
from tests.support.variations import with_parts


def open_meshes(part):
    box = trimesh.creation.box((0.02, 0.02, 0.02))
    box.update_faces(list(range(10)))
    box.export(Path("parts/open.stl"))
    for body in part["bodies"]:
        for shape in ("box", "cylinder", "sphere"):
            body.pop(shape, None)
        body["mesh"] = "open.stl"


def open_meshes_without_a_total(part):
    open_meshes(part)
    del part["mass_kg"]


def only_collision_bodies(part):
    for body in part["bodies"]:
        body["role"] = "collision"


def a_segment_that_draws_nothing(part):
    part["bodies"][1]["role"] = "collision"


@pytest.mark.parametrize(
    ("change", "mass"),
    [
        (open_meshes, 0.26),
        (open_meshes_without_a_total, 3 * 0.065),
        (only_collision_bodies, 0.26),
        (a_segment_that_draws_nothing, 0.26),
    ],
)
def test_the_links_of_a_leg_add_up_to_its_stated_mass(change, mass):
    links = check(with_parts("quadruped", leg_180=change))["links"]
    of_leg = [link["mass_kg"] for link in links if link["name"].startswith("front_left")]
    assert sum(of_leg) == pytest.approx(mass, abs=1e-5)


def test_a_mesh_that_is_added_to_a_leg_does_not_take_the_density_of_the_leg():
    assembly = read_design(STARTERS["quadruped"], DEFAULT_OPTIONS)
    leg = assembly.placed["front_left"]
    part = replace(leg.part, density=7800, bodies=(*leg.part.bodies, Body("clip", Box(0.1, 0.1, 0.01), added=True)))
    placements = tuple(replace(leg, part=part) if each is leg else each for each in assembly.placements)
    robot = compile_design(replace(assembly, placements=placements), DEFAULT_OPTIONS).robot
    of_leg = [link.inertia.mass for link in robot.links if link.name.startswith("front_left")]
    assert mass_of(part) == pytest.approx(0.26 + 0.1)
    assert sum(of_leg) == pytest.approx(0.26 + 0.1, abs=1e-5)
