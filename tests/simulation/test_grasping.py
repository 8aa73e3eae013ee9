"""A gripper closes with its servo's force, and holds what friction allows."""

import mujoco
import numpy as np
import pytest

from tests.support.grasping import BLOCK_M, SQUEEZE_N, arm_and_block, in_hand, pick_up, squeeze
from tests.support.programs import STARTERS, exported
from tests.support.worlds import run, starter_with

SLIP_M = 0.002


def slip(driver, seconds):
    gripped_at = pick_up(driver)
    run(driver, seconds)
    assert not driver.data.warning.number.any()
    return np.linalg.norm(in_hand(driver) - gripped_at)


@pytest.mark.parametrize("mass", [0.002, 0.01, 0.06, 0.3])
def test_the_arm_picks_up_a_block_and_holds_it_for_30_seconds(mass):
    driver = arm_and_block(mass)
    assert slip(driver, 30) < SLIP_M
    assert driver.data.body("block").xpos[2] > 0.06
    assert squeeze(driver) == pytest.approx(SQUEEZE_N / 2, rel=0.01)


@pytest.mark.parametrize("slippery", ["block", "fingers"])
def test_it_holds_80_percent_of_what_friction_allows_and_drops_110(slippery):
    most = 0.05 * SQUEEZE_N / 9.81
    stated = {slippery: "friction = 0.05"}
    assert slip(arm_and_block(0.8 * most, **stated), 30) < SLIP_M

    driver = arm_and_block(1.1 * most, **stated)
    slip(driver, 1)
    assert driver.data.body("block").xpos[2] == pytest.approx(BLOCK_M / 2, abs=1e-3)


def test_it_lets_go():
    driver = arm_and_block(0.06)
    pick_up(driver)
    driver.data.actuator("jaw_l").ctrl = 0.03
    run(driver, 1)
    assert driver.data.body("block").xpos[2] == pytest.approx(BLOCK_M / 2, abs=1e-3)


def test_a_base_keeps_the_contacts_that_it_drives_on():
    jaw = (
        'Component finger(ref = "gripper_finger")',
        "Revolute jaw(a = @chassis, b = @finger, pos = (0, 0, 0.1), effort = 1, velocity = 1)",
    )
    plain, with_jaw = (
        mujoco.MjModel.from_xml_path(str(exported(source, f"{number}/robot.xml")[0]))
        for number, source in enumerate((STARTERS["skid_steer"], starter_with(*jaw, starter="skid_steer")))
    )
    assert with_jaw.opt.impratio == plain.opt.impratio == 1
    tyres = [model.geom_solimp[model.geom_type == mujoco.mjtGeom.mjGEOM_ELLIPSOID] for model in (plain, with_jaw)]
    assert len(tyres[0]) == 4 and (tyres[0] == tyres[1]).all()
    assert with_jaw.geom_solimp[:, 0].max() > 0.99 > plain.geom_solimp[:, 0].max()


@pytest.mark.parametrize("mass", [0.01, 0.06, 0.5])
def test_the_so101_holds_a_block_that_is_added_to_its_file(everything, corpus, mass):
    """Its jaws close at an angle, with 10 N m, so they try to squeeze the block out."""
    path, _ = exported(corpus / "so101/so101_new_calib.urdf", "out/robot.xml", collision="convex", base="fixed")
    block = f'<body name="block"><freejoint/><geom type="box" size="0.01 0.01 0.01" mass="{mass}"/></body>'
    scene = path.with_name("mine.xml")
    scene.write_text(f'<mujoco><include file="robot.xml"/><worldbody>{block}</worldbody></mujoco>')
    model = mujoco.MjModel.from_xml_path(str(scene))
    data = mujoco.MjData(model)
    hand = data.body("gripper_link")
    between_the_tips = np.array([0.003, 0, -0.092])

    def in_jaws():
        return hand.xmat.reshape(3, 3).T @ (data.body("block").xpos - hand.xpos)

    data.joint("gripper").qpos = 0.25
    mujoco.mj_forward(model, data)
    data.qpos[-7:] = [*hand.xpos + hand.xmat.reshape(3, 3) @ between_the_tips, *hand.xquat]
    model.opt.gravity[2] = 0  # in place of a table, while the jaw closes
    for angle in np.linspace(0.25, -0.17, 300):
        data.actuator("gripper").ctrl = angle
        mujoco.mj_step(model, data)
    gripped_at = in_jaws()
    assert np.linalg.norm(gripped_at - between_the_tips) < 0.003, "the jaws have not sunk into it"

    model.opt.gravity[2] = -9.81
    mujoco.mj_step(model, data, 15000)
    print(f"It slipped {1000 * np.linalg.norm(in_jaws() - gripped_at):.2f} mm")
    assert np.linalg.norm(in_jaws() - gripped_at) < SLIP_M
    assert data.actuator("gripper").force[0] == pytest.approx(-10)
