"""Each rule fires on a robot that breaks it, and says how to mend it."""

import math
from pathlib import Path

import pytest

from tests.support.generated import TYPES, Rover
from tests.support.programs import STARTERS, command, errors, program, warnings
from tests.support.variations import with_parts

FILLED = "assembly.wheel_mounts_filled"


def edited(starter, *changes):
    """A starter with text replaced; an empty replacement drops the lines that hold the text."""
    text = STARTERS[starter].read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new) if new else "\n".join(line for line in text.splitlines() if old not in line)
    return program(text)


ADD = "Move(distance = 1,"
FRONT_MOTOR = 'Motor m(ref = "gearmotor_37d", on = @chassis.wheel_mount_front_left)\n'


@pytest.mark.parametrize(
    ("starter", "changes", "rule", "words"),
    [
        ("two_wheel", ("motor_r", ""), FILLED, "'wheel_mount_right', at (0, -0.1, -0.02), is empty"),
        ("two_wheel", ("wheel_r(", ""), FILLED, "Glue a Standard on motor_r.shaft"),
        ("two_wheel", ("Caster ", ""), FILLED, "'caster_mount' is empty"),
        (
            "two_wheel",
            ('Standard wheel_r(ref = "standard_80"', 'Omni_wheel wheel_r(ref = "omni_58"'),
            FILLED,
            "takes a Standard",
        ),
        ("two_wheel", ("on = @motor_r.shaft", "glue = (0, -0.1, -0.02, 0, -1, 0)"), FILLED, "beside its motor"),
        ("two_wheel", ("on = @motor_r.shaft", "glue = (0, -0.125, -0.02, 0, -1, 0)"), FILLED, "on no wheel mount"),
        (
            "two_wheel",
            (ADD, f'Motor m(ref = "gearmotor_37d", glue = (0, 0.07, 0.05, 0, 1, 0))\n{ADD}'),
            FILLED,
            "'m' turns nothing",
        ),
        (
            "car",
            ("on = @chassis.wheel_mount_front_left", "on = @m.shaft", ADD, FRONT_MOTOR + ADD),
            FILLED,
            "Only one front wheel",
        ),
        (
            "tricycle",
            ("on = @chassis.wheel_mount_rear_left", "on = @m.shaft", ADD, FRONT_MOTOR.replace("front", "rear") + ADD),
            FILLED,
            "does not drive 'wheel_mount_rear_left'",
        ),
        ("two_wheel", ("@chassis.driver_tray", "@chassis.battery_tray"), "assembly.glue", "taken by both"),
        ("two_wheel", ("command = @core/driver", "command = @battery"), "power.motor_has_driver", "not a MotorDriver"),
        ("car", (ADD, f"Spin(angle = 1, speed = 1)\n{ADD}"), "kinematics.spin_supported", "Arc"),
        ("tricycle", (ADD, f"Spin(angle = 1, speed = 1)\n{ADD}"), "kinematics.spin_supported", "Arc"),
        ("skid_steer", (ADD, f"Strafe(distance = 1, speed = 1)\n{ADD}"), "kinematics.strafe_supported", "mecanum"),
        ("car", ("radius = 0.8", "radius = 0.5"), "kinematics.turning_radius", "0.5685 m"),
        ("mecanum", ("mecanum_80_left", "mecanum_80_right"), "kinematics.mecanum_hands", "other hand"),
        ("tracked", (ADD, f"Check_vel(part = @track_l, max = 20)\n{ADD}"), "task.check_needs_a_joint", "mjcf"),
        ("two_wheel", ("part = @wheel_l", "part = @battery"), "task.check_needs_a_joint", "neither"),
        ("two_wheel", ("speed = 0.3", "speed = 0"), "task.speed_within_limits", "never ends"),
        ("arm", ("value = 0.8", "value = 3"), "task.pose_possible", "from -2.6 to 2.6"),
        ("arm", ("part = @shoulder", "part = @jaw_r"), "task.check_needs_a_joint", "has no effort"),
        ("arm", ("joint = @jaw_l", "joint = @jaw_r"), "task.pose_possible", "Nothing drives"),
        (
            "arm",
            ("Pose(joint = @pan,", "Move(speed = 1, distance = 1)\nPose(joint = @pan,"),
            "task.needs_a_chassis",
            "Add one",
        ),
    ],
)
def test_errors_in_a_starter(starter, changes, rule, words):
    found = errors(edited(starter, *changes))
    assert found.keys() == {rule} and words in found[rule] and "robot.assembly:" in found[rule]


