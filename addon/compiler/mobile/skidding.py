"""What a skid-steer or tracked base can do, from its weight's place, its height, its grip and its motors."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...geometry.inertia import Inertia
from ...model.contact import GROUND_FRICTION
from ...model.wheeled_base import Skid, Wheel, WheeledBase
from ...model.world import GRAVITY
from ..gains import wheel_speed_gain
from .contact import SKID_FRICTION
from .inner_axles import further_slip
from .sliding import Footing

BELT_CONTACTS = 12  # they stand for a real belt, which bears along its whole run
MIDWAY_WITHIN = 0.1  # of the length
MIDWAY_CREEP = 0.3  # a wheel there hardly slides, so it creeps sideways and does not pin the base
SHARING_MARGIN = 1.2  # the motors of a side do not share its load quite evenly
TOP_RATE_SHARE = 0.94  # in a fast spin the outer axles take more of the load, and slip more than in a slow one

# Load that shifts forward drags the base sideways, and load that shifts sideways drags it forward. Under a high weight
# that sets it rocking, and sooner on hard contacts. These figures bound what generated robots did in MuJoCo.
# Heights are those of the centre of mass, as shares of the distance to the furthest contact.
SOFTENED_FROM_HEIGHT = 0.5
SOFTENING = 2.5
ROCKS_FROM_HEIGHT = 0.6
LEAST_SIDE_LOAD = 0.7  # of an even share: a lighter side was no worse
ROCKS_FROM_SLIP = 0.32  # the sliding speed over sqrt(g * wheel radius), at a height of 1


class Skidding:
    """A base that skids, in a turn. Its wheels must be aligned."""

    def __init__(self, base: WheeledBase, inertia: Inertia) -> None:
        self._base = base
        contacts = [(point, wheel) for point, wheel in base.ground_contacts if isinstance(wheel, Wheel)]
        self._wheel_of_contact = [wheel for _, wheel in contacts]
        points = np.array([point for point, _ in contacts]) - base.centre[:2]
        self.length = float(np.ptp(points[:, 0]))
        is_midway = np.abs(points[:, 0]) < MIDWAY_WITHIN * self.length
        centre_of_mass = inertia.centre - base.centre
        self.footing = Footing(points, GROUND_FRICTION, inertia.mass, centre_of_mass, MIDWAY_CREEP * is_midway)

    def summary(self) -> Skid:
        """What the targets need."""
        track = self._base.track_width
        # The drag stays under half of what friction allows both ways, so that a contact with half the
        # average load still gives way in proportion, and the base turns about its middle.
        drag_share = SKID_FRICTION / 2 * min(1.0, track / self.length)
        left_slip, right_slip = self._simulated_slips
        # A stated rate is the user's word that the base is steady at it. A rule says if that is doubtful.
        steady_turn_rate = self._base.settings.max_turn_rate or self.rocking_turn_rate
        top_turn_rate = min(self.motor_turn_rate or math.inf, steady_turn_rate)
        return Skid(
            length=self.length,
            load=self.footing.mass * GRAVITY / len(self.footing.points),
            drag_share=drag_share,
            track_multiplier=round(1 + (left_slip + right_slip) / track, 4),
            track_shift=round((left_slip - right_slip) / 2, 5) + 0.0,
            real_track_multiplier=round(1 + sum(_slips(self._real_footing)) / track, 3),
            softening=SOFTENING if self.height_share > SOFTENED_FROM_HEIGHT else 1.0,
            turns=self.motor_turn_rate > 0,
            top_turn_rate=round(top_turn_rate, 6) if top_turn_rate < math.inf else None,
        )

    @cached_property
    def torques(self) -> dict[Wheel, float]:
        """N m: what each wheel or track needs to skid the base round. Empty if no torque would do it."""
        spin = self.footing.slow_spin
        if spin is None:
            return {}
        torques = dict.fromkeys(self._base.wheels, 0.0)
        for wheel, push in zip(self._wheel_of_contact, spin.pushes.tolist(), strict=True):
            torques[wheel] += push * wheel.radius
        if np.any(self.footing.side_creeps):
            # A wheel that is midway may stall at no cost, if the others of its side can take over.
            for side in (self._base.on("left"), self._base.on("right")):
                shared = sum(torques[wheel] for wheel in side) / len(side)
                torques |= dict.fromkeys(side, shared * SHARING_MARGIN)
        return {wheel: abs(torque) for wheel, torque in torques.items()}

    @cached_property
    def stall_shares(self) -> dict[Wheel, float]:
        """Those torques, as shares of the most that each has."""
        return {wheel: torque / (wheel.rating.effort or math.inf) for wheel, torque in self.torques.items()}

    @cached_property
    def motor_turn_rate(self) -> float:
        """The fastest spin that the motors hold under that load; 0 if one stalls."""
        if any(share > 1 for share in self.stall_shares.values()):
            return 0.0
        left_slip, right_slip = self._simulated_slips
        rates = []
        for wheel, torque in self.torques.items():
            side = float(wheel.centre[1] - self._base.centre[1])
            rim_travel = abs(side) + (left_slip if side > 0 else right_slip)
            droop = torque / wheel_speed_gain(self._base, wheel, self.footing.mass)
            rates.append(((wheel.rating.velocity or math.inf) - droop) * wheel.radius / rim_travel)
        return max(TOP_RATE_SHARE * min(rates, default=0.0), 0.0)

    @property
    def height_share(self) -> float:
        """That of the centre of mass. It counts for more toward one side, since the other then lifts sooner."""
        _, left, height = self.footing.centre_of_mass.tolist()
        light_side_load = max(1 - 2 * abs(left) / self._base.track_width, LEAST_SIDE_LOAD)
        return float(height / self.footing.reach / light_side_load**2)

    @property
    def rocking_turn_rate(self) -> float:
        """The turn rate from which it may rock from wheel to wheel."""
        if self.height_share < ROCKS_FROM_HEIGHT:
            return math.inf
        radius = min(wheel.radius for wheel in self._base.wheels)
        sliding_speed = ROCKS_FROM_SLIP * math.sqrt(GRAVITY * radius) / self.height_share**2
        return sliding_speed / math.hypot(max(_slips(self.footing)), self.length / 2)

    @cached_property
    def _simulated_slips(self) -> tuple[float, float]:
        left_slip, right_slip = _slips(self.footing)
        further = further_slip(self._base)
        return left_slip + further, right_slip + further

    @property
    def _real_footing(self) -> Footing:
        """A simulator's track bears at its two ends."""
        if not self._base.type.is_tracked:
            return self.footing
        shares = (np.arange(BELT_CONTACTS)[:, None] + 0.5) / BELT_CONTACTS
        runs = self.footing.points.reshape(-1, 2, 2)
        points = np.vstack([rear + shares * (front - rear) for rear, front in runs])
        return replace(self.footing, points=points, side_creeps=0.0)


def _slips(footing: Footing) -> tuple[float, float]:
    """Those of the left and the right side in a slow spin. A base that cannot spin gets those of a centred weight."""
    spin = footing.slow_spin
    return (spin.left_slip, spin.right_slip) if spin else (footing.even_slip, footing.even_slip)
