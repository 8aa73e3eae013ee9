"""Goals are judged as closed forms say, and what is offered for them does meet them."""

import math
import re
from pathlib import Path

import bpy
import mujoco
import pytest

from linkwright.commands.mcp import call_tool
from linkwright.export import check
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.native.library import SHIPPED, Library
from tests.compiler.test_power import LIBRARY, LIDAR_W, NOMINAL_V, TWO_WHEEL, changed_part, watts_37d
from tests.support.arms import on_a_post, on_a_rover, two_links
from tests.support.programs import STARTERS, command, cube, exported, findings, omissions, program

SKID_STEER = STARTERS["skid_steer"].read_text()


def judged(text, goals):
    report = check(program(text, f"Goals({goals})"))
    return report, {verdict["goal"]: verdict for verdict in report["goals"]}


def offers(report):
    return [(swap.get("motor"), swap.get("battery")) for swap in report["swaps"]]


def with_refs(text, refs):
    for name, ref in refs.items():
        text = re.sub(rf'( {name}\(ref = )"\w+"', rf'\1"{ref}"', text)
    return text


def pull_per_weight(slope):
    return math.sin(slope) + 0.015 * math.cos(slope)


def test_each_goal_is_judged_with_the_payload_aboard():
    report, verdicts = judged(TWO_WHEEL, "speed = 0.9, slope = 0.1, payload = 30, runtime = 3600")
    weight = (report["mass_kg"] + 30) * 9.81
    pull = 2 * 1 / 0.04  # at half of 2 N m
    watts = 2 * watts_37d(0.015 * weight * 0.04 / 2, 20.9 / 2) + LIDAR_W
    expected = {
        "speed": 20.9 * 0.04,
        "slope": math.asin(pull / weight / math.hypot(1, 0.015)) - math.atan(0.015),
        "payload": pull / pull_per_weight(0.1) / 9.81 - report["mass_kg"],
        "runtime": 2.2 * 3600 * NOMINAL_V / watts,
    }
    assert {goal: verdict["reached"] for goal, verdict in verdicts.items()} == pytest.approx(expected, rel=1e-3)
    assert [goal for goal, verdict in verdicts.items() if not verdict["met"]] == ["speed"]
    assert findings(report) == {"power.goal_met": "The goal is a speed of 0.9 m/s, but the robot reaches 0.836 m/s.\n"}


def test_a_payload_alone_is_carried_up_a_ramp_of_one_in_twelve():
    report, verdicts = judged(TWO_WHEEL, "payload = 1")
    most_mass = 50 / pull_per_weight(math.atan(1 / 12)) / 9.81
    assert verdicts["payload"]["reached"] == pytest.approx(most_mass - report["mass_kg"], rel=1e-3)
    assert not report["findings"] and "swaps" not in report


def test_a_base_that_just_meets_its_goals_climbs_at_half_its_top_speed_on_real_motors():
    slope = 0.3
    report, verdicts = judged(SKID_STEER, f"slope = {slope}, payload = 1")
    load = cube("load", f"parent = @chassis, pos = {tuple(report['centre_of_mass_m'])}", verdicts["payload"]["reached"])
    out, _ = exported(program(SKID_STEER, load), "out/robot.xml")
    model = mujoco.MjModel.from_xml_path(str(out.with_name("robot-scene.xml")))
    model.opt.gravity = (-9.81 * math.sin(slope), 0, -9.81 * math.cos(slope))
    model.dof_damping[6:] = 2 / 20.9  # the back-EMF takes all the torque at the no-load speed
    data = mujoco.MjData(model)
    data.ctrl = 20.9
    mujoco.mj_step(model, data, round(2 / model.opt.timestep))
    used = 0.5 * math.sin(slope) / pull_per_weight(slope)  # of the stall torque; MuJoCo has no rolling resistance
    assert data.qvel[6:].mean() == pytest.approx((1 - used) * 20.9, rel=0.01)
    assert data.qvel[0] == pytest.approx(report["drive"]["top_speed_m_s"] / 2, rel=0.05)


def test_an_arm_whose_payload_is_not_known_may_be_the_weakest():
    def judged_with(rating):
        other = cube("boom", "pos = (0, 0.5, 0)"), f"Revolute lift(a = @post, b = @boom, axis = (1, 0, 0), {rating})"
        return check(on_a_post(*two_links(), *other, "Goals(payload = 1)"))["goals"][0]

    assert judged_with("effort = 50")["met"]
    for rating in ("velocity = 1", "effort = 50) Slider out(a = @boom, b = @rod, effort = 9) " + cube("rod")[:-1]):
        assert not judged_with(rating)["met"] and "reached" not in judged_with(rating)


