"""Friction, slip and sensors for Gazebo, which the `sdf` target and the ROS package share."""

import math

import numpy as np

from ..compiler.mobile.contact import FRICTION, support_points
from ..compiler.mobile.motion import track_width
from ..compiler.mobile.slope import GRAVITY
from ..files.markup import Element, add, add_each, tidy
from ..geometry import pose
from ..model.drive import Drive
from ..model.robot import Robot, Sensor

NAMESPACES = {"gz": "http://gazebosim.org/schema"}
SIDEWAYS_FRICTION = 0.9 * FRICTION  # of a base that skids


def add_system(parent: Element, name: str, /, **settings: object) -> Element:
    """One of Gazebo's own systems, by its class name."""
    file = "gz-sim" + "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in name) + "-system"
    return add_each(add(parent, "plugin", filename=file, name=f"gz::sim::systems::{name}"), **settings)


def _skid(robot: Robot, drive: Drive) -> tuple[float, float, float]:
    """A skidding base's length, the load on one contact, and the share of that which drags sideways in a spin.

    The share stays under half of what friction allows both ways, so that a contact with half the
    average load still gives way in proportion, and the base turns about its middle.
    """
    length = float(np.ptp(support_points(drive)[0][:, 0]))
    return length, robot.inertia.mass * GRAVITY / 4, SIDEWAYS_FRICTION / 2 * min(1.0, track_width(drive) / length)


def add_grip(collision: Element, robot: Robot, link: str, body: str) -> None:
    """How a wheel or a track grips. `body` is a link, parallel to base_link, that Gazebo will not merge away."""
    drive = robot.drive
    assert drive is not None
    wheel = next(wheel for wheel in drive.wheels if wheel.link == link)
    friction = add(add(add(collision, "surface"), "friction"), "ode")
    if wheel.run is not None:
        length, load, share = _skid(robot, drive)
        # The track's controller turns the first direction along the belt.
        add_each(friction, mu=FRICTION, mu2=SIDEWAYS_FRICTION, slip2=float(f"{length / share / load:.4g}"))
    elif wheel.grip_angle is not None:
        grips = pose.rotation(pose.Z, wheel.grip_angle)[:3, :3] @ pose.cross(wheel.axis, pose.Z)
        add_each(friction, mu=FRICTION, mu2=0)
        add(friction, "fdir1", tidy(grips)).set(f"{{{NAMESPACES['gz']}}}expressed_in", body)
    elif drive.type.skids:
        add_each(friction, mu=SIDEWAYS_FRICTION, mu2=FRICTION, fdir1=tidy(wheel.axis))
    else:
        add_each(friction, mu=FRICTION, mu2=FRICTION)


def add_slip(model: Element, robot: Robot, drive: Drive) -> None:
    """Let skid-steer wheels give way sideways as they roll."""
    if not drive.type.skids or drive.type.wheel_kind == "Track":
        return
    length, load, share = _skid(robot, drive)
    system = add_system(model, "WheelSlip")
    for wheel in drive.wheels:
        add_each(
            add(system, "wheel", link_name=wheel.link),
            slip_compliance_lateral=round(length / track_width(drive) / share, 4),
            slip_compliance_longitudinal=0,
            wheel_normal_force=round(load, 6),
            wheel_radius=wheel.radius,
        )


def add_sensor(link: Element, sensor: Sensor) -> None:
    figures = sensor.spec.to_data()
    kind = {"Lidar": "gpu_lidar", "Imu": "imu", "Camera": "camera"}[sensor.kind]
    element = add(link, "sensor", name=sensor.name, type=kind)
    add_each(
        element, topic=sensor.topic, update_rate=figures["rate_hz"], always_on=True, gz_frame_id=sensor.message_frame
    )
    if sensor.kind == "Lidar":
        lidar, count = add(element, "lidar"), figures["samples"]
        scan = add(add(lidar, "scan"), "horizontal")
        add_each(scan, samples=count, min_angle=-math.pi, max_angle=math.pi - math.tau / count)
        add_each(add(lidar, "range"), min=min(figures["range_m"]), max=max(figures["range_m"]))
    elif sensor.kind == "Camera":
        camera = add_each(
            add(element, "camera"), horizontal_fov=figures["fov_rad"], optical_frame_id=sensor.message_frame
        )
        add_each(add(camera, "image"), width=figures["pixels"][0], height=figures["pixels"][1], format="R8G8B8")
        add_each(add(camera, "clip"), near=0.02, far=100)
