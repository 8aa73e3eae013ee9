"""Find the library's motors and batteries with which a design would meet all its goals.

Each choice is compiled and checked, so what is offered is what the report says once it is swapped in.
"""

from dataclasses import asdict, replace
from typing import NamedTuple

from ..compiler.circuit import consumers_of, is_oversupplied, is_undersupplied, placements_of_kind
from ..compiler.design import Design, compile_design
from ..model.assembly import Assembly
from ..model.errors import InputError
from ..model.features import Claims
from ..model.findings import Finding, Omission, PairFinding
from ..model.options import Options
from ..model.part import Part
from ..model.part_specs import MotorSpec
from ..native.library import Library
from ..rules import check_design
from .goals import Verdict, judge, unjudged
from .report import Report, has_errors, make_report

MOST_SWAPS = 8
_MOST_CHECKED = 24  # of the choices that meet the goals; each takes a search for clashes


class _Choice(NamedTuple):
    """None keeps what the robot has."""

    motor: Part | None
    battery: Part | None


class _Attempt(NamedTuple):
    """The design with a choice swapped in."""

    parts: dict[str, Part]  # by the placement that each replaces
    design: Design
    verdicts: list[Verdict]


class _Flaws(NamedTuple):
    """What a choice brings that the design does not have, the worst first."""

    clashes: bool
    warns: bool


def add_goals(report: Report, design: Design, options: Options) -> None:
    """Put the verdicts in the report. If one is not met, warn of it, and list the swaps that meet all."""
    verdicts = judge(design, report)
    if not verdicts:
        return
    report["goals"] = [verdict.entry() for verdict in verdicts]
    report["omissions"] += map(asdict, unjudged(design, report))
    unmet = [verdict for verdict in verdicts if not verdict.is_met]
    report["findings"] += [asdict(verdict.warning()) for verdict in unmet]
    if unmet and not has_errors(report):
        search = _Search(design, report, options)
        report["swaps"] = search.swaps()
        report["omissions"] += map(asdict, search.omissions)


