"""What happens after a user edits a stored property. edit/ poses scenes, and installs its functions here."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .numbers import unit_scale


def _leave_unposed(scene: Any) -> None:
    """Until the hooks are installed, an edit only stores its value."""


def _leave_limits(scene: Any, joint: Any) -> None:
    """Until the hooks are installed, limits keep their defaults."""


def _store_joint_value(joint: Any, index: int, value: float) -> None:
    joint.linkwright.joint.values[index] = value


def _leave_size(obj: Any, name: str, value: float) -> None:
    """Until the hooks are installed, a part keeps its size."""


def _no_leg_angles(obj: Any) -> list[float]:
    return []


def _leave_legs(obj: Any, angles: Sequence[float]) -> None:
    """Until the hooks are installed, a leg stays as it stands."""


@dataclass
class Hooks:
    pose_scene: Callable[[Any], None] = _leave_unposed
    set_joint_value: Callable[[Any, int, float], None] = _store_joint_value
    suit_slide_limits: Callable[[Any, Any], None] = _leave_limits
    set_parameter: Callable[[Any, str, float], None] = _leave_size
    leg_angles: Callable[[Any], list[float]] = _no_leg_angles
    set_leg_angles: Callable[[Any, Sequence[float]], None] = _leave_legs


HOOKS = Hooks()


@contextlib.contextmanager
def hooks_paused() -> Iterator[None]:
    """Until the block ends, an edit does not pose the scene."""
    installed = HOOKS.pose_scene
    HOOKS.pose_scene = _leave_unposed
    try:
        yield
    finally:
        HOOKS.pose_scene = installed


def pose_again(group: Any, context: Any) -> None:
    """The update callback of a property that moves parts."""
    HOOKS.pose_scene(context.scene)


def limits_switched(joint: Any, context: Any) -> None:
    HOOKS.suit_slide_limits(context.scene, joint.id_data)


def kind_changed(joint: Any, context: Any) -> None:
    limits_switched(joint, context)  # a turn may have become a slide
    pose_again(joint, context)


def ratio_stated(joint: Any, context: Any) -> None:
    """A ratio is stated in metres and radians, so the length of a Blender unit at that time is kept with it."""
    joint.ratio_unit_scale = unit_scale(context.scene)
    pose_again(joint, context)
