"""Sensors in MJCF. The target claims each kind in this table."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from ...files.markup import Element, add, tidy
from ...geometry import pose
from ...model.robot import Robot, Sensor
from ...model.sensor_specs import CameraSpec
from .sections import Sections, placed

FRAME_GROUP = 4  # of the sites that mark frames
_LOOKING_ALONG_X = (0, -1, 0, 0, 0, 1)  # a camera's x and y axes; it looks along its -z
_TOUCH_MARGIN_M = 0.002  # a touch sensor counts the contacts inside its site

Bodies = Mapping[str, Element]  # by link


def add_sensors(sections: Sections, bodies: Bodies, robot: Robot) -> None:
    for sensor in robot.sensors:
        body = bodies[sensor.frame]
        if body.find(f"site[@name='{sensor.frame}']") is None:
            add(body, "site", name=sensor.frame, group=FRAME_GROUP)
        if sensor.kind in SENSOR_WRITERS:
            SENSOR_WRITERS[sensor.kind](sections, bodies, robot, sensor)


def _add_imu(sections: Sections, bodies: Bodies, robot: Robot, sensor: Sensor) -> None:
    for tag in ("accelerometer", "gyro"):
        add(sections.sensor, tag, name=f"{sensor.name}:{tag}", site=sensor.frame)


def _add_camera(sections: Sections, bodies: Bodies, robot: Robot, sensor: Sensor) -> None:
    spec = sensor.spec
    assert isinstance(spec, CameraSpec)
    add(
        bodies[sensor.frame],
        "camera",
        name=sensor.name,
        xyaxes=_LOOKING_ALONG_X,
        fovy=math.degrees(spec.vertical_fov),
        resolution=spec.pixels,
    )


def _add_gps(sections: Sections, bodies: Bodies, robot: Robot, sensor: Sensor) -> None:
    add(sections.sensor, "framepos", name=f"{sensor.name}:framepos", objtype="site", objname=sensor.frame)


def _add_force_torque(sections: Sections, bodies: Bodies, robot: Robot, sensor: Sensor) -> None:
    """MuJoCo reads between a site's body and its parent, so the site is on the link itself."""
    site = f"{sensor.name}:site"
    add(bodies[sensor.link], "site", name=site, group=FRAME_GROUP, **placed(sensor.origin))
    for tag in ("force", "torque"):
        add(sections.sensor, tag, name=f"{sensor.name}:{tag}", site=site)


def _add_contact(sections: Sections, bodies: Bodies, robot: Robot, sensor: Sensor) -> None:
    shapes = robot.link[sensor.link].collisions
    points = np.concatenate([pose.apply(shape.origin, shape.mesh.vertices) for shape in shapes])
    low = points.min(axis=0) - _TOUCH_MARGIN_M
    high = points.max(axis=0) + _TOUCH_MARGIN_M
    site = f"{sensor.name}:site"
    box = {"type": "box", "pos": tidy((low + high) / 2), "size": tidy((high - low) / 2)}
    add(bodies[sensor.link], "site", name=site, group=FRAME_GROUP, **box)
    add(sections.sensor, "touch", name=f"{sensor.name}:touch", site=site)


# The body of a sensor's frame has a site of the frame's name.
SENSOR_WRITERS: dict[str, Callable[[Sections, Bodies, Robot, Sensor], None]] = {
    "Imu": _add_imu,
    "Camera": _add_camera,
    "Depth_camera": _add_camera,  # any camera of MuJoCo's renders depth
    "Gps": _add_gps,
    "Force_torque": _add_force_torque,
    "Contact": _add_contact,
}
