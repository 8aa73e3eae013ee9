"""Gains that suit the load on each actuator, whatever the robot's size, and the armature that keeps them steady.

A simulator steps a saturated actuator, and one that pulls on a constraint, explicitly. Both chatter unless the joint
has an inertia of at least kv times the timestep. Where it has less, armature makes up the rest.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from ..geometry import pose
from ..model.actuator import Actuator
from ..model.options import DEFAULT_EFFORT
from ..model.robot import BallJoint, LinkJoint, Robot
from ..model.wheeled_base import Wheel, WheeledBase
from ..model.world import GRAVITY, TIMESTEP
from .ground_loads import GroundLoad, ground_loads
from .loads import Load, joint_loads

# How far a servo gives under the worst pull of gravity.
SAG_RAD = 0.002
SAG_M = 0.0002
STEERING_SAG_RAD = 0.05  # under the most that the tyre can drag
# A servo gives all its stated effort this far from its target, so it squeezes as hard and runs as fast as it can.
FULL_EFFORT_RAD = 0.05
FULL_EFFORT_M = 0.002
# How far it gives under the whole robot that stands on it. At 1 rad the robot would topple.
STANDING_SAG_RAD = 0.05
STANDING_SAG_M = 0.002
# How far a speed loop falls short under its load: a share of its speed, and at most these.
SPEED_ERROR_SHARE = 0.01
SPEED_ERROR_RAD_S = 0.02
SPEED_ERROR_M_S = 0.005
# How far from its rest a spring is taken to be bent, on a joint without limits.
SPRING_TRAVEL_RAD = 1.0
SPRING_TRAVEL_M = 0.1
LEAST_FREQUENCY = 100.0  # rad/s: of a servo with its load
SERVO_LAG_S = 0.02  # kv / kp
SPEED_LAG_S = 0.01  # how quickly a speed loop would bring its load, or a wheel's share of the robot, up to speed
LEAST_RIGID_SHARE = 1e-3  # of the inertia that a joint moves: with less on its own child, it blows up
_LEG_DAMPING_STEPS = 2  # the timesteps in which its damping may stop a leg's joint


class _Tuning(NamedTuple):
    kp: float | None
    kv: float | None
    least_armature: float


def with_gains(robot: Robot) -> Robot:
    joints = [joint for joint in robot.all_moving_joints if joint.role != "wheel"]
    loads = joint_loads(robot) if joints else {}
    tunings = _tune_joints(robot, joints, loads)
    stated_armature = {joint.name: joint.properties.armature for joint in robot.all_moving_joints}
    if robot.wheeled_base:
        for wheel in robot.wheeled_base.driven:
            tunings[wheel.joint] = _tune_wheel(wheel, robot.wheeled_base, robot)
            stated_armature[wheel.joint] = wheel.rating.armature

    actuators = []
    for actuator in robot.actuators:
        tuning = tunings[actuator.joint]
        bare_inertia = loads[actuator.joint].rigid_inertia if actuator.joint in loads else 0.0
        actuators.append(replace(actuator, kp=tuning.kp, kv=tuning.kv, bare_inertia=bare_inertia))
    steadying = {}
    for name, tuning in tunings.items():
        if tuning.least_armature > (stated_armature[name] or 0):
            steadying[name] = tuning.least_armature
    return replace(robot, actuators=tuple(actuators), steadying_armature=steadying)


def _tune_joints(robot: Robot, joints: list[LinkJoint], loads: dict[str, Load]) -> dict[str, _Tuning]:
    """Every free-form, steering and leg joint."""
    grounded = ground_loads(robot)
    stiffness = {}
    for joint in joints:
        stiffness[joint.name] = _needed_stiffness(joint, loads[joint.name], grounded.get(joint.name))
    for joint in joints:
        if joint.mimic:  # its leader holds its load too
            stiffness[joint.mimic.leader] += stiffness[joint.name] * joint.mimic.ratio**2
    if robot.wheeled_base:
        stiffness |= _steering_stiffness(robot.wheeled_base, robot.inertia.mass)

    tunings = {}
    for joint in joints:
        actuator = robot.actuator.get(joint.name)
        load = loads[joint.name]
        if actuator is None or actuator.control == "torque":
            tuning = _tune_passive(joint, load)
        elif actuator.control == "velocity" and actuator.kv is not None:
            tuning = _tune_passive(joint, load)._replace(kv=actuator.kv)
        elif actuator.control == "velocity":
            tuning = _tune_speed_loop(_linkage_speed_gain(robot, joint, loads, grounded), load)
        elif joint.role == "leg":
            tuning = _tune_leg_servo(joint, actuator, load)
        else:
            kp = actuator.kp or max(stiffness[joint.name], _full_effort_stiffness(joint, actuator))
            tuning = _tune_servo(joint, actuator, kp, load)
        tunings[joint.name] = tuning
    return tunings


def _by_motion(joint: LinkJoint, turning: float, sliding: float) -> float:
    assert joint.motion is not None
    return sliding if joint.motion.slides else turning


def _needed_stiffness(joint: LinkJoint, load: Load, standing: GroundLoad | None) -> float:
    # The whole reach counts, since another pose may swing the load further out than it is at home.
    pull = load.mass * GRAVITY * _by_motion(joint, load.reach, 1) + _spring_pull(joint)
    stiffness = max(pull / _by_motion(joint, SAG_RAD, SAG_M), load.subtree_inertia * LEAST_FREQUENCY**2)
    if standing:
        pull = standing.mass * GRAVITY * _by_motion(joint, standing.reach, 1)
        stiffness = max(stiffness, pull / _by_motion(joint, STANDING_SAG_RAD, STANDING_SAG_M))
    return stiffness


def _spring_pull(joint: LinkJoint) -> float:
    """The most that a joint's actuator has to hold against its spring."""
    stated = joint.properties
    if not stated.spring:
        return 0.0
    travel = _by_motion(joint, SPRING_TRAVEL_RAD, SPRING_TRAVEL_M)
    if joint.limits:
        travel = max(abs(limit - stated.spring_rest) for limit in joint.limits)
    return min(stated.spring * travel, stated.effort or math.inf)


