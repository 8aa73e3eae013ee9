"""Measure a base from its placed wheels. No radius, track or wheelbase is typed."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.actuator import Actuator
from ...model.assembly import Placement
from ...model.chassis import ChassisType
from ...model.layout import Layout
from ...model.part_specs import MecanumSpec, TrackSpec
from ...model.wheeled_base import Caster, Kingpin, Wheel, WheeledBase
from ..names import Names
from .contact import ON_GROUND_WITHIN_M
from .drivetrain import Drivetrain, WheelMount
from .treads import measure_ball, measure_tread


class _Rolling(NamedTuple):
    """What a wheel or a track rolls on, in the robot's frame."""

    placement: Placement
    centre: Array
    radius: float
    width: float
    run: Array | None = None


def measure_base(layout: Layout, drivetrain: Drivetrain, names: Names) -> WheeledBase:
    """The drivetrain must be measurable."""
    chassis_type = drivetrain.type
    rolling = {mount: _measure_rolling(mount, layout) for mount in drivetrain.wheel_mounts}
    unsteered = [rolling[mount].centre for mount in rolling if mount.name not in chassis_type.steered]
    middle = np.mean(unsteered, axis=0)

    wheels = []
    for mount, measured in rolling.items():
        placement = measured.placement
        link = names.links[placement.name]
        kingpin = None
        if mount.name in chassis_type.steered:
            kingpin = _kingpin(mount, layout, names.derived(f"{link}_steer", "joint"))
        wheel = Wheel(
            part=placement.name,
            link=link,
            joint=names.wheel_joints[placement.name],
            mount=mount.name,
            centre=measured.centre,
            axis=_positive_axis(measured, layout, middle),
            radius=measured.radius,
            width=measured.width,
            driven=_is_driven(mount, chassis_type),
            rating=mount.rating,
            kingpin=kingpin,
            grip_angle=_grip_angle(placement, chassis_type),
            run=measured.run,
        )
        wheels.append(wheel)

    centre = np.array([middle[0], middle[1], min(wheel.ground for wheel in wheels)])
    casters = _levelled(_measure_casters(layout), centre)
    return WheeledBase(chassis_type, tuple(wheels), tuple(casters), centre, layout.assembly.root.settings)


def wheel_actuators(base: WheeledBase | None) -> list[Actuator]:
    if base is None:
        return []
    return [Actuator(wheel.joint, "velocity", wheel.rating) for wheel in base.driven]


def _measure_rolling(mount: WheelMount, layout: Layout) -> _Rolling:
    placement = mount.wheel
    assert placement is not None
    part = placement.part
    part_in_robot = layout.zero[placement.name]
    if not isinstance(part.spec, TrackSpec):
        tread = measure_tread(part)
        centre = pose.apply(part_in_robot @ part.mating_frame, pose.Z * tread.middle)
        return _Rolling(placement, centre, tread.radius, tread.width)

    belt = part.spec.belt
    run = pose.apply(part_in_robot, np.array([belt.run.start, belt.run.end]))
    radius = belt.travel_per_turn_m / math.tau
    rear_end_first = run[np.argsort(run[:, 0])]
    return _Rolling(placement, run.mean(axis=0) + pose.Z * radius, radius, belt.width_m, rear_end_first)


def _positive_axis(measured: _Rolling, layout: Layout, middle: Array) -> Array:
    """A positive speed rolls forward on both sides. On an omni base it turns the robot left."""
    placement = measured.placement
    axle = (layout.zero[placement.name] @ placement.part.mating_frame)[:3, 2]
    wanted = middle - measured.centre if placement.kind == "Omni_wheel" else pose.Y
    return axle * math.copysign(1, axle[:2] @ wanted[:2])


def _is_driven(mount: WheelMount, chassis_type: ChassisType) -> bool:
    if mount.name in chassis_type.optional:
        return mount.is_powered
    return mount.name in chassis_type.driven


def _grip_angle(wheel: Placement, chassis_type: ChassisType) -> float | None:
    if isinstance(wheel.part.spec, MecanumSpec):
        return wheel.part.spec.grip_angle_rad
    return 0.0 if chassis_type.holonomic else None


def _kingpin(mount: WheelMount, layout: Layout, joint: str) -> Kingpin:
    assert mount.connector and mount.connector.steering
    steering = mount.connector.steering
    socket = layout.wheel_mount(mount.name)
    position = layout.socket_frame(socket)[:3, 3]
    axis = layout.zero[socket.part][:3, :3] @ steering.axis
    upward_axis = axis * math.copysign(1, axis[2])
    return Kingpin(joint, position, upward_axis, steering.max_angle)


def _measure_casters(layout: Layout) -> list[Caster]:
    casters = []
    for placement in layout.assembly.placements:
        if placement.kind == "Caster":
            centre, radius = measure_ball(placement.part, layout.zero[placement.name])
            casters.append(Caster(placement.name, centre, radius))
    return casters


def _levelled(casters: list[Caster], drive_centre: Array) -> list[Caster]:
    """Casters ahead and behind that are a hair too low would lift the wheels, where a real tyre or spring gives."""
    ahead = [caster for caster in casters if caster.centre[0] > drive_centre[0]]
    if len(ahead) in (0, len(casters)):
        return casters
    levelled = []
    for caster in casters:
        depth = float(drive_centre[2]) - caster.ground
        if 0 < depth <= ON_GROUND_WITHIN_M:
            caster = replace(caster, centre=caster.centre + pose.Z * depth)
        levelled.append(caster)
    return levelled
