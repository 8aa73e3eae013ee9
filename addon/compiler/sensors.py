"""Give each sensor its name, its frames and its topics."""

from collections.abc import Callable

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array
from ..model.findings import Finding
from ..model.names import NamePool
from ..model.robot import OPTICAL_FRAME, Link, LinkJoint, Sensor
from ..model.sensor_specs import SensorSpec

# A file may spell a quarter turn as 1.57, and still mean that a frame is the sensor's.
_SAME_TURN_RAD = 0.005
_SAME_PLACE_M = 1e-4
_ROUNDING = 1e-6  # of a pose that a scene has stored

AddFrame = Callable[[str, str, Array], str]  # from the wanted name, the parent and the origin, to the name


class SensorMaker:
    def __init__(self, links: list[Link], joints: list[LinkJoint], add_frame: AddFrame) -> None:
        self.sensors: list[Sensor] = []
        self.findings: list[Finding] = []
        self._links = links
        self._joints = joints
        self._add_frame = add_frame
        self._names = NamePool()
        self._topics: set[str] = set()

    def add(self, kind: str, name: str, spec: SensorSpec, link: str, origin: Array, is_bare: bool) -> None:
        """`origin` is its pose in `link`. A bare sensor makes do with the frames that the robot has, if it can."""
        if not self._names.is_free(name):
            wanted = name
            name = self._names.take(wanted)
            self._warn_changed(name, f"Another sensor is named '{wanted}', so this one is '{name}'.")
        self._names.reserve(name)
        problem = self._why_it_reads_nothing(kind, link)
        if problem:
            self.findings.append(Finding("sensor.has_reading", "warning", name, f"'{name}' is left out. {problem}"))
            return

        frame = self._link_at(link, origin) if is_bare else None
        message_frame = self._stated_frame(spec, link, origin) if spec.frame else None
        keeps_frame = bool(message_frame or (frame and not spec.has_optical_frame))
        frame = frame or self._add_frame(f"{name}_frame", link, origin)
        if message_frame is None and spec.has_optical_frame:
            message_frame = self._add_frame(f"{name}_optical_frame", frame, OPTICAL_FRAME)
        message_frame = message_frame or frame
        if spec.frame and not keeps_frame:
            message = f"No link '{spec.frame}' is where '{name}' measures from, so its messages name '{message_frame}'."
            self._warn_changed(name, message)

        topic = self._take_topic(spec.topic or spec.usual_topic, name)
        if spec.topic and topic.lstrip("/") != spec.topic.lstrip("/"):
            self._warn_changed(name, f"Another sensor has the topic {spec.topic}, so '{name}' gets {topic}.")
        side_topics = {}
        for key, usual in spec.side_topics(topic).items():
            side_topics[key] = self._take_topic(getattr(spec, key) or usual, name)
        self.sensors.append(Sensor(kind, name, frame, message_frame, topic, spec, link, origin, side_topics))

    def _warn_changed(self, sensor: str, message: str) -> None:
        self.findings.append(Finding("sensor.as_stated", "warning", sensor, message))

    def _why_it_reads_nothing(self, kind: str, link: str) -> str | None:
        if kind == "Force_torque" and link == self._links[0].name:
            return f"It reads what its link puts on the one above, and '{link}' is the root. Put it on another."
        if kind == "Contact" and not any(other.collisions for other in self._links if other.name == link):
            return f"Nothing can touch '{link}'. Give it a collision shape."
        return None

    def _link_at(self, link: str, origin: Array) -> str | None:
        """A link with just that pose in another, which it moves with."""
        for other, other_in_link in self._fixed_to(link).items():
            if np.abs(other_in_link - origin).max() < _ROUNDING:
                return other
        return None

    def _take_topic(self, wanted: str, sensor: str) -> str:
        """The first sensor to want a topic gets it, and others get it under their name."""
        topic = "/" + wanted.lstrip("/")
        while topic in self._topics:
            topic = f"/{sensor}{topic}"
        self._topics.add(topic)
        return topic

    def _stated_frame(self, spec: SensorSpec, link: str, origin: Array) -> str | None:
        """The link of the stated name, unless the sensor has left it. A renamed optical frame is known by its pose."""
        plain = []
        optical = []
        for other, other_in_link in self._fixed_to(link).items():
            if _coincide(other_in_link, origin):
                plain.append(other)
            elif spec.has_optical_frame and _coincide(other_in_link, origin @ OPTICAL_FRAME):
                optical.append(other)
        if spec.frame in plain or spec.frame in optical:
            return spec.frame
        return optical[0] if optical else None

    def _fixed_to(self, link: str) -> dict[str, Array]:
        """The links that move with one, and their poses in it."""
        poses = {link: pose.IDENTITY}
        fixed_joints = [joint for joint in self._joints if not joint.motion]  # parents first
        for joint in reversed(fixed_joints):
            if joint.child in poses:
                poses[joint.parent] = poses[joint.child] @ pose.invert(joint.origin)
        for joint in fixed_joints:
            if joint.parent in poses:
                poses.setdefault(joint.child, poses[joint.parent] @ joint.origin)
        return poses


def _coincide(first: Array, second: Array) -> bool:
    difference = np.abs(first - second)
    return bool(difference[:3, :3].max() < _SAME_TURN_RAD and difference[:3, 3].max() < _SAME_PLACE_M)
