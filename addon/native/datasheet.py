"""A part file from what a datasheet says: its figures, its mass and its outer size, each as it was typed."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..model.errors import InputError
from ..model.fields import Number, Several, Text
from ..model.format import FORMAT
from ..model.part_kinds import KINDS, SENSOR_KINDS
from ..model.spec import COMMON_FIELDS, SpecField
from ..model.units import MASS, PLAIN, SIZE, UNITS_FOR, Units
from .stand_ins import stand_in, volume_of

DATASHEET_KINDS = ("Motor", "Battery", "MotorDriver", *SENSOR_KINDS)

Values = dict[str, Any]  # in a part file's units, by entry

_DENSITY_KG_M3 = (20, 20_000)  # from an all but empty case to solid tungsten
_ENERGY_WH_PER_KG = (2, 1000)  # lead-acid holds about 35, and the best lithium cells 300
# Stall torque times no-load speed, over the watts at stall. It is 1 without losses, and makers exaggerate.
_MOTOR_YIELD = (0.005, 5)
_WHOLE_CELLS_WITHIN = 0.035  # makers call one lithium cell 3.6 V or 3.7 V
_LEAST_CAPACITY_AH = 0.03  # a smaller one is surely in Ah
_CELL_COUNT = re.compile(r"([1-9]\d?)\s*s(\d+p)?", re.IGNORECASE | re.ASCII)


class Cell(NamedTuple):
    """The volts of one cell."""

    empty: float
    nominal: float
    full: float


CELLS = {
    "LiPo": Cell(3.3, 3.7, 4.2),
    "Li-ion": Cell(3.0, 3.6, 4.2),
    "LiFePO4": Cell(2.8, 3.2, 3.6),
    "NiMH": Cell(1.0, 1.2, 1.4),
    "Lead-acid": Cell(1.8, 2.0, 2.15),
}


@dataclass(frozen=True)
class Entry:
    """One line of the form."""

    label: str
    units: Units | None  # None for text
    is_required: bool = False
    hint: str = ""  # what to type, where the unit does not say it
    counts: tuple[int, ...] = (1,)  # how many numbers it may have
    field: SpecField | None = None  # the figure that it states
    reader: Callable[[str, Values], Any] | None = None  # if it depends on other entries

    def read(self, text: str, earlier: Values) -> Any:
        if self.reader:
            return self.reader(text, earlier)
        if self.units is None:
            return text
        if self.counts == (1,):
            return self.units.read(text)
        numbers = self.units.read_several(text)
        if len(numbers) not in self.counts:
            raise InputError(f"Type it as {self.hint}.")
        return numbers


def _read_pack_voltage(text: str, earlier: Values) -> list[float]:
    """Empty and full, from those two, from the nominal voltage, or from a count of cells such as 3S."""
    chemistry = earlier["chemistry"]
    cell = CELLS[chemistry]
    if count := _CELL_COUNT.fullmatch(text):
        cells = int(count[1])
    else:
        volts = UNITS_FOR["V"].read_several(text)
        if len(volts) > 1:
            return sorted(volts)
        cells = round(volts[0] / cell.nominal)
        if not cells or not math.isclose(cells * cell.nominal, volts[0], rel_tol=_WHOLE_CELLS_WITHIN):
            raise InputError(
                f"{volts[0]:g} V is no whole number of {chemistry} cells of {cell.nominal:g} V. "
                "Check the Chemistry, or type the cells, as 3S, or empty to full, as 9.9 to 12.6."
            )
    return [round(cells * cell.empty, 2), round(cells * cell.full, 2)]


def _read_capacity(text: str, earlier: Values) -> float:
    factors = dict(UNITS_FOR["A h"].factors)
    if "voltage_v" in earlier:
        factors["Wh"] = 2 / sum(earlier["voltage_v"])  # the runtime takes the voltage halfway to empty
    capacity = Units(factors).read(text)
    if capacity < _LEAST_CAPACITY_AH:
        raise InputError(f"{UNITS_FOR['A h'].show(capacity)} would run no robot. Type its unit, as in 2.2 Ah.")
    return capacity


def _read_samples(text: str, earlier: Values) -> int:
    """A lidar's datasheet may give the angle between two rays instead, or the samples in a second."""
    sweep = earlier.get("fov_rad", math.tau)
    factors = {"": 1.0}
    if "rate_hz" in earlier:
        factors |= {unit: UNITS_FOR["Hz"].factors[unit] / earlier["rate_hz"] for unit in ("Hz", "kHz")}
    samples = round(Units(factors, {"°": math.degrees(sweep)}).read(text))
    has_ray_at_each_end = not math.isclose(sweep, math.tau, rel_tol=1e-3) and re.search("°|deg", text.lower())
    return samples + 1 if has_ray_at_each_end else samples


