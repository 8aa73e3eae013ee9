"""The sensors in a URDF's <gazebo> blocks become the robot's own."""

import math
from pathlib import Path

import mujoco
import pytest
import yaml
from lxml import etree

from tests.support.programs import exported, findings, omissions, program
from tests.support.readers import Urdf

SOLID = """<inertial><mass value="1"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
<collision><geometry><box size="0.1 0.1 0.1"/></geometry></collision>"""
SWEEP = """<scan><horizontal><samples>181</samples><min_angle>0</min_angle><max_angle>3</max_angle></horizontal></scan>
<range><min>0.1</min><max>8</max></range>"""
LENS = "<camera><horizontal_fov>1.2</horizontal_fov><image><width>64</width><height>48</height></image></camera>"
LASER = f"""<ray>{SWEEP}<noise><stddev>0.01</stddev></noise></ray>
<plugin name="p" filename="libgazebo_ros_laser.so">
<topicName>front/scan</topicName><frameName>/head</frameName></plugin>"""


def sensor(kind, inner="", on="head", name="s"):
    element = f'<sensor name="{name}" type="{kind}"><update_rate>7</update_rate>{inner}</sensor>'
    return f'<gazebo reference="{on}">{element}</gazebo>'


def plugin(library, inner=""):
    return f'<plugin name="p" filename="libgazebo_ros_{library}.so">{inner}</plugin>'


def robot(*more, foot=""):
    path = Path("r.urdf").absolute()
    path.write_text(f"""<robot name="r">
<link name="base">{SOLID}</link><link name="head">{SOLID}</link><link name="foot">{SOLID}</link><link name="optical"/>
<joint name="neck" type="fixed"><parent link="base"/><child link="head"/><origin xyz="0.1 0 0.3"/></joint>
<joint name="ankle" type="fixed" {foot}><parent link="base"/><child link="foot"/><origin xyz="0 0 -0.3"/></joint>
<joint name="lens" type="fixed"><parent link="head"/><child link="optical"/><origin rpy="-1.57 0 -1.57"/></joint>
{"".join(more)}</robot>""")
    return path


def contents(element):
    return [(each.tag, dict(each.attrib), (each.text or "").strip()) for each in element.iter()]


