"""What happens after a user edits a stored property. edit/ poses scenes, and installs its functions here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


def _leave_unposed(scene: Any) -> None:
    """Until the hooks are installed, an edit only stores its value."""


def _store_joint_value(joint: Any, index: int, value: float) -> None:
    joint.linkwright.joint.values[index] = value


@dataclass
class Hooks:
    pose_scene: Callable[[Any], None] = _leave_unposed
    set_joint_value: Callable[[Any, int, float], None] = _store_joint_value


HOOKS = Hooks()


def pose_again(group: Any, context: Any) -> None:
    """The update callback of a property that moves parts."""
    HOOKS.pose_scene(context.scene)