def _full_effort_stiffness(joint: LinkJoint, actuator: Actuator) -> float:
    """Without a motor, an effort as large as the default stands for "enough", and asks for nothing."""
    effort = actuator.rating.effort
    if not effort or effort == DEFAULT_EFFORT or (effort > DEFAULT_EFFORT and not actuator.has_motor):
        return 0.0
    return effort / _by_motion(joint, FULL_EFFORT_RAD, FULL_EFFORT_M)


def _linkage_speed_gain(
    robot: Robot, leader: LinkJoint, loads: dict[str, Load], grounded: dict[str, GroundLoad]
) -> float:
    """The kv for a joint and for those that follow it."""
    kv = _needed_speed_gain(robot, leader, loads[leader.name], grounded.get(leader.name))
    for joint in robot.all_moving_joints:
        if joint.mimic and joint.mimic.leader == leader.name:
            kv += _needed_speed_gain(robot, joint, loads[joint.name], grounded.get(joint.name)) * joint.mimic.ratio**2
    return kv


def _needed_speed_gain(robot: Robot, joint: LinkJoint, load: Load, standing: GroundLoad | None) -> float:
    stated = joint.properties
    inertia = load.subtree_inertia
    if standing:  # it drives the robot along, as a wheel does
        inertia += standing.mass * _by_motion(joint, standing.height**2, 1)
    weight = load.mass * GRAVITY * _share_of_gravity(robot, joint)
    pull = weight * _by_motion(joint, load.lever, 1) + _spring_pull(joint) + (stated.friction or 0)
    error = _by_motion(joint, SPEED_ERROR_RAD_S, SPEED_ERROR_M_S)
    error = min(error, SPEED_ERROR_SHARE * (stated.velocity or math.inf))
    against_load = min(pull, stated.effort or math.inf) / error + (stated.damping or 0) / SPEED_ERROR_SHARE
    return max(inertia / SPEED_LAG_S, against_load)


def _share_of_gravity(robot: Robot, joint: LinkJoint) -> float:
    """All of it, unless the joint's axis cannot tilt: a turntable and a level rail feel none."""
    assert joint.motion is not None
    may_tip = robot.floating and not robot.base
    if may_tip or isinstance(joint, BallJoint) or robot.rigid_group.get(joint.parent) != robot.root.name:
        return 1.0
    upward = abs(float((robot.home[joint.parent] @ joint.origin)[2, :3] @ joint.motion.axis))
    return _by_motion(joint, math.sqrt(max(1 - upward**2, 0)), upward)


