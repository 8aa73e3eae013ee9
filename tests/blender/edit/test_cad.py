"""Importing a STEP file into a scene, and reloading it after the design has changed."""

import math

import bpy
import numpy as np
import pytest

from linkwright.blender.read.reader import read_scene
from linkwright.export import check
from tests.support.operators import ops, select
from tests.support.programs import findings
from tests.support.scenes import add_joint, export_scene, reopen, shown, shown_points
from tests.support.step_files import Block, Product, Use, write_step

NUT = Product("nut", [Block((4, 4, 4))], density=8)


def bar(name, length, *bores):
    return Product(name, [Block((length + 20, 20, 10), (-10, -10, 0), [(x, 0, 3) for x in bores])], density=2)


def bar_kg(length, bore_count):
    return ((length + 20) * 20 - bore_count * math.pi * 9) * 10 * 2e-6


def arm(upper=100, elbow=None, base="base", nuts=(20, 40, 60), more=(), turn=0.0):
    """Three bars, each above the last. The shoulder is at x = 0, and the elbow at the end of the upper arm."""
    elbow = upper if elbow is None else elbow
    upper_arm = Product("upper arm", uses=[Use(bar("upper", upper, 0, upper)), *(Use(NUT, (x, 0, 10)) for x in nuts)])
    fore = Use(bar("fore", 50, 0), (elbow, 0, 20), turn)
    return Product("arm", uses=[Use(bar(base, 30, 0)), Use(upper_arm, (0, 0, 10)), fore, *more])


def named(name):
    return bpy.data.objects[name]


def reloaded(capfd, top, **keywords):
    """What the operator reports."""
    write_step("arm.step", top)
    capfd.readouterr()
    assert ops.reload_cad(**keywords) == {"FINISHED"}
    return capfd.readouterr().out


@pytest.fixture(scope="module")
def jointed_file(tmp_path_factory):
    return tmp_path_factory.mktemp("cad") / "arm.blend"


@pytest.fixture
def jointed(scene, jointed_file):
    """The arm after a user has grouped, jointed, weighed, renamed and posed it. Its STEP file is to be beside it."""
    if not jointed_file.exists():
        ops.import_cad(filepath=str(write_step(jointed_file.with_suffix(".step"), arm())))
        named("base").linkwright.grounded = True
        select(*named("upper arm").children)
        ops.group_link(name="humerus")
        link = named("humerus")
        link.linkwright.mass = 0.5
        bpy.data.objects.remove(named("nut_3"))
        named("fore").name = "forearm"
        add_joint("shoulder", named("base"), link, location=(0, 0, 0.01))
        elbow = add_joint("elbow", link, named("forearm"), location=(0.1, 0, 0.02))
        elbow.use_limits[0] = True
        elbow.upper[0] = 1.25
        named("shoulder").linkwright.joint.values[0] = math.pi / 2
        elbow.values[0] = 0.5
        bpy.ops.wm.save_as_mainfile(filepath=str(jointed_file))
        jointed_file.with_suffix(".step").unlink()
    bpy.ops.wm.open_mainfile(filepath=str(jointed_file))
    reopen()


def test_the_default_cube_stays_out_of_an_import(scene):
    path = str(write_step("arm.step", arm()))
    ops.import_cad(filepath=path)
    alone = check(None)["mass_kg"]
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    ops.import_cad(filepath=path)
    assert check(None)["mass_kg"] == alone and named("Cube").display_type == "WIRE"


def test_the_tree_becomes_empties_and_copies_share_a_mesh(scene):
    scene.unit_settings.scale_length = 0.001
    ops.import_cad(filepath=str(write_step("arm.step", arm())), forward="+y")
    assert [child.name for child in named("arm").children] == ["base", "fore", "upper arm"]
    assert named("upper arm").type == "EMPTY" and named("nut").data == named("nut_3").data
    assert shown(named("nut_2"))[:3, 3] == pytest.approx((0, -40, 20), abs=1e-4)
    assert check(None)["mass_kg"] == pytest.approx(
        bar_kg(30, 1) + bar_kg(100, 2) + bar_kg(50, 1) + 3 * 512e-6, rel=3e-4
    )

    def cylinders_of_fore():
        (body,) = [body for body in read_scene(scene).assembly.root.part.bodies if body.name == "fore"]
        return [(body.transform @ (*each.start, 1))[:3] for each in body.cylinders]

    assert np.allclose(cylinders_of_fore(), [(0, -0.1, 0.02)])
    named("fore").data.vertices[0].co.x += 1
    assert not cylinders_of_fore()