@pytest.mark.parametrize(
    ("changes", "rule", "words"),
    [
        ((", command = @core/driver", " "), "power.motor_has_driver", "Nothing commands 'motor_l'"),
        ((", supply = @core/battery", " "), "power.motor_has_driver", "No battery feeds"),
        (("dual_hbridge", "single_hbridge"), "power.motor_has_driver", "channels of 'driver' are taken"),
        (("lipo_3s", "lipo_2s"), "power.rated_voltage_in_supply", "12 V, but 'battery' gives 8.4 V"),
        (("lipo_3s", "lipo_6s"), "power.rated_voltage_in_supply", "12 V, but 'battery' gives 25.2 V"),
        (("ball_caster_25", "ball_caster_20"), "kinematics.stable", "'caster' is 10 mm off the ground"),
        (("on = @chassis.battery_tray", "glue = (0.2, 0, 0.02, 0, 0, 1)"), "kinematics.stable", "so it tips"),
        (
            ("on = @chassis.battery_tray", "glue = (-0.05, 0, -0.04, 0, 0, -1)"),
            "kinematics.ground_clearance",
            "'battery'",
        ),
        (("on = @chassis.battery_tray", "glue = (-0.055, 0, 0.02, 0, 0, 1)"), "assembly.glue", "by 5 mm"),
        (("distance = 1, speed = 0.3", "distance = 1, speed = 1.672"), "task.speed_within_limits", "50%"),
    ],
)
def test_warnings_in_a_starter(changes, rule, words):
    found = warnings(edited("two_wheel", *changes))
    is_too_big = "lipo_6s" in changes  # for the room under the riser
    assert found.keys() == ({rule, "clearance.clash"} if is_too_big else {rule}) and words in found[rule]


@pytest.mark.parametrize("kind", TYPES)
def test_a_robot_without_electronics_needs_no_driver(tmp_path, kind):
    clashes = {"clearance.clash"} if kind == "Tricycle" else set()  # its box has no cut-out for the front wheel
    assert warnings(Rover(kind).write(tmp_path)).keys() - {"joint.default_limits"} == clashes


def test_a_check_on_a_track_is_fine_in_mujoco():
    assert not errors(edited("tracked", ADD, f"Check_vel(part = @track_l, max = 20)\n{ADD}"), "mjcf")


def _shift(rover, mount, axis, by):
    rover.connectors[f"wheel_mount_{mount}"]["pos"][axis] += by


def _parallel(rover):
    for connector in rover.connectors.values():
        connector["dir"] = [0, 1, 0]


def _radial(rover):
    for connector in rover.connectors.values():
        x, y, _ = connector["pos"]
        connector["dir"] = [-y, x, 0]
    rover.parts["motor"]["connectors"]["shaft"]["pos"] = [0, 0, 0]


def _driveline(*mounts):
    seat = {"pos": [0, 0, 0], "dir": [0, 1, 0], "driveline": {"turns": [f"wheel_mount_{mount}" for mount in mounts]}}
    return lambda rover: rover.connectors.update(seat=seat)


