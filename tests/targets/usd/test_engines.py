"""Real PhysX and Newton load the `usd` target's scene, and its robot does as it is told."""

import cmath
import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.compiler.test_joints import four_bar, rocker_angle
from tests.support.programs import STARTERS, cube, exported, program
from tests.support.usd import UsdRobot, value
from tests.tools.peers import ask_peer

pytestmark = pytest.mark.peers
in_both = pytest.mark.parametrize("engine", ["physx", "newton"])
UPRIGHT = "rpy = (1.5707963267948966, 0, 0)"


def stepped(engine, source, *phases, props=(), moved_to=None, **options):
    """The state at the start, and after each phase."""
    scene = exported(source, "usd/robot.usda", **options)[0].with_name("robot-scene.usda")
    if moved_to:
        scene.write_text(scene.read_text().replace("translate = (0, 0, 0)", f"translate = {moved_to}", 1))
    (root,) = UsdRobot(scene).having("PhysicsArticulationRootAPI")
    run = {"scene": str(scene), "root": str(root.GetPath()), "props": props, "phases": phases}
    return ask_peer(engine, "step_usd.py", {"engine": engine, "runs": [run]})[0]


def hold(seconds=1.0, **positions):
    return {"seconds": seconds, "positions": positions}


def worst_error(state, expected):
    error = max(abs(state["joints"][name] - wanted) for name, wanted in expected.items())
    print(f"worst error {error:.4f}")
    return error


@in_both
def test_the_arm_starts_posed_and_holds_poses_and_its_jaw_follows(engine):
    home = {"pan": 0, "shoulder": 0.2, "elbow": 1.1, "wrist": 0.7}
    poses = [dict.fromkeys(home, 0.5), {"pan": -1, "shoulder": 1.2, "elbow": 0.2, "wrist": -0.4}]
    states = stepped(engine, STARTERS["arm"], hold(0.3), *(hold(1.5, **pose, jaw_l=0.005) for pose in poses))
    for state, pose in zip(states, [home, home, *poses], strict=True):
        assert worst_error(state, pose) < 0.01
    assert worst_error(states[-1], {"jaw_l": 0.005, "jaw_r": -0.005}) < 2e-4


@in_both
def test_a_fixed_base_stays_where_a_scene_puts_it(engine):
    state = stepped(engine, STARTERS["arm"], hold(0.2), moved_to=(1, 2, 0.5))[-1]
    assert state["poses"]["base_link"][:3] == pytest.approx((1, 2, 0.5), abs=1e-4)


@in_both
def test_the_so101_holds_poses(engine, corpus):
    joints = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper")
    poses = [
        dict(zip(joints, row, strict=True))
        for row in ([0] * 6, (0.5, -0.5, 0.5, 0.5, 0.5, 0.5), (-1, 0.8, -1, 0, -1, 1))
    ]
    states = stepped(engine, corpus / "so101/so101_new_calib.urdf", *(hold(**pose) for pose in poses), base="fixed")
    for state, pose in zip(states[1:], poses, strict=True):
        assert worst_error(state, pose) < 0.01


@in_both
def test_followers_keep_their_ratio_and_offset_whatever_their_kind(engine):
    source = program(
        cube("a", "grounded = true"),
        *(cube(name, f"pos = ({place}, 0, 0.5)") for place, name in enumerate("bcd", 1)),
        "Revolute lead(a = @a, b = @b, pos = (1, 0, 0.5))",
        "Revolute gear(a = @a, b = @c, pos = (2, 0, 0.5), follows = @lead, ratio = -2, offset = 0.3)",
        "Slider rack(a = @a, b = @d, pos = (3, 0, 0.5), follows = @lead, ratio = 0.05, offset = 0.01)",
    )
    state = stepped(engine, source, hold(2, lead=8))[-1]  # past a full turn
    assert worst_error(state, {"lead": 8, "gear": -15.7}) < 0.01
    assert worst_error(state, {"rack": 0.41}) < 0.001


@in_both
@pytest.mark.parametrize("last", ["Revolute", "Ball"])
def test_a_four_bar_stays_closed(engine, last):
    for state in stepped(engine, four_bar(last=last), hold(drive=1), hold(drive=2.5))[1:]:
        assert worst_error(state, {"hip": rocker_angle(state["joints"]["drive"])}) < 0.005
    assert state["joints"]["drive"] == pytest.approx(2.5, abs=0.01)


