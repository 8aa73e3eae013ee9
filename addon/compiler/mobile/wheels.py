"""Measure a base from its placed wheels: no radius, track or wheelbase is typed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Placement, Socket
from ...model.drive import Caster, Drive, Kingpin, Wheel
from ...model.layout import Layout
from ...model.part_specs import TrackSpec
from .contact import ON_GROUND_WITHIN_M
from .drivetrain import Drivetrain
from .treads import measure_ball, measure_tread


def measure_drive(
    layout: Layout,
    gear: Drivetrain,
    links: Mapping[str, str],
    joints: Mapping[str, str],
    new_joint: Callable[[str], str],
) -> Drive:
    """`links` and `joints` name each wheel's own; `new_joint` makes a name distinct."""
    chassis, kind = layout.assembly.root, gear.type
    placed = [station.wheel for station in gear.stations if station.wheel]
    rolls = [_roll(wheel, layout.zero[wheel.name]) for wheel in placed]
    centres = np.array([centre for centre, *_ in rolls])
    middle = centres[[mount not in kind.steered for mount in kind.mounts]].mean(axis=0)

    wheels = []
    for station, wheel, (centre, radius, width, run) in zip(gear.stations, placed, rolls, strict=True):
        axis = (layout.zero[wheel.name] @ wheel.part.mating_frame)[:3, 2]
        # Positive is forward on both sides; on an omni base it turns the robot left.
        positive = middle - centre if wheel.kind == "Omni_wheel" else pose.Y
        kingpin = None
        if station.mount in kind.steered and station.connector and (steering := station.connector.steering):
            kingpin = Kingpin(
                new_joint(f"{links[wheel.name]}_steer"),
                layout.socket_frame(Socket(chassis.name, station.mount))[:3, 3],
                steering.axis * math.copysign(1, steering.axis[2]),
                steering.max_angle,
            )
        driven = station.mount in kind.driven or (station.mount in kind.optional and station.powered)
        wheels.append(
            Wheel(
                wheel.name, links[wheel.name], joints[wheel.name], station.mount, centre,
                axis * math.copysign(1, axis[:2] @ positive[:2]), radius, width, driven, station.rating, kingpin,
                getattr(wheel.part.spec, "grip_angle_rad", 0.0) if kind.holonomic else None, run,
            )
        )  # fmt: skip
    casters = tuple(
        Caster(placement.name, *measure_ball(placement.part, layout.zero[placement.name]))
        for placement in layout.assembly.placements
        if placement.kind == "Caster"
    )
    centre = np.array([middle[0], middle[1], min(wheel.ground for wheel in wheels)])
    return Drive(kind, tuple(wheels), _levelled(casters, centre), centre, chassis.settings)


def _levelled(casters: tuple[Caster, ...], centre: Array) -> tuple[Caster, ...]:
    """Casters ahead and behind that are a hair too low would lift the wheels, where a real tyre or spring gives."""
    if len({bool(caster.centre[0] > centre[0]) for caster in casters}) < 2:
        return casters
    depths = [float(centre[2]) - caster.ground for caster in casters]
    return tuple(
        replace(caster, centre=caster.centre + pose.Z * depth) if 0 < depth <= ON_GROUND_WITHIN_M else caster
        for caster, depth in zip(casters, depths, strict=True)
    )


def _roll(wheel: Placement, placed: Array) -> tuple[Array, float, float, Array | None]:
    """The centre, radius and width that a wheel or track rolls with, and a track's run."""
    if isinstance(wheel.part.spec, TrackSpec):
        belt = wheel.part.spec.belt
        run = pose.apply(placed, np.array([belt.run.start, belt.run.end]))
        radius = belt.travel_per_turn_m / math.tau
        return run.mean(axis=0) + pose.Z * radius, radius, belt.width_m, run[np.argsort(run[:, 0])]
    tread = measure_tread(wheel.part)
    return pose.apply(placed @ wheel.part.mating_frame, pose.Z * tread.middle), tread.radius, tread.width, None