@pytest.mark.parametrize(
    ("kind", "spoil", "rule"),
    [
        (
            "Diff_two_caster",
            lambda r: r.parts["wheel"]["bodies"][0].update(pos=[0, 0, 0.002]),
            "assembly.wheel_on_axis",
        ),
        ("Diff_two_caster", lambda r: r.parts["wheel"]["bodies"][0].update(rpy=[0, 0, 0]), "assembly.wheel_on_axis"),
        ("Diff_two_caster", lambda r: _shift(r, "left", 0, 0.02), "kinematics.wheels_aligned"),
        ("Diff_two_caster", lambda r: _shift(r, "left", 1, -0.4), "kinematics.wheels_aligned"),
        (
            "Diff_drive",
            lambda r: r.connectors["wheel_mount_rear_left"].update(dir=[1, 1, 0]),
            "kinematics.wheels_aligned",
        ),
        ("Ackermann", lambda r: r.connectors["wheel_mount_front_left"].pop("steering"), FILLED),
        ("Tracked", lambda r: _shift(r, "left", 1, 0.01), "assembly.tracks_symmetric"),
        ("Omni_drive", _parallel, "kinematics.omni_wheels_span_the_plane"),
        ("Omni_three_wheel", _radial, "kinematics.omni_wheels_span_the_plane"),
        ("Mecanum_four_wheel", _driveline("front_left", "rear_left"), "assembly.driveline_allowed"),
        ("Omni_three_wheel", _driveline("1", "2"), "assembly.driveline_allowed"),
        ("Diff_drive", _driveline("rear_left", "rear_right"), "assembly.driveline_allowed"),
        ("Ackermann", _driveline("front_left", "rear_left"), "assembly.driveline_allowed"),
    ],
)
def test_errors_in_a_users_parts(tmp_path, kind, spoil, rule):
    rover = Rover(kind)
    spoil(rover)
    assert errors(rover.write(tmp_path)).keys() == {rule}


def test_a_wheel_with_an_odd_number_of_sides_is_on_its_axis(tmp_path):
    rover = Rover("Diff_two_caster")
    profile = [[0, -0.01], [0.04, -0.01], [0.04, 0.01], [0, 0.01]]
    rover.parts["wheel"]["bodies"] = [{"lathe": {"profile": profile, "segments": 7}, "rpy": [math.pi / 2, 0, 0]}]
    rover.parts["base"]["bodies"][0]["box"][0] = 0.25  # clear of the caster
    assert not warnings(rover.write(tmp_path))


def test_a_skidding_base_warns_when_its_weight_is_toward_one_end(tmp_path):
    rover = Rover("Diff_drive")
    rover.parts["base"]["com_m"] = [0.04, 0, 0]
    assert "ahead of" in warnings(rover.write(tmp_path))["kinematics.weight_centred"]


def test_one_run_reports_all_that_is_wrong_and_writes_nothing(capfd):
    path = edited(
        "car", "wheel_fr", "", "command = @core/driver", "command = @battery", ADD, f"Spin(angle = 1, speed = 1)\n{ADD}"
    )
    status, report, err = command(capfd, "export", path, "--out", "out/car.urdf", "--json")
    rules = {FILLED, "power.motor_has_driver", "kinematics.spin_supported"}
    assert (
        status == 1
        and {finding["rule"] for finding in report["findings"]} >= rules
        and all(rule in err for rule in rules)
    )
    assert "files" not in report and not Path("out").exists()
    assert command(capfd, "check", path)[0] == 1


def test_a_kingpin_that_lies_along_the_axle_is_refused():
    def lay_down(chassis):
        chassis["connectors"]["wheel_mount_front_left"]["steering"]["axis"] = [0, 1, 0]

    assert (
        "upright"
        in errors(with_parts("car", "Move(distance = 1, speed = 0.2)", car_4x4=lay_down))["kinematics.wheels_aligned"]
    )


def test_a_kind_takes_the_article_that_suits_it():
    said = errors(edited("car", ADD, f"Spin(angle = 1, speed = 1)\n{ADD}"))
    assert "An Ackermann base cannot turn in place" in "".join(said.values())


def test_a_part_that_just_touches_the_floor_is_not_said_to_reach_below_it():
    # The floor is 60 mm below the chassis: mounts at 20 mm, and wheels of 40 mm radius.
    skid = 'Component skid(mesh = "cube.stl", mass = 0.01, parent = @chassis, pos = (-0.03, 0, -0.01))'
    said = warnings(edited("two_wheel", ADD, f"{skid}\n{ADD}"))
    assert "'skid' reaches as low as the wheels" in said["kinematics.ground_clearance"]
