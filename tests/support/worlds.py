"""A starter among obstacles and props."""

from pathlib import Path

import manifold3d
import mujoco
import numpy as np
import trimesh

from linkwright.runtime.linkwright_runtime.mujoco_driver import Driver
from tests.support.programs import STARTERS, exported, program

TASK_STEPS = ("Move", "Arc", "Spin", "Strafe", "Pose", "Check")


GROUND = -0.06  # in the frame of the two_wheel starter


def block(size, corner):
    return manifold3d.Manifold.cube(size).translate(corner)


def as_trimesh(solid):
    mesh = solid.to_mesh()
    return trimesh.Trimesh(mesh.vert_properties[:, :3], mesh.tri_verts)


def room_with_doorway():
    """It is 2 m square inside. The doorway, in the wall at +x, is 0.5 m wide and 0.4 m high."""
    walls = block((2.2, 2.2, 1), (-1.1, -1.1, 0)) - block((2, 2, 2), (-1, -1, -0.5))
    return as_trimesh(walls - block((1, 0.5, 0.5), (0.5, -0.25, -0.1)))


def stairs():
    """Five steps along +x, each 0.25 m deep and 0.1 m high."""
    steps = [block((1.25 - 0.25 * index, 1, 0.1 * (index + 1)), (0.25 * index, -0.5, 0)) for index in range(5)]
    return as_trimesh(manifold3d.Manifold.batch_boolean(steps, manifold3d.OpType.Add))


def bowl():
    """Its radius is 0.1 m outside and 0.095 m inside, about the middle of its rim. Its foot is at z = -0.097."""
    outside = manifold3d.Manifold.sphere(0.1, 24).trim_by_plane((0, 0, -1), 0).trim_by_plane((0, 0, 1), -0.097)
    return as_trimesh(outside - manifold3d.Manifold.sphere(0.095, 24))


def terrain(height_at, cells=24, half_width=1.5):
    """An open surface."""
    x, y = np.meshgrid(*[np.linspace(-half_width, half_width, cells + 1)] * 2)
    a = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).ravel()
    b, c, d = a + 1, a + cells + 2, a + cells + 1
    return trimesh.Trimesh(np.c_[x.ravel(), y.ravel(), height_at(x, y).ravel()], np.r_[np.c_[a, b, c], np.c_[a, c, d]])


def single_face(x, faces_robot):
    """An upright wall across the robot's way."""
    wall = trimesh.Trimesh([(x, -1, -0.1), (x, 1, -0.1), (x, 1, 0.5), (x, -1, 0.5)], [(0, 1, 2), (0, 2, 3)])
    if faces_robot:
        wall.invert()
    return wall


def stated(kind, name, mesh, more=""):
    mesh.export(f"{name}.stl")
    return f'{kind} {name}(mesh = "{name}.stl", unit = "m", {more})'


def starter_with(*lines, starter="two_wheel"):
    """The starter's program without its task, and then the lines."""
    own = [line for line in STARTERS[starter].read_text().splitlines() if not line.lstrip().startswith(TASK_STEPS)]
    return program(*own, *lines)


def driver_of(source):
    out, _ = exported(source, "out/robot.xml")
    return Driver(out.with_name("robot-scene.xml"))


def run(driver, seconds, *twist):
    for _ in range(round(seconds / driver.model.opt.timestep)):
        driver.step(*twist)
    mujoco.mj_forward(driver.model, driver.data)


def hopper_on_a_landing():
    """An imported ball whose body is at z = 2, and whose keyframe has it turned, 0.3 m above the landing's middle."""
    Path("hopper.xml").write_text(
        """<mujoco><worldbody><body name="hopper" pos="0 0 2"><freejoint/><geom size="0.1"/></body></worldbody>
        <keyframe><key name="home" qpos="0.5 0 0.1 0.8 0 0 0.6"/></keyframe></mujoco>"""
    )
    saved, _ = exported("hopper.xml", "saved/hopper.assembly")
    saved.write_text(saved.read_text() + "\nObstacle landing(box = (1, 1, 0.4), pos = (0, 0, -0.3))")
    return saved
