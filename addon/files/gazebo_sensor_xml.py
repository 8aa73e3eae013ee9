"""Read a <sensor> of Gazebo, or of Gazebo Classic, as a spec."""

import math
from typing import Any, NamedTuple

from lxml import etree

from ..geometry import pose
from ..geometry.pose import Array
from ..model.errors import InputError
from ..model.fields import LIMIT, VECTOR, Node
from ..model.part_kinds import KINDS
from ..model.sensor_specs import SensorSpec
from .gazebo_plugins import RosPlugin, text_at
from .xml_reading import Element

KIND_OF_TYPE = {
    **dict.fromkeys(("gpu_lidar", "lidar", "gpu_ray", "ray"), "Lidar"),
    **dict.fromkeys(("rgbd_camera", "rgbd", "depth_camera", "depth"), "Depth_camera"),
    **dict.fromkeys(("navsat", "gps"), "Gps"),
    "camera": "Camera",
    "imu": "Imu",
    "force_torque": "Force_torque",
    "contact": "Contact",
}
# Where a sensor names the frame of its messages. The first that is there counts.
FRAME_PATHS = (
    "plugin/frame_name",
    "plugin/frameName",
    "plugin/frameId",
    "camera/optical_frame_id",
    "frame_id",
    "gz_frame_id",
    "ignition_frame_id",
)

_NEAREST_M = 0.001  # for a range that starts at zero
_NOT_MODELLED = {
    "its noise": ".//noise[.//stddev[number() != 0]] | plugin/*[contains(name(), 'aussian')][number() != 0]",
    "its lens": "camera/lens | camera/distortion[*[starts-with(name(), 'k') or starts-with(name(), 'p')] != 0]",
    "its image format": "camera/image/format[normalize-space() != 'R8G8B8' and normalize-space() != 'RGB_INT8']",
    "its clipping": "self::*[@type = 'camera']/camera/clip[near != 0.02 or far != 100]",
    "its quality of service": "plugin/ros/qos",
}

Figures = dict[str, Any]  # by the keys of a part file


class ReadSensor(NamedTuple):
    kind: str
    spec: SensorSpec
    origin: Array  # in the link that its <gazebo> refers to
    assumed: list[str]  # the figures that it does not state
    not_modelled: list[str]


def read_sensor(element: Element, where: str) -> ReadSensor:
    """Its type is one of `KIND_OF_TYPE`. Raises an InputError if a spec cannot say what it does."""
    return _Reader(element, where).read()


