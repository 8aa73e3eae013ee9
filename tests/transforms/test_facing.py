"""--forward and --up, for the kinds of file that have links."""

from pathlib import Path

import mujoco
import numpy as np
import pytest

from tests.support.programs import STARTERS, command, exported

INERTIAL = """<inertial><origin xyz="{}"/><mass value="{}"/>
    <inertia ixx="{}" iyy="{}" izz="{}" ixy="{}" ixz="0" iyz="0"/></inertial>"""
BODY = INERTIAL.format("0 .02 .01", 1, 0.01, 0.006, 0.012, 0.001)
SMALL = INERTIAL.format("0 0 0", 0.1, 1e-4, 1e-4, 1e-4, 0)
# It faces +Y.
ROVER = f"""<robot name="r">
  <link name="base_link">{BODY}<collision><geometry><box size=".2 .3 .04"/></geometry></collision></link>
  <link name="l">{SMALL}<collision><geometry><sphere radius="0.05"/></geometry></collision></link>
  <link name="r">{SMALL}<collision><geometry><sphere radius="0.05"/></geometry></collision></link>
  <link name="c">{SMALL}<collision><geometry><sphere radius="0.02"/></geometry></collision></link>
  <joint name="jl" type="continuous"><parent link="base_link"/><child link="l"/><origin xyz="-.13 .05 0"/></joint>
  <joint name="jr" type="continuous"><parent link="base_link"/><child link="r"/><origin xyz=".13 .05 0"/></joint>
  <joint name="jc" type="fixed"><parent link="base_link"/><child link="c"/><origin xyz="0 -.1 -.03"/></joint>
</robot>"""
FOOTPRINT = """<link name="base_footprint"/><joint name="up" type="fixed">
  <parent link="base_footprint"/><child link="base_link"/><origin xyz="0 0 .05"/></joint></robot>"""
AS_A_BASE = ("--chassis", "Diff_two_caster", "--wheel", "l", "--wheel", "r")


def measured(path):
    """In MuJoCo, relative to the root: each link's centre and inertia tensor, each joint's axis, and a box's axes."""
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    axes = data.ximat[1:].reshape(-1, 3, 3)
    tensors = axes @ (model.body_inertia[1:, :, None] * axes.transpose(0, 2, 1))
    box = list(model.geom_type).index(mujoco.mjtGeom.mjGEOM_BOX)
    box_axes = data.geom_xmat[box].reshape(3, 3).T * model.geom_size[box][:, None]
    return np.vstack([data.xipos[1:] - data.xpos[1], data.xaxis[1:], box_axes]), tensors


@pytest.mark.parametrize("source", ["r.urdf", "r.xacro", "as_it_is/r.xml"])
def test_everything_turns_as_one(source):
    Path("r.urdf").write_text(ROVER)
    Path("r.xacro").write_text(ROVER)
    vectors, tensors = measured(exported("r.urdf", "as_it_is/r.xml")[0])
    turned_vectors, turned_tensors = measured(exported(source, "turned/r.xml", forward="-z", up="+y")[0])
    rotation = np.array([[0, 0, -1], [-1, 0, 0], [0, 1, 0]])
    assert np.allclose(turned_vectors, vectors @ rotation.T, atol=1e-7)
    assert np.allclose(turned_tensors, rotation @ tensors @ rotation.T, atol=1e-8)


@pytest.mark.parametrize("text", [ROVER, ROVER.replace("</robot>", FOOTPRINT)], ids=["plain", "with a footprint"])
def test_a_base_that_faces_y_gets_one_message_whose_remedy_works(capfd, text):
    Path("r.urdf").write_text(text)
    status, _, err = command(capfd, "check", "r.urdf", *AS_A_BASE)
    assert status == 2 and err.count("\n") == 1 and "--forward +y" in err
    status, report, _ = command(capfd, "drive", "r.urdf", *AS_A_BASE, "--forward", "+y", "--twist", 0.2, 0, 0, "--json")
    assert status == 0 and report["trial"]["steps"][0]["achieved"] == pytest.approx((0.2, 0, 0), abs=0.01)
    assert report["drive"]["centre_m"] == pytest.approx((0.05, 0, -0.05))
    assert report["drive"]["track_m"] == pytest.approx(0.26)


def test_what_cannot_be_turned(capfd):
    Path("r.urdf").write_text(ROVER)
    assert "lie along one axis" in command(capfd, "check", "r.urdf", "--up", "-x")[2]
    assert "are for an imported file" in command(capfd, "check", STARTERS["arm"], "--up", "+y")[2]
