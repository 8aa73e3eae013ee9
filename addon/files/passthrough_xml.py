"""The elements of an imported URDF that Linkwright does not model, such as <gazebo> and <transmission>.

They pass through to the export. In between, they are stored as the text of a <robot> that holds them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from lxml import etree

from .xml_reading import Element, parse_xml

_LINK_WORDS = ("link", "frame", "body", "parent", "child")  # a plugin's setting with one of these names a link
_TRUE = ("true", "True", "yes", "1")
_TAGS_WITH_OWN_NAME = ("ros2_control", "transmission", "actuator", "sensor")


class NameReference(NamedTuple):
    """An attribute that must name a link or a joint of the robot."""

    element: Element
    attribute: str
    kind: Literal["link", "joint", "either"]


def passthrough_elements(text: str) -> list[Element]:
    """The elements in a stored text."""
    if not text:
        return []
    return list(parse_xml(text, Path("The imported URDF elements")))


def passthrough_text(elements: list[Element]) -> str:
    """The text to store. The elements are moved out of the tree that they were in."""
    if not elements:
        return ""
    root = etree.Element("robot")
    root.extend(elements)
    etree.indent(root)
    return str(etree.tostring(root, encoding="unicode")) + "\n"


def count_contents(text: str) -> dict[str, int]:
    """How many there are of each element, as "<tag>", and of each attribute of a link or a joint, as "'name'"."""
    contents = []
    for element in passthrough_elements(text):
        if element.tag not in ("link", "joint"):
            contents.append(f"<{etree.QName(element).localname}>")
            continue
        contents += [f"<{etree.QName(child).localname}>" for child in element]
        contents += [f"'{etree.QName(key).localname}'" for key in element.attrib if key != "name"]
    return Counter(contents)


def joints_to_keep(text: str) -> set[str]:
    """The fixed joints that must not be merged away, in the words of Isaac Sim or of Gazebo."""
    names = set()
    for element in passthrough_elements(text):
        if element.tag == "joint" and element.get("dont_collapse") in _TRUE:
            names.add(element.get("name", ""))
        for setting in element.xpath("self::gazebo/preserveFixedJoint | self::gazebo/disableFixedJointLumping"):
            if (setting.text or "").strip().lower() in _TRUE:
                names.add(element.get("reference", ""))
    return names


def links_with_sensors(text: str) -> set[str]:
    return {element.get("reference", "") for element in passthrough_elements(text) if element.xpath("sensor")}


def references(element: Element) -> Iterator[NameReference]:
    """The attributes by which a passthrough element refers to links and joints."""
    if element.tag in ("link", "joint"):
        yield NameReference(element, "name", element.tag)
    elif element.tag == "gazebo" and "reference" in element.attrib:
        yield NameReference(element, "reference", "either")
    elif element.tag in ("transmission", "ros2_control"):
        for joint in element.iter("joint"):
            if "name" in joint.attrib:
                yield NameReference(joint, "name", "joint")


def renamed(text: str, links: Mapping[str, str], joints: Mapping[str, str], prefix: str = "") -> str:
    """The stored text after links and joints are renamed. `links` and `joints` map old names to new ones.

    `prefix` goes before the names that the elements themselves define, so that two copies do not clash.
    """
    elements = passthrough_elements(text)
    new_names = {"link": links, "joint": joints, "either": {**joints, **links}}
    for element in elements:
        for reference in references(element):
            old_name = reference.element.get(reference.attribute)
            new_name = new_names[reference.kind].get(old_name, old_name or "")
            reference.element.set(reference.attribute, new_name)
        _prefix_own_names(element, prefix)
        _rename_in_settings(element, links, joints)
    return passthrough_text(elements)


def _prefix_own_names(element: Element, prefix: str) -> None:
    tags = list(_TAGS_WITH_OWN_NAME)
    if element.tag == "gazebo":
        tags.append("joint")  # here it defines a joint; elsewhere it refers to one
    for named in element.iter(*tags):
        if "name" in named.attrib:
            named.set("name", prefix + named.get("name"))


def _rename_in_settings(element: Element, links: Mapping[str, str], joints: Mapping[str, str]) -> None:
    """A plugin names joints and links in the text of its own tags, such as <left_joint> or <param name="mimic">."""
    for setting in element.iterdescendants(etree.Element):
        key = setting.tag.lower()
        if setting.tag == "param":
            key = setting.get("name", "").lower()
        value = (setting.text or "").strip()
        if "joint" in key or key == "mimic":
            setting.text = joints.get(value, setting.text)
        elif any(word in key for word in _LINK_WORDS):
            setting.text = links.get(value, setting.text)