@in_both
def test_cassies_imported_loops_stay_closed_as_it_hangs(engine, corpus):
    state = stepped(engine, corpus / "agility_cassie/cassie.xml", hold(), base="fixed", moved_to=(0, 0, 1))[-1]
    usd = UsdRobot("usd/robot.usda")
    pins = [joint for joint in usd.joints.values() if value(joint.prim, "physics:excludeFromArticulation")]
    assert len(pins) == 4
    for pin in pins:
        ends = []
        for side in (0, 1):
            pose = state["poses"][pin.body(side).GetName()]
            ends.append(pose[:3] + Rotation.from_quat(pose[3:]).apply(value(pin.prim, f"physics:localPos{side}")))
        print(f"gap {math.dist(*ends):.5f}")
        assert math.dist(*ends) < 0.002


@in_both
def test_a_spring_a_damper_an_effort_limit_and_a_balls_servos(engine):
    source = program(
        cube("a", "grounded = true"),
        *(cube(name, f"pos = (0.1, {place}, 1)") for place, name in enumerate("bcde", 1)),
        f"Revolute sprung(a = @a, b = @b, pos = (0, 1, 1), {UPRIGHT}, passive = true, spring = 10, damping = 0.5)",
        "Slider damped(a = @a, b = @c, passive = true, damping = 98.1)",
        "Slider weak(a = @a, b = @d, effort = 4.905, damping = 49.05)",
        "Ball held(a = @a, b = @e, pos = (0, 4, 1), value = (0.3, 0.4, 0.5))",
    )
    start, settled, end = stepped(engine, source, hold(), hold(0.5))
    assert end["joints"]["sprung"] == pytest.approx(-0.0976, abs=0.002)  # 10 a = 0.981 cos a
    for slide in ("damped", "weak"):  # what is left of its weight sinks each at 0.1 m/s
        assert end["joints"][slide] - settled["joints"][slide] == pytest.approx(-0.05, abs=0.001)
    assert end["poses"]["e"][:3] == pytest.approx(start["poses"]["e"][:3], abs=0.001)


@in_both
def test_the_quadruped_stands(engine):
    start, end = stepped(engine, STARTERS["quadruped"], hold(2))
    assert end["poses"]["base_link"] == pytest.approx(start["poses"]["base_link"], abs=0.005)
    assert worst_error(end, start["joints"]) < 0.01


def mean_twist(before, after, seconds):
    """Of the drive centre, along the arc that joins two poses of the root."""
    centre = complex(*json.loads(Path("usd/robot-drive.json").read_text())["centre"][:2])
    poses = [state["poses"]["base_link"] for state in (before, after)]
    headings = np.unwrap([Rotation.from_quat(pose[3:]).as_euler("ZYX")[0] for pose in poses])
    start, end = (complex(*pose[:2]) + centre * cmath.rect(1, yaw) for pose, yaw in zip(poses, headings, strict=True))
    turn = headings[1] - headings[0]
    way = (end - start) / cmath.rect(np.sinc(turn / math.tau), headings.mean())
    return np.array([way.real, way.imag, turn]) / seconds


@in_both
@pytest.mark.parametrize("name", ["two_wheel", "car", "mecanum", "omni_three", "skid_steer", "tracked", "rover"])
def test_a_base_follows_a_straight_and_a_turn(engine, name):
    twists = [(0.3, 0, 0), (0.3, 0, 0.4)]
    if name in ("mecanum", "omni_three"):
        twists.append((0, 0.3, 0))
    phases = [{"seconds": 1, "twist": twist} for twist in twists for _ in ("settling", "measured")]
    states = stepped(engine, STARTERS[name], *phases)
    for twist, before, after in zip(twists, states[1::2], states[2::2], strict=True):
        error = mean_twist(before, after, 1) - twist
        shares = math.hypot(*error[:2]) / 0.3, abs(error[2]) / 0.4
        print(f"{twist}: {shares[0]:.1%} of the speed, {shares[1]:.1%} of the turn rate")
        assert max(shares) < 0.05


@in_both
def test_a_prop_stays_on_an_obstacle(engine):
    source = program(
        cube("a", "grounded = true"),
        cube("b", "pos = (0, 0, 0.2)"),
        "Revolute turn(a = @a, b = @b)",
        'Obstacle table(mesh = "cube.stl", pos = (1, 0, 0.3))',
        "Prop block(box = (0.04, 0.04, 0.04), pos = (1, 0, 0.37), mass = 0.06)",
    )
    start, end = stepped(engine, source, hold(0.5), props=["/World/block"])
    sinking = {"physx": 0.001, "newton": 0.007}[engine]  # Newton's contacts are soft
    assert end["poses"]["block"][:3] == pytest.approx(start["poses"]["block"][:3], abs=sinking)
