"""How the bridge joins a trajectory's points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BPoly

from linkwright.runtime.linkwright_runtime.trajectory import Trajectory, Waypoint


@pytest.mark.parametrize("rows", [1, 2, 3], ids=["lines", "cubics", "quintics"])
def test_points_are_joined_as_scipy_joins_them(rows):
    times, states = [1, 1.02, 2, 4.5], np.random.default_rng(0).normal(size=(4, rows, 2))
    trajectory = Trajectory([Waypoint(time, state) for time, state in zip(times, states, strict=True)])
    expected = BPoly.from_derivatives(times, states)
    for time in (1, 1.01, 3, 1.7, 4.49):
        assert_allclose(trajectory.at(time), [expected(time, order) for order in range(3)], atol=1e-6)
    assert_allclose(trajectory.at(0), [states[0, 0], (0, 0), (0, 0)])
    assert_allclose(trajectory.at(4.5), [states[-1, 0], (0, 0), (0, 0)])


def test_a_point_at_the_start_replaces_where_the_joints_were():
    trajectory = Trajectory([Waypoint(time, np.array([[position]])) for time, position in [(0, 9), (0, 1), (2, 2)]])
    assert trajectory.at(1)[:2, 0] == pytest.approx((1.5, 0.5))
