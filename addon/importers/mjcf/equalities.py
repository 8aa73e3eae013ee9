"""Read the equality constraints of an MJCF model. A linear one between two joints becomes a mimic."""

from ..imported_tree import ImportedTree
from .compiled import CompiledModel

_JOINT_EQUALITY = 2  # MuJoCo's mjEQ_JOINT
_COEFFICIENT_COUNT = 5  # of the polynomial that gives the first joint's value from the second's


def read_mimics(compiled: CompiledModel, tree: ImportedTree) -> set[int]:
    """Returns the ids of the equalities that have become mimics."""
    mimics = set()
    for equality_id in range(compiled.model.neq):
        if _can_be_mimic(compiled, equality_id, tree):
            _add_mimic(compiled, equality_id, tree)
            mimics.add(equality_id)
    return mimics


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
