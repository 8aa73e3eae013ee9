"""The units that datasheets use, and numbers that are typed with them, such as "21 kg·cm" or "37 x 68 mm"."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from .errors import InputError
from .fields import LARGEST_NUMBER

MM_PER_M = 1000

_STANDARD_GRAVITY = 9.80665  # m/s², which defines the kilogram-force and the pound-force
_INCH_M = 0.0254
_POUND_KG = 0.45359237
_POUND_INCH_NM = _POUND_KG * _STANDARD_GRAVITY * _INCH_M
_OUNCES_PER_POUND = 16
_DIGITS = 9  # significant ones that are kept, so that 150 mA is stored as 0.15

# The 60 of a servo's "s/60°" belongs to the unit.
_NUMBER = re.compile(r"((?<![/\d])(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?)", re.ASCII)
_SEPARATOR = re.compile(r"(x|×|\*|-|–|~|to|by)\s*$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_PUNCTUATION = re.compile(r"[\s·⋅•.*/-]")
_SPELLINGS = {"kgf": "kg", "gf": "g", "ozf": "oz", "lbf": "lb", "lbs": "lb", "sec": "s", "degrees": "°", "deg": "°"}


@dataclass(frozen=True)
class Units:
    """The units of one quantity. The first is that of a number which is typed without one."""

    factors: Mapping[str, float]  # what one of each is in a part file's unit
    inverse: Mapping[str, float] = field(default_factory=dict)  # these are divided by the number, as a time is

    @property
    def usual(self) -> str:
        return next(iter(self.factors))

    @property
    def names(self) -> list[str]:
        return [name for name in (*self.factors, *self.inverse) if name]

    def show(self, value: float) -> str:
        return f"{value / self.factors[self.usual]:.5g} {self.usual}".strip()

    def read(self, text: str) -> float:
        numbers = self.read_several(text)
        if len(numbers) != 1:
            raise InputError(f"'{text}' is more than one number. Type only one.")
        return numbers[0]

    def read_several(self, text: str) -> list[float]:
        """The numbers of a size or a range. One without a unit has that of the last."""
        before, *pieces = _NUMBER.split(text.lower().replace("/ ", "/"))
        if before.strip() or not pieces:
            raise InputError(f"'{text}' does not start with a number. Type one, without a sign.")
        numbers, units = pieces[0::2], pieces[1::2]
        if not all(map(_SEPARATOR.search, units[:-1])):
            raise InputError(f"'{text}' cannot be read. Write a number as 2200, a size as 37 x 68, a range as 1 to 8.")
        units = [*(_SEPARATOR.sub("", unit).strip() for unit in units[:-1]), units[-1].strip()]
        values = []
        for number, unit in zip(numbers, units, strict=True):
            value = self._convert(_as_float(number), unit or units[-1] or self.usual)
            if value > LARGEST_NUMBER:
                raise InputError(f"'{text}' is out of range. Check its digits.")
            values.append(float(f"{value:.{_DIGITS}g}"))
        return values

    def _convert(self, number: float, unit: str) -> float:
        for name, factor in self.factors.items():
            if _plain(name) == _plain(unit):
                return number * factor
        for name, factor in self.inverse.items():
            if _plain(name) == _plain(unit):
                return factor / number if number else math.inf
        remedy = f"Use {', '.join(self.names)}" if self.names else "Type only the number"
        raise InputError(f"'{unit}' is no unit of it. {remedy}.")


def _as_float(number: str) -> float:
    if _THOUSANDS.fullmatch(number):
        raise InputError(f"'{number}' may be {number.replace(',', '')} or {number.replace(',', '.')}. Type which.")
    return float(number.replace(",", "."))


def _plain(unit: str) -> str:
    """Makers write one unit as kg·cm, kgf.cm, Kg-cm and even kg/cm."""
    unit = _PUNCTUATION.sub("", unit.lower())
    for spelling, plain in _SPELLINGS.items():
        unit = unit.replace(spelling, plain)
    return unit


PLAIN = Units({"": 1})
MASS = Units({"g": 0.001, "kg": 1, "oz": _POUND_KG / _OUNCES_PER_POUND, "lb": _POUND_KG})
SIZE = Units({"mm": 0.001, "cm": 0.01, "m": 1, "in": _INCH_M, '"': _INCH_M})
_TORQUE = {
    "kg·cm": _STANDARD_GRAVITY / 100,
    "kg·mm": _STANDARD_GRAVITY / 1000,
    "g·cm": _STANDARD_GRAVITY / 100_000,
    "N·m": 1,
    "N·cm": 0.01,
    "mN·m": 0.001,
    "oz·in": _POUND_INCH_NM / _OUNCES_PER_POUND,
    "lb·in": _POUND_INCH_NM,
    "lb·ft": 12 * _POUND_INCH_NM,
}
_RPM = math.tau / 60

# By the unit of a part file.
UNITS_FOR = {
    "N m": Units(_TORQUE),
    "rad/s": Units({"rpm": _RPM, "r/min": _RPM, "rad/s": 1, "°/s": math.radians(1)}, {"s/60°": math.radians(60)}),
    "V": Units({"V": 1, "VDC": 1}),
    "A": Units({"A": 1, "mA": 0.001}),
    "A h": Units({"mAh": 0.001, "Ah": 1}),
    "W": Units({"W": 1, "mW": 0.001}),
    "Hz": Units({"Hz": 1, "kHz": 1000, "fps": 1, "rpm": 1 / 60}),
    "m": Units({"m": 1, **SIZE.factors, "ft": 12 * _INCH_M}),
    "rad": Units({"°": math.radians(1), "rad": 1}),
    "": PLAIN,
}
