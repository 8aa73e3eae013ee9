"""Robots for MoveIt, and an exported package read back without the add-on."""

import shutil
from pathlib import Path

import yaml
from lxml import etree

from tests.support.programs import STARTERS, cube, exported, program
from tests.support.worlds import starter_with

CONTROLLER_TYPE = "joint_trajectory_controller/JointTrajectoryController"


def arm_with(*lines):
    return program(STARTERS["arm"].read_text(), *lines)


def two_arms(*lines):
    """On a lift that both share."""
    shutil.copy(STARTERS["arm"], "arm.assembly")
    return program(
        cube("foot", "grounded = true"),
        cube("torso", "pos = (0, 0, 0.3)"),
        "Slider lift(a = @foot, b = @torso, limits = (0, 0.2), effort = 100, velocity = 0.1)",
        'Include left(file = "arm.assembly", parent = @torso, pos = (0, 0.15, 0.3))',
        'Include right(file = "arm.assembly", parent = @torso, pos = (0, -0.15, 0.3))',
        *lines,
    )


def arm_on_a_base():
    shutil.copy(STARTERS["arm"], "arm.assembly")
    return starter_with(
        'Include top(file = "arm.assembly", parent = @chassis, pos = (0.1, 0, 0.2))', starter="skid_steer"
    )


class Package:
    def __init__(self, source, target="ros", **options):
        folder, self.report = exported(source, "out/bot", target, moveit=True, **options)
        self.folder = Path(folder).absolute()
        self.urdf_path = self.folder / "urdf" / f"{self.report['robot']}.urdf"
        self.srdf_path = self.folder / "config" / f"{self.report['robot']}.srdf"
        self.urdf = etree.parse(self.urdf_path).getroot()
        self.srdf = etree.parse(self.srdf_path).getroot()
        self.limits = self.config("joint_limits")["joint_limits"]

    def config(self, name):
        return yaml.safe_load((self.folder / "config" / f"{name}.yaml").read_text())

    @property
    def controllers(self):
        """The joints of each trajectory controller in controllers.yaml."""
        nodes = {name.split("/")[-1]: node["ros__parameters"] for name, node in self.config("controllers").items()}
        declared = nodes["controller_manager"].items()
        return {name: nodes[name]["joints"] for name, value in declared if value == {"type": CONTROLLER_TYPE}}

    def pairs(self, reason=None):
        found = self.srdf.iter("disable_collisions")
        return {(each.get("link1"), each.get("link2")) for each in found if reason in (None, each.get("reason"))}

    def state(self, name, group):
        (state,) = self.srdf.findall(f"group_state[@name='{name}'][@group='{group}']")
        return {joint.get("name"): float(joint.get("value")) for joint in state}

    def group(self, name):
        """Its joints that are neither fixed nor followers, by a walk of the URDF."""
        joints = []
        for member in self.srdf.find(f"group[@name='{name}']"):
            if member.tag == "group":
                joints += self.group(member.get("name"))
            elif member.tag == "joint":
                joints.append(member.get("name"))
            else:
                joints += self._chain(member.get("base_link"), member.get("tip_link"))
        elements = [self.urdf.find(f"joint[@name='{joint}']") for joint in dict.fromkeys(joints)]
        return [each.get("name") for each in elements if each.get("type") != "fixed" and each.find("mimic") is None]

    def _chain(self, base, link):
        if link == base:
            return []
        (joint,) = self.urdf.xpath("joint[child/@link=$link]", link=link)
        return [*self._chain(base, joint.find("parent").get("link")), joint.get("name")]

    def assert_names_agree(self):
        links = set(self.urdf.xpath("link/@name"))
        joints = set(self.urdf.xpath("joint/@name"))
        groups = {name: self.group(name) for name in self.srdf.xpath("group/@name")}
        assert self.srdf.get("name") == self.urdf.get("name")
        assert set(self.srdf.xpath("//@link1|//@link2|//@base_link|//@tip_link|//@parent_link|//@child_link")) <= links
        assert set(self.srdf.xpath("//joint/@name|passive_joint/@name")) | set(self.limits) <= joints
        assert set(self.srdf.xpath("//@group|//@parent_group")) <= set(groups)
        assert set(self.config("kinematics")) == set(self.srdf.xpath("group[chain]/@name"))
        for state in self.srdf.iter("group_state"):
            assert state.xpath("joint/@name") == groups[state.get("group")]
        assert {group["name"]: group["joints"] for group in self.report["moveit"]["groups"]} == groups

        manager = self.config("moveit_controllers")["moveit_simple_controller_manager"]
        assert {name: manager[name]["joints"] for name in manager["controller_names"]} == self.controllers
        assert set(self.controllers) <= set(self.config("launch")["spawners"])
        commanded = [joint for each in self.controllers.values() for joint in each]
        assert sorted(commanded) == sorted(set(commanded))
        assert set(commanded) <= set(self.urdf.xpath("ros2_control/joint[command_interface/@name='position']/@name"))
        for joint in {joint for each in groups.values() for joint in each}:
            limits = self.limits[joint]
            rated = float(self.urdf.find(f"joint[@name='{joint}']/limit").get("velocity"))
            assert joint in commanded and 0 < limits["max_velocity"] <= rated and limits["max_acceleration"] > 0
            assert type(limits["max_velocity"]) is type(limits["max_acceleration"]) is float
