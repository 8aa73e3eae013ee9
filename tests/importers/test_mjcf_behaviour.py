"""An imported MJCF moves as it did. The reference is MuJoCo's simulation of the original file."""

from importlib import metadata
from pathlib import Path

import bpy
import mujoco
import numpy as np
import pytest
from numpy.testing import assert_allclose

from linkwright.model.names import legal_name
from tests.support.programs import exported
from tests.support.replaying import assert_moves_alike, load, names, started

PUBLISHED = {
    "cassie": "agility_cassie/cassie.xml",
    "robotiq": "robotiq_2f85/2f85.xml",
    "shadow_hand": "shadow_hand/right_hand.xml",
    "so101": "so101/so101_new_calib.xml",
}
SUITE = (
    "acrobot", "ball_in_cup", "cartpole", "cheetah", "finger", "fish", "hopper", "humanoid", "humanoid_CMU",
    "manipulator", "pendulum", "point_mass", "quadruped", "reacher", "stacker", "walker",
)  # fmt: skip


def through_a_scene(source):
    return exported(exported(source, "saved/r.blend")[0], "out/r.xml")[0]


def test_the_robotiq_moves_as_it_did_and_closes_on_a_box(scene, corpus):
    source = corpus / PUBLISHED["robotiq"]
    path = through_a_scene(source)
    assert_moves_alike(load(source), load(path))

    grips = []
    for file in (source, path):
        spec = mujoco.MjSpec.from_file(str(file))
        box = spec.worldbody.add_body(name="box", pos=(0, 0, 0.145))
        box.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(0, 1, 0))
        box.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=(0.015, 0.015, 0.015))
        for key in spec.keys:
            key.qpos = [*key.qpos, 0]
        model = spec.compile()
        data = mujoco.MjData(model)
        data.actuator("fingers_actuator").ctrl = 255
        mujoco.mj_step(model, data, 1000)
        squeeze = sum(data.efc_force[contact.efc_address] for contact in data.contact)
        grips.append((data.joint("left_driver_joint").qpos[0], data.actuator_force[0], squeeze))
    assert 0.3 < grips[0][0] < 0.7 and grips[0][2] > 1  # the box has stopped it
    assert_allclose(grips[1], grips[0], rtol=0.01)


@pytest.mark.parametrize("robot", ["shadow_hand", "so101"])
def test_a_published_robot_moves_as_it_did(everything, scene, corpus, robot):
    source = corpus / PUBLISHED[robot]
    assert_moves_alike(load(source), load(through_a_scene(source)))


def test_the_cassie_moves_as_it_did_and_its_loops_stay_closed_on_the_floor(scene, corpus):
    source = corpus / PUBLISHED["cassie"]
    path = through_a_scene(source)
    assert_moves_alike(load(source), load(path))

    # Some links have a single collision geom, and that keeps its settings too.
    solids = [model.geom_condim[model.geom_contype > 0].tolist() for model in (load(source), load(path))]
    assert solids[1] == solids[0]

    model = load(path.with_name("r-scene.xml"))
    data = started(model)
    widest_gap = 0
    has_landed = False
    for _ in range(round(2 / model.opt.timestep)):
        mujoco.mj_step(model, data)
        has_landed |= model.geom("floor").id in data.contact.geom
        assert data.ne == 4 * 3
        widest_gap = max(widest_gap, np.abs(data.efc_pos[: data.ne]).max())
    assert has_landed and widest_gap < 0.005


@pytest.mark.parametrize("name", SUITE)
def test_a_model_of_the_control_suite_moves_as_it_did(everything, scene, name):
    source = Path(metadata.distribution("dm_control").locate_file(f"dm_control/suite/{name}.xml"))
    assert_moves_alike(load(source), load(through_a_scene(source)))


def test_after_one_mass_is_edited_only_that_differs(scene, corpus):
    saved = exported(corpus / PUBLISHED["robotiq"], "saved/r.blend")[0]
    before = exported(saved, "before/r.xml")[0].read_text().splitlines()
    bpy.ops.wm.open_mainfile(filepath=str(saved))
    bpy.data.objects["left_pad"].linkwright.mass = 0.02
    bpy.ops.wm.save_mainfile()
    path = exported(saved, "after/r.xml")[0]
    changed = [new for old, new in zip(before, path.read_text().splitlines(), strict=True) if old != new]
    assert len(changed) == 1 and "<inertial" in changed[0]

    original = load(corpus / PUBLISHED["robotiq"])
    model = load(path)
    assert names(model, "body") == [legal_name(name) for name in names(original, "body")]
    expected = original.body_mass.copy()
    expected[original.body("left_pad").id] = 0.02
    assert_allclose(model.body_mass, expected, rtol=1e-6)
