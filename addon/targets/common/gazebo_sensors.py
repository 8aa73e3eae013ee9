"""Sensors in Gazebo. The `sdf` target and the ROS package claim each kind in this table."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ...files.markup import Element, add, add_each
from ...model.robot import Sensor
from ...model.sensor_specs import CameraSpec, LidarSpec


class Topic(NamedTuple):
    name: str
    ros_type: str
    gazebo_type: str


class GazeboSensor(NamedTuple):
    """What a sensor needs besides its own element."""

    system: str  # the world's system that runs it
    topics: list[Topic]


def add_sensor(link: Element, sensor: Sensor) -> GazeboSensor:
    return SENSOR_WRITERS[sensor.kind](link, sensor)


def _add_element(link: Element, sensor: Sensor, sensor_type: str) -> Element:
    return add_each(
        add(link, "sensor", name=sensor.name, type=sensor_type),
        topic=sensor.topic,
        update_rate=sensor.spec.rate_hz,
        always_on=True,
        gz_frame_id=sensor.message_frame,
    )


def _add_lidar(link: Element, sensor: Sensor) -> GazeboSensor:
    spec = sensor.spec
    assert isinstance(spec, LidarSpec)
    lidar = add(_add_element(link, sensor, "gpu_lidar"), "lidar")
    sweep = add(add(lidar, "scan"), "horizontal")
    # The last ray stops one step short of the first.
    add_each(sweep, samples=spec.samples, min_angle=-math.pi, max_angle=math.pi - math.tau / spec.samples)
    add_each(add(lidar, "range"), min=min(spec.range_m), max=max(spec.range_m))
    return GazeboSensor("Sensors", [Topic(sensor.topic, "sensor_msgs/msg/LaserScan", "gz.msgs.LaserScan")])


def _add_imu(link: Element, sensor: Sensor) -> GazeboSensor:
    _add_element(link, sensor, "imu")
    return GazeboSensor("Imu", [Topic(sensor.topic, "sensor_msgs/msg/Imu", "gz.msgs.IMU")])


def _add_camera(link: Element, sensor: Sensor) -> GazeboSensor:
    spec = sensor.spec
    assert isinstance(spec, CameraSpec)
    width, height = spec.pixels
    camera = add(_add_element(link, sensor, "camera"), "camera")
    add_each(camera, horizontal_fov=spec.fov_rad, optical_frame_id=sensor.message_frame)
    add_each(add(camera, "image"), width=width, height=height, format="R8G8B8")
    add_each(add(camera, "clip"), near=0.02, far=100)

    info_topic = sensor.topic.rpartition("/")[0] + "/camera_info"  # Gazebo puts it beside the image
    topics = [
        Topic(sensor.topic, "sensor_msgs/msg/Image", "gz.msgs.Image"),
        Topic(info_topic, "sensor_msgs/msg/CameraInfo", "gz.msgs.CameraInfo"),
    ]
    return GazeboSensor("Sensors", topics)


SENSOR_WRITERS: dict[str, Callable[[Element, Sensor], GazeboSensor]] = {
    "Lidar": _add_lidar,
    "Imu": _add_imu,
    "Camera": _add_camera,
}
