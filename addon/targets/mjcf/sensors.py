"""Sensors in MJCF. The target claims each kind in this table."""

import math
from collections.abc import Callable

from ...files.markup import Element, add
from ...model.robot import Sensor
from ...model.sensor_specs import CameraSpec
from .sections import Sections

_LOOKING_ALONG_X = (0, -1, 0, 0, 0, 1)  # a camera's x and y axes; it looks along its -z


def _add_imu(sections: Sections, body: Element, sensor: Sensor) -> None:
    for tag in ("accelerometer", "gyro"):
        add(sections.sensor, tag, name=f"{sensor.name}:{tag}", site=sensor.frame)


def _add_camera(sections: Sections, body: Element, sensor: Sensor) -> None:
    spec = sensor.spec
    assert isinstance(spec, CameraSpec)
    width, height = spec.pixels
    vertical_fov = 2 * math.atan(math.tan(spec.fov_rad / 2) * height / width)
    add(
        body,
        "camera",
        name=sensor.name,
        xyaxes=_LOOKING_ALONG_X,
        fovy=math.degrees(vertical_fov),
        resolution=spec.pixels,
    )


# Each function gets the body of the sensor's frame, which has a site of the frame's name.
SENSOR_WRITERS: dict[str, Callable[[Sections, Element, Sensor], None]] = {
    "Imu": _add_imu,
    "Camera": _add_camera,
}
