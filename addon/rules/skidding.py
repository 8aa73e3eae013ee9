"""Rules on whether a skid-steer or tracked base can turn as it is commanded."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..compiler.design import Design
from ..compiler.mobile.limits import as_driven
from ..compiler.mobile.skidding import Skidding
from ..compiler.mobile.task import step_twist
from ..model.assembly import Step
from ..model.findings import Finding, warning
from ..model.wheeled_base import UNRATED_SPEED_M_S, WheeledBase
from ..runtime.linkwright_runtime.kinematics import Twist
from .balance import check_stable
from .kinematics import check_wheels_aligned

WEIGHT_CENTRED = "kinematics.weight_centred"
HOLDS_AN_ARC = "kinematics.holds_an_arc"

MOST_DRIFT = 0.028  # of the speed; it leaves the model a margin under 3%
TRIAL_SHARE = 0.5  # of the top speeds
SLOW_SHARE = 0.2  # of that: a spin is tried slowly too, since speed can cancel a drift
FASTEST_TRIAL_ARC = 0.7  # m/s for a base of 1 m, and as the root of its size; any base slides in a fast enough one
TRIAL_RADIUS = 2  # times the base's size
EVERYDAY_TURN_RATE = 0.5  # rad/s for a base of 1 m; one that is held to less is warned of
ROCKING_ERROR = 0.5  # that of the worst generated robots in MuJoCo
MOST_STALL_SHARE = 0.9  # in a spin; an arc shifts load onto the outer wheels, which then need more
TORQUE_MARGIN = 2  # at half its stall torque, a real motor still has half its speed


class Drift(NamedTuple):
    """How a base moves sideways in a turn."""

    speed: float  # that it is commanded
    turn_rate: float
    share: float  # of that speed; in a spin, of the speed at half the base's size from its middle


def check_turns_as_commanded(design: Design) -> Iterator[Finding]:
    base = design.robot.wheeled_base
    if base is None or not base.type.skids or any(check_wheels_aligned(design)) or any(check_stable(design)):
        return
    skidding = Skidding(base, design.robot.inertia)
    trials = _Trials(as_driven(base, design.robot.inertia), skidding)
    chassis = design.assembly.root

    if skidding.footing.slow_spin is None:
        yield warning(WEIGHT_CENTRED, chassis, _lacks_grip(skidding))
        return
    if max(skidding.stall_shares.values()) > MOST_STALL_SHARE:
        yield warning("kinematics.motors_can_skid", chassis, _lacks_torque(skidding))

    spin = trials.spin()
    arc = trials.worst_arc()
    if spin.share > MOST_DRIFT:
        yield warning(WEIGHT_CENTRED, chassis, _drifts_in_a_spin(skidding, spin))
    elif arc.share > MOST_DRIFT:
        yield warning(HOLDS_AN_ARC, chassis, _drifts_in_an_arc(arc, trials, "Give the chassis a max_speed"))
    elif steps := _arc_steps(design):
        # The drift grows with the turn rate, whatever the radius.
        step = max(steps, key=lambda step: abs(trials.twist_of(step)[2]))
        arc = trials.arc_of(step)
        if arc.share > MOST_DRIFT:
            yield warning(HOLDS_AN_ARC, step, _drifts_in_an_arc(arc, trials, "Give this Arc a speed"))
    stated = base.settings.max_turn_rate
    wanted = stated or trials.everyday_turn_rate
    if skidding.rocking_turn_rate < min(wanted, skidding.motor_turn_rate):
        yield warning("kinematics.steady_in_a_spin", chassis, _rocks(skidding, wanted, is_stated=bool(stated)))


def _arc_steps(design: Design) -> list[Step]:
    return [step for step in design.assembly.task if step.kind == "Arc" and step.numbers["speed"]]


class _Trials:
    """The brisk turns that a base is judged on."""

    def __init__(self, base: WheeledBase, skidding: Skidding) -> None:
        self._base = base
        self._footing = skidding.footing
        self._size = max(skidding.length, base.track_width)
        self._top_speed = base.top_speeds.forward or UNRATED_SPEED_M_S
        top_turn_rate = base.top_speeds.turning
        self.turn_rate = TRIAL_SHARE * (self._top_speed / self._size if top_turn_rate is None else top_turn_rate)
        self.everyday_turn_rate = EVERYDAY_TURN_RATE / math.sqrt(self._size)

    def spin(self) -> Drift:
        rates = (self.turn_rate, -self.turn_rate, SLOW_SHARE * self.turn_rate, -SLOW_SHARE * self.turn_rate)
        drifts = [self._drift(0.0, rate) for rate in rates]
        return max(drifts, key=lambda drift: drift.share)

    def worst_arc(self) -> Drift:
        radius = TRIAL_RADIUS * self._size
        speed = TRIAL_SHARE * self._base.kinematics.limited((self._top_speed, 0, self._top_speed / radius))[0]
        speed = min(speed, FASTEST_TRIAL_ARC * math.sqrt(self._size))
        drifts = [self._drift(way * speed, side * speed / radius) for way in (1, -1) for side in (1, -1)]
        return max(drifts, key=lambda drift: drift.share)

    def twist_of(self, step: Step) -> Twist:
        return self._base.kinematics.limited(step_twist(step)[0])

    def arc_of(self, step: Step) -> Drift:
        speed, _, turn_rate = self.twist_of(step)
        return self._drift(speed, turn_rate)

    def speed_that_holds(self, arc: Drift) -> float:
        """The speed on the same circle at which the drift is small enough."""
        share = 1.0
        while share > 0.1 and self._drift(share * arc.speed, share * arc.turn_rate).share > MOST_DRIFT:
            share *= 0.85
        return share * abs(arc.speed)

    def _drift(self, speed: float, turn_rate: float) -> Drift:
        radius = max(abs(speed / turn_rate), self._size / 2) if turn_rate else math.inf
        turn = self._footing.steady_turn(speed, turn_rate)
        # One that no slip holds slides out, about one end.
        pivot = turn.pivot if turn else self._size / 2
        return Drift(speed, turn_rate, abs(pivot) / radius)


def _lacks_grip(skidding: Skidding) -> str:
    return (
        f"The centre of mass is {_place(skidding)}. The light side has too little grip to skid the base round, "
        "so it spins its wheels and a turn is up to 100% slow. Move heavy parts toward the middle, or widen the track."
    )


def _lacks_torque(skidding: Skidding) -> str:
    wheel, share = max(skidding.stall_shares.items(), key=lambda item: item[1])
    torque = skidding.torques[wheel]
    can, error = ("cannot", "is up to 100%") if share > 1 else ("can barely", "may be 10%")
    return (
        f"The motors {can} skid the base round: '{wheel.part}' needs {torque:.3g} N m and stalls at "
        f"{wheel.rating.effort:.3g}, so a turn {error} slow. Give it {TORQUE_MARGIN * torque:.2g} N m, "
        "or make the base lighter, shorter or wider."
    )


def _drifts_in_a_spin(skidding: Skidding, spin: Drift) -> str:
    return (
        f"The centre of mass is {_place(skidding)}, so the base does not turn about its middle. In a spin of "
        f"{abs(spin.turn_rate):.2g} rad/s it drifts sideways by about {spin.share:.0%} of its wheels' speed. "
        "Move heavy parts toward the middle."
    )


def _drifts_in_an_arc(arc: Drift, trials: _Trials, remedy: str) -> str:
    return (
        f"At {abs(arc.speed):.2g} m/s on a radius of {abs(arc.speed / arc.turn_rate):.2g} m, the base slides sideways "
        f"by about {arc.share:.0%} of its speed. {remedy} of {trials.speed_that_holds(arc):.2g} m/s or less."
    )


def _rocks(skidding: Skidding, wanted_rate: float, is_stated: bool) -> str:
    height_mm = skidding.footing.centre_of_mass[2] * 1000
    rocks = (
        f"The centre of mass is {height_mm:.0f} mm high, so in a turn of over "
        f"{skidding.rocking_turn_rate:.2g} rad/s the base may rock from wheel to wheel, be up to "
        f"{ROCKING_ERROR:.0%} off its command, or tip"
    )
    steady_height_mm = height_mm * math.sqrt(skidding.rocking_turn_rate / wanted_rate)
    lower = f"For {wanted_rate:.2g} rad/s, bring the centre of mass below {steady_height_mm:.0f} mm"
    if is_stated:
        return f"{rocks}. {lower}, or remove the chassis's max_turn_rate."
    return f"{rocks}. It is held to that rate. {lower}, or widen the track."


def _place(skidding: Skidding) -> str:
    """Such as "12 mm ahead of and 3 mm left of the middle"."""
    ahead, left, _ = skidding.footing.centre_of_mass * 1000
    offsets = [(abs(ahead), "ahead of" if ahead > 0 else "behind"), (abs(left), "left of" if left > 0 else "right of")]
    largest = max(size for size, _ in offsets)
    return " and ".join(f"{size:.3g} mm {way}" for size, way in offsets if size >= largest / 10) + " the middle"
