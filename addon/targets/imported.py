"""What only a robot from another file can have: elements that are carried along, and impossible inertias."""

from collections import Counter
from dataclasses import replace

from lxml import etree

from ..files.markup import Element
from ..files.output import Output
from ..files.passthrough_xml import passthrough_elements, references
from ..geometry.inertia import made_physical
from ..model.robot import TOKEN_INERTIA, Robot
from .extras import merge_elements


def add_carried(urdf: Element, robot: Robot, output: Output) -> None:
    """All but those that name a link or a joint which the robot does not have."""
    known = {"link": set(robot.link), "joint": {joint.name for joint in robot.joints}}
    known["either"], kept = known["link"] | known["joint"], []
    for element in passthrough_elements(robot.passthrough_xml):
        gone = [owner.get(key) for owner, key, kind in references(element) if owner.get(key) not in known[kind]]
        if gone:
            output.omit(gone[0], f"its imported <{element.tag}>", "The robot has no link or joint of this name.")
        else:
            kept.append(element)
    merge_elements(urdf, kept)


def omit_carried(robot: Robot, output: Output) -> None:
    counts = Counter[str]()
    for element in passthrough_elements(robot.passthrough_xml):
        inside = element.tag in ("link", "joint")
        counts.update(f"<{etree.QName(each).localname}>" for each in (element if inside else [element]))
        counts.update(f"'{etree.QName(key).localname}'" for key in element.attrib if inside and key != "name")
    for what, count in counts.items():
        output.omit(
            robot.name, f"{count} imported {what}", "Linkwright does not model them. The urdf target keeps them."
        )


def with_possible_inertias(robot: Robot, output: Output) -> Robot:
    links = []
    for link in robot.links:
        inertia = link.inertia if link.inertia is TOKEN_INERTIA else made_physical(link.inertia)
        if inertia is not link.inertia:
            output.omit(link.name, "its stated inertia", "No body has it, so the nearest possible one is written.")
        links.append(link if inertia is link.inertia else replace(link, inertia=inertia))
    return replace(robot, links=tuple(links))
