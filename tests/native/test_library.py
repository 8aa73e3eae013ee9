import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

from linkwright.geometry.solids import find_solids
from linkwright.native.library import SHIPPED, Library
from linkwright.native.likeness import LATER_FIGURES
from linkwright.native.part_schema import json_schema
from tests.support.programs import STARTERS, command, exported, program, warnings

LIBRARY = Library()
RELEASED = Path(__file__).with_name("released_parts.json")


def test_the_schema_accepts_every_part_and_refuses_mistakes():
    schema = json.loads((SHIPPED / "part.schema.json").read_text())
    assert schema == json_schema(), "part.schema.json is out of date. Run: python -m linkwright.native.part_schema"
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    assert len(LIBRARY.files) >= 40
    for (path,) in LIBRARY.files.values():
        validator.validate(yaml.safe_load(path.read_text()))
    for wrong in ({"kind": "Motor", "stall_torque": 1}, {"kind": "Mecanum"}, {"kind": "Caster", "channels": 2}):
        assert not validator.is_valid(wrong)


def test_every_part_is_closed_and_says_that_it_is_typical():
    for ref in LIBRARY.files:
        part = LIBRARY.part(ref)
        assert (part.mass or part.parameters) and "typical" in part.description
        assert all(find_solids(body.mesh).closed.all() for body in part.bodies), ref


def test_released_parts_keep_their_connectors_and_figures():
    free_to_change = ("bodies", "description", *LATER_FIGURES)
    for ref, released in json.loads(RELEASED.read_text()).items():
        stated = yaml.safe_load(LIBRARY.files[ref][0].read_text())
        assert {key: value for key, value in stated.items() if key not in free_to_change} == released


def test_stated_radii_and_hands_are_those_that_are_drawn():
    for part in map(LIBRARY.part, LIBRARY.files):
        if "radius_m" in part.spec.to_data():
            points = np.concatenate([body.points for body in part.bodies])
            assert np.hypot(points[:, 0], points[:, 2]).max() == pytest.approx(part.spec.radius_m, rel=0.02)
        if part.kind == "Mecanum":
            x, y, _ = min(part.bodies, key=lambda body: body.transform[2, 3]).transform[:3, 2]
            assert np.arctan(y / x) == pytest.approx(part.spec.grip_angle_rad, abs=1e-4)


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_has_no_finding(name):
    assert warnings(STARTERS[name]) == {}


def test_a_users_library_comes_before_the_shipped_one(capfd):
    Path("mine/deep").mkdir(parents=True)
    Path("mine/deep/bracket.yaml").write_text("{kind: Component, mass_kg: 7, bodies: [{box: [1, 1, 1]}]}")
    Path("mine/broken.yaml").write_text("kind: Wheel")
    path = program('Component a(ref = "bracket", grounded = true)')
    assert exported(path, libraries=("mine",))[1]["mass_kg"] == pytest.approx(7)
    status, listing, err = command(capfd, "parts", "--library", "mine", "--json")
    assert {part["ref"]: part["mass_kg"] for part in listing["parts"]}["bracket"] == 7
    assert status == 0 and "broken.yaml:1" in err
