"""Deal with the XML that no reader asked for: keep it for an export to write again, or report it."""

import copy

from lxml import etree

from ...files.passthrough_xml import passthrough_text
from ...files.xml_reading import Element
from ..imported_tree import ImportedTree
from .elements import Tag, Unread, top_level_element

_EXPORTED_MUJOCO_SETTINGS = {"fusestatic", "discardvisual"}  # what an export writes in <mujoco><compiler>


def remove_mujoco_hints(robot: Tag, tree: ImportedTree) -> None:
    """An export writes its own <mujoco>, so the file's must not pass through."""
    for hint in robot.element.findall("mujoco"):
        if _says_more_than_an_export(hint):
            tree.omit_from_file("<mujoco>", "It describes the old file's meshes; an export writes its own.")
        robot.element.remove(hint)


def _says_more_than_an_export(hint: Element) -> bool:
    if len(hint) == 0:
        return False
    return len(hint) > 1 or not _EXPORTED_MUJOCO_SETTINGS.issuperset(hint[0].attrib)


def collect_passthrough_xml(robot: Tag, tree: ImportedTree) -> str:
    """What is unread directly in the robot, a link or a joint. Misspellings, and what lies deeper, are reported."""
    elements: list[Element] = []
    stubs: dict[Tag, Element] = {}  # for a link or a joint, an element of its name that holds only what is unread
    for unread in robot.unread():
        owner = unread.owner
        subject = top_level_element(owner.element).get("name", "")
        if unread.resembles:
            _warn_of_mistake(unread, subject, tree)
        elif owner.name in ("link", "joint"):
            if owner not in stubs:
                stubs[owner] = etree.Element(owner.name, name=subject)
                elements.append(stubs[owner])
            _copy_into(stubs[owner], unread)
        elif owner is robot and unread.element is not None:
            elements.append(copy.deepcopy(unread.element))
        else:
            tree.omit(subject, unread.describe(), "Linkwright does not model it.")
    for tag in robot.with_loose_text():
        message = f"The text in <{tag.name}> is not read. In URDF, each value must be an attribute."
        tree.warn("import.unknown_key", top_level_element(tag.element).get("name", ""), tag.where, message)
    return passthrough_text(elements)


def _warn_of_mistake(unread: Unread, subject: str, tree: ImportedTree) -> None:
    tree.warn("import.unknown_key", subject, unread.owner.where, f"{unread.describe()} {_mistake_in(unread)}")


def _mistake_in(unread: Unread) -> str:
    owner = unread.owner
    name = unread.name.lower()
    if name != unread.resembles:
        return f"is not read. Did you mean '{unread.resembles}'?"
    if unread.element is None:
        return f"is not read, since it must be an element. Write <{name}> inside the <{owner.name}>."
    if not owner.takes_attribute(name):
        return "is stated twice, and the first counts. Keep one."
    text = owner.text(name)
    if owner.has_attribute(name) or text is None:
        return "is not read, since it must be an attribute. Remove it."
    return f'must be an attribute. It is read as one here, but not by ROS: write <{owner.name} {name}="{text}">.'


def _copy_into(stub: Element, unread: Unread) -> None:
    if unread.element is None:
        stub.set(unread.name, unread.owner.element.get(unread.name))
    else:
        stub.append(copy.deepcopy(unread.element))