class _Reader:
    def __init__(self, element: Element, where: str) -> None:
        self._sensor = element
        self._where = where
        self._plugin = RosPlugin.of(element)

    def read(self) -> ReadSensor:
        kind = KIND_OF_TYPE[self._sensor.get("type", "")]
        origin = self._pose("pose")
        figures = self._figures(kind)
        figures["rate_hz"] = self._number("update_rate", "plugin/updateRateHZ", "plugin/updateRate") or None
        figures["frame"] = text_at(self._sensor, *FRAME_PATHS).lstrip("/") or None
        figures["gazebo_xml"] = etree.tostring(self._sensor, encoding="unicode", with_tail=False)
        if kind == "Force_torque" and text_at(self._sensor, "force_torque/frame") != "sensor":
            origin = pose.translation(origin[:3, 3])  # it reads along the axes of the joint's child

        spec_type = KINDS[kind].spec_type
        assumed = []
        for key, field in spec_type.fields().items():
            if field.is_required and figures.get(key) is None:
                figures[key] = list(field.typical) if isinstance(field.typical, tuple) else field.typical
                assumed.append(f"{key} = {field.typical}")
        spec = spec_type.from_data(figures, self._where, f"A {kind}")
        assert isinstance(spec, SensorSpec)
        not_modelled = [what for what, path in _NOT_MODELLED.items() if self._sensor.xpath(path)]
        return ReadSensor(kind, spec, origin, assumed, not_modelled)

    def _figures(self, kind: str) -> Figures:
        if kind == "Lidar":
            return self._lidar()
        if kind == "Camera":
            return self._lens() | self._camera_topics()
        if kind == "Depth_camera":
            return self._lens() | self._depth_topics() | {"range_m": self._depth_range()}
        if kind == "Contact":
            return {"topic": self._topic("bumper_states", "bumperTopicName")}
        if kind == "Force_torque":
            self._require_usual_direction()
            return {"topic": self._topic("wrench", "topicName")}
        return {"topic": self._topic("~/out", "topicName")}

    def _lidar(self) -> Figures:
        tag = "lidar" if self._sensor.find("lidar") is not None else "ray"
        figures: Figures = {}
        samples, first, last = self._sweep(f"{tag}/scan/horizontal")
        figures["samples"] = samples
        if first != last:
            figures["fov_rad"] = round(last - first, 12)
            figures["start_rad"] = first if first != -last else None
        channels, lowest, highest = self._sweep(f"{tag}/scan/vertical")
        if channels and channels > 1:
            figures["channels"] = channels
            figures["vertical_fov_rad"] = round(highest - lowest, 12)
            figures["lowest_rad"] = lowest if lowest != -highest else None
        elif lowest:
            raise self._fail("Its one channel is not level.")
        farthest = self._number(f"{tag}/range/max")
        if farthest:
            figures["range_m"] = [self._number(f"{tag}/range/min") or _NEAREST_M, farthest]

        output = self._plugin.lidar_output if self._plugin else "LaserScan"
        if output == "Range":
            raise self._fail("It reports one range, not a scan.")
        figures["topic" if output == "LaserScan" else "points_topic"] = self._topic("~/out", "topicName")
        return figures

    def _sweep(self, path: str) -> tuple[int | None, float, float]:
        """How many readings it has, and its first and last angle."""
        samples = self._number(f"{path}/samples")
        readings = round(samples * (self._number(f"{path}/resolution") or 1)) if samples else None
        return readings, self._number(f"{path}/min_angle") or 0.0, self._number(f"{path}/max_angle") or 0.0

    def _lens(self) -> Figures:
        """What is not stated is as in SDFormat."""
        if not pose.is_identity(self._pose("camera/pose")):
            raise self._fail("Its <camera> has a pose of its own. State it on the <sensor>.")
        return {
            "pixels": [self._number("camera/image/width") or 320, self._number("camera/image/height") or 240],
            "fov_rad": self._number("camera/horizontal_fov") or 1.047,
        }

    def _camera_topics(self) -> Figures:
        if self._plugin is None:
            info = text_at(self._sensor, "camera/camera_info_topic")
            return {"topic": self._gazebo_topic(), "info_topic": info or None}
        return {
            "topic": self._camera_topic("image_raw", "imageTopicName"),
            "info_topic": self._camera_topic("camera_info", "cameraInfoTopicName"),
        }

    def _depth_topics(self) -> Figures:
        topics = self._camera_topics()
        topic = topics["topic"]
        if self._plugin:
            return {
                "topic": self._camera_topic("depth/image_raw", "depthImageTopicName"),
                "color_topic": topic,
                "points_topic": self._camera_topic("points", "pointCloudTopicName"),
                "info_topic": topics["info_topic"],
                "depth_info_topic": self._camera_topic("depth/camera_info", "depthImageCameraInfoTopicName"),
            }
        if topic and self._sensor.get("type", "").startswith("rgbd"):
            return topics | {"topic": f"{topic}/depth_image"}
        return topics | {"points_topic": topic and f"{topic}/points"}

    def _depth_range(self) -> list[float]:
        clips = ("camera/depth_camera/clip", "camera/clip")
        near = self._number("plugin/min_depth", "plugin/pointCloudCutoff", *(f"{clip}/near" for clip in clips))
        far = self._number("plugin/max_depth", "plugin/pointCloudCutoffMax", *(f"{clip}/far" for clip in clips))
        return [0.1 if near is None else near or _NEAREST_M, far or 100]

    def _require_usual_direction(self) -> None:
        if text_at(self._sensor, "force_torque/frame") == "parent":
            raise self._fail("It reads in the frame of the joint's parent.")
        if text_at(self._sensor, "force_torque/measure_direction") == "parent_to_child":
            raise self._fail("It reads the force on the joint's child, not that on its parent.")

    def _topic(self, ros_2_name: str, ros_1_tag: str) -> str | None:
        return self._plugin.topic(ros_2_name, ros_1_tag) if self._plugin else self._gazebo_topic()

    def _camera_topic(self, ros_2_name: str, ros_1_tag: str) -> str:
        assert self._plugin is not None
        camera = text_at(self._plugin.element, "camera_name", "cameraName") or self._sensor.get("name", "")
        return self._plugin.topic(ros_2_name, ros_1_tag, under=camera)

    def _gazebo_topic(self) -> str | None:
        topic = text_at(self._sensor, "contact/topic", "topic").rstrip("/")
        return None if topic in ("", "__default__", "__default_topic__") else topic

    def _number(self, *paths: str) -> float | None:
        for path in paths:
            text = text_at(self._sensor, path)
            if text:
                return LIMIT.read(Node(text, self._where), path)
        return None

    def _pose(self, path: str) -> Array:
        words = [Node(word, self._where) for word in text_at(self._sensor, path).split()]
        if not words:
            return pose.IDENTITY
        element = self._sensor.find(path)
        if len(words) != 6 or element.get("relative_to") or element.get("frame"):
            raise self._fail("Its <pose> is not six numbers in the frame of its link.")
        angles = VECTOR.read(Node(words[3:], self._where), path)
        if element.get("degrees") in ("true", "1"):
            angles = tuple(map(math.radians, angles))
        return pose.from_xyz_rpy(VECTOR.read(Node(words[:3], self._where), path), angles)

    def _fail(self, message: str) -> InputError:
        return InputError(f"{self._where}: {message}")
