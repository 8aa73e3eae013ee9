"""Rules on what sits on a chassis's mounts: wheels, tracks, casters and their motors."""

from collections.abc import Iterator

from ..compiler.design import Design
from ..compiler.mobile.drivetrain import Drivetrain, WheelMount
from ..compiler.mobile.treads import measure_tread
from ..compiler.servos import named_motors
from ..model.assembly import Placement, Socket
from ..model.chassis import CASTER_MOUNT, CHASSIS_TYPES, SHAFT, ChassisType, pair_of
from ..model.findings import Finding, a_or_an, error, listed
from ..model.part_kinds import ROLLING_KINDS, WHEEL_KINDS

MOUNTS_FILLED = "assembly.wheel_mounts_filled"
MAX_OFF_AXIS_SHARE = 0.01  # of a wheel's radius


def check_wheel_mounts_filled(design: Design) -> Iterator[Finding]:
    drivetrain = design.drivetrain
    if drivetrain is None:
        return
    for mount in drivetrain.wheel_mounts:
        is_further = mount.name not in CHASSIS_TYPES[drivetrain.type.name].mounts
        if is_further and mount.connector is None:
            yield _unpaired_mount_error(design, mount.name)
        else:
            yield from _wheel_mount_errors(mount, drivetrain.type, design.assembly.root)


def _unpaired_mount_error(design: Design, missing: str) -> Finding:
    (lone,) = set(pair_of(missing)) - {missing}
    owner = design.assembly.placed[design.layout.wheel_mount(lone).part]
    message = (
        f"'{lone}' of '{owner.name}' has no partner: further wheel mounts come in pairs. "
        f"Add a connector '{missing}' on the other side, or remove this one."
    )
    return error(MOUNTS_FILLED, owner, message)


def _wheel_mount_errors(mount: WheelMount, chassis_type: ChassisType, chassis: Placement) -> Iterator[Finding]:
    if mount.connector is None:
        message = (
            f"{a_or_an(chassis_type.name, capital=True)} chassis needs a connector '{mount.name}'. "
            f"Add it to '{chassis.part.ref}'."
        )
        yield error(MOUNTS_FILLED, chassis, message)
        return
    if mount.name in chassis_type.steered and not mount.connector.steering:
        message = f"'{mount.name}' steers, but states no kingpin. Add 'steering' to it in '{chassis.part.ref}'."
        yield error(MOUNTS_FILLED, chassis, message)

    wheel_kind = chassis_type.wheel_kind
    if mount.wheel:
        yield from _wrong_kind_error(mount.wheel, mount.name, wheel_kind)
    elif mount.motor:
        yield _bare_motor_error(mount.motor, mount.name, wheel_kind)
    else:
        x, y, z = mount.connector.frame[:3, 3]
        remedy = f"Glue {a_or_an(wheel_kind)} on it."
        if mount.name in chassis_type.driven:
            remedy = f"Glue {a_or_an(wheel_kind)} on it, or a Motor with one."
        yield error(MOUNTS_FILLED, chassis, f"'{mount.name}', at ({x:g}, {y:g}, {z:g}), is empty. {remedy}")

    yield from _surplus_motor_error(mount, chassis_type)


def _bare_motor_error(motor: Placement, mount: str, wheel_kind: str) -> Finding:
    if SHAFT in motor.part.connectors:
        remedy = f"Glue {a_or_an(wheel_kind)} on {motor.name}.{SHAFT}."
    else:
        remedy = f"Add a connector '{SHAFT}' to '{motor.part.ref}'."
    return error(MOUNTS_FILLED, motor, f"'{motor.name}' on '{mount}' turns nothing. {remedy}")


def _surplus_motor_error(mount: WheelMount, chassis_type: ChassisType) -> Iterator[Finding]:
    motors = [mount.motor] if mount.motor else []
    for motor_mount in mount.driven_from:
        if motor_mount.motor:
            motors.append(motor_mount.motor)

    if motors and not chassis_type.may_drive(mount.name):
        message = (
            f"{a_or_an(chassis_type.name, capital=True)} base does not drive '{mount.name}'. "
            f"Remove '{motors[0].name}'; the wheel rolls freely."
        )
        yield error(MOUNTS_FILLED, motors[0], message)
    elif len(motors) > 1:
        names = listed([motor.name for motor in motors])
        yield error(MOUNTS_FILLED, motors[0], f"{names} both turn '{mount.name}'. Remove one.")


def check_front_wheels_driven_together(design: Design) -> Iterator[Finding]:
    drivetrain = design.drivetrain
    if drivetrain is None:
        return
    optional = [mount for mount in drivetrain.wheel_mounts if mount.name in drivetrain.type.optional]
    unpowered = [mount for mount in optional if not mount.is_powered]
    if 0 < len(unpowered) < len(optional):
        message = f"Only one front wheel is driven. Give '{unpowered[0].name}' a motor too, or remove the other one."
        yield error(MOUNTS_FILLED, design.assembly.root, message)


