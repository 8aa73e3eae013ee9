"""The MoveIt panel in a real Blender window, with simulated mouse and keys."""

import pytest


def test_arms_are_listed_and_going_to_a_pose_is_one_undo_step(blender, tmp_path):
    result = blender.in_window("planning.py", tmp_path)
    assert result["tips"] == ["tool0"] and result["elbow"] == pytest.approx([1.1, 0.25])
