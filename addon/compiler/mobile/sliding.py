"""The steady turn of a base whose wheels slide: a balance of Coulomb friction over its contacts with the floor."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.pose import Array
from ...model.world import GRAVITY

NEWTON_STEPS = 20
BALANCED_WITHIN = 1e-4  # of the weight
STEP_SHARES = 0.5 ** np.arange(7)
LOAD_PASSES = 3  # each takes away the contacts that would have to pull on the floor
# These are shares of the distance from the drive centre to the furthest contact.
CREEPS = (0.2, 0.06, 0.02)  # a contact that slides less than this in a radian has not reached its full friction
LONGEST_STEP = 0.5
NUDGE = 1e-6  # for the derivatives


class SteadyTurn(NamedTuple):
    """Its lengths are metres for each radian that the base turns to the left."""

    pivot: float  # how far ahead of the drive centre the point is that does not move sideways
    left_slip: float  # how much further back the left wheels turn than they would to roll
    right_slip: float  # how much further ahead the right ones do
    pushes: Array  # N: of each contact, along its wheel


@dataclass(frozen=True, eq=False)
class Footing:
    """What a base stands on and what it carries. Positions are from the drive centre, on the ground."""

    points: Array  # (x, y) of each contact; all roll along x
    friction: float
    mass: float
    centre_of_mass: Array
    side_creeps: Array | float = 0.0  # the least of each contact across its wheel, as in CREEPS

    @cached_property
    def reach(self) -> float:
        return float(np.linalg.norm(self.points, axis=1).max())

    @cached_property
    def even_slip(self) -> float:
        """The slip of each side, if the weight is in the middle of contacts at a rectangle's corners."""
        x, y = self.points.T
        return float(np.mean(x**2) / np.mean(np.abs(y)))

    @cached_property
    def slow_spin(self) -> SteadyTurn | None:
        return self.steady_turn(0.0, 0.0)

    def steady_turn(self, speed: float, turn_rate: float) -> SteadyTurn | None:
        """The slips that hold the drive centre's forward speed and turn rate. None if friction allows none.

        The wheels of a side turn together. So there are three unknowns, for two forces and a moment.
        """
        turn: SteadyTurn | None = SteadyTurn(0.0, self.even_slip, self.even_slip, np.zeros(len(self.points)))
        # Friction has a corner where a contact sticks. It is rounded off, and then sharpened by stages.
        for creep in CREEPS:
            turn = turn and self._refined(turn, speed, turn_rate, creep)
        return turn

    def _refined(self, guess: SteadyTurn, speed: float, turn_rate: float, creep: float) -> SteadyTurn | None:
        """By Newton's method."""
        unknowns = np.array([guess.pivot, guess.left_slip, guess.right_slip])
        nudges = np.vstack([np.zeros(3), np.eye(3)]) * NUDGE * self.reach
        for _ in range(NEWTON_STEPS):
            unbalanced, pushes = self._unbalanced(unknowns + nudges, speed, turn_rate, creep)
            if np.abs(unbalanced[0]).max() < BALANCED_WITHIN:
                pivot, left_slip, right_slip = unknowns.tolist()
                return SteadyTurn(pivot, left_slip, right_slip, pushes[0])
            slopes = (unbalanced[1:] - unbalanced[0]).T / NUDGE
            step = np.linalg.lstsq(slopes, -unbalanced[0], rcond=None)[0]
            step *= self.reach / max(1.0, np.abs(step).max() / LONGEST_STEP)

            # A whole step may overshoot the corner.
            candidates = unknowns + np.outer(STEP_SHARES, step)
            left_over, _ = self._unbalanced(candidates, speed, turn_rate, creep)
            unknowns = candidates[np.linalg.norm(left_over, axis=1).argmin()]
        return None

    def _unbalanced(self, guesses: Array, speed: float, turn_rate: float, creep: float) -> tuple[Array, Array]:
        """For each (pivot, left slip, right slip): the forces and the moment left over, by weight; and the pushes."""
        pivot, left_slip, right_slip = guesses.T[:, :, None]
        x, y = self.points.T
        centre_x, centre_y, _ = self.centre_of_mass

        # The centre of mass goes round in a circle.
        forward = -(turn_rate**2) * (centre_x - pivot)
        leftward = np.full_like(forward, turn_rate * (speed - turn_rate * centre_y))
        accelerations = np.hstack([forward, leftward]) / GRAVITY

        # Each contact's friction is against the way that it slides.
        is_left = y > 0
        along = np.where(is_left, left_slip + y[is_left].mean(), y[~is_left].mean() - right_slip) - y
        across = x - pivot
        sliding = np.hypot(along, across)
        grip = math.copysign(self.friction, turn_rate) * self._load_shares(accelerations)
        pushes = -grip * along / np.hypot(sliding, creep * self.reach)
        side_pushes = -grip * across / np.hypot(sliding, np.maximum(creep, self.side_creeps) * self.reach)

        forces = np.column_stack([pushes.sum(axis=1), side_pushes.sum(axis=1)])
        moments = side_pushes @ (x - centre_x) - pushes @ (y - centre_y)
        return np.column_stack([forces - accelerations, moments / self.reach]), pushes * self.mass * GRAVITY

    def _load_shares(self, accelerations: Array) -> Array:
        """The share of the weight on each of equally stiff contacts, for each (x, y) acceleration in g."""
        pressure_centres = self.centre_of_mass[:2] - accelerations * self.centre_of_mass[2]
        held = np.column_stack([np.ones(len(accelerations)), pressure_centres])
        shares = held @ self._shares_per_held.T
        for _ in range(LOAD_PASSES):
            if shares.min() >= 0:
                break
            bearing = self._held_per_share * (shares > 0)[:, None, :]
            shares = (np.linalg.pinv(bearing) @ held[..., None])[..., 0]
        shares = np.maximum(shares, 0)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    @cached_property
    def _held_per_share(self) -> Array:
        """The force and the two moments that a load on each contact (a column) holds up."""
        return np.vstack([np.ones(len(self.points)), self.points.T])

    @cached_property
    def _shares_per_held(self) -> Array:
        return np.linalg.pinv(self._held_per_share)
