"""Grounding, the five tree rules, snap points, glue and names."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linkwright.export import check
from tests.support.oracle import frame
from tests.support.programs import STARTERS, besides_clashes, cube, errors, exported, findings, program, warnings
from tests.support.readers import Urdf

GROUND = cube("post", "grounded = true, pos = (1, 2, 3)")


def build(*lines, **options):
    path, report = exported(program(*lines), **options)
    return Urdf(path), report


def parents(urdf):
    return {joint.child: (joint.parent, joint.type) for joint in urdf.joints.values()}


def test_grounded_parts_hang_on_base_link_where_they_are():
    urdf, report = build('Base floor(mesh = "cube.stl", mass = 5)', GROUND)
    assert parents(urdf) == {"post": ("base_link", "fixed")}
    assert_allclose(urdf.pose("post"), frame((1, 2, 3)))
    assert urdf.mass("base_link") == 5 and not report["findings"]
    assert report["files"] == ["robot-base.stl", "robot-post.stl", "robot.urdf"]


def test_the_walk_goes_outward_from_what_is_grounded():
    urdf, _ = build(
        cube("hand"), cube("arm"), GROUND, "Slider s(a = @hand, b = @arm)", "Revolute r(a = @post, b = @arm)"
    )
    assert parents(urdf) == {
        "post": ("base_link", "fixed"),
        "arm": ("post", "continuous"),
        "hand": ("arm", "prismatic"),
    }


def test_a_loose_group_is_fixed_by_the_a_side_of_its_first_joint():
    urdf, report = build(
        cube("x"), cube("y", "pos = (0, 1, 0)"), cube("z"), "Revolute r(a = @y, b = @z)", "Revolute s(a = @x, b = @y)"
    )
    assert parents(urdf)["y"] == ("base_link", "fixed") and parents(urdf)["x"][0] == "y"
    assert_allclose(urdf.pose("y"), frame((0, 1, 0)))
    assert [f["subject"] for f in report["findings"] if f["rule"] == "assembly.grounded"] == ["y"]


def test_a_nested_part_moves_with_its_parent_and_a_top_level_one_warns():
    urdf, report = build(
        GROUND,
        cube("arm"),
        cube("tag", "parent = @arm, pos = (1, 0, 0)"),
        cube("stray"),
        "Revolute r(a = @post, b = @arm)",
    )
    assert_allclose(urdf.at(r=math.pi / 2).pose("tag")[:3, 3], (0, 1, 0), atol=1e-12)
    assert parents(urdf)["stray"] == ("base_link", "fixed")
    assert [f["subject"] for f in report["findings"] if f["rule"] == "assembly.grounded"] == ["stray"]


def test_a_joint_that_closes_a_loop_is_left_out_with_a_warning():
    urdf, report = build(
        GROUND,
        cube("x"),
        cube("y"),
        "Revolute one(a = @post, b = @x)",
        "Revolute two(a = @post, b = @y)",
        "Revolute three(a = @x, b = @y)",
    )
    assert {"one", "two", "three"} & urdf.joints.keys() == {"one", "two"}
    assert "'three'" in findings(report)["joint.closes_loop"]


@pytest.fixture
def peg():
    Path("parts").mkdir()
    Path("parts/peg.yaml").write_text(
        """
        kind: Component
        mass_kg: 1
        bodies: [{box: [0.1, 0.1, 0.1]}]
        connectors:
          tip: {pos: [0, 0, 1], dir: [0, 0, 1]}
          side: {pos: [1, 0, 0], dir: [1, 0, 0], accepts: [Battery]}
        """
    )
    return 'Library(path = "parts")\nComponent post(ref = "peg", grounded = true)'


@pytest.mark.parametrize(
    ("adjust", "expected"),
    [
        ("", frame()),
        ("flip = true", frame((0, 0, 2), (math.pi, 0, 0))),
        ("roll = 0.5", frame(rpy=(0, 0, 0.5))),
    ],
)
def test_a_joint_brings_two_snap_points_together(peg, adjust, expected):
    urdf, report = build(peg, 'Component b(ref = "peg")', f"Rigid r(a = @post.tip, b = @b.tip, {adjust})")
    assert_allclose(urdf.pose("b"), expected, atol=1e-9)
    assert not besides_clashes(report)


def test_a_part_that_its_joints_place_goes_there_with_a_warning(peg):
    urdf, report = build(peg, 'Component b(ref = "peg", pos = (0, 0.5, 0))', "Rigid r(a = @post.tip, b = @b.tip)")
    assert_allclose(urdf.pose("b"), np.eye(4), atol=1e-9)
    assert "'b' is exported where its joints put it, 500 mm" in findings(report)["assembly.placed_as_shown"]


@pytest.mark.parametrize(
    ("ref", "glue", "rpy"),
    [
        ("Battery", "(0, 0, 0.1, 0, 0, 1)", (0, 0, 0)),
        ("Battery", "(0, 0, 0.1, 0, 0, -1)", (math.pi, 0, 0)),  # Z decides nothing, so X stays
        ("Battery", "(0, 0, 0.1, 1, 0, 0)", (0, math.pi / 2, 0)),  # nor does X, so Y stays
        ("Battery", "(0, 0, 0.1, 0, 0, 1), roll = 0.4", (0, 0, 0.4)),
    ],
)
def test_glue_keeps_a_part_as_upright_as_it_can(ref, glue, rpy):
    urdf, _ = build(STARTERS["two_wheel"].read_text(), f'{ref} spare(ref = "lipo_2s", glue = {glue})')
    assert_allclose(urdf.pose("spare"), frame((0, 0, 0.1), rpy), atol=1e-9)
    assert parents(urdf)["spare"] == ("base_link", "fixed")


def test_a_part_glued_facing_minus_y_is_turned_half_round_about_the_vertical():
    urdf = Urdf(exported(STARTERS["two_wheel"])[0])
    assert_allclose(urdf.pose("motor_r"), frame((0, -0.1, -0.02), (0, 0, math.pi)), atol=1e-9)
    assert_allclose(urdf.pose("wheel_r"), frame((0, -0.12, -0.02)), atol=1e-9)


def test_glue_meets_a_connector_within_a_millimetre_and_warns_within_ten(peg):
    urdf, _ = build(peg, cube("near", "glue = (0, 0.0009, 1, 0, 0.017, 1)"))
    assert parents(urdf)["near"][0] == "post"
    for miss in ("0, 0.002, 1, 0, 0, 1", "0, 0, 1, 0, 0.03, 1"):
        urdf, report = build(peg, cube("near", f"glue = ({miss})"))
        assert parents(urdf)["near"][0] == "base_link" and "post.tip" in findings(report)["assembly.glue"]
    assert not warnings(program(peg, cube("far", "glue = (0, 0.011, 1, 0, 0, 1)")))


def test_a_connector_takes_one_part_of_a_kind_it_accepts(peg):
    assert (
        "both 'a' and 'b'"
        in errors(program(peg, cube("a", "on = @post.tip"), cube("b", "on = @post.tip")))["assembly.glue"]
    )
    assert "takes Battery" in errors(program(peg, cube("a", "on = @post.side")))["assembly.glue"]


def test_a_part_may_mate_by_a_connector(peg):
    Path("parts/plug.yaml").write_text(Path("parts/peg.yaml").read_text() + "mates_by: side\n")
    urdf, _ = build(peg, 'Component plug(ref = "plug", on = @post.tip)')
    assert_allclose(urdf.pose("plug") @ [[1, 1], [0, 0], [0, 0], [1, 0]], [[0, 0], [0, 0], [1, 1], [1, 0]], atol=1e-9)


def test_the_order_of_statements_decides_nothing():
    lines = [line for line in STARTERS["car"].read_text().replace("core/", "").splitlines() if "ref =" in line]
    forward, backward = build(*lines)[0], build(*lines[::-1], out="other/robot.urdf")[0]
    assert parents(forward) == parents(backward)
    for link in forward.links:
        assert_allclose(forward.pose(link), backward.pose(link))


def test_joints_take_their_names_first_and_every_change_is_reported():
    urdf, report = build(
        GROUND,
        cube("roue_\u00e9"),
        cube("roue_e", "grounded = true"),
        cube("world", "grounded = true"),
        "Revolute post_joint(a = @post, b = @roue_\u00e9)",
    )
    assert urdf.joints["post_joint"].child == "roue_e_2" and urdf.joints["post_joint_2"].child == "post"
    assert not urdf.joints.keys() & urdf.links.keys()
    assert {(each["from"], each["to"]) for each in report["renamed"]} == {
        ("roue_\u00e9", "roue_e_2"), ("world", "world_2"), ("post_joint", "post_joint_2"),
    }  # fmt: skip


def test_a_chain_too_deep_for_mujoco_exports_to_urdf_only():
    lines = [GROUND.replace("post", "p0")]
    for k in range(1, 1200):
        lines += [f"Frame p{k}(pos = (0, 0, {k}))", f"Revolute j{k}(a = @p{k - 1}, b = @p{k})"]
    path = program(*lines)
    assert len(re.findall("<link ", exported(path)[0].read_text())) == 1201
    assert "target.tree_depth" in findings(check(path, "mjcf"), "error")
