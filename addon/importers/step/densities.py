"""The densities that a STEP file states for its parts."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...model.findings import listed
from .entities import StepText, text_of
from .products import Product

LIGHTEST = 5.0  # kg/m3: lighter than any foam
HEAVIEST = 23000.0  # kg/m3: heavier than osmium

_PREFIXES = {"$": 1.0, ".KILO.": 1e3, ".DECI.": 1e-1, ".CENTI.": 1e-2, ".MILLI.": 1e-3, ".MICRO.": 1e-6}
_IN_SI = {".GRAM.": 1e-3, ".METRE.": 1.0}
_MOST_CONVERSIONS = 4  # a foot is stated in inches, and those in millimetres


class Substance(NamedTuple):
    name: str
    density: float  # kg/m3


_AUTODESK_DEFAULT = Substance("Steel", 7850.0)  # Fusion gives it to every body that nobody chose a material for


def read_substances(step: StepText, products: Mapping[int, Product]) -> tuple[dict[int, Substance], list[str]]:
    """What each product is made of, where the file says so, and the warnings about that."""
    names: dict[int, str] = {}
    densities: dict[int, float | None] = {}
    for _, (stated_property, representation) in step.all("PROPERTY_DEFINITION_REPRESENTATION"):
        product = _product_of(step, stated_property, products)
        if product is None:
            continue
        label, items, *_ = step.arguments(representation)
        for item in items:
            entity = step.entity(item)
            measure = entity.get("MEASURE_REPRESENTATION_ITEM")
            if measure and "density" in (text_of(label) + text_of(measure[0])).lower():
                densities[product] = _density(step, measure[1], measure[2])
            elif "DESCRIPTIVE_REPRESENTATION_ITEM" in entity and "material" in text_of(label).lower():
                names[product] = text_of(entity["DESCRIPTIVE_REPRESENTATION_ITEM"][0])

    substances = {}
    unusable = []
    for product, density in densities.items():
        if density is not None and LIGHTEST <= density <= HEAVIEST:
            substances[product] = Substance(names.get(product, ""), density)
        elif density != 0:  # which is how some programs state none
            unusable.append(products[product].name)
    warnings = []
    if unusable:
        warnings.append(
            f"The density of {listed(unusable)} has no known unit, or is that of no material, so it is not used. "
            "State a density or a mass."
        )
    if "autodesk" in step.header.lower():
        warnings += _check_for_default(substances, products)
    return substances, warnings


def _check_for_default(substances: dict[int, Substance], products: Mapping[int, Product]) -> list[str]:
    """Forget the densities if nobody chose any of them."""
    of_steel = [products[number].name for number, substance in substances.items() if substance == _AUTODESK_DEFAULT]
    if not of_steel:
        return []
    if len(of_steel) < len(substances):
        return [f"{listed(of_steel)}: steel is also what Fusion states where no material was chosen. Check these."]
    substances.clear()
    return [
        "Every part is of steel, which Fusion states where no material was chosen, so that density is not used. "
        "Choose materials in Fusion, or state densities or masses."
    ]


def _product_of(step: StepText, stated_property: int, products: Mapping[int, Product]) -> int | None:
    """A property belongs to a product, or to the shape of one."""
    subject = step.arguments(stated_property)[2]
    shape = step.entity(subject).get("PRODUCT_DEFINITION_SHAPE")
    if shape:
        subject = shape[2]
    return subject if subject in products else None


def _density(step: StepText, measure: Any, unit: Any) -> float | None:
    """None if the unit is not a mass and a length. Open CASCADE writes wrong exponents, so they are not read."""
    kilograms = None
    metres = None
    for element in step.entity(unit).get("DERIVED_UNIT", [[]])[0]:
        base_unit = step.arguments(element)[0]
        if "MASS_UNIT" in step.entity(base_unit):
            kilograms = _size_in_si(step, base_unit)
        elif "LENGTH_UNIT" in step.entity(base_unit):
            metres = _size_in_si(step, base_unit)
    if not kilograms or not metres:
        return None
    return float(f"{_number(measure) * kilograms / metres**3:.9g}")


def _size_in_si(step: StepText, unit: Any) -> float | None:
    factor = 1.0
    for _ in range(_MOST_CONVERSIONS):
        entity = step.entity(unit)
        if "SI_UNIT" in entity:
            prefix, name = entity["SI_UNIT"][-2:]
            return factor * _PREFIXES.get(prefix, 0) * _IN_SI.get(name, 0)
        if "CONVERSION_BASED_UNIT" not in entity:
            return None
        conversion = entity["CONVERSION_BASED_UNIT"][-1]
        measure, unit = step.entity(conversion).get("MEASURE_WITH_UNIT") or step.arguments(conversion)
        factor *= _number(measure)
    return None


def _number(measure: Any) -> float:
    """A measure is a number, or a number with a kind, such as MASS_MEASURE(0.45)."""
    if isinstance(measure, dict):
        measure = next(iter(measure.values()))[0]
    return float(measure)
