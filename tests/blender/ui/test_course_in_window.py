"""Obstacles and props in a real Blender window, with simulated mouse and keys."""


def test_a_course_is_laid_out_from_the_menu_and_its_prop_is_pushed(blender, tmp_path):
    result = blender.in_window("course.py", tmp_path)
    assert {f"Test Drive: {name}" for name in ("rough_ground", "doorway", "ramp")} <= set(result["shown"])
    assert result["crate_x"] > 0.6  # it stood at 0.5, and the robot's middle drove to 0.6
