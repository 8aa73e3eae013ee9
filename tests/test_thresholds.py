"""Each threshold and limit that the docs state holds at its figure: a case on each side of it."""

import math
from pathlib import Path

import pytest
import yaml

from linkwright.export import check
from linkwright.model.errors import InputError
from tests.support.generated import Rover
from tests.support.programs import cube, exported, findings, program
from tests.support.urdfs import urdf_file
from tests.support.variations import edited, with_parts

UNDER, OVER = 0.95, 1.05


def battery_glued(x=-0.05, lean=0.0):
    """The two-wheeler, with its battery at or near its tray."""
    glue = f"glue = ({x}, 0, 0.02, {math.sin(lean)}, 0, {math.cos(lean)})"
    return edited("two_wheel", "on = @chassis.battery_tray", glue)


def battery_moved(metres):
    return battery_glued(x=-0.05 - metres)


def battery_leaning(degrees):
    return battery_glued(lean=math.radians(degrees))


def wheel_off_its_axle(share):
    rover = Rover("Diff_two_caster")
    rover.parts["wheel"]["bodies"][0]["pos"] = [0, 0, share * rover.radius]
    return rover.write(Path.cwd())


def one_wheel_raised(metres):
    rover = Rover("Diff_drive")
    rover.connectors["wheel_mount_front_left"]["pos"][2] += metres
    return rover.write(Path.cwd())


def cube_of_size(metres):
    """Its mass fits no such size."""
    mass = 1 if metres < 1 else 0.001
    return program(cube("a", f"scale = {metres / 0.1}", mass=mass))


def trotting_at(share):
    """Two legs carry the quadruped, each with its knee 55 mm behind its foot and a servo that stalls at 4 N m."""
    whole_mass = 2 * share * 4 / 0.055 / 9.81
    rest = check(edited("quadruped", 'body")', 'body", mass = 1)'))["mass_kg"] - 1
    return edited("quadruped", 'body")', f'body", mass = {whole_mass - rest})')


def tipping_at(share):
    """The two-wheeler, which tips over its axle at that share of its stated acceleration."""
    report = check(edited("two_wheel"))
    x, _, z = report["centre_of_mass_m"]
    axle_x, _, floor_z = report["drive"]["centre_m"]
    tips_at = 9.81 * (axle_x - x) / (z - floor_z)
    return edited("two_wheel", '"round_base"', f'"round_base", max_accel = {tips_at / share}')


@pytest.mark.parametrize(
    ("rule", "robot", "quiet", "reported"),
    [
        ("assembly.glue", battery_moved, 0.001 * UNDER, 0.001 * OVER),
        ("assembly.glue", battery_leaning, 1 * UNDER, 1 * OVER),
        ("assembly.glue", battery_moved, 0.01 * OVER, 0.01 * UNDER),
        ("assembly.wheel_on_axis", wheel_off_its_axle, 0.01 * UNDER, 0.01 * OVER),
        ("kinematics.stable", one_wheel_raised, 0.001 * UNDER, 0.001 * OVER),
        ("kinematics.balanced_in_a_stop", tipping_at, OVER, UNDER),
        ("power.servos_hold", trotting_at, 0.8 * UNDER, 0.8 * OVER),
        ("assembly.plausible_size", cube_of_size, 0.002 * OVER, 0.002 * UNDER),
        ("assembly.plausible_size", cube_of_size, 5 * UNDER, 5 * OVER),
    ],
)
def test_a_rule_fires_at_its_figure(rule, robot, quiet, reported):
    assert rule not in findings(check(robot(quiet)))
    assert rule in findings(check(robot(reported)))


def frame_at(x):
    return program(cube("a"), f"Frame f(parent = @a, pos = ({x}, 0, 0))")


def joint_with_effort(effort):
    return program(cube("a"), cube("b"), f"Revolute j(a = @a, b = @b, effort = {effort})")


def nested_groups(depth):
    return program("g {" * depth, cube("a"), "}" * depth)


def nested_elements(depth):
    """The robot is the first level."""
    return urdf_file('<link name="a"/>', "<x>" * (depth - 1) + "</x>" * (depth - 1))


def nested_includes(depth):
    path = program(cube("a"), name="level0")
    for level in range(1, depth + 1):
        path = program(cube("a"), f'Include i(file = "{path.name}")', name=f"level{level}")
    return path


def slab_of(points):
    outline = [[math.cos(k * math.tau / points), math.sin(k * math.tau / points)] for k in range(points)]

    def reshape(part):
        part["bodies"] = [{"slab": {"points": outline, "height_m": 0.01}}]

    return with_parts("two_wheel", deck_riser=reshape)


@pytest.mark.parametrize(
    ("source", "most", "too_much"),
    [
        (frame_at, 1e12, 1.05e12),
        (joint_with_effort, 1e30, 1.05e30),
        (nested_groups, 32, 33),
        (nested_elements, 256, 258),
        (nested_includes, 16, 17),
        (slab_of, 1000, 1001),
    ],
)
def test_input_is_read_up_to_its_limit(source, most, too_much):
    assert check(source(most))["mass_kg"] > 0
    with pytest.raises(InputError):
        check(source(too_much))


def test_nav2_gets_70_percent_of_the_motors_top_speed(tmp_path):
    package = exported(Rover("Diff_two_caster", radius=0.04, speed=10).write(tmp_path), "bot", "ros-gazebo-nav2")[0]
    nav2 = yaml.safe_load((package / "config/nav2.yaml").read_text())
    assert nav2["controller_server"]["ros__parameters"]["FollowPath"]["vx_max"] == pytest.approx(0.7 * 0.04 * 10)
