"""Position-servo gains that suit the load on each joint, whatever the robot's size."""

import math
from dataclasses import dataclass

from ...compiler.mobile.slope import GRAVITY
from ...geometry import pose
from ...geometry.inertia import Inertia, combine
from ...geometry.pose import Array
from ...model.robot import TOKEN_INERTIA, LinkJoint, Robot
from ..balls import BallJoint
from .sections import TIMESTEP

SAG_RAD, SAG_M = 0.002, 0.0002  # under the worst pull of gravity
STEERING_SAG_RAD = 0.005  # under the most that the tyre can drag
LEAST_FREQUENCY = 100.0  # rad/s
LAG_S = 0.02  # kv / kp


@dataclass(frozen=True)
class Servo:
    kp: float
    kv: float
    armature: float | None
    damping: float | None


def size_servos(robot: Robot) -> dict[str, Servo]:
    """Gains for every free-form, steering and leg joint, those that close loops included."""
    own = {link.name: link.inertia.moved(robot.home[link.name]) for link in robot.links}
    carried, rigid = dict(own), dict(own)
    for joint in reversed(robot.joints):
        carried[joint.parent] = combine([carried[joint.parent], carried[joint.child]])
        if joint.motion is None:
            rigid[joint.parent] = combine([rigid[joint.parent], rigid[joint.child]])
    # Through a loop, a joint may move much that does not hang on it.
    looped = [robot.rigid_group[name] for loop in robot.loops for name in (loop.chain[0].parent, loop.link)]
    linkage = [carried[group] for group in looped if group != robot.links[0].name]

    loads = {}
    for joint in robot.moving_joints:
        loads[joint] = _Load(joint, robot.home[joint.child], carried[joint.child], rigid[joint.child])
    for loop in robot.loops:
        frame = robot.home[loop.link] @ loop.frame
        moved = combine(linkage) if linkage else carried[loop.link]
        loads |= {step: _Load(step, frame, moved, TOKEN_INERTIA.moved(frame)) for step in loop.chain if step.motion}
    by_name = {joint.name: load for joint, load in loads.items()}
    for joint, load in loads.items():
        if joint.mimic:
            by_name[joint.mimic.leader].stiffness += load.stiffness * joint.mimic.ratio**2
    for wheel in robot.drive.wheels if robot.drive else ():
        if wheel.kingpin:
            lever = wheel.radius + math.dist(wheel.centre[:2], wheel.kingpin.position[:2])
            drag = robot.inertia.mass * GRAVITY / 4 * lever
            by_name[wheel.kingpin.joint].stiffness = drag / STEERING_SAG_RAD / 10
    return {joint.name: _servo(joint, load) for joint, load in loads.items() if joint.role != "wheel"}


class _Load:
    def __init__(self, joint: LinkJoint, frame: Array, carried: Inertia, rigid: Inertia) -> None:
        assert joint.motion is not None
        if joint.motion.slides:
            self.most, self.least = carried.mass, rigid.mass
            sag = carried.mass * GRAVITY / SAG_M
        else:
            axes = frame[:3, :3].T if isinstance(joint, BallJoint) else [frame[:3, :3] @ joint.motion.axis]
            self.most = max(carried.about(axis, frame[:3, 3]) for axis in axes)
            self.least = min(rigid.about(axis, frame[:3, 3]) for axis in axes)
            # Another pose may swing the load further out than it is at home.
            reach = math.sqrt(
                sum(carried.about(axis, frame[:3, 3]) for axis in (pose.X, pose.Y, pose.Z)) / 2 / carried.mass
            )
            sag = carried.mass * GRAVITY * reach / SAG_RAD
        self.stiffness = max(sag, self.most * LEAST_FREQUENCY**2)


def _servo(joint: LinkJoint, load: _Load) -> Servo:
    if not joint.driven:
        # A chain's in-between link weighs nothing, and blows up without some inertia of the joint's own.
        missing = 1e-3 * load.most if load.least < 1e-3 * load.most else None
        return Servo(0, 0, joint.armature or missing, joint.damping)
    damping = joint.damping
    if damping is None and joint.has_motor and joint.effort and joint.velocity:
        damping = joint.effort / joint.velocity  # a motor's torque falls to nothing at its no-load speed
    if joint.stiffness:
        # Damping is integrated implicitly, so it steadies a stated stiffness as inertia does.
        least = joint.stiffness * TIMESTEP**2 - (damping or 0) * TIMESTEP - load.least
        return Servo(joint.stiffness, 0, max(_short(least), joint.armature or 0) or None, damping)
    # MuJoCo steps a saturated actuator, and one that pulls on a constraint, explicitly. Both chatter
    # unless the joint has an inertia of at least kv times the timestep.
    kp, kv = load.stiffness, load.stiffness * LAG_S
    if joint.armature:
        steady_kv = min(kv, (load.least + joint.armature) / TIMESTEP)
        if steady_kv >= max(2 * TIMESTEP * kp, 0.5 * math.sqrt(kp * load.most)):
            return Servo(_short(kp), _short(steady_kv), joint.armature, damping)
    return Servo(_short(kp), _short(kv), max(_short(kv * TIMESTEP - load.least), joint.armature or 0) or None, damping)


def _short(value: float) -> float:
    return float(f"{value:.4g}")
