"""A part's parameters in a real Blender window, with simulated mouse and keys."""

import json

from numpy.testing import assert_allclose


def test_a_rover_is_sized_in_the_sidebar_and_with_a_handle(blender, tmp_path):
    result = blender.in_window("sizes.py", tmp_path)
    assert result["clicks"] <= 7 and result["numbers"] == 3
    drive = json.loads((tmp_path / "robot.compile.json").read_text())["drive"]
    # Each wheel is a quarter of its diameter wide, and starts 8 mm outside the plate.
    assert_allclose([drive["wheel_radius_m"], drive["track_m"]], [0.075, 0.32 + 2 * 0.008 + 0.15 / 4], atol=1e-6)
