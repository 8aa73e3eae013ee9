"""Parts with parameters: their arithmetic, their limits, their mass, and the programs that set them."""

import csv
import json
import math
import os
import random
import shutil
from fractions import Fraction
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.commands.mcp import call_tool
from linkwright.export import check
from linkwright.model.chassis import CHASSIS_TYPES
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.native.arithmetic import BadArithmeticError, evaluate
from linkwright.native.library import SHIPPED, Library
from linkwright.native.part_reader import parameters_of
from tests.support.plates import PLATES
from tests.support.programs import command, exported, omissions, program
from tests.support.readers import Urdf

ROUNDS = int(os.environ.get("LINKWRIGHT_FUZZ", "1"))
LIBRARY = Library()
PARAMETRIC = [ref for ref in LIBRARY.files if LIBRARY.part(ref).parameters]
SHELF = """\
kind: Component
description: width / 2
density_kg_m3: 500
parameters:
  length: 0.3
  width: {default: length / 2, least: 0.05, most: length}
  ribs: {default: 2, whole: true}
price: 100 * length
connectors:
  edge: {pos: [0, "width / 2 + 0.01", 0], dir: [0, 1, 0]}
bodies:
  - {name: length, box: [length - 0.1, width, 0.01]}
  - {box: [0.01, 0.01, 0.01], pos: [0, 0, 0.02], repeat: {count: ribs, step: [0.02, 0, 0]}}
"""


def shelf(*statements, text=SHELF):
    Path("parts").mkdir(exist_ok=True)
    Path("parts/shelf.yaml").write_text(text, encoding="utf-8")
    lines = [f'Component s{n}(ref = "shelf", grounded = true, {keys})' for n, keys in enumerate(statements)]
    return program('Library(path = "parts")', *lines)


def refusal(path):
    with pytest.raises(InputError) as raised:
        check(path)
    return str(raised.value)


def random_arithmetic(rng, depth):
    """A text, and its exact value."""
    if depth == 0:
        return rng.choice([("a", Fraction(3, 10)), ("B", Fraction(-2)), ("0.25", Fraction(1, 4)), ("7", Fraction(7))])
    (left, x), (right, y) = (random_arithmetic(rng, rng.randrange(depth)) for _ in range(2))
    choices = [(f"({left} + {right})", x + y), (f"({left}-{right})", x - y), (f"({left} * {right})", x * y)]
    choices += [(f"(-{left})", -x), (f"({left} ** 2)", x * x)]
    if y:
        choices.append((f"({left} / {right})", x / y))
    return rng.choice(choices)


def test_arithmetic_agrees_with_exact_fractions():
    rng = random.Random(ROUNDS)
    for _ in range(1000 * ROUNDS):
        text, exact = random_arithmetic(rng, 4)
        assert evaluate(text, {"a": 0.3, "b": -2.0}) == pytest.approx(float(exact), rel=1e-10), text
    assert evaluate("1 + 2 * 3 ** 2 - -4 / 8", {}) == 19.5
    assert evaluate("0.1 + 0.2 \N{MINUS SIGN} 0.3", {}) == 0