def test_a_changed_design_keeps_links_joints_masses_and_names(jointed, capfd):
    named("upper").data.materials[0].linkwright.density = 1234
    camera = Use(Product("camera", [Block((10, 10, 10))], density=1), (0, 50, 0))
    said = reloaded(capfd, arm(upper=130, base="foot", nuts=(40, 60), more=[camera]))

    # The shoulder is at a quarter turn, so the upper arm lies along y.
    assert shown_points(named("upper"))[:, 1].max() == pytest.approx(0.14)
    assert shown(named("nut_2"))[:3, 3] == pytest.approx((0, 0.04, 0.02), abs=1e-6)
    assert shown(named("elbow"))[:3, 3] == pytest.approx((0, 0.13, 0.02), abs=1e-6)
    assert shown(named("forearm"))[:3, 0] == pytest.approx((-math.sin(0.5), math.cos(0.5), 0), abs=1e-6)
    assert shown(named("forearm"))[:3, 3] == pytest.approx((0, 0.13, 0.02), abs=1e-6)
    assert shown(named("camera"))[:3, 3] == pytest.approx((0, 0.05, 0))
    assert [obj.name for obj in bpy.data.objects if obj.name.startswith(("nut", "foot"))] == ["nut_2"]
    assert named("upper").data.materials[0].linkwright.density == 1234

    _, report = export_scene()
    assert not findings(report, "error") and report["joint_values"] == pytest.approx(
        {"shoulder": 1.5708, "elbow": 0.5}, abs=1e-4
    )
    assert report["mass_kg"] == pytest.approx(0.5 + (bar_kg(30, 1) + bar_kg(50, 1)) * 1234 / 2000 + 0.001, rel=1e-4)
    assert named("elbow").linkwright.joint.upper[0] == 1.25
    assert [line for line in said.splitlines() if line.startswith("Warning")] == [
        "Warning: 'camera' is new, and in no link. Add it to one.",
        "Warning: 'humerus' keeps its stated mass, but its solids have changed. Weigh it again.",
        "Warning: 'nut' is no longer in the file, and has been deleted.",
        "Warning: Reloaded: 1 reshaped, 2 moved, 1 renamed, 1 added, 1 removed. 3 to check; click here to read them",
    ]
    assert "no solid has changed" in reloaded(capfd, arm(upper=130, base="foot", nuts=(40, 60), more=[camera]))


def test_a_joint_follows_bores_that_moved_within_their_solids(jointed, capfd):
    design = arm(upper=120, elbow=100)
    design.uses[2].product = bar("fore", 50, 20)
    assert "'elbow' no longer" not in reloaded(capfd, design)
    assert shown(named("elbow"))[:3, 3] == pytest.approx((0, 0.12, 0.02), abs=1e-6)


def test_what_no_longer_fits_is_listed(jointed, capfd):
    design = arm(elbow=105)
    del design.uses[0]
    design.uses[0].product.uses[1].at = (25, 0, 10)
    named("nut").data = named("nut").data.copy()
    named("nut").data.vertices[0].co.z -= 0.01
    said = reloaded(capfd, design)
    assert "'elbow' no longer lies on its bore" in said and "'nut' has changed in the file, but its mesh" in said
    assert "'base' is no longer in the file. It stays" in said
    assert named("shoulder").linkwright.joint.a == named("base") and not named("base").data.vertices
    assert shown(named("elbow"))[:3, 3] == pytest.approx((0, 0.1, 0.02), abs=1e-6)


def test_a_joint_that_was_posed_in_cad_is_listed(jointed, capfd):
    path = write_step("v2.step", arm(turn=math.radians(30)))
    assert "'elbow' is turned by 30.0° in the new file" in reloaded(capfd, arm(), filepath=str(path))


def test_a_bad_file_changes_nothing(jointed):
    before = {obj.name: (obj.data, shown(obj).tolist()) for obj in bpy.data.objects}
    path = write_step("arm.step", arm(upper=130))
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(RuntimeError, match="cut short"):
        ops.reload_cad()
    assert before == {obj.name: (obj.data, shown(obj).tolist()) for obj in bpy.data.objects}
