"""The features of a robot, and what a target claims of them.

A feature that a target does not claim is reported as an omission, so a target cannot drop one silently.
"""

import dataclasses
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .declaring import stated_values
from .findings import Omission
from .robot import Robot
from .stated import JOINT_PROPERTIES


class Feature(NamedTuple):
    name: str  # what a target claims it by
    subject: str  # the robot, link or joint that has it
    what: str = ""  # how an omission words it; by default its name


@dataclass(frozen=True)
class Claims:
    """What a target can express."""

    features: Collection[str] = ()
    reasons: Mapping[str, str] = field(default_factory=dict)  # why it leaves a feature out, by the feature's name
    has_ball_joints: bool = False  # otherwise a Ball is a chain of three hinges
    has_shape_friction: bool = False  # otherwise all the shapes of a link have one friction
    has_track_hubs: bool = False  # a track has a joint that a Check step can watch
    needs_limits: bool = False  # it would take an effort or a velocity that is not stated for zero
    needs_gains: bool = True  # it writes the gains that are worked out, or the armature that steadies them
    always_has_textures: bool = False  # it writes a textured visual as OBJ where STL is asked for
    ignores_mimics: bool = False  # it writes them, but its simulator lets a follower move freely
    refuses_legs: bool = False  # its files would be of no use for a Legged base


def unclaimed_features(robot: Robot, claims: Claims, target: str, kept_of_mjcf: Counter[str]) -> list[Omission]:
    """`kept_of_mjcf` counts the imported elements that the target has translated, by their kind."""
    if imported := robot.passthrough_mjcf:
        left_out = dataclasses.replace(imported, contents=Counter(imported.contents) - kept_of_mjcf)
        robot = dataclasses.replace(robot, passthrough_mjcf=left_out)
    omissions = []
    for feature in features_of(robot):
        if feature.name not in claims.features:
            reason = claims.reasons.get(feature.name, f"The {target} target cannot express this.")
            if feature.name == "passthrough MJCF":
                reason = "Linkwright does not model them. The mjcf target keeps them."
            omissions.append(Omission(feature.subject, feature.what or feature.name, reason))
    return omissions


def features_of(robot: Robot) -> Iterator[Feature]:
    """A field of the Robot without a finder is one feature, named as the field is."""
    for robot_field in dataclasses.fields(robot):
        name = robot_field.name
        if name in _FINDERS:
            yield from _FINDERS[name](robot)
        elif name not in _NO_FEATURE and getattr(robot, name):
            yield Feature(name, robot.name)


def _link_features(robot: Robot) -> Iterator[Feature]:
    for link in robot.links:
        for shape in link.collisions:
            if shape.contact.kind == "solid" and shape.contact.friction is not None:
                yield Feature("surface friction", link.name)
                break


def _joint_features(robot: Robot) -> Iterator[Feature]:
    """Each property is a feature of its own name."""
    claimable = [name for name, declared in JOINT_PROPERTIES.items() if not declared.needs_no_claim]
    for joint in robot.all_moving_joints:
        for name in claimable:
            if getattr(joint.properties, name):  # zero is what every format assumes
                yield Feature(name, joint.name)
        if joint.mimic:
            yield Feature("mimic", joint.name)
    if any(joint.value for joint in robot.moving_joints):
        yield Feature("current joint values", robot.name)


def _loop_features(robot: Robot) -> Iterator[Feature]:
    for loop in robot.loops:
        yield Feature("loop", loop.name, "the loop")


def _actuator_features(robot: Robot) -> Iterator[Feature]:
    if robot.actuators:
        yield Feature("actuator gains", robot.name)
    for joint in robot.all_moving_joints:
        if joint.properties.control != "position" and joint.name in robot.actuator:
            yield Feature("control", joint.name)


def _sensor_features(robot: Robot) -> Iterator[Feature]:
    """Each kind is a feature of its own name."""
    for sensor in robot.sensors:
        yield Feature(sensor.kind, sensor.name, f"the {sensor.kind} sensor")


def _base_features(robot: Robot) -> Iterator[Feature]:
    """Each setting of the chassis is a feature of its own name."""
    if robot.base is None:
        return
    for name in stated_values(robot.base.settings):
        yield Feature(name, robot.name)
    if robot.legged_base:
        yield Feature("walking", robot.name, "the walking controller")
    base = robot.wheeled_base
    if base is None:
        return
    if base.type.skids:
        yield Feature("skidding", robot.name, "less grip across the wheels")
    for wheel in base.wheels:
        if wheel.has_rollers:
            yield Feature("rollers", wheel.link)
        if wheel.is_track:
            yield Feature("belt scrub", wheel.link, "sideways scrub")
            yield Feature("belt torque", wheel.link, "torque limit")
            yield Feature("belt hub", wheel.link, "hub joint")


def _extra_features(robot: Robot) -> Iterator[Feature]:
    for kind in robot.extras:
        yield Feature(f"extra {kind}", robot.name, f"its extra {kind} file")


def _passthrough_features(robot: Robot) -> Iterator[Feature]:
    if robot.passthrough is None:
        return
    for what, count in robot.passthrough.contents.items():
        yield Feature("passthrough XML", robot.name, f"{count} imported {what}")


def _passthrough_mjcf_features(robot: Robot) -> Iterator[Feature]:
    if robot.passthrough_mjcf is None:
        return
    for what, count in robot.passthrough_mjcf.contents.items():
        yield Feature("passthrough MJCF", robot.name, f"imported {what} ({count})")


_FINDERS: dict[str, Callable[[Robot], Iterator[Feature]]] = {
    "links": _link_features,
    "joints": _joint_features,
    "loops": _loop_features,
    "actuators": _actuator_features,
    "sensors": _sensor_features,
    "base": _base_features,
    "extras": _extra_features,
    "passthrough": _passthrough_features,
    "passthrough_mjcf": _passthrough_mjcf_features,
}
# Every format has a name and a root. The others only help a target to write what the rest of the Robot says.
_NO_FEATURE = ("name", "floating", "joint_order", "joint_groups", "steadying_armature", "planning")
