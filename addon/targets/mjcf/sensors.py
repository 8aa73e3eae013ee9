"""Sensors in MJCF. A lidar needs only its frame's site: whoever reads it casts the rays."""

import math

from ...files.markup import Element, add
from ...model.robot import Sensor
from .sections import Sections


def add_sensor(sections: Sections, body: Element, sensor: Sensor) -> None:
    if sensor.kind == "Imu":
        for kind in ("accelerometer", "gyro"):
            add(sections.sensor, kind, name=f"{sensor.name}:{kind}", site=sensor.frame)
    elif sensor.kind == "Camera":
        width, height = sensor.spec.to_data()["pixels"]
        upright = 2 * math.atan(math.tan(sensor.spec.to_data()["fov_rad"] / 2) * height / width)
        add(
            body,
            "camera",
            name=sensor.name,
            xyaxes=(0, -1, 0, 0, 0, 1),
            fovy=math.degrees(upright),
            resolution=(width, height),
        )
