"""A feature of the Robot that a target does not claim is reported, without the target's help."""

from dataclasses import dataclass, replace

import mujoco
import pytest
from lxml import etree

from linkwright.compiler.design import compile_design
from linkwright.export import check
from linkwright.files.writer import write_files
from linkwright.model.contact import Contact
from linkwright.model.features import features_of
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.model.part_kinds import SENSOR_KINDS
from linkwright.model.robot import Robot
from linkwright.model.sensor_specs import SensorSpec
from linkwright.pipeline.loading import read_design
from linkwright.pipeline.rendering import render_target
from linkwright.pipeline.targets import TARGETS
from tests.support.programs import STARTERS, cube, omissions, program

DESCRIPTIONS = [name for name, target in TARGETS.items() if target.describes_robot]


def design_of(source):
    return compile_design(read_design(source, DEFAULT_OPTIONS), DEFAULT_OPTIONS)


def rendered(design, robot, target):
    return render_target(replace(design, robot=robot), target, DEFAULT_OPTIONS)


@dataclass(frozen=True, eq=False)
class RobotWithTendons(Robot):
    tendons: tuple = ()


@pytest.mark.parametrize("target", DESCRIPTIONS)
def test_a_field_that_no_target_has_heard_of(target):
    design = design_of(STARTERS["arm"])
    fields = {name: getattr(design.robot, name) for name in Robot.__dataclass_fields__}
    report, _ = rendered(design, RobotWithTendons(**fields, tendons=("biceps",)), target)
    assert target in omissions(report)["arm", "tendons"]
    report, _ = rendered(design, RobotWithTendons(**fields), target)
    assert ("arm", "tendons") not in omissions(report)


@pytest.mark.parametrize("target", DESCRIPTIONS)
def test_a_kind_of_sensor_that_no_target_has_heard_of(target):
    design = design_of(STARTERS["two_wheel"])
    sonar = replace(design.robot.sensors[0], kind="Sonar", name="echo_1", spec=SensorSpec(rate_hz=10))
    report, output = rendered(design, replace(design.robot, sensors=(sonar,)), target)
    assert ("echo_1", "the Sonar sensor") in omissions(report)
    assert not any(b"echo_1" in file.content() for file in output.files)


def test_a_shapes_friction_is_written_where_it_is_claimed_and_reported_elsewhere(tmp_path):
    design = design_of(program(cube("pad", "grounded = true")))
    root, pad = design.robot.links
    rubber = tuple(replace(shape, contact=Contact(friction=1.7)) for shape in pad.collisions)
    robot = replace(design.robot, links=(root, replace(pad, collisions=rubber)))

    for target in ("urdf", "mjcf", "sdf"):
        report, output = rendered(design, robot, target)
        write_files(tmp_path / target, output.files)
        assert (("pad", "surface friction") in omissions(report)) == (target == "urdf")
    model = mujoco.MjModel.from_xml_path("mjcf/robot.xml")
    assert model.geom_friction[model.geom_contype > 0, 0].tolist() == [1.7]
    assert etree.parse("sdf/robot.sdf").findtext(".//collision//mu") == "1.7"


def test_what_a_plain_urdf_leaves_out_of_a_rover():
    left_out = {what for _, what in omissions(check(STARTERS["skid_steer"], "urdf"))}
    assert {"the Lidar sensor", "actuator gains", "less grip across the wheels"} <= left_out
    assert "the Lidar sensor" not in {what for _, what in omissions(check(STARTERS["skid_steer"], "sdf"))}


def test_no_target_claims_a_feature_that_does_not_exist(tmp_path):
    """A misspelt claim would turn what the target does write into an omission."""
    for kind in ("urdf", "mjcf", "controllers", "nav2"):
        (tmp_path / kind).write_text("")
    (tmp_path / "old.urdf").write_text('<robot name="r"><link name="a"/><transmission name="t"/></robot>')
    (tmp_path / "old.xml").write_text('<mujoco><worldbody><body name="a"><light/></body></worldbody></mujoco>')
    settings = "max_speed = 1, max_accel = 1, max_turn_rate = 1, track_multiplier = 1, ref ="
    everything = program(
        STARTERS["skid_steer"].read_text().replace("ref =", settings, 1),
        'Extra(urdf = "urdf", mjcf = "mjcf", controllers = "controllers", nav2 = "nav2")',
        'Include old(file = "old.urdf", grounded = true)',
        'Include lamp(file = "old.xml", grounded = true)',
        cube("a", "pos = (0, 0, 0.5)"),
        "Revolute there(a = @chassis, b = @a, damping = 1, friction = 1)",
        "Revolute back(a = @chassis, b = @a)",
        cube("b", "pos = (0, 0, 0.7)"),
        'Revolute sprung(a = @chassis, b = @b, control = "velocity", kp = 1, kv = 1, spring = 1)',
    )
    known = {*SENSOR_KINDS, "surface friction"}
    for source in (everything, *STARTERS.values()):
        known |= {feature.name for feature in features_of(design_of(source).robot)}
    for name in DESCRIPTIONS:
        claims = TARGETS[name].load().CLAIMS
        assert {*claims.features, *claims.reasons} - known == set(), name
