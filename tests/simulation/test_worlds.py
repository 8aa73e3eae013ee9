"""Obstacles and props in MuJoCo."""

import mujoco
import numpy as np
import pytest

from tests.support.programs import exported
from tests.support.worlds import driver_of, run, starter_with

WALL = "Obstacle wall(box = (0.1, 2, 0.5), pos = (0.55, 0, 0.1))"


def test_a_wall_stops_a_robot():
    driver = driver_of(starter_with(WALL))
    wall = driver.model.body("wall").id
    touches = []
    for _ in range(2000):  # it would go 1.2 m
        driver.step(0.3)
        touches += [each.pos[0] for each in driver.data.contact if wall in driver.model.geom_bodyid[each.geom]]
    assert (min(touches), max(touches)) == pytest.approx((0.5, 0.5), abs=0.003)
    assert 0.3 < driver.data.body("base_link").xpos[0] < 0.45


def test_the_robots_own_file_is_the_same_in_any_world():
    alone, _ = exported(starter_with(), "alone/robot.xml")
    among, _ = exported(starter_with(WALL, "Prop ball(sphere = 0.05, pos = (0, 1, 0))"), "among/robot.xml")
    assert among.read_bytes() == alone.read_bytes()


@pytest.mark.parametrize("starter", ["two_wheel", "arm"])
def test_a_prop_has_its_name_its_mass_and_its_place_at_the_keyframe(starter):
    prop = "Prop block(box = (0.02, 0.04, 0.06), pos = (0.7, 0.2, 0.3), rpy = (0, 0, 1), mass = 0.01)"
    driver = driver_of(starter_with(prop, starter=starter))
    model, data = driver.model, driver.data
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    mujoco.mj_forward(model, data)
    assert data.body("block").xpos - data.body("base_link").xpos == pytest.approx((0.7, 0.2, 0.3))
    assert data.body("block").xquat == pytest.approx((np.cos(0.5), 0, 0, np.sin(0.5)))
    assert model.body("block").mass == pytest.approx(0.01)

    run(driver, 1.5)
    assert data.body("block").xpos[2] - model.geom("floor").pos[2] < 0.031


def test_a_saved_program_has_the_same_world():
    source = starter_with(
        WALL,
        'Obstacle rock(mesh = "cube.stl", scale = (1, 2, 3), pos = (0, 1, 0), rpy = (0.1, 0.2, 0.3), friction = 0.3)',
        "Prop can(cylinder = (0.03, 0.1), pos = (-1, 0, 0), density = 500, color = (1, 0, 0), friction = 0)",
        'Prop spare(ref = "standard_80", pos = (0, -1, 0))',
    )
    saved, _ = exported(source, "saved/robot.assembly")
    before, after = driver_of(source).model, driver_of(saved).model
    for name in ("body_pos", "body_quat", "body_mass", "body_inertia", "geom_size", "geom_friction"):
        assert getattr(after, name) == pytest.approx(getattr(before, name), abs=1e-6), name
    assert [after.body(index).name for index in range(after.nbody)][-4:] == ["wall", "rock", "can", "spare"]
    assert after.body("can").mass == pytest.approx(500 * np.pi * 0.03**2 * 0.1)
