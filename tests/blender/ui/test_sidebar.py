"""What the sidebar shows for each kind of scene, starting from Blender's startup file."""

from unittest.mock import MagicMock

import bpy
import pytest

from linkwright.blender import ui
from linkwright.blender.ui import live
from linkwright.blender.ui.checks import draw_verdict
from linkwright.blender.ui.import_panel import LINKWRIGHT_PT_import
from tests.support.operators import checked, ops, select
from tests.support.programs import STARTERS, exported
from tests.support.scenes import add_mesh
from tests.support.urdfs import inertial, joint, link, urdf_file


@pytest.fixture(autouse=True)
def startup_file(scene):
    bpy.ops.wm.read_homefile(use_factory_startup=True)


def open_panels():
    """From the top, but for Selected and those that start closed."""
    if bpy.context.scene.linkwright.format:
        checked()
    panels = [each for each in ui._classes() if issubclass(each, bpy.types.Panel) and each.poll(bpy.context)]
    labels = [panel.bl_label for panel in panels if "DEFAULT_CLOSED" not in getattr(panel, "bl_options", ())]
    return [label for label in labels if label != "Selected"]


def verdict():
    checked()
    layout = MagicMock()
    draw_verdict(layout, bpy.context.scene)
    return layout.row().popover.call_args.kwargs["text"]


def test_a_new_file_offers_only_the_ways_to_start():
    assert open_panels() == ["Start", "Parts"]
    add_mesh("lever")
    assert open_panels() == ["Start", "From CAD", "Parts"]


def test_a_robot_of_library_parts_gets_no_import_or_cad_tools_and_deleting_it_brings_the_start_back():
    ops.add_starter(name="arm")
    assert open_panels() == ["Drive and Export", "Drive Joints", "Parts", "Checks"]
    bpy.data.batch_remove(list(bpy.data.objects))
    assert open_panels()[0] == "Start"


def test_an_imported_robot_gets_its_panel_and_no_cad_tools(tmp_path):
    exported(STARTERS["two_wheel"], tmp_path / "robot.urdf")
    ops.import_robot(filepath=str(tmp_path / "robot.urdf"))
    assert open_panels() == ["Drive and Export", "Imported Robot", "Drive Joints", "Parts", "Checks"]


def test_an_imported_arm_can_be_fixed_to_the_world():
    limit = '<limit lower="-1" upper="1" effort="1" velocity="1"/>'
    source = urdf_file(link("a", inertial()), link("b", inertial()), joint("j", "revolute", "a", "b", limit))
    ops.import_robot(filepath=str(source))
    assert checked().design.robot.floating
    panel = MagicMock()
    LINKWRIGHT_PT_import.draw(panel, bpy.context)
    setattr(*panel.layout.prop.call_args.args, False)
    assert not checked().design.robot.floating


def test_the_verdict_counts_the_findings():
    ops.add_part(ref="round_base")
    severities = [finding["severity"] for finding in checked().report["findings"]]
    assert verdict() == f"{severities.count('error')} errors, 1 warning"
    bpy.data.batch_remove(list(bpy.data.objects))
    assert verdict() == "1 error"  # there is no robot
    ops.add_starter()
    assert verdict() == "No problems found"


def test_a_findings_button_takes_the_finding_away_at_once():
    ops.add_starter()
    assert checked().report["findings"]
    ops.leave_out(uid=bpy.data.objects["Cube"].session_uid)
    assert not live.state_of(bpy.context.scene).report["findings"]


def test_the_default_cube_does_not_hide_a_new_robot_but_other_meshes_keep_their_look():
    table = add_mesh("table", location=(3, 0, 0))
    select(table)
    ops.add_starter()
    assert (bpy.data.objects["Cube"].display_type, table.display_type) == ("WIRE", "TEXTURED")
