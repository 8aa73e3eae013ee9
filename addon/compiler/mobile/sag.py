"""How far a suspension gives under its robot."""

from typing import NamedTuple

import numpy as np

from ...model.robot import LinkJoint, Robot
from ...model.wheeled_base import WheeledBase
from ...model.world import GRAVITY
from .running_gear import CHASSIS, RunningGear
from .statics import UP, Ground, Statics

ITERATIONS = 60
SETTLED_WITHIN = 1e-4  # a body that topples starts slowly
NUDGE_RAD = 0.02  # of gravity, forward and then back: what only balances, like a pencil on its point, then falls


class Sag(NamedTuple):
    joint: LinkJoint  # the one that gives most
    value: float  # which it comes to rest at
    travel: float  # m: the furthest that a wheel moves against the chassis


def sag_of(robot: Robot, base: WheeledBase, with_mimics: bool = True) -> Sag | None:
    """On a level floor. None for a robot with no joint that gives."""
    if not robot.suspension_joints:
        return None
    gear = RunningGear(robot, base, with_mimics)
    if not gear.joints:
        return None
    return max((_sag_under(gear, base, tilt) for tilt in (NUDGE_RAD, -NUDGE_RAD)), key=lambda sag: sag.travel)


def _sag_under(gear: RunningGear, base: WheeledBase, tilt: float) -> Sag:
    statics = Statics(gear, gravity=-GRAVITY * UP * np.exp(1j * tilt), within=SETTLED_WITHIN)
    at_home = statics.at_home(1)
    centres = gear.placed(at_home.dofs).centres
    none = np.zeros(centres.shape, dtype=bool)
    ground = Ground(
        floor=base.ground,
        edge=np.zeros((1, 1), dtype=complex),
        is_past_edge=none,
        is_held=np.abs(centres.real - centres.real.min()) < statics.sink,  # the rearmost axle is chocked
        held_at=centres.real + UP * (base.ground + gear.radii),
        held_normal=np.full(centres.shape, UP),
        is_lifted=none,
    )
    dofs = statics.settle(ground, at_home, ITERATIONS).dofs

    dofs[:, : CHASSIS + 1] = 0  # as the chassis sees it
    placed = gear.placed(dofs)
    travel = float(np.abs(placed.centres - centres).max())
    moves = (gear.coupling @ dofs[0])[CHASSIS + 1 :]
    most = int(np.argmax(np.abs(moves) / statics.scales[CHASSIS + 1 :]))
    return Sag(gear.joints[most], gear.joints[most].value + float(moves[most]), travel)
