"""Whatever a user can state survives every route: program, saved scene, and program again. Zero does too."""

import dataclasses
import itertools
from collections.abc import Mapping
from pathlib import Path

import bpy
import numpy as np
import pytest

from linkwright.blender.edit.design_builder import DesignBuilder
from linkwright.compiler.design import compile_design
from linkwright.files.output import FileNames
from linkwright.files.passthrough_xml import passthrough_elements, passthrough_text
from linkwright.geometry.mesh import Mesh
from linkwright.geometry.shading import shading_of
from linkwright.model.assembly import JOINT_KINDS
from linkwright.model.options import Options
from linkwright.model.part_kinds import KINDS, ROOT_KINDS
from linkwright.model.stated import CHASSIS_SETTINGS, JOINT_PROPERTIES
from linkwright.native import program_writer
from linkwright.native.part_schema import BODY, part_record
from linkwright.native.program_schema import MESH_KEYS, SPEC_KEYS, STATEMENTS
from linkwright.pipeline.loading import read_design
from tests.support.programs import cube, program
from tests.support.stating import Author

# The share of optional keys that are stated, whether numbers are zero, and the scene's unit scale.
STYLES = [(1.0, False, 1.0), (1.0, True, 1.0), (0.5, False, 0.001)]


def cases():
    """A robot has one root, so the roots' own keys take several. Each robot has every other kind."""
    return [
        (0, "Legged", *STYLES[0]),
        (1, "Legged", *STYLES[1]),
        (2, "Base", *STYLES[0]),
        (3, "Diff_drive", *STYLES[2]),
    ]


def more_cases():
    return [(seed, kind, *style) for seed, (kind, style) in enumerate(itertools.product(ROOT_KINDS, STYLES), 10)]


def read(path):
    return compile_design(read_design(Path(path).absolute(), Options()), Options())


def as_program(design, folder):
    """Without the rules, which a random robot does not pass."""
    for file in program_writer.render(design, FileNames("robot", ".assembly")).files:
        path = Path(folder, file.path).absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        file.write(path)
    return read(Path(folder, "robot.assembly"))


def as_scene(design, unit_scale):
    bpy.context.scene.unit_settings.scale_length = unit_scale
    DesignBuilder(bpy.context.scene, bpy.context.scene.collection, design).build()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("robot.blend").absolute()))
    bpy.ops.wm.read_homefile(use_empty=True)
    return read("robot.blend")


def fields_of(record, *but):
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record) if field.name not in but}


def body_meaning(body):
    points = body.points
    used_materials = [body.materials[slot] for slot in np.unique(body.mesh.triangle_slots)]
    return {
        **fields_of(body, "name", "shape", "transform", "materials"),
        "is_mesh": isinstance(body.shape, Mesh),
        "bounds": (points.min(axis=0), points.max(axis=0)),
        "volume": body.volume,
        "shading": None if body.role == "collision" else shading_of(body.mesh),
        "materials": [fields_of(material, "name") for material in used_materials],
    }


def meaning(design):
    """Every field of a design. Those that a route may spell in another way are replaced by what they come to."""
    assembly = design.assembly
    layout = design.layout
    links = design.names.links

    def link(name):
        return links.get(name, name)

    found = {"extras": {kind: extra.text for kind, extra in assembly.extras.items()}}
    found["carried"] = passthrough_text(passthrough_elements(assembly.passthrough_xml))
    found["carried_mjcf"] = assembly.passthrough_mjcf
    found["goals"] = assembly.goals
    found["task"] = [{**fields_of(step, "where"), "target": link(step.target)} for step in assembly.task]
    found["arms"] = [{**fields_of(arm, "where"), "tip": link(arm.tip)} for arm in assembly.arms]
    found["saved poses"] = [fields_of(pose, "where") for pose in assembly.saved_poses]
    for placement in assembly.placements:
        part = placement.part
        edge = layout.edges.get(placement.name)
        bodies = sorted(part.bodies, key=lambda body: body.role == "collision")  # a scene keeps those apart
        values = fields_of(placement, "name", "where", "anchor", "shown", "parent", "link_name", "glue")
        values["part"] = fields_of(part, "ref", "density")
        values["part"]["bodies"] = [body_meaning(body.with_default_density(part.density)) for body in bodies]
        values["glue"] = type(placement.glue).__name__
        values["pose"] = layout.zero[placement.name]
        values["parent"] = edge and link(edge.parent)
        for key in ("command", "supply", "steering_motor"):
            values[key] = link(values[key])
        found[f"link {link(placement.name)}"] = values
    for joint in assembly.joints:
        values = fields_of(joint, "where", "a", "b", "anchor", "flip", "roll")
        values["sides"] = link(joint.a.part), link(joint.b.part), joint.a.connector, joint.b.connector
        values["frames"] = layout.frames[joint.name]
        values["motor"] = link(joint.motor)
        found[f"joint {joint.name}"] = values
    return found


