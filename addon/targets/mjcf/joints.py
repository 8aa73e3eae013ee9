"""Joints and their actuators in MJCF."""

from ...files.markup import Element, add, tidy
from ...files.output import Output
from ...geometry import pose
from ...model.actuator import Actuator
from ...model.assembly import Limits
from ...model.robot import BallJoint, LinkJoint, Robot
from ..common.inertias import steady_armature
from .sections import HIDDEN_GROUP, STIFF, Sections, placed

LEAST_RANGE = 1e-7  # MuJoCo refuses a range whose ends are the same
ACTUATOR_TAGS = {"position": "position", "velocity": "velocity", "torque": "motor"}


class JointWriter:
    def __init__(self, robot: Robot, sections: Sections, output: Output) -> None:
        self._robot = robot
        self._sections = sections
        self._output = output
        self._written: dict[str, tuple[Element, LinkJoint]] = {}  # by name: each joint with its body

    def add_joint(self, body: Element, joint: LinkJoint) -> None:
        """Add a moving joint to its child's body."""
        actuator = self._robot.actuator.get(joint.name)
        damping = joint.properties.damping
        if damping is None and actuator:
            damping = actuator.motor_damping
        element = add(
            body,
            "joint",
            name=joint.name,
            **_type_and_axis(joint),
            range=_range(joint),
            damping=damping,
            stiffness=joint.properties.spring or None,
            springref=joint.properties.spring_rest or None,
            frictionloss=joint.properties.friction,
            armature=steady_armature(self._robot, joint.name, joint.properties.armature, self._output) or None,
            **self._stop_settings(joint),
        )
        if isinstance(joint, BallJoint):
            self._sections.set_home(element, *tidy(pose.to_quaternion(joint.rotation)))
        else:
            self._sections.set_home(element, joint.value)

        if joint.mimic:
            line = (joint.mimic.offset, joint.mimic.ratio, 0, 0, 0)
            add(self._sections.equality, "joint", joint1=joint.name, joint2=joint.mimic.leader, polycoef=line, **STIFF)
        self._written[joint.name] = (body, joint)

    def _stop_settings(self, joint: LinkJoint) -> dict[str, object]:
        """MuJoCo's stops are as soft as their joint's child is light, but a suspension's bear the whole robot."""
        if joint.limits is None or joint.name not in self._robot.suspension_joints:
            return {}
        return {"solreflimit": STIFF["solref"], "solimplimit": STIFF["solimp"]}

    def add_actuators(self) -> None:
        """Call it once all the joints are added."""
        for actuator in self._robot.actuators:
            name = actuator.joint
            if name in self._written:
                self._add_actuator(*self._written[name], actuator)
            else:  # a track's hub is no joint of the tree
                add(self._sections.actuator, "velocity", name=name, joint=name, **_settings(actuator))

    def _add_actuator(self, body: Element, joint: LinkJoint, actuator: Actuator) -> None:
        actuators = self._sections.actuator
        tag = ACTUATOR_TAGS[actuator.control]
        settings = _settings(actuator)
        is_servo = actuator.control == "position"
        if isinstance(joint, BallJoint):
            ends = self._add_ball_sites(body, joint) if is_servo else {"joint": joint.name}
            for name, axis in zip(joint.actuator_names, (pose.X, pose.Y, pose.Z), strict=True):
                gear = (0, 0, 0, *axis) if is_servo else axis
                add(actuators, tag, name=name, **ends, gear=gear, **settings)
        elif is_servo:
            element = add(actuators, tag, name=joint.name, joint=joint.name, ctrlrange=_range(joint), **settings)
            self._sections.set_home(element, joint.value)
        else:
            add(actuators, tag, name=joint.name, joint=joint.name, **settings)

        if actuator.rating.velocity and not actuator.has_motor and actuator.control != "velocity":
            reason = "MJCF has none. Name a motor, and damping stands in for it."
            self._output.omit(joint.name, "velocity limit", reason)

    def _add_ball_sites(self, body: Element, joint: BallJoint) -> dict[str, str]:
        """A Ball's servos measure from home. On the joint itself they would be unstable far from its zero."""
        site = f"{joint.name}:ball"
        home = f"{joint.name}:home"
        add(body, "site", name=site, group=HIDDEN_GROUP)
        home_body = add(body.getparent(), "body", name=home, **placed(joint.home))
        add(home_body, "site", name=home, group=HIDDEN_GROUP)
        return {"site": site, "refsite": home}


def _settings(actuator: Actuator) -> dict[str, object]:
    """An actuator's gains and ranges. The range of a position's command is its joint's."""
    efforts = _both_ways(actuator.rating.effort)
    if actuator.control == "torque":
        return {"ctrlrange": efforts}
    if actuator.control == "velocity":
        return {"kv": actuator.kv, "ctrlrange": _both_ways(actuator.rating.velocity), "forcerange": efforts}
    return {"kp": actuator.kp, "kv": actuator.kv, "forcerange": efforts}


def _type_and_axis(joint: LinkJoint) -> dict[str, object]:
    """A hinge is the default type."""
    assert joint.motion is not None
    if isinstance(joint, BallJoint):
        return {"type": "ball"}
    return {"type": "slide" if joint.motion.slides else None, "axis": tidy(joint.motion.axis)}


def _range(joint: LinkJoint) -> Limits | None:
    if joint.limits is None:
        return None
    lower, upper = joint.limits
    return lower, max(upper, lower + LEAST_RANGE)


def _both_ways(limit: float | None) -> Limits | None:
    return (-limit, limit) if limit else None