@pytest.mark.filterwarnings("error")
def test_any_text_is_a_finite_number_or_is_refused():
    pieces = [
        "a",
        "pi",
        "1",
        "0",
        "9e307",
        ".5",
        *"+-*/()" * 2,
        "**",
        " ",
        "//",
        ".",
        "if",
        "1j",
        "'",
        "\0",
        "not",
        "é",
    ]
    rng = random.Random(ROUNDS)
    accepted = 0
    for _ in range(10_000 * ROUNDS):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        try:
            assert math.isfinite(evaluate(text, {"a": -2.0})), text
            accepted += 1
        except BadArithmeticError:
            pass
    assert accepted > 500


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("__import__('pathlib').Path('ran').touch()", "Use only numbers"),
        ("abs(length)", "Use only numbers"),
        ("length.real", "Use only numbers"),
        ("length if 1 else 2", "Use only numbers"),
        ("length // 2", "Use only numbers"),
        ("True", "no parameter 'true'"),
        ("lenght", "Did you mean 'length'?"),
        ("length ^ 2", "power as **"),
        ("length * 0,5", "decimal point"),
        ("2 length", "not arithmetic"),
        ("9 ** 9 ** 9 ** 9", "too large"),
        ("1e999 - length", "too large"),
        ("1 / (length - 0.3)", "divides by zero"),
        ("(-length) ** 0.5", "root of a negative"),
        ("(" * 5000 + "1" + ")" * 5000, "over 200 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_arithmetic_is_refused_with_its_line(text, reason):
    message = refusal(shelf("", text=SHELF.replace("100 * length", json.dumps(text))))
    assert "shelf.yaml:8" in message and reason in message and not Path("ran").exists()


def test_a_statement_sets_parameters_and_the_others_follow():
    path = shelf("Length = 0.5, ribs = 5", "width = 0.1", "")
    path.write_text(path.read_text() + "\nFrame edge(on = @s0.edge)")
    out, report = exported(path)
    masses = {link["name"]: link["mass_kg"] for link in report["links"]}
    expected = [500 * (0.4 * 0.25 * 0.01 + 5e-6), 500 * (0.2 * 0.1 * 0.01 + 2e-6), 500 * (0.2 * 0.15 * 0.01 + 2e-6)]
    assert [masses[f"s{n}"] for n in range(3)] == pytest.approx(expected)
    assert_allclose(Urdf(out).pose("edge")[:3, 3], (0, 0.135, 0))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("width = 0.01", "'width' must be at least 0.05 m, not 0.01"),
        ("width = 0.4", "'width' must be at most 0.3 m (length with length = 0.3), not 0.4"),
        ("length = 0.1", "not 'length - 0.1'. That is 0 with length = 0.1."),
        ("ribs = 2.5", "'ribs' must be a whole number"),
        ("ribs = 100000", "with ribs = 100000"),
        ("length = 1e300", "'length' must be a finite number"),
        ('length = "width * 2"', "'length' must be a finite number"),
        ("widht = 0.1", "Did you mean 'width'? The parameters of 'shelf' are: length, width, ribs."),
        ("width = 0.1, WIDTH = 0.2", "'width' is stated twice"),
    ],
)
def test_a_size_that_cannot_be_built_names_the_parameter(keys, words):
    message = refusal(shelf(keys))
    assert "robot.assembly:2" in message and words in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("ribs", "mass", "'mass' is a key of a Component statement"),
        ("ribs", "pi", "'pi' is taken"),
        ("ribs", "rib count", "cannot name a parameter"),
        ("length: 0.3", "length: 2 * width", "no parameter 'width' above it"),
        ("least: 0.05", "least: 0.2", "'width' must be at least 0.2 m, not 0.15. Change its default"),
    ],
)
def test_a_wrong_declaration_is_refused(old, new, words):
    message = refusal(shelf("", text=SHELF.replace(old, new)))
    assert "shelf.yaml" in message and words in message


def test_a_statement_without_parameters_still_refuses_an_unknown_key():
    for part in ('ref = "bracket"', 'ref = none, mesh = "cube.stl"'):
        assert "has no key 'length'" in refusal(program(f"Component a({part}, length = 1)"))


def test_only_a_file_with_parameters_takes_arithmetic():
    assert "must be a finite number" in refusal(shelf("", text="{kind: Component, mass_kg: 1 + 1}"))
    validator = jsonschema.Draft202012Validator(json.loads((SHIPPED / "part.schema.json").read_text()))
    assert not validator.is_valid({"kind": "Component", "mass_kg": "2 * a"})
    assert validator.is_valid({"kind": "Component", "mass_kg": "2 * a", "parameters": {"a": 1}})
    assert not validator.is_valid({"kind": "Component", "mas_kg": "2 * a", "parameters": {"a": 1}})


def test_a_saved_program_keeps_the_parameters_and_the_bill_lists_them():
    path = shelf("length = 0.5, price = 3", "length = 0.5, price = 3", "width = 0.1, mass = 2")
    path.write_text(
        path.read_text() + '\nComponent mast(ref = "round_tube", length = 0.35, density = 1600, on = @s0.edge)'
    )
    saved, _ = exported(path, "saved/robot.assembly")
    assert 'ref = "round_tube", length = 0.35, density = 1600' in saved.read_text()
    assert [file.read_text() for file in saved.parent.rglob("*.yaml")] == [SHELF]
    bills = [exported(source, f"bill{n}/robot.csv")[0] for n, source in enumerate((path, saved))]
    assert bills[0].read_bytes() == bills[1].read_bytes()
    rows = list(csv.DictReader(bills[1].read_text(encoding="utf-8-sig").splitlines()))
    assert [row["quantity"] for row in rows[:3]] == ["2", "1", "1"]
    assert "length = 0.5" in rows[0]["description"] and "width = 0.25" in rows[0]["description"]


SCALED_MESH = "{kind: Component, parameters: {tall: 1}, bodies: [{mesh: '%s', scale: [1, 1, tall]}]}"


def test_a_part_that_scales_a_mesh_file_is_saved_with_its_parameters():
    saved, report = exported(shelf("tall = 3", "tall = 1", text=SCALED_MESH % "../cube.stl"), "saved/robot.assembly")
    Path("cube.stl").unlink()
    assert check(saved)["mass_kg"] == pytest.approx(4) and not report["omissions"]
    again, _ = exported(saved, "again/robot.assembly")
    shutil.rmtree("saved")
    again.write_text(again.read_text().replace("tall = 3", "tall = 5"))
    assert check(again)["mass_kg"] == pytest.approx(6)


