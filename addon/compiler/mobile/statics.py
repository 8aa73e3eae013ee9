"""The pose in which a robot's running gear holds still against a step, and how hard its wheels must push for that.

Wheels that cannot get on all slip or stall. So each is taken to push with the same share of the most that its grip and
its motor allow, and that share is the answer: at 1, the robot is stuck. It is found by Newton's method, with stiff
contacts that only push.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.pose import Array
from ...model.world import GRAVITY
from .running_gear import CHASSIS, PITCH, Placed, Planar, RunningGear

Flags = NDArray[np.bool_]

UP = 1j
TOPPLED_RAD = 1.2
SINK = 0.001  # of the smallest radius: how far a contact gives under the whole robot
STEADYING = 0.3  # of the weight times the robot's size: a stiffness that makes a loose joint fall in steps
LARGEST_MOVE = 0.4  # in one iteration: radians, or shares of the robot's size
NEAR = 0.1  # likewise
SETTLED_WITHIN = 0.005  # likewise
MOST_LOAD = 2.0  # of the weight: more on one disc is only the error of a pose that has not settled
ABREAST_SHARE = 0.01  # of a move: discs that land this soon after each other land together
ALIKE_SHARE = 0.9  # of the hardest pull on the ground: discs that pull so hard leave it together
LARGEST_EFFORT_CHANGE = 0.5  # in one iteration
LEAST_GAIN = 0.001  # of the weight: what more effort is taken to add, where it seems to add nothing


class Ground(NamedTuple):
    """What each disc (a column) stands on in each pose (a row). The step is ahead of its edge, and below it."""

    floor: float  # its height
    edge: Planar  # a column
    is_past_edge: Flags  # the other discs are over the floor
    is_held: Flags  # these are kept from rolling on or back
    held_at: Planar  # where their centres are
    held_normal: Planar  # of what they stand on there
    is_lifted: Flags  # those of them that cannot leave that place at all


class Balance(NamedTuple):
    """With a row for each pose."""

    dofs: Array
    effort: Array  # the share of their most with which the wheels push
    loads: Array  # N, on each disc
    bears: Flags  # each disc is on the ground
    is_settled: Flags  # it is not still falling

    @property
    def is_toppled(self) -> Flags:
        return np.abs(self.dofs[:, PITCH]) > TOPPLED_RAD


class _Contacts(NamedTuple):
    """By pose and disc. The rates are by degree of freedom too."""

    depths: Array
    lifting_rates: Array  # of the centre, along the normal
    rolling_rates: Array  # of the centre, along the ground
    pushing_rates: Array  # of the point of contact, along the ground; so the motor's reaction is counted


class Statics:
    def __init__(
        self,
        gear: RunningGear,
        gravity: complex = -GRAVITY * UP,
        within: float = SETTLED_WITHIN,
        grip_share: float = 1.0,
    ) -> None:
        self._within = within
        self.gear = gear
        self.sink = SINK * float(gear.radii.min())
        self._weight = gear.mass * gravity
        self._contact_stiffness = abs(self._weight) / self.sink
        self._grips = grip_share * np.array([disc.grip for disc in gear.discs])
        self._motor_pushes = np.array([disc.motor_push for disc in gear.discs])

        size = max(float(np.ptp([disc.centre[0] for disc in gear.discs])) / 2, float(gear.radii.max()))
        self.scales = np.where(gear.slides, size, 1.0)  # of each joint's value
        self._steadying = STEADYING * abs(self._weight) * size / self.scales**2
        self._stop_stiffness = self._contact_stiffness * (size / self.scales) ** 2

        # Values count from home. The chassis has no springs and no stops.
        self._springs = np.zeros(len(gear.slides))
        self._rests = np.zeros(len(gear.slides))
        self._stops = np.tile([[-np.inf], [np.inf]], len(gear.slides))
        for index, joint in enumerate(gear.joints, CHASSIS + 1):
            self._springs[index] = joint.properties.spring or 0.0
            self._rests[index] = joint.properties.spring_rest - joint.value
            if joint.limits:
                self._stops[:, index] = np.subtract(joint.limits, joint.value)

    def at_home(self, count: int) -> Balance:
        """A first guess, in which every disc bears."""
        discs = len(self.gear.discs)
        loads = np.full((count, discs), abs(self._weight) / discs)
        dofs = np.zeros((count, self.gear.coupling.shape[1]))
        return Balance(dofs, np.zeros(count), loads, bears=loads > 0, is_settled=np.zeros(count, dtype=bool))

    def settle(self, ground: Ground, guess: Balance, iterations: int) -> Balance:
        balance = Balance._make(np.array(field) for field in guess)
        rows = np.arange(len(balance.dofs))  # those that still move
        for _ in range(iterations):
            part_of_ground = Ground(ground.floor, *(field[rows] for field in ground[1:]))  # type: ignore[index]
            improved = self._improved(part_of_ground, Balance._make(field[rows] for field in balance))
            for field, values in zip(balance, improved, strict=True):
                field[rows] = values
            rows = rows[~(improved.is_settled | improved.is_toppled)]
            if not len(rows):
                break
        return balance

    def is_motor_limited(self, loads: Array) -> Flags:
        return self._grips * loads > self._motor_pushes

    def _improved(self, ground: Ground, guess: Balance) -> Balance:
        """One step of Newton's method."""
        placed = self.gear.placed(guess.dofs)
        contacts = self._contacts(ground, placed)
        bears = guess.bears | ground.is_lifted
        contact_stiffness = self._contact_stiffness * bears

        # A wheel's push grows with its load, until its motor has no more to give.
        is_motor_limited = self.is_motor_limited(guess.loads)
        grips = np.where(is_motor_limited, 0.0, self._grips)
        motor_pushes = np.where(is_motor_limited, self._motor_pushes, 0.0)
        effort = guess.effort[:, None]
        force_per_load = contacts.lifting_rates + (effort * grips)[..., None] * contacts.pushing_rates
        loads = np.clip(guess.loads, 0, MOST_LOAD * abs(self._weight))
        force_per_effort = _summed(grips * loads + motor_pushes, contacts.pushing_rates)

        stiffness, forces = self._joint_forces(guess.dofs)
        forces += _along(self._weight, placed.mass_rates)
        forces += _summed(contact_stiffness * contacts.depths, force_per_load)
        forces += _summed(effort * motor_pushes, contacts.pushing_rates)
        stiffness += _outer_summed(contact_stiffness, force_per_load, contacts.lifting_rates)

        # Stiff springs keep the held discs in place, and the effort is sought that leaves those slack.
        overshoots = _along(-UP * ground.held_normal, placed.centres - ground.held_at) * ground.is_held
        holding = self._contact_stiffness * ground.is_held
        forces -= _summed(holding * overshoots, contacts.rolling_rates)
        stiffness += _outer_summed(holding, contacts.rolling_rates, contacts.rolling_rates)

        moves, moves_per_effort = np.linalg.solve(stiffness, np.stack([forces, force_per_effort], axis=2)).T
        holding_rates = _summed(holding, contacts.rolling_rates).T
        shortfall = -(holding * overshoots).sum(axis=1) - (holding_rates * moves).sum(axis=0)
        gain = np.maximum((holding_rates * moves_per_effort).sum(axis=0), LEAST_GAIN * abs(self._weight))
        change = np.clip(shortfall / gain, -LARGEST_EFFORT_CHANGE, LARGEST_EFFORT_CHANGE)
        # Far from the pose, or with a disc that pulls, the forces say nothing of the effort.
        is_near = (self._size_of(moves.T) < NEAR) & (guess.loads * ~ground.is_lifted >= 0).all(axis=1)
        new_effort = np.clip(guess.effort + change * is_near, 0, 1)
        moves = (moves + moves_per_effort * (new_effort - guess.effort)).T

        balance = self._moved(guess, moves, contacts, bears, ground.is_lifted)
        is_settled = balance.is_settled & is_near & (np.abs(new_effort - guess.effort) < SETTLED_WITHIN)
        return balance._replace(effort=new_effort, is_settled=is_settled)

    def _moved(self, guess: Balance, moves: Array, contacts: _Contacts, bears: Flags, is_lifted: Flags) -> Balance:
        """It moves only until a further disc lands. If none does, the one that pulls hardest leaves the ground."""
        sinking = -np.einsum("bsn,bn->bs", contacts.lifting_rates, moves)
        depths = contacts.depths + sinking
        loads = self._contact_stiffness * bears * depths

        lands = ~bears & (depths > self.sink)
        landing_shares = np.where(lands, -contacts.depths / np.maximum(sinking, 1e-12), np.inf).clip(min=0)
        largest = self._size_of(moves)
        share = np.minimum(landing_shares.min(axis=1), LARGEST_MOVE / np.maximum(largest, LARGEST_MOVE))
        has_landed = landing_shares <= share[:, None] + ABREAST_SHARE
        pulls = -loads * ~is_lifted
        pulls_hardest = pulls > ALIKE_SHARE * pulls.max(axis=1, keepdims=True).clip(min=0)
        has_left = pulls_hardest & ~has_landed.any(axis=1, keepdims=True)

        is_settled = (largest < self._within) & ~(has_landed | has_left).any(axis=1)
        dofs = guess.dofs + share[:, None] * moves
        return Balance(dofs, guess.effort, loads, (bears | has_landed) & ~has_left, is_settled)

    def _size_of(self, moves: Array) -> Array:
        """That of the joint which moves most: in radians, or as a share of the robot's size."""
        return np.asarray(np.abs(moves @ self.gear.coupling.T / self.scales).max(axis=1))

    def _contacts(self, ground: Ground, placed: Placed) -> _Contacts:
        radii = self.gear.radii
        from_edge = placed.centres - ground.edge
        from_step = np.minimum(from_edge.real, 0) + UP * np.maximum(from_edge.imag, 1e-9)
        normals = np.where(ground.is_past_edge, from_step / np.abs(from_step), UP)
        depths = radii - np.where(ground.is_past_edge, _along(normals, from_edge), placed.centres.imag - ground.floor)
        normals = np.where(ground.is_held, ground.held_normal, normals)
        depths = np.where(ground.is_held, _along(normals, ground.held_at - placed.centres), depths)

        # Turned so that the ground is level, the real part is along it.
        rates = placed.centre_rates * (UP * normals.conj())[..., None]
        return _Contacts(depths, rates.imag, rates.real, rates.real - radii[:, None] * placed.pitch_rates)

    def _joint_forces(self, dofs: Array) -> tuple[Array, Array]:
        """The stiffness and the force of the springs and the stops, by degree of freedom."""
        coupling = self.gear.coupling
        values = dofs @ coupling.T
        past_stops = values - np.clip(values, *self._stops)
        forces = self._springs * (self._rests - values) - self._stop_stiffness * past_stops
        stiffness = self._steadying + self._springs + self._stop_stiffness * (past_stops != 0)
        return (coupling.T * stiffness[:, None, :]) @ coupling, forces @ coupling


def _along(direction: Planar | complex, vector: Planar) -> Array:
    """The dot product."""
    return np.asarray((np.conj(direction) * vector).real)


def _summed(weights: NDArray[Any], rates: Array) -> Array:
    """Over the discs."""
    return np.asarray(np.einsum("bs,bsn->bn", weights, rates))


def _outer_summed(weights: Array, first: Array, second: Array) -> Array:
    return (first * weights[..., None]).transpose(0, 2, 1) @ second