def test_a_base_that_carries_more_than_its_arm_holds_says_so():
    arm = two_links(on="chassis", at=(0, 0, 0.3), upper_mass=0.05, lower_mass=0.05)
    report = check(on_a_rover(*arm, "Goals(payload = 5)"))
    assert report["goals"][0]["met"] and "what the base carries" in omissions(report)["tool", "the payload goal"]


def test_offers_that_clash_do_not_crowd_out_one_that_fits():
    Path("parts").mkdir()
    battery = "kind: Battery\nvoltage_v: [9.9, 12.6]\ncapacity_ah: 20\nmass_kg: {}\nbodies: [{{box: {}, pos: {}}}]"
    for index in range(8):
        Path(f"parts/wide_{index}.yaml").write_text(battery.format(0.1, [0.03, 0.4, 0.02], [0, 0, 0.01]))
    Path("parts/heavy.yaml").write_text(battery.format(0.2, [0.03, 0.08, 0.02], [0, 0, 0.01]))
    post = cube("post", "parent = @chassis, pos = (-0.04, 0.2, 0.07)", 0.001)
    report, _ = judged(f"{LIBRARY}\n{TWO_WHEEL}\n{post}", "runtime = 100000")
    fits, *others = report["swaps"]
    assert fits["battery"] == "heavy" and not fits["warnings"]
    assert len(others) == 7 and all("runs into" in " ".join(swap["warnings"]) for swap in others)


def test_a_goal_that_equals_the_reports_figure_is_met():
    assert judged(TWO_WHEEL, "speed = 0.836")[1]["speed"]["met"]


@pytest.mark.parametrize(
    "text, goals, expected",
    [
        (
            TWO_WHEEL,
            "speed = 1",
            [("gearmotor_25d", None), ("gearmotor_n20", "lipo_2s"), ("gearmotor_n20", "nimh_6aa")],
        ),
        (TWO_WHEEL, "speed = 1, payload = 10", [("gearmotor_25d", None)]),
        (SKID_STEER, "speed = 0.5, slope = 0.3, payload = 75", [("planetary_42", "lipo_6s")]),
        (TWO_WHEEL, "speed = 3", []),
        (TWO_WHEEL, "slope = 1.2", []),  # no motor helps a wheel that slips
    ],
    ids=["faster", "faster with a load", "stronger", "too fast", "too steep"],
)
def test_what_is_offered_meets_every_goal_once_it_is_in_the_program(text, goals, expected):
    report, _ = judged(text, goals)
    assert sorted(offers(report)) == expected
    for swap in report["swaps"]:
        after, verdicts = judged(with_refs(text, swap["refs"]), goals)
        assert all(verdict["met"] for verdict in verdicts.values())
        assert swap["reached"] == {goal: verdict["reached"] for goal, verdict in verdicts.items()}
        assert swap["warnings"] == [finding["message"] for finding in after["findings"]]


@pytest.mark.parametrize("payload, swapped", [(0.9, {"shoulder_servo"}), (1.05, {"shoulder_servo", "elbow_servo"})])
def test_an_arm_is_offered_motors_for_the_joints_that_limit_it(payload, swapped):
    text = STARTERS["arm"].read_text().replace('elbow_servo(ref = "servo_bus"', 'elbow_servo(ref = "gearmotor_37d"')
    report, verdicts = judged(text, f"payload = {payload}")
    assert verdicts["payload"]["reached"] == report["arms"][0]["payload_kg"] < payload
    (swap,) = [swap for swap in report["swaps"] if swap["motor"] == "planetary_42"]
    assert set(swap["refs"]) == swapped
    assert check(program(with_refs(text, swap["refs"])))["arms"][0]["payload_kg"] >= payload


def test_an_arm_is_offered_no_motor_that_its_battery_cannot_feed():
    pack = 'Battery pack(ref = "lipo_3s", parent = @pedestal, pos = (-0.2, 0, 0))'
    assert offers(judged(STARTERS["arm"].read_text() + pack + "\n", "payload = 1")[0]) == [("gearmotor_37d_slow", None)]


def test_no_servo_is_offered_for_a_wheel():
    text = TWO_WHEEL.replace("gearmotor_37d", "gearmotor_25d")
    motors = {motor for motor, _ in offers(judged(text, "payload = 62")[0])}  # the bus servo has the torque
    assert motors == {"gearmotor_37d_slow", "planetary_42"}
    assert all(Library().part(path.stem).spec.servo for path in SHIPPED.rglob("servo_*.yaml"))


