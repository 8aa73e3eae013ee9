"""A slider turns a leg's joint: the scene shows what MuJoCo makes of the same angle."""

import bpy
import mujoco
import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.support.programs import exported
from tests.support.scenes import reopen, shown, shown_points

pytestmark = pytest.mark.usefixtures("scene")


def at_home(folder):
    model = mujoco.MjModel.from_xml_path(str(exported(None, f"{folder}/robot.xml")[0]))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    data.qpos[:3] = shown(next(obj for obj in bpy.data.objects if obj.linkwright.kind == "Legged"))[:3, 3]
    mujoco.mj_forward(model, data)
    return model, data


def drawn_points(model, data):
    points = []
    for geom in np.flatnonzero(model.geom_group == 2):
        mesh = model.mesh(model.geom_dataid[geom])
        vertices = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
        points.append(vertices @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])
    return np.vstack(points)


@pytest.mark.parametrize("starter", ["quadruped", "hexapod", "quadruped_policy"])
def test_sliders_pose_one_leg_as_mujoco_does(starter):
    bpy.ops.linkwright.add_starter(name=starter)
    model, expected = at_home("before")
    legged = [obj for obj in bpy.data.objects if '"range_rad"' in obj.linkwright.figures]
    first_leg = next((obj for obj in legged if model.joint(1).name.startswith(obj.name)), legged[0])
    for index, turn in ((1, 0.2), (0, -0.15), (2, 0.25)):
        first_leg.linkwright.leg_angles[index] += turn
        expected.qpos[7 + index] += turn
    mujoco.mj_forward(model, expected)

    gaps, _ = KDTree(drawn_points(model, expected)).query(np.vstack([shown_points(obj) for obj in legged]))
    assert gaps.max() < 1e-5
    reopen()
    posed_model, posed = at_home("after")
    assert posed.qpos == pytest.approx(expected.qpos, abs=1e-6)
    assert posed.xipos == pytest.approx(expected.xipos, abs=1e-6)
    assert posed.site_xpos[1:] == pytest.approx(expected.site_xpos[1:], abs=1e-6)
    assert posed_model.jnt_range == pytest.approx(model.jnt_range)


def test_a_slider_stops_at_its_range_and_a_long_drag_leaves_the_leg_as_it_was():
    bpy.ops.linkwright.add_starter(name="quadruped")
    leg = next(obj for obj in bpy.data.objects if obj.linkwright.kind == "Leg")
    before = shown_points(leg)
    leg.linkwright.leg_angles[2] = 3
    assert leg.linkwright.leg_angles[2] == pytest.approx(1.1)
    for step in range(60):
        leg.linkwright.leg_angles[step % 3] = np.sin(step) / 2
    for index in range(3):
        leg.linkwright.leg_angles[index] = 0
    assert shown_points(leg) == pytest.approx(before, abs=3e-8)
    assert not exported(None, "out/robot.xml")[1]["findings"]
