"""Clashes and blocked sensors, against closed forms."""

import math
from pathlib import Path

import pytest
import trimesh

from linkwright.commands.mcp import call_tool
from linkwright.compiler.clearance import clashes
from linkwright.export import check
from linkwright.model.options import Options
from tests.support.generated import Rover
from tests.support.plates import PLATES, plate_robot
from tests.support.programs import STARTERS, command, exported, findings, program
from tests.support.readers import Urdf

CLASH = "clearance.clash"
BLOCKED = "clearance.sensor_blocked"


def block(name, size, pos=(0, 0, 0), more="grounded = true"):
    trimesh.creation.box(size).export(f"{name}.stl")
    return f'Component {name}(mesh = "{name}.stl", mass = 0.01, pos = {pos}, {more})'


def checked(*lines, **options):
    report = check(program(*lines), options=Options(libraries=(Path.cwd(),), **options))
    assert not findings(report, "error")
    return report


def pairs(report):
    return {(clash["a"], clash["b"], clash["when"]) for clash in report["clashes"]}


def clearance_rules(report):
    return [finding["rule"] for finding in report["findings"] if finding["rule"].startswith("clearance.")]


@pytest.mark.parametrize("name", STARTERS)
def test_no_starter_has_a_clash_or_a_blocked_sensor(name):
    report = check(STARTERS[name])
    assert report["clashes"] == [] and clearance_rules(report) == []


@pytest.mark.parametrize("kind", PLATES)
def test_nor_has_a_robot_on_a_plate_of_the_default_size(kind):
    plate = {"wheelbase": 0.2} if kind == "Tracked" else {}
    wheel = {"diameter": 0.08} | ({"length": 0.2} if kind == "Tracked" else {})
    assert checked(*plate_robot(kind, plate, wheel))["clashes"] == []


@pytest.mark.parametrize("options", [{}, {"merge_fixed": True}, {"collision": "box"}, {"max_triangles": 100}])
def test_a_clash_names_both_parts_and_the_place_whatever_the_options(options):
    lines = block("wall", (0.1, 0.1, 0.1)), block("peg", (0.04, 0.01, 0.01), (0.068, 0.02, 0))
    report = checked(*lines, **options)
    (finding,) = [finding for finding in report["findings"] if finding["rule"] == CLASH]
    assert (finding["severity"], finding["subject"], finding["other"]) == ("warning", "peg", "wall")
    assert report["clashes"][0]["point_m"] == pytest.approx((0.05, 0.02, 0), abs=0.005)


def test_a_part_in_the_hollow_of_an_own_mesh_is_clear():
    trimesh.creation.annulus(0.04, 0.05, 0.05).export("hoop.stl")
    hoop = 'Component hoop(mesh = "hoop.stl", mass = 1, grounded = true)'
    assert not pairs(checked(hoop, block("core", (0.055, 0.055, 0.1))))  # its corners are 38.9 mm out
    assert pairs(checked(hoop, block("core", (0.059, 0.059, 0.1)))) == {("core", "hoop", "rest")}


def test_a_caster_may_sit_in_what_it_is_on_but_not_in_a_neighbour(tmp_path):
    source = Rover("Diff_two_caster").write(tmp_path)  # its box has no hollow for the ball
    assert not pairs(check(source))
    place = Urdf(exported(source)[0]).pose("caster")[:3, 3].round(4).tolist()
    source.write_text(source.read_text() + "\n" + block("rib", (0.004, 0.004, 0.004), tuple(place)))
    assert {"caster", "rib"} in [{first, second} for first, second, _ in pairs(check(source))]


def test_a_glued_part_may_sink_into_its_face_by_a_glue_line_only():
    def glued(height):
        battery = f'Battery battery(ref = "lipo_3s", glue = (0, 0, {height}, 0, 0, 1))'
        return pairs(checked(block("deck", (0.2, 0.2, 0.02)), battery))

    assert not glued(0.01) and not glued(0.0092)
    assert {clash[0] for clash in glued(0.005)} == {"battery"}


