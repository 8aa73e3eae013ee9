"""The `bom` target: what to buy or make, as a CSV file and in the report."""

from collections import Counter
from typing import Any

from ..compiler.design import Design
from ..compiler.parts_list import Item, parts_list
from ..files.output import FileNames, Output
from ..files.spreadsheet import encode_csv
from ..model.features import Claims
from ..model.findings import listed

CLAIMS = Claims(has_track_hubs=True)  # a step of the task that watches a track is no reason to refuse it
COLUMNS = ("ref", "kind", "quantity", "mass_kg", "price", "url", "description")
_MM_PER_M = 1000
_PRICE_DECIMALS = 6


def render(design: Design, names: FileNames) -> Output:
    lines = parts_list(design.assembly)
    lines_per_ref = Counter(line.item.ref for line in lines)
    rows: list[dict[str, Any]] = []
    for line in lines:
        item = line.item
        description = _description(item, shares_its_ref=lines_per_ref[item.ref] > 1)
        cells = (item.ref, item.kind, len(line.used_as), item.mass, item.price, item.url, description)
        row = dict(zip(COLUMNS, cells, strict=True))
        rows.append({**row, "parameters": dict(item.parameters), "used_as": line.used_as})

    output = Output()
    table = [[row[column] for column in COLUMNS] for row in rows]
    output.add(names.description, encode_csv([COLUMNS, *table]))
    output.metrics["bom"] = rows

    unpriced = [row["ref"] for row in rows if row["price"] is None]
    if unpriced:
        output.omit(design.robot.name, "the total price", f"State the price of {listed(unpriced)}.")
    else:
        output.metrics["total_price"] = round(sum(row["quantity"] * row["price"] for row in rows), _PRICE_DECIMALS)
    return output


def _description(item: Item, shares_its_ref: bool) -> str:
    """The part's own words, then what else a builder needs to get the right one."""
    details = [f"{name} = {value:g}" for name, value in item.parameters]
    if not item.description or (shares_its_ref and not details):
        details += item.figures
        if item.size:
            details.append(" x ".join(f"{side * _MM_PER_M:g}" for side in item.size) + " mm")
    if item.is_mirrored:
        details.append("mirrored")

    if item.description and details:
        return f"{item.description} ({', '.join(details)})"
    return item.description or ", ".join(details)
