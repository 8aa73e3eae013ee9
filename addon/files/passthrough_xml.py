"""The elements of an imported URDF that Linkwright does not model, as the text of a <robot> that holds them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lxml import etree

from .xml_reading import Element, parse_xml

_LINK_WORDS = ("link", "frame", "body", "parent", "child")
_NAMED = ("ros2_control", "transmission", "actuator", "sensor")


def passthrough_elements(text: str) -> list[Element]:
    return list(parse_xml(text, Path("The carried URDF elements"))) if text else []


def passthrough_text(elements: list[Element]) -> str:
    if not elements:
        return ""
    root = etree.Element("robot")
    root.extend(elements)
    etree.indent(root)
    return str(etree.tostring(root, encoding="unicode")) + "\n"


def references(element: Element) -> Iterator[tuple[Element, str, str]]:
    """Each attribute that must name a link or a joint of the robot: its element, its name, and which of the two."""
    if element.tag in ("link", "joint"):
        yield element, "name", element.tag
    elif element.tag == "gazebo" and "reference" in element.attrib:
        yield element, "reference", "either"
    elif element.tag in ("transmission", "ros2_control"):
        yield from ((joint, "name", "joint") for joint in element.iter("joint") if "name" in joint.attrib)


def renamed(text: str, links: Mapping[str, str], joints: Mapping[str, str], prefix: str = "") -> str:
    """`prefix` goes before the names that the elements themselves bring, so that two copies do not clash."""
    elements, tables = passthrough_elements(text), {"link": links, "joint": joints, "either": {**joints, **links}}
    for element in elements:
        for owner, key, kind in references(element):
            owner.set(key, tables[kind].get(owner.get(key), owner.get(key, "")))
        for each in element.iter(*_NAMED, *(["joint"] if element.tag == "gazebo" else [])):
            if "name" in each.attrib:
                each.set("name", prefix + each.get("name"))
        # A plugin names joints and links in the text of tags of its own, such as <left_joint>.
        for each in element.iterdescendants(etree.Element):
            tag = (each.get("name", "") if each.tag == "param" else each.tag).lower()
            table = joints if "joint" in tag or tag == "mimic" else links if any(w in tag for w in _LINK_WORDS) else {}
            each.text = table.get((each.text or "").strip(), each.text)
    return passthrough_text(elements)
