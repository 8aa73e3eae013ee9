"""Rules on the gait or the policy that a legged base walks by."""

import functools
import importlib.util
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from ..compiler.design import Design
from ..compiler.mobile.standing import supporting_sets
from ..compiler.mobile.walking import joint_motions, lift_demands
from ..files.child_call import call_outside_blender
from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Placement
from ..model.errors import InputError, require_module
from ..model.findings import Finding, error, listed, warning
from ..model.legged_base import LeggedBase
from ..model.robot import Robot
from ..runtime.linkwright_runtime import legs as runtime
from ..runtime.linkwright_runtime.onnx_policy import Network
from .balance import distance_outside
from .legs import complete_legged_base

GAIT_FITS = "kinematics.gait_fits_legs"
POLICY_FITS = "kinematics.policy_fits_legs"

MAX_FOOT_SHORTFALL = 0.9  # the share of a small motion that a foot may miss; beyond it, the foot cannot move that way
RANGE_TOLERANCE_RAD = 1e-9
MAX_OVERHANG = 0.2  # how far the centre of mass may be outside the feet that are down, as a share of its height
MIN_HEIGHT_M = 1e-3  # an overhang is divided by the height
MAX_JOINTS_LISTED = 24


class FootMotion(NamedTuple):
    """A way that a gait moves the feet."""

    name: str
    direction: Array
    remedy: str  # if a foot cannot move that way


UP = FootMotion("up", pose.Z, "Stand with the leg bent, or add a joint.")
FORWARD = FootMotion("forward", pose.X, UP.remedy)
SIDEWAYS = FootMotion("sideways", pose.Y, "Empty the gait's steps_aside, or add a joint.")


def check_gait_fits_legs(design: Design) -> Iterator[Finding]:
    base = complete_legged_base(design)
    if base is None or base.policy:
        return
    chassis = design.assembly.root
    if base.gait is None:
        message = f"Nothing says how it walks. State a 'gait' or a 'policy' in '{chassis.part.ref}'."
        yield error(GAIT_FITS, chassis, message)
        return
    if base.walker is None or base.walker.gait is None:
        phases = listed(list(base.gait.phases)) or "nothing"
        legs = listed([leg.name for leg in base.legs])
        message = f"The gait has phases for {phases}, but the legs are {legs}. Give each leg one."
        yield error(GAIT_FITS, chassis, message)
        return

    chains = base.walker.chains
    yield from _immobile_foot_error(base, chains, UP, chassis)
    yield from _immobile_foot_error(base, chains, FORWARD, chassis)
    if base.gait.steps_aside:
        yield from _immobile_foot_error(base, chains, SIDEWAYS, chassis)
    yield from _lift_warnings(base, chains, base.walker.gait, chassis)
    yield from _balance_warning(design.robot, base, chassis)


def _immobile_foot_error(
    base: LeggedBase, chains: runtime.Chains, motion: FootMotion, chassis: Placement
) -> Iterator[Finding]:
    _, shortfalls = joint_motions(chains, np.broadcast_to(motion.direction, chains.feet.shape))
    if shortfalls.max() > MAX_FOOT_SHORTFALL:
        leg = base.legs[shortfalls.argmax()]
        message = f"The joints of '{leg.name}' cannot move its foot {motion.name}. {motion.remedy}"
        yield error(GAIT_FITS, chassis, message)


def _lift_warnings(
    base: LeggedBase, chains: runtime.Chains, gait: runtime.Gait, chassis: Placement
) -> Iterator[Finding]:
    """Lifting a foot must stay within each joint's range and speed."""
    angles, speeds = lift_demands(chains, gait)

    too_low = angles < chains.lower - RANGE_TOLERANCE_RAD
    too_high = angles > chains.upper + RANGE_TOLERANCE_RAD
    out_of_range = (too_low | too_high)[chains.real]
    if out_of_range.any():
        joint = base.joints[out_of_range.argmax()]
        yield warning(GAIT_FITS, chassis, f"The gait's lift takes '{joint}' out of its range. Lower lift_m.")

    speed_shares = (speeds / chains.max_speeds)[chains.real]
    if speed_shares.max() > 1:
        joint = base.joints[speed_shares.argmax()]
        message = (
            f"The gait's lift needs {speed_shares.max():.0%} of the no-load speed of '{joint}', "
            "so the foot drags. Lower frequency_hz, duty or lift_m."
        )
        yield warning(GAIT_FITS, chassis, message)


def _balance_warning(robot: Robot, base: LeggedBase, chassis: Placement) -> Iterator[Finding]:
    """A gait has no feedback, so the feet that are down must hold the robot up at each stage."""
    stages = supporting_sets(base)
    if any(len(legs_down) < 2 for legs_down in stages):
        message = (
            "At times this gait stands on fewer than two feet, and a gait cannot keep its balance. "
            "Raise its duty, spread its phases, or use a policy."
        )
        yield warning(GAIT_FITS, chassis, message)
        return

    overhang = max(_overhang(robot, base, legs_down) for legs_down in stages)
    if overhang > MAX_OVERHANG:
        message = (
            f"At times the centre of mass is outside the feet that are down by {overhang:.0%} of its height, "
            "as in a pace or a bound, so the robot rocks and may fall. Pair legs that are diagonal, or use a policy."
        )
        yield warning(GAIT_FITS, chassis, message)


def _overhang(robot: Robot, base: LeggedBase, legs_down: list[int]) -> float:
    centre_of_mass = robot.inertia.centre
    height = max(centre_of_mass[2] - base.centre[2], MIN_HEIGHT_M)
    return float(distance_outside(base.support_points[legs_down], centre_of_mass) / height)


def check_policy_fits_legs(design: Design) -> Iterator[Finding]:
    base = complete_legged_base(design)
    if base is None or base.policy is None:
        return
    chassis = design.assembly.root
    if base.walker is None or base.walker.policy is None:
        policy_joints = listed(list(base.policy.joints or ()), MAX_JOINTS_LISTED)
        leg_joints = listed(list(base.joints), MAX_JOINTS_LISTED)
        message = f"The policy's joints are {policy_joints}, but those of the legs are {leg_joints}. List each once."
        yield error(POLICY_FITS, chassis, message)
        return

    if importlib.util.find_spec("onnxruntime") is None:
        message = f"The shapes of {base.policy.file} are not checked until it is driven. Run: pip install onnxruntime"
        yield warning(POLICY_FITS, chassis, message)
        return
    try:
        misfit = _remembered_misfit(base.policy_network or b"", json.dumps(asdict(base.walker.policy)))
    except InputError as problem:
        yield warning(POLICY_FITS, chassis, f"The shapes of {base.policy.file} are not checked. {problem}")
        return
    if misfit:
        yield error(POLICY_FITS, chassis, f"The policy {base.policy.file} does not fit: {misfit}.")


@functools.lru_cache(maxsize=1)
def _remembered_misfit(network: bytes, policy_json: str) -> str | None:
    """The live check asks after every edit, and each answer would start a process."""
    policy = runtime.Policy(**json.loads(policy_json))
    return call_outside_blender("onnxruntime", "Loading the policy", _misfit, network, policy)


def _misfit(network: bytes, policy: runtime.Policy) -> str | None:
    require_module("onnxruntime", "Loading the policy")
    try:
        Network(network, policy)  # loading it checks its shapes
    except ValueError as problem:
        return str(problem)
    return None
