"""Obstacles and props in MuJoCo."""

from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from lxml import etree

from linkwright.commands.summary import describe
from linkwright.drive import drive
from linkwright.export import check
from linkwright.targets.mjcf import world_bodies
from tests.support import worlds
from tests.support.programs import errors, exported, findings
from tests.support.worlds import GROUND, driver_of, run, starter_with, stated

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


def test_an_imported_robot_is_at_its_keyframe_in_its_world():
    Path("hopper.xml").write_text(
        """<mujoco><worldbody><body name="hopper" pos="0 0 2"><freejoint/>
        <geom size="0.1" contype="4" conaffinity="8"/></body></worldbody>
        <keyframe><key name="home" qpos="0.5 0 0.1 1 0 0 0"/></keyframe></mujoco>"""
    )
    saved, _ = exported("hopper.xml", "saved/hopper.assembly")
    saved.write_text(saved.read_text() + "\nObstacle landing(box = (1, 1, 0.4), pos = (0, 0, -0.3))")
    out, _ = exported(saved, "out/robot.xml")
    model = mujoco.MjModel.from_xml_path(str(out.with_name("robot-scene.xml")))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    mujoco.mj_step(model, data, 250)
    assert data.body("landing").xpos - data.body("hopper").xpos == pytest.approx((0, 0, -0.3), abs=0.001)
    assert model.geom("floor").pos[2] == pytest.approx(-0.4)


@pytest.mark.parametrize(("quat", "up"), [("1 0 0 0", 1), ("0 1 0 0", -1)])
def test_the_rules_and_gazebo_have_the_floor_of_an_imported_robot(quat, up):
    Path("drone.xml").write_text(
        f"""<mujoco><worldbody><body name="drone" pos="0 0 1" quat="{quat}"><freejoint/>
        <geom size="0.1"/></body></worldbody></mujoco>"""
    )
    saved, _ = exported("drone.xml", "saved/drone.assembly")
    heights = {"Obstacle table": -0.5, "Obstacle buried": -1.2, "Prop held": -0.8, "Prop sunk": -1}
    lines = [f"{each}(box = (0.1, 0.1, 0.1), pos = (1, 0, {up * z}))" for each, z in heights.items()]
    saved.write_text("\n".join([saved.read_text(), *lines]))
    out, report = exported(saved, "out/robot.xml")
    said = {each["subject"]: each["message"] for each in report["findings"] if each["rule"].startswith("world.")}
    assert set(said) == {"buried", "sunk"} and "50 mm into the floor" in said["sunk"]

    model = mujoco.MjModel.from_xml_path(str(out.with_name("robot-scene.xml")))
    assert model.body("table").pos[2] - model.geom("floor").pos[2] == pytest.approx(0.5)
    world = etree.parse(exported(saved, "out/robot.sdf")[0].with_name("robot-world.sdf"))
    assert world.find(".//collision[@name='floor_collision']/pose") is None
    for name, height in (("table", 0.5), ("drone", 1)):
        assert float(world.findtext(f".//model[@name='{name}']/pose").split()[2]) == pytest.approx(height)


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


# Shapes


def pitted_slab():
    return worlds.as_trimesh(worlds.block((2, 2, 0.1), (-1, -1, 0)) - worlds.block((0.3, 0.2, 1), (0.2, 0.1, 0.01)))


def hollow_box():
    return worlds.as_trimesh(worlds.block((1, 1, 1), (0, 0, 0)) - worlds.block((0.9, 0.9, 0.9), (0.05, 0.05, 0.05)))


def notched_ramp():
    ramp = worlds.block((1, 1, 0.2), (0, 0, 0)).trim_by_plane((0.2, 0, -1), 0)
    return worlds.as_trimesh(ramp - worlds.block((2, 0.2, 1), (-0.5, 0.4, 0.1)))


@pytest.mark.parametrize(
    "make", [worlds.room_with_doorway, worlds.stairs, worlds.bowl, pitted_slab, hollow_box, notched_ramp]
)
def test_a_solid_collides_where_it_is_drawn(make):
    """MuJoCo casts each ray at the drawn triangles, and at the collision geoms."""
    mesh = make()
    points, faces = trimesh.sample.sample_surface(mesh, 300, seed=1)
    starts = points + 0.003 * mesh.face_normals[faces]
    if make in (worlds.stairs, hollow_box):
        mesh.invert()  # as a mirrored mesh often is
    driver = driver_of(starter_with(stated("Obstacle", "thing", mesh, "pos = (5, 0, 1)")))
    directions = trimesh.unitize(np.random.default_rng(0).normal(size=starts.shape))

    def distance(start, direction, group):
        groups = (np.arange(6) == group).astype(np.uint8)
        origin = driver.data.body("thing").xpos + start
        return mujoco.mj_ray(driver.model, driver.data, origin, direction, groups, 1, -1, np.zeros(1, np.int32))

    drawn, solid = ([distance(*ray, group) for ray in zip(starts, directions, strict=True)] for group in (1, 3))
    assert np.count_nonzero(np.array(drawn) > 0) > 100
    assert solid == pytest.approx(drawn, abs=5e-4)


