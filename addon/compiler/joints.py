"""Make the robot's moving joints and their actuators: free-form joints, wheels, steering and legs."""

import math
from dataclasses import replace

from ..geometry import pose
from ..geometry.pose import Array
from ..model.actuator import Actuator, Rating
from ..model.assembly import Joint, Motion
from ..model.layout import Layout
from ..model.leg_specs import LegJoint
from ..model.options import DEFAULT_EFFORT, DEFAULT_VELOCITY, Options
from ..model.robot import LinkJoint, Mimic
from ..model.stated import JOINT_PROPERTIES, JointProperties
from ..model.wheeled_base import Wheel
from .joint_state import JointState
from .mobile.drivetrain import motor_rating
from .names import Names

SATURATES_AT_RAD = 0.1  # a leg's servo that states no stiffness gives all its torque this far from its target
_NO_MOTOR = Rating()


class JointMaker:
    def __init__(self, layout: Layout, joint_state: JointState, names: Names, options: Options) -> None:
        self.actuators: list[Actuator] = []  # of the joints made so far, but for wheels
        self.defaulted: dict[str, None] = {}  # the joints that got a default effort or velocity, in order
        self._placed = layout.assembly.placed
        self._joint_state = joint_state
        self._names = names
        self._options = options
        self._leaders = {source.leader[0] for source in joint_state.leads.values()}

        # A joint of several values becomes a chain of steps, with massless links between them.
        # Names go with values, so they do not depend on the way the tree runs through the joint.
        self.step_names: dict[str, list[str]] = {}
        self._backwards: set[str] = set()  # the joints that the tree reaches from side B
        self._inner_links: dict[str, list[str]] = {}
        for joint in layout.joints:
            name = names.joints[joint.name]
            inner = range(1, len(joint.motions))
            self.step_names[joint.name] = [names.derived(f"{name}_dof{k}", "joint") for k in inner] + [name]
            self._inner_links[joint.name] = [names.derived(f"{name}_link{k}", "link") for k in inner]

    def stated_order(self) -> list[str]:
        """The names of the design's joints, each as its steps. Call it once they are all made."""
        names = []
        for joint, steps in self.step_names.items():
            names += steps[::-1] if joint in self._backwards else steps
        return names

    def chain(self, joint: Joint, parent: str, child: str, origin: Array, backwards: bool) -> list[LinkJoint]:
        """A free-form joint as one step per value, from `parent` to `child`. `origin` is its frame in the parent."""
        name = self._names.joints[joint.name]
        if not joint.motions:
            return [LinkJoint(name, parent, child, origin)]

        indices = list(range(len(joint.motions)))
        inner_links = self._inner_links[joint.name]
        if backwards:
            self._backwards.add(joint.name)
            indices.reverse()
            inner_links = inner_links[::-1]
        links = [parent, *inner_links, child]

        steps = []
        for position, index in enumerate(indices):
            motion = joint.motions[index]
            rating = self._rating(name, joint.properties, joint.motor, motion.slides)
            properties = _rated(joint.properties, rating)
            if index < len(joint.motions) - 1:  # the rest is that of the last value, which has the joint's name
                properties = replace(properties, spring_rest=0.0)
            step = LinkJoint(
                name=self.step_names[joint.name][index],
                parent=links[position],
                child=links[position + 1],
                origin=origin if position == 0 else pose.IDENTITY,
                motion=Motion(motion.slides, -motion.axis) if backwards else motion,
                value=self._joint_state.values[joint.name, index],
                limits=joint.limits[index],
                properties=properties,
                mimic=self._mimic(joint, index),
                ball=name if self._is_whole_ball(joint) else None,
            )
            steps.append(step)
            if self._joint_state.is_driven(joint, index):
                self.actuators.append(_actuator(step.name, joint, rating))
        return steps

    def wheel_joint(self, wheel: Wheel, parent: str, origin: Array) -> LinkJoint:
        """A wheel gets no default limits, since the default velocity would throttle it."""
        motion = Motion(slides=False, axis=wheel.axis)
        properties = _rated(JointProperties(), wheel.rating)
        return LinkJoint(wheel.joint, parent, wheel.link, origin, motion, role="wheel", properties=properties)

    def steering_joint(self, wheel: Wheel, parent: str, knuckle: str, robot_in_parent: Array) -> LinkJoint:
        kingpin = wheel.kingpin
        assert kingpin is not None
        servo = self._placed[wheel.part].steering_motor
        rating = self._rating(kingpin.joint, JointProperties(), servo)
        self.actuators.append(Actuator(kingpin.joint, "position", rating, has_motor=servo is not None))
        return LinkJoint(
            name=kingpin.joint,
            parent=parent,
            child=knuckle,
            origin=robot_in_parent @ pose.translation(kingpin.position),
            motion=Motion(slides=False, axis=kingpin.axis),
            role="steer",
            limits=(-kingpin.max_angle, kingpin.max_angle),
            properties=_rated(JointProperties(), rating),
        )

    def leg_joint(self, name: str, spec: LegJoint, parent: str, child: str, part_in_parent: Array) -> LinkJoint:
        """Its child is parallel to the leg's part while the robot stands."""
        servo = spec.servo
        rating = Rating(servo.stall_torque_nm, servo.no_load_speed_rad_s, servo.armature_kg_m2)
        stiffness = servo.stiffness_nm_rad or servo.stall_torque_nm / SATURATES_AT_RAD
        self.actuators.append(Actuator(name, "position", rating, has_motor=True, kp=stiffness))
        motion = Motion(slides=False, axis=pose.unit(spec.axis))
        return LinkJoint(
            name=name,
            parent=parent,
            child=child,
            origin=part_in_parent @ pose.translation(spec.pos) @ motion.pose(-spec.standing_angle),
            motion=motion,
            role="leg",
            value=spec.standing_angle,
            limits=spec.range_rad,
            properties=_rated(JointProperties(damping=servo.damping_nm_s_rad), rating),
        )

    def _rating(self, name: str, stated: JointProperties, motor: str | None, slides: bool = False) -> Rating:
        """What the joint states comes first, then its motor, then the options, and then the defaults."""
        by_motor = motor_rating(self._placed[motor]) if motor else _NO_MOTOR
        if slides:
            by_motor = _along_a_slide(by_motor, stated.travel_per_turn)
        effort = stated.effort or by_motor.effort or self._options.effort
        velocity = stated.velocity or by_motor.velocity or self._options.velocity
        armature = by_motor.armature if stated.armature is None else stated.armature
        if stated.unrated or (effort and velocity):
            return Rating(effort, velocity, armature)
        self.defaulted[name] = None
        return Rating(effort or DEFAULT_EFFORT, velocity or DEFAULT_VELOCITY, armature, is_effort_default=not effort)

    def _mimic(self, joint: Joint, index: int) -> Mimic | None:
        source = self._joint_state.leads.get((joint.name, index))
        if source is None:
            return None
        leader, leader_index = source.leader
        return Mimic(self.step_names[leader][leader_index], source.ratio, source.offset)

    def _is_whole_ball(self, joint: Joint) -> bool:
        """Limits, mimics and a spring's rest belong to single values, which a simulator's ball joint does not have."""
        if joint.kind != "Ball" or joint.properties.spring_rest:
            return False
        return not (any(joint.limits) or joint.follows or joint.name in self._leaders)


def _actuator(name: str, joint: Joint, rating: Rating) -> Actuator:
    """With the stated gains that its control has a use for."""
    stated = joint.properties
    kp = stated.kp if stated.control in JOINT_PROPERTIES["kp"].controls else None
    kv = stated.kv if stated.control in JOINT_PROPERTIES["kv"].controls else None
    return Actuator(name, stated.control, rating, has_motor=joint.motor is not None, kp=kp, kv=kv)


def _along_a_slide(motor: Rating, travel_per_turn: float | None) -> Rating:
    """A motor's torque, speed and rotor as a force, a speed and a mass. Without a travel it gives none of them."""
    if travel_per_turn is None:
        return Rating()
    radians_per_metre = math.tau / travel_per_turn
    return motor.geared(radians_per_metre)


def _rated(properties: JointProperties, rating: Rating) -> JointProperties:
    stated = (properties.effort, properties.velocity, properties.armature)
    if stated == (rating.effort, rating.velocity, rating.armature):
        return properties
    return replace(properties, effort=rating.effort, velocity=rating.velocity, armature=rating.armature)
