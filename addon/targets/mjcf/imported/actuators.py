"""An imported actuator, with what the user has changed of its joint since."""

import math

from ....files.markup import Element, text
from ....files.passthrough_mjcf import control_scale, numbers
from ....model.actuator import Actuator
from ....model.options import DEFAULT_EFFORT, DEFAULT_VELOCITY
from ....model.robot import LinkJoint

_SAME_WITHIN = 1e-6  # relative: what a scene's float32 can tell
_AT_LIMITS_WITHIN = 1e-4  # files often round a range of control


def apply_edits(element: Element, drives: Element, joint: LinkJoint, actuator: Actuator, of_joint: Element) -> None:
    """`drives` has the joint's properties as they were imported, and `of_joint` is its element.

    The actuator keeps its gear and the units of its control, and whatever the user has left alone.
    """
    gear = numbers(drives, "gear")[0]
    scale = control_scale(element, drives)
    if actuator.control != "torque" and (_differs(drives, "kp", actuator.kp) or _differs(drives, "kv", actuator.kv)):
        kp = (actuator.kp or 0) / gear**2
        kv = (actuator.kv or 0) / gear**2
        element.set("gainprm", text((kp if actuator.control == "position" else kv) * gear / scale))
        element.set("biasprm", text((0, -kp, -kv)))

    effort = actuator.rating.effort
    if _differs(drives, "effort", effort, DEFAULT_EFFORT):
        for key in ("actuatorfrcrange", "actuatorfrclimited"):
            of_joint.attrib.pop(key, None)
        _set_range(element, "force", effort, 1 / gear)
        if actuator.control == "torque":
            _set_range(element, "ctrl", effort, scale)

    velocity = actuator.rating.velocity
    if actuator.control == "velocity" and _differs(drives, "velocity", velocity, DEFAULT_VELOCITY):
        _set_range(element, "ctrl", velocity, scale)
    if actuator.control == "position":
        _follow_limits(element, drives, joint, scale)


def _differs(drives: Element, key: str, value: float | None, default: float | None = None) -> bool:
    imported = numbers(drives, key)
    if not imported:
        return value not in (None, default)
    return value is None or not math.isclose(value, imported[0], rel_tol=_SAME_WITHIN)


def _set_range(element: Element, quantity: str, limit: float | None, scale: float) -> None:
    element.attrib.pop(f"{quantity}limited", None)
    element.attrib.pop(f"{quantity}range", None)
    if limit:
        element.set(f"{quantity}range", text((-abs(limit * scale), abs(limit * scale))))


def _follow_limits(element: Element, drives: Element, joint: LinkJoint, scale: float) -> None:
    """A range of control that was the joint's limits stays so."""
    imported = numbers(drives, "limits")
    controls = numbers(element, "ctrlrange")
    if not imported or not controls or element.get("ctrllimited") == "false":
        return
    if math.dist(sorted(control / scale for control in controls), imported) > _AT_LIMITS_WITHIN:
        return
    if joint.limits is None:
        _set_range(element, "ctrl", None, scale)
    elif math.dist(joint.limits, imported) > _SAME_WITHIN and joint.limits[0] < joint.limits[1]:
        element.set("ctrlrange", text(sorted(limit * scale for limit in joint.limits)))
