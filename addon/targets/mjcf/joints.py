"""Joints and their actuators in MJCF."""

from ...files.markup import Element, add, tidy
from ...files.output import Output
from ...geometry import pose
from ...model.actuator import Actuator
from ...model.assembly import Limits
from ...model.robot import BallJoint, LinkJoint, Robot
from .sections import HIDDEN_GROUP, STIFF, Sections, placed

LEAST_RANGE = 1e-7  # MuJoCo refuses a range whose ends are the same


class JointWriter:
    def __init__(self, robot: Robot, sections: Sections, output: Output) -> None:
        self._robot = robot
        self._sections = sections
        self._output = output

    def add_joint(self, body: Element, joint: LinkJoint) -> None:
        """Add a moving joint to its child's body. A position actuator is added with it."""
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
            frictionloss=joint.properties.friction,
            armature=self.armature(joint.name, joint.properties.armature) or None,
        )
        if isinstance(joint, BallJoint):
            self._sections.set_home(element, *tidy(pose.to_quaternion(joint.rotation)))
        else:
            self._sections.set_home(element, joint.value)

        if joint.mimic:
            line = (joint.mimic.offset, joint.mimic.ratio, 0, 0, 0)
            add(self._sections.equality, "joint", joint1=joint.name, joint2=joint.mimic.leader, polycoef=line, **STIFF)
        if actuator and actuator.control == "position":
            self._add_servo(body, joint, actuator)

    def add_velocity_actuator(self, actuator: Actuator) -> None:
        add(
            self._sections.actuator,
            "velocity",
            name=actuator.joint,
            joint=actuator.joint,
            kv=actuator.kv,
            ctrlrange=_both_ways(actuator.rating.velocity),
            forcerange=_both_ways(actuator.rating.effort),
        )

    def armature(self, joint: str, stated: float | None) -> float | None:
        """The stated one, unless the joint needs more to be steady."""
        steadying = self._robot.steadying_armature.get(joint)
        if steadying is None:
            return stated
        self._output.omit(joint, "armature", f"Less is stated than keeps the joint steady, so {steadying:.3g} is used.")
        return steadying

    def _add_servo(self, body: Element, joint: LinkJoint, actuator: Actuator) -> None:
        gains: dict[str, object] = {
            "kp": actuator.kp,
            "kv": actuator.kv,
            "forcerange": _both_ways(actuator.rating.effort),
        }
        if isinstance(joint, BallJoint):
            self._add_ball_servos(body, joint, gains)
        else:
            actuators = self._sections.actuator
            element = add(actuators, "position", name=joint.name, joint=joint.name, ctrlrange=_range(joint), **gains)
            self._sections.set_home(element, joint.value)
        if actuator.rating.velocity and not actuator.has_motor:
            reason = "MJCF has none. Name a motor, and damping stands in for it."
            self._output.omit(joint.name, "velocity limit", reason)

    def _add_ball_servos(self, body: Element, joint: BallJoint, gains: dict[str, object]) -> None:
        """Three servos that measure from home. On the joint itself they would be unstable far from its zero."""
        site = f"{joint.name}:ball"
        home = f"{joint.name}:home"
        add(body, "site", name=site, group=HIDDEN_GROUP)
        home_body = add(body.getparent(), "body", name=home, **placed(joint.home))
        add(home_body, "site", name=home, group=HIDDEN_GROUP)
        for letter, axis in (("x", pose.X), ("y", pose.Y), ("z", pose.Z)):
            name = f"{joint.name}:{letter}"
            add(self._sections.actuator, "position", name=name, site=site, refsite=home, gear=(0, 0, 0, *axis), **gains)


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
