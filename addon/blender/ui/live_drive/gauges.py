"""The figures that a live drive shows in a corner of the viewport."""

import math
from typing import Any, NamedTuple

import blf
import bpy
import numpy as np

from ....geometry.pose import Array
from ....simulation.live.messages import Controls, Frame
from .. import drawing
from ..drawing import BLACK, GREEN, WHITE, YELLOW, Color

MOST_MOTORS_SHOWN = 18  # a hexapod's
_REAL_TIME_FROM = 0.9  # a simulation that is slower than this says so
_HARD_WORK_FROM = 0.7  # of a motor's torque
_STALL_FROM = 0.95
_RED = Color(1, 0.3, 0.25)

_FONT = 0  # Blender's own
# In pixels, at an interface scale of 1.
_TEXT_SIZE = 13
_ROW_HEIGHT = 19
_MARGIN = 12
_COLUMN_GAP = 14
_BAR_WIDTH = 120
_BAR_HEIGHT = 15


class Gauge(NamedTuple):
    label: str
    reading: str
    share: float | None = None  # how far its bar is filled, if it has one


def read_gauges(controls: Controls, frame: Frame, pace: float, real_time_factor: float) -> list[Gauge]:
    gauges = []
    if controls.drives:
        gauges += [
            Gauge("Speed", f"{frame.speed:z.2f} m/s"),
            Gauge("Turn", f"{math.degrees(frame.turn_rate):z.0f}°/s"),
            Gauge("Tilt", f"{math.degrees(frame.tilt):.1f}°"),
            Gauge("Pace", f"{pace:.0%} of top speed"),
        ]
    gauges.append(Gauge("Time", f"{frame.time:.1f} s"))
    if real_time_factor < _REAL_TIME_FROM:
        gauges.append(Gauge("Slow motion", f"{real_time_factor:.0%} of real time"))

    shares = frame.effort_shares
    hardest_working = np.sort(np.argsort(-shares, kind="stable")[:MOST_MOTORS_SHOWN])
    for index in hardest_working:
        gauges.append(Gauge(controls.motors[index], f"{shares[index]:.0%}", float(shares[index])))
    if len(shares) > MOST_MOTORS_SHOWN:
        gauges.append(Gauge(f"{len(shares) - MOST_MOTORS_SHOWN} more motors", "work less"))
    return gauges


def draw_gauges(gauges: list[Gauge]) -> None:
    """In the lower left of the viewport that is being drawn. Coordinates are pixels."""
    scale = bpy.context.preferences.system.ui_scale
    blf.size(_FONT, _TEXT_SIZE * scale)
    margin = _MARGIN * scale
    row_height = _ROW_HEIGHT * scale
    bar_width = _BAR_WIDTH * scale
    bar_height = _BAR_HEIGHT * scale
    label_width = max(blf.dimensions(_FONT, gauge.label)[0] for gauge in gauges) + _COLUMN_GAP * scale

    left = _covered_width(bpy.context) + margin
    label_x = left + margin
    reading_x = label_x + label_width
    bottoms = 2 * margin + row_height * np.arange(len(gauges))[::-1]
    backdrop = _rectangle(left, margin, label_width + bar_width + 2 * margin, row_height * len(gauges) + 2 * margin)
    drawing.triangles(backdrop, BLACK.faded(0.6))

    bars: dict[Color, list[Array]] = {WHITE.faded(0.12): []}  # by colour, so that each takes one call
    for gauge, bottom in zip(gauges, bottoms, strict=True):
        if gauge.share is not None:
            bars[WHITE.faded(0.12)].append(_rectangle(reading_x, bottom, bar_width, bar_height))
            filled = _rectangle(reading_x, bottom, bar_width * min(gauge.share, 1), bar_height)
            bars.setdefault(_bar_color(gauge.share).faded(0.55), []).append(filled)
    for color, rectangles in bars.items():
        drawing.triangles(np.array(rectangles), color)

    inset = (bar_height - _TEXT_SIZE * scale) + scale  # from a bar's corner to its text
    blf.color(_FONT, *WHITE)
    for gauge, bottom in zip(gauges, bottoms, strict=True):
        for x, text in ((label_x, gauge.label), (reading_x + inset, gauge.reading)):
            blf.position(_FONT, x, bottom + inset, 0)
            blf.draw(_FONT, text)


def _covered_width(context: Any) -> int:
    """The toolbar may lie over the viewport's left edge."""
    toolbar = next(region for region in context.area.regions if region.type == "TOOLS")
    return max(toolbar.x + toolbar.width - context.region.x, 0) if toolbar.alignment == "LEFT" else 0


def _bar_color(share: float) -> Color:
    if share >= _STALL_FROM:
        return _RED
    return YELLOW if share >= _HARD_WORK_FROM else GREEN


def _rectangle(left: float, bottom: float, width: float, height: float) -> Array:
    """The corners of its two triangles."""
    right = left + width
    top = bottom + height
    corners = ((left, bottom), (right, bottom), (right, top), (left, bottom), (right, top), (left, top))
    return np.array([(x, y, 0) for x, y in corners])
