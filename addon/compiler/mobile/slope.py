"""The steepest slope that a base climbs, from its motors, its grip and its balance."""

import math
from collections.abc import Callable

import numpy as np

from ...geometry.inertia import Inertia
from ...geometry.planar import convex_outline, edge_clearances
from ...geometry.pose import Array
from ...model.contact import GROUND_FRICTION
from ...model.wheeled_base import WheeledBase
from ...model.world import GRAVITY

Direction = tuple[float, float]  # x and y, in the robot's frame
BISECTIONS = 20


def ways_to_drive(base: WheeledBase) -> list[Direction]:
    ways: list[Direction] = [(1, 0), (-1, 0)]
    if base.type.holonomic:
        ways += [(0, 1), (0, -1)]
    return ways


class Hill:
    """A base that drives straight up a slope at a steady speed. A wheel's traction is the most that it can push."""

    def __init__(self, base: WheeledBase, inertia: Inertia, uphill: Direction = (1, 0)) -> None:
        self._base = base
        self._uphill = np.array(uphill)
        self._weight = inertia.mass * GRAVITY
        self._centre = inertia.centre[:2]
        self._height = max(float(inertia.centre[2] - base.centre[2]), 1e-9)

        # Equally stiff supports share the load by least squares.
        arms = base.support_points - self._centre
        self._load_shares = np.linalg.pinv(np.vstack([np.ones(len(arms)), arms.T]))
        self._grip = self._grip_per_load()
        self._motor_traction = np.zeros(len(base.wheels))
        for index, wheel in enumerate(base.wheels):
            if wheel.driven:
                self._motor_traction[index] = (wheel.rating.effort or math.inf) / wheel.radius
        self._is_left = np.array([wheel in base.on("left") for wheel in base.wheels])
        if base.type.holonomic:
            self._least_forces, self._null_space_forces = self._roller_forces()

    def steepest_angle(self, torque_share: float = 1.0, rolling_resistance: float = 0.0) -> float:
        """With a share of the stall torque, of which each driven wheel loses an equal part to rolling resistance."""

        def traction(angle: float) -> Array:
            lost = rolling_resistance * self._weight * math.cos(angle) / max(len(self._base.driven), 1)
            from_motors = np.maximum(torque_share * self._motor_traction - lost, 0)
            return np.minimum(from_motors, self._grip_traction(angle))

        return min(self._steepest_with(traction), self.tipping_angle())

    def limited_by(self) -> str:
        """Which of "tipping", "torque" and "grip" would stop it first, each taken alone."""
        angles = {
            "tipping": self.tipping_angle(),
            "torque": self._steepest_with(lambda angle: self._motor_traction),
            "grip": self._steepest_with(self._grip_traction),
        }
        return min(angles, key=lambda cause: round(angles[cause], 4))

    def tipping_angle(self) -> float:
        """The slope at which the centre of mass is above the downhill edge of the supports."""
        points = self._base.support_points
        outward, clearances = edge_clearances(points[convex_outline(points)], self._centre)
        if clearances.min() < -1e-9:
            return 0.0  # it tips on the level
        downhill = -outward @ self._uphill
        faces_downhill = downhill > 1e-9
        distance = min(clearances[faces_downhill] / downhill[faces_downhill], default=0.0)
        return math.atan2(distance, self._height)

    def _steepest_with(self, traction: Callable[[float], Array]) -> float:
        low = 0.0
        high = math.pi / 2
        for _ in range(BISECTIONS):
            angle = (low + high) / 2
            if self._holds(traction(angle), self._weight * math.sin(angle)):
                low = angle
            else:
                high = angle
        return low

    def _grip_per_load(self) -> Array:
        """The traction that each wheel (a row) gets from a newton of load on each support point (a column)."""
        contacts = self._base.ground_contacts
        grip = np.zeros((len(self._base.wheels), len(contacts)))
        for row, wheel in enumerate(self._base.wheels):
            for column, (_, support) in enumerate(contacts):
                if support is wheel and wheel.driven:
                    grip[row, column] = GROUND_FRICTION * math.cos(wheel.grip_angle or 0)
        return grip

    def _grip_traction(self, angle: float) -> Array:
        tipping_moment = -self._uphill * self._height * math.sin(angle)
        loads = np.maximum(self._load_shares @ (math.cos(angle), *tipping_moment), 0)
        loads *= self._weight * math.cos(angle) / (loads.sum() or 1)
        return self._grip @ loads

    def _holds(self, traction: Array, pull: float) -> bool:
        """Whether the wheels can hold against a pull downhill, and keep the base straight."""
        if self._base.type.steered:
            return bool(traction.sum() >= pull)
        if not self._base.type.holonomic:
            weaker_side = min(traction[self._is_left].sum(), traction[~self._is_left].sum())
            return bool(2 * weaker_side >= pull)

        forces = self._least_forces * pull
        if len(traction) == 3:
            return bool((np.abs(forces) <= traction + 1e-9).all())
        # Any multiple of the null space may be added. Each wheel allows a range of multiples, and these must overlap.
        ranges = np.array([-traction - forces, traction - forces]) / self._null_space_forces
        return bool(ranges.min(axis=0).max() <= ranges.max(axis=0).min())

    def _roller_forces(self) -> tuple[Array, Array]:
        """The least wheel forces that hold a newton of pull; and, with four wheels, forces that cancel each other."""
        radii = np.array([wheel.radius for wheel in self._base.wheels])
        wrench_per_force = self._base.kinematics.rates.T * radii
        x, y = self._centre - self._base.centre[:2]
        uphill_x, uphill_y = self._uphill
        least = np.linalg.pinv(wrench_per_force) @ (uphill_x, uphill_y, x * uphill_y - y * uphill_x)
        null_space = np.linalg.svd(wrench_per_force)[2][-1]
        return least, np.where(null_space == 0, 1e-12, null_space)
