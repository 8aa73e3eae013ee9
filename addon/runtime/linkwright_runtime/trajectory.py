# SPDX-License-Identifier: MIT-0
"""Joint positions over time, joined as ros2_control's trajectory controller joins them."""

import bisect
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Waypoint(NamedTuple):
    time: float
    # A column for each joint. The rows are positions, then velocities and accelerations as far as they are stated.
    state: Array


class Trajectory:
    """Positions alone are joined by lines; with velocities by cubics, and with accelerations too by quintics."""

    def __init__(self, waypoints: Sequence[Waypoint]) -> None:
        self._waypoints = waypoints
        self._times = [waypoint.time for waypoint in waypoints]
        self.start = self._times[0]
        self.end = self._times[-1]
        self._segment = 0  # the one that the coefficients are of, by its last waypoint
        self._coefficients = np.zeros(0)

    def at(self, time: float) -> Array:
        """The positions, velocities and accelerations. Before its start and after its end, it is at rest."""
        following = bisect.bisect_right(self._times, time)
        if following in (0, len(self._times)):
            positions = self._waypoints[0 if following == 0 else -1].state[0]
            return at_rest(positions)

        first, last = self._waypoints[following - 1 : following + 1]
        duration = last.time - first.time
        if following != self._segment:
            self._segment = following
            self._coefficients = _polynomials(first.state, last.state, duration)
        share = (time - first.time) / duration
        return _powers(share, len(self._coefficients), duration) @ self._coefficients


def at_rest(positions: Any) -> Array:
    state = np.zeros((3, len(positions)))
    state[0] = positions
    return state


def _polynomials(first: Array, last: Array, duration: float) -> Array:
    """The coefficients, in the share of the duration that has passed, that meet what both ends state."""
    rows = min(len(first), len(last))
    conditions = np.vstack([_powers(share, 2 * rows, duration)[:rows] for share in (0.0, 1.0)])
    return np.asarray(np.linalg.solve(conditions, np.vstack([first[:rows], last[:rows]])), dtype=float)


def _powers(share: float, count: int, duration: float) -> Array:
    """1, share, share**2 and so on, with their first and second derivatives by time."""
    exponents = np.arange(count)
    return np.array(
        [
            share**exponents,
            exponents * share ** np.maximum(exponents - 1, 0) / duration,
            exponents * (exponents - 1) * share ** np.maximum(exponents - 2, 0) / duration**2,
        ]
    )
