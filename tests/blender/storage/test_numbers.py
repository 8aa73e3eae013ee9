"""Stored numbers that cannot be used."""

import functools

import bpy
import pytest

from linkwright.model.errors import InputError
from tests.support.programs import exported

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("palm", "linkwright.mass"),
        ("elbow", "linkwright.joint.roll"),
        ("elbow", "linkwright.joint.values"),
        ("elbow", "linkwright.joint.damping"),
        ("pedestal", "location"),
        ("pedestal", "scale"),
    ],
)
def test_a_number_that_is_not_finite_is_named(scene, name, path, number):
    bpy.ops.linkwright.add_starter(name="arm")
    *groups, key = path.split(".")
    owner = functools.reduce(getattr, groups, bpy.data.objects[name])
    setattr(owner, key, number if isinstance(getattr(owner, key), float) else (number, 0, 0))
    with pytest.raises(InputError, match=f"'{name}' is not (a )?finite"):
        exported(None)
