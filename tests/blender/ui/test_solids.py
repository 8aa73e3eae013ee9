"""Selecting solids that go together, the fasteners, and the tree of links."""

import math

import bpy
import pytest
import trimesh

from linkwright.blender.ui import link_tree
from linkwright.geometry.mesh import concatenate
from tests.support.big import jointed_components
from tests.support.machined import block, tube
from tests.support.operators import checked, ops, select
from tests.support.scenes import add_joint, add_mesh, add_object, box, export_scene

pytestmark = pytest.mark.usefixtures("scene")

SCREW_KG = 8000 * 0.02 * 16 * 0.0015**2 * math.sin(math.tau / 32)  # a prism of 32 sides


def add_solid(name, *meshes, **settings):
    mesh = concatenate(meshes)
    return add_mesh(name, trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False), **settings)


def add_plate(name, bottom, holes):
    eyes = [tube(0.0016, 0.005, bottom, bottom + 0.01, (x, 0)) for x in holes]
    return add_solid(name, block((0.1, 0.02, 0.01), (0.05, 0.015, bottom + 0.005)), *eyes)


def add_stack():
    """Two screws hold the upper plate on the lower. The lever shares only one hole with it, as at a hinge."""
    add_plate("lower", 0, (0, 0.03))
    add_plate("upper", 0.01, (0, 0.03, 0.09))
    add_plate("lever", 0.02, (0.09,))
    screw = add_solid("screw", tube(0, 0.0015, 0, 0.02), density=8000)
    add_object("other_screw", screw.data, location=(0.03, 0, 0), density=8000)


def selected():
    return {obj.name for obj in bpy.context.selected_objects}


def group(name, *objects):
    select(*objects)
    ops.group_link(name=name)
    return bpy.data.objects[name]


def members(link):
    return {obj.name for obj in link.children if obj.type == "MESH"}


def total_mass():
    return export_scene()[1]["mass_kg"]


def rows():
    return [(row.name, row.depth, row.mass and round(row.mass, 5)) for row in checked().tree.rows]


@pytest.mark.parametrize(
    ("start", "which", "expected"),
    [
        ("upper", "BOLTED", {"upper", "lower", "screw", "other_screw"}),
        ("lever", "BOLTED", {"lever"}),
        ("screw", "COPIES", {"screw", "other_screw"}),
        ("lever", "FASTENERS", {"screw", "other_screw"}),
    ],
)
def test_solids_that_go_together_are_selected(start, which, expected):
    add_stack()
    select(start)
    ops.select_solids(which=which)
    assert selected() == expected


def test_hidden_fasteners_keep_their_mass_and_go_with_what_they_hold():
    add_stack()
    before = total_mass()
    ops.hide_fasteners()
    assert {obj.name for obj in bpy.context.visible_objects} == {"lower", "upper", "lever"}
    assert total_mass() == before
    base = group("base", "lower", "upper")
    assert members(base) == {"lower", "upper", "screw", "other_screw"}
    arm = group("arm", "lever", "upper")
    assert members(base) == {"lower", "screw", "other_screw"}  # they still hold something there
    group("arm", "lower")
    assert members(arm) == {"lower", "upper", "lever", "screw", "other_screw"}
    ops.hide_fasteners(show=True)
    assert bpy.data.objects["screw"].visible_get()


@pytest.mark.parametrize(("weighed", "lost"), [(0, 2 * SCREW_KG), (0.5, 0)])
def test_dropping_fasteners_says_what_mass_goes(capfd, weighed, lost):
    add_stack()
    group("base", *bpy.data.objects).linkwright.mass = weighed
    before = total_mass()
    ops.drop_fasteners()
    assert f"Fasteners dropped: 2. The robot has lost {round(lost * 1000, 2):g} g" in capfd.readouterr().out
    assert before - total_mass() == pytest.approx(lost, abs=2e-6)


def test_a_pin_that_is_a_link_is_no_fastener():
    add_stack()
    group("roller", "screw")
    ops.drop_fasteners()
    assert "screw" in bpy.data.objects and "other_screw" not in bpy.data.objects


