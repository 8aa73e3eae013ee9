"""The Gazebo system that takes the commands for each free-form or leg joint."""

from ...files.markup import Element, add_each
from ...files.output import Output
from ...model.actuator import Actuator
from ...model.robot import BallJoint, LinkJoint, Robot
from ..common.gazebo import STEP_S, UNLIMITED, add_system


def add_joint_systems(model: Element, robot: Robot, output: Output) -> None:
    """Until its topic says otherwise, a joint holds its current value, stands still, or gets no torque."""
    for joint in (*robot.moving_joints, *robot.loop_joints):
        actuator = robot.actuator.get(joint.name)
        if actuator is None or not joint.is_posed:
            continue
        if isinstance(joint, BallJoint) or joint in robot.loop_joints:
            output.omit(joint.name, "its actuator", "Gazebo's systems drive only the hinges and slides of a tree.")
        elif actuator.control == "torque":
            add_system(model, "ApplyJointForce", joint_name=joint.name)
        elif actuator.control == "velocity":
            system = add_system(model, "JointController", joint_name=joint.name, topic=f"/{joint.name}/cmd_vel")
            add_each(system, initial_velocity=0)
            if _takes_stated_gains(joint, actuator, output):
                add_each(system, use_force_commands=True, **_pid(actuator, actuator.kv, 0))
        else:
            settings = {"topic": f"/{joint.name}/cmd_pos", "initial_position": joint.value}
            if _takes_stated_gains(joint, actuator, output):
                gains = _pid(actuator, actuator.kp, actuator.kv)
                add_system(model, "JointPositionController", joint_name=joint.name, **settings, **gains)
            else:
                add_speed_servo(model, actuator, **settings)


def add_speed_servo(model: Element, actuator: Actuator, **settings: object) -> None:
    """A position servo that commands the joint's speed, and so needs no gains."""
    servo = add_system(model, "JointPositionController", joint_name=actuator.joint, **settings)
    add_each(servo, use_velocity_commands=True, cmd_max=actuator.rating.velocity)


def _takes_stated_gains(joint: LinkJoint, actuator: Actuator, output: Output) -> bool:
    """Gazebo steps its PID explicitly and has no armature, so gains that MuJoCo takes may shake a light link."""
    states_kp = joint.properties.kp is not None and actuator.control == "position"
    if not states_kp and joint.properties.kv is None:
        return False
    least_inertia = (actuator.kp or 0) * STEP_S**2 + (actuator.kv or 0) * STEP_S
    if actuator.bare_inertia >= least_inertia:
        return True
    reason = "Without armature they would shake so light a link, so Gazebo commands the joint's speed."
    output.omit(joint.name, "its stated gains", reason)
    return False


def _pid(actuator: Actuator, proportional: float | None, derivative: float | None) -> dict[str, object]:
    """Every term is stated, since the systems' defaults are not zero, and limit the effort to 1000."""
    effort = actuator.rating.effort or UNLIMITED
    return {"p_gain": proportional, "i_gain": 0, "d_gain": derivative, "cmd_max": effort, "cmd_min": -effort}
