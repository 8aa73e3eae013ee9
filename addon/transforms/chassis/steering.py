"""Turn the joint that steers a wheel into the kingpin of a wheel mount."""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.glue import MEETS_WITHIN_M
from ...geometry.pose import Array
from ...geometry.rounds.axes import Axis
from ...model.assembly import Joint
from ...model.errors import InputError
from ...model.part import Steering
from .draft import ChassisDraft
from .motors import add_motor, omit_actuation

_LARGEST_STEERING_RAD = math.pi / 2
_SMALLEST_STEERING_RAD = 1e-3


class Kingpin(NamedTuple):
    position: Array  # where it meets the wheel's axle
    steering: Steering
    servo: str | None  # the placement of the motor that turns it


def make_kingpin(draft: ChassisDraft, knuckle: str, axle: Axis) -> Kingpin:
    """`knuckle` is the link on the steering joint. That joint becomes rigid, since the mount now steers the wheel."""
    joint = draft.tree.joint_above(knuckle)
    axis = draft.tree.axis(joint)
    position = _intersection(axle, axis)
    if position is None:
        raise InputError(
            f"The axis of '{joint.name}' passes beside its wheel's axle. Build this base from a part file."
        )
    steering = Steering(axis.direction, _steering_lock(joint))
    draft.make_rigid(joint, "The wheel steers on a knuckle and a joint of its own, so this one is fixed.")
    omit_actuation(draft, joint, "position")
    servo = add_motor(draft, joint, f"{knuckle}_servo")
    return Kingpin(position, steering, servo)


def _intersection(first: Axis, second: Axis) -> Array | None:
    """The point of the first axis that is nearest to the second; None if they do not meet there."""
    directions = np.column_stack([first.direction, -second.direction])
    along_first, along_second = np.linalg.lstsq(directions, second.point - first.point, rcond=None)[0]
    on_first = first.point + along_first * first.direction
    on_second = second.point + along_second * second.direction
    if math.dist(on_first, on_second) > MEETS_WITHIN_M:
        return None
    return on_first


def _steering_lock(joint: Joint) -> float:
    """The largest angle that the joint reaches to both sides."""
    limits = joint.limits[0]
    if limits is None:
        return _LARGEST_STEERING_RAD
    lower, upper = limits
    lock = min(-lower, upper)
    if lock < _SMALLEST_STEERING_RAD:
        raise InputError(f"'{joint.name}' does not steer to both sides of zero. Widen its limits.")
    return min(lock, _LARGEST_STEERING_RAD)
