"""A clash in the Checks panel."""

from unittest.mock import MagicMock

import bpy
import pytest

from linkwright.blender.ui import checks
from tests.support.operators import checked, ops

pytestmark = pytest.mark.usefixtures("scene")


def test_the_button_of_a_clash_selects_both_parts(monkeypatch):
    ops.add_starter()
    bpy.data.objects["battery"].scale = (4, 4, 1)
    bpy.context.view_layer.update()
    finding = next(each for each in checked().report["findings"] if each["rule"] == "clearance.clash")
    names = {finding["subject"], finding["other"]}
    assert "battery" in names

    monkeypatch.setattr(checks, "wrapped_label", lambda *_: None)
    monkeypatch.setattr(checks.live.state_of(bpy.context.scene), "report", {"findings": [finding]})
    layout = MagicMock()
    checks.draw_findings(layout, bpy.context)
    button = layout.box().column().row().operator.return_value
    bpy.data.objects[finding["other"]].hide_set(True)
    ops.show(uid=button.uid, other_uid=button.other_uid)
    assert {obj.name for obj in bpy.context.selected_objects} == names
