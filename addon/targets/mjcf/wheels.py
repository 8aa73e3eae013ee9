"""Wheels, rollers and tracks that move a base as commanded under MuJoCo's contacts."""

import math

import numpy as np

from ...files.markup import Element, add, tidy
from ...files.output import Output
from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import TOKEN_INERTIA, Robot
from ...model.wheeled_base import Wheel, WheeledBase
from ..common import treads
from ..common.inertias import steady_armature
from .sections import STIFF, Sections, add_inertial, placed

LEAST_WIDTH = 0.1  # of a wheel's radius: a sharper edge makes poor contacts
HUB_SHARE = 0.4  # of a track's armature, on the road wheel that the actuator turns


class WheelWriter:
    def __init__(self, robot: Robot, base: WheeledBase, sections: Sections, output: Output) -> None:
        self._robot = robot
        self._base = base
        self._sections = sections
        self._output = output

        # Declaring them now puts the classes that people tune at the top of the file.
        for link in robot.links:
            for shape in link.collisions:
                if shape.contact.kind == "caster":
                    sections.contact_class(shape.contact)
        self._tread_classes = {}
        for wheel in base.wheels:
            contact = robot.tread_contact(wheel).softened(base.skid.softening if base.skid else 1.0)
            self._tread_classes[wheel] = sections.contact_class(contact, wheel.has_rollers)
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
            else:
                self._add_disc(bodies[wheel.link], wheel, wheel.radius)
        self._add_driver_data(bodies[self._robot.root.name])

    def _add_driver_data(self, base_body: Element) -> None:
        base = self._base
        if skid := base.skid:
            reason = (
                "MuJoCo's floor grips alike in every direction, so the driver uses a track multiplier of "
                f"{skid.track_multiplier:.3g}."
            )
            self._output.omit(self._robot.name, "less grip across the wheels", reason)
        self._sections.add_driver_data(base_body, base.centre, treads.simulated_kinematics(base).to_data())

    def _add_disc(self, body: Element, wheel: Wheel, radius: float) -> None:
        """An ellipsoid is as wide as the wheel, and still touches the floor at one point."""
        frame = pose.frame_along(wheel.axis)
        add(body, "geom", class_=self._tread_classes[wheel], size=_disc_size(wheel, radius), **placed(frame))

    def _add_rollers(self, body: Element, wheel: Wheel) -> None:
        """Passive ellipsoids whose outlines follow the wheel's circle."""
        radius = treads.roller_radius(wheel, _width_of_rollers)
        orbit = wheel.radius - radius
        size = tidy(np.array([radius, radius, _roller_half_length(wheel, radius)]))
        armature = treads.roller_armature(self._robot, self._base, wheel, radius)
        if _width_of_rollers(wheel, wheel.radius * treads.ROLLER_RADIUS) < wheel.width:
            self._add_disc(body, wheel, orbit)  # the hub makes up the width

        for index, frame in enumerate(treads.roller_frames(wheel, radius)):
            name = f"{wheel.link}:roller_{index + 1}"
            roller = _add_spinner(body, name, name, frame, armature)
            add(roller, "geom", class_=self._tread_classes[wheel], size=size)

    def _add_road_wheels(self, body: Element, track: Wheel) -> None:
        """Discs of the hub's radius that turn together, so that the middle one's speed and torque are the hub's."""
        armature = steady_armature(self._robot, track.joint, track.rating.armature, self._output) or 0.0
        for index, frame in enumerate(treads.road_wheel_frames(self._robot, track)):
            name = f"{track.link}:road_wheel_{index + 1}"
            if index == treads.ROAD_WHEELS // 2:
                road_wheel = _add_spinner(body, name, track.joint, frame, armature * HUB_SHARE)
            else:
                share = (1 - HUB_SHARE) / (treads.ROAD_WHEELS - 1)
                road_wheel = _add_spinner(body, name, name, frame, armature * share)
                add(self._sections.equality, "joint", joint1=name, joint2=track.joint, **STIFF)
            add(road_wheel, "geom", class_=self._tread_classes[track], size=_disc_size(track, track.radius))


def _disc_size(wheel: Wheel, radius: float) -> list[float]:
    return tidy(np.array([radius, radius, max(wheel.width, LEAST_WIDTH * radius) / 2]))


def _roller_half_length(wheel: Wheel, radius: float) -> float:
    """Seen along the axle, a roller this long curves as the wheel does."""
    orbit = wheel.radius - radius
    return 0.97 * math.sqrt(radius * (orbit / math.cos(wheel.grip_angle or 0.0) ** 2 + radius))


def _width_of_rollers(wheel: Wheel, radius: float) -> float:
    angle = wheel.grip_angle or 0.0
    return 2 * math.hypot(_roller_half_length(wheel, radius) * math.sin(angle), radius * math.cos(angle))


def _add_spinner(parent: Element, name: str, joint: str, frame: Array, armature: float) -> Element:
    """A massless body that turns about its z."""
    body = add(parent, "body", name=name, **placed(frame))
    add_inertial(body, TOKEN_INERTIA)
    add(body, "joint", name=joint, armature=float(f"{armature:.4g}"))
    return body
