"""`--collision convex`."""

import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
import vhacdx
from scipy.spatial import ConvexHull

from linkwright.export import export
from linkwright.model.options import Options
from tests.support.programs import exported, program

CUP = trimesh.creation.revolve([(0, 0), (0.04, 0), (0.04, 0.09), (0.036, 0.09), (0.036, 0.005), (0, 0.005)])


def one_part(mesh):
    mesh.export("part.stl")
    return program('Component a(mesh = "part.stl", unit = "m", mass = 1, grounded = true)')


def pieces_of(source):
    path, _ = exported(source, collision="convex")
    return [trimesh.load(file) for file in sorted(path.parent.rglob("*collision*.stl"))]


def furthest_outside(pieces, points):
    heights = []
    for piece in pieces:
        planes = ConvexHull(piece.vertices).equations
        heights.append((points @ planes[:, :3].T + planes[:, 3]).max(axis=1))
    return np.min(heights, axis=0).max()


@pytest.mark.parametrize(("collision", "floor"), [("convex", 0.005), ("hull", 0.09)])
def test_a_ball_reaches_the_bottom_of_a_cup(collision, floor):
    path, _ = exported(one_part(CUP), "out/cup.xml", collision=collision)
    spec = mujoco.MjSpec.from_file(str(path))
    ball = spec.worldbody.add_body(name="ball", pos=(0.005, 0, 0.12))
    ball.add_freejoint()
    ball.add_geom(type=mujoco.mjtGeom.mjGEOM_SPHERE, size=(0.02, 0, 0), contype=0xFF, conaffinity=0xFF)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(1 / model.opt.timestep))
    assert data.body("ball").xpos[2] == pytest.approx(floor + 0.02, abs=0.003)


def test_the_pieces_hold_the_whole_surface():
    points = np.concatenate([CUP.vertices, trimesh.sample.sample_surface(CUP, 5000, seed=0)[0]])
    assert furthest_outside(pieces_of(one_part(CUP)), points) < 1e-6


def test_the_pieces_hold_the_so101s_jaw(corpus):
    jaw = trimesh.load(corpus / "so101/assets/moving_jaw_so101_v1.stl")
    assert furthest_outside(pieces_of(one_part(jaw)), jaw.vertices) < 1e-6


def test_a_convex_solid_stays_one_piece():
    can = trimesh.creation.cylinder(0.03, 0.1)
    (piece,) = pieces_of(one_part(can))
    assert piece.volume == pytest.approx(can.volume, rel=1e-5)


def test_another_process_writes_the_same_bytes():
    source = one_part(CUP)
    exported(source, "here/robot.urdf", collision="convex")
    arguments = ["export", source, "--out", "there/robot.urdf", "--collision", "convex"]
    subprocess.run([sys.executable, "-m", "linkwright", *arguments], check=True, capture_output=True)
    here, there = ([file.read_bytes() for file in sorted(Path(name).rglob("*.stl"))] for name in ("here", "there"))
    assert here == there and len(here) > 2


def test_a_mesh_is_decomposed_once_and_that_is_most_of_the_progress(monkeypatch):
    source = one_part(CUP)
    exported(source, collision="convex")
    monkeypatch.setattr(vhacdx, "compute_vhacd", None)
    shares = []
    export(source, Path("again/robot.xml").absolute(), options=Options(collision="convex"), progress=shares.append)
    assert shares == sorted(shares) and 0.9 < min(share for share in shares if share > 0.5) < shares[-1] == 1
