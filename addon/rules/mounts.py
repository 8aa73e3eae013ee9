"""Rules on what sits on a chassis's mounts."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.mobile.drivetrain import Drivetrain, WheelMount
from ..compiler.mobile.treads import measure_tread
from ..model.assembly import Placement, Socket
from ..model.chassis import CASTER_MOUNT, SHAFT
from ..model.findings import Finding, error, listed
from ..model.part_kinds import ROLLING_KINDS, WHEEL_KINDS

FILLED = "assembly.wheel_mounts_filled"
OFF_AXIS_SHARE = 0.01  # of the radius


def mounts_filled(design: Design) -> Iterator[Finding]:
    gear, chassis = design.drivetrain, design.assembly.root
    if gear is None:
        return
    for station in gear.wheel_mounts:
        yield from _station_faults(station, gear, chassis)
    optional = [station for station in gear.wheel_mounts if station.name in gear.type.optional]
    idle = [station.name for station in optional if not station.is_powered]
    if 0 < len(idle) < len(optional):
        message = f"Only one front wheel is driven. Give '{idle[0]}' a motor too, or remove the other one."
        yield error(FILLED, chassis, message)


def _station_faults(station: WheelMount, gear: Drivetrain, chassis: Placement) -> Iterator[Finding]:
    mount, motor, carried, wanted = station.name, station.motor, station.wheel, gear.type.wheel_kind
    if station.connector is None:
        message = f"A {gear.type.name} chassis needs a connector '{mount}'. Add it to '{chassis.part.ref}'."
        yield error(FILLED, chassis, message)
        return
    if mount in gear.type.steered and not station.connector.steering:
        message = f"'{mount}' steers, but states no kingpin. Add 'steering' to it in '{chassis.part.ref}'."
        yield error(FILLED, chassis, message)
    if motor and carried is None:
        remedy = f"Glue a {wanted} on {motor.name}.{SHAFT}."
        if SHAFT not in motor.part.connectors:
            remedy = f"Add a connector '{SHAFT}' to '{motor.part.ref}'."
        yield error(FILLED, motor, f"'{motor.name}' on '{mount}' turns nothing. {remedy}")
    elif carried is None:
        x, y, z = station.connector.frame[:3, 3]
        message = f"'{mount}', at ({x:g}, {y:g}, {z:g}), is empty. Glue a {wanted} on it"
        yield error(FILLED, chassis, message + (", or a Motor with one." if mount in gear.type.driven else "."))
    elif carried.kind != wanted:
        message = f"'{carried.name}' is a {carried.kind}, but '{mount}' takes a {wanted}. Swap it for one."
        yield error(FILLED, carried, message)
    motors = [each for each in (motor, *(seat.motor for seat in station.driven_from)) if each]
    if motors and mount not in (*gear.type.driven, *gear.type.optional):
        message = (
            f"A {gear.type.name} base does not drive '{mount}'. Remove '{motors[0].name}'; the wheel rolls freely."
        )
        yield error(FILLED, motors[0], message)
    elif len(motors) > 1:
        yield error(FILLED, motors[0], f"{listed([each.name for each in motors])} both turn '{mount}'. Remove one.")


def casters_mounted(design: Design) -> Iterator[Finding]:
    gear, chassis = design.drivetrain, design.assembly.root
    if gear is None:
        return
    mounts = [name for name in chassis.part.connectors if name.startswith(CASTER_MOUNT)]
    for mount in mounts:
        occupant = design.layout.occupant(Socket(chassis.name, mount))
        if occupant is None:
            yield error(FILLED, chassis, f"'{mount}' is empty. Glue a Caster on it.")
        elif occupant.kind != "Caster":
            message = f"'{occupant.name}' is a {occupant.kind}, but '{mount}' takes a Caster. Swap it for one."
            yield error(FILLED, occupant, message)
    if gear.type.needs_caster and not mounts and all(p.kind != "Caster" for p in design.assembly.placements):
        message = f"A {gear.type.name} base needs a Caster. Add a connector '{CASTER_MOUNT}' and glue one on."
        yield error(FILLED, chassis, message)


def gear_has_a_place(design: Design) -> Iterator[Finding]:
    """Every wheel, track, motor and caster does a job."""
    assembly, layout, gear = design.assembly, design.layout, design.drivetrain
    stations, seats = (gear.wheel_mounts, gear.motor_mounts) if gear else ((), ())
    busy = {part.name for station in stations for part in (station.motor, station.wheel) if part}
    busy |= {seat.motor.name for seat in seats if seat.motor}
    servos = {joint.motor for joint in assembly.joints} | {p.steering_motor for p in assembly.placements}
    for placement in assembly.placements:
        name, seat = placement.name, layout.seats.get(placement.name)
        if name in busy or (placement.kind == "Motor" and name in servos):
            continue
        rival = layout.occupant(seat) if seat else None
        if placement.kind in ROLLING_KINDS and rival and rival.kind == "Motor":
            message = f"'{name}' is beside its motor, on {seat}. Glue it on {rival.name}.{SHAFT}."
        elif placement.kind in ROLLING_KINDS:
            remedy = "Glue it on a free one, or on the shaft of a motor there" if gear else "Add a chassis"
            message = f"'{name}' is on no wheel mount. {remedy}."
        elif placement.kind == "Motor":
            message = f"'{name}' turns nothing. Glue it on a driven mount or a seat, or name it as a joint's motor."
        elif placement.kind == "Caster" and seat is None:
            message = f"'{name}' meets no connector. Glue it on a caster mount."
        else:
            continue
        yield error(FILLED, placement, message)


def wheel_on_axis(design: Design) -> Iterator[Finding]:
    for wheel in design.assembly.placements:
        if wheel.kind not in WHEEL_KINDS:
            continue
        tread = measure_tread(wheel.part)
        if not tread.radius:
            yield error("assembly.wheel_on_axis", wheel, f"'{wheel.name}' has no body to roll on. Give it one.")
        elif tread.off_axis > OFF_AXIS_SHARE * tread.radius:
            message = (
                f"The bodies of '{wheel.name}' are centred {tread.off_axis * 1000:.3g} mm off its axle. "
                "Move them onto the axle: the part's Y axis, or its mating connector."
            )
            yield error("assembly.wheel_on_axis", wheel, message)
        elif not tread.is_round:
            message = (
                f"'{wheel.name}' is not round about its axle. Turn its bodies so that the axle is the part's "
                "Y axis, or its mating connector."
            )
            yield error("assembly.wheel_on_axis", wheel, message)


def driveline_allowed(design: Design) -> Iterator[Finding]:
    gear = design.drivetrain
    if gear is None:
        return
    allowed = [*map(set, gear.type.drivelines), *({mount} for mount in gear.type.mounts)]
    for seat in gear.motor_mounts:
        if set(seat.driveline.turns) not in allowed:
            sets = " or ".join(f"({', '.join(group)})" for group in gear.type.drivelines) or "one wheel only"
            message = (
                f"The driveline at '{seat.name}' joins {listed(list(seat.driveline.turns))}, which a "
                f"{gear.type.name} base turns separately. One motor may turn {sets}."
            )
            yield error("assembly.driveline_allowed", seat.motor or design.assembly.root, message)
