"""Geometry, limits and a builder's figures, from the placed parts alone."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.generated import TYPES, Rover
from tests.support.programs import STARTERS, besides_clashes, exported, findings, omissions, program
from tests.support.readers import Mjcf, Urdf, check_urdf

CORE = """core {
  Battery battery(ref = "lipo_3s", glue = (-0.05, 0, 0.02, 0, 0, 1))
  MotorDriver driver(ref = "dual_hbridge", glue = (0.04, 0, 0.02, 0, 0, 1), supply = @core/battery)
}"""


def motor(name, x, y, z, direction):
    return f'Motor {name}(ref = "gearmotor_37d", glue = ({x}, {y}, {z}, {direction}), command = @core/driver)'


def wheel(name, x, y):
    return f'Standard {name}(ref = "standard_80", glue = ({x}, {y}, -0.02, 0, {math.copysign(1, y)}, 0))'


def built(source):
    path, report = exported(source)
    return Urdf(path), report


def limits(urdf, joint):
    limit = urdf.joints[joint].limit
    return limit and (limit.effort, limit.velocity)


def test_two_wheels_glued_by_numbers():
    urdf, report = built(
        program(
            'Diff_two_caster chassis(ref = "round_base")',
            CORE,
            motor("motor_l", 0, 0.1, -0.02, "0, 1, 0"),
            wheel("wheel_l", 0, 0.12),
            motor("motor_r", 0, -0.1, -0.02, "0, -1, 0"),
            wheel("wheel_r", 0, -0.12).replace("))", '), joint_name = "right")'),
            'Caster caster(ref = "ball_caster_25", glue = (-0.085, 0, -0.02, 0, 0, -1))',
        )
    )
    drive = report["drive"]
    assert not report["findings"] and (drive["wheel_radius_m"], drive["track_m"], drive["centre_m"]) == (
        0.04,
        0.24,
        [0, 0, -0.06],
    )
    assert (drive["top_speed_m_s"], drive["top_turn_rate_rad_s"]) == pytest.approx((20.9 * 0.04, 20.9 * 0.04 / 0.12))
    for joint in ("wheel_l_joint", "right"):
        assert limits(urdf, joint) == (2, 20.9) and urdf.joints[joint].axis.tolist() == [0, 1, 0]
    assert urdf.joints["right"].parent == "motor_r"
    masses = {link: urdf.mass(link) for link in urdf.links}
    assert report["mass_kg"] == pytest.approx(1.25)
    assert_allclose(
        report["centre_of_mass_m"], sum(m * urdf.centre(link) for link, m in masses.items()) / 1.25, atol=1e-6
    )


@pytest.mark.parametrize("four_wheel_drive", [False, True])
def test_a_car_with_a_differential_on_each_axle(four_wheel_drive):
    source = program(
        'Ackermann chassis(ref = "car_4x4")',
        CORE,
        motor("motor_rear", -0.07, 0, -0.02, "-1, 0, 0"),
        motor("motor_front", 0.07, 0, -0.02, "1, 0, 0") * four_wheel_drive,
        wheel("wheel_rl", -0.15, 0.13),
        wheel("wheel_rr", -0.15, -0.13),
        wheel("wheel_fl", 0.15, 0.13),
        wheel("wheel_fr", 0.15, -0.13),
    )
    urdf, report = built(source)
    expected = {
        "wheel_radius_m": 0.04,
        "track_m": 0.26,
        "wheelbase_m": 0.3,
        "min_turning_radius_m": 0.3 / math.tan(0.6) + 0.13,
    }
    assert {key: report["drive"][key] for key in expected} == pytest.approx(expected, abs=1e-6)
    assert report["drive"]["centre_m"] == [-0.15, 0, -0.06] and findings(report).keys() == {"joint.default_limits"}
    assert limits(urdf, "wheel_rl_joint") == (1, 20.9) and limits(urdf, "wheel_fl_joint") == (
        (1, 20.9) if four_wheel_drive else None
    )
    steer = urdf.joints["wheel_fr_steer"]
    assert (steer.type, steer.limit.lower, steer.limit.upper, *limits(urdf, steer.name)) == (
        "revolute",
        -0.6,
        0.6,
        1000,
        10,
    )
    assert urdf.joints["wheel_fr_joint"].parent == steer.child and urdf.mass(steer.child) < 1e-3
    assert Mjcf(exported(source, "o/r.xml")[0]).model.nu == (6 if four_wheel_drive else 4)


def test_one_track_unit_serves_both_sides():
    source = program(
        'Tracked chassis(ref = "tracked_base")',
        CORE,
        motor("motor_l", 0.08, 0.06, -0.01, "0, 1, 0"),
        'Track track_l(ref = "track_unit", glue = (0.08, 0.08, -0.01, 0, 1, 0))',
        motor("motor_r", -0.08, -0.06, -0.01, "0, -1, 0"),
        'Track track_r(ref = "track_unit", on = @motor_r.shaft)',
    )
    urdf, report = built(source)
    drive = report["drive"]
    assert not report["findings"] and (drive["track_m"], drive["centre_m"]) == (0.16, [0, 0, -0.045])
    assert drive["top_speed_m_s"] == pytest.approx(0.1935 * 20.9 / math.tau, abs=1e-6)
    assert (
        not urdf.urdf.actuated_joints
        and len([what for subject, what in omissions(report) if subject == "track_l"]) == 3
    )
    for link, y in (("track_l", 0.08), ("track_r", -0.08)):
        (belt,) = urdf.links[link].collisions
        assert_allclose(belt.geometry.box.size[:2], (0.16, 0.03))
        assert_allclose(
            (urdf.pose(link) @ belt.origin)[:3, 3], (0, y, -0.045 + belt.geometry.box.size[2] / 2), atol=1e-9
        )


@pytest.mark.parametrize("kind", TYPES)
def test_a_chassis_whose_origin_is_not_its_drive_centre(tmp_path, kind, urdfdom):
    y = 0 if kind == "Tracked" else 0.03
    path, report = exported(Rover(kind, 0.4, 0.3, 0.05, origin=(0.1, y)).write(tmp_path))
    ahead = {"Diff_two_caster": 0.1, "Tricycle": -0.2, "Ackermann": -0.2}.get(kind, 0)
    assert_allclose(report["drive"]["centre_m"], (0.1 + ahead, y, -0.05), atol=1e-6)
    assert report["drive"].get("track_m") == (None if kind == "Omni_three_wheel" else 0.3)
    check_urdf(path)


def test_a_positive_omni_wheel_turns_the_robot_left():
    urdf, _ = built(STARTERS["omni_three"])
    for number in "123":
        rolls = np.cross(urdf.joints[f"wheel_{number}_joint"].axis, (0, 0, 1))
        assert np.cross(urdf.pose(f"wheel_{number}")[:3, 3], rolls)[2] == pytest.approx(0.14, abs=1e-6)
        assert_allclose(urdf.pose(f"wheel_{number}")[:3, :3], np.eye(3), atol=1e-9)


def test_the_track_runs_between_the_treads_of_wheels_glued_by_their_hub_face(tmp_path):
    rover = Rover("Diff_two_caster", track=0.3)
    rover.parts["wheel"]["bodies"][0]["pos"] = [0, 0.012, 0]
    rover.parts["wheel"]["bodies"].append({"box": [0.01, 0.08, 0.01], "pos": [0, 0.04, 0]})
    assert built(rover.write(tmp_path))[1]["drive"]["track_m"] == 0.324


def test_a_steered_motor_hangs_on_the_knuckle_and_rear_tricycle_wheels_roll_freely():
    urdf, report = built(STARTERS["tricycle"])
    assert urdf.joints["motor_f_joint"].parent == urdf.joints["wheel_f_steer"].child
    assert limits(urdf, "wheel_f_steer") == (1.1, 7) and limits(urdf, "wheel_rl_joint") is None
    assert report["drive"]["min_turning_radius_m"] == pytest.approx(0.27 / math.tan(0.6), abs=1e-6)
    assert_allclose(
        urdf.at(wheel_f_steer=0.5).pose("wheel_f")[:2, 3], (0.15 - 0.02 * math.sin(0.5), 0.02 * math.cos(0.5))
    )


def without_motors(rover):
    for name in [name for name in rover.lines if name.startswith("motor_")]:
        del rover.lines[name]
        mount, wheel = name.replace("motor", "wheel_mount"), name.replace("motor", "wheel")
        rover.lines[wheel] = rover.lines[wheel].replace(f"@{name}.shaft", f"@chassis.{mount}")
    return rover


def test_a_wheel_without_a_motor_is_driven_without_limits(tmp_path):
    source = without_motors(Rover("Diff_two_caster")).write(tmp_path)
    urdf, report = built(source)
    assert limits(urdf, "wheel_left_joint") is None and "top_speed_m_s" not in report["drive"]
    assert not besides_clashes(report)
    assert "No motor" in omissions(report)["wheel_left_joint", "effort and velocity limits"]
    model = Mjcf(exported(source, "o/r.xml")[0]).model
    assert model.nu == 2 and not model.actuator_forcelimited.any()


@pytest.mark.parametrize("reduction", [3, None])
@pytest.mark.parametrize(
    ("kind", "turned"),
    [
        ("Diff_drive", ["front_left", "rear_left"]),
        ("Ackermann", ["front_left", "front_right", "rear_left", "rear_right"]),
        ("Tracked", ["left"]),
    ],
)
def test_a_driveline_shares_its_motor(tmp_path, kind, turned, reduction):
    rover = without_motors(Rover(kind, torque=2, speed=30))
    driveline = {"turns": [f"wheel_mount_{name}" for name in turned], "reduction": reduction}
    rover.connectors["seat"] = {"pos": [0, 0, 0], "dir": [0, 1, 0], "driveline": driveline}
    path, report = exported(rover.write(tmp_path, 'Motor m(ref = "motor", on = @chassis.seat)'), "o/r.xml")
    actuator = Mjcf(path).model.actuator(f"wheel_{turned[0]}_joint")
    assert (actuator.forcerange[1], actuator.ctrlrange[1]) == ((6 / len(turned), 10) if reduction else (0, 0))
    assert reduction or "no reduction" in omissions(report)[actuator.name, "effort and velocity limits"]


def test_the_steepest_slope_by_torque_grip_and_tipping(tmp_path):
    def slope(rover):
        report = exported(rover.write(tmp_path))[1]
        return report["drive"]["max_slope_rad"], report["drive"]["slope_limited_by"], report

    angle, cause, report = slope(Rover("Diff_drive", torque=0.1))
    assert (angle, cause) == (pytest.approx(math.asin(4 * 0.1 / 0.04 / (report["mass_kg"] * 9.81)), abs=1e-4), "torque")
    assert slope(Rover("Diff_drive"))[:2] == (pytest.approx(math.atan(1), abs=1e-4), "grip")

    angle, cause, report = slope(Rover("Ackermann"))
    x, _, z = report["centre_of_mass_m"]
    # The rear axle's share of the weight grows with the slope.
    assert (angle, cause) == (pytest.approx(math.atan((0.15 - x) / (0.3 - (z + 0.04))), abs=1e-4), "grip")

    tall = Rover("Tracked")
    tall.parts["base"]["com_m"] = [0, 0, 0.5]
    angle, cause, report = slope(tall)
    assert (angle, cause) == (
        pytest.approx(math.atan(0.15 / (report["centre_of_mass_m"][2] + 0.04)), abs=1e-4),
        "tipping",
    )
