"""A mecanum wheel's other hand is found by what it is, whatever it is called."""

from pathlib import Path

import bpy
import pytest

from linkwright.blender.edit.mecanum import with_hand_for
from linkwright.model.chassis import FRONT_LEFT, FRONT_RIGHT
from linkwright.native.library import Library
from tests.support.operators import ops, select


def own_library(**shipped_refs):
    """A library with copies of shipped parts under other names."""
    folder = Path("mine")
    folder.mkdir()
    for ref, shipped_ref in shipped_refs.items():
        (folder / f"{ref}.yaml").write_text(Library().files[shipped_ref][0].read_text())
    return folder


@pytest.mark.parametrize("size", [60, 80, 100])
@pytest.mark.parametrize("unit", [1, 0.001])
def test_filling_the_mounts_takes_the_shipped_twin(scene, size, unit):
    scene.unit_settings.scale_length = unit
    for ref in ("mecanum_base", "gearmotor_37d", f"mecanum_{size}_left"):
        ops.add_part(ref=ref)
    select("motor_front_left")
    ops.fill_mounts()
    corners = ("front_left", "front_right", "rear_left", "rear_right")
    refs = [bpy.data.objects[f"wheel_{corner}"].linkwright.ref for corner in corners]
    assert refs == [f"mecanum_{size}_{hand}" for hand in ("left", "right", "right", "left")]


def test_a_twin_of_any_name_is_found_beside_the_wheel_and_a_broken_part_is_passed_over():
    folder = own_library(roller_a="mecanum_80_left", roller_b="mecanum_80_right")
    (folder / "broken.yaml").write_text("kind: Nothing")
    library = Library([folder])
    assert with_hand_for(library.part("roller_a"), FRONT_RIGHT, library).ref == "roller_b"
    assert with_hand_for(library.part("roller_b"), FRONT_LEFT, library).ref == "roller_a"
    assert with_hand_for(library.part("roller_a"), FRONT_LEFT, library).ref == "roller_a"


@pytest.mark.parametrize(("old", "new"), [("mass_kg: 0.14", "mass_kg: 0.2"), ("length_m: 0.0336", "length_m: 0.06")])
def test_a_wheel_without_a_twin_is_mirrored(old, new):
    file = own_library(roller="mecanum_80_left") / "roller.yaml"
    file.write_text(file.read_text().replace(old, new))
    library = Library([file.parent])
    mirrored = with_hand_for(library.part("roller"), FRONT_RIGHT, library)
    assert (mirrored.ref, mirrored.spec.grip_angle_rad) == ("roller_mirrored", 0.7854)
