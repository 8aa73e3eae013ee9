"""Make sensors of those in a URDF's <gazebo> blocks."""

import re
from dataclasses import replace

from ...files.gazebo_plugins import text_at
from ...files.gazebo_sensor_xml import KIND_OF_TYPE, read_sensor
from ...files.xml_reading import Element
from ...model.errors import InputError
from ..imported_tree import ImportedTree
from .elements import Tag

_LUMPED_COLLISION = re.compile(r"_fixed_joint_lump__(.+)_collision")  # Gazebo's name for that of a merged link


def take_sensors(robot: Tag, tree: ImportedTree) -> None:
    """Each one that is read leaves the XML, so that it is not written twice. The others pass through."""
    for block in robot.element.findall("gazebo[@reference][sensor]"):
        for element in block.findall("sensor"):
            name = element.get("name") or element.get("type") or "sensor"
            where = Tag(element, tree.path).where if element.sourceline else f"{tree.path}, in the sensor '{name}'"
            try:
                _add_sensor(element, name, block.get("reference"), where, tree)
            except InputError as problem:
                tree.omit(name, "the sensor, but for a urdf export", str(problem))
            else:
                block.remove(element)
        if len(block) == 0:
            robot.element.remove(block)


def _add_sensor(element: Element, name: str, reference: str, where: str, tree: ImportedTree) -> None:
    if element.get("type") not in KIND_OF_TYPE:
        raise InputError(f"{where}: Linkwright has no sensor of the type '{element.get('type')}'.")
    read = read_sensor(element, where)
    link = _carrier(element, read.kind, reference, where, tree)
    tree.add_sensor(name, read.kind, replace(read.spec, frame=read.spec.frame or link), link, read.origin, where)
    if read.assumed:
        message = f"'{name}' does not state all its figures, so it gets {', '.join(read.assumed)}. State them."
        tree.warn_changed(name, where, message)
    for what in read.not_modelled:
        tree.omit(name, what, "Linkwright does not model it. Only a urdf export keeps it.")


def _carrier(element: Element, kind: str, reference: str, where: str, tree: ImportedTree) -> str:
    """The link that the sensor is on."""
    if kind == "Force_torque":
        if reference not in tree.joints:
            raise InputError(f"{where}: Its <gazebo> refers to '{reference}', which is no joint.")
        return tree.joints[reference].b.part
    if reference not in tree.links:
        raise InputError(f"{where}: Its <gazebo> refers to '{reference}', which is no link.")
    lumped = _LUMPED_COLLISION.search(text_at(element, "contact/collision"))
    if lumped and lumped[1] in tree.links:
        return lumped[1]
    return reference
