"""All the arms of a robot, and why a figure of one is missing."""

import math
from typing import NamedTuple

from ...model.findings import Omission, listed
from ...model.robot import Robot
from ..ground_loads import ground_loads
from .arm import Arm
from .chains import Chain, find_chains
from .footing import find_footing

# Each arm takes a search, and the check runs after every edit.
MOST_ARMS = 8
MOST_JOINTS = 24  # of one arm

_BOTH = "reach and payload"


class Arms(NamedTuple):
    measured: tuple[Arm, ...] = ()
    omissions: tuple[Omission, ...] = ()
    knows_every_payload: bool = True  # an arm whose actuators hold no weight has none to know


def measure_arms(robot: Robot) -> Arms:
    chains = find_chains(robot)
    if not chains:
        return Arms()
    footing = find_footing(robot)
    omissions = []
    if footing is None:
        above_floor = _without_legs(robot, chains)
        if legs := [chain.tip for chain in chains if chain not in above_floor]:
            reason = (
                f"the robot floats, so the chains that end near the floor, in {listed(legs)}, are taken for legs. "
                "If they are arms, fix the robot to the world"
            )
            omissions.append(Omission(robot.name, _BOTH, reason))
        chains = above_floor
    if len(chains) > MOST_ARMS:
        reason = f"it has {len(chains)} chains of joints, and they are worked out for at most {MOST_ARMS}"
        return Arms(omissions=(Omission(robot.name, _BOTH, reason),), knows_every_payload=False)

    arms = []
    for chain in chains:
        if reason := _why_unmeasurable(chain):
            omissions.append(Omission(chain.tip, _BOTH, reason))
            continue
        arm = Arm(robot, chain, footing)
        arms.append(arm)
        if reason := why_no_payload(arm):
            omissions.append(Omission(chain.tip, "payload", reason))
        elif arm.tipping_payload.mass < arm.payload.mass:
            reason = (
                f"the payload takes '{robot.root.name}' to be bolted down. "
                f"Standing free, it tips at {arm.tipping_payload.mass:.3g} kg"
            )
            omissions.append(Omission(chain.tip, "tipping", reason))
    knows_every_payload = len(arms) == len(chains) and not any(arm.unrated for arm in arms)
    return Arms(tuple(arms), tuple(omissions), knows_every_payload)


def arm_chains(robot: Robot) -> list[Chain]:
    chains = find_chains(robot)
    return _without_legs(robot, chains) if chains and find_footing(robot) is None else chains


def _without_legs(robot: Robot, chains: list[Chain]) -> list[Chain]:
    """A floating robot stands on the chains that end near the floor, unless there is only one."""
    near_floor = ground_loads(robot)
    others = [chain for chain in chains if chain.joints[-1].name not in near_floor]
    return others if len(chains) - len(others) > 1 else chains


def _why_unmeasurable(chain: Chain) -> str:
    if chain.is_in_loop:
        return "they are not worked out through a closed loop of joints"
    if chain.undriven:
        return f"'{chain.undriven}' has no actuator of its own. If the arm ends before it, put a Frame at the tip"
    if len(chain.joints) > MOST_JOINTS:
        return f"its arm has {len(chain.joints)} joints, and they are worked out for at most {MOST_JOINTS}"
    slides = [joint for joint in chain.joints if joint.motion and joint.motion.slides]
    endless = [joint.name for joint in slides if not (joint.limits or joint.mimic)]
    return f"state the limits of {listed(endless)}" if endless else ""


def why_no_payload(arm: Arm) -> str:
    """It is empty if the arm has a payload."""
    if arm.unrated:
        return f"state the effort or the motor of {listed(arm.unrated)}"
    if math.isinf(arm.payload.mass):
        return "no actuator holds weight at full reach, so the arm's bearings and its strength set the limit"
    return ""
