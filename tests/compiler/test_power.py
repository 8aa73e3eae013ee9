"""Currents, runtime and energy, against the equations of a DC motor and against MuJoCo."""

import math
from pathlib import Path

import pytest
import yaml

from linkwright.drive import drive
from linkwright.export import check
from linkwright.native.library import SHIPPED
from tests.support.programs import MOBILE_STARTERS, STARTERS, command, cube, findings, omissions, program, warnings

TWO_WHEEL = STARTERS["two_wheel"].read_text()
LIBRARY = 'Library(path = "parts")'
NOMINAL_V = 11.25  # of lipo_3s
LIDAR_W = 2


def changed_part(ref, **changes):
    """Hide a shipped part by a copy with other figures. None removes one."""
    stated = yaml.safe_load(next(SHIPPED.rglob(f"{ref}.yaml")).read_text()) | changes
    Path("parts").mkdir(exist_ok=True)
    Path(f"parts/{ref}.yaml").write_text(yaml.safe_dump({k: v for k, v in stated.items() if v is not None}))


def watts_37d(torque, speed):
    """On the motor's straight line, the voltage is a share of the rated one: one part for speed and one for load."""
    current = 0.2 + (5.5 - 0.2) * torque / 2
    voltage = 12 * (speed / 20.9 * (1 - 0.2 / 5.5) + current / 5.5)
    return voltage * current


def bench(*joint_keys, mass=1):
    """A cube whose centre is 0.1 m out along a level arm, on a 37 mm gearmotor."""
    return [
        cube("post", "grounded = true"),
        cube("weight", "pos = (0.1, 0, 0.3)", mass),
        'Motor motor(ref = "gearmotor_37d", parent = @post, pos = (0, 0, 0.1))',
        f"Revolute hinge(a = @post, b = @weight, pos = (0, 0, 0.3), motor = @motor, {', '.join(joint_keys)})",
    ]


@pytest.mark.parametrize("load_kg", [0.001, 20])
def test_two_wheels_draw_what_the_equations_give(load_kg):
    report = check(program(TWO_WHEEL, cube("load", "pos = (-0.02, 0, 0.3)", load_kg)))
    torque = 0.015 * report["mass_kg"] * 9.81 * 0.04 / 2
    current = (2 * watts_37d(torque, 20.9 / 2) + LIDAR_W) / NOMINAL_V
    expected = {
        "cruise_current_a": current,
        "stall_current_a": 2 * 5.5 + LIDAR_W / NOMINAL_V,
        "runtime_s": 2.2 * 3600 / current,
    }
    assert report["power"] == pytest.approx(expected, rel=1e-3)


def test_a_driveline_motor_takes_the_load_of_both_wheels_through_its_reduction():
    connectors = yaml.safe_load(next(SHIPPED.rglob("car_4x4.yaml")).read_text())["connectors"]
    connectors["motor_seat_rear"]["driveline"]["reduction"] = 3
    changed_part("car_4x4", connectors=connectors)
    text = STARTERS["car"].read_text().replace('"car_4x4"', '"car_4x4", mass = 30, max_speed = 0.2')
    report = check(program(LIBRARY, text))
    watts = watts_37d(0.015 * report["mass_kg"] * 9.81 * 0.04 / 3, 0.1 / 0.04 * 3) + LIDAR_W
    assert report["power"]["cruise_current_a"] == pytest.approx(watts / NOMINAL_V, rel=1e-3)
    assert report["power"]["stall_current_a"] == pytest.approx(5.5 + 2.5 + LIDAR_W / NOMINAL_V, rel=1e-3)


def test_the_first_battery_to_empty_ends_the_run():
    text = TWO_WHEEL.replace('"lidar_360"', '"lidar_360", power_w = 30')
    text = text.replace("supply = @core/battery", "supply = @big")
    report = check(program(text, 'Battery big(ref = "lipo_3s", pos = (0, 0, 0.2))'))
    assert report["power"]["runtime_s"] == pytest.approx(2.2 * 3600 / (30 / NOMINAL_V), rel=1e-3)


@pytest.mark.parametrize("name", MOBILE_STARTERS)
def test_a_steady_run_takes_the_energy_that_the_cruise_current_gives(name):
    checked = check(STARTERS[name], "mjcf")
    trial = drive(STARTERS[name], (checked["drive"]["top_speed_m_s"] / 2, 0, 0), 4)["trial"]
    assert trial["energy_wh"] == pytest.approx(checked["power"]["cruise_current_a"] * NOMINAL_V * 4 / 3600, rel=0.1)


@pytest.mark.parametrize("name", ["two_wheel", "tracked", "mecanum", "omni_three"])
def test_so_does_a_heavy_robot_whose_motors_take_it_all_once_it_is_up_to_speed(everything, name):
    text = STARTERS[name].read_text().replace('"lidar_360"', '"lidar_360", power_w = 0')
    source = program(text.replace("chassis(", "chassis(mass = 12, "))
    checked = check(source, "mjcf")
    twist = (checked["drive"]["top_speed_m_s"] / 2, 0, 0)
    short, long = (drive(source, twist, seconds)["trial"]["energy_wh"] for seconds in (2, 4))
    assert long - short == pytest.approx(checked["power"]["cruise_current_a"] * NOMINAL_V * 2 / 3600, rel=0.1)


