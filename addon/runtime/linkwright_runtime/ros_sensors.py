# SPDX-License-Identifier: MIT-0
"""MuJoCo's sensors as ROS 2 messages. Each class takes its entry of config/mujoco.json."""

import math
from typing import Any

import mujoco
import numpy as np
from rclpy.node import Node
from sensor_msgs import msg
from std_msgs.msg import Header

_WORLD_GROUPS = np.array([1, 1, 0, 0, 0, 0], dtype=np.uint8)  # the robot's own geoms are in 2 and 3


class Lidar:
    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher, self._settings = node.create_publisher(msg.LaserScan, settings["topic"], 5), settings
        self._step = math.tau / settings["samples"]
        angles = np.arange(settings["samples"]) * self._step - math.pi
        self._rays = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        site, hit = data.site(self._settings["site"]), np.zeros(1, dtype=np.int32)
        near, far = map(float, sorted(self._settings["range_m"]))
        rays = self._rays @ site.xmat.reshape(3, 3).T
        found = [mujoco.mj_ray(model, data, site.xpos, ray, _WORLD_GROUPS, 1, -1, hit) for ray in rays]
        ranges = [math.inf if not 0 <= each <= far else -math.inf if each < near else each for each in found]
        scan = msg.LaserScan(
            header=header, angle_min=-math.pi, angle_max=math.pi - self._step, angle_increment=self._step
        )
        scan.range_min, scan.range_max, scan.scan_time, scan.ranges = near, far, 1 / self._settings["rate_hz"], ranges
        self._publisher.publish(scan)


class Imu:
    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher, self._settings = node.create_publisher(msg.Imu, settings["topic"], 10), settings

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        imu, name = msg.Imu(header=header), self._settings["name"]
        turn = imu.orientation
        turn.w, turn.x, turn.y, turn.z = data.body(self._settings["site"]).xquat.tolist()
        for vector, kind in ((imu.angular_velocity, "gyro"), (imu.linear_acceleration, "accelerometer")):
            vector.x, vector.y, vector.z = data.sensor(f"{name}:{kind}").data.tolist()
        self._publisher.publish(imu)


class Camera:
    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._name, (width, height), topic = settings["name"], settings["pixels"], settings["topic"]
        screen = model.vis.global_
        screen.offwidth, screen.offheight = max(screen.offwidth, width), max(screen.offheight, height)
        self._renderer = mujoco.Renderer(model, height, width)
        self._images = node.create_publisher(msg.Image, topic, 2)
        self._infos = node.create_publisher(msg.CameraInfo, topic.replace("image_raw", "camera_info"), 2)
        focal, x, y = width / 2 / math.tan(settings["fov_rad"] / 2), (width - 1) / 2, (height - 1) / 2
        lens = np.array([[focal, 0, x, 0], [0, focal, y, 0], [0, 0, 1, 0]])
        self._info = msg.CameraInfo(width=width, height=height, distortion_model="plumb_bob", d=[0.0] * 5)
        self._info.k, self._info.r, self._info.p = lens[:, :3].ravel(), np.eye(3).ravel(), lens.ravel()

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        info = self._info
        info.header = header
        self._infos.publish(info)
        if self._images.get_subscription_count():  # rendering is slow
            self._renderer.update_scene(data, self._name)
            image = msg.Image(header=header, width=info.width, height=info.height, encoding="rgb8", step=3 * info.width)
            image.data.frombytes(self._renderer.render().tobytes())
            self._images.publish(image)


SENSORS = {"Lidar": Lidar, "Imu": Imu, "Camera": Camera}
