"""What placed legs can do: their top speeds in a gait, and the torques that hold the robot up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.inertia import combine
from ...geometry.pose import Array
from ...model.robot import Robot
from ...model.stance import Stance
from ...runtime.linkwright_runtime import legs
from .slope import GRAVITY

LONGEST_STRIDE = 0.45  # of a leg's length
WIDEST_TURN_RAD = 0.4  # in one stride; the feet move in straight lines, and would scrub in more
HEADROOM = 0.7  # of a servo's speed and range; the rest is for its load, and for the driver's trim
RAMP_S = 0.5


def _tidy(vector: Array) -> list[float]:
    return list((vector.round(9) + 0.0).tolist())


def leg_chains(robot: Robot, stance: Stance) -> list[legs.Leg]:
    joints = {joint.name: joint for joint in robot.moving_joints}

    def hinge(name: str) -> legs.Hinge:
        joint = joints[name]
        assert joint.motion and joint.limits and joint.velocity
        frame = robot.home[joint.child]
        position, axis = frame[:3, 3] - stance.centre, frame[:3, :3] @ joint.motion.axis
        return legs.Hinge(name, _tidy(position), _tidy(axis), joint.value, joint.limits, joint.velocity)

    return [legs.Leg([hinge(name) for name in leg.joints], _tidy(leg.foot - stance.centre)) for leg in stance.legs]


def walker_of(robot: Robot, stance: Stance, policy_file: str = "") -> legs.Walker | None:
    """None while the chassis states no way to walk that fits its legs; a rule says why."""
    chains, gait, policy = leg_chains(robot, stance), None, None
    stated = stance.gait or stance.policy
    if stance.gait and stance.gait.phases.keys() == {leg.name for leg in stance.legs}:
        phases = [stance.gait.phases[leg.name] for leg in stance.legs]
        gait = legs.Gait(phases, stance.gait.duty, stance.gait.frequency_hz, stance.gait.lift_m)
        top = _top_twist(legs.Chains(chains), gait)
    elif stance.policy and sorted(
        joints := stance.joints if stance.policy.joints is None else stance.policy.joints
    ) == sorted(stance.joints):
        policy, top = _policy(stance.policy.to_data(), policy_file, joints), list(stance.policy.top_twist)
    else:
        return None
    assert stated is not None
    lowest, highest = (
        [sign * top[0], sign * top[1] * (side in stated.steps_aside), sign * top[2] * (side in stated.turns)]
        for sign, side in ((-1, "right"), (1, "left"))
    )
    walker = legs.Walker(chains, lowest, highest, RAMP_S, gait, policy)
    settings = stance.settings
    ramp_s = max(RAMP_S, max(top[:2]) / (settings.max_accel or (math.inf)))
    return replace(walker, ramp_s=ramp_s, max_speed=settings.max_speed, max_turn_rate=settings.max_turn_rate)


def _policy(stated: Any, file: str, joints: Sequence[str]) -> legs.Policy:
    scales = [stated.get("observation_scales", {}).get(name, 1.0) for name in stated["observations"]]
    clock = stated.get("clock", {"frequency_hz": 0.0, "phases": []})
    return legs.Policy(
        file, joints, stated["observations"], scales, stated["action_scale"], stated["rate_hz"],
        clock["frequency_hz"], clock["phases"],
    )  # fmt: skip


def joint_motions(chains: legs.Chains, foot_motions: Array) -> tuple[Array, Array]:
    """The least joint motions for small motions of the standing feet, and what of each they miss."""
    jacobians = chains.forward(np.zeros(chains.real.shape))[1]
    motions = np.linalg.pinv(jacobians, rcond=0.03) @ foot_motions[..., None]
    return motions[..., 0], np.linalg.norm((jacobians @ motions)[..., 0] - foot_motions, axis=1)


def lift_demands(chains: legs.Chains, gait: legs.Gait) -> tuple[Array, Array]:
    """Each joint's angle with the foot lifted, and its speed as the foot leaves the ground."""
    angles = joint_motions(chains, np.broadcast_to(pose.Z * gait.lift, chains.feet.shape))[0]
    return angles, np.abs(angles) * math.pi * gait.frequency / (1 - gait.duty)


def _top_twist(chains: legs.Chains, gait: legs.Gait) -> list[float]:
    """Each part alone: the most at which the stride, the joints' ranges and the servos' speeds all suffice."""
    on_ground_s = gait.duty / gait.frequency
    swing_speed = 1.5 / (1 - gait.duty) - 1  # the foot's peak, in ground speeds
    tops = []
    for twist in np.eye(3):
        speeds = chains.ground_speeds(twist)
        rates = np.abs(joint_motions(chains, speeds)[0])
        demands = (
            np.linalg.norm(speeds, axis=1) * on_ground_s / (LONGEST_STRIDE * chains.lengths),
            rates * on_ground_s / 2 / (HEADROOM * np.minimum(chains.upper, -chains.lower).clip(1e-9)),
            twist[2:] * on_ground_s / WIDEST_TURN_RAD,
            rates * swing_speed / (HEADROOM * chains.max_speeds),
        )
        tops.append(float(f"{1 / max(1e-6, *(demand.max() for demand in demands)):.3g}"))
    return tops


def supporting_sets(stance: Stance) -> Iterator[list[int]]:
    """The legs that are on the ground together, at some time of the gait."""
    if stance.gait and stance.gait.phases.keys() == {leg.name for leg in stance.legs}:
        phases = np.array([stance.gait.phases[leg.name] for leg in stance.legs])
        for just_lifted in np.unique(phases) + stance.gait.duty + 1e-6:
            yield np.flatnonzero((just_lifted - phases) % 1 < stance.gait.duty).tolist()


def holding_torques(robot: Robot, stance: Stance, standing_on: Sequence[int]) -> dict[str, float]:
    """The torque of each joint of those legs, if the floor pushes straight up and the legs give equally."""
    feet, whole = np.array([stance.legs[k].foot for k in standing_on]), robot.inertia
    balance = np.vstack([np.ones(len(feet)), ((feet - whole.centre)[:, :2] / np.ptp(feet, axis=0).max().clip(1e-3)).T])
    shares = np.maximum(np.linalg.pinv(balance, rcond=0.05) @ (1, 0, 0), 1e-9)
    carried = {link.name: link.inertia.moved(robot.home[link.name]) for link in robot.links}
    for joint in reversed(robot.joints):
        carried[joint.parent] = combine([carried[joint.parent], carried[joint.child]])
    joints, torques = {joint.name: joint for joint in robot.moving_joints}, {}
    for k, share in zip(standing_on, shares / shares.sum(), strict=True):
        for joint in map(joints.__getitem__, stance.legs[k].joints):
            assert joint.motion is not None
            frame, below = robot.home[joint.child], carried[joint.child]
            lever = (below.centre - frame[:3, 3]) * below.mass - (
                stance.legs[k].foot - frame[:3, 3]
            ) * share * whole.mass
            torques[joint.name] = float(frame[:3, :3] @ joint.motion.axis @ pose.cross(lever, pose.Z)) * GRAVITY
    return torques


def servo_load(robot: Robot, stance: Stance, standing_on: Sequence[int] | None = None) -> tuple[float, str, float]:
    """The largest share of a stall torque that holding the robot takes, with its joint and its torque."""
    torques = holding_torques(robot, stance, range(len(stance.legs)) if standing_on is None else standing_on)
    efforts = {joint.name: joint.effort or math.inf for joint in robot.moving_joints}
    return max((abs(torque) / efforts[name], name, abs(torque)) for name, torque in torques.items())
