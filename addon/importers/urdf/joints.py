"""Read a URDF's joints: their types, axes, limits, dynamics and mimics."""

import math
from dataclasses import replace

from ...files.urdf_interfaces import commanded_controls, commanded_joints, is_as_exported
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Limits
from ...model.errors import InputError, suggest
from ...model.fields import LIMIT, NOT_NEGATIVE, NUMBER, Choice, Direction, Node, Number
from ...model.findings import Finding
from ...model.stated import JointProperties
from ..imported_tree import ImportedTree
from .elements import Tag
from .origins import read_origin
from .topology import Connection

_KIND_OF_TYPE = {
    "fixed": "Rigid",
    "revolute": "Revolute",
    "continuous": "Revolute",
    "prismatic": "Slider",
    "planar": "Planar",
}
JOINT_TYPE = Choice((*_KIND_OF_TYPE, "floating"))
_TYPES_WITH_LIMITS = ("revolute", "prismatic")

_AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}
_DEFAULT_AXIS = _AXES["x"]
_NUMBER_OF_ANY_SIZE = Number(largest=math.inf)


def read_joint(joint: Connection, tree: ImportedTree) -> None:
    joint_type = joint.tag.required_value("type", JOINT_TYPE)
    origin = read_origin(joint.tag)
    if joint.name in tree.joints:
        raise joint.tag.fail(
            f"The joint '{joint.name}' is already stated at {tree.joints[joint.name].where}. Rename one."
        )
    if joint_type == "fixed":
        tree.add_joint(joint.name, "Rigid", joint.parent, joint.child, origin, joint.tag.where)
    elif joint_type == "floating":
        _add_floating_joint(joint, origin, tree)
    else:
        _add_joint_with_axis(joint, joint_type, origin, tree)


def _add_floating_joint(joint: Connection, origin: Array, tree: ImportedTree) -> None:
    """No kind of joint has six degrees of freedom, so this is a chain of three sliders and a ball."""
    where = joint.tag.where
    undriven = JointProperties(passive=True, unrated=True)
    parent = joint.parent
    for letter, axis in _AXES.items():
        link = tree.add_empty_link(f"{joint.name}_{letter}_link", where)
        slider = tree.unused_name(f"{joint.name}_{letter}")
        tree.add_joint(slider, "Slider", parent, link, origin, where, axis=axis, properties=undriven)
        parent = link
        origin = pose.IDENTITY
    tree.add_joint(joint.name, "Ball", parent, joint.child, origin, where, properties=undriven)
    reason = "Inside a tree it becomes three slides and a ball, which nothing drives."
    tree.omit(joint.name, "the type floating", reason)


def _add_joint_with_axis(joint: Connection, joint_type: str, origin: Array, tree: ImportedTree) -> None:
    axis = _read_axis(joint.tag)
    properties = _read_properties(joint, tree)
    limits = _read_limits(joint, joint_type, tree)
    value = 0.0
    if limits is not None:
        lower, upper = limits
        value = min(max(value, lower), upper)
    tree.add_joint(
        joint.name,
        _KIND_OF_TYPE[joint_type],
        joint.parent,
        joint.child,
        origin,
        joint.tag.where,
        axis=axis,
        limits=limits,
        value=value,
        properties=properties,
    )


def _read_axis(joint: Tag) -> tuple[float, ...]:
    axis = joint.child("axis")
    if axis is None:
        return _DEFAULT_AXIS
    return axis.value("xyz", Direction(), default=_DEFAULT_AXIS)


def _read_properties(joint: Connection, tree: ImportedTree) -> JointProperties:
    effort = None
    velocity = None
    limit = joint.tag.child("limit")
    if limit is not None:
        effort = _read_rating(limit, "effort", joint.name, tree)
        velocity = _read_rating(limit, "velocity", joint.name, tree)

    damping = None
    friction = None
    dynamics = joint.tag.child("dynamics")
    if dynamics is not None:
        damping = _read_resistance(dynamics, "damping", joint.name, tree)
        friction = _read_resistance(dynamics, "friction", joint.name, tree)

    unrated = effort is None or velocity is None
    return JointProperties(effort=effort, velocity=velocity, damping=damping, friction=friction, unrated=unrated)


def _read_rating(limit: Tag, key: str, joint_name: str, tree: ImportedTree) -> float | None:
    value = _read_capped(limit, key, joint_name, tree)
    return _positive_or_none(value, limit, key, joint_name, tree)


def _read_resistance(dynamics: Tag, key: str, joint_name: str, tree: ImportedTree) -> float | None:
    value = dynamics.value(key, default=0.0)
    return _positive_or_none(value, dynamics, key, joint_name, tree)


