"""Move a scene's objects to where their glue and joints put them."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...compiler.layout import lay_out
from ...compiler.loops import settle
from ...compiler.posing import part_poses
from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import LinkwrightError
from .numbers import Transforms
from .reader import read_scene

_paused = 0


@contextlib.contextmanager
def posing_paused() -> Iterator[None]:
    """While properties are set one by one, the scene is not fit to be posed."""
    global _paused
    _paused += 1
    try:
        yield
    finally:
        _paused -= 1


def pose_after_edit(scene: Any) -> None:
    if not _paused:
        # A half-made edit is no fault yet. The next check or export reports what is still wrong.
        with contextlib.suppress(LinkwrightError):
            pose_scene(scene)


def pose_scene(scene: Any) -> None:
    reader = read_scene(scene, with_bodies=False)
    layout = lay_out(reader.assembly)
    poses = part_poses(layout, settle(layout).values)
    parts = reader.parts

    def in_scope(name: str, visit: Any, shown: Array) -> Array:
        """A matrix that is shown in a scope, once the placement it is on has moved and the scope with it."""
        scope_moves = poses[visit.root] @ pose.invert(reader.shown(visit.root))
        moves = poses[name] @ pose.invert(reader.shown(name))
        return np.linalg.solve(scope_moves @ visit.matrix, moves @ shown)

    wanted: dict[Any, Array] = {}
    for name, spot in reader.spots.items():
        wanted.setdefault(spot.obj, in_scope(name, spot.visit, spot.visit.matrix @ parts.matrix(spot.obj)))
    for joint in layout.joints:
        spot, side = reader.joint_spots[joint.name], reader.assembly.placed[joint.a.part]
        frame = in_scope(side.name, spot.visit, reader.shown(side.name) @ layout.frames[joint.name][0])
        wanted.setdefault(spot.obj, pose.rigid_part(frame))
    for visit in reader.visits:
        for owner, connectors in visit.scope.connectors.items():
            for obj in connectors:
                if obj.linkwright.connector.tie and (matrix := parts.connector_matrix(obj)) is not None:
                    wanted.setdefault(obj, in_scope(visit.names.get(owner, visit.root), visit, visit.matrix @ matrix))

    transforms = Transforms()
    for obj in _parents_first(wanted):
        if obj.library is None:
            transforms.move(obj, wanted[obj])


def _parents_first(objects: Any) -> list[Any]:
    depths: dict[Any, int] = {None: 0}
    for obj in objects:
        line = []
        while obj not in depths:
            line.append(obj)
            obj = obj.parent
        depths |= {each: depths[obj] + k for k, each in enumerate(reversed(line), 1)}
    return sorted(objects, key=depths.__getitem__)
