"""The `bom` target: what to buy or make, as a CSV file and in the report."""

import math
from collections import Counter
from typing import Any

from ..compiler.design import Design
from ..compiler.parts_list import Item, parts_list, size_of
from ..files.output import FileNames, Output
from ..files.spreadsheet import encode_csv
from ..model.errors import InputError
from ..model.features import Claims
from ..model.findings import listed
from ..model.options import Options
from ..model.units import MM_PER_M
from ..native.library import Library

CLAIMS = Claims(has_track_hubs=True)  # a step of the task that watches a track is no reason to refuse it
COLUMNS = ("ref", "kind", "quantity", "mass_kg", "price", "url", "description")
_PRICE_DECIMALS = 6
_SAME_SIZE_WITHIN_M = 1e-4


def render(design: Design, names: FileNames, options: Options) -> Output:
    lines = parts_list(design.assembly)
    library = Library([*design.assembly.libraries, *options.libraries])
    lines_per_ref = Counter(line.item.ref for line in lines)
    rows: list[dict[str, Any]] = []
    for line in lines:
        item = line.item
        description = _description(item, is_ambiguous=lines_per_ref[item.ref] > 1 or _is_resized(item, library))
        cells = (item.ref, item.kind, len(line.used_as), item.mass, item.price, item.url, description)
        row = dict(zip(COLUMNS, cells, strict=True))
        rows.append({**row, "parameters": dict(item.parameters), "used_as": line.used_as})

    output = Output()
    table = [[row[column] for column in COLUMNS] for row in rows]
    output.add(names.description, encode_csv([COLUMNS, *table]))
    output.metrics["bom"] = rows

    unpriced = list(dict.fromkeys(row["ref"] for row in rows if row["price"] is None))
    if unpriced:
        output.omit(design.robot.name, "the total price", f"State the price of {listed(unpriced)}.")
    else:
        output.metrics["total_price"] = round(sum(row["quantity"] * row["price"] for row in rows), _PRICE_DECIMALS)
    return output


def _is_resized(item: Item, library: Library) -> bool:
    """Whether it is a library's part that was scaled or edited. It keeps its name and words, which then mislead."""
    if not item.description or item.parameters:
        return False
    try:
        original = library.part(item.ref)
    except InputError:  # a scene holds its own copy, and needs no library
        return False
    size = size_of(original)
    if original.parameters or len(size) != len(item.size):
        return True
    return math.dist(size, item.size) > _SAME_SIZE_WITHIN_M


def _description(item: Item, is_ambiguous: bool) -> str:
    """The part's own words, then what else a builder needs to get the right one."""
    details = [f"{name} = {value:g}" for name, value in item.parameters]
    if not item.description or (is_ambiguous and not details):
        details += item.figures
        if item.size:
            details.append(" x ".join(f"{side * MM_PER_M:g}" for side in item.size) + " mm")
    if item.is_mirrored:
        details.append("mirrored")

    if item.description and details:
        return f"{item.description} ({', '.join(details)})"
    return item.description or ", ".join(details)