@pytest.mark.parametrize(("angle", "expected"), [(0, False), (2.2, False), (3.0, True)])
def test_bars_overlap_freely_at_their_pin_but_not_when_folded(angle, expected):
    report = checked(
        block("upper", (0.24, 0.04, 0.02), (-0.1, 0, 0)),
        block("lower", (0.24, 0.04, 0.02), (0.1, 0, 0), ""),
        f"Revolute elbow(a = @upper, b = @lower, pos = (0, 0, 0), value = {angle})",
    )
    assert bool(report["clashes"]) == expected


def test_an_arm_that_is_posed_into_its_base_clashes():
    text = (
        STARTERS["arm"]
        .read_text()
        .replace("value = 0.2", "value = 1.1")
        .replace("1.1, motor = @elbow", "2.2, motor = @elbow")
    )
    assert "pedestal" in {clash["b"] for clash in checked(text.replace("value = 0.7", "value = 1.4"))["clashes"]}


def car(*more, wheel="drum", limit=0.6):
    """Its front left wheel's mount is at (0.15, 0.2, -0.038). A drum has a radius of 0.05, and reaches 0.03 outward."""
    Path("drum.yaml").write_text(
        "kind: Standard\nmass_kg: 0.1\nbodies:\n"
        "  - {cylinder: {radius_m: 0.05, length_m: 0.03}, pos: [0, 0.015, 0], rpy: [1.5707963268, 0, 0]}\n"
    )
    Path("spoked.yaml").write_text(
        "kind: Standard\nmass_kg: 0.1\nbodies:\n"
        "  - {lathe: {profile: [[0.045, 0], [0.05, 0], [0.05, 0.03], [0.045, 0.03]]}, rpy: [-1.5707963268, 0, 0]}\n"
        "  - {box: [0.092, 0.004, 0.002], pos: [0, 0.015, 0]}\n"
    )
    lines = plate_robot("Ackermann", {"mount_spacing": 0.4, "steering_limit": limit}, {})
    return checked(*(line.replace("standard_wheel", wheel) for line in lines), *more)


@pytest.mark.parametrize(("reach", "expected"), [(0.012, False), (0.014, True)])
def test_a_pin_between_the_spokes_clashes_as_the_wheel_turns(reach, expected):
    # The spokes begin 13 mm out, and at rest they are level.
    pin = block("pin", (0.002, 0.04, 0.002), (-0.15, 0.18 + reach, -0.008), "parent = @chassis")
    assert pairs(car(pin, wheel="spoked")) == ({("wheel_rear_left", "pin", "turning")} if expected else set())


def test_what_a_wheel_carries_turns_with_it():
    knob = block("knob", (0.01, 0.01, 0.01), (-0.15, 0.235, 0), "parent = @wheel_rear_left")
    guard = block("guard", (0.01, 0.01, 0.01), (-0.19, 0.237, -0.038), "parent = @chassis")
    assert pairs(car(knob, guard)) == {("knob", "guard", "turning")}


@pytest.mark.parametrize("side", [1, -1])
def test_a_wheel_steers_into_a_wall_at_the_angle_that_its_rim_reaches_it(side):
    # The wall is 20 mm inboard of the kingpin, ahead of it or behind it. The rim gets there at asin(20 / 50).
    wall = block("wall", (0.05, 0.01, 0.03), (0.15 + side * 0.05, 0.175, -0.038), "parent = @chassis")
    report = car(wall)
    (clash,) = report["clashes"]
    assert (clash["a"], clash["b"], clash["when"]) == ("wheel_front_left", "wall", "steering")
    assert clash["steering_rad"] == pytest.approx(-side * math.asin(0.0205 / 0.05), abs=0.012)
    assert f"degrees to the {'right' if side > 0 else 'left'}" in findings(report)[CLASH]
    assert not car(wall, limit=0.39)["clashes"]


def test_a_motor_that_steers_with_its_wheel_clashes_too():
    post = block("post", (0.01, 0.01, 0.03), (0.19, -0.05, -0.02), "parent = @chassis")
    assert pairs(checked(STARTERS["tricycle"].read_text(), post)) == {("motor_f", "post", "steering")}


