"""The specs of sensors. A sensor looks along its part's +X, with +Z up."""

import math
import re
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from .fields import Node, Number, Several, Text, Values, positive
from .part_specs import POINT
from .spec import PartSpec, optional, required
from .stretch import Stretch

_COUNT = Number(least=2, below=10_001, whole=True)
_RANGE = Several(positive("m"), (2,))
_BEARING = Number(above=-6.3, below=6.3, unit="rad")
_FULL_TURN = math.tau - 1e-3  # as people round it
_TOPIC_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


class _Topic(Text):
    def read(self, node: Node, key: str) -> str:
        topic = super().read(node, key)
        if not _TOPIC_NAME.fullmatch(topic):
            raise node.fail(f"'{key}' must be a ROS topic, such as /front/scan, not {node.describe()}.")
        return topic


class Sweep(NamedTuple):
    """Evenly spaced angles."""

    rays: int
    first: float
    last: float


@dataclass(frozen=True, kw_only=True)
class SensorSpec(PartSpec):
    usual_topic: ClassVar[str]  # in ROS
    has_optical_frame: ClassVar[bool] = False  # its messages name a frame whose z looks ahead
    feels_its_link: ClassVar[bool] = False  # its reading is of one link, which must not be merged into another

    rate_hz: float = required(positive("Hz"), label="Rate", typical=10.0)
    origin_m: tuple[float, ...] | None = optional(POINT, scales=Stretch.point)  # where it measures from
    topic: str | None = optional(_Topic(), label="Topic")
    # These two are what an import remembers.
    frame: str | None = optional(Text())  # the link that its messages name, for as long as that is where it is
    gazebo_xml: str | None = optional(Text())  # its <sensor>, which a `urdf` export writes again

    def summary(self) -> list[str]:
        return [f"{self.rate_hz:g} Hz"]

    def side_topics(self, topic: str) -> dict[str, str]:
        """What it publishes beside its main topic. Each key is also the field that may state another name."""
        return {}


@dataclass(frozen=True, kw_only=True)
class LidarSpec(SensorSpec):
    usual_topic = "/scan"

    range_m: tuple[float, float] = required(_RANGE, label="Range", typical=(0.12, 12.0))
    samples: int = required(_COUNT, label="Samples", typical=360)  # in one sweep of one channel
    fov_rad: float | None = optional(Number(above=0, below=6.3, unit="rad"), label="Field of View")  # or a full turn
    start_rad: float | None = optional(_BEARING)  # the first ray's bearing; by default the sweep is centred on +X
    channels: int | None = optional(Number(least=1, below=257, whole=True), label="Channels")
    vertical_fov_rad: float | None = optional(Number(above=0, below=math.pi, unit="rad"), label="Vertical Field")
    lowest_rad: float | None = optional(_BEARING)  # the lowest channel's elevation; by default they are centred
    points_topic: str | None = optional(_Topic())

    def check(self, values: Values) -> None:
        if (self.channels or 1) > 1 and self.vertical_fov_rad is None:
            raise values.fail("channels", "A lidar with several channels needs 'vertical_fov_rad'. State it.")

    @property
    def bearings(self) -> Sweep:
        if self.fov_rad is None or self.fov_rad >= _FULL_TURN:
            first = -math.pi if self.start_rad is None else self.start_rad
            # The last ray stops one step short of the first.
            return Sweep(self.samples, first, first + math.tau - math.tau / self.samples)
        first = -self.fov_rad / 2 if self.start_rad is None else self.start_rad
        return Sweep(self.samples, first, first + self.fov_rad)

    @property
    def elevations(self) -> Sweep:
        if not self.channels or self.channels == 1 or not self.vertical_fov_rad:
            return Sweep(1, 0.0, 0.0)
        lowest = -self.vertical_fov_rad / 2 if self.lowest_rad is None else self.lowest_rad
        return Sweep(self.channels, lowest, lowest + self.vertical_fov_rad)

    def side_topics(self, topic: str) -> dict[str, str]:
        if self.elevations.rays == 1 and not self.points_topic:
            return {}
        return {"points_topic": f"{topic}/points"}


@dataclass(frozen=True, kw_only=True)
class ImuSpec(SensorSpec):
    usual_topic = "/imu"


@dataclass(frozen=True, kw_only=True)
class CameraSpec(SensorSpec):
    usual_topic = "/camera/image_raw"
    has_optical_frame = True

    pixels: tuple[int, int] = required(Several(_COUNT, (2,)), label="Pixels", typical=(640, 480))  # width and height
    # Horizontal.
    fov_rad: float = required(Number(above=0, below=math.pi, unit="rad"), label="Field of View", typical=1.085)
    info_topic: str | None = optional(_Topic())

    @property
    def vertical_fov(self) -> float:
        width, height = self.pixels
        return 2 * math.atan(math.tan(self.fov_rad / 2) * height / width)

    def side_topics(self, topic: str) -> dict[str, str]:
        return {"info_topic": _beside(topic, "camera_info")}


@dataclass(frozen=True, kw_only=True)
class DepthCameraSpec(CameraSpec):
    """It takes a colour image too, through the same lens."""

    usual_topic = "/depth_camera/depth_image"

    range_m: tuple[float, float] = required(_RANGE, label="Range", typical=(0.2, 10.0))
    color_topic: str | None = optional(_Topic())
    depth_info_topic: str | None = optional(_Topic())  # a second name for its camera_info
    points_topic: str | None = optional(_Topic())

    def side_topics(self, topic: str) -> dict[str, str]:
        topics = super().side_topics(topic)
        topics["color_topic"] = _beside(topic, "image")
        topics["points_topic"] = _beside(topic, "points")
        if self.depth_info_topic not in (None, self.info_topic):
            topics["depth_info_topic"] = _beside(topic, "camera_info")
        return topics


@dataclass(frozen=True, kw_only=True)
class GpsSpec(SensorSpec):
    usual_topic = "/gps/fix"


@dataclass(frozen=True, kw_only=True)
class ForceTorqueSpec(SensorSpec):
    """It reads the wrench that its link, with all that hangs on it, puts on the link above."""

    usual_topic = "/wrench"
    feels_its_link = True


@dataclass(frozen=True, kw_only=True)
class ContactSpec(SensorSpec):
    """It reads what touches the collision shapes of its link."""

    usual_topic = "/contact"
    feels_its_link = True


def _beside(topic: str, name: str) -> str:
    return f"{topic.rpartition('/')[0]}/{name}"
