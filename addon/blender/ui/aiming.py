"""Where the mouse would glue a part."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Vector

from ...compiler.glue import glued_pose
from ...compiler.servos import depth_behind_mate
from ...geometry import pose
from ...geometry.pose import Array
from ...model.part import Part
from ...model.part_kinds import KINDS
from ...model.part_specs import MotorSpec
from ..edit.scene_editor import FreeConnector, SceneEditor

_SNAP_PIXELS = 18
_WIDE_SNAP_PIXELS = 120  # a part that belongs on a connector is drawn to one from further away
_SMALLEST_DEPTH = 1e-9  # a connector behind the viewer lands far off the screen
_MOST_SURFACES_PIERCED = 16
_STEP_PAST_SURFACE = 1e-5  # as a share of the distance from the origin, since a float32 is coarser far from it
_DECIMALS = 6  # of a position and a direction that were picked on a surface

Pixels = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Aim:
    position: Array  # in the robot's frame
    direction: Array
    host: Any  # the object of the component that is aimed at
    connector: FreeConnector | None = None  # None on a bare surface

    def frame(self, part: Part, roll: float) -> Array:
        position = self.position
        if self.connector is None:
            position = position + self.direction * depth_behind_mate(part)
        return glued_pose(part, position, self.direction, roll)


class Aimer:
    """Everything that does not depend on the mouse is worked out once, so that a move stays quick."""

    def __init__(self, editor: SceneEditor, part: Part, moving: Any = None) -> None:
        """`moving` is the part's object, if it is in the scene already."""
        self.editor = editor
        self.part = part
        kind = KINDS[part.kind]
        self.snap_pixels = _WIDE_SNAP_PIXELS if kind.needs_connector else _SNAP_PIXELS
        may_be_servo = issubclass(kind.spec_type, MotorSpec)  # a joint's servo goes anywhere
        self.allows_surfaces = may_be_servo or not kind.needs_connector

        self.dragged = set()  # a part is not glued on itself, or on what hangs on it
        if moving:
            self.dragged = {moving, *moving.children_recursive}
        self.free_connectors = []
        for connector in editor.free_connectors():
            if connector.takes(part.kind) and connector.host not in self.dragged:
                self.free_connectors.append(connector)

        self.to_robot = editor.scene_map.top.matrix
        self.to_world = np.linalg.inv(self.to_robot)
        positions = np.array([connector.frame[:3, 3] for connector in self.free_connectors]).reshape(-1, 3)
        self.connector_points = pose.apply(self.to_world, positions)

    def aim(self, depsgraph: Any, projection: Array, view_size: Pixels, mouse: Pixels) -> Aim | None:
        """`projection` is the view's perspective matrix."""
        connector = self._connector_near(projection, view_size, mouse)
        if connector:
            return Aim(connector.frame[:3, 3], connector.frame[:3, 2], connector.host, connector)
        if not self.allows_surfaces:
            return None
        start, direction = ray_under_mouse(projection, view_size, mouse)
        return self._aim_at_surface(depsgraph, start, direction)

    def _connector_near(self, projection: Array, view_size: Pixels, mouse: Pixels) -> FreeConnector | None:
        if not self.free_connectors:
            return None
        distances = np.linalg.norm(_on_screen(self.connector_points, projection, view_size) - mouse, axis=1)
        if distances.min() < self.snap_pixels:
            return self.free_connectors[distances.argmin()]
        return None

    def _aim_at_surface(self, depsgraph: Any, start: Vector, direction: Vector) -> Aim | None:
        """The ray goes through whatever is being dragged, or is not part of the robot."""
        for obj, point, normal in surfaces_along(self.editor.scene, depsgraph, start, direction):
            host = self._component_of(obj)
            if host is not None and host not in self.dragged:
                if normal.dot(direction) >= 0:  # the back of a face
                    normal = -normal
                position = pose.apply(self.to_robot, point)
                outward = pose.unit(self.to_robot[:3, :3] @ np.array(normal))
                return Aim(position.round(_DECIMALS), outward.round(_DECIMALS), host)
        return None

    def _component_of(self, obj: Any) -> Any:
        top = self.editor.scene_map.top
        if obj in top.names:
            return obj
        return top.scope.owner.get(obj)


def _on_screen(points: Array, projection: Array, view_size: Pixels) -> Array:
    """The pixel at which each point of the world is shown."""
    clip = np.column_stack([points, np.ones(len(points))]) @ projection.T
    normalised = clip[:, :2] / np.maximum(clip[:, 3:], _SMALLEST_DEPTH)  # from -1 to 1 across the view
    return (normalised + 1) / 2 * view_size


def surfaces_along(scene: Any, depsgraph: Any, start: Vector, direction: Vector) -> Iterator[tuple[Any, Any, Any]]:
    """The object, the point and the normal of each visible surface that a ray goes through, the nearest first."""
    for _ in range(_MOST_SURFACES_PIERCED):
        is_hit, point, normal, _, obj, _ = scene.ray_cast(depsgraph, start, direction)
        if not is_hit:
            return
        yield obj.original, point, normal
        start = point + direction * _STEP_PAST_SURFACE * max(point.length, 1)


def ray_under_mouse(projection: Array, view_size: Pixels, mouse: Pixels) -> tuple[Vector, Vector]:
    """Its start on the near clipping plane and its direction, in the world."""
    x, y = np.array(mouse) / view_size * 2 - 1
    clip = np.array([(x, y, -1, 1), (x, y, 0, 1)])
    homogeneous = clip @ np.linalg.inv(projection).T
    near, further = homogeneous[:, :3] / homogeneous[:, 3:]
    return Vector(near), Vector(further - near).normalized()
