"""Damaged input gets a report or one of our errors: never a traceback, a hang, or a number that is not finite."""

import functools
import re
import warnings
from collections import Counter
from pathlib import Path

import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwright.compiler.design import compile_design
from linkwright.model.errors import LinkwrightError
from linkwright.model.options import Options
from linkwright.native.library import Library
from linkwright.native.program_schema import STATEMENTS
from linkwright.pipeline.loading import read_design
from linkwright.pipeline.rendering import render_target
from linkwright.pipeline.report import encode_report
from tests.support.fuzzing import fuzzed
from tests.support.plates import PLATES, plate_robot, random_size
from tests.support.programs import STARTERS, cube, errors, exported, program

TARGETS = st.sampled_from(["urdf", "mjcf", "sdf", "usd", "assembly", "ros", "ros-gazebo-nav2", "ros-mujoco-nav2"])
NUMBERS = ["0", "-1", "1", "0.5", "3", "1e-9", "1e-300", "1e9", "-1e11", "1e308", "nan", "inf"]
KEYS = sorted({key for record in STATEMENTS.values() for key in (*record.optional, *record.required)})
MARKS = [*"()[]{}<>,:=@#&*\"'\n\t\\/.", "", "none", "true", "\x01", "\u202e", "é", "world", "base_link"]
NUMBER = r"(?<![\w.])-?\d+\.?\d*(?:e-?\d+)?"
NAMED = r'\b(name|link|joint|model|body\d?|mesh|material) ?= ?"[^"]*"|<(parent|child)>[^<]*'
WITH_NUMBERS = (".urdf", ".xml", ".sdf", ".xacro", ".yaml", ".json", ".assembly")
outcomes = Counter()  # of the running test's inputs
MECHANISM = "\n".join(
    [
        cube("a", "grounded = true, com = (0, 0, 0.01), inertia = (0.01, 0.01, 0.01, 0, 0, 0)"),
        cube("b", 'pos = (0.2, 0, 0), scale = (1, 2, 1), collision = "fit"'),
        cube("c", 'pos = (0.2, 0.3, 0), rpy = (0, 0, 1), collision = "hull"'),
        "Frame f(parent = @c, relative_to = @c, pos = (0, 0, 0.1))",
        "Revolute j(a = @a, b = @b, pos = (0.1, 0, 0), axis = (0, 0, 1), limits = (-1, 1), value = 0.2, effort = 1)",
        "Planar k(a = @b, b = @c, value = (0.1, 0, 0), effort = 2, velocity = 3, damping = 0.1)",
        "Ball m(a = @c, b = @a, pos = (0, 0.3, 0))",
        "Pose(joint = @j, value = 0.5)",
    ]
)

EXTRAS = {
    "urdf": '<link name="z"/>\n<joint name="y" type="fixed">\n<parent link="a"/>\n<child link="z"/>\n</joint>\n',
    "mjcf": '<mujoco>\n<sensor>\n<jointpos joint="j" cutoff="1.5"/>\n</sensor>\n</mujoco>\n',
    "controllers": (
        "controller_manager:\n  ros__parameters:\n    update_rate: 50\n    b: [1, 2]\n"
        "c: &a\n  ros__parameters: {d: true}\ne: *a\n"
    ),
}


@st.composite
def damaged(draw, text):
    """The text with a few slips: other numbers, words or marks, and lines that are lost or doubled."""
    for _ in range(draw(st.integers(1, 3))):
        pattern, choices = draw(
            st.sampled_from(
                [
                    *[(NUMBER, NUMBERS)] * 4,
                    (r"@[\w./]+", re.findall(r"@[\w./]+", text)),
                    (r'"[^"\n]*"', [*re.findall(r'"[^"\n]*"', text), '""']),
                    (r"\w+", [*re.findall(r"\w+", text), *KEYS, *STATEMENTS]),
                    (r"\w+|.", MARKS),
                    (r".*\n", ["", *[""] * 20, *re.findall(r".*\n", text)]),
                ]
            )
        )
        if found := list(re.finditer(pattern, text)):
            start, end = draw(st.sampled_from(found)).span()
            text = text[:start] + draw(st.sampled_from(choices)) + text[end:]
    return text


@st.composite
def with_a_wrong_number(draw, text):
    """The text with one number too large or too small. It still parses, so it reaches the compiler and the writers."""
    number = draw(st.sampled_from(list(re.finditer(r"(?<![\w.])\d+\.\d+", text))))
    factor = draw(st.sampled_from([0.5, 2, 0.1, 10, 1000]))
    return f"{text[: number.start()]}{float(number.group()) * factor:f}{text[number.end() :]}"


def numbers_not_finite(text):
    """Each nan and inf in XML, YAML, JSON or a program. A slip may give a thing such a name, which is no number."""
    without_names = re.sub(NAMED, "", text)
    return re.findall(r"(?<![\w/@])(?:nan|inf|infinity)(?![\w./])", without_names, re.IGNORECASE)


@pytest.mark.parametrize(
    "text",
    ['<mass value="nan"/>', "<mass>inf</mass>", '<a xyz="0 0 -inf"/>', "a: -.inf", '{"a": NaN}', "A a(b = (nan, 0))"],
)
def test_a_number_that_is_not_finite_is_seen(text):
    assert numbers_not_finite(text)


