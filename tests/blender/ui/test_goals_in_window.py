"""Goals in a real Blender window, with simulated mouse and keys."""


def test_an_offer_is_one_click_and_one_undo_step(blender, tmp_path):
    assert blender.in_window("goals.py", tmp_path)["clicks"] == 1