def test_wheels_that_are_too_big_for_their_plate_clash():
    lines = plate_robot("Tricycle", {"axle_drop": 0.05}, {"diameter": 0.12})
    assert pairs(checked(*lines)) == {("wheel_front", "base_link", "rest"), ("wheel_front", "servo", "rest")}


def test_a_motor_may_be_inside_a_chassis_that_is_a_solid_block():
    motor = 'Motor motor(ref = "gearmotor_25d", glue = (0, 0.1, 0, 0, 1, 0))'
    assert not check(program(block("body", (0.2, 0.2, 0.06)), motor))["clashes"]


def test_an_arm_without_a_clash_has_none_on_a_rover_either():
    rover = plate_robot("Diff_drive", {"length": 0.5, "width": 0.4}, {})
    Path("arm.assembly").write_text(STARTERS["arm"].read_text())
    report = checked(*rover, 'Include arm(file = "arm.assembly", on = @chassis.top_front, prefix = "arm_")')
    assert report["arms"] and not report["clashes"]


def test_many_clashes_make_few_findings_and_the_widest_comes_first():
    pegs = [block(f"peg{k}", (0.004 + 0.001 * k,) * 3, (0.04 * k - 0.2, 0, 0.01)) for k in range(12)]
    report = checked(block("deck", (0.6, 0.1, 0.02)), *pegs)
    assert [clash["a"] for clash in report["clashes"]] == [f"peg{k}" for k in reversed(range(12))]
    assert clearance_rules(report) == [CLASH] * 6
    assert "7 more pair(s)" in findings(report)[CLASH]


def test_a_search_that_stops_early_says_so():
    report = checked(*(block(f"copy{k}", (0.1, 0.1, 0.1)) for k in range(16)))  # 120 pairs
    assert len(report["clashes"]) == clashes.MOST_CLASHES
    assert "clearance.limit" in clearance_rules(report)


def test_an_edited_mesh_is_not_taken_for_the_one_before():
    for length, expected in ((0.1, False), (0.12, True), (0.1, False)):
        trimesh.creation.annulus(0.16 - length, 0.07, 0.05).export("hoop.stl")
        report = checked('Component hoop(mesh = "hoop.stl", mass = 1, grounded = true)', block("core", (0.07,) * 3))
        assert bool(report["clashes"]) == expected


def test_imported_links_clash_unless_they_are_fixed_or_jointed_to_each_other():
    def link(name):
        return f'<link name="{name}"><visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual></link>'

    def joint(parent, child, kind, x):
        ends = f'<parent link="{parent}"/><child link="{child}"/>'
        return f'<joint name="{child}" type="{kind}">{ends}<origin xyz="{x} 0 0"/></joint>'

    joints = joint("a", "b", "fixed", -0.06), joint("a", "c", "continuous", 0.04), joint("c", "d", "continuous", 0.04)
    Path("r.urdf").write_text(f'<robot name="r">{"".join(map(link, "abcd"))}{"".join(joints)}</robot>')
    assert pairs(check(Path("r.urdf"))) == {("d", "a", "rest")}


# Sensors


def sensor_report(kind, ref, origin, *lines):
    """The sensor measures from the robot's origin."""
    pos = tuple(-value for value in origin)
    report = checked(f'{kind} eye(ref = "{ref}", pos = {pos}, grounded = true)', *lines)
    return report, report["sensors"][0]


@pytest.mark.parametrize(("x", "sector"), [(0.11, "-11 to 11"), (-0.11, "169 to 191")])
def test_a_mast_blocks_the_angle_that_it_subtends(x, sector):
    report, lidar = sensor_report("Lidar", "lidar_360", (0, 0, 0.031), block("mast", (0.02, 0.04, 0.3), (x, 0, 0)))
    assert lidar["blocked_rad"] == pytest.approx(2 * math.atan(0.02 / 0.1), abs=math.radians(0.1))
    assert "blocked by 'mast' over 22.6 degrees" in findings(report)[BLOCKED]
    assert f"from {sector} degrees" in findings(report)[BLOCKED]