def test_an_arm_that_a_base_holds_out_counts_in_both():
    arm = "\n".join(bench("axis = (0, 1, 0)", "limits = (-1, 1)", mass=0.4)[1:])
    source = program(TWO_WHEEL, arm.replace("@post", "@chassis").replace("(0.1, 0, 0.3)", "(-0.1, 0, 0.3)"))
    report = drive(source, (0.418, 0, 0), 6)
    torque = 0.015 * report["mass_kg"] * 9.81 * 0.04 / 2
    watts = 2 * watts_37d(torque, 20.9 / 2) + watts_37d(0.4 * 9.81 * 0.1, 0) + LIDAR_W
    assert report["power"]["cruise_current_a"] == pytest.approx(watts / NOMINAL_V, rel=1e-3)
    assert report["trial"]["energy_wh"] == pytest.approx(watts * 6 / 3600, rel=0.1)


def test_holding_a_weight_only_heats_the_winding():
    report = drive(program(*bench("axis = (0, 1, 0)", "limits = (-1, 1)"), "Check_vel(part = @hinge, max = 1)"))
    current = 0.2 + 5.3 * 9.81 * 0.1 / 2
    assert report["trial"]["energy_wh"] == pytest.approx(current**2 * 12 / 5.5 / 3600, rel=0.01)  # it stands for 1 s
    assert report["power"] == {"stall_current_a": 5.5}


def test_a_servo_that_turns_no_load_takes_its_no_load_current():
    """The effort that its actuator spends on the damping which stands for its back-EMF is no load."""
    changed_part("gearmotor_37d", no_load_speed_rad_s=2.5)
    trial = drive(program(LIBRARY, *bench("limits = (0, 9)", mass=0.001), "Pose(joint = @hinge, value = 8)"))["trial"]
    resistance = 12 / 5.5
    friction_joules = 0.2 * (12 - 0.2 * resistance) / 2.5 * 8
    heat_joules = 0.2**2 * resistance * 8 * math.pi / 2  # a Pose peaks at 1 rad/s
    assert trial["energy_wh"] * 3600 == pytest.approx(friction_joules + heat_joules, rel=0.02)


@pytest.mark.parametrize(
    "ref, key, left",
    [
        ("gearmotor_37d", "stall_current_a", set()),
        ("gearmotor_37d", "no_load_current_a", {"stall_current_a"}),
        ("gearmotor_37d", "rated_voltage_v", {"stall_current_a"}),
        ("lipo_3s", "voltage_v", set()),
        ("lipo_3s", "capacity_ah", {"stall_current_a", "cruise_current_a"}),
        ("lidar_360", "power_w", {"stall_current_a", "cruise_current_a", "runtime_s"}),
    ],
)
def test_a_figure_without_its_inputs_is_absent_and_an_omission_names_them(ref, key, left):
    changed_part(ref, **{key: None})
    report = check(program(LIBRARY, TWO_WHEEL))
    assert set(report.get("power", {})) == left
    assert sum(f"State {key} for" in reason for reason in omissions(report).values()) == 1


def test_a_robot_without_a_battery_or_motors_is_told_what_to_add():
    no_battery = "\n".join(line for line in TWO_WHEEL.splitlines() if "Battery" not in line)
    report = check(program(no_battery.replace(", supply = @core/battery", "")))
    assert "power" not in report and "Add a Battery" in omissions(report)["robot", "currents and the runtime"]
    report = drive(STARTERS["quadruped"], (0, 0, 0), 0.1)
    assert "power" not in report and "energy_wh" not in report["trial"]
    assert "legs" in omissions(report)["quadruped", "currents and the runtime"]


def test_a_driver_must_carry_the_stall_current():
    changed_part("dual_hbridge", max_current_a=5.5)
    assert warnings(program(LIBRARY, TWO_WHEEL)) == {}
    changed_part("dual_hbridge", max_current_a=2)
    message = findings(check(program(LIBRARY, TWO_WHEEL)))["power.driver_carries_stall"]
    assert "'motor_l' draws 5.5 A when stalled, but a channel of 'driver' carries 2 A" in message


def test_the_command_line_says_the_currents_and_the_energy(capfd):
    power = check(STARTERS["two_wheel"])["power"]
    out = command(capfd, "check", STARTERS["two_wheel"])[1]
    assert f"{power['cruise_current_a']:.3g} A" in out and "11.2 A" in out
    assert f"{math.floor(power['runtime_s'] / 3600)} h" in out
    assert " Wh" in command(capfd, "drive", STARTERS["two_wheel"], "--twist", 0.2, 0, 0, "--seconds", 0.2)[1]


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_base_whose_rolling_takes_over_half_its_stall_torque_cannot_cruise(share):
    mass = share * 2 * (2 / 2) / 0.04 / 0.015 / 9.81
    report = check(program(TWO_WHEEL, cube("load", "pos = (-0.02, 0, 0.3)", mass - 1.4)))
    assert ("runtime_s" in report["power"]) == ("cruise_current_a" in report["power"]) == (share < 1)
    assert ("too heavy" in " ".join(omissions(report).values())) == (share > 1)


@pytest.mark.parametrize("battery, is_warned_of", [("lipo_2s", True), ("lipo_3s", False), ("lipo_6s", False)])
def test_a_servo_needs_a_battery_that_reaches_its_voltage(battery, is_warned_of):
    pack = f'Battery pack(ref = "{battery}", parent = @pedestal, pos = (-0.2, 0, 0))'
    message = warnings(program(STARTERS["arm"].read_text(), pack)).get("power.rated_voltage_in_supply", "")
    assert ("'shoulder_servo' is rated at 12 V" in message) == is_warned_of and "wrist_servo" not in message
