"""Draw a joint that is not made yet. All is in the world, in metres."""

import math

import gpu
import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from . import drawing
from .drawing import BLACK, Color
from .overlay_lines import arc

_AXIS_REACH = 0.15  # each way, as a share of the robot's size
_RING_RADIUS = 0.02  # likewise, where no round feature gives one
_TOWARDS_VIEWER = 1e-3  # as a share of the distance, so that a tint does not flicker in the surface that it is on


def draw_axis(frame: Array, robot_size: float, color: Color, radius: float | None = None) -> None:
    """The z axis of a frame, with a ring about it. It shows through the robot."""
    reach = _AXIS_REACH * robot_size * pose.Z
    lines = np.concatenate([[-reach, reach], arc(radius or _RING_RADIUS * robot_size, 0, math.tau)])
    with drawing.in_frame(frame):
        drawing.lines(lines, BLACK.faded(0.6), width=5)
        drawing.lines(lines, color, width=3)


def draw_tint(corners: Array, color: Color) -> None:
    """Colour the triangles where they can be seen."""
    with gpu.matrix.push_pop_projection():
        projection = gpu.matrix.get_projection_matrix()
        projection[2][3] *= 1 + _TOWARDS_VIEWER
        gpu.matrix.load_projection_matrix(projection)
        gpu.state.depth_test_set("LESS_EQUAL")
        drawing.triangles(corners, color)
        gpu.state.depth_test_set("NONE")
