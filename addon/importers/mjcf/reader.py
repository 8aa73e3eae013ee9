"""Read an MJCF file into an Assembly, from the model that MuJoCo compiles."""

from dataclasses import replace
from pathlib import Path

from ...files.passthrough_mjcf import renamed
from ...model.assembly import Assembly
from ..imported_tree import ImportedTree
from .bodies import read_bodies
from .equalities import read_mimics
from .joints import read_joints
from .loading import load_model
from .passthrough import PassthroughCollector
from .sites import read_sites
from .topology import find_robot
from .unmodelled import report_unmodelled


def read_mjcf(path: Path) -> Assembly:
    tree = ImportedTree(path)
    compiled = load_model(path, tree)
    tree.name = compiled.name or tree.name

    robot = find_robot(compiled, tree)
    read_bodies(compiled, robot.body_ids, tree)
    for body_id in robot.body_ids:
        if body_id != robot.root_id:
            read_joints(compiled, body_id, tree)
    frames = read_sites(compiled, robot.body_ids, tree)
    mimics = read_mimics(compiled, tree)
    collector = PassthroughCollector(compiled, robot, tree)
    passthrough = collector.collect(frames, mimics)
    report_unmodelled(compiled.model, tree)

    assembly = tree.to_assembly(compiled.body_names[robot.root_id], robot.floating, compiled.inputs)
    placements = {placement.link_name or placement.name: placement.name for placement in assembly.placements}
    sensors = []
    for sensor in collector.sensors.placements:
        assert sensor.parent and sensor.anchor
        parent = placements[sensor.parent]
        sensors.append(replace(sensor, parent=parent, anchor=replace(sensor.anchor, relative_to=parent)))
    passthrough = renamed(passthrough, placements, joints={})
    return replace(assembly, placements=(*assembly.placements, *sensors), passthrough_mjcf=passthrough)
