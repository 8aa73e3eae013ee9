"""What a Gazebo Classic sensor's ROS plugin says: its topics and its frame, in the words of ROS 1 or of ROS 2."""

import re

from .xml_reading import Element

_REMAPPING = re.compile(r"(\S+):=(\S+)")


def text_at(element: Element | None, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    if element is None:
        return ""
    for path in paths:
        text = (element.findtext(path) or "").strip()
        if text:
            return text
    return ""


class RosPlugin:
    def __init__(self, element: Element) -> None:
        self.element = element
        self._namespace = text_at(element, "ros/namespace", "robotNamespace")
        self._name = element.get("name", "")
        self._remapped = {}
        for rule in element.xpath("ros/remapping | ros/argument"):
            for old, new in _REMAPPING.findall(rule.text or ""):
                self._remapped[self._resolved(old)] = self._resolved(new)

    @classmethod
    def of(cls, sensor: Element) -> "RosPlugin | None":
        for plugin in sensor.findall("plugin"):
            if "gazebo_ros" in plugin.get("filename", ""):
                return cls(plugin)
        return None

    def topic(self, ros_2_name: str, *ros_1_tags: str, under: str = "") -> str:
        """ROS 2 has a fixed name, which may be remapped. ROS 1 states one in a tag, which ROS 2 ignores."""
        fixed = self._resolved(f"{under}/{ros_2_name}" if under else ros_2_name)
        if fixed in self._remapped:
            return self._remapped[fixed]
        stated = text_at(self.element, *ros_1_tags)
        if not stated:
            return fixed
        if under and not stated.startswith("/"):
            stated = f"{under}/{stated}"
        return self._resolved(stated)

    @property
    def lidar_output(self) -> str:
        """The type of its messages, such as LaserScan."""
        stated = text_at(self.element, "output_type")
        if stated:
            return stated.rpartition("/")[2]
        library = self.element.get("filename", "")
        if "ros_range" in library or "sonar" in library:
            return "Range"
        if any(word in library for word in ("ray_sensor", "velodyne", "block_laser", "ouster")):
            return "PointCloud2"
        return "LaserScan"

    def _resolved(self, name: str) -> str:
        if name.startswith("~"):
            name = f"{self._name}/{name[1:]}"
        if not name.startswith("/"):
            name = f"{self._namespace}/{name}"
        return "/" + "/".join(word for word in name.split("/") if word)
