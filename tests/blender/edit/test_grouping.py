"""Links from many solids. Each solid is a 0.1 m cube of 1 kg."""

import bpy
import pytest
from numpy.testing import assert_allclose

from tests.support.operators import ops, select
from tests.support.scenes import add_joint, add_mesh, add_object, box, export_scene, shown

pytestmark = pytest.mark.usefixtures("scene")


def add_solids(count, **settings):
    return [add_mesh(f"s{x}", box((0.1, 0.1, 0.1)), location=(x, 0, 0), **settings) for x in range(count)]


def group(name, *objects):
    select(*objects)
    ops.group_link(name=name)
    return bpy.data.objects[name]


def masses():
    urdf, _ = export_scene()
    return {name: round(urdf.mass(name), 5) for name in urdf.links if name not in ("world", "base_link")}


def hinged_pair(count=4):
    solids = add_solids(count)
    base = group("base", *solids[:2])
    arm = group("arm", *solids[2:])
    return solids, add_joint("hinge", base, arm, location=(1.5, 0, 0))


def test_a_subassembly_becomes_a_link_where_it_stands_and_the_first_is_grounded():
    subassembly = add_object("arm", location=(0, 1, 2), rotation_euler=(0.3, 0.2, 0.1), scale=(2, 1, 1))
    solids = add_solids(2, parent=subassembly)
    before = [shown(solid) for solid in solids]
    base = group("base", add_mesh("base", box((0.1, 0.1, 0.1))))
    arm = group("arm", subassembly)
    assert_allclose([shown(solid) for solid in solids], before, atol=1e-6)
    assert base.linkwright.grounded and not arm.linkwright.grounded
    assert masses() == {"base": 1, "arm": 4}


def test_a_solid_of_each_link_stands_for_it_in_a_joint():
    solids = add_solids(4)
    base, arm = group("base", *solids[:2]), group("arm", *solids[2:])
    joint = add_joint("hinge", solids[1], solids[2])
    assert (joint.a, joint.b) == (base, arm)


def test_regrouping_a_posed_robot_moves_nothing_and_keeps_the_joint():
    solids, joint = hinged_pair()
    joint.values[0] = 0.5
    before = [shown(solid) for solid in solids]
    group("arm", solids[1])
    ops.snap_back()
    assert_allclose([shown(solid) for solid in solids], before, atol=1e-6)
    assert masses() == {"base": 1, "arm": 3}
    assert_allclose(export_scene()[0].pose("arm")[:3, 3], (1.5, 0, 0), atol=1e-6)


def test_a_link_takes_over_the_joints_of_the_solids_and_links_that_it_swallows():
    solids = add_solids(5)
    solids[0].linkwright.grounded = True
    first = add_joint("first", solids[0], solids[2], location=(1.5, 0, 0))
    second = add_joint("second", solids[2], group("hand", solids[4]), location=(3.5, 0, 0))
    first.values[0] = 0.5
    before = [shown(solid) for solid in solids]
    group("arm", solids[3])
    arm = group("arm", solids[2])
    base = group("base", solids[0], solids[1])
    ops.snap_back()
    assert_allclose([shown(solid) for solid in solids], before, atol=1e-6)
    assert (first.a, first.b, second.a) == (base, arm, arm)
    assert masses() == {"base": 2, "arm": 2, "hand": 1}
    assert {finding["rule"] for finding in export_scene()[1]["findings"]}.isdisjoint(
        {"assembly.grounded", "joint.snap_resolves"}
    )


def test_a_link_can_swallow_the_one_that_it_hangs_below():
    solids = add_solids(3)
    outer, inner = group("outer", *solids[:2]), group("inner", solids[2])
    inner.parent = outer
    before = [shown(solid) for solid in solids]
    group("inner", outer)
    assert_allclose([shown(solid) for solid in solids], before, atol=1e-6)
    assert inner.linkwright.grounded
    assert masses() == {"inner": 3}


def test_both_sides_of_a_joint_are_not_made_one_link():
    solids, _ = hinged_pair()
    with pytest.raises(RuntimeError, match="'hinge' is between 'base' and 'arm'"):
        group("all", *solids)
    with pytest.raises(RuntimeError, match="already the name"):
        group("hinge", solids[0])
    assert masses() == {"base": 2, "arm": 2}


def test_a_library_part_is_not_swallowed():
    ops.add_part(ref="round_base")
    with pytest.raises(RuntimeError, match="'chassis' is a part of its own"):
        group("all", "chassis", *add_solids(1))


def test_a_weighed_link_keeps_its_mass_and_says_so_when_its_solids_change(capfd):
    solids, joint = hinged_pair()
    joint.b.linkwright.mass = 0.25
    group("forearm", *solids[2:])
    assert "keeps the mass" not in capfd.readouterr().out
    group("forearm", solids[1])
    assert "'forearm' keeps the mass" in capfd.readouterr().out
    assert masses() == {"base": 1, "forearm": 0.25}


def test_regrouping_across_a_joint_that_is_not_at_zero_warns(capfd):
    solids, joint = hinged_pair(5)
    group("base", solids[2])
    assert "is posed" not in capfd.readouterr().out
    joint.values[0] = 0.5
    group("base", solids[3])
    assert "is posed" in capfd.readouterr().out


def test_a_solid_that_leaves_a_printed_link_warns_of_its_infill(capfd):
    solids, joint = hinged_pair()
    joint.b.linkwright.wall = 0.001
    group("base", solids[2])
    assert "The wall and infill of 'arm' no longer count" in capfd.readouterr().out
