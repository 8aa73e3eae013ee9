# SPDX-License-Identifier: MIT-0
"""MuJoCo's sensors as ROS 2 messages. Each class takes its entry of config/mujoco.json."""

import math
from typing import Any

import mujoco
import numpy as np
from geometry_msgs.msg import Quaternion, Vector3
from rclpy.node import Node
from sensor_msgs import msg
from std_msgs.msg import Header

_WORLD_GROUPS = np.array([1, 1, 0, 0, 0, 0], dtype=np.uint8)  # the robot's own geoms are in groups 2 and 3
_INCLUDE_STATIC_GEOMS = 1
_EXCLUDE_NO_BODY = -1
_BYTES_PER_PIXEL = 3


class Lidar:
    """A full circle of rays in the site's xy plane, starting straight behind."""

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(msg.LaserScan, settings["topic"], 5)
        self._site = settings["site"]
        self._rate_hz = settings["rate_hz"]
        self._range_min = float(min(settings["range_m"]))
        self._range_max = float(max(settings["range_m"]))
        self._angle_increment = math.tau / settings["samples"]
        angles = np.arange(settings["samples"]) * self._angle_increment - math.pi
        self._directions = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        site = data.site(self._site)
        hit_geom = np.zeros(1, dtype=np.int32)  # mj_ray writes to it
        ranges = []
        for direction in self._directions @ site.xmat.reshape(3, 3).T:
            distance = mujoco.mj_ray(
                model, data, site.xpos, direction, _WORLD_GROUPS, _INCLUDE_STATIC_GEOMS, _EXCLUDE_NO_BODY, hit_geom
            )
            ranges.append(self._reading(distance))

        scan = msg.LaserScan(header=header)
        scan.angle_min = -math.pi
        scan.angle_max = math.pi - self._angle_increment
        scan.angle_increment = self._angle_increment
        scan.range_min = self._range_min
        scan.range_max = self._range_max
        scan.scan_time = 1 / self._rate_hz
        scan.ranges = ranges
        self._publisher.publish(scan)

    def _reading(self, distance: float) -> float:
        """As in REP 117: infinity for nothing in range, and minus infinity for something too near."""
        if not 0 <= distance <= self._range_max:  # MuJoCo gives -1 for a ray that hits nothing
            return math.inf
        if distance < self._range_min:
            return -math.inf
        return distance


class Imu:
    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(msg.Imu, settings["topic"], 10)
        self._name = settings["name"]
        self._body = settings["site"]  # the site's body has the same name

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        imu = msg.Imu(header=header)
        w, x, y, z = data.body(self._body).xquat.tolist()
        imu.orientation = Quaternion(x=x, y=y, z=z, w=w)
        imu.angular_velocity = self._read(data, "gyro")
        imu.linear_acceleration = self._read(data, "accelerometer")
        self._publisher.publish(imu)

    def _read(self, data: mujoco.MjData, kind: str) -> Vector3:
        x, y, z = data.sensor(f"{self._name}:{kind}").data.tolist()
        return Vector3(x=x, y=y, z=z)


class Camera:
    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._name = settings["name"]
        width, height = settings["pixels"]
        # MuJoCo's offscreen buffer must hold the largest camera's image.
        model.vis.global_.offwidth = max(model.vis.global_.offwidth, width)
        model.vis.global_.offheight = max(model.vis.global_.offheight, height)
        self._renderer = mujoco.Renderer(model, height, width)
        topic = settings["topic"]
        self._image_publisher = node.create_publisher(msg.Image, topic, 2)
        self._info_publisher = node.create_publisher(msg.CameraInfo, topic.replace("image_raw", "camera_info"), 2)
        self._info = _pinhole_camera_info(width, height, settings["fov_rad"])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        self._info.header = header
        self._info_publisher.publish(self._info)
        if self._image_publisher.get_subscription_count() == 0:  # rendering is slow
            return
        self._renderer.update_scene(data, self._name)
        image = msg.Image(header=header, width=self._info.width, height=self._info.height, encoding="rgb8")
        image.step = _BYTES_PER_PIXEL * image.width
        image.data.frombytes(self._renderer.render().tobytes())
        self._image_publisher.publish(image)


def _pinhole_camera_info(width: int, height: int, horizontal_fov: float) -> msg.CameraInfo:
    focal_length = width / 2 / math.tan(horizontal_fov / 2)  # in pixels
    centre_x = (width - 1) / 2
    centre_y = (height - 1) / 2
    projection = np.array(
        [
            [focal_length, 0, centre_x, 0],
            [0, focal_length, centre_y, 0],
            [0, 0, 1, 0],
        ]
    )
    info = msg.CameraInfo(width=width, height=height, distortion_model="plumb_bob")
    info.d = [0.0] * 5  # no distortion
    info.k = projection[:, :3].ravel()
    info.r = np.eye(3).ravel()
    info.p = projection.ravel()
    return info


SENSORS = {"Lidar": Lidar, "Imu": Imu, "Camera": Camera}