def differences(expected, got, path=""):
    if dataclasses.is_dataclass(expected) and type(got) is type(expected):
        return differences(fields_of(expected), fields_of(got), path)
    if isinstance(expected, Mapping) and isinstance(got, Mapping):
        keys = {**expected, **got}
        return [line for key in keys for line in differences(expected.get(key), got.get(key), f"{path}/{key}")]
    if isinstance(expected, list | tuple) and isinstance(got, list | tuple) and len(expected) == len(got):
        return differences(dict(enumerate(expected)), dict(enumerate(got)), path)
    if isinstance(expected, float | np.ndarray) and got is not None:
        is_same = np.allclose(expected, got, rtol=1e-5, atol=1e-5)
    else:
        is_same = expected == got
    return [] if is_same else [f"{path}: {expected!r:.150} became {got!r:.150}"]


def assert_read_as_written(author, assembly):
    """The routes are compared with the first reading, so that must hold what was written."""
    for name, (kind, arguments) in author.statements.items():
        if kind in JOINT_KINDS:
            record, declared = assembly.joint_named[name].properties, JOINT_PROPERTIES
        else:
            record, declared = assembly.placed[name].settings, CHASSIS_SETTINGS
        for key, field in declared.items():
            assert getattr(record, key) == arguments.get(key, field.default), (name, key)
        if arguments.get("ref") in author.parts:
            written = author.parts[arguments["ref"]] | {key: arguments[key] for key in SPEC_KEYS if key in arguments}
            spec = {key: written[key] for key in KINDS[kind].spec_type.record().fields if key in written}
            assert not differences(spec, assembly.placed[name].part.spec.to_data())


@pytest.mark.parametrize("seed, root_kind, share, zeros, unit_scale", cases())
def test_all_that_is_stated_survives(scene, seed, root_kind, share, zeros, unit_scale):
    author = Author(seed, share, zeros)
    design = read(author.write("design", root_kind))
    assert_read_as_written(author, design.assembly)
    expected = meaning(design)

    in_scene = as_scene(design, unit_scale)
    routes = {"program": as_program(design, "direct"), "scene": in_scene, "both": as_program(in_scene, "saved")}
    lost = []
    for route, result in routes.items():
        lost += differences(expected, meaning(result), route)
    assert not lost, "\n".join(lost)


@pytest.mark.parametrize("case", more_cases(), ids=str)
def test_it_survives_under_every_root(everything, scene, case):
    test_all_that_is_stated_survives(scene, *case)


@pytest.mark.parametrize("key", sorted(STATEMENTS["Base"].fields.keys() - {"ref", *MESH_KEYS}))
def test_a_base_that_states_only_one_thing_keeps_it(key):
    """A saved program leaves out a Base that says nothing."""
    source = program(Author(0, 1.0, zeros=False).statement("Base", "root", key), cube("a", "grounded = true"))
    design = read(source)
    assert not differences(meaning(design), meaning(as_program(design, "saved")))


def test_the_cases_state_every_key():
    stated = set()
    for seed, root_kind, share, zeros, _ in cases():
        author = Author(seed, share, zeros)
        author.write(f"design_{seed}", root_kind)
        stated.update(author.stated_keys)
    records = [BODY, *map(part_record, KINDS)]
    records += [record for kind, record in STATEMENTS.items() if kind not in ("Library", "Format", "Extra", "Include")]
    declared = {key for record in records for key in record.fields}
    assert declared - stated == {"moves_with", "densities_kg_m3", "parameters"}
