"""Make objects obstacles or props."""

from collections.abc import Sequence
from typing import Any

from ...model.errors import InputError
from ...model.part_kinds import ROOT_KINDS
from ..read.evaluation import shows_geometry
from ..read.reader import view_layer_of
from ..read.scene_index import SceneIndex, boolean_cutters
from ..read.world_index import has_world_role
from ..storage.scene_properties import require_known_format


def give_world_role(scene: Any, chosen: Sequence[Any], role: str) -> list[Any]:
    """Returns the objects that got the role. What is parented to one goes along with it, and its cutters stay out."""
    require_known_format(scene)
    cutters = {cutter for obj in chosen for _, cutter in boolean_cutters(obj)}
    shaped = [obj for obj in chosen if obj not in cutters and _has_shape(obj)]
    if not shaped:
        raise InputError("Select a mesh, or anything else that has a shape.")

    index = SceneIndex(scene, view_layer_of(scene))
    for obj in shaped:
        if not obj.is_editable:
            remedy = "Make it local, or instance its collection and choose the instance."
            raise InputError(f"'{obj.name}' is linked from another file. {remedy}")
        if _is_built_into_robot(obj, index):
            raise InputError(f"'{obj.name}' is a part of the robot. Deselect it, or take it off the robot first.")

    candidates = set(shaped)
    marked = [obj for obj in shaped if has_world_role(obj) or not _is_below(obj, candidates)]
    for obj in marked:
        obj.linkwright.role = role
        obj.linkwright.grounded = False
        obj.update_tag()  # so that the live check runs
    return marked


def _has_shape(obj: Any) -> bool:
    return shows_geometry(obj) or any(map(shows_geometry, obj.children_recursive))


def _is_below(obj: Any, others: set[Any]) -> bool:
    ancestor = obj.parent
    while ancestor is not None and ancestor not in others:
        ancestor = ancestor.parent
    return ancestor is not None


def _is_built_into_robot(obj: Any, index: SceneIndex) -> bool:
    """Whether it is the chassis, or glue or a joint would be lost with it. A part that only lies about is not."""
    stored = obj.linkwright
    if stored.role in ("FRAME", "JOINT", "CONNECTOR") or stored.kind in ROOT_KINDS or stored.glue.mode != "NONE":
        return True
    if index.is_jointed(obj):
        return True
    scope = index.scene_scope
    return any(scope.owner[other] == obj for other in (*scope.components, *scope.joints))
