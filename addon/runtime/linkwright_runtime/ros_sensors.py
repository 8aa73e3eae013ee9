# SPDX-License-Identifier: MIT-0
"""MuJoCo's sensors as ROS 2 messages. Each class takes its entry of config/mujoco.json."""

import math
from typing import Any

import mujoco
import numpy as np
from geometry_msgs.msg import Quaternion, Vector3, WrenchStamped
from rclpy.node import Node
from sensor_msgs import msg
from std_msgs.msg import Header

from .mujoco_lidar import Array, LidarRays, within_range

_FLOAT_BYTES = 4
# WGS 84's radii of curvature at the equator, going east and going north.
_EAST_RADIUS_M = 6_378_137.0
_NORTH_RADIUS_M = 6_335_439.327


class Lidar:
    """The scan is of the middle channel. With several channels there is also a cloud of them all."""

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(msg.LaserScan, settings["topic"], 5)
        self._cloud_publisher = None
        if "points_topic" in settings:
            self._cloud_publisher = node.create_publisher(msg.PointCloud2, settings["points_topic"], 2)
        self._rate_hz = settings["rate_hz"]
        self._rays = LidarRays(settings["site"], settings["range_m"], settings["bearings"], settings["elevations"])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        rays = self._rays
        channel_count = len(rays.directions)
        scan = msg.LaserScan(header=header)
        scan.angle_min = float(rays.bearings[0])
        scan.angle_max = float(rays.bearings[-1])
        scan.angle_increment = float(rays.bearings[1] - rays.bearings[0])
        scan.range_min = rays.range_min
        scan.range_max = rays.range_max
        scan.scan_time = 1 / self._rate_hz
        scan.ranges = rays.cast(model, data, channel_count // 2).tolist()
        self._publisher.publish(scan)

        if self._cloud_publisher and self._cloud_publisher.get_subscription_count():  # so many rays are slow
            ranges = np.array([rays.cast(model, data, channel) for channel in range(channel_count)])
            self._cloud_publisher.publish(_cloud(header, ranges, rays.directions))


def _cloud(header: Header, distances: Array, directions: Array) -> msg.PointCloud2:
    """A point for each ray, in their rows and columns. One that met nothing in range is not a number."""
    points = np.where(np.isfinite(distances), distances, math.nan)[..., np.newaxis] * directions
    cloud = msg.PointCloud2(header=header, height=points.shape[0], width=points.shape[1], is_dense=False)
    cloud.fields = [
        msg.PointField(name=axis, offset=_FLOAT_BYTES * number, datatype=msg.PointField.FLOAT32, count=1)
        for number, axis in enumerate("xyz")
    ]
    cloud.point_step = 3 * _FLOAT_BYTES
    cloud.row_step = cloud.point_step * cloud.width
    cloud.data.frombytes(points.astype("<f4").tobytes())
    return cloud


def _vector(values: Array) -> Vector3:
    x, y, z = values.tolist()
    return Vector3(x=x, y=y, z=z)


class Imu:
    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(msg.Imu, settings["topic"], 10)
        self._name = settings["name"]
        self._body = settings["site"]  # the site's body has the same name

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        imu = msg.Imu(header=header)
        w, x, y, z = data.body(self._body).xquat.tolist()
        imu.orientation = Quaternion(x=x, y=y, z=z, w=w)
        imu.angular_velocity = _vector(data.sensor(f"{self._name}:gyro").data)
        imu.linear_acceleration = _vector(data.sensor(f"{self._name}:accelerometer").data)
        self._publisher.publish(imu)


class Gps:
    """The middle of the room is at latitude 0 and longitude 0, with x east and y north."""

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(msg.NavSatFix, settings["topic"], 10)
        self._site = settings["site"]
        self._datum = np.array(settings["datum_m"])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        east, north, up = (data.site(self._site).xpos - self._datum).tolist()
        fix = msg.NavSatFix(header=header, altitude=up)
        fix.status = msg.NavSatStatus(status=msg.NavSatStatus.STATUS_FIX, service=msg.NavSatStatus.SERVICE_GPS)
        fix.latitude = math.degrees(north / _NORTH_RADIUS_M)
        fix.longitude = math.degrees(east / _EAST_RADIUS_M)
        self._publisher.publish(fix)


class ForceTorque:
    """What the link puts on its parent, so that a weight reads downward. MuJoCo reads the opposite."""

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(WrenchStamped, settings["topic"], 10)
        self._name = settings["name"]

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        reading = WrenchStamped(header=header)
        reading.wrench.force = _vector(-data.sensor(f"{self._name}:force").data)
        reading.wrench.torque = _vector(-data.sensor(f"{self._name}:torque").data)
        self._publisher.publish(reading)


class Contact:
    """The sum of what touches put on the link, in the sensor's frame. It is zero while nothing touches it."""

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._publisher = node.create_publisher(WrenchStamped, settings["topic"], 10)
        self._site = settings["site"]
        self._body = model.body(settings["link"]).id

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        site = data.site(self._site)
        force = np.zeros(3)
        torque = np.zeros(3)
        wrench = np.zeros(6)  # mj_contactForce writes to it
        for number, contact in enumerate(data.contact):
            bodies = model.geom_bodyid[contact.geom].tolist()
            if self._body not in bodies:
                continue
            mujoco.mj_contactForce(model, data, number, wrench)
            sign = 1 if bodies[1] == self._body else -1  # MuJoCo gives the force on the second geom
            push, twist = sign * wrench.reshape(2, 3) @ contact.frame.reshape(3, 3)
            force += push
            torque += twist + np.cross(contact.pos - site.xpos, push)

        reading = WrenchStamped(header=header)
        reading.wrench.force = _vector(force @ site.xmat.reshape(3, 3))
        reading.wrench.torque = _vector(torque @ site.xmat.reshape(3, 3))
        self._publisher.publish(reading)


class Camera:
    _COLOR_TOPIC = "topic"

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._name = settings["name"]
        width, height = settings["pixels"]
        # MuJoCo's offscreen buffer must hold the largest camera's image.
        model.vis.global_.offwidth = max(model.vis.global_.offwidth, width)
        model.vis.global_.offheight = max(model.vis.global_.offheight, height)
        self._renderer = mujoco.Renderer(model, height, width)
        self._image_publisher = node.create_publisher(msg.Image, settings[self._COLOR_TOPIC], 2)
        info_topics = [settings[key] for key in ("info_topic", "depth_info_topic") if key in settings]
        self._info_publishers = [node.create_publisher(msg.CameraInfo, topic, 2) for topic in info_topics]
        self._info = _pinhole_camera_info(width, height, settings["fov_rad"])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        self._info.header = header
        for publisher in self._info_publishers:
            publisher.publish(self._info)
        if self._image_publisher.get_subscription_count():  # rendering is slow
            self._renderer.update_scene(data, self._name)
            self._image_publisher.publish(_image(header, self._renderer.render(), "rgb8"))


class DepthCamera(Camera):
    """Its images name the optical frame. Its points, as Gazebo's do, have x forward and name the sensor's own."""

    _COLOR_TOPIC = "color_topic"

    def __init__(self, node: Node, model: mujoco.MjModel, settings: dict[str, Any]) -> None:
        self._near, self._far = sorted(settings["range_m"])
        # MuJoCo clips every camera at these shares of the model's extent.
        model.vis.map.znear = min(model.vis.map.znear, self._near / model.stat.extent)
        model.vis.map.zfar = max(model.vis.map.zfar, 2 * self._far / model.stat.extent)
        super().__init__(node, model, settings)
        self._depth_publisher = node.create_publisher(msg.Image, settings["topic"], 2)
        self._cloud_publisher = node.create_publisher(msg.PointCloud2, settings["points_topic"], 2)
        self._cloud_frame = settings["site"]
        (focal_length, _, centre_x), (_, _, centre_y), _ = self._info.k.reshape(3, 3)
        right, down = np.meshgrid(np.arange(self._info.width) - centre_x, np.arange(self._info.height) - centre_y)
        self._directions = np.dstack([np.ones_like(right), -right / focal_length, -down / focal_length])

    def publish(self, model: mujoco.MjModel, data: mujoco.MjData, header: Header) -> None:
        super().publish(model, data, header)
        wants_cloud = self._cloud_publisher.get_subscription_count()
        if not (wants_cloud or self._depth_publisher.get_subscription_count()):
            return
        self._renderer.enable_depth_rendering()
        self._renderer.update_scene(data, self._name)
        depths = within_range(self._renderer.render(), self._near, self._far)
        self._renderer.disable_depth_rendering()
        self._depth_publisher.publish(_image(header, depths.astype("<f4"), "32FC1"))
        if wants_cloud:
            cloud_header = Header(stamp=header.stamp, frame_id=self._cloud_frame)
            self._cloud_publisher.publish(_cloud(cloud_header, depths, self._directions))


def _image(header: Header, pixels: Array, encoding: str) -> msg.Image:
    image = msg.Image(header=header, height=pixels.shape[0], width=pixels.shape[1], encoding=encoding)
    image.step = pixels[0].nbytes
    image.data.frombytes(pixels.tobytes())
    return image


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


SENSORS = {
    "Lidar": Lidar,
    "Imu": Imu,
    "Camera": Camera,
    "Depth_camera": DepthCamera,
    "Gps": Gps,
    "Force_torque": ForceTorque,
    "Contact": Contact,
}