class _Search:
    """The motors that it swaps are those of the wheels; or, of a fixed arm, those that limit its payload."""

    def __init__(self, design: Design, report: Report, options: Options) -> None:
        self._assembly = design.assembly
        self._library = Library([*design.assembly.libraries, *options.libraries])
        # A decomposition takes seconds, and changes no figure.
        self._options = replace(options, collision="hull") if options.collision == "convex" else options
        self._known_findings = set(map(_identity, _findings_of(design)))
        self.omissions: list[Omission] = []

        base = design.robot.wheeled_base
        wheel_joints = {wheel.joint for wheel in base.driven} if base else set()
        self._wheel_motors = [motor for motor in consumers_of(design) if motor.turns_any(wheel_joints)]
        self._motors = [motor.placement.name for motor in self._wheel_motors] or _weak_arm_motors(design, report)
        self._batteries = []
        if self._wheel_motors:
            self._batteries = [battery.name for battery in placements_of_kind(design.assembly, "Battery")]

    def swaps(self) -> list[Report]:
        """Those without a warning come first and those that clash last; then one kind of part, and the lighter."""
        swaps: list[tuple[_Flaws, Report]] = []
        settled: set[Part | None] = set()  # the parts that are enough alone, and the motors that are too slow
        for choice in self._choices():
            if settled.intersection(filter(None, choice)) or not self._voltages_suit(choice):
                continue
            attempt = self._attempt(choice)
            if any(verdict.goal == "speed" and not verdict.is_met for verdict in attempt.verdicts):
                settled.add(choice.motor)
            if not all(verdict.is_met for verdict in attempt.verdicts):
                continue
            findings = _findings_of(attempt.design)
            new_findings = [each for each in findings if _identity(each) not in self._known_findings]
            if any(finding.is_error or finding.rule == "power.rated_voltage_in_supply" for finding in new_findings):
                continue
            clashes = any(finding.rule == "clearance.clash" for finding in new_findings)
            swaps.append((_Flaws(clashes, bool(new_findings)), _entry(choice, attempt, new_findings)))
            if None in choice:
                settled.update(choice)
            if len(swaps) == _MOST_CHECKED or sum(not flaws.warns for flaws, _ in swaps) == MOST_SWAPS:
                break
        return [entry for _, entry in sorted(swaps, key=lambda swap: swap[0])[:MOST_SWAPS]]

    def _attempt(self, choice: _Choice) -> _Attempt:
        """Once one joint of an arm is stronger, the next may limit it, and gets the same motor."""
        parts = self._parts_of(choice)
        while True:
            design = compile_design(_with_parts(self._assembly, parts), self._options)
            report = make_report(design, "", [], [], with_clearance=False)
            further = [name for name in _weak_arm_motors(design, report) if name not in parts]
            if not further or choice.motor is None:
                return _Attempt(parts, design, judge(design, report))
            parts |= dict.fromkeys(further, choice.motor)

    def _choices(self) -> list[_Choice]:
        motors = self._others("Motor", self._motors)
        if self._wheel_motors:
            motors = [motor for motor in motors if not motor.spec_as(MotorSpec).servo]
        else:
            weakest = min((_stall_torque(self._assembly.placed[name].part) for name in self._motors), default=0.0)
            motors = [motor for motor in motors if _stall_torque(motor) > weakest]
        batteries = self._others("Battery", self._batteries)
        choices = [_Choice(motor, battery) for motor in (None, *motors) for battery in (None, *batteries)]
        return sorted(choices[1:], key=lambda choice: (None not in choice, self._added_mass(choice)))

    def _added_mass(self, choice: _Choice) -> float:
        """By the masses that the parts state, which is near enough to order them."""
        added = 0.0
        for name, part in self._parts_of(choice).items():
            added += (part.mass or 0) - (self._assembly.placed[name].part.mass or 0)
        return added

    def _others(self, kind: str, names: list[str]) -> list[Part]:
        """The library's parts of a kind, but for the one that those placements are already."""
        if not names:
            return []
        present = [self._assembly.placed[name].part for name in names]
        others = []
        for ref in self._library.refs_that_mention(kind):
            try:
                part = self._library.part(ref)
            except InputError as problem:
                self.omissions.append(Omission(ref, "a swap for this part", str(problem)))
                continue
            if part.kind == kind and any((each.ref, each.spec) != (ref, part.spec) for each in present):
                others.append(part)
        return others

    def _parts_of(self, choice: _Choice) -> dict[str, Part]:
        """By the placement that each replaces."""
        parts: dict[str, Part] = {}
        if choice.motor:
            parts |= dict.fromkeys(self._motors, choice.motor)
        if choice.battery:
            parts |= dict.fromkeys(self._batteries, choice.battery)
        return parts

    def _voltages_suit(self, choice: _Choice) -> bool:
        """At another voltage, a real motor would not give the figures that the goals are judged by."""
        for wired in self._wheel_motors:
            if wired.battery is None:
                continue
            motor = choice.motor or wired.placement.part
            battery = choice.battery or wired.battery.part
            if is_undersupplied(motor, battery) or is_oversupplied(motor, battery):
                return False
        return True


def _weak_arm_motors(design: Design, report: Report) -> list[str]:
    """Those of the joints that keep a fixed arm's payload below its goal."""
    goal = design.assembly.goals.payload
    if design.drivetrain or not goal:
        return []
    joints = {arm["limited_by"] for arm in report.get("arms", ()) if arm.get("payload_kg", goal) < goal}
    return [motor.placement.name for motor in consumers_of(design) if motor.turns_any(joints)]


def _stall_torque(motor: Part) -> float:
    return motor.spec_as(MotorSpec).stall_torque_nm or 0.0


def _with_parts(assembly: Assembly, parts: dict[str, Part]) -> Assembly:
    placements = []
    for placement in assembly.placements:
        placements.append(replace(placement, part=parts.get(placement.name, placement.part)))
    return replace(assembly, placements=tuple(placements))


def _findings_of(design: Design) -> list[Finding]:
    """What is glued on a new part follows it, so it does not matter where a scene shows that now."""
    return [finding for finding in check_design(design, "", Claims()) if finding.rule != "assembly.placed_as_shown"]


def _identity(finding: Finding) -> tuple[str, frozenset[str]]:
    """A part that clashes already may run into another."""
    other = [finding.other] if isinstance(finding, PairFinding) else []
    return finding.rule, frozenset([finding.subject, *other])


def _entry(choice: _Choice, attempt: _Attempt, new_findings: list[Finding]) -> Report:
    return {
        **{kind: part.ref for kind, part in choice._asdict().items() if part},
        "refs": {name: part.ref for name, part in attempt.parts.items()},
        "mass_kg": float(f"{attempt.design.robot.inertia.mass:.6g}"),
        "reached": {verdict.goal: verdict.entry()["reached"] for verdict in attempt.verdicts},
        "warnings": [finding.message for finding in new_findings],
    }
