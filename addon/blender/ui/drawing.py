"""Draw lines, dots and translucent surfaces in the viewport. Points are in the world, in Blender units."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...geometry.pose import Array
from .overlay_lines import arc

_DOT_SEGMENTS = 16
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)  # as two triangles
_SPECK_LIFT = 4  # in half widths


class Color(NamedTuple):
    red: float
    green: float
    blue: float
    opacity: float = 1.0

    def faded(self, opacity: float) -> "Color":
        return self._replace(opacity=opacity)


BLACK = Color(0, 0, 0)
WHITE = Color(1, 1, 1)
GREEN = Color(0.3, 1, 0.45)
YELLOW = Color(1, 0.8, 0.15)
ORANGE = Color(1, 0.55, 0.15)
BLUE = Color(0.3, 0.7, 1)
PINK = Color(1, 0.4, 0.75)


@contextlib.contextmanager
def in_frame(frame: Array) -> Iterator[None]:
    """Inside this, points are in that frame. The graphics card transforms them."""
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(Matrix(frame.tolist()))
        yield


def lines(points: Array, color: Color, width: float = 2) -> None:
    """Each two points make one segment. `width` is in pixels."""
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.pixel_size)
    _draw(shader, "LINES", points, color)


def triangles(corners: Array, color: Color) -> None:
    _draw(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", corners, color)


def dots(points: Array, color: Color, radius: float) -> None:
    """Discs that face the viewer and keep their size on screen. `radius` is in pixels."""
    radii = radius * bpy.context.preferences.system.ui_scale * _pixel_sizes(points)
    triangles(points[:, None] + radii[:, None, None] * _facing_disc(), color)


def specks(points: Array, color: Color, size: float) -> None:
    """Many small squares, `size` pixels wide. Each is drawn a little nearer, so the surface that it is on shows it."""
    view = bpy.context.region_data
    right, up, nearer = np.array(view.view_matrix, np.float32)[:3, :3]
    corners = _SQUARE @ np.array([right, up]) + _SPECK_LIFT * nearer
    half_widths = size / 2 * bpy.context.preferences.system.ui_scale * _pixel_sizes(points)
    # One product puts every corner at its point plus its offset, several times faster than broadcasting does.
    to_corners = np.vstack([np.tile(np.eye(3), len(corners)), corners.ravel()], dtype=np.float32)
    triangles(np.hstack([points, half_widths[:, None]], dtype=np.float32) @ to_corners, color)


def _pixel_sizes(points: Array) -> Array:
    """The length in the world that one pixel covers, at each point."""
    view = bpy.context.region_data
    *per_unit, at_origin = view.perspective_matrix[3]
    depths = points @ np.array(per_unit) + at_origin
    view_heights = 2 * depths / view.window_matrix[1][1]
    return view_heights / bpy.context.region.height


def _facing_disc() -> Array:
    """The corners of the triangles of a unit disc that faces the viewer."""
    right_and_up = np.array(bpy.context.region_data.view_matrix)[:2, :3]
    flat_rim = arc(1, 0, math.tau, _DOT_SEGMENTS).reshape(-1, 2, 3)[..., :2]
    centres = np.zeros((_DOT_SEGMENTS, 1, 3))
    return np.concatenate([centres, flat_rim @ right_and_up], axis=1).reshape(-1, 3)


def _draw(shader: Any, primitive: str, points: Array, color: Color) -> None:
    if not len(points):
        return
    positions = np.ascontiguousarray(points.reshape(-1, 3), np.float32)
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("color", color)
    batch_for_shader(shader, primitive, {"pos": positions}).draw(shader)
    gpu.state.blend_set("NONE")
