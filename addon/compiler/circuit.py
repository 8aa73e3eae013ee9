"""The circuit: which battery feeds what, and which joints each motor turns."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..model.assembly import Assembly, Placement
from ..model.dc_motor import DcMotor
from ..model.part import Part
from ..model.part_specs import BatterySpec, MotorSpec
from .design import Design

MOST_OVERVOLTAGE = 1.3  # of the rated voltage; two lithium cells on a 6 V motor are usual


class Output(NamedTuple):
    """A joint that a motor turns."""

    joint: str
    reduction: float  # radians of the motor per radian, or per metre, of the joint
    share: float = 1.0  # of the joint's effort, where several motors turn it


@dataclass(frozen=True, eq=False)
class Consumer:
    """A motor, or a part that states a steady draw."""

    placement: Placement
    battery: Placement | None  # None if the robot has none
    outputs: tuple[Output, ...] = ()

    @property
    def is_motor(self) -> bool:
        return self.placement.kind == "Motor"

    @property
    def motor(self) -> DcMotor | None:
        """None for other parts, and for a motor that does not state enough."""
        return DcMotor.of(self.placement.part.spec_as(MotorSpec)) if self.is_motor else None

    @property
    def steady_power(self) -> float:
        return self.placement.part.spec.power_w or 0.0

    def turns_any(self, joints: Collection[str]) -> bool:
        return any(output.joint in joints for output in self.outputs)


def consumers_of(design: Design) -> list[Consumer]:
    """What is not wired to a battery draws from the first."""
    assembly = design.assembly
    outputs = defaultdict(list)
    for motor, output in (*_wheel_outputs(design), *_joint_outputs(design)):
        outputs[motor].append(output)

    first_battery = next(iter(placements_of_kind(assembly, "Battery")), None)
    consumers = []
    for placement in assembly.placements:
        if placement.kind == "Motor" or placement.part.spec.power_w:
            battery = battery_of(driver_of(placement, assembly) or placement, assembly) or first_battery
            consumers.append(Consumer(placement, battery, tuple(outputs[placement.name])))
    return consumers


def placements_of_kind(assembly: Assembly, kind: str) -> list[Placement]:
    return [placement for placement in assembly.placements if placement.kind == kind]


def driver_of(motor: Placement, assembly: Assembly) -> Placement | None:
    return _named_if_of_kind(assembly, motor.command, "MotorDriver")


def battery_of(driver: Placement, assembly: Assembly) -> Placement | None:
    return _named_if_of_kind(assembly, driver.supply, "Battery")


def is_undersupplied(motor: Part, battery: Part) -> bool:
    """Whether even the full battery is below the motor's rated voltage."""
    rated_voltage = motor.spec_as(MotorSpec).rated_voltage_v
    voltages = battery.spec_as(BatterySpec).voltage_v
    return bool(rated_voltage and voltages and max(voltages) < rated_voltage)


def is_oversupplied(motor: Part, battery: Part) -> bool:
    rated_voltage = motor.spec_as(MotorSpec).rated_voltage_v
    nominal_voltage = battery.spec_as(BatterySpec).nominal_voltage
    return bool(rated_voltage and nominal_voltage and nominal_voltage > MOST_OVERVOLTAGE * rated_voltage)


def _named_if_of_kind(assembly: Assembly, name: str | None, kind: str) -> Placement | None:
    if name and assembly.placed[name].kind == kind:
        return assembly.placed[name]
    return None


def _wheel_outputs(design: Design) -> Iterator[tuple[str, Output]]:
    """Each with the name of its motor."""
    base = design.robot.wheeled_base
    if base is None or design.drivetrain is None:
        return
    mounts = {mount.name: mount for mount in design.drivetrain.wheel_mounts}
    for wheel in base.driven:
        mount = mounts[wheel.mount]
        if mount.motor:
            yield mount.motor.name, Output(wheel.joint, 1.0)
            continue
        for source in mount.driven_from:
            if source.motor and source.driveline.reduction:
                yield source.motor.name, Output(wheel.joint, source.driveline.reduction, 1 / len(mount.driven_from))
    for wheel in base.wheels:
        servo = design.assembly.placed[wheel.part].steering_motor
        if wheel.kingpin and servo:
            yield servo, Output(wheel.kingpin.joint, 1.0)


def _joint_outputs(design: Design) -> Iterator[tuple[str, Output]]:
    """Those of the hinges and slides that name a motor."""
    for joint in design.layout.joints:
        name = design.names.joints[joint.name]
        if not joint.motor or len(joint.motions) != 1 or name not in design.robot.actuator:
            continue
        travel = joint.properties.travel_per_turn
        if not joint.motions[0].slides:
            yield joint.motor, Output(name, 1.0)
        elif travel:
            yield joint.motor, Output(name, math.tau / travel)