OPTICAL = "<frame_name>optical</frame_name>"
REMAPPED = """<ros><namespace>/n</namespace><argument>~/out:=scan</argument></ros>
<output_type>sensor_msgs/LaserScan</output_type>"""
KINECT = "<cameraName>k</cameraName><depthImageTopicName>depth/raw</depthImageTopicName><frameName>optical</frameName>"
LUMPED = "<contact><collision>base_fixed_joint_lump__foot_collision_2</collision></contact>"
CASES = {
    "gpu_lidar": (sensor("gpu_lidar", f"<topic>a/scan</topic><lidar>{SWEEP}</lidar>"), "Lidar", "head", "/a/scan"),
    "ROS 1 ray": (sensor("ray", LASER), "Lidar", "head", "/front/scan"),
    "gpu_ray": (sensor("gpu_ray", f"<ray>{SWEEP}</ray>" + plugin("ray_sensor", REMAPPED)), "Lidar", "head", "/n/scan"),
    "ROS 2 imu": (sensor("imu", plugin("imu_sensor")), "Imu", "head", "/p/out"),
    "ROS 2 camera": (sensor("camera", LENS + plugin("camera", OPTICAL)), "Camera", "optical", "/s/image_raw"),
    "ROS 1 depth": (sensor("depth", LENS + plugin("openni_kinect", KINECT)), "Depth_camera", "optical", "/k/depth/raw"),
    "rgbd_camera": (sensor("rgbd_camera", f"<topic>eye</topic>{LENS}"), "Depth_camera", "head", "/eye/depth_image"),
    "navsat": (sensor("navsat", "<topic>fix</topic>"), "Gps", "head", "/fix"),
    "force_torque": (sensor("force_torque", "<topic>ft</topic>", on="neck"), "Force_torque", "head", "/ft"),
    "lumped contact": (sensor("contact", LUMPED + plugin("bumper"), on="base"), "Contact", "foot", "/bumper_states"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_sensor_keeps_its_name_frame_topic_and_rate_and_is_written_once(case):
    block, kind, frame, topic = CASES[case]
    path, report = exported(robot(block))
    assert [tuple(each.values())[:4] for each in report["sensors"]] == [("s", kind, frame, topic)]
    urdf = etree.parse(path)
    assert urdf.xpath("link/@name") == ["base", "head", "foot", "optical"]
    (written,) = urdf.iter("sensor")
    assert contents(written) == contents(etree.fromstring(block)[0])
    assert exported(path, "again/r.urdf")[1]["sensors"] == report["sensors"]

    package = exported(robot(block), "bot", "ros-gazebo-nav2")[0]
    (written,) = etree.parse(package / "urdf/r.urdf").iter("sensor")
    assert written.findtext("update_rate") == "7" and written.find("plugin") is None
    bridged = yaml.safe_load((package / "config/bridge.yaml").read_text())
    assert topic in [each.get("topic_name") or each["ros_topic_name"] for each in bridged]
    model = mujoco.MjModel.from_xml_path(str(exported(robot(block), "out/r.xml")[0]))
    assert model.site("head" if frame == "optical" else frame).pos == pytest.approx((0, 0, 0))


def test_a_lidar_keeps_its_sweep_and_its_range_and_its_noise_is_reported():
    channels = "<vertical><samples>4</samples><min_angle>-0.3</min_angle><max_angle>0.1</max_angle></vertical></scan>"
    path, report = exported(robot(sensor("ray", LASER.replace("</scan>", channels))), "out/r.sdf")
    lidar = etree.parse(path).find(".//link[@name='head']/sensor/lidar")
    assert [float(text) for text in "".join(lidar.itertext()).split()] == [181, 0, 3, 4, -0.3, 0.1, 0.1, 8]
    assert ("s", "its noise") in omissions(report)


def test_a_sensor_away_from_its_frame_gets_one_of_its_own():
    path, report = exported(robot(sensor("ray", f'<pose degrees="true">0 0.2 0 0 0 90</pose>{LASER}', name="head")))
    assert report["sensors"][0]["name"] == "head" and "head_frame" in findings(report)["sensor.as_stated"]
    assert Urdf(path).pose("head_frame")[:2].ravel() == pytest.approx((0, -1, 0, 0.1, 1, 0, 0, 0.2), abs=1e-9)
    assert etree.parse(path).findtext(".//frameName") == "head_frame"


@pytest.mark.parametrize(
    "block",
    [
        sensor("magnetometer"),
        sensor("ray", f"<ray>{SWEEP}</ray>" + plugin("range")),
        sensor("ray", LASER.replace("181", "many")),
        sensor("imu", "<topic>a b</topic>"),
        sensor("force_torque", "<force_torque><frame>parent</frame></force_torque>", on="neck"),
    ],
)
def test_what_no_kind_can_say_passes_through_and_is_reported(block):
    path, report = exported(robot(block), merge_fixed=True)
    assert report["sensors"] == [] and "r.urdf:" in omissions(report)["s", "the sensor, but for a urdf export"]
    assert len(etree.parse(path).findall("gazebo[@reference='head']/sensor")) == block.count('"head"')


@pytest.mark.parametrize(
    ("attribute", "block"),
    [
        ('dont_collapse="true"', ""),
        ("", '<gazebo reference="ankle"><preserveFixedJoint>true</preserveFixedJoint></gazebo>'),
    ],
)
def test_merging_keeps_a_sensor_and_the_joints_that_ask_for_it(attribute, block):
    path, report = exported(robot(sensor("gpu_lidar"), block, foot=attribute), merge_fixed=True)
    urdf = etree.parse(path)
    assert Urdf(path).pose(urdf.find("gazebo[sensor]").get("reference"))[:3, 3] == pytest.approx((0.1, 0, 0.3))
    assert [urdf.xpath(f"number(link[@name='{name}']/inertial/mass/@value)") for name in ("base", "foot")] == [2, 1]
    assert "samples = 360" in findings(report)["import.value_changed"]


def test_two_included_copies_do_not_share_a_topic_or_a_frame():
    robot(CASES["ROS 1 depth"][0])
    lines = [
        f'Include {side}(file = "r.urdf", pos = (0, {y}, 0), grounded = true)' for side, y in (("a", 1), ("b", -1))
    ]
    sensors = exported(program(*lines))[1]["sensors"]
    assert [(each["frame"], each["topic"]) for each in sensors] == [
        ("a_optical", "/k/depth/raw"),
        ("b_optical", "/b_s/k/depth/raw"),
    ]


def test_sensors_that_share_a_name_and_a_topic_are_told_apart_and_keep_their_plugins():
    path, report = exported(robot(sensor("ray", LASER), sensor("ray", LASER)))
    assert [each["topic"] for each in report["sensors"]] == ["/front/scan", "/s_2/front/scan"]
    assert all(word in findings(report)["sensor.as_stated"] for word in ("named 's'", "topic /front/scan"))
    assert etree.parse(path).xpath("gazebo/sensor[plugin]/@name") == ["s", "s_2"]


def test_a_sensor_with_nothing_to_read_is_reported():
    report = exported(robot(sensor("contact", on="optical")), "out/r.xml")[1]
    assert report["sensors"] == [] and "'optical'" in findings(report)["sensor.has_reading"]


def test_sensors_go_through_a_scene_and_a_program_and_can_be_edited(scene):
    import bpy

    source = robot(sensor("ray", LASER, name="head"), CASES["ROS 1 depth"][0])
    path, report = exported(source)
    for saved in ("saved/r.assembly", "saved/r.blend"):
        again, later = exported(exported(source, saved)[0], "again/robot.urdf")
        assert later["sensors"] == report["sensors"]
        assert list(map(etree.tostring, etree.parse(again).iter("sensor"))) == list(
            map(etree.tostring, etree.parse(path).iter("sensor"))
        )

    bpy.ops.wm.open_mainfile(filepath=str(Path("saved/r.blend").absolute()))
    lidar = next(obj for obj in bpy.data.objects if obj.linkwright.kind == "Lidar")
    bpy.context.view_layer.objects.active = lidar
    lidar.select_set(True)
    figures = {"rate_hz": 20, "range_m": (0.1, 30), "fov_rad": 1.5 * math.pi}
    with pytest.raises(RuntimeError, match="vertical_fov_rad"):
        bpy.ops.linkwright.edit_figures(**figures, channels=16)
    bpy.ops.linkwright.edit_figures(**figures)
    bpy.ops.wm.save_mainfile()
    edited, later = exported(Path("saved/r.blend").absolute(), "edited/robot.urdf")
    element = etree.parse(edited).find(".//sensor[@name='head']")
    numbers = [float(element.findtext(f".//{tag}")) for tag in ("update_rate", "max", "max_angle", "samples")]
    assert numbers == pytest.approx((20, 30, 1.5 * math.pi, 181), rel=1e-6)
    assert ("head", "its imported <sensor>, with any plugin") in omissions(later)
