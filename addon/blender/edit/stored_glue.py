"""Store how an object is glued. None of this moves the object; posing the scene does."""

from typing import Any

import numpy as np

from ...geometry.pose import Vector
from .session import posing_paused


def store_connector_glue(obj: Any, connector: Any, roll: float) -> None:
    glue = obj.linkwright.glue
    with posing_paused():
        glue.mode = "CONNECTOR"
        glue.on = connector
        glue.roll = roll
    _lock(obj, True)


def store_position_glue(obj: Any, position: Vector, direction: Vector, roll: float, scale: float) -> None:
    """`position` is in metres, in the robot's frame, and `scale` is in metres per Blender unit."""
    glue = obj.linkwright.glue
    with posing_paused():
        glue.mode = "POSE"
        glue.on = None
        glue.roll = roll
        glue.position = np.array(position) / scale
        glue.direction = direction
    _lock(obj, False)


def clear_glue(obj: Any) -> None:
    glue = obj.linkwright.glue
    with posing_paused():
        glue.mode = "NONE"
        glue.on = None
    _lock(obj, False)


def _lock(obj: Any, is_locked: bool) -> None:
    """The locks tell the user that the object no longer moves by hand."""
    obj.lock_location = (is_locked,) * 3
    obj.lock_rotation = (is_locked,) * 3
