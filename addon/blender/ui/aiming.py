"""Where the mouse would glue a part."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Vector

from ...compiler.glue import glued_pose
from ...geometry import pose
from ...geometry.pose import Array
from ...model.part import Part
from ...model.part_kinds import KINDS
from ..edit.scene_editor import FreeConnector, SceneEditor

SNAP_PIXELS = 18
SEAT_PIXELS = 120  # a part that must sit on a connector is drawn to one from further away


@dataclass(frozen=True, eq=False)
class Aim:
    position: Array  # in the robot's frame
    direction: Array
    host: Any
    connector: FreeConnector | None = None

    def frame(self, part: Part, roll: float) -> Array:
        return glued_pose(part, self.position, self.direction, roll)


class Aimer:
    """Everything that does not depend on the mouse is worked out once, so that a move stays quick."""

    def __init__(self, editor: SceneEditor, part: Part, moving: Any = None) -> None:
        self.editor, self.snap_pixels = editor, SEAT_PIXELS if KINDS[part.kind].needs_connector else SNAP_PIXELS
        self.seated = KINDS[part.kind].needs_connector and part.kind != "Motor"  # a joint's servo goes anywhere
        self.carried = {moving, *moving.children_recursive} if moving else set()
        self.free_connectors = [
            each for each in editor.free_connectors() if each.takes(part.kind) and each.host not in self.carried
        ]
        self.to_robot = editor.scene_map.top.matrix
        self.to_world = np.linalg.inv(self.to_robot)
        self.points = pose.apply(
            self.to_world, np.array([each.frame[:3, 3] for each in self.free_connectors]).reshape(-1, 3)
        )

    def aim(self, depsgraph: Any, projection: Array, size: tuple[int, int], mouse: tuple[float, float]) -> Aim | None:
        """`projection` is the view's perspective matrix, and `size` and `mouse` are in pixels."""
        if len(self.points):
            clip = np.column_stack([self.points, np.ones(len(self.points))]) @ projection.T
            pixels = (clip[:, :2] / np.maximum(clip[:, 3:], 1e-9) + 1) / 2 * size
            distances = np.linalg.norm(pixels - mouse, axis=1)
            if distances.min() < self.snap_pixels:
                connector = self.free_connectors[distances.argmin()]
                return Aim(connector.frame[:3, 3], connector.frame[:3, 2], connector.host, connector)
        if self.seated:
            return None
        ends = (
            np.array([(*(np.array(mouse) / size * 2 - 1), depth, 1) for depth in (-1, 0)]) @ np.linalg.inv(projection).T
        )
        near, further = ends[:, :3] / ends[:, 3:]
        return self._on_surface(depsgraph, Vector(near), Vector(further - near).normalized())

    def _on_surface(self, depsgraph: Any, start: Vector, ray: Vector) -> Aim | None:
        top = self.editor.scene_map.top
        for _ in range(16):  # through what is no part of the robot, or is being moved
            hit, point, normal, _, obj, _ = self.editor.scene.ray_cast(depsgraph, start, ray)
            if not hit:
                break
            host = obj.original if obj.original in top.names else top.scope.owner.get(obj.original)
            if host is not None and host not in self.carried:
                facing = self.to_robot[:3, :3] @ np.array(normal if normal.dot(ray) < 0 else -normal)
                return Aim(pose.apply(self.to_robot, point).round(6), pose.unit(facing).round(6), host)
            start = point + ray * 1e-5 * max(point.length, 1)
        return None