def check_caster_mounts_filled(design: Design) -> Iterator[Finding]:
    if design.drivetrain is None:
        return
    chassis = design.assembly.root
    chassis_type = design.drivetrain.type
    mounts = [name for name in chassis.part.connectors if name.startswith(CASTER_MOUNT)]
    for mount in mounts:
        yield from unfilled_mount_error(design, mount, "Caster")

    has_caster = any(placement.kind == "Caster" for placement in design.assembly.placements)
    if chassis_type.needs_caster and not mounts and not has_caster:
        message = (
            f"{a_or_an(chassis_type.name, capital=True)} base needs a Caster. "
            f"Add a connector '{CASTER_MOUNT}' and glue one on."
        )
        yield error(MOUNTS_FILLED, chassis, message)


def unfilled_mount_error(design: Design, mount: str, kind: str) -> Iterator[Finding]:
    """An error unless this connector of the chassis holds a part of this kind."""
    chassis = design.assembly.root
    occupant = design.layout.occupant(Socket(chassis.name, mount))
    if occupant is None:
        yield error(MOUNTS_FILLED, chassis, f"'{mount}' is empty. Glue {a_or_an(kind)} on it.")
    else:
        yield from _wrong_kind_error(occupant, mount, kind)


def _wrong_kind_error(occupant: Placement, mount: str, kind: str) -> Iterator[Finding]:
    if occupant.kind != kind:
        message = (
            f"'{occupant.name}' is {a_or_an(occupant.kind)}, but '{mount}' takes {a_or_an(kind)}. Swap it for one."
        )
        yield error(MOUNTS_FILLED, occupant, message)


def check_drivetrain_parts_used(design: Design) -> Iterator[Finding]:
    """Every wheel, track, motor and caster does a job."""
    assembly = design.assembly
    mounted = _mounted_parts(design.drivetrain)
    servos = named_motors(assembly)

    for placement in assembly.placements:
        name = placement.name
        if name in mounted:
            continue
        if placement.kind in ROLLING_KINDS:
            yield error(MOUNTS_FILLED, placement, _unmounted_wheel_message(design, placement))
        elif placement.kind == "Motor" and name not in servos:
            message = (
                f"'{name}' turns nothing. Glue it on a driven wheel mount or on a connector with a driveline, "
                "glue a part on its shaft, or name it as a joint's motor."
            )
            yield error(MOUNTS_FILLED, placement, message)
        elif placement.kind == "Caster" and name not in design.layout.seats:
            yield error(MOUNTS_FILLED, placement, f"'{name}' meets no connector. Glue it on a caster mount.")


def _mounted_parts(drivetrain: Drivetrain | None) -> set[str]:
    """The names of the wheels and motors that are in the drivetrain."""
    if drivetrain is None:
        return set()
    parts = [mount.motor for mount in drivetrain.motor_mounts]
    for mount in drivetrain.wheel_mounts:
        parts += [mount.motor, mount.wheel]
    return {part.name for part in parts if part}


def _unmounted_wheel_message(design: Design, wheel: Placement) -> str:
    socket = design.layout.seats.get(wheel.name)
    occupant = design.layout.occupant(socket) if socket else None
    if occupant and occupant.kind == "Motor":
        return f"'{wheel.name}' is beside its motor, on {socket}. Glue it on {occupant.name}.{SHAFT}."
    if design.drivetrain is None:
        return f"'{wheel.name}' is on no wheel mount. Add a chassis."
    mount = design.layout.seats.get(socket.part, socket) if socket and socket.connector == SHAFT else socket
    chassis_type = design.drivetrain.type
    if mount and pair_of(mount.connector) and mount.connector not in chassis_type.mounts:
        return (
            f"'{wheel.name}' is on '{mount.connector}', which {a_or_an(chassis_type.name)} base does not have. "
            "Only a Diff_drive takes further pairs of wheels."
        )
    return f"'{wheel.name}' is on no wheel mount. Glue it on a free one, or on the shaft of a motor there."


def check_wheel_on_axis(design: Design) -> Iterator[Finding]:
    rule = "assembly.wheel_on_axis"
    for wheel in design.assembly.placements:
        if wheel.kind not in WHEEL_KINDS:
            continue
        tread = measure_tread(wheel.part)
        if not tread.radius:
            yield error(rule, wheel, f"'{wheel.name}' has no body to roll on. Give it one.")
        elif tread.off_axis > MAX_OFF_AXIS_SHARE * tread.radius:
            message = (
                f"The bodies of '{wheel.name}' are centred {tread.off_axis * 1000:.3g} mm off its axle. "
                "Move them onto the axle: the part's Y axis, or its mating connector."
            )
            yield error(rule, wheel, message)
        elif not tread.is_round:
            message = (
                f"'{wheel.name}' is not round about its axle. Turn its bodies so that the axle is the part's "
                "Y axis, or its mating connector."
            )
            yield error(rule, wheel, message)


def check_driveline_allowed(design: Design) -> Iterator[Finding]:
    if design.drivetrain is None:
        return
    chassis_type = design.drivetrain.type
    for motor_mount in design.drivetrain.motor_mounts:
        turned = motor_mount.driveline.turns
        if chassis_type.may_share_a_motor(turned):
            continue
        choices = " or ".join(f"({', '.join(mounts)})" for mounts in chassis_type.drivelines)
        message = (
            f"The driveline at '{motor_mount.name}' joins {listed(list(turned))}, which a "
            f"{chassis_type.name} base turns separately. One motor may turn {choices or 'one wheel only'}."
        )
        yield error("assembly.driveline_allowed", motor_mount.motor or design.assembly.root, message)
