"""Plain shapes for a part of which only the outer size is known, as the keys of a part file.

A size is a diameter and a length, or three sides. The last number runs away from what the part is glued on.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..model.chassis import SHAFT
from ..model.part_kinds import KINDS
from ..model.sensor_specs import CameraSpec

Keys = dict[str, Any]

_USUAL_SHAFT_M = 0.02  # as on the shipped gearmotors, so that the shipped wheels clear their brackets
_SHAFT_RADIUS_SHARE = 0.08  # of the motor's thinner side
_BEAM_HEIGHT_SHARE = 0.75
_LENS_RADIUS_SHARE = 0.3  # of the front's shorter side
_LENS_THICKNESS_M = 0.001
_ALONG_Y = [math.pi / 2, 0, 0]
_ALONG_X = [0, math.pi / 2, 0]
_STEEL = [0.55, 0.56, 0.6]
_BRASS = [0.78, 0.6, 0.22]
_DARK_GREY = [0.2, 0.21, 0.23]
_GLASS = [0.1, 0.33, 0.7]
_COLORS = {"Battery": [0.1, 0.33, 0.7], "MotorDriver": [0.05, 0.42, 0.2]}


def volume_of(size: Sequence[float]) -> float:
    if len(size) == 2:
        return math.pi / 4 * size[0] ** 2 * size[1]
    return math.prod(size)


def stand_in(kind: str, sizes: Mapping[str, Any]) -> Keys:
    """`sizes` has the `size`, and may have a motor's `shaft` or a lidar's `beam_height`."""
    size = sizes["size"]
    if kind == "Motor":
        return _motor(size, sizes.get("shaft", _USUAL_SHAFT_M))

    height = size[-1]
    case = _case(size, pos=[0, 0, height / 2], color=_COLORS.get(kind, _DARK_GREY))
    if issubclass(KINDS[kind].spec_type, CameraSpec):
        return _camera(size, case)
    if kind == "Lidar":
        beam_height = sizes.get("beam_height", round(_BEAM_HEIGHT_SHARE * height, 6))
        return {"origin_m": [0, 0, beam_height], "bodies": [case]}
    if kind == "Force_torque":  # it is of use only with something on it
        return {"connectors": {"top": {"pos": [0, 0, height], "dir": [0, 0, 1]}}, "bodies": [case]}
    return {"bodies": [case]}


def _case(size: Sequence[float], **keys: Any) -> Keys:
    if len(size) == 2:
        return {"name": "case", "cylinder": {"radius_m": size[0] / 2, "length_m": size[1]}, **keys}
    return {"name": "case", "box": list(size), **keys}


def _motor(size: Sequence[float], shaft_length: float) -> Keys:
    """Its face is at the origin, and its shaft points along +Y."""
    case = _case(size, pos=[0, -size[-1] / 2, 0], rpy=_ALONG_Y, color=_STEEL)
    cylinder = {"radius_m": round(_SHAFT_RADIUS_SHARE * min(size[:-1]), 6), "length_m": shaft_length}
    shaft = {"name": "shaft", "cylinder": cylinder, "pos": [0, shaft_length / 2, 0], "rpy": _ALONG_Y, "color": _BRASS}
    return {"connectors": {SHAFT: {"pos": [0, shaft_length, 0], "dir": [0, 1, 0]}}, "bodies": [case, shaft]}


def _camera(size: Sequence[float], case: Keys) -> Keys:
    """It looks out from the middle of its front, where a lens shows which way that is."""
    front, height = size[0] / 2, size[-1]
    cylinder = {"radius_m": round(_LENS_RADIUS_SHARE * min(size[-2:]), 6), "length_m": _LENS_THICKNESS_M}
    lens = {"name": "lens", "cylinder": cylinder, "pos": [front, 0, height / 2], "rpy": _ALONG_X, "color": _GLASS}
    return {"origin_m": [round(front + _LENS_THICKNESS_M, 6), 0, height / 2], "bodies": [case, lens]}
