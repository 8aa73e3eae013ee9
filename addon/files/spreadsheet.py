"""Write a table as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

Cell = str | float | None

# A spreadsheet that is set to semicolons starts a cell after each one too, even inside our quotes.
_BEFORE_A_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")
# What a spreadsheet would take for a number, a date or a truth value, and so show as something else: 0603, 1e3, 3/4.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|march|april|june|july)"
_READ_AS_A_VALUE = re.compile(rf"true|false|(?=.*\d)(?:[\d .,:/%$()+-]|(?<=\d)e(?=[\d+-])|{_MONTH})+", re.IGNORECASE)
_SHOWN_AS_IT_IS = re.compile(r"[1-9]\d{0,10}")  # a longer one gets an exponent
_SPACES_AND_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f]+")


def encode_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(map(_cell_text, row))
    return text.getvalue().encode("utf-8-sig")  # without the byte order mark, Excel takes UTF-8 for a code page


def _cell_text(cell: Cell) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return np.format_float_positional(cell, trim="-")
    on_one_line = _SPACES_AND_CONTROLS.sub(" ", cell).strip()
    is_misread = _READ_AS_A_VALUE.fullmatch(on_one_line) and not _SHOWN_AS_IT_IS.fullmatch(on_one_line)
    if is_misread or on_one_line.startswith("'"):  # the first apostrophe is taken for a mark
        return f"'{on_one_line}"
    return _BEFORE_A_FORMULA.sub(r"\1'", on_one_line)
