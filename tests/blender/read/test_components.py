"""What a scene's objects mean: components, bodies and what is left out."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from linkwright.model.errors import InputError
from linkwright.model.format import SCENE_FORMAT
from tests.support.programs import STARTERS, command, exported, findings, omissions
from tests.support.readers import Urdf
from tests.support.scenes import (
    add_component,
    add_instance,
    add_mesh,
    add_object,
    export_scene,
)

pytestmark = pytest.mark.usefixtures("scene")


def test_a_body_belongs_to_the_nearest_component_above_it():
    holder = add_object("holder", parent=add_component("a"), location=(2, 0, 0))
    add_mesh("body", parent=holder)
    add_mesh("loose", scale=(2, 1, 1))
    urdf, report = export_scene()
    assert (urdf.mass("a"), urdf.mass("base_link"), urdf.centre("a")[0]) == (2000, 2000, 1)
    assert report["files"] == ["robot-base.stl", "robot-a.stl", "robot.urdf"]


def test_what_is_left_out_is_listed(scene):
    add_component("a")
    add_mesh("unrendered", hide_render=True)
    add_mesh("shell", parent=bpy.data.objects["a"], hide_render=True, body_role="collision", scale=(2, 2, 2))
    shelf = bpy.data.collections.new("shelf")
    scene.collection.children.link(shelf)
    add_mesh("shelved", collection=shelf)
    bpy.context.view_layer.layer_collection.children["shelf"].exclude = True
    urdf, report = export_scene()
    assert {subject for subject, _ in omissions(report)} == {"unrendered", "shelved"}
    assert (urdf.mass("base_link"), urdf.mass("a"), len(urdf.links["a"].collisions)) == (1e-6, 1000, 2)
    add_instance("copy", shelf)
    urdf, report = export_scene()
    assert urdf.mass("copy") == 1000 and ("shelved", "the object") not in omissions(report)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda obj: setattr(obj, "scale", (1, 0, 1)), "'a' has a scale of zero"),
        (lambda obj: obj.data.vertices.foreach_set("co", [np.nan] * 24), "A vertex of 'a'"),
        (lambda obj: setattr(bpy.context.scene.linkwright, "format", SCENE_FORMAT + 1), "Update it"),
        (lambda obj: bpy.data.objects.remove(obj), "nothing to export"),
    ],
)
def test_a_scene_that_cannot_be_read(spoil, message):
    spoil(add_component("a"))
    with pytest.raises(InputError, match=message):
        export_scene()


def test_a_mesh_under_a_frame_survives_saving_as_a_program():
    add_mesh("cube", parent=add_object("tool", role="FRAME", grounded=True), mass=1)
    assert Urdf(exported(exported(None, "p/robot.assembly")[0])[0]).mass("tool") == 1


def test_a_typed_centre_of_mass_is_a_true_length_and_belongs_on_a_component():
    add_component("a", scale=(0.1,) * 3, use_com=True, com=(0.02, 0, 0))
    add_mesh("body", collision="box")
    urdf, report = export_scene()
    assert urdf.centre("a")[0] == pytest.approx(0.02) and "'body'" in findings(report)["mass.stated_on_a_body"]


def test_the_bodies_of_a_component_that_is_disabled_in_renders_stay_on_its_link():
    add_mesh("body", parent=add_component("a", hide_render=True), scale=(2, 1, 1))
    urdf, _ = export_scene()
    assert (urdf.mass("a"), urdf.mass("base_link")) == (2000, 1e-6)


def test_a_component_whose_mesh_has_no_faces_is_named(scene):
    add_component("base")
    add_component("ghost").data.clear_geometry()
    assert "'ghost' has no faces" in findings(exported(None)[1])["assembly.empty_mesh"]


def test_an_edited_or_scaled_part_exports_as_it_is_shown():
    bpy.ops.linkwright.add_starter()
    for vertex in bpy.data.objects["wheel_l"].data.vertices:
        vertex.co *= 1.5
    assert export_scene()[1]["drive"]["wheel_radius_m"] == 0.06
    bpy.data.objects["chassis"].scale = (2, 2, 2)
    assert export_scene()[1]["drive"]["track_m"] == 2 * (2 * 0.1 + 0.02)  # the mounts move; the shafts stay 20 mm long


def test_a_mesh_parented_to_a_library_part_weighs_on_top_of_it():
    bpy.ops.linkwright.add_starter(name="tracked")
    before = export_scene()[1]
    add_mesh("payload", parent=bpy.data.objects["chassis"], scale=(0.1,) * 3, location=(0, 0, 0.1), density=7850)
    for source in (None, exported(None, "p/robot.assembly")[0]):
        report = exported(source)[1]
        assert report["mass_kg"] == pytest.approx(before["mass_kg"] + 7.85)
        height = (before["mass_kg"] * before["centre_of_mass_m"][2] + 0.785) / report["mass_kg"]
        assert report["centre_of_mass_m"][2] == pytest.approx(height, abs=1e-5)


def test_a_file_that_is_no_blend_is_refused(capfd):
    good = exported(STARTERS["two_wheel"], "good.blend")[0].read_bytes()
    for data in (b"hello", good[:2000]):
        Path("bad.blend").write_bytes(data)
        status, _, err = command(capfd, "check", "bad.blend")
        assert status == 2 and "bad.blend" in err and "Traceback" not in err
