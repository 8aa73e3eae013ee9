"""A hinge turns about something round, where its links have anything round."""

import pytest

from linkwright.export import check
from linkwright.geometry.mesh import concatenate
from tests.support.machined import block, component, lever, tube
from tests.support.programs import STARTERS, findings, program
from tests.support.stripped import urdf_of

RULE = "joint.on_round_feature"
BASE = block((0.1, 0.1, 0.02), (0, 0, -0.01))
LEVER = lever((0, 0), (0.1, 0), 0, 0.01)


def warning_for(hinge, arm=LEVER, *more, kind="Revolute"):
    source = program(
        component("base", BASE, "grounded = true"),
        component("arm", arm),
        f"{kind} pivot(a = @base, b = @arm, {hinge})",
        *more,
    )
    return findings(check(source)).get(RULE)


@pytest.mark.parametrize(
    "hinge", ["pos = (0, 0, 0)", "pos = (0.1, 0, 0.5)", "pos = (0.0004, 0, 0), rpy = (0.01, 0, 0)"]
)
def test_an_axis_through_a_bore_passes(hinge):
    assert warning_for(hinge) is None


@pytest.mark.parametrize(
    ("hinge", "miss"),
    [
        ("pos = (0.007, 0, 0)", "7 mm and 0°"),
        ("pos = (0.05, 0, 0.005)", "50 mm and 0°"),  # the middle of its bounding box
        ("pos = (0, 0, 0), axis = (0, 1, 0)", "0 mm and 90°"),
    ],
)
def test_an_axis_beside_every_bore_is_told_how_far_off_it_is(hinge, miss):
    message = warning_for(hinge)
    assert "'pivot'" in message and miss in message


def test_a_wheel_passes_on_its_axis_alone():
    wheel = tube(0, 0.04, 0, 0.01, at=(0.02, 0))
    assert warning_for("pos = (0.02, 0, 0)", wheel) is None
    assert "2 mm" in warning_for("pos = (0.022, 0, 0)", wheel)


def test_links_with_nothing_round_and_slides_pass():
    blocks = concatenate([block((0.1, 0.02, 0.02), (0, 0, 0.01)), block((0.02, 0.1, 0.02), (0.07, 0, 0.01))])
    assert warning_for("pos = (0.007, 0, 0)", blocks) is None
    assert warning_for("pos = (0.007, 0, 0)", kind="Slider") is None


def test_a_bearing_that_is_fixed_to_a_link_counts():
    bearing = component("bearing", tube(0.004, 0.01, 0, 0.01, at=(0.03, 0)), "parent = @base")
    assert warning_for("pos = (0.03, 0, 0)", LEVER, bearing) is None


def test_starters_and_imported_robots_pass():
    for source in (*STARTERS.values(), urdf_of("hextilt_flying_arm_5")):
        assert RULE not in findings(check(source)), source
