"""Friction, slip and tracks for Gazebo, which the `sdf` target and the ROS package share."""

import re

from ...files.markup import Element, add, add_each, rpy, tidy
from ...geometry import pose
from ...model.contact import Contact
from ...model.robot import Robot
from ...model.wheeled_base import Wheel, WheeledBase, mean_radius

GZ = "http://gazebosim.org/schema"
NAMESPACES = {"gz": GZ}
_SYSTEMS_WITHOUT_HYPHEN = ("NavSat", "ForceTorque")
DEFAULT_FRICTION = 1.0
SDF_VERSION = "1.11"
STEP_S = 0.001  # Gazebo's default, which our worlds state too
UNLIMITED = 1e16  # SDFormat's word for no limit
STEERING_GAIN = 10  # per second; the default lags enough to widen a turn by 8%


def add_system(parent: Element, name: str, /, **settings: object) -> Element:
    """One of Gazebo's own systems, by its class name: DiffDrive is in gz-sim-diff-drive-system."""
    words = "-".join(re.findall("[A-Z][a-z]*", name)).lower()
    if name in _SYSTEMS_WITHOUT_HYPHEN:
        words = name.lower()
    plugin = add(parent, "plugin", filename=f"gz-sim-{words}-system", name=f"gz::sim::systems::{name}")
    return add_each(plugin, **settings)


def add_friction(collision: Element, **settings: object) -> Element:
    surface = add(collision, "surface")
    return add_each(add(add(surface, "friction"), "ode"), **settings)


def add_grip(collision: Element, wheel: Wheel, contact: Contact, base: WheeledBase, fixed_link: str) -> None:
    """How a wheel or a track grips. `fixed_link` is parallel to base_link, and Gazebo will not merge it away."""
    if wheel.is_track:
        assert base.skid is not None
        slip_per_newton = float(f"{base.skid.length / base.skid.drag_share / base.skid.load:.4g}")
        # The track's controller turns the first direction along the belt.
        add_friction(collision, mu=contact.friction, mu2=contact.cross_friction, slip2=slip_per_newton)
    elif wheel.grip_angle is not None:
        rolling = pose.cross(wheel.axis, pose.Z)
        gripping = pose.rotation(pose.Z, wheel.grip_angle)[:3, :3] @ rolling
        friction = add_friction(collision, mu=contact.friction, mu2=contact.cross_friction)
        # The direction must not turn with the wheel.
        add(friction, "fdir1", tidy(gripping)).set(f"{{{GZ}}}expressed_in", fixed_link)
    elif contact.cross_friction != contact.friction:
        # The axle is the one direction of a wheel that does not turn. It is the cylinder's own Z.
        add_friction(collision, mu=contact.cross_friction, mu2=contact.friction, fdir1=tidy(pose.Z))
    else:
        add_friction(collision, mu=contact.friction, mu2=contact.cross_friction)


def turning_width(base: WheeledBase) -> float:
    """The track width that a base turns with. A wide shape touches at its edges, and in a skid the outer ones hold."""
    if not base.type.skids:
        return base.track_width
    return base.track_width + sum(wheel.width for wheel in base.wheels) / len(base.wheels)


def add_wheel_slip(model: Element, base: WheeledBase) -> None:
    """Let skid-steer wheels give way sideways as they roll."""
    if base.skid is None or base.type.is_tracked:
        return
    system = add_system(model, "WheelSlip")
    for wheel in base.wheels:
        add_each(
            add(system, "wheel", link_name=wheel.link),
            slip_compliance_lateral=round(base.skid.length / base.track_width / base.skid.drag_share, 4),
            slip_compliance_longitudinal=0,
            wheel_normal_force=round(base.skid.load, 6),
            wheel_radius=wheel.radius,
        )


def add_tracks(model: Element, robot: Robot, base: WheeledBase, topic: str, odometry_topic: str | None) -> None:
    vehicle = add_system(
        model,
        "TrackedVehicle",
        tracks_separation=base.track_width,
        steering_efficiency=round(base.track_width / turning_width(base), 6),
        topic=topic,
        tracks_height=2 * mean_radius(base.wheels),
        odom_topic=odometry_topic,
    )
    for side, track in zip(("left", "right"), base.wheels, strict=True):
        add(add(vehicle, f"{side}_track"), "link", track.link)
        system = add_system(
            model, "TrackController", link=track.link, track_orientation=rpy(pose.invert(robot.home[track.link]))
        )
        if track.rating.velocity:
            add_range(system, "velocity", track.rating.velocity * track.radius)
        # Told of a turning centre, a belt would also push sideways, by an amount that needs tuning for each turn.
        add(system, "center_of_rotation_topic", f"/{robot.name}/{track.link}/unused")


def add_range(system: Element, name: str, limit: float | None) -> None:
    """The settings max_<name> and min_<name>, if there is a limit."""
    if limit:
        add(system, f"max_{name}", limit)
        add(system, f"min_{name}", -limit)
