"""Joints from geometry."""

import json
from collections import Counter
from pathlib import Path

import mujoco
import numpy as np
import pytest

from linkwright.commands.mcp import call_tool
from linkwright.export import check
from linkwright.geometry import pose
from linkwright.geometry.mesh import Mesh, concatenate
from linkwright.geometry.rounds.axes import Axis
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.transforms import find_joints
from tests.support.machined import block, component, lever, tube
from tests.support.programs import STARTERS, command, exported, findings, omissions, program
from tests.support.step_files import Block, Product, Use, write_step
from tests.support.stripped import REPORTED, Stripped, is_within, propose_joints, score, strip, urdf_of

SHOULDER, ELBOW, WRIST = (0.02, 0.01), (0.12, 0.05), (0.15, 0.16)
FOOT = concatenate([block((0.12, 0.12, 0.02), (0, 0, -0.03)), tube(0.004, 0.015, -0.02, 0, SHOULDER)])
UPPER = lever(SHOULDER, ELBOW, 0, 0.01)
FORE = lever(ELBOW, WRIST, 0.01, 0.02)


def arm(*more, foot="grounded = true"):
    """Its parts are stated from the tip inward."""
    return program(component("fore", FORE), component("upper", UPPER), component("foot", FOOT, foot), *more)


def found(report):
    return [(joint["a"], joint["b"], joint["confidence"]) for joint in report["found_joints"]]


def simulated(source, **options):
    """The export in MuJoCo with its joints at zero, and its report."""
    path, report = exported(source, "out/robot.xml", **options)
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return data, report


def assert_upright_at(joint, place):
    assert joint.xanchor[:2] == pytest.approx(place, abs=1e-6) and joint.xaxis == pytest.approx((0, 0, 1), abs=1e-5)


def test_an_arm_gets_its_hinges_outward_and_nothing_moves():
    before, plain_report = simulated(arm())
    data, report = simulated(arm(), find_joints=True)
    assert report["found_joints"] == [
        {"name": "upper_joint", "a": "foot", "b": "upper", "confidence": "sure"},
        {"name": "fore_joint", "a": "upper", "b": "fore", "confidence": "sure"},
    ]
    assert "found_joints" not in plain_report and set(findings(report)) == {"joint.default_limits"}
    assert_upright_at(data.joint("upper_joint"), SHOULDER)
    assert_upright_at(data.joint("fore_joint"), ELBOW)
    for name in ("foot", "upper", "fore"):
        assert data.body(name).xipos == pytest.approx(before.body(name).xipos, abs=1e-7)


@pytest.mark.parametrize("saved", ["kept.assembly", "kept.blend"])
def test_found_joints_can_be_saved(scene, saved):
    path, _ = exported(arm(), saved, find_joints=True)
    data, _ = simulated(path)
    assert_upright_at(data.joint("fore_joint"), ELBOW)


def test_a_loose_part_of_a_scene_is_found_where_the_posed_robot_is(scene):
    turn = pose.translation((*SHOULDER, 0)) @ pose.rotation(pose.Z, 0.5) @ pose.translation((*-np.array(SHOULDER), 0))
    source = program(
        component("foot", FOOT, "grounded = true"),
        component("upper", UPPER),
        component("fore", FORE.transformed(turn)),
        "Revolute shoulder(a = @foot, b = @upper, pos = (0.02, 0.01, 0), value = 0.5)",
    )
    data, report = simulated(exported(source, "posed.blend")[0], find_joints=True)
    assert found(report) == [("upper", "fore", "sure")]
    assert_upright_at(data.joint("fore_joint"), ELBOW)


@pytest.mark.parametrize("sides", ["a = @upper, b = @fore", "a = @fore, b = @upper"])
def test_stated_joints_stay_and_only_the_rest_is_found(sides):
    data, report = simulated(arm(f"Revolute elbow({sides}, pos = (0.12, 0.05, 0))"), find_joints=True)
    assert found(report) == [("foot", "upper", "sure")] and len(data.qpos) == 2
    assert data.joint("elbow").xanchor == pytest.approx((*ELBOW, 0), abs=1e-6)


def test_with_nothing_grounded_an_arm_stands_on_its_lowest_part():
    report = check(arm(foot=""), options=Options(find_joints=True))
    assert found(report)[0] == ("foot", "upper", "sure") and "assembly.grounded" not in findings(report)
    assert ("foot", "which part is grounded") in omissions(report)


