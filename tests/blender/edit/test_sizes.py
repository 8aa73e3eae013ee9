"""Scaling a part moves its connectors, and leaves the parts on it their size."""

import bpy
import pytest
from numpy.testing import assert_allclose

from tests.support.operators import checked, ops
from tests.support.programs import findings
from tests.support.scenes import export_scene, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")
ON_THE_CHASSIS = ("wheel_fl", "motor_rr", "lidar", "battery")


def sizes():
    bpy.context.view_layer.update()
    return [bpy.data.objects[name].dimensions[:] for name in ON_THE_CHASSIS]


def widen(factor):
    chassis = bpy.data.objects["chassis"]
    bpy.context.view_layer.update()
    chassis.dimensions.y *= factor


def test_a_widened_chassis_moves_its_mounts_and_its_parts_keep_their_size():
    ops.add_starter(name="skid_steer")
    original = export_scene()[0]
    original_inertias = [original.inertia(name) for name in ON_THE_CHASSIS]
    original_sizes = sizes()
    for width in (1.2, 1.44):
        widen(1.2)
        urdf, report = export_scene()
        assert report["drive"]["track_m"] == pytest.approx(2 * (0.1 * width + 0.02)) and not report["findings"]
        assert_allclose([urdf.inertia(name) for name in ON_THE_CHASSIS], original_inertias, rtol=1e-5, atol=1e-10)
        checked()
        assert_allclose(sizes(), original_sizes, rtol=1e-5)
        assert shown(bpy.data.objects["wheel_fl"])[1, 3] == pytest.approx(0.1 * width + 0.02)
        reopen()


def test_a_longer_link_leaves_the_rest_of_an_arm_its_size():
    ops.add_starter(name="arm")
    before = export_scene()[0].inertia("forearm")
    bpy.data.objects["upper_arm"].scale.z = 1.5
    checked()
    assert_allclose(export_scene()[0].inertia("forearm"), before, rtol=1e-4, atol=1e-9)


def test_a_scene_that_was_saved_stretched_stays_so_with_a_warning_until_it_is_restored():
    ops.add_starter(name="skid_steer")
    original_sizes = sizes()
    for obj in bpy.data.objects:
        obj.linkwright.property_unset("keeps_size")
    widen(1.2)
    report = checked().report
    assert report["drive"]["track_m"] == pytest.approx(0.288) and "'wheel_fl'" in findings(report)["assembly.stretched"]
    ops.restore_sizes()
    report = checked().report
    assert report["drive"]["track_m"] == pytest.approx(0.28) and not report["findings"]
    assert_allclose(sizes(), original_sizes, rtol=1e-5)
