"""Which ros2_control controllers a robot gets: one for the joint states, and one for each group of joints."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...files.output import Output
from ...model.actuator import ROS_INTERFACES
from ...model.findings import Finding, listed
from ...model.names import NamePool
from ...model.robot import JointGroup, Robot
from ...model.wheeled_base import WheeledBase
from ...runtime.linkwright_runtime.kinematics import (
    COMMAND_TIMEOUT_S,
    CONTROLLER_RATE_HZ,
    STEERING_CONTROLLER,
    WHEEL_CONTROLLER,
)
from .extra_parameters import Parameters, dotted_parameters
from .stock_controllers import ODOMETRY_PARAMETERS, STOCK_CONTROLLERS

MAX_MODEL_ERROR = 0.005  # relative: a stock controller that is further off gets a warning
_STEERING_RATE_SHARE = 0.9  # of a kingpin's limit: rounding and jitter must not take a ramp past it
_MECANUM = "mecanum_drive_controller"
_TRAJECTORY = "joint_trajectory_controller"
_TRICYCLE = "tricycle_controller"

# By the role of their joints: the controllers that the runtime's drive node sends its commands to.
_FORWARDING_CONTROLLERS = {"wheel": WHEEL_CONTROLLER, "steer": STEERING_CONTROLLER}
# By control: those of the free-form joints that follow no trajectory.
_FREE_JOINT_CONTROLLERS = {"velocity": "velocity_controller", "torque": "effort_controller"}


@dataclass
class ControllerPlan:
    parameters: Parameters = field(default_factory=dict)  # the content of controllers.yaml
    spawners: dict[str, dict[str, str]] = field(default_factory=dict)  # each controller, with its remapped topics
    packages: set[str] = field(default_factory=set)  # the ROS packages that hold the controllers
    drive_script: str | None = None  # the runtime's node, for a base that no stock controller fits

    def add(
        self, name: str, package: str, plugin: str, parameters: Parameters, remappings: dict[str, str] | None = None
    ) -> None:
        if "controller_manager" not in self.parameters:
            # Jazzy ignores the URDF's limits unless it is told.
            manager = {"update_rate": CONTROLLER_RATE_HZ, "enforce_command_limits": True}
            self.parameters["controller_manager"] = {"ros__parameters": manager}
        self.parameters["controller_manager"]["ros__parameters"][name] = {"type": f"{package}/{plugin}"}
        if parameters:
            self.parameters[name] = {"ros__parameters": parameters}
        self.spawners[name] = remappings or {}
        self.packages.add(package)


def plan_controllers(robot: Robot, output: Output) -> ControllerPlan:
    plan = ControllerPlan()
    if robot.moving_joints:
        name = "joint_state_broadcaster"
        plan.add(name, package=name, plugin="JointStateBroadcaster", parameters={})

    base = robot.wheeled_base
    if base and base.type.controller in STOCK_CONTROLLERS:
        _add_stock_controller(plan, robot, base, output)
    elif base:
        _add_drive_node(plan, robot, base)

    for name, joints in trajectory_joints(robot).items():
        _add_trajectory_controller(plan, name, joints)
    for group in robot.joint_groups:
        if group.role == "free" and group.control != "position":
            name = _FREE_JOINT_CONTROLLERS[group.control]
            _add_forwarding_controller(plan, name, group)
            reason = (
                f"It holds its last command for ever, so {listed(list(group.joints))} run on if their sender ends. "
                "Send zeros before that. If they are wheels, assign a chassis, whose base stops by itself."
            )
            output.omit(name, "a stop when its commands stop", reason)
    return plan


def trajectory_joints(robot: Robot) -> dict[str, list[str]]:
    """The joints that follow trajectories, by their controller. With MoveIt, each arm and gripper has its own."""
    others = (*STOCK_CONTROLLERS, *_FORWARDING_CONTROLLERS.values(), *_FREE_JOINT_CONTROLLERS.values())
    names = NamePool((_TRAJECTORY, *others))
    joints = {}
    for group in robot.joint_groups:
        if group.role == "free" and group.control == "position":
            joints[names.take(f"{group.name}_controller") if group.name else _TRAJECTORY] = list(group.joints)
    return joints


def forwarded_joints(robot: Robot) -> dict[str, list[str]]:
    """The free-form joints that take a plain list of commands, by their controller."""
    joints = {}
    for group in robot.joint_groups:
        if group.role == "free" and group.control in _FREE_JOINT_CONTROLLERS:
            joints[_FREE_JOINT_CONTROLLERS[group.control]] = list(group.joints)
    return joints


def drive_data(robot: Robot, base: WheeledBase) -> dict[str, Any]:
    """What the drive node knows of its base: the kinematics, and how fast it may steer."""
    wheels = []
    for wheel in base.kinematics.wheels:
        if wheel.kingpin:
            wheel = replace(wheel, kingpin=replace(wheel.kingpin, max_rate=_steering_rate(robot, wheel.kingpin.joint)))
        wheels.append(wheel)
    return replace(base.kinematics, wheels=tuple(wheels)).to_data()


def warn_of_runaway(parameters: Parameters, output: Output) -> None:
    """An Extra file may add the limits that the mecanum controller is not given."""
    for key, value in dotted_parameters(parameters, _MECANUM).items():
        is_off = value != value  # NaN
        if ("celeration" in key or key.endswith("_jerk")) and not is_off:
            message = f"With '{key}', {_MECANUM} may never stop when its commands do. Remove it from the Extra file."
            output.findings.append(Finding("target.extra_key", "warning", key, message))


def mecanum_timeout(parameters: Parameters) -> float | None:
    """For the watchdog, which must know when the controller finds a command late. Other bases have none."""
    timeout = dotted_parameters(parameters, _MECANUM).get("reference_timeout")
    return None if timeout is None else timeout or COMMAND_TIMEOUT_S


def _steering_rate(robot: Robot, kingpin: str) -> float | None:
    """A command that moves faster than its joint may is clipped by ros2_control, with an error in the log."""
    limit = next(joint for joint in robot.moving_joints if joint.name == kingpin).properties.velocity
    return round(_STEERING_RATE_SHARE * limit, 6) if limit else None


def _add_stock_controller(plan: ControllerPlan, robot: Robot, base: WheeledBase, output: Output) -> None:
    name = base.type.controller
    controller = STOCK_CONTROLLERS[name]
    parameters = controller.parameters(base) | ODOMETRY_PARAMETERS
    if name == _TRICYCLE and (rate := _steering_rate(robot, parameters["steering_joint_name"])):
        parameters["steering.max_velocity"] = rate
    plan.add(name, package=name, plugin=controller.plugin, parameters=parameters, remappings=controller.remappings)

    error = controller.model_error(base)
    if error > MAX_MODEL_ERROR:
        message = (
            f"{name} cannot model these wheels exactly: the base will be up to {error:.1%} off its command. "
            "Use equal wheels, placed symmetrically, with a steered wheel under its kingpin."
        )
        output.findings.append(Finding("target.controller_fits", "warning", robot.root.name, message))
    _omit_unkept_limits(name, base, output)


def _omit_unkept_limits(name: str, base: WheeledBase, output: Output) -> None:
    reason = f"{name} limits each speed alone, so a command at several limits at once bends the path."
    output.omit(name, "scaling a command down whole", reason)
    if base.slows_for_turns:
        reason = f"{name} does not, so a fast turn can tip or slide the base. Nav2's limits allow for that."
        output.omit(name, "slowing down for a turn", reason)
    if name == _MECANUM:
        reason = (
            "After a late command, or an invalid one, three wheels run on. control.launch.py starts "
            "runtime/run_mecanum_watchdog.py, which stops them; a launch file of your own must too."
        )
        output.omit(name, "a stop of its own after a bad command", reason)
    acceleration = base.acceleration.enforced
    if name == _MECANUM and acceleration:
        reason = f"With one, {name} may never stop. Ramp commands at {acceleration:g} m/s2"
        if base.settings.max_accel:
            output.omit(name, "max_accel", f"{reason}; Nav2 does.")
        else:
            output.omit(name, "an acceleration limit", f"{reason}, or it tips.")
    elif base.settings.max_accel and base.type.spins:
        reason = f"{name} ramps the forward speed alone, so a spin starts and stops at once."
        output.omit(name, "max_accel, in a turn", reason)
    if name == _TRICYCLE:
        _omit_for_tricycle(base, output)


def _omit_for_tricycle(base: WheeledBase, output: Output) -> None:
    if base.settings.max_turn_rate:
        output.omit(_TRICYCLE, "max_turn_rate", f"{_TRICYCLE} has no such limit. Nav2 keeps to it.")
    radius = base.kinematics.min_turning_radius
    if radius > base.wheelbase / 1000:  # or it steers a right angle, and can spin
        reason = (
            f"Asked for a circle tighter than {radius:.3g} m, or for a spin, {_TRICYCLE} drives forward at full lock, "
            "faster than it was told. Nav2 asks for neither."
        )
        output.omit(_TRICYCLE, "refusing a turn that is too tight", reason)


def _add_drive_node(plan: ControllerPlan, robot: Robot, base: WheeledBase) -> None:
    """The runtime's node does the kinematics, and the controllers only pass its commands on."""
    plan.drive_script = f"run_{base.type.controller}.py"
    for group in robot.joint_groups:
        if group.role in _FORWARDING_CONTROLLERS:
            _add_forwarding_controller(plan, _FORWARDING_CONTROLLERS[group.role], group)


def _add_forwarding_controller(plan: ControllerPlan, name: str, group: JointGroup) -> None:
    plan.add(
        name,
        package="forward_command_controller",
        plugin="ForwardCommandController",
        parameters={"joints": list(group.joints), "interface_name": ROS_INTERFACES[group.control]},
    )


def _add_trajectory_controller(plan: ControllerPlan, name: str, joints: list[str]) -> None:
    parameters = {
        "joints": joints,
        "command_interfaces": ["position"],
        "state_interfaces": ["position", "velocity"],
        "allow_partial_joints_goal": True,
    }
    plan.add(name, package=_TRAJECTORY, plugin="JointTrajectoryController", parameters=parameters)
