"""Rules on motors, drivers and batteries."""

from collections import Counter
from collections.abc import Iterator

from ..compiler.circuit import battery_of, driver_of, is_oversupplied, is_undersupplied, placements_of_kind
from ..compiler.design import Design
from ..compiler.servos import is_servo
from ..model.assembly import Assembly, Placement
from ..model.findings import Finding, error, warning
from ..model.part_specs import BatterySpec, MotorDriverSpec, MotorSpec

HAS_DRIVER = "power.motor_has_driver"


def check_motor_has_driver(design: Design) -> Iterator[Finding]:
    assembly = design.assembly
    has_electronics = any(placement.kind in ("Battery", "MotorDriver") for placement in assembly.placements)
    channels_used: Counter[str] = Counter()
    for motor in sorted(placements_of_kind(assembly, "Motor"), key=lambda motor: motor.name):
        driver = driver_of(motor, assembly)
        if driver:
            channels_used[driver.name] += 1
            yield from _driver_warnings(motor, driver, channels_used[driver.name], assembly)
        elif motor.command:
            message = f"The command of '{motor.name}' is '{motor.command}', which is not a MotorDriver. Name one."
            yield error(HAS_DRIVER, motor, message)
        elif has_electronics and not is_servo(design.layout, motor.name):
            yield warning(HAS_DRIVER, motor, f"Nothing commands '{motor.name}'. Set its command to a MotorDriver.")


def _driver_warnings(motor: Placement, driver: Placement, channel: int, assembly: Assembly) -> Iterator[Finding]:
    """The driver needs a battery, and the channel that this motor takes. Channels count from 1."""
    if battery_of(driver, assembly) is None:
        message = f"No battery feeds '{motor.name}'. Set the supply of '{driver.name}' to a Battery."
        yield warning(HAS_DRIVER, motor, message)
    channels = driver.part.spec_as(MotorDriverSpec).channels
    if channels and channel > channels:
        message = f"All {channels} channels of '{driver.name}' are taken. Add a driver for '{motor.name}'."
        yield warning(HAS_DRIVER, motor, message)


def check_rated_voltage_in_supply(design: Design) -> Iterator[Finding]:
    # As in a model car, a steering servo is fed by a regulator in the drive's electronics.
    regulated = {placement.steering_motor for placement in design.assembly.placements}
    for motor in placements_of_kind(design.assembly, "Motor"):
        driver = driver_of(motor, design.assembly)
        battery = battery_of(driver, design.assembly) if driver else None
        if battery is None:
            continue
        rated_voltage = motor.part.spec_as(MotorSpec).rated_voltage_v
        battery_voltages = battery.part.spec_as(BatterySpec).voltage_v
        if not rated_voltage or not battery_voltages:
            continue
        full_voltage = max(battery_voltages)
        if is_undersupplied(motor.part, battery.part):
            message = (
                f"'{motor.name}' is rated at {rated_voltage:g} V, but '{battery.name}' gives {full_voltage:g} V when "
                "full, so the real motor is slower and weaker than the simulated one. "
                "Use a higher voltage, or another motor."
            )
            yield warning("power.rated_voltage_in_supply", motor, message)
        elif is_oversupplied(motor.part, battery.part) and motor.name not in regulated:
            message = (
                f"'{motor.name}' is rated at {rated_voltage:g} V, but '{battery.name}' gives {full_voltage:g} V when "
                "full, so the real motor is faster than the simulated one, and may burn out. "
                "Use a lower voltage, or another motor."
            )
            yield warning("power.rated_voltage_in_supply", motor, message)


def check_servo_voltage(design: Design) -> Iterator[Finding]:
    """A servo needs no driver. A regulator is taken to lower a battery's voltage for it, but not to raise it."""
    assembly = design.assembly
    batteries = placements_of_kind(assembly, "Battery")
    for motor in placements_of_kind(assembly, "Motor"):
        if motor.command or not is_servo(design.layout, motor.name):
            continue
        if batteries and all(is_undersupplied(motor.part, battery.part) for battery in batteries):
            message = (
                f"'{motor.name}' is rated at {motor.part.spec_as(MotorSpec).rated_voltage_v:g} V, which no battery "
                "gives even when full, so the real motor is slower and weaker than the simulated one. "
                "Use a higher voltage, or another motor."
            )
            yield warning("power.rated_voltage_in_supply", motor, message)


def check_driver_carries_stall(design: Design) -> Iterator[Finding]:
    for motor in placements_of_kind(design.assembly, "Motor"):
        driver = driver_of(motor, design.assembly)
        if driver is None:
            continue
        stall_current = motor.part.spec_as(MotorSpec).stall_current_a
        max_current = driver.part.spec_as(MotorDriverSpec).max_current_a
        if stall_current and max_current and stall_current > max_current:
            message = (
                f"'{motor.name}' draws {stall_current:g} A when stalled, but a channel of '{driver.name}' carries "
                f"{max_current:g} A, so a hard start or a blocked shaft may burn it out. "
                "Use a stronger driver, or limit its current."
            )
            yield warning("power.driver_carries_stall", motor, message)
