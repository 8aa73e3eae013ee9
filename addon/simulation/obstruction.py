"""What of the world the robot touches during a step, and which of that got in its way."""

from collections.abc import Iterable
from dataclasses import dataclass

import mujoco
import numpy as np

from ..geometry import pose
from ..geometry.pose import Array
from ..model.world_body import WorldBody
from .outcome import TIME_DIGITS, Outcome, rounded

_SELF_CONTACT_BIT = 2  # wheels, casters and feet lack it
_HIT_FROM = 0.8  # the sine of the slope from which a wheel runs into a surface, and not onto it
_LEAST_HINDRANCE = 0.01  # of level ground, which may be too slippery


@dataclass
class _Touch:
    """Between one link and one obstacle or prop."""

    time: float  # of the first hit, or else of the last touch
    point: list[float]  # at that time
    is_hit: bool = False
    hindrance: float = 0.0  # the steepness of each contact, summed over time


class ContactLog:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, bodies: Iterable[WorldBody]) -> None:
        self._model = model
        self._data = data
        self._bodies = {model.body(body.name).id: body for body in bodies}
        self._is_world = np.isin(model.geom_bodyid, list(self._bodies))
        self._is_robot = (model.geom_bodyid > 0) & ~self._is_world
        self._touches: dict[tuple[int, int], _Touch] = {}  # by the bodies of the robot and of the world

    def clear(self) -> None:
        self._touches.clear()

    def record(self) -> None:
        if not self._bodies:
            return
        contacts = self._data.contact
        pairs = contacts.geom
        is_between = self._is_world[pairs].any(axis=1) & self._is_robot[pairs].any(axis=1)
        for index in np.flatnonzero(is_between & (contacts.exclude == 0)).tolist():
            own, other = sorted(pairs[index].tolist(), key=self._is_world.__getitem__)
            steepness = float(np.hypot(*contacts.frame[index, :2]))
            if self._model.geom_contype[own] & _SELF_CONTACT_BIT:
                steepness = 1.0  # it is not made to stand on
            key = (int(self._model.geom_bodyid[own]), int(self._model.geom_bodyid[other]))
            touch = self._touches.setdefault(key, _Touch(0.0, []))
            touch.hindrance += max(steepness, _LEAST_HINDRANCE)
            if not touch.is_hit:
                touch.time = self._data.time
                touch.point = contacts.pos[index].tolist()
                touch.is_hit = steepness >= _HIT_FROM

    def obstruction(self, since: float, has_failed: bool) -> Outcome | None:
        """What hindered the step most. One that went well has none, unless more than its wheels hit an obstacle."""
        touches = self._touches
        if not has_failed:
            touches = {key: touch for key, touch in touches.items() if touch.is_hit and self._is_collision(*key)}
        if not touches:
            return None
        (link, body), touch = max(touches.items(), key=lambda item: (item[1].is_hit, item[1].hindrance))
        return {
            "kind": "hit" if touch.is_hit else "stuck",
            "object": self._bodies[body].name,
            "link": self._link_name(link),
            "seconds": round(touch.time - since, TIME_DIGITS),
            "position_m": rounded(self._in_robot_frame(touch.point, body)),
        }

    def _in_robot_frame(self, point: list[float], body: int) -> Array:
        """The frame in which the user has placed the body: that of the robot at the start."""
        in_scene = pose.translation(self._model.body_pos[body]) @ pose.from_quaternion(self._model.body_quat[body])
        return pose.apply(self._bodies[body].pose @ pose.invert(in_scene), np.array([point]))[0]

    def _is_collision(self, link: int, body: int) -> bool:
        return not self._bodies[body].is_prop and bool(self._model.body_contype[link] & _SELF_CONTACT_BIT)

    def _link_name(self, body: int) -> str:
        """A roller or a road wheel is a body with no name, or with a colon in it, and counts as its link."""
        name = self._model.body(body).name
        if name and ":" not in name:
            return str(name)
        return self._link_name(self._model.body_parentid[body])
