"""The highest step that every wheel of a base climbs, going slowly and straight at it.

Each axle in turn is held at a few places on its way up, with those ahead of it on top and the rest on the floor.
The step is climbed if the wheels can hold the robot at each place, and nothing else touches.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.pose import Array
from ...model.robot import Robot
from ...model.wheeled_base import WheeledBase
from .running_gear import FORWARD, Planar, RunningGear
from .statics import UP, Balance, Flags, Ground, Statics

LOWEST = 0.01  # of the smallest radius; less counts as none
HEIGHTS_AT_ONCE = 17
ROUNDS = 2  # each narrows the range of heights sixteenfold
ROUND_THE_EDGE = (0.0, 0.4, 0.85)  # shares of an axle's rise over the edge
ITERATIONS = 25
ABREAST_WITHIN_M = 0.001

# A hard tyre that slips against an edge spins up and hops, unless a heavy rotor steadies it, and so loses some of its
# grip. These figures bound what generated robots did in MuJoCo.
HOPPING_GRIP = 0.75  # of its friction
HOPPING_ROLLER_GRIP = 0.9
STEADIED_OVER = (0.1, 0.3)  # the rotors' inertia as a mass at the rims, over the robot's: from not at all to fully


class Step(NamedTuple):
    height: float
    limited_by: str  # "clearance", "tipping", "torque" or "grip"


def highest_step(robot: Robot, base: WheeledBase) -> Step:
    climb = _Climb(RunningGear(robot, base), base.ground, _grip_share(base, robot.inertia.mass))
    low = climb.lowest
    high = climb.highest
    for _ in range(ROUNDS):
        heights = np.geomspace(low, high, HEIGHTS_AT_ONCE)
        obstacles = climb.what_stops_it(heights)
        stopped = np.flatnonzero(obstacles)
        if len(stopped) == 0:
            return Step(high, "clearance")
        first = stopped[0]
        if first == 0:
            return Step(0.0, str(obstacles[0]))
        low, high = heights[first - 1 : first + 1]
    return Step(float(low), str(obstacles[first]))


def _grip_share(base: WheeledBase, mass: float) -> float:
    """How much of its friction a wheel can count on at an edge."""
    if base.type.skids:
        return 1.0  # its contacts are soft
    hopping = HOPPING_ROLLER_GRIP if base.type.holonomic else HOPPING_GRIP
    return float(np.interp(base.rotor_mass / mass, STEADIED_OVER, (hopping, 1.0)))


class _Climb:
    def __init__(self, gear: RunningGear, floor: float, grip_share: float) -> None:
        self._gear = gear
        self._floor = floor
        self._statics = Statics(gear, grip_share=grip_share)
        self._x = np.array([disc.centre[0] for disc in gear.discs])
        self.lowest = LOWEST * float(gear.radii.min())
        # With its front on a step that is higher, the robot would stand on end.
        self.highest = max(float(np.ptp(self._x)), float(gear.radii.max()))

        # A row for each axle, which flags its discs.
        is_abreast = np.abs(self._x - self._x[:, None]) <= ABREAST_WITHIN_M
        is_alike = np.abs(gear.radii - gear.radii[:, None]) <= ABREAST_WITHIN_M
        self._axles = np.unique(is_abreast & is_alike, axis=0)

    def what_stops_it(self, heights: Array) -> Array:
        """A word for each height; an empty one where it climbs."""
        # From here on there is a row for each height and axle.
        climbing = np.tile(self._axles, (len(heights), 1))
        height = np.repeat(heights, len(self._axles))
        radius = self._gear.radii[climbing.argmax(axis=1)]
        arrival = self._arrive(climbing, height, radius)

        # An axle may be in the air when it meets the step. Up the face of one that is higher than its radius, the
        # load shifts. Round the edge it gets easier, but a spring may stiffen or the robot rear up.
        centres = self._gear.placed(arrival.dofs).centres
        start = centres.imag.mean(axis=1, where=climbing) - self._floor + 2 * self._statics.sink
        top = height + radius
        start = np.minimum(start, top)
        top_of_face = np.maximum(start, height)
        levels = np.concatenate([start, *(top_of_face + share * (top - top_of_face) for share in ROUND_THE_EDGE)])

        places = len(levels) // len(start)
        climbing = np.tile(climbing, (places, 1))
        ground = self._ground(climbing, np.tile(height, places), np.tile(radius, places), levels)
        guess = Balance._make(np.concatenate([field] * places) for field in arrival)
        balance = self._statics.settle(ground, guess._replace(effort=np.full(len(levels), 0.3)), ITERATIONS)

        # Where the step would have to pull on the axle, those ahead carry it past; or else the robot rears up.
        is_pulled = balance.loads.sum(axis=1, where=climbing) < 0
        is_carried = is_pulled & (balance.bears & ground.is_past_edge).any(axis=1)
        is_stuck = (balance.effort >= 1) & ~is_pulled & balance.is_settled
        obstacles = {
            "torque": is_stuck & self._statics.is_motor_limited(balance.loads).any(axis=1),
            "grip": is_stuck,
            "tipping": ~balance.is_settled | (is_pulled & ~is_carried),
            "clearance": self._touches(balance, ground.edge) & ~is_carried,
        }
        by_height = [flags.reshape(places, len(heights), -1).any(axis=(0, 2)) for flags in obstacles.values()]
        return np.select(by_height, list(obstacles), default="")

    def _arrive(self, climbing: Flags, height: Array, radius: Array) -> Balance:
        """How the robot stands when the climbing axle has come up to the step."""
        ground = self._ground(climbing, height, radius, level=radius)
        ground = ground._replace(held_normal=np.full_like(ground.held_normal, UP), is_lifted=np.zeros_like(climbing))
        guess = self._statics.at_home(len(climbing))
        guess.dofs[:, FORWARD] = ground.held_at.real[:, 0] - self._x[climbing.argmax(axis=1)]
        return self._statics.settle(ground, guess, ITERATIONS)

    def _ground(self, climbing: Flags, height: Array, radius: Array, level: Array) -> Ground:
        """The climbing axle touches the step, with its centre `level` above the floor. The edge is at x = 0."""
        rise = np.clip((level - height) / radius, 0, 1)
        normal = -np.sqrt(1 - rise**2) + UP * rise
        centre = normal.real * radius + UP * (self._floor + level)
        is_ahead = self._x > self._x[climbing.argmax(axis=1), None] + ABREAST_WITHIN_M
        edge = UP * (self._floor + height)
        return Ground(self._floor, edge[:, None], is_ahead, climbing, centre[:, None], normal[:, None], climbing)

    def _touches(self, balance: Balance, edge: Planar) -> Flags:
        points = self._gear.underside(self._gear.placed(balance.dofs).frames)
        ground = np.where(points.real > edge.real, edge.imag, self._floor)
        return np.asarray((points.imag < ground).any(axis=1))