def test_the_solids_in_no_link_are_found_though_hidden():
    add_stack()
    group("base", "lower", "upper", "screw")
    bpy.data.objects["lever"].hide_set(True)
    ops.select_solids(which="UNGROUPED")
    assert selected() == {"lever", "other_screw"}
    assert checked().tree.ungrouped_count == 2


def test_the_koch_arm_is_grouped_in_33_clicks(corpus, everything):
    """A click selects a solid, or presses a button. Each servo's horn and idler go with the link that they turn."""
    ops.import_cad(filepath=str(corpus / "koch/koch_follower.step"))
    horn, idler, case = "DC15_A01_HORN_DUMMY", "DC15_A01_HORN_IDLE2_DUMMY", "DC15_A01_CASE_M_DUMMY"
    clicks = {
        "base": ["DC11_A01_DUMMY", "SUBASSEMBLY", "Base"],
        "shoulder": ["DC11_A01_DUMMY.001", "SUBASSEMBLY", "rotation connector"],
        "upper_arm": [f"{case}.001", "SUBASSEMBLY", "connector", "DC11_A01_IDLER_DUMMY.001"],
        "forearm": [f"{case}.003", "SUBASSEMBLY", "connector.001", f"{horn}.001", f"{idler}.001"],
        "wrist": [case, "SUBASSEMBLY", "shoulder_rotation", f"{horn}.003", f"{idler}.003"],
        "hand": [f"{case}.002", "SUBASSEMBLY", "static side", horn],
        "jaw": ["moving side", "BOLTED"],
    }
    for name, (first, *others) in clicks.items():
        select(first)
        for click in others:
            if click in bpy.data.objects:
                bpy.data.objects[click].select_set(True)
            else:
                ops.select_solids(which=click)
        ops.group_link(name=name)
    # An XL430 has 24 solids, and an XL330 15.
    expected = [24 + 1, 24 + 1 - 1, 15 + 2 - 2, 15 + 3 - 2, 15 + 3 - 1, 15 + 2 - 2, 3]
    assert [len(members(bpy.data.objects[name])) for name in clicks] == expected
    assert sum(expected) == 115
    assert sum(len(selecting) + 1 for selecting in clicks.values()) == 33


def add_arm():
    solids = [add_mesh(f"s{x}", box((0.1, 0.1, 0.1)), location=(x, 0, 0)) for x in range(4)]
    base, arm, flap = group("base", solids[0]), group("arm", *solids[1:3]), group("flap", solids[3])
    add_joint("shoulder", base, arm)
    add_joint("hinge", base, flap)


def test_the_tree_lists_joints_and_links_with_their_masses():
    add_arm()
    bpy.data.objects["flap"].linkwright.mass = 0.25
    below_base = [("shoulder", 2, None), ("arm", 2, 2), ("hinge", 2, None), ("flap", 2, 0.25)]
    assert rows() == [("base_link", 0, None), ("base", 1, 1), *below_base]


def test_the_tree_and_the_viewport_select_each_other_even_after_a_rename():
    add_arm()
    checked()
    tree = bpy.context.window_manager.linkwright_tree
    select("s3")
    assert tree.items_shown[tree.active].name == "flap"
    bpy.data.objects["arm"].name = "boom"
    tree.active = tree.items_shown.find("arm")
    assert selected() == {"boom", "s1", "s2"}
    tree.active = tree.items_shown.find("hinge")
    assert selected() == {"hinge"}


def test_a_row_renames_what_is_exported():
    add_arm()
    bpy.data.objects["arm"].linkwright.link_name = "stated"
    for row in checked().tree.rows[1:]:
        obj = link_tree.object_of(bpy.context.scene, row)
        setattr(*link_tree.name_property(obj, row.is_joint), f"my_{row.name}")
    urdf, _ = export_scene()
    assert {"my_base", "my_stated", "my_flap"} <= set(urdf.links)
    assert {"my_shoulder", "my_hinge"} <= set(urdf.joints)


def test_the_tree_holds_a_chain_of_a_thousand_links(everything):
    jointed_components(1000)
    assert rows()[-2][:2] == ("hinge999", 1000)
