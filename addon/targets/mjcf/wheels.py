"""Wheels, rollers and tracks that move a base as commanded under MuJoCo's contacts."""

import math
from dataclasses import replace

import numpy as np

from ...files.markup import Element, add, tidy
from ...files.output import Output
from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import TOKEN_INERTIA, Robot
from ...model.wheeled_base import Wheel, WheeledBase
from .joints import JointWriter
from .sections import STIFF, Sections, add_inertial, placed

ROLLERS = 12
ROLLER_RADIUS = 0.25  # of the wheel's
ROLLER_ARMATURE = 0.01  # of the inertia that the robot's mass puts on a roller
ROAD_WHEELS = 5
INNER_LIFT = 0.1  # of its radius: how far above the ground a track's inner road wheels are
HUB_SHARE = 0.4  # of a track's armature, on the road wheel that the actuator turns


class WheelWriter:
    def __init__(
        self, robot: Robot, base: WheeledBase, sections: Sections, joints: JointWriter, output: Output
    ) -> None:
        self._robot = robot
        self._base = base
        self._sections = sections
        self._joints = joints
        self._output = output

        # Declaring them now puts the classes that people tune at the top of the file.
        for link in robot.links:
            for shape in link.collisions:
                if shape.contact.kind == "caster":
                    sections.contact_class(shape.contact)
        self._tread_classes = {}
        for wheel in base.wheels:
            self._tread_classes[wheel] = sections.contact_class(robot.tread_contact(wheel), wheel.has_rollers)
        if base.type.holonomic:
            # At the default tolerance, MuJoCo 3.3 blows up when a small roller meets a box.
            sections.option.set("ccd_tolerance", "1e-8")

    def add_to(self, bodies: dict[str, Element]) -> None:
        """`bodies` are those of the links."""
        for wheel in self._base.wheels:
            if wheel.is_track:
                self._add_road_wheels(bodies[wheel.link], wheel)
            elif wheel.has_rollers:
                self._add_rollers(bodies[wheel.link], wheel)
        self._add_driver_data(bodies[self._robot.root.name])

    def _add_driver_data(self, base_body: Element) -> None:
        base = self._base
        multiplier = base.skid.even_track_multiplier if base.skid else 1.0
        kinematics = replace(base.kinematics, track_multiplier=multiplier, max_accel=base.acceleration.safe)
        self._sections.add_driver_data(base_body, base.centre, kinematics.to_data())
        if base.skid:
            reason = (
                f"MuJoCo's floor grips alike in every direction, so the driver uses a track multiplier of "
                f"{multiplier:.3g}, not the real floor's. It turns as commanded, up to a lower top rate."
            )
            self._output.omit(self._robot.name, "less grip across the wheels", reason)

    def _add_rollers(self, body: Element, wheel: Wheel) -> None:
        """Passive ellipsoids whose outlines follow the wheel's circle."""
        angle = wheel.grip_angle or 0.0
        radius = wheel.radius * ROLLER_RADIUS
        orbit = wheel.radius - radius
        half_length = 0.97 * math.sqrt(radius * (orbit / math.cos(angle) ** 2 + radius))
        size = tidy(np.array([radius, radius, half_length]))
        armature = ROLLER_ARMATURE * self._base.reflected_inertia(wheel, self._robot.inertia.mass) * ROLLER_RADIUS**2

        roller_axis = pose.cross(wheel.axis, pose.Z) * math.cos(angle) + wheel.axis * math.sin(angle)
        lowest_roller = pose.frame_along(roller_axis, -pose.Z * orbit)
        for index in range(ROLLERS):
            name = f"{wheel.link}:roller_{index + 1}"
            frame = pose.rotation(wheel.axis, index * math.tau / ROLLERS) @ lowest_roller
            roller = _add_spinner(body, name, name, frame, armature)
            add(roller, "geom", class_=self._tread_classes[wheel], size=size)

    def _add_road_wheels(self, body: Element, track: Wheel) -> None:
        """Spheres of the hub's radius that turn together, so that the middle one's speed and torque are the hub's."""
        robot_in_link = pose.invert(self._robot.home[track.link])
        armature = self._joints.armature(track.joint, track.rating.armature) or 0.0
        for index, centre in enumerate(_road_wheel_centres(track)):
            name = f"{track.link}:road_wheel_{index + 1}"
            frame = robot_in_link @ pose.frame_along(track.axis, centre)
            if index == ROAD_WHEELS // 2:
                road_wheel = _add_spinner(body, name, track.joint, frame, armature * HUB_SHARE)
            else:
                share = (1 - HUB_SHARE) / (ROAD_WHEELS - 1)
                road_wheel = _add_spinner(body, name, name, frame, armature * share)
                add(self._sections.equality, "joint", joint1=name, joint2=track.joint, **STIFF)
            add(road_wheel, "geom", class_=self._tread_classes[track], size=track.radius)


def _add_spinner(parent: Element, name: str, joint: str, frame: Array, armature: float) -> Element:
    """A massless body that turns about its z."""
    body = add(parent, "body", name=name, **placed(frame))
    add_inertial(body, TOKEN_INERTIA)
    add(body, "joint", name=joint, armature=float(f"{armature:.4g}"))
    return body


def _road_wheel_centres(track: Wheel) -> Array:
    """On level ground only the two ends bear, so that the track multiplier is exact. The rest meet obstacles."""
    assert track.run is not None
    centres = np.linspace(track.run[0], track.run[1], ROAD_WHEELS) + pose.Z * track.radius
    centres[1:-1, 2] += INNER_LIFT * track.radius
    return centres
