"""Every declared joint property and chassis setting is stored, and read back."""

import pytest

from linkwright.blender.storage.records import read_record, write_record
from linkwright.model.declaring import declarations
from linkwright.model.fields import Choice, Flag
from linkwright.model.stated import ChassisSettings, JointProperties
from tests.support.scenes import add_component


@pytest.mark.parametrize("record_type", [JointProperties, ChassisSettings])
def test_a_record_survives_a_scene(scene, record_type):
    stored = add_component("a").linkwright
    group = stored.joint if record_type is JointProperties else stored
    assert read_record(group, record_type) == record_type()

    values = {}
    for number, (name, field) in enumerate(declarations(record_type).items(), 1):
        values[name] = True if isinstance(field.type, Flag) else number / 100
        if isinstance(field.type, Choice):
            values[name] = field.type.choices[-1]
    for record in (record_type(**values), record_type()):
        write_record(group, record)
        assert read_record(group, record_type) == record