def test_a_robot_leaves_a_room_by_its_doorway():
    driver = driver_of(starter_with(stated("Obstacle", "room", worlds.room_with_doorway(), f"pos = (0, 0, {GROUND})")))
    run(driver, 4, 0.4)
    assert driver.data.body("base_link").xpos[0] > 1.4


@pytest.mark.parametrize("faces_robot", [True, False])
def test_a_wall_of_one_face_stops_a_robot_from_either_side(faces_robot):
    driver = driver_of(starter_with(stated("Obstacle", "wall", worlds.single_face(0.5, faces_robot))))
    run(driver, 3, 0.6)
    assert 0.3 < driver.data.body("base_link").xpos[0] < 0.45


def test_a_table_with_a_missing_face_is_no_lower_than_it_looks():
    top = trimesh.creation.box((0.5, 0.5, 0.01))
    top.update_faces(top.face_normals[:, 0] < 0.5)
    driver = driver_of(starter_with(stated("Obstacle", "top", top, "pos = (2, 0, 0.5)")))
    below = driver.data.body("top").xpos - (0.1, 0, 0.1)
    solid = (np.arange(6) == 3).astype(np.uint8)
    gap = mujoco.mj_ray(driver.model, driver.data, below, np.array([0, 0, 1.0]), solid, 1, -1, np.zeros(1, np.int32))
    assert gap == pytest.approx(0.095, abs=0.0011)


def test_a_mesh_with_no_area_is_refused():
    line = trimesh.Trimesh([(1, 0, 0), (2, 0, 0), (3, 0, 0)], [(0, 1, 2)])
    assert "'line' has no shape" in errors(starter_with(stated("Obstacle", "line", line)), "mjcf")["world.has_shape"]


def test_a_block_rests_on_each_stair():
    blocks = [f"Prop b{n}(box = (0.04, 0.04, 0.04), pos = ({1.125 + 0.25 * n}, 0, {0.2 + 0.1 * n}))" for n in range(5)]
    driver = driver_of(starter_with(stated("Obstacle", "stairs", worlds.stairs(), f"pos = (1, 0, {GROUND})"), *blocks))
    run(driver, 1)
    heights = [driver.data.body(f"b{n}").xpos[2] for n in range(5)]
    assert heights == pytest.approx([0.12, 0.22, 0.32, 0.42, 0.52], abs=0.001)


def test_a_robot_follows_terrain_into_a_dip():
    def height_at(x, y):
        return -0.05 * np.sin(np.pi * np.clip(x - 0.25, 0, 1.25) / 1.25) ** 2

    driver = driver_of(starter_with(stated("Obstacle", "ground", worlds.terrain(height_at), f"pos = (0, 0, {GROUND})")))
    wheel = driver.data.body("wheel_l")
    track = []
    while wheel.xpos[0] < 1.2 and driver.data.time < 6:
        run(driver, 0.1, 0.3)
        track.append(wheel.xpos.copy())
    x, y, z = np.transpose(track)
    assert x[-1] > 1.2
    assert z - 0.04 == pytest.approx(height_at(x, y), abs=0.002)


def test_a_bowl_holds_a_ball_and_is_pushed_along_with_it():
    bowl = stated("Prop", "bowl", worlds.bowl(), f"pos = (0.4, 0, {GROUND + 0.097}), mass = 0.1, friction = 0.2")
    driver = driver_of(starter_with(bowl, "Prop ball(sphere = 0.02, pos = (0.4, 0, 0.05), mass = 0.01)"))
    ball, bowl = driver.data.body("ball"), driver.data.body("bowl")
    run(driver, 0.7)
    assert ball.xpos[2] - bowl.xpos[2] == pytest.approx(-0.075, abs=0.002)
    run(driver, 2.5, 0.15)
    assert bowl.xpos[0] > 0.5
    assert np.linalg.norm(ball.xpos - bowl.xpos) < 0.077


def test_a_world_of_too_many_pieces_is_refused_for_mujoco_only(monkeypatch):
    monkeypatch.setattr(world_bodies, "MAX_PIECES", 100)
    source = starter_with(stated("Obstacle", "hills", worlds.terrain(lambda x, y: x * x * y), "pos = (5, 0, 0)"))
    assert "Decimate" in errors(source, "mjcf")["world.size"]
    assert not errors(source, "sdf")


# Friction


def slab(friction):
    return f"Obstacle slab(box = (6, 6, 0.1), pos = (0, 0, {GROUND - 0.05}), friction = {friction})"


def test_a_caster_rolls_freely_on_a_grippy_obstacle():
    driver = driver_of(starter_with(slab(0.8)))
    run(driver, 0.5)
    frictions = sorted(contact.friction[0] for contact in driver.data.contact)
    assert frictions == pytest.approx([0, 0.8, 0.8], abs=1e-4)


