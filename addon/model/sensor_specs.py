"""The specs of sensors. A sensor looks along its part's +X, with +Z up."""

import math
from dataclasses import dataclass
from typing import ClassVar

from .fields import Number, Several, positive
from .part_specs import POINT
from .spec import Spec, optional, required
from .stretch import Stretch

_COUNT = Number(least=2, below=10_001, whole=True)


@dataclass(frozen=True, kw_only=True)
class SensorSpec(Spec):
    topic: ClassVar[str]  # the usual one in ROS
    has_optical_frame: ClassVar[bool] = False  # its messages name a frame whose z looks ahead

    rate_hz: float = required(positive("Hz"))
    origin_m: tuple[float, ...] | None = optional(POINT, scales=Stretch.point)  # where it measures from

    def summary(self) -> list[str]:
        return [f"{self.rate_hz:g} Hz"]


@dataclass(frozen=True, kw_only=True)
class LidarSpec(SensorSpec):
    topic = "/scan"

    range_m: tuple[float, float] = required(Several(positive("m"), (2,)))
    samples: int = required(_COUNT)  # in a full turn


@dataclass(frozen=True, kw_only=True)
class ImuSpec(SensorSpec):
    topic = "/imu"


@dataclass(frozen=True, kw_only=True)
class CameraSpec(SensorSpec):
    topic = "/camera/image_raw"
    has_optical_frame = True

    pixels: tuple[int, int] = required(Several(_COUNT, (2,)))  # width and height
    fov_rad: float = required(Number(above=0, below=math.pi, unit="rad"))  # horizontal