def test_the_files_that_its_mesh_file_names_are_saved_too():
    source = shelf("tall = 3", text=SCALED_MESH % "meshes/cube.obj")
    Path("parts/meshes").mkdir()
    faces = trimesh.load("cube.stl").export(file_type="obj")
    Path("parts/meshes/cube.obj").write_text(f"mtllib ../red.mtl\nusemtl red\n{faces}")
    Path("parts/red.mtl").write_text("newmtl red\nKd 1 0 0")
    saved, _ = exported(source, "saved/robot.assembly")
    shutil.rmtree("parts")
    assert "tall = 3" in saved.read_text()
    assert 'rgba="1 0 0 1"' in exported(saved, "out/robot.urdf")[0].read_text()


@pytest.mark.parametrize("place", ["cube.stl", "parts/cube.stl"])
def test_one_that_names_it_by_an_absolute_path_is_saved_at_its_size_and_says_so(place):
    source = shelf("tall = 3", text=SCALED_MESH % Path(place).absolute())
    Path("cube.stl").replace(place)
    saved, report = exported(source, "saved/robot.assembly")
    Path(place).unlink()
    assert check(saved)["mass_kg"] == pytest.approx(3)
    assert ("shelf", "its parameters") in omissions(report)


@pytest.mark.parametrize(
    ("ref", "keys", "mass"),
    [
        ("flat_plate", "length = 0.4, width = 0.25, thickness = 0.002", 2700 * 0.4 * 0.25 * 0.002),
        ("round_tube", "length = 0.5, diameter = 0.03, thickness = 0.002", 2700 * 0.5 * math.pi * 0.028 * 0.002),
        ("l_bracket", "length = 0.06, height = 0.1, width = 0.03", 2700 * 0.03 * 0.003 * 0.157),
        (
            "standoff",
            "length = 0.05, width = 0.008, bore = 0.004",
            8500 * 0.05 * 3**0.5 * (0.008**2 / 2 - 1.5 * 0.002**2),
        ),
    ],
)
def test_mass_follows_the_size(ref, keys, mass):
    report = check(program(f'Component a(ref = "{ref}", {keys}, grounded = true)'))
    assert report["mass_kg"] == pytest.approx(mass, rel=0.003) and not report["findings"]


@pytest.mark.parametrize("ref", ["standard_wheel", "omni_wheel", "mecanum_wheel_left", "mecanum_wheel_right"])
def test_a_wheel_is_as_big_as_stated_and_grows_away_from_its_mount(ref):
    part = LIBRARY.sized(ref, {"diameter": 0.15, "width": 0.065})
    points = np.concatenate([body.points for body in part.bodies])
    assert (points[:, 0] ** 2 + points[:, 2] ** 2).max() ** 0.5 == pytest.approx(0.075, rel=0.01)
    assert_allclose([points[:, 1].min(), points[:, 1].max()], [-0.012, 0.053], atol=0.001)


@pytest.mark.parametrize("ref", PARAMETRIC)
def test_a_library_part_is_built_at_each_limit_or_names_a_parameter(ref):
    built = 0
    for name, parameter in parameters_of(LIBRARY.part(ref)).items():
        for value in (parameter.least, parameter.most):
            try:
                assert LIBRARY.sized(ref, {name: value}).parameters[name] == value
                built += 1
            except InputError as problem:  # it is past a limit of another parameter, and not a broken shape
                assert "must be at" in str(problem) and ".yaml" not in str(problem)
        for value in (0.99 * parameter.least, 1.01 * parameter.most):
            with pytest.raises(InputError, match=f"{name} = "):
                LIBRARY.sized(ref, {name: value})
    assert built >= len(LIBRARY.part(ref).parameters)


def test_each_chassis_type_has_a_plate():
    assert {kind: LIBRARY.part(ref).kind for kind, ref in PLATES.items()} == {kind: kind for kind in CHASSIS_TYPES}


def test_the_command_line_and_mcp_show_parameters(capfd):
    assert "Parameters: length = 0.1, width = 0.08, thickness = 0.003" in command(capfd, "parts")[1]
    arguments = {"ref": "flat_plate", "parameters": {"length": 0.5}}
    part, is_error = call_tool("describe_part", arguments, Options())
    assert not is_error and part["parameters"] == {"length": 0.5, "width": 0.08, "thickness": 0.003}
    assert part["mass_kg"] == pytest.approx(0.324) and part["bounds_m"][1] == [0.25, 0.04, 0.003]
    assert part["parameter_details"]["width"] == {"unit": "m", "least": 0.005, "most": 3, "default": "0.08"}
    for ref, parameters in (("flat_plate", {"length": -1}), ("flat_plate", {"long": 1}), ("bracket", {"length": 1})):
        assert call_tool("describe_part", {"ref": ref, "parameters": parameters}, Options())[1]