@pytest.mark.parametrize(("of_slope", "of_block"), [(0.2, 0.9), (0.9, 0.2), (0.2, None)])
def test_the_lower_friction_holds(of_slope, of_block):
    tilt = 0.4
    place = 0.06 * np.array([np.sin(tilt), 0, np.cos(tilt)]) + (0, 3, 1)
    friction = f"friction = {of_block}" if of_block else ""
    driver = driver_of(
        starter_with(
            f"Obstacle slope(box = (3, 1, 0.1), pos = (0, 3, 1), rpy = (0, {tilt}, 0), friction = {of_slope})",
            f"Prop block(box = (0.1, 0.1, 0.02), pos = {tuple(place.tolist())}, rpy = (0, {tilt}, 0), {friction})",
        )
    )
    start = driver.data.body("block").xpos.copy()
    run(driver, 1)
    slid = np.linalg.norm(driver.data.body("block").xpos - start)
    assert slid == pytest.approx(9.81 * (np.sin(tilt) - 0.2 * np.cos(tilt)) / 2, rel=0.03)


# What a step says


def test_a_step_says_what_the_robot_hit():
    report = drive(starter_with(WALL, "Move(distance = 0.1, speed = 0.3)", "Move(distance = 1, speed = 0.5)"))
    clear, blocked = report["trial"]["steps"]
    assert "obstruction" not in clear
    assert blocked["obstruction"]["position_m"][0] == pytest.approx(0.5, abs=0.003)
    assert "Step 2, a Move, failed: 'base_link' hit 'wall' after 0." in findings(report)["task.followed"]
    assert not report["trial"]["passed"]
    assert "FAILED: 'base_link' hit 'wall'" in describe("drive", report)


def test_a_step_that_ends_against_a_wall_is_warned_of():
    report = drive(starter_with(WALL, "Move(distance = 0.42, speed = 0.3)"))
    assert report["trial"]["steps"][0]["followed"]
    assert "hit 'wall'" in findings(report)["world.collision"]


def test_a_step_says_where_the_robot_stuck():
    ramp = f"Obstacle ramp(box = (2, 1, 0.02), pos = (0.3, 0, {GROUND - 0.01}), rpy = (0, -0.2, 0), friction = 0.05)"
    report = drive(starter_with(ramp, "Move(distance = 1.2, speed = 0.3)"))
    assert "stuck or slid on 'ramp'" in findings(report)["task.followed"]
    assert 0.2 < report["trial"]["steps"][0]["obstruction"]["position_m"][0] < 0.6


def test_a_pose_says_what_the_arm_hit():
    post = "Obstacle post(box = (0.4, 0.02, 0.6), pos = (0.27, 0.08, 0.3))"
    report = drive(starter_with(post, "Pose(joint = @pan, value = 1.2)", starter="arm"))
    assert "hit 'post'" in findings(report)["task.followed"]


# Rules


@pytest.mark.parametrize(
    ("lines", "rule", "words"),
    [
        (["Obstacle post(cylinder = (0.01, 2))"], "world.starts_clear", "inside 'post', with 'base_link'"),
        (["Obstacle room(box = (4, 4, 2), pos = (0, 0, 0.94))"], "world.starts_clear", "delete its ceiling"),
        (["Prop b(box = (0.1, 0.1, 0.1), pos = (1, 0, -0.06))"], "world.starts_clear", "50 mm into the floor"),
        ([WALL, "Prop b(sphere = 0.02, pos = (0.55, 0, 0.1))"], "world.starts_clear", "'b' starts inside 'wall'"),
        ([f"Prop {n}(box = (0.1, 0.1, 0.1), pos = (1, 0, 1))" for n in "ab"], "world.starts_clear", "inside 'b'"),
        (["Obstacle ice(box = (1, 1, 0.02), pos = (2, 0, -0.07))"], "world.above_floor", "the floor hides it"),
        (["Prop floor(sphere = 0.1, pos = (1, 0, 1))"], "world.name_free", "Rename the Prop"),
    ],
)
def test_a_misplaced_object_is_reported(lines, rule, words):
    assert words in findings(check(starter_with(*lines), "mjcf"))[rule]


def test_a_room_without_a_ceiling_is_not_told_to_lose_it():
    room = trimesh.creation.box((4, 4, 2))
    room.update_faces(room.face_normals[:, 2] < 0.5)
    report = check(starter_with(stated("Obstacle", "room", room, f"pos = (0, 0, {GROUND + 1.02})")), "mjcf")
    assert findings(report)["world.starts_clear"].strip().endswith("Move one of them.")


def test_things_that_only_touch_are_not_reported():
    source = starter_with(
        slab(1),
        stated("Obstacle", "room", worlds.room_with_doorway(), f"pos = (0, 0, {GROUND})"),
        stated("Prop", "bowl", worlds.bowl(), f"pos = (0.6, 0, {GROUND + 0.097})"),
        f"Prop ball(sphere = 0.02, pos = (0.6, 0, {GROUND + 0.023}))",
        f"Prop lower(box = (0.1, 0.1, 0.1), pos = (0, 0.95, {GROUND + 0.05}))",
        f"Prop upper(box = (0.1, 0.1, 0.1), pos = (0, 0.95, {GROUND + 0.15}))",
    )
    assert set(findings(check(source, "mjcf"))) == {"mass.density_stated"}
