"""Rules on motors, drivers and batteries."""

from collections import Counter
from collections.abc import Iterator

from ..compiler.design import Design
from ..model.assembly import Assembly, Placement
from ..model.findings import Finding, error, warning
from ..model.part_specs import BatterySpec, MotorDriverSpec, MotorSpec

HAS_DRIVER = "power.motor_has_driver"


def _of_kind(assembly: Assembly, name: str | None, kind: str) -> Placement | None:
    return assembly.placed[name] if name and assembly.placed[name].kind == kind else None


def motor_has_driver(design: Design) -> Iterator[Finding]:
    assembly = design.assembly
    has_electronics = any(placement.kind in ("Battery", "MotorDriver") for placement in assembly.placements)
    channels_used: Counter[str] = Counter()
    for motor in sorted((p for p in assembly.placements if p.kind == "Motor"), key=lambda motor: motor.name):
        driver = _of_kind(assembly, motor.command, "MotorDriver")
        if driver is None:
            if motor.command:
                message = f"The command of '{motor.name}' is '{motor.command}', which is no MotorDriver. Name one."
                yield error(HAS_DRIVER, motor, message)
            elif has_electronics:
                yield warning(HAS_DRIVER, motor, f"Nothing commands '{motor.name}'. Set its command to a MotorDriver.")
            continue
        if _of_kind(assembly, driver.supply, "Battery") is None:
            message = f"No battery feeds '{motor.name}'. Set the supply of '{driver.name}' to a Battery."
            yield warning(HAS_DRIVER, motor, message)
        channels_used[driver.name] += 1
        channels = driver.part.spec_as(MotorDriverSpec).channels
        if channels and channels_used[driver.name] > channels:
            message = f"All {channels} channels of '{driver.name}' are taken. Add a driver for '{motor.name}'."
            yield warning(HAS_DRIVER, motor, message)


def rated_voltage_in_supply(design: Design) -> Iterator[Finding]:
    assembly = design.assembly
    for motor in assembly.placements:
        driver = _of_kind(assembly, motor.command, "MotorDriver")
        battery = _of_kind(assembly, driver.supply, "Battery") if driver else None
        rated = motor.part.spec_as(MotorSpec).rated_voltage_v if motor.kind == "Motor" else None
        if battery and rated and (full := max(battery.part.spec_as(BatterySpec).voltage_v or [rated])) < rated:
            message = (
                f"'{motor.name}' is rated at {rated:g} V, but '{battery.name}' gives {full:g} V when full, so the "
                "real motor is slower and weaker than the simulated one. Use a higher voltage, or another motor."
            )
            yield warning("power.rated_voltage_in_supply", motor, message)