def test_with_nothing_grounded_a_cart_hangs_on_its_body():
    on_side = pose.rotation(pose.X, np.pi / 2)
    meshes = {
        "left": tube(0.004, 0.05, 0.01, 0.02).transformed(on_side),
        "right": tube(0.004, 0.05, 0.01, 0.02, at=(0.15, 0)).transformed(on_side),
        "frame": lever((0, 0), (0.15, 0), 0, 0.01).transformed(on_side),
    }
    report = check(program(*(component(*each) for each in meshes.items())), options=Options(find_joints=True))
    assert [pair[:2] for pair in found(report)] == [("frame", "left"), ("frame", "right")]


def test_a_loose_rover_gets_its_wheels_and_drives_in_one_command(capfd):
    on_side = pose.rotation(pose.X, np.pi / 2)
    body = concatenate([block((0.2, 0.1, 0.03), (-0.05, 0, 0)), tube(0, 0.004, -0.07, 0.07).transformed(on_side)])
    source = program(
        component("body", body, "grounded = true"),
        component("left", tube(0.004, 0.04, -0.07, -0.055).transformed(on_side)),
        component("right", tube(0.004, 0.04, 0.055, 0.07).transformed(on_side)),
        component("skid", block((0.02, 0.02, 0.025), (-0.13, 0, -0.0275))),
    )
    chassis = ("--chassis", "Diff_two_caster", "--wheel", "left", "--wheel", "right", "--caster", "skid")
    status, report, err = command(capfd, "drive", source, "--find-joints", *chassis, "--twist", 0.1, 0, 0, "--json")
    assert status == 0, err
    assert [joint["b"] for joint in report["found_joints"]] == ["left", "right"]
    assert report["drive"]["track_m"] == pytest.approx(0.125, abs=1e-6)
    assert report["trial"]["steps"][0]["achieved"] == pytest.approx((0.1, 0, 0), abs=0.005)


def test_bolted_plates_and_screws_are_fixed_and_a_pin_does_not_lock_its_hinge():
    doubler = component("doubler", lever(ELBOW, WRIST, 0.02, 0.03))
    pin = component("pin", tube(0, 0.004, -0.015, 0.01, SHOULDER))
    data, report = simulated(arm(doubler, pin), find_joints=True)
    assert found(report) == [("foot", "upper", "sure"), ("upper", "fore", "sure")] and len(data.qpos) == 2
    assert data.body("doubler").id > data.body("fore").id and "assembly.grounded" not in findings(report)


def test_a_four_bar_linkage_is_left_open_with_a_warning():
    corners = [(0, 0), (0.1, 0), (0.12, 0.09), (0.01, 0.08), (0, 0)]
    bars = [lever(corners[k], corners[k + 1], 0.01 * (k % 2), 0.01 * (k % 2 + 1)) for k in range(4)]
    source = program(*(component(f"bar{k}", bar) for k, bar in enumerate(bars)))
    report = check(source, options=Options(find_joints=True))
    assert len(found(report)) == 3 and findings(report)["joint.found"].count("close a loop") == 1


def test_a_bolted_round_flange_is_never_a_sure_hinge():
    def flanged(bottom, top, body_height):
        holes = [tube(0.0015, 0.002, bottom, top, (0.01 * x, 0.01 * y)) for x in (-1, 1) for y in (-1, 1)]
        return concatenate([tube(0.004, 0.02, bottom, top), *holes, block((0.1, 0.05, 0.02), (0.02, 0, body_height))])

    source = program(
        component("wrist", flanged(-0.02, 0, -0.03), "grounded = true"), component("tool", flanged(0, 0.02, 0.03))
    )
    report = check(source, options=Options(find_joints=True))
    assert found(report) == [("wrist", "tool", "likely")] and "'tool_joint'" in findings(report)["joint.found"]


def test_a_bracket_that_only_shares_a_horns_bolt_holes_turns_about_the_horn():
    places = [(0.006, 0), (0, 0.006), (-0.006, 0), (0, -0.006)]
    servo = [block((0.04, 0.02, 0.02), (0.01, 0, -0.013)), tube(0, 0.009, -0.003, 0)]
    servo += [tube(0.001, 0.0012, -0.003, 0, place) for place in places]
    bracket = [block((0.08, 0.03, 0.003), (-0.02, 0, 0.0015))]
    bracket += [tube(0.001, 0.0012, 0, 0.003, place) for place in places]
    meshes = {"servo": concatenate(servo), "bracket": concatenate(bracket)}
    (proposal,) = propose_joints(Stripped(meshes, {}).assembly())
    assert proposal.confidence == "likely" and is_within(proposal.candidates[0], [(pose.ORIGIN, pose.Z)], 0.01, 0.01)


def test_a_block_that_lies_on_a_part_is_fixed_with_a_warning_and_one_far_away_stays_loose():
    lying = component("lying", block((0.03, 0.04, 0.02), (-0.035, -0.03, -0.01)))
    far = component("far", block((0.03, 0.03, 0.03), (1, 1, 1)))
    report = check(arm(lying, far), options=Options(find_joints=True))
    assert len(found(report)) == 2
    assert "'lying'" in findings(report)["joint.found"] and "'far'" in findings(report)["assembly.grounded"]