# Where a datasheet says it otherwise than a part file does, or the part is of no use without it.
_CHANGES: dict[str, dict[str, Any]] = {
    "stall_torque_nm": {"is_required": True},
    "no_load_speed_rad_s": {"is_required": True},
    "voltage_v": {"label": "Voltage", "is_required": True, "hint": "11.1, or 3S", "reader": _read_pack_voltage},
    "capacity_ah": {"reader": _read_capacity},
    "range_m": {"hint": "least to most"},
    "pixels": {"hint": "width x height"},
    "fov_rad": {"label": "Horizontal Field"},
    "samples": {"hint": "in one sweep, or ° or kHz", "reader": _read_samples},
}
_NOT_ON_A_DATASHEET = ("topic",)
_NOT_OF_ITS_KIND = {"Motor": "power_w", "Battery": "power_w"}
_SIZE_HINTS = {"Motor": "diameter x length", "Lidar": "diameter x height"}


def entries_of(kind: str) -> dict[str, Entry]:
    """In the order of the form."""
    entries = {
        "mass": Entry("Mass", MASS, True),
        "size": Entry("Size", SIZE, True, _SIZE_HINTS.get(kind, "forward x sideways x up"), counts=(2, 3)),
    }
    for name, field in KINDS[kind].spec_type.fields().items():
        if field.label and name not in (*_NOT_ON_A_DATASHEET, _NOT_OF_ITS_KIND.get(kind)):
            entries[name] = replace(_entry_for(field), **_CHANGES.get(name, {}))
    if kind == "Motor":
        entries["shaft"] = Entry("Shaft Length", SIZE, hint="20")
    if kind == "Lidar":
        entries["beam_height"] = Entry("Beam Height", SIZE, hint="¾ of its height")
    return dict(sorted(entries.items(), key=lambda item: item[0] in COMMON_FIELDS))


def _entry_for(field: SpecField) -> Entry:
    if isinstance(field.type, Text):
        return Entry(field.label, None, field=field)
    number, counts = (field.type.item, field.type.counts) if isinstance(field.type, Several) else (field.type, (1,))
    assert isinstance(number, Number)
    return Entry(field.label, UNITS_FOR.get(number.unit, PLAIN), field.is_required, counts=counts, field=field)