def _steering_stiffness(base: WheeledBase, mass: float) -> dict[str, float]:
    stiffness = {}
    for wheel in base.wheels:
        if wheel.kingpin:
            lever = wheel.radius + math.dist(wheel.centre[:2], wheel.kingpin.position[:2])
            drag = mass * GRAVITY / 4
            stiffness[wheel.kingpin.joint] = drag * lever / STEERING_SAG_RAD
    return stiffness


def _tune_passive(joint: LinkJoint, load: Load) -> _Tuning:
    """A link inside a chain weighs nothing, so its joint needs some inertia of its own."""
    least = LEAST_RIGID_SHARE * load.subtree_inertia
    if joint.properties.armature or load.rigid_inertia >= least:
        return _Tuning(None, None, 0.0)
    return _Tuning(None, None, least)


def _tune_speed_loop(kv: float, load: Load) -> _Tuning:
    # With half of the usual inertia, a saturated step can just not jump over the speeds at which it is not saturated.
    return _Tuning(None, _four_digits(kv), _four_digits(kv * TIMESTEP / 2 - load.rigid_inertia))


def _damping(joint: LinkJoint, actuator: Actuator) -> float:
    """It is integrated implicitly, so it steadies a stiff servo as inertia does."""
    if joint.properties.damping is None:
        return actuator.motor_damping or 0
    return joint.properties.damping


def _tune_leg_servo(joint: LinkJoint, actuator: Actuator, load: Load) -> _Tuning:
    assert actuator.kp is not None
    damping = _damping(joint, actuator)
    least_inertia = actuator.kp * TIMESTEP**2 - damping * TIMESTEP
    if joint.properties.armature is None:
        # The ground's force on a foot is solved without the damping, so the foot of a light leg would skate.
        least_inertia = max(least_inertia, _LEG_DAMPING_STEPS * damping * TIMESTEP)
    return _Tuning(actuator.kp, 0, _four_digits(least_inertia - load.rigid_inertia))


def _tune_servo(joint: LinkJoint, actuator: Actuator, kp: float, load: Load) -> _Tuning:
    """`kp` is the stated one, if there is one."""
    written_kp = actuator.kp or _four_digits(kp)
    damping = _damping(joint, actuator)
    if actuator.kv is not None:
        # Stated gains describe a real servo, so it gets armature only where it is near to blowing up.
        least_armature = (kp * TIMESTEP**2 - (actuator.kv + damping) * TIMESTEP) / 2 - load.rigid_inertia
        least_armature = max(_four_digits(least_armature), _tune_passive(joint, load).least_armature)
        return _Tuning(written_kp, actuator.kv, least_armature)

    armature = actuator.rating.armature or 0
    critical_kv = 2 * math.sqrt(kp * load.subtree_inertia)
    kv = max(kp * SERVO_LAG_S, critical_kv - damping)
    if armature:
        # Keep to the stated armature, if the kv that it allows still damps the servo.
        steady_kv = min(kv, (load.rigid_inertia + armature) / TIMESTEP)
        if steady_kv + damping >= max(2 * TIMESTEP * kp, critical_kv / 4):
            return _Tuning(written_kp, _four_digits(steady_kv), 0.0)
    least_armature = kv * TIMESTEP - load.rigid_inertia
    return _Tuning(written_kp, _four_digits(kv), _four_digits(least_armature))


def wheel_speed_gain(base: WheeledBase, wheel: Wheel, mass: float) -> float:
    """N m for each rad/s that a driven wheel is short of its command."""
    return base.reflected_inertia(wheel, mass) / SPEED_LAG_S


def _tune_wheel(wheel: Wheel, base: WheeledBase, robot: Robot) -> _Tuning:
    kv = wheel_speed_gain(base, wheel, robot.inertia.mass)
    own_inertia = 0.0
    if not wheel.is_track:
        own_inertia = robot.link[wheel.link].simulated_inertia.about(wheel.axis, pose.ORIGIN)
    # A wheel that grips is steadied by the robot's mass too. One that slides has only itself.
    share = 0.5 if base.type.skids else 0.25
    least_armature = kv * TIMESTEP * share - own_inertia
    return _Tuning(None, _four_digits(kv), _four_digits(least_armature))


def _four_digits(value: float) -> float:
    return float(f"{value:.4g}")
