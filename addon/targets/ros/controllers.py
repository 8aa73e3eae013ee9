"""Which ros2_control controllers a robot gets: one for the joint states, and one for each group of joints."""

from dataclasses import dataclass, field

from ...files.output import Output
from ...model.actuator import ROS_INTERFACES
from ...model.findings import Finding
from ...model.robot import JointGroup, Robot
from ...model.wheeled_base import WheeledBase
from ...runtime.linkwright_runtime.kinematics import STEERING_CONTROLLER, WHEEL_CONTROLLER
from .extra_parameters import Parameters
from .stock_controllers import ODOMETRY_PARAMETERS, STOCK_CONTROLLERS

UPDATE_RATE_HZ = 100
MAX_MODEL_ERROR = 0.005  # relative: a stock controller that is further off gets a warning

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
            self.parameters["controller_manager"] = {"ros__parameters": {"update_rate": UPDATE_RATE_HZ}}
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

    for group in robot.joint_groups:
        if group.role == "free" and group.control == "position":
            _add_trajectory_controller(plan, group.joints)
        elif group.role == "free":
            _add_forwarding_controller(plan, _FREE_JOINT_CONTROLLERS[group.control], group)
    return plan


def forwarded_joints(robot: Robot) -> dict[str, list[str]]:
    """The free-form joints that take a plain list of commands, by their controller."""
    joints = {}
    for group in robot.joint_groups:
        if group.role == "free" and group.control in _FREE_JOINT_CONTROLLERS:
            joints[_FREE_JOINT_CONTROLLERS[group.control]] = list(group.joints)
    return joints


def _add_stock_controller(plan: ControllerPlan, robot: Robot, base: WheeledBase, output: Output) -> None:
    name = base.type.controller
    controller = STOCK_CONTROLLERS[name]
    parameters = controller.parameters(base) | ODOMETRY_PARAMETERS
    plan.add(name, package=name, plugin=controller.plugin, parameters=parameters, remappings=controller.remappings)

    error = controller.model_error(base)
    if error > MAX_MODEL_ERROR:
        message = (
            f"{name} cannot model these wheels exactly: the base will be up to {error:.1%} off its command. "
            "Use equal wheels, placed symmetrically, with a steered wheel under its kingpin."
        )
        output.findings.append(Finding("target.controller_fits", "warning", robot.root.name, message))
    reason = f"{name} limits each speed alone, so a command at several limits at once bends the path."
    output.omit(name, "scaling a command down whole", reason)
    if base.slows_for_turns:
        reason = f"{name} does not, so a fast turn can tip or slide the base. Nav2's limits allow for that."
        output.omit(name, "slowing down for a turn", reason)
    if base.type.holonomic and base.acceleration.enforced and not base.settings.max_accel:
        reason = f"With one, {name} may never stop. Ramp commands at {base.acceleration.enforced:g} m/s2, or it tips."
        output.omit(name, "an acceleration limit", reason)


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


def _add_trajectory_controller(plan: ControllerPlan, joints: tuple[str, ...]) -> None:
    name = "joint_trajectory_controller"
    parameters = {
        "joints": list(joints),
        "command_interfaces": ["position"],
        "state_interfaces": ["position", "velocity"],
        "allow_partial_joints_goal": True,
    }
    plan.add(name, package=name, plugin="JointTrajectoryController", parameters=parameters)
