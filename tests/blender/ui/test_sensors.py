"""Sensors of one's own meshes, and the overlay of what they take in."""

import math

import numpy as np
import pytest

from linkwright.compiler.design import compile_design
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.model.part_kinds import SENSOR_KINDS
from linkwright.pipeline.loading import read_design
from tests.support.operators import ops, select
from tests.support.programs import cube, program
from tests.support.scenes import add_mesh, box, export_scene

pytestmark = pytest.mark.usefixtures("scene")


def test_make_part_and_edit_figures_take_every_kind():
    for number, kind in enumerate(SENSOR_KINDS):
        select(add_mesh(f"own_{number}", box((0.02, 0.02, 0.02), (0.1 * number, 0, 0)), mass=0.1))
        ops.make_part(kind=kind)
        ops.edit_figures(topic=f"/own/{kind}/out", pixels=(32, 24))
    sensors = export_scene()[1]["sensors"]
    assert [(each["kind"], each["topic"]) for each in sensors] == [(kind, f"/own/{kind}/out") for kind in SENSOR_KINDS]


@pytest.mark.parametrize(
    ("kind", "ref", "bearing", "elevation"),
    [
        ("Lidar", "lidar_270", 135, 0),
        ("Lidar", "lidar_16_channel", 180, 15),
        ("Depth_camera", "depth_camera", math.degrees(0.75), math.degrees(math.atan(0.75 * math.sin(0.75)))),
    ],
)
def test_the_overlay_spans_the_field_of_view(kind, ref, bearing, elevation):
    from linkwright.blender.ui.sensor_lines import sensor_lines

    source = program(
        cube("a", "grounded = true"), f'{kind} s(ref = "{ref}", pos = (1, 2, 3), rpy = (0, 0, 1), parent = @a)'
    )
    design = compile_design(read_design(source, DEFAULT_OPTIONS), DEFAULT_OPTIONS)
    frame = design.robot.home["s_frame"]
    rays = (sensor_lines(design) - frame[:3, 3]) @ frame[:3, :3]
    x, y, z = rays[np.linalg.norm(rays, axis=1) > 1e-6].T
    assert np.degrees(np.abs(np.arctan2(y, x)).max()) == pytest.approx(bearing, abs=0.01)
    assert np.degrees(np.arctan2(z, np.hypot(x, y)).max()) == pytest.approx(elevation, abs=0.01)
