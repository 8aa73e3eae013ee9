"""Find the pose of an arm at which something is greatest: try many, and refine the best by Newton's method."""

import math
from collections.abc import Callable

import numpy as np

from ...geometry.pose import Array

Score = Callable[[Array], Array]  # a number for each row of poses

_SAMPLES = 256
_STARTS = 6
_MOST_ITERATIONS = 40
# In shares of a joint's travel.
_DIFFERENCE_STEP = 1e-4
_LONGEST_STEP = 0.25
# In shares of the score.
_LEAST_CURVATURE = 1e-4
_LEAST_GAIN = 1e-11
_STEP_SHARES = np.array([0, 2, 1, 0.5, 0.2, 0.05, 0.01, 0.001])  # of a Newton step; the best is taken


class PoseSearch:
    def __init__(self, limits: Array, home: Array) -> None:
        """An infinite limit is that of a hinge that turns freely."""
        self._low, self._high = limits
        self.home = np.clip(home, self._low, self._high)
        self.travel = np.where(np.isfinite(limits), limits, self.home + np.array([[-math.pi], [math.pi]]))
        self._span = self.travel[1] - self.travel[0]

    def spread(self, count: int = _SAMPLES) -> Array:
        """Poses from all over the joints' travel, the same on every run. Some values are at a limit."""
        shares = np.random.RandomState(0).uniform(-0.05, 1.05, (count, len(self.home)))
        return np.asarray(self.travel[0] + shares.clip(0, 1) * self._span)

    def peaks(self, score: Score, start: Array) -> tuple[Array, Array]:
        """Poses at which the score has a local maximum, and the scores there. The first is found from `start`."""
        samples = self.spread()
        poses = np.vstack([start, samples[np.argsort(-score(samples))[:_STARTS]]])
        rows = np.arange(len(poses))
        for _ in range(_MOST_ITERATIONS):
            steps = _STEP_SHARES[:, None, None] * self._newton_steps(score, poses)
            tried = np.clip(poses + steps, self._low, self._high)
            scores = score(tried.reshape(-1, len(start))).reshape(len(tried), -1)
            best = scores.argmax(axis=0)
            poses = tried[best, rows]
            if (scores[best, rows] - scores[0]).max() <= _LEAST_GAIN * np.abs(scores).max():
                break
        return poses, scores[best, rows]

    def best(self, score: Score, start: Array) -> tuple[Array, float]:
        """Of equally good poses, the one that is found from `start`."""
        poses, scores = self.peaks(score, start)
        index = int(np.argmax(scores >= scores.max() - 1e-7 * abs(scores.max())))
        return poses[index], float(scores[index])

    def _newton_steps(self, score: Score, poses: Array) -> Array:
        height, slope, curvature = self._derivatives(score, poses)
        is_free = ~(((poses <= self._low) & (slope < 0)) | ((poses >= self._high) & (slope > 0)))
        bends, directions = np.linalg.eigh(curvature * is_free[:, :, None] * is_free[:, None, :])
        # Taking every bend as downward makes each step go uphill.
        bends = np.maximum(np.abs(bends), _LEAST_CURVATURE * np.abs(height).max() + 1e-12)
        along = np.einsum("pij,pi->pj", directions, slope * is_free) / bends
        steps = np.einsum("pij,pj->pi", directions, along.clip(-_LONGEST_STEP, _LONGEST_STEP))
        return np.asarray(steps * self._span)

    def _derivatives(self, score: Score, poses: Array) -> tuple[Array, Array, Array]:
        """The score, its gradient and its Hessian, by finite differences."""
        count = len(self.home)
        nudges = np.diag(_DIFFERENCE_STEP * self._span)
        first, second = np.triu_indices(count, 1)
        offsets = np.vstack([np.zeros(count), nudges, -nudges, nudges[first] + nudges[second]])
        scores = score((poses[:, None] + offsets).reshape(-1, count)).reshape(len(poses), -1)
        here, ahead, behind, both = np.split(scores, [1, 1 + count, 1 + 2 * count], axis=1)

        curvature = np.empty((len(poses), count, count))
        curvature[:, range(count), range(count)] = ahead - 2 * here + behind
        curvature[:, first, second] = both - ahead[:, first] - ahead[:, second] + here
        curvature[:, second, first] = curvature[:, first, second]
        return here, (ahead - behind) / (2 * _DIFFERENCE_STEP), curvature / _DIFFERENCE_STEP**2
