"""A legged base from its placed legs, and how fast it can walk."""

import math
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Placement
from ...model.leg_specs import Gait, LeggedSpec, Policy, legs_of
from ...model.legged_base import Leg, LeggedBase
from ...model.robot import LinkJoint, Robot
from ...runtime.linkwright_runtime import legs as runtime

LONGEST_STRIDE = 0.45  # of a leg's length
WIDEST_TURN_RAD = 0.4  # in one stride; the feet move in straight lines, and would scrub in a wider one
HEADROOM = 0.7  # of a servo's speed and range; the rest is for its load, and for the driver's trim
RAMP_S = 0.5  # from a standstill to the top speed, unless the chassis states a lower acceleration


def with_legged_base(robot: Robot, chassis: Placement, legs: list[Leg]) -> Robot:
    """The robot as it is, unless its chassis is Legged and has legs."""
    spec = chassis.part.spec
    if not (isinstance(spec, LeggedSpec) and legs):
        return robot
    # The chassis's part decides the order of the legs, which is that of a policy's joints. The statements do not.
    order = [*legs_of(spec), *chassis.part.connectors]
    legs = sorted(legs, key=lambda leg: order.index(leg.name) if leg.name in order else len(order))
    x, y, _ = np.mean([leg.foot for leg in legs], axis=0)
    centre = np.array([x, y, min(leg.ground for leg in legs)])
    base = LeggedBase(tuple(legs), centre, chassis.settings, spec.gait, spec.policy, chassis.part.policy)
    return replace(robot, base=replace(base, walker=_walker(robot, base)))


def joint_motions(chains: runtime.Chains, foot_motions: Array) -> tuple[Array, Array]:
    """The least joint motions that give small motions of the standing feet, and how far each foot falls short."""
    _, jacobians = chains.forward(np.zeros(chains.real.shape))
    motions = np.linalg.pinv(jacobians, rcond=0.03) @ foot_motions[..., None]
    shortfall = np.linalg.norm((jacobians @ motions)[..., 0] - foot_motions, axis=1)
    return motions[..., 0], shortfall


def lift_demands(chains: runtime.Chains, gait: runtime.Gait) -> tuple[Array, Array]:
    """Each joint's angle with the foot lifted, and its speed as the foot leaves the ground."""
    angles, _ = joint_motions(chains, np.broadcast_to(pose.Z * gait.lift, chains.feet.shape))
    speeds = np.abs(angles) * math.pi * gait.frequency / (1 - gait.duty)
    return angles, speeds


def _walker(robot: Robot, base: LeggedBase) -> runtime.Walker | None:
    legs = _runtime_legs(robot, base)
    if base.gait and base.gait_fits:
        phases = [base.gait.phases[leg.name] for leg in base.legs]
        gait = runtime.Gait(phases, base.gait.duty, base.gait.frequency_hz, base.gait.lift_m)
        top_twist = _top_twist(runtime.Chains(legs), gait)
        return replace(_limited_walker(legs, top_twist, base.gait, base), gait=gait)
    if base.policy:
        policy = _runtime_policy(base.policy, base)
        if sorted(policy.joints) == sorted(base.joints):
            return replace(_limited_walker(legs, list(base.policy.top_twist), base.policy, base), policy=policy)
    return None


def _limited_walker(
    legs: list[runtime.Leg], top_twist: list[float], ways: Gait | Policy, base: LeggedBase
) -> runtime.Walker:
    """`ways` says which ways it turns and steps aside."""
    forward, sideways, turning = top_twist
    lowest = [-forward, -0.0, -0.0]
    highest = [forward, 0.0, 0.0]
    if "right" in ways.steps_aside:
        lowest[1] = -sideways
    if "left" in ways.steps_aside:
        highest[1] = sideways
    if "right" in ways.turns:
        lowest[2] = -turning
    if "left" in ways.turns:
        highest[2] = turning

    settings = base.settings
    ramp_s = max(RAMP_S, max(forward, sideways) / (settings.max_accel or math.inf))
    return runtime.Walker(
        legs, lowest, highest, ramp_s, max_speed=settings.max_speed, max_turn_rate=settings.max_turn_rate
    )


def _runtime_legs(robot: Robot, base: LeggedBase) -> list[runtime.Leg]:
    """Positions are from the drive centre."""
    joints = {joint.name: joint for joint in robot.moving_joints}
    legs = []
    for leg in base.legs:
        hinges = [_runtime_hinge(joints[name], robot, base) for name in leg.joints]
        legs.append(runtime.Leg(hinges, _rounded(leg.foot - base.centre)))
    return legs


def _runtime_hinge(joint: LinkJoint, robot: Robot, base: LeggedBase) -> runtime.Hinge:
    assert joint.motion and joint.limits and joint.properties.velocity
    frame = robot.home[joint.child]
    position = _rounded(frame[:3, 3] - base.centre)
    axis = _rounded(frame[:3, :3] @ joint.motion.axis)
    return runtime.Hinge(joint.name, position, axis, joint.value, joint.limits, joint.properties.velocity)


def _runtime_policy(policy: Policy, base: LeggedBase) -> runtime.Policy:
    scales = policy.observation_scales or {}
    return runtime.Policy(
        file="",  # the target that writes the network names its file
        joints=base.joints if policy.joints is None else policy.joints,
        observations=policy.observations,
        scales=[scales.get(name, 1.0) for name in policy.observations],
        action_scale=policy.action_scale,
        rate=policy.rate_hz,
        clock_frequency=policy.clock.frequency_hz if policy.clock else 0.0,
        clock_phases=policy.clock.phases if policy.clock else (),
    )


def _top_twist(chains: runtime.Chains, gait: runtime.Gait) -> list[float]:
    """Each of vx, vy and wz alone: the most at which the stride, the joints' ranges and the servos all suffice."""
    on_ground_s = gait.duty / gait.frequency
    swing_speed = 1.5 / (1 - gait.duty) - 1  # the foot's peak, in ground speeds
    half_ranges = np.minimum(chains.upper, -chains.lower).clip(1e-9)
    top_twist = []
    for twist in np.eye(3):
        foot_speeds = chains.ground_speeds(twist)
        joint_speeds = np.abs(joint_motions(chains, foot_speeds)[0])
        # The share of each limit that a twist of 1 takes.
        stride = np.linalg.norm(foot_speeds, axis=1) * on_ground_s / (LONGEST_STRIDE * chains.lengths)
        travel = joint_speeds * on_ground_s / 2 / (HEADROOM * half_ranges)
        turn = twist[2] * on_ground_s / WIDEST_TURN_RAD
        speed = joint_speeds * swing_speed / (HEADROOM * chains.max_speeds)
        share = max(1e-6, stride.max(), travel.max(), turn, speed.max())
        top_twist.append(float(f"{1 / share:.3g}"))
    return top_twist


def _rounded(vector: Array) -> list[float]:
    return list((vector.round(9) + 0.0).tolist())  # adding zero turns -0.0 into 0.0
