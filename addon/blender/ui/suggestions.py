"""Which parts the browser suggests for a robot. The design is None while the scene has no robot that can be read."""

from functools import cache
from pathlib import Path

from ...compiler.design import Design
from ...compiler.mobile.drivetrain import Drivetrain
from ...files.text import read_text
from ...model.assembly import Socket
from ...model.chassis import LEG_MOUNT
from ...model.part_kinds import KINDS, ROLLING_KINDS, ROOT_KINDS
from ...model.part_specs import BatterySpec, MotorDriverSpec, MotorSpec
from ...model.spec import Spec
from ...native.library import starters
from ...native.program_syntax import parse_statements
from . import catalogue

_CASTER_KIND = "Caster"  # it has no spec of its own to be found by
_SIZED_KINDS = (*ROLLING_KINDS, _CASTER_KIND, "Component")


def _kinds_with(spec_type: type[Spec]) -> tuple[str, ...]:
    return tuple(name for name, kind in KINDS.items() if issubclass(kind.spec_type, spec_type))


def needed_kinds(design: Design | None) -> tuple[str, ...]:
    """The kinds that take the robot one step further: chassis, motors, wheels, caster, battery, driver."""
    if design is None:
        return ROOT_KINDS
    drivetrain = design.drivetrain
    if drivetrain is None:
        if design.assembly.joints:  # a mechanism, such as an arm, needs no chassis
            return ()
        return ROOT_KINDS
    if drivetrain.type.walks:
        return _kinds_for_leg_mounts(design, drivetrain)
    return _kinds_for_wheel_mounts(drivetrain) or _next_accessory(design, drivetrain)


def _kinds_for_leg_mounts(design: Design, drivetrain: Drivetrain) -> tuple[str, ...]:
    chassis = design.assembly.root
    for name in chassis.part.connectors:
        if name.startswith(LEG_MOUNT) and Socket(chassis.name, name) not in design.layout.occupants:
            return (drivetrain.type.wheel_kind,)
    return ()


def _kinds_for_wheel_mounts(drivetrain: Drivetrain) -> tuple[str, ...]:
    empty_mounts = [mount for mount in drivetrain.wheel_mounts if mount.wheel is None]
    if not empty_mounts:
        return ()
    for mount in empty_mounts:
        if mount.name in drivetrain.type.driven and not mount.is_powered:
            return (*_kinds_with(MotorSpec), drivetrain.type.wheel_kind)
    return (drivetrain.type.wheel_kind,)


def _next_accessory(design: Design, drivetrain: Drivetrain) -> tuple[str, ...]:
    placed_kinds = {placement.kind for placement in design.assembly.placements}
    if drivetrain.type.needs_caster and _CASTER_KIND not in placed_kinds:
        return (_CASTER_KIND,)
    for spec_type in (BatterySpec, MotorDriverSpec):
        kinds = _kinds_with(spec_type)
        if placed_kinds.isdisjoint(kinds):
            return kinds
    return ()


def suited_refs(design: Design | None) -> set[str]:
    """The parts of the starter that has this robot's chassis, which are known to fit it."""
    if design is None:
        return set()
    chassis = design.assembly.root.part
    if chassis.parameters:
        return _refs_for_a_plate(chassis.kind)
    for refs in _refs_of_each_starter():
        if chassis.ref in refs:
            return refs
    return set()


def _refs_for_a_plate(chassis_kind: str) -> set[str]:
    """Wheels and structure for a chassis of any size are of any size too. The rest is as in a starter of its type."""
    parts = catalogue.parts()
    refs = {ref for ref, part in parts.items() if part.parameters and part.kind in _SIZED_KINDS}
    for starter_refs in _refs_of_each_starter():
        kinds = {ref: parts[ref].kind for ref in starter_refs if ref in parts}
        if chassis_kind in kinds.values():
            return refs | {ref for ref, kind in kinds.items() if kind not in _SIZED_KINDS}
    return refs


@cache
def _refs_of_each_starter() -> list[set[str]]:
    return [_refs_in_program(path) for path in starters().values()]


def _refs_in_program(path: Path) -> set[str]:
    refs = set()
    for statement in parse_statements(read_text(path), path.name):
        arguments = statement.arguments.value
        if "ref" in arguments:
            refs.add(arguments["ref"].value)
    return refs
