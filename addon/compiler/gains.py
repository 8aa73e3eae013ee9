"""Gains that suit the load on each actuator, whatever the robot's size, and the armature that keeps them steady.

A simulator steps a saturated actuator, and one that pulls on a constraint, explicitly. Both chatter unless the joint
has an inertia of at least kv times the timestep. Where it has less, armature makes up the rest.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from ..geometry import pose
from ..model.actuator import Actuator
from ..model.robot import LinkJoint, Robot
from ..model.wheeled_base import Wheel, WheeledBase
from ..model.world import GRAVITY, TIMESTEP
from .loads import Load, joint_loads

# How far a servo gives under the worst pull of gravity.
SAG_RAD = 0.002
SAG_M = 0.0002
STEERING_SAG_RAD = 0.05  # under the most that the tyre can drag
LEAST_FREQUENCY = 100.0  # rad/s: of a servo with its load
SERVO_LAG_S = 0.02  # kv / kp
SPEED_LAG_S = 0.01  # how quickly a wheel's speed loop would bring its share of the robot up to speed
LEAST_RIGID_SHARE = 1e-3  # of the inertia that a joint moves: with less on its own child, it blows up


class _Tuning(NamedTuple):
    kp: float | None
    kv: float | None
    least_armature: float


def with_gains(robot: Robot) -> Robot:
    tunings = _tune_joints(robot)
    stated_armature = {joint.name: joint.properties.armature for joint in (*robot.joints, *robot.loop_joints)}
    if robot.wheeled_base:
        for wheel in robot.wheeled_base.driven:
            tunings[wheel.joint] = _tune_wheel(wheel, robot.wheeled_base, robot)
            stated_armature[wheel.joint] = wheel.rating.armature

    actuators = []
    for actuator in robot.actuators:
        tuning = tunings[actuator.joint]
        actuators.append(replace(actuator, kp=tuning.kp, kv=tuning.kv))
    steadying = {}
    for name, tuning in tunings.items():
        if tuning.least_armature > (stated_armature[name] or 0):
            steadying[name] = tuning.least_armature
    return replace(robot, actuators=tuple(actuators), steadying_armature=steadying)


def _tune_joints(robot: Robot) -> dict[str, _Tuning]:
    """Every free-form, steering and leg joint."""
    joints = [joint for joint in (*robot.moving_joints, *robot.loop_joints) if joint.role != "wheel"]
    if not joints:
        return {}
    loads = joint_loads(robot)
    stiffness = {joint.name: _needed_stiffness(joint, loads[joint.name]) for joint in joints}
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
            tunings[joint.name] = _tune_passive(joint, load)
        elif actuator.control == "velocity":
            tunings[joint.name] = _tune_speed_loop(joint, actuator, stiffness[joint.name], load)
        elif joint.role == "leg":
            tunings[joint.name] = _tune_leg_servo(joint, actuator, load)
        elif actuator.kp is not None or actuator.kv is not None:
            tunings[joint.name] = _tune_stated_servo(joint, actuator, stiffness[joint.name], load)
        else:
            tunings[joint.name] = _tune_servo(actuator, stiffness[joint.name], load)
    return tunings


def _needed_stiffness(joint: LinkJoint, load: Load) -> float:
    assert joint.motion is not None
    weight = load.mass * GRAVITY
    if joint.motion.slides:
        against_sag = weight / SAG_M
    else:
        # The whole reach counts, since another pose may swing the load further out than it is at home.
        against_sag = weight * load.reach / SAG_RAD
    return max(against_sag, load.subtree_inertia * LEAST_FREQUENCY**2)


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


def _tune_speed_loop(joint: LinkJoint, actuator: Actuator, stiffness: float, load: Load) -> _Tuning:
    if actuator.kv is not None:
        return _Tuning(None, actuator.kv, _tune_passive(joint, load).least_armature)
    kv = stiffness * SERVO_LAG_S
    return _Tuning(None, _four_digits(kv), _four_digits(kv * TIMESTEP - load.rigid_inertia))


def _tune_stated_servo(joint: LinkJoint, actuator: Actuator, stiffness: float, load: Load) -> _Tuning:
    kp = actuator.kp or _four_digits(stiffness)
    kv = _four_digits(kp * SERVO_LAG_S) if actuator.kv is None else actuator.kv
    return _Tuning(kp, kv, _tune_passive(joint, load).least_armature)


def _tune_leg_servo(joint: LinkJoint, actuator: Actuator, load: Load) -> _Tuning:
    kp = actuator.kp
    assert kp is not None
    damping = joint.properties.damping
    if damping is None:
        damping = actuator.motor_damping or 0
    # Damping is integrated implicitly, so it steadies a stiff servo as inertia does.
    least_armature = kp * TIMESTEP**2 - damping * TIMESTEP - load.rigid_inertia
    return _Tuning(kp, 0, _four_digits(least_armature))


def _tune_servo(actuator: Actuator, kp: float, load: Load) -> _Tuning:
    kv = kp * SERVO_LAG_S
    armature = actuator.rating.armature
    if armature:
        # Keep to the stated armature, if the kv that it allows still damps the servo.
        steady_kv = min(kv, (load.rigid_inertia + armature) / TIMESTEP)
        least_kv = max(2 * TIMESTEP * kp, 0.5 * math.sqrt(kp * load.subtree_inertia))
        if steady_kv >= least_kv:
            return _Tuning(_four_digits(kp), _four_digits(steady_kv), 0.0)
    least_armature = kv * TIMESTEP - load.rigid_inertia
    return _Tuning(_four_digits(kp), _four_digits(kv), _four_digits(least_armature))


def _tune_wheel(wheel: Wheel, base: WheeledBase, robot: Robot) -> _Tuning:
    kv = base.reflected_inertia(wheel, robot.inertia.mass) / SPEED_LAG_S
    own_inertia = 0.0
    if not wheel.is_track:
        own_inertia = robot.link[wheel.link].simulated_inertia.about(wheel.axis, pose.ORIGIN)
    # A wheel that grips is steadied by the robot's mass too. One that slides has only itself.
    share = 0.5 if base.type.skids else 0.25
    least_armature = kv * TIMESTEP * share - own_inertia
    return _Tuning(None, _four_digits(kv), _four_digits(least_armature))


def _four_digits(value: float) -> float:
    return float(f"{value:.4g}")