def test_a_programs_own_library_is_searched_and_a_broken_part_is_named():
    changed_part("lipo_3s", capacity_ah=20)
    Path("parts/lipo_3s.yaml").rename("parts/big.yaml")
    Path("parts/broken.yaml").write_text("kind: Battery\ncapacity_ah: much")
    report, _ = judged(f"{LIBRARY}\n{TWO_WHEEL}", "runtime = 150000")
    assert [swap["refs"] for swap in report["swaps"]] == [{"battery": "big"}]
    assert "broken.yaml:2" in omissions(report)["broken", "a swap for this part"]


def test_a_goal_that_cannot_be_judged_is_not_met():
    report, verdicts = judged(STARTERS["quadruped"].read_text(), "speed = 0.1, slope = 0.1")
    assert verdicts["speed"]["met"] and not verdicts["slope"]["met"] and "reached" not in verdicts["slope"]
    assert "needs a base on wheels" in findings(report)["power.goal_met"] and report["swaps"] == []


@pytest.mark.parametrize(
    "goals, message",
    [
        ("slope = 15", "Angles are in radians"),
        ("speed = 0", "above 0"),
        ("sped = 1", "Did you mean 'speed'"),
        ("speed = 1) Goals(speed = 2", "already a goal for the speed"),
    ],
)
def test_a_wrong_goal_is_refused(goals, message):
    with pytest.raises(InputError, match=message):
        judged(TWO_WHEEL, goals)


def test_the_command_line_and_mcp_take_goals_and_tell_of_them(capfd):
    source = program(TWO_WHEEL, "Goals(speed = 0.5, payload = 10)")
    status, out, _ = command(capfd, "check", source, "--goal", "speed=1")
    assert status == 0 and "Goal: speed 1 m/s, NOT met (0.836 m/s)." in out and "Goal: payload 10 kg, met" in out
    assert "All are met with motor gearmotor_25d: 1.22 m/s" in out
    for wrong, message in (("speed", "NAME=VALUE"), ("sped=1", "'speed'"), ("slope=15", "radians")):
        status, _, err = command(capfd, "check", source, "--goal", wrong)
        assert status == 2 and message in err
    arguments = {"program": source.read_text(), "goals": ["speed=1"], "format": "bom"}
    report, failed = call_tool("check", arguments, Options(allow_paths=(Path.cwd(),)))
    assert not failed and offers(report) == [("gearmotor_25d", None)] and report["bom"] and report["power"]


def test_one_operator_swaps_the_motors_and_the_battery_of_a_scene(scene):
    bpy.ops.linkwright.add_starter(name="two_wheel")
    with pytest.raises(RuntimeError, match="State a goal"):
        bpy.ops.linkwright.meet_goals()
    goals = scene.linkwright.goals
    goals.speed = 3
    with pytest.raises(RuntimeError, match="No motor and battery"):
        bpy.ops.linkwright.meet_goals()
    goals.speed = 1.25
    goals.runtime_minutes = 60
    offer = next(swap for swap in check(None)["swaps"] if swap["battery"] == "nimh_6aa")
    assert all("runs into" in warning for warning in offer["warnings"])  # a short shaft, and a wide battery

    bpy.ops.linkwright.meet_goals(motor="gearmotor_n20", battery="nimh_6aa")
    report = check(None)
    assert {verdict["goal"]: verdict["reached"] for verdict in report["goals"]} == pytest.approx(offer["reached"])
    assert report["mass_kg"] == pytest.approx(offer["mass_kg"], rel=1e-5)
    assert [finding["message"] for finding in report["findings"]] == offer["warnings"]
    text = exported(None, "out/robot.assembly")[0].read_text()
    assert text.count('ref = "gearmotor_n20"') == 2 and "Goals(speed = 1.25, runtime = 3600)" in text


def test_an_arm_in_a_scene_gets_the_payload_that_was_offered(scene):
    bpy.ops.linkwright.add_starter(name="arm")
    scene.linkwright.goals.payload = 0.9
    offer = check(None)["swaps"][0]
    bpy.ops.linkwright.meet_goals()
    assert check(None)["arms"][0]["payload_kg"] == pytest.approx(offer["reached"]["payload"], rel=1e-3)


def test_an_old_scene_is_offered_the_same_parts_with_their_currents(scene):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parents[1] / "fixtures/format_1/rover.blend"))
    bpy.context.scene.linkwright.goals.runtime = 600
    assert "reached" not in check(None)["goals"][0]
    bpy.ops.linkwright.meet_goals(motor="gearmotor_37d", battery="lipo_3s")
    assert check(None)["goals"][0]["met"]