class Datasheet:
    """What was typed for a part of one kind. `problems` says what is wrong with it, by entry."""

    def __init__(self, kind: str, typed: Mapping[str, str], chemistry: str = "LiPo") -> None:
        self.kind = kind
        self.entries = entries_of(kind)
        self.values: Values = {"chemistry": chemistry}
        self.problems: dict[str, str] = {}
        self._typed = {name: typed.get(name, "").strip() for name in self.entries}
        for name in sorted(self.entries, key=lambda name: self.entries[name].reader is not None):
            if self._typed[name]:
                self._read(name)
        self._check_together()

    def _read(self, name: str) -> None:
        entry = self.entries[name]
        try:
            value = entry.read(self._typed[name], self.values)
            _require_in_range(entry, value)
        except InputError as problem:
            self.problems[name] = str(problem)
        else:
            self.values[name] = value

    def _check_together(self) -> None:
        values = self.values
        if "mass" in values and "size" in values:
            density = values["mass"] / volume_of(values["size"])
            if not _DENSITY_KG_M3[0] <= density <= _DENSITY_KG_M3[1]:
                self.problems["size"] = (
                    f"{MASS.show(values['mass'])} in this size is {density:.3g} kg/m³. Check the units of both."
                )
        self._check_energy()
        self._check_stall_power()
        if "size" in values and values.get("beam_height", 0) > values["size"][-1]:
            self.problems["beam_height"] = "It is above the lidar's top. Measure it from the underside."
        if "range_m" in values and values["range_m"][0] >= values["range_m"][1]:
            self.problems["range_m"] = "Type the least first, and then the most."

    def _check_energy(self) -> None:
        """A capacity in Ah that is read as mAh would make the runtime a thousand times too short."""
        values = self.values
        if not {"mass", "voltage_v", "capacity_ah"} <= values.keys():
            return
        energy = values["capacity_ah"] * sum(values["voltage_v"]) / 2 / values["mass"]
        if not _ENERGY_WH_PER_KG[0] <= energy <= _ENERGY_WH_PER_KG[1]:
            self.problems["capacity_ah"] = (
                f"{UNITS_FOR['A h'].show(values['capacity_ah'])} in {MASS.show(values['mass'])} is "
                f"{energy:.3g} Wh/kg, which no battery holds. Type its unit, as in 2.2 Ah."
            )

    def _check_stall_power(self) -> None:
        keys = ("stall_torque_nm", "no_load_speed_rad_s", "rated_voltage_v", "stall_current_a")
        if not all(self.values.get(key) for key in keys):
            return
        torque, speed, voltage, current = (self.values[key] for key in keys)
        if not _MOTOR_YIELD[0] <= torque * speed / (voltage * current) <= _MOTOR_YIELD[1]:
            self.problems["stall_current_a"] = (
                f"{current:g} A at {voltage:g} V does not suit {UNITS_FOR['N m'].show(torque)} and "
                f"{UNITS_FOR['rad/s'].show(speed)}. Check their units, and type one as in 700 mA."
            )

    def part_file(self) -> dict[str, Any]:
        """Raises for the first entry that is wrong, and for those that are missing."""
        for name, problem in self.problems.items():
            raise InputError(f"{self.entries[name].label}: {problem}")
        missing = [entry.label for name, entry in self.entries.items() if entry.is_required and not self._typed[name]]
        if missing:
            raise InputError(f"Type its {', '.join(missing)}.")

        figures = {name: self.values[name] for name, entry in self.entries.items() if entry.field and self._typed[name]}
        if "/60" in self._typed.get("no_load_speed_rad_s", "").replace(" ", ""):  # only a servo's speed is given so
            figures["servo"] = True
        spec = KINDS[self.kind].spec_type.from_data(figures, "The datasheet", self.kind)
        # It has no description, so the bill of materials gives the figures that it has then.
        heading = {"format": FORMAT, "kind": self.kind, "mass_kg": self.values["mass"]}
        return heading | spec.to_data() | stand_in(self.kind, self.values)


def _require_in_range(entry: Entry, value: Any) -> None:
    """A field would say it in a part file's unit, which is not the one that was typed."""
    if entry.units is None:
        return
    limits = entry.field.type if entry.field else Number(above=0)
    if isinstance(limits, Several):
        limits = limits.item
    assert isinstance(limits, Number)
    for number in value if isinstance(value, list) else [value]:
        if number == 0 and not limits.allows_zero:
            raise InputError("It cannot be zero.")
        if limits.least is not None and number < limits.least:
            raise InputError(f"It must be at least {entry.units.show(limits.least)}.")
        if limits.below is not None and number >= limits.below:
            raise InputError(f"It must be below {entry.units.show(limits.below)}.")
        if limits.whole and number != int(number):
            raise InputError("It must be a whole number.")