def test_what_is_outside_a_lidars_sweep_blocks_nothing():
    mast = block("mast", (0.02, 0.04, 0.3), (-0.11, 0, 0))
    low = block("low", (0.02, 0.04, 0.01), (0.11, 0, -0.006))
    Path("narrow.yaml").write_text(
        "kind: Lidar\nmass_kg: 0.1\nrate_hz: 10\nrange_m: [0.1, 9]\nsamples: 99\nfov_rad: 4.7\n"
    )
    report, lidar = sensor_report("Lidar", "narrow", (0, 0, 0), mast, low)
    assert lidar["blocked_rad"] == 0 and BLOCKED not in findings(report)


def test_a_deck_blocks_the_lower_channels_of_a_lidar():
    Path("fan.yaml").write_text(
        "kind: Lidar\nmass_kg: 0.1\nrate_hz: 10\nrange_m: [0.1, 9]\nsamples: 99\nchannels: 5\nvertical_fov_rad: 0.8\n"
    )
    # From 0.05 above it, the channel at -0.4 lands 0.118 out, and that at -0.2 lands 0.247 out, past the corners.
    _, lidar = sensor_report("Lidar", "fan", (0, 0, 0), block("deck", (0.3, 0.3, 0.01), (0, 0, -0.055)))
    assert (lidar["blocked_rad"], lidar["blocked_share"]) == pytest.approx((math.tau, 1 / 5), abs=1e-3)


def test_a_plate_hides_its_share_of_a_cameras_image():
    plate = block("plate", (0.0002, 0.04, 0.03), (0.1001, 0.02, 0))
    behind = block("behind", (0.01, 0.3, 0.3), (-0.1, 0, 0))
    report, camera = sensor_report("Camera", "camera_vga", (0.014, 0, 0.022), plate, behind)
    width = 2 * 0.1 * math.tan(1.085 / 2)
    assert camera["blocked_share"] == pytest.approx(0.04 * 0.03 / (width * width * 480 / 640), rel=0.02)
    assert camera["blocked_rad"] == pytest.approx(math.atan(0.4), abs=0.004)
    assert "blocked by 'plate' over" in findings(report)[BLOCKED]


def test_a_sliver_of_an_image_is_reported_without_a_warning():
    report, camera = sensor_report(
        "Camera", "camera_vga", (0.014, 0, 0.022), block("tip", (0.001, 0.01, 0.01), (0.1, 0, 0))
    )
    assert camera["blocked_share"] == pytest.approx(0.01**2 / (0.75 * (0.199 * math.tan(1.085 / 2)) ** 2), rel=0.08)
    assert BLOCKED not in findings(report)


def test_an_agent_is_told_of_a_clash():
    source = program(block("one", (0.1,) * 3), block("two", (0.1,) * 3, (0.05, 0, 0)))
    report, failed = call_tool("check", {"input": source.name}, Options(allow_paths=(Path.cwd(),)))
    assert not failed and pairs(report) == {("two", "one", "rest")}


def test_an_imported_lidar_sees_out_of_its_own_link_but_not_through_another():
    shape = '<visual><origin xyz="{} 0 0"/><geometry><box size="0.02 0.04 0.1"/></geometry></visual>'
    sweep = "<samples>360</samples><min_angle>-3.1416</min_angle><max_angle>3.1416</max_angle>"
    scan = f"<scan><horizontal>{sweep}</horizontal></scan>"
    Path("r.urdf").write_text(
        f'<robot name="r"><link name="mast">{shape.format(0.11)}</link><link name="laser">{shape.format(0)}</link>'
        '<joint name="j" type="fixed"><parent link="mast"/><child link="laser"/></joint>'
        '<gazebo reference="laser"><sensor name="scan" type="gpu_lidar"><update_rate>5</update_rate>'
        f"<lidar>{scan}<range><min>0.1</min><max>9</max></range></lidar></sensor></gazebo></robot>"
    )
    assert check(Path("r.urdf"))["sensors"][0]["blocked_rad"] == pytest.approx(2 * math.atan(0.2), abs=0.004)


def test_the_command_warns_and_still_passes(capfd):
    status, _, err = command(capfd, "check", program(block("one", (0.1,) * 3), block("two", (0.1,) * 3, (0.05, 0, 0))))
    assert status == 0 and "'two' runs into 'one' near" in err and f"[{CLASH}]" in err