def test_a_mesh_without_area_gets_no_joint():
    needle = Mesh(np.array([[0, 0, 0], [0.01, 0, 0], [0.02, 0, 0.0]]), np.array([[0, 1, 2]]))
    proposals = propose_joints(Stripped({"foot": FOOT, "needle": needle, "upper": UPPER}, {}).assembly())
    assert [proposal.b for proposal in proposals] == ["upper"]


def test_a_finished_robot_is_left_as_it_is():
    for source in (STARTERS["two_wheel"], STARTERS["quadruped"]):
        assert check(source, options=Options(find_joints=True)) == {**check(source), "found_joints": []}


def test_too_many_parts_are_refused(monkeypatch):
    monkeypatch.setattr(find_joints, "MAX_PIECES", 2)
    with pytest.raises(InputError, match=r"3 parts.*Group them"):
        check(arm(), options=Options(find_joints=True))


def test_each_command_takes_the_flag(capfd):
    source = arm("Revolute elbow(a = @upper, b = @fore, pos = (0.12, 0.05, 0))", "Pose(joint = @elbow, value = 0.2)")
    for arguments in (["check"], ["export", "--out", "arm.urdf"], ["drive"]):
        status, report, _ = command(capfd, *arguments, source, "--find-joints", "--json")
        assert status == 0 and len(report["found_joints"]) == 1
    assert len(json.loads(Path("arm.compile.json").read_text())["found_joints"]) == 1


def test_a_pose_can_name_a_found_joint(capfd):
    source = arm("Pose(joint = @fore_joint, value = 0.2)")
    status, report, err = command(capfd, "drive", source, "--find-joints", "--json")
    assert status == 0, err
    assert report["trial"]["steps"][0]["achieved"] == pytest.approx([0.2], abs=0.01)
    with pytest.raises(InputError, match="Nothing is named 'fore_joint'"):
        check(source)
    with pytest.raises(InputError, match=r"assembly:4.*no such joint was found.*'fore_joint'"):
        check(arm("Pose(joint = @for_joint, value = 0.2)"), options=Options(find_joints=True))


def test_joints_are_found_within_an_included_step_file(capfd):
    foot = Product("foot", [Block((60, 60, 10), (-30, -30, 0), ((0, 0, 4),))])
    boom = Product("boom", [Block((120, 20, 10), (-10, -10, 0), ((0, 0, 4),))])
    write_step("crane.step", Product("crane", uses=[Use(foot, (20, 0, 0)), Use(boom, (20, 0, 10))]))
    source = program(
        'Include crane(file = "crane.step", grounded = true, pos = (0, 0.3, 0))',
        "Pose(joint = @crane_boom_joint, value = 0.5)",
    )
    data, report = simulated(source, find_joints=True)
    assert found(report) == [("crane_foot", "crane_boom", "sure")]
    assert data.joint("crane_boom_joint").xanchor[:2] == pytest.approx((0.02, 0.3), abs=1e-5)
    status, _, err = command(capfd, "drive", source, "--find-joints")
    assert status == 0, err


def test_an_agent_can_ask_for_it():
    report, _ = call_tool("check", {"input": str(arm()), "find_joints": True}, Options(allow_paths=(Path.cwd(),)))
    assert found(report) == [("foot", "upper", "sure"), ("upper", "fore", "sure")]


def test_the_so101s_loose_solids_get_the_makers_axes(corpus):
    makers = mujoco.MjModel.from_xml_path(str(corpus / "so101/so101_new_calib.xml"))
    truth = mujoco.MjData(makers)
    mujoco.mj_forward(makers, truth)
    data, report = simulated(corpus / "so101/so101_assembly.step", find_joints=True)
    assert len(report["found_joints"]) == len(data.qpos) == 6 and "assembly.grounded" not in findings(report)
    for index, name in enumerate(joint["name"] for joint in report["found_joints"]):
        axis = Axis(data.joint(name).xanchor, data.joint(name).xaxis)
        assert is_within(axis, [(truth.xanchor[index], truth.xaxis[index])], degrees=0.5, millimetres=0.5)


def test_a_sample_of_real_robots_gets_its_joints(everything):
    total = Counter()
    for name in REPORTED[::3]:
        stripped = strip(urdf_of(name))
        total.update(score(stripped, propose_joints(stripped.assembly())))
    assert total["pairs"] >= 0.95 * total["hinges"] and total["axes"] >= 0.8 * total["hinges"]
    assert total["sure_right"] >= 0.97 * total["sure"] > 0