def survives(source, target, carries="", **options):
    """`carries` is a user's text that is copied into the files as it is, with any nan that it holds."""
    options = Options(**options)
    outcomes["tried"] += 1
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            design = compile_design(read_design(source, options), options)
            report, output = render_target(design, target, options)
            texts = [file.content().decode() for file in output.files if file.path.endswith(WITH_NUMBERS)]
    except LinkwrightError as problem:
        assert len(str(problem)) > 20
    else:
        assert not re.search(r"\bNaN\b|\bInfinity\b", encode_report(report))
        for text in texts:
            assert len(numbers_not_finite(text)) <= len(numbers_not_finite(carries)), text
        outcomes["written"] += bool(texts)


def gets_through(least_share):
    """Damage that is all refused would test only the parser, so this share of a test's inputs must be written out."""

    def decorate(test):
        @functools.wraps(test)
        def counted(*arguments, **keywords):
            outcomes.clear()
            test(*arguments, **keywords)
            assert outcomes["written"] >= least_share * outcomes["tried"] > 0, outcomes

        return counted

    return decorate


@fuzzed
@given(st.text() | st.lists(st.sampled_from([*MARKS, *NUMBERS, *KEYS, *STATEMENTS])).map(" ".join))
def test_any_text_as_a_program(text):
    survives(program(text), "urdf")


@gets_through(0.2)
@fuzzed
@given(st.sampled_from([path.read_text() for path in STARTERS.values()]).flatmap(damaged), TARGETS)
def test_a_damaged_starter(text, target):
    survives(program(text), target)


def test_the_mechanism_is_sound_until_it_is_damaged():
    assert not errors(program(MECHANISM))


@gets_through(0.2)
@fuzzed
@given(damaged(MECHANISM), TARGETS)
def test_a_damaged_mechanism(text, target):
    survives(program(text), target)


@gets_through(0.2)
@fuzzed
@given(st.sampled_from([name for name in STARTERS if name != "quadruped_policy"]), st.data(), TARGETS)
def test_a_starter_with_a_damaged_part_file(starter, data, target):
    ref = data.draw(st.sampled_from(sorted(set(re.findall(r'ref = "(\w+)"', STARTERS[starter].read_text())))))
    file = Path(f"library/{ref}.yaml")
    file.parent.mkdir(exist_ok=True)
    file.write_text(data.draw(damaged(Library().files[ref][0].read_text())), encoding="utf-8")
    try:
        survives(STARTERS[starter], target, libraries=(file.parent,))
    finally:
        file.unlink()


@pytest.mark.parametrize("suffix", ["urdf", "xml"])
@gets_through(0.2)
@fuzzed
@given(st.data(), TARGETS)
def test_a_damaged_robot_file(suffix, data, target):
    clean = Path(f"clean.{suffix}")
    if not clean.exists():
        exported(program(MECHANISM), clean)
    Path(f"damaged.{suffix}").write_text(data.draw(damaged(clean.read_text())), encoding="utf-8")
    survives(f"damaged.{suffix}", target)


@pytest.mark.parametrize(("kind", "target"), [("urdf", "urdf"), ("mjcf", "mjcf"), ("controllers", "ros")])
@gets_through(0.1)
@settings(fuzzed, max_examples=fuzzed.max_examples // 3)
@given(st.data())
def test_a_damaged_extra_file(kind, target, data):
    extra = data.draw(damaged(EXTRAS[kind]))
    Path("extra.txt").write_text(extra, encoding="utf-8")
    survives(program(MECHANISM, f'Extra({kind} = "extra.txt")'), target, carries=extra)


@pytest.mark.parametrize("form", ["stl", "stl_ascii", "obj", "ply", "glb", "dae"])
@gets_through(0.1)
@settings(fuzzed, max_examples=fuzzed.max_examples // 3)
@given(st.data(), st.sampled_from(["mesh", "hull", "fit"]))
def test_a_damaged_mesh(form, data, collision):
    clean = trimesh.creation.box().export(file_type=form)
    if form == "dae":  # its dates and random names would make each run another
        clean = re.sub(r"(?s)<created>.*</modified>", "", clean.decode())
        for number, name in enumerate(re.findall(r"[0-9a-f]{32}", clean)):
            clean = clean.replace(name, f"name{number}")
    if isinstance(clean, str):
        content = data.draw(damaged(clean)).encode()
    else:
        at, lost = data.draw(st.integers(0, len(clean))), data.draw(st.sampled_from([4, 4, 4, 0, len(clean)]))
        if data.draw(st.booleans()):  # small numbers are drawn most often, and would all hit the header
            at = len(clean) - at
        content = clean[:at] + data.draw(st.binary(min_size=4, max_size=4)) + clean[at + lost :]
    Path(f"m.{form[:3]}").write_bytes(content)
    survives(program(f'Component a(mesh = "m.{form[:3]}", mass = 1)'), "mjcf", collision=collision)


@pytest.mark.usefixtures("everything")
@gets_through(0.2)
@settings(fuzzed, max_examples=fuzzed.max_examples // 3)
@given(st.sampled_from(list(PLATES)), st.data(), TARGETS)
def test_a_plate_robot_with_a_damaged_part_file_or_size(kind, data, target):
    text = "\n".join(plate_robot(kind, *random_size(kind, 0)))
    ref = data.draw(st.sampled_from(sorted(set(re.findall(r'ref = "(\w+)".*= [\d.]+\)', text)))))
    file = Path(f"library/{ref}.yaml")
    file.parent.mkdir(exist_ok=True)
    slip = data.draw(st.sampled_from([damaged, with_a_wrong_number]))
    if data.draw(st.booleans()):
        text = data.draw(slip(text))
    else:
        file.write_text(data.draw(slip(Library().files[ref][0].read_text())), encoding="utf-8")
    try:
        survives(program(text), target, libraries=(file.parent,))
    finally:
        file.unlink(missing_ok=True)
