"""Lines, points and translucent surfaces in the viewport."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...geometry.pose import Array

Color = Sequence[float]
GREEN, YELLOW, BLUE, PINK = (0.3, 1, 0.45, 1), (1, 0.8, 0.15, 1), (0.3, 0.7, 1, 1), (1, 0.4, 0.75, 1)


@contextlib.contextmanager
def placed(matrix: Any) -> Iterator[None]:
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(Matrix(np.asarray(matrix).tolist()))
        yield


def lines(pairs: Array, color: Color, width: float = 2) -> None:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.pixel_size)
    _draw(shader, "LINES", pairs, color)


def triangles(corners: Array, color: Color) -> None:
    _draw(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", corners, color)


def dots(points: Array, color: Color, pixels: float) -> None:
    """Discs that face the viewer and keep their size on screen."""
    view = bpy.context.region_data
    right, up = np.array(view.view_matrix)[:2, :3]
    depths = np.column_stack([points, np.ones(len(points))]) @ np.array(view.perspective_matrix)[3]
    radii = (
        depths
        * 2
        * pixels
        * bpy.context.preferences.system.ui_scale
        / (bpy.context.region.height * view.window_matrix[1][1])
    )
    rim = arc(1, 0, 2 * np.pi, 16).reshape(-1, 2, 3)[..., :2] @ np.array([right, up])
    fan = np.concatenate([np.zeros((len(rim), 1, 3)), rim], axis=1).reshape(-1, 3)
    triangles(points[:, None] + radii[:, None, None] * fan, color)


def arc(radius: float, start: float, end: float, count: int = 48) -> Array:
    """Pairs of points about z."""
    angles = np.linspace(start, end, count + 1).repeat(2)[1:-1]
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])


def _draw(shader: Any, primitive: str, points: Array, color: Color) -> None:
    if len(points):
        gpu.state.blend_set("ALPHA")
        shader.uniform_float("color", color)
        batch_for_shader(shader, primitive, {"pos": np.ascontiguousarray(points.reshape(-1, 3), np.float32)}).draw(
            shader
        )
        gpu.state.blend_set("NONE")
