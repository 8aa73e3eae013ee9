"""Move a scene's objects to where their glue and joints put them."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...compiler.glue import glue_of
from ...compiler.joint_state import solve_joint_state
from ...compiler.layout import lay_out
from ...compiler.posing import is_displaced, part_poses
from ...geometry import pose
from ...geometry.pose import Array, Vector
from ...model.assembly import Glue
from ...model.errors import LinkwrightError
from ..read.reader import read_scene
from ..storage.numbers import Transforms, moves_by_itself

_paused = 0


class Generation:
    """Counts the changes to the scene, so that what was worked out from it can tell that it is stale."""

    count = 0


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
    Generation.count += 1
    reader = read_scene(scene, with_bodies=False)
    layout = lay_out(reader.assembly)
    poses = part_poses(layout, solve_joint_state(layout).values)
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
    for obj in parents_first(wanted):
        # A constraint, a bone or an animation has the last word; writing its result back would apply it twice.
        if obj.library is None and not moves_by_itself(obj):
            transforms.move(obj, wanted[obj])


def settle_hand_moves(scene: Any) -> bool:
    """Settle what was moved by hand: a part on a surface takes its glue along, and any other goes back.

    Returns whether anything was out of place.
    """
    reader = read_scene(scene, with_bodies=False)
    layout = lay_out(reader.assembly)
    poses = part_poses(layout, solve_joint_state(layout).values)
    strays = [name for name, spot in reader.spots.items() if is_displaced(spot.frame, poses[name])]
    for name in strays:
        placement, host = reader.assembly.placed[name], layout.edges[name].parent
        if isinstance(placement.glue, Glue) and name not in layout.seats:
            at_zero = layout.zero[host] @ pose.invert(reader.shown(host)) @ reader.shown(name)
            store_glue(reader.spots[name].obj, *glue_of(placement.part, at_zero), reader.scale)
    if strays:
        pose_scene(scene)
    return bool(strays)


def store_glue(obj: Any, position: Vector, direction: Vector, roll: float, scale: float) -> None:
    """Glue an object at a position in metres."""
    glue = obj.linkwright.glue
    with posing_paused():
        glue.mode, glue.on, glue.roll = "POSE", None, roll
        glue.position, glue.direction = np.array(position) / scale, direction
    obj.lock_location = obj.lock_rotation = (False,) * 3


def parents_first(objects: Any) -> list[Any]:
    depths: dict[Any, int] = {None: 0}
    for obj in objects:
        line = []
        while obj not in depths:
            line.append(obj)
            obj = obj.parent
        depths |= {each: depths[obj] + k for k, each in enumerate(reversed(line), 1)}
    return sorted(objects, key=depths.__getitem__)
