"""Wheels, rollers and tracks that move a base as commanded under MuJoCo's contacts."""

import math
from dataclasses import replace

import numpy as np

from ...compiler.mobile.contact import support_points
from ...compiler.mobile.motion import base_kinematics, track_width
from ...compiler.mobile.slope import safe_acceleration
from ...files.markup import Element, add, tidy
from ...files.output import Output
from ...geometry import pose
from ...geometry.pose import Array
from ...model.drive import Drive, Wheel
from ...model.robot import TOKEN_INERTIA, Robot
from .sections import STIFF, TIMESTEP, Sections, add_inertial, placed

ROLLERS = 12
ROLLER_RADIUS = 0.25  # of the wheel's
ROAD_WHEELS = 5
HUB_SHARE = 0.4  # of a track's armature, on the road wheel that the actuator turns
GIVE = 0.1  # of its radius: the depth over which a skidding wheel's contact firms up
SPEED_LAG_S = 0.01  # how quickly a wheel's speed loop would bring its share of the robot up to speed


class RunningGear:
    def __init__(self, robot: Robot, drive: Drive, sections: Sections, output: Output) -> None:
        self.robot, self.drive, self.sections, self.output = robot, drive, sections, output
        radius = min(wheel.radius for wheel in drive.wheels)
        # Contacts that quicken as wheels shrink keep a small wheel from sinking by a larger share of its radius.
        contact: dict[str, object] = {"solref": (round(min(0.02, max(2 * TIMESTEP, 0.036 * radius**0.5)), 4), 1)}
        if drive.casters:
            sections.geom_class("caster", **contact)
        if drive.type.skids:
            # A hard contact hops when it slides. This one fades in, and starts early by as much as it sinks.
            contact |= {"solimp": (0, 0.95, round(GIVE * radius, 6)), "margin": round(GIVE * radius / 2, 6)}
        if drive.type.holonomic:
            # At the default tolerance, MuJoCo 3.3 blows up when a small roller meets a box.
            sections.root.find("option").set("ccd_tolerance", "1e-8")
        sections.geom_class("roller" if drive.type.holonomic else "wheel", **contact)

    def add_to(self, bodies: dict[str, Element]) -> None:
        robot, drive = self.robot, self.drive
        for wheel in drive.wheels:
            if wheel.run is not None:
                self._road_wheels(bodies[wheel.link], wheel)
            elif wheel.grip_angle is not None:
                self._rollers(bodies[wheel.link], wheel)
        for wheel in drive.driven:
            speed, torque = wheel.rating.velocity, wheel.rating.effort
            add(
                self.sections.actuator, "velocity", name=wheel.joint, joint=wheel.joint,
                kv=float(f"{self._carried(wheel) / SPEED_LAG_S:.4g}"),
                ctrlrange=speed and (-speed, speed), forcerange=torque and (-torque, torque),
            )  # fmt: skip
        base = base_kinematics(drive, _track_multiplier(drive))
        base = replace(base, max_accel=base.max_accel or safe_acceleration(drive, robot.inertia))
        self.sections.add_drive(bodies[robot.links[0].name], drive.centre, base.to_data())
        if drive.type.skids:
            reason = (
                f"MuJoCo's floor grips alike in every direction, so the driver uses a track multiplier of "
                f"{base.track_multiplier:.3g}, not the real floor's. It turns as commanded, up to a lower top rate."
            )
            self.output.omit(robot.name, "less grip across the wheels", reason)

    def _carried(self, wheel: Wheel) -> float:
        """The inertia that the robot's mass puts on one driven wheel."""
        return self.robot.inertia.mass * wheel.radius**2 / len(self.drive.driven)

    def armature(self, wheel: Wheel) -> float | None:
        """The motor's own, or the least with which the speed loop does not chatter."""
        if not wheel.driven:
            return None
        own = 0.0 if wheel.run is not None else self.robot.link[wheel.link].inertia.about(wheel.axis, pose.ORIGIN)
        # A wheel that grips is steadied by the robot's mass; one that slides has only itself.
        least = self._carried(wheel) * TIMESTEP / SPEED_LAG_S * (0.5 if self.drive.type.skids else 0.25) - own
        if least <= (wheel.rating.armature or 0):
            return wheel.rating.armature
        self.output.omit(
            wheel.joint, "armature", f"Less is stated than keeps the wheel steady, so {least:.3g} is used."
        )
        return float(f"{least:.4g}")

    def _spinner(self, parent: Element, names: tuple[str, str], frame: Array, armature: float) -> Element:
        """A weightless body that turns about its z."""
        body = add(parent, "body", name=names[0], **placed(frame))
        add_inertial(body, TOKEN_INERTIA)
        add(body, "joint", name=names[1], armature=float(f"{armature:.4g}"))
        return body

    def _rollers(self, body: Element, wheel: Wheel) -> None:
        """Passive ellipsoids whose outlines follow the wheel's circle."""
        angle, radius = wheel.grip_angle or 0.0, wheel.radius * ROLLER_RADIUS
        length = 0.97 * math.sqrt(radius * ((wheel.radius - radius) / math.cos(angle) ** 2 + radius))
        along = pose.cross(wheel.axis, pose.Z) * math.cos(angle) + wheel.axis * math.sin(angle)
        lowest = pose.frame_along(along, -pose.Z * (wheel.radius - radius))
        for k in range(ROLLERS):
            name, frame = f"{wheel.link}:roller_{k + 1}", pose.rotation(wheel.axis, k * math.tau / ROLLERS) @ lowest
            roller = self._spinner(body, (name, name), frame, 0.01 * self._carried(wheel) * ROLLER_RADIUS**2)
            add(roller, "geom", class_="roller", size=tidy(np.array([radius, radius, length])))

    def _road_wheels(self, body: Element, track: Wheel) -> None:
        """Spheres of the hub's radius, so that the middle one's speed and torque are the hub's."""
        robot_in_link, armature = pose.invert(self.robot.home[track.link]), self.armature(track) or 0.0
        for k, centre in enumerate(_road_wheel_centres(track)):
            name = f"{track.link}:road_wheel_{k + 1}"
            joint = track.joint if k == ROAD_WHEELS // 2 else name
            frame = robot_in_link @ pose.frame_along(track.axis, centre)
            share = HUB_SHARE if joint == track.joint else (1 - HUB_SHARE) / (ROAD_WHEELS - 1)
            road_wheel = self._spinner(body, (name, joint), frame, armature * share)
            add(road_wheel, "geom", class_="wheel", size=track.radius)
            if joint != track.joint:
                add(self.sections.equality, "joint", joint1=joint, joint2=track.joint, **STIFF)


def _road_wheel_centres(track: Wheel) -> Array:
    """On level ground only the two ends bear, so that the track multiplier is exact; the rest meet obstacles."""
    assert track.run is not None
    centres = np.linspace(track.run[0], track.run[1], ROAD_WHEELS) + pose.Z * track.radius
    centres[1:-1, 2] += GIVE * track.radius
    return centres


def _track_multiplier(drive: Drive) -> float:
    """How much further the sides must run than the track says, for the base to turn as commanded.

    A contact x ahead of the centre slides sideways at x per radian, and lengthways at the extra
    run; its friction opposes that sliding. The moments cancel at 1 + (length / track)^2.
    """
    if not drive.type.skids:
        return 1.0
    ahead = support_points(drive)[0][:, 0] - drive.centre[0]
    return round(1 + float(np.mean(ahead**2)) / (track_width(drive) / 2) ** 2, 6)
