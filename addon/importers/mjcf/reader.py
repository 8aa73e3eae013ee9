"""Read an MJCF file into an Assembly, from the model that MuJoCo compiles."""

from pathlib import Path

from ...model.assembly import Assembly
from ..imported_tree import ImportedTree
from .bodies import read_bodies
from .equalities import read_equalities
from .joints import read_joints
from .loading import load_model
from .sites import read_sites
from .topology import find_robot
from .unmodelled import report_other_keyframes, report_unmodelled


def read_mjcf(path: Path) -> Assembly:
    tree = ImportedTree(path)
    compiled = load_model(path, tree)
    tree.name = compiled.name or tree.name
    report_other_keyframes(compiled.model, tree)

    robot = find_robot(compiled, tree)
    read_bodies(compiled, robot.body_ids, tree)
    for body_id in robot.body_ids:
        if body_id != robot.root_id:
            read_joints(compiled, body_id, tree)
    read_sites(compiled, robot.body_ids, tree)
    read_equalities(compiled, tree)
    report_unmodelled(compiled.model, tree)

    return tree.to_assembly(compiled.body_names[robot.root_id], robot.floating, compiled.inputs)
