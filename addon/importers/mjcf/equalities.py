"""Read the equality constraints of an MJCF model. A linear one between two joints becomes a mimic."""

from dataclasses import replace

from ..imported_tree import ImportedTree
from .compiled import CompiledModel

_JOINT_EQUALITY = 2  # MuJoCo's mjEQ_JOINT
_COEFFICIENT_COUNT = 5  # of the polynomial that gives the first joint's value from the second's


def read_equalities(compiled: CompiledModel, tree: ImportedTree) -> None:
    for equality_id in range(compiled.model.neq):
        if _can_be_mimic(compiled, equality_id, tree):
            _add_mimic(compiled, equality_id, tree)
            continue
        name = compiled.model.equality(equality_id).name or f"equality {equality_id + 1}"
        message = f"The constraint '{name}' is left out, so its sides move apart. Add a joint that closes its loop."
        tree.warn_changed(name, compiled.where, message)


def _can_be_mimic(compiled: CompiledModel, equality_id: int, tree: ImportedTree) -> bool:
    model = compiled.model
    if model.eq_type[equality_id] != _JOINT_EQUALITY or not model.eq_active0[equality_id]:
        return False
    has_second_joint = model.eq_obj2id[equality_id] >= 0
    is_linear = not model.eq_data[equality_id, 2:_COEFFICIENT_COUNT].any()
    if not has_second_joint or not is_linear:
        return False

    follower = compiled.joint_names[model.eq_obj1id[equality_id]]
    leader = compiled.joint_names[model.eq_obj2id[equality_id]]
    if follower not in tree.joints or leader not in tree.joints:
        return False
    return tree.joints[follower].follows is None


def _add_mimic(compiled: CompiledModel, equality_id: int, tree: ImportedTree) -> None:
    model = compiled.model
    follower_id = model.eq_obj1id[equality_id]
    leader_id = model.eq_obj2id[equality_id]
    offset, ratio = model.eq_data[equality_id, :2].tolist()
    # MuJoCo measures both joints from their `ref` values, and a mimic measures them from zero.
    offset += float(model.joint(follower_id).qpos0[0] - ratio * model.joint(leader_id).qpos0[0])

    follower = compiled.joint_names[follower_id]
    leader = compiled.joint_names[leader_id]
    tree.set_mimic(follower, leader, ratio, offset)
    _move_actuator_to_leader(follower, leader, tree)


def _move_actuator_to_leader(follower: str, leader: str, tree: ImportedTree) -> None:
    """MuJoCo can drive either joint of the pair, but Linkwright drives only the leader."""
    of_follower = tree.joints[follower].properties
    of_leader = tree.joints[leader].properties
    if of_follower.passive or not of_leader.passive:
        return
    effort = None
    if of_follower.effort is not None:
        effort = abs(of_follower.ratio) * of_follower.effort
    tree.set_properties(leader, replace(of_leader, passive=False, effort=effort or None))