def _positive_or_none(value: float, tag: Tag, key: str, joint_name: str, tree: ImportedTree) -> float | None:
    """URDFs write zero for a value that is not known."""
    if value > 0:
        return value
    if value < 0:
        tree.warn_changed(joint_name, tag.where, f"The {key} of '{joint_name}' is negative, so it is left out.")
    return None


def _read_capped(limit: Tag, key: str, joint_name: str, tree: ImportedTree) -> float:
    """An attribute of <limit>. URDFs write huge numbers there to mean no limit."""
    value = limit.value(key, _NUMBER_OF_ANY_SIZE, default=0.0)
    if abs(value) <= LIMIT.largest:
        return value
    message = f"The {key} of '{joint_name}' is beyond {LIMIT.largest:g}, so it is cut to that."
    tree.warn_changed(joint_name, limit.where, message)
    return math.copysign(LIMIT.largest, value)


def _read_limits(joint: Connection, joint_type: str, tree: ImportedTree) -> Limits | None:
    name = joint.name
    limit = joint.tag.child("limit")
    if limit is None:
        if joint_type == "revolute":
            message = f"'{name}' has no <limit>, so it turns without end. Add one, or make it continuous."
            tree.warn_changed(name, joint.tag.where, message)
        return None

    lower = _read_capped(limit, "lower", name, tree)
    upper = _read_capped(limit, "upper", name, tree)
    if joint_type not in _TYPES_WITH_LIMITS:
        if lower or upper:
            tree.omit(name, "lower and upper", f"They mean nothing on a {joint_type} joint.")
        return None
    if lower > upper:
        tree.warn_changed(name, limit.where, f"The limits of '{name}' run backward, so they are swapped.")
        return upper, lower
    return lower, upper


def read_mimic(joint: Connection, tree: ImportedTree) -> None:
    """Call it once all joints are read, since a leader may come later in the file."""
    name = joint.name
    if not _has_one_motion(name, tree):
        return
    mimic = joint.tag.child("mimic")
    if mimic is None:
        return

    leader = mimic.required_text("joint")
    ratio = mimic.value("multiplier", default=1.0)
    offset = mimic.value("offset", default=0.0)
    if leader != name and _has_one_motion(leader, tree):
        tree.set_mimic(name, leader, ratio, offset)
        return
    other_joints = sorted(tree.joints.keys() - {name})
    message = f"'{name}' mimics '{leader}', which is no other moving joint, so it moves freely."
    tree.warn_changed(name, mimic.where, message + suggest(leader, other_joints))


def read_controls(robot: Tag, tree: ImportedTree) -> None:
    """The elements that state them stay unread, so they pass through as well."""
    for name, control in commanded_controls(list(robot.element)).items():
        if _has_one_motion(name, tree):
            tree.set_properties(name, replace(tree.joints[name].properties, control=control))


def take_exported_transmissions(robot: Tag, tree: ImportedTree) -> None:
    """An export writes its own again, so these need not pass through, where an edit would leave them behind."""
    transmissions = robot.element.findall("transmission")
    if not transmissions or not all(map(is_as_exported, transmissions)):
        return
    commanded = commanded_joints(transmissions)
    if not all(_has_one_motion(name, tree) for name in commanded):
        return
    for name, joint in list(tree.joints.items()):
        if _has_one_motion(name, tree) and name not in commanded and not joint.follows:
            tree.set_properties(name, replace(joint.properties, passive=True))
    for transmission in transmissions:
        robot.element.remove(transmission)


def read_springs(robot: Tag, tree: ImportedTree) -> None:
    """URDF has no springs, so files state them for Gazebo. Those elements still pass through."""
    for hints in robot.element.iterfind("gazebo"):
        name = hints.get("reference", "")
        stiffness = hints.findtext("springStiffness")
        if stiffness is None or not _has_one_motion(name, tree):
            continue
        where = Tag(hints, robot.path).where
        try:
            spring = NOT_NEGATIVE.read(Node(stiffness.strip(), where), "springStiffness")
            rest = NUMBER.read(Node(hints.findtext("springReference", "0").strip(), where), "springReference")
        except InputError as problem:
            tree.findings.append(Finding("import.value_changed", "warning", name, f"{problem} The spring is left out."))
            continue
        if spring:
            tree.set_properties(name, replace(tree.joints[name].properties, spring=spring, spring_rest=rest))


def _has_one_motion(joint_name: str, tree: ImportedTree) -> bool:
    return joint_name in tree.joints and len(tree.joints[joint_name].motions) == 1
