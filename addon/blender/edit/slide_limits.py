"""Give a slide limits that suit its parts. The stored defaults are a quarter turn each way, which is no length."""

import contextlib
import math
from typing import Any

import numpy as np

from ...compiler.layout import lay_out
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import JOINT_KINDS, Limits
from ...model.errors import LinkwrightError
from ...model.part import Part
from ..read.reader import read_scene
from ..storage.object_properties import DEFAULT_LIMIT
from .session import SESSION

_LIMITS_WITHOUT_BODIES_M = (-0.05, 0.05)
_DECIMALS = 6  # of a length in metres


def suit_slide_limits(scene: Any, obj: Any) -> None:
    """Replace each end of a joint's limited slides that nobody has set."""
    if SESSION.is_posing_paused:
        return
    stored = obj.linkwright.joint
    for index, motion in enumerate(JOINT_KINDS[stored.kind]):
        if not (motion.slides and stored.use_limits[index]):
            continue
        is_lower_unset = math.isclose(stored.lower[index], -DEFAULT_LIMIT, rel_tol=1e-7)
        is_upper_unset = math.isclose(stored.upper[index], DEFAULT_LIMIT, rel_tol=1e-7)
        if not (is_lower_unset or is_upper_unset):
            continue
        with contextlib.suppress(LinkwrightError):  # the live check shows what is wrong
            lower, upper = _suitable_limits(scene, obj, index)
            if is_lower_unset:
                stored.lower[index] = min(lower, stored.values[index], stored.upper[index])
            if is_upper_unset:
                stored.upper[index] = max(upper, stored.values[index], stored.lower[index])


def _suitable_limits(scene: Any, obj: Any, index: int) -> Limits:
    """In Blender units."""
    assembly, scene_map = read_scene(scene, with_world=False)
    frames = lay_out(assembly).frames
    name = scene_map.first_names.get(obj, "")
    if name in frames:
        joint = assembly.joint_named[name]
        axis = joint.motions[index].axis
        frame_in_a, frame_in_b = frames[name]
        span_a = _span(assembly.placed[joint.a.part].part, frame_in_a, axis)
        span_b = _span(assembly.placed[joint.b.part].part, frame_in_b, axis)
        lower, upper = _travel(span_a, span_b)
        scale = scene_map.joints[name].instance.scale
    else:
        lower, upper = _LIMITS_WITHOUT_BODIES_M
        scale = scene_map.scale
    return round(lower, _DECIMALS) / scale, round(upper, _DECIMALS) / scale


def _span(part: Part, joint_frame: Array, axis: Array) -> Limits:
    """From where to where a part reaches along an axis of the joint's frame."""
    if not part.bodies:
        return 0.0, 0.0
    points = np.vstack([body.points for body in part.bodies])
    distances = pose.apply(pose.invert(joint_frame), points) @ axis
    return float(distances.min()), float(distances.max())


def _travel(span_a: Limits, span_b: Limits) -> Limits:
    """A carriage runs to the ends of its rail. Other parts move by half the longer one's length each way."""
    lower, upper = sorted(round(end_a - end_b, _DECIMALS) for end_a, end_b in zip(span_a, span_b, strict=True))
    longer = max(span_a[1] - span_a[0], span_b[1] - span_b[0])
    if not longer:
        return _LIMITS_WITHOUT_BODIES_M
    is_on_rail = lower <= 0 <= upper and upper - lower > longer / 4
    if is_on_rail:
        return lower, upper
    return -longer / 2, longer / 2
