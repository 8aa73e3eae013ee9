"""Keep joints whole while an edit gives the meshes that their connectors are on to other components."""

import contextlib
from collections.abc import Iterator
from typing import Any

from ...geometry import pose
from ...model.part_kinds import ROOT_KINDS
from ..read.reader import view_layer_of
from ..read.scene_index import SceneIndex
from .builder import Builder
from .session import posing_paused


@contextlib.contextmanager
def keeping_joints(scene: Any) -> Iterator[None]:
    """A side whose connector goes to another component gets a snap point in the same place, on its own."""
    before = SceneIndex(scene, view_layer_of(scene)).scene_scope
    yield
    if not before.joints:
        return
    owners = SceneIndex(scene, view_layer_of(scene)).scene_scope.owner
    for joint in before.joints:
        for side in ("a", "b"):
            snap = getattr(joint.linkwright.joint, f"snap_{side}")
            if snap not in before.owner or snap not in owners:
                continue
            old_owner = before.owner[snap]
            new_owner = owners[snap]
            has_become_base = old_owner is None and new_owner and new_owner.linkwright.kind in ROOT_KINDS
            if new_owner != old_owner and not has_become_base:
                _hold_side(scene, joint, side, snap, old_owner)


def _hold_side(scene: Any, joint: Any, side: str, snap: Any, owner: Any) -> None:
    builder = Builder(scene, joint.users_collection[0])
    frame = pose.pointing_frame(pose.scaling(builder.scale) @ builder.transforms.world(snap))
    with posing_paused():
        setattr(joint.linkwright.joint, f"snap_{side}", builder.add_snap_point(joint.name, side, owner, frame))
