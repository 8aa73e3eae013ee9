"""Drake loads our URDFs, finds their actuators, and steps them."""

import mujoco
import numpy as np
import pytest
from lxml import etree

from tests.support.programs import STARTERS, exported
from tests.tools.peers import ask_peer

pytestmark = pytest.mark.peers

FOR_DRAKE = {"mesh_format": "obj", "collision_format": "obj"}
SECONDS = 2.0


class InDrake:
    """A design, after Drake has stepped its URDF. That holds no gains and no start, so they come from its MJCF."""

    def __init__(self, source, commands=None, options=FOR_DRAKE, **import_options):
        path, self.report = exported(source, **options, **import_options)
        self.urdf = etree.parse(path)
        self.model = mujoco.MjModel.from_xml_path(str(exported(source, "mjcf/robot.xml", **import_options)[0]))
        self.start = self.report["joint_values"]
        floats = self.model.jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE
        self.height = self.model.key("home").qpos[2] if floats else None
        self.driven = [each["name"] for each in self.report["actuators"] if self.joint(each["name"]) is not None]
        question = {
            "urdf": str(path),
            "root": self.urdf.find("link").get("name"),
            "height": self.height,
            "positions": self.start,
            "servos": {name: self._servo(name, (commands or {}).get(name)) for name in self.driven},
            "seconds": SECONDS,
        }
        self.answer = ask_peer("drake", "step_drake.py", question)

    def joint(self, name):
        return self.urdf.find(f"joint[@name='{name}']")

    def _servo(self, name, command):
        _, kp, kv = np.abs(self.model.actuator(name).biasprm[:3])
        servo = {"kp": kp, "kv": kv, "armature": self.model.joint(name).armature[0]}
        if kp:
            return {**servo, "position": self.start.get(name, 0) if command is None else command, "velocity": 0}
        return {**servo, "position": 0, "velocity": command or 0}


@pytest.mark.parametrize("starter", STARTERS)
def test_a_starter_has_its_actuators_and_stands(starter):
    robot = InDrake(STARTERS[starter])
    answer = robot.answer
    assert list(answer["efforts"]) == robot.driven
    assert robot.driven or starter == "tracked"  # in URDF, a track is a box
    for name, effort in answer["efforts"].items():
        assert effort == pytest.approx(float(robot.joint(name).find("limit").get("effort")))
    assert answer["mass"] == pytest.approx(robot.report["mass_kg"], rel=1e-4)
    assert answer["overlaps"] == []
    root = np.array(answer["root"])
    assert root[:3, 3] == pytest.approx([0, 0, robot.height or 0], abs=0.01)
    assert root[2, 2] > np.cos(0.02)


def test_the_arm_holds_a_pose_and_its_jaws_move_together():
    commands = dict.fromkeys(("pan", "shoulder", "elbow", "wrist"), 0.5) | {"jaw_l": 0.01}
    robot = InDrake(STARTERS["arm"], commands)
    positions = robot.answer["positions"]
    for name, command in commands.items():
        assert positions[name] == pytest.approx(command, rel=0.02)
    (mimic,) = robot.urdf.iterfind("joint/mimic")
    expected = float(mimic.get("multiplier")) * commands["jaw_l"] + float(mimic.get("offset"))
    assert positions[mimic.getparent().get("name")] == pytest.approx(expected, rel=0.02)


def test_the_so101_holds_a_pose(corpus):
    joints = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper")
    commands = dict.fromkeys(joints, 0.3)
    answer = InDrake(next((corpus / "so101").glob("*.urdf")), commands, base="fixed").answer
    assert answer["positions"] == pytest.approx(commands, abs=0.01)


def test_the_two_wheel_starter_rolls_as_far_as_its_wheels_turn():
    speed, radius = 5.0, 0.04
    answer = InDrake(STARTERS["two_wheel"], {"wheel_l_joint": speed, "wheel_r_joint": speed}).answer
    assert np.array(answer["root"])[:2, 3] == pytest.approx([speed * radius * SECONDS, 0], abs=0.02)


def test_drake_refuses_the_default_collision_format():
    assert ".stl" in InDrake(STARTERS["arm"], options={"mesh_format": "obj"}).answer["refusal"]
