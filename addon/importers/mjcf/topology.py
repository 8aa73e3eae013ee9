"""Choose which bodies of an MJCF model are the robot, and which of them is its root."""

from typing import Any, NamedTuple

import numpy as np

from ...geometry import pose
from ...model.errors import InputError
from ...model.robot import WORLD
from ..imported_tree import ImportedTree
from .compiled import WORLD_BODY, CompiledModel, JointType

_FREE_JOINT_DISCOUNT = 0.5  # in joints: of two trees with as many, the one that is not loose is the robot


class RobotBodies(NamedTuple):
    root_id: int
    body_ids: list[int]  # with the root; parents come first
    floating: bool


def find_robot(compiled: CompiledModel, tree: ImportedTree) -> RobotBodies:
    """A file may also hold a floor and loose objects. Those are reported as omissions."""
    model = compiled.model
    top_ids = np.flatnonzero(model.body_parentid == WORLD_BODY).tolist()
    top_ids.remove(WORLD_BODY)  # it is its own parent
    # A mocap body is a target for the robot, and no part of it, unless the robot hangs on it.
    top_ids = [body_id for body_id in top_ids if not is_target(model, body_id)] or top_ids
    if not top_ids:
        raise InputError(f"{compiled.where}: This model has no <body>. Name the file that holds the robot.")

    attached_ids = [body_id for body_id in top_ids if not _is_free(model, body_id)]
    main_id = max(top_ids, key=lambda body_id: _joint_score(model, body_id))
    floating = _is_free(model, main_id)
    at_origin = np.allclose(compiled.body_frame(main_id), pose.IDENTITY, atol=1e-12)
    can_replace_world = attached_ids == [main_id] and at_origin and model.body_jntnum[main_id] == 0
    if floating or can_replace_world:
        root_id = main_id
        kept_ids = [main_id]
    else:
        root_id = WORLD_BODY
        kept_ids = [WORLD_BODY, *attached_ids]

    for body_id in top_ids:
        if body_id not in kept_ids:
            tree.omit(compiled.body_names[body_id], "the body and what hangs on it", "It is not joined to the robot.")
    if root_id != WORLD_BODY and WORLD_BODY in model.geom_bodyid:
        tree.omit(WORLD, "its geoms", "They are the robot's surroundings.")
    for body_id in np.flatnonzero(model.body_mocapid >= 0).tolist():
        if body_id in kept_ids:
            message = "The robot hangs on this mocap body, which is now fixed to the world."
            tree.warn_changed(compiled.body_names[body_id], compiled.where, message)
        elif body_id not in top_ids and body_id in model.body_parentid:
            tree.omit(compiled.body_names[body_id], "the bodies on it", "A mocap body keeps only its own shapes.")

    body_ids = np.flatnonzero(np.isin(model.body_rootid, kept_ids)).tolist()
    return RobotBodies(root_id, body_ids, floating)


def is_target(model: Any, body_id: int) -> bool:
    """Whether it is a mocap body without joints below it."""
    return bool(model.body_mocapid[body_id] >= 0 and not model.body_jntnum[model.body_rootid == body_id].any())


def _is_free(model: Any, body_id: int) -> bool:
    if model.body_jntnum[body_id] == 0:
        return False
    first_joint_id = model.body_jntadr[body_id]
    return bool(model.jnt_type[first_joint_id] == JointType.FREE)


def _joint_score(model: Any, top_id: int) -> float:
    """The joints in the tree of a top-level body. The robot has more than the objects around it."""
    joint_count = model.body_jntnum[model.body_rootid == top_id].sum()
    if _is_free(model, top_id):
        return joint_count - _FREE_JOINT_DISCOUNT
    return joint_count
