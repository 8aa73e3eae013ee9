"""The points and lines of the workspace overlay."""

import numpy as np
from pytest import approx

from linkwright.blender.ui.workspace import workspace_of
from linkwright.compiler.design import compile_design
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.pipeline.loading import read_design
from tests.support.arms import on_a_post, two_links
from tests.support.programs import STARTERS


def workspace(source):
    return workspace_of(compile_design(read_design(source, DEFAULT_OPTIONS), DEFAULT_OPTIONS))


def test_two_links_fill_the_shell_that_their_elbow_allows():
    points, lines = workspace(on_a_post(*two_links(elbow=f"effort = 20, limits = (0, {np.pi / 2})")))
    for each in (points, lines):
        distances = np.linalg.norm(each - (0, 0, 1), axis=1)
        assert (distances.min(), distances.max()) == approx((0.5, 0.7), abs=1e-5)
    assert np.ptp(points, axis=0) == approx([1.4] * 3, rel=0.02)


def test_a_robot_without_an_arm_has_none():
    assert [len(each) for each in workspace(STARTERS["car"])] == [0, 0]
