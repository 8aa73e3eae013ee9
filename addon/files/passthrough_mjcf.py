"""What imported MJCF files hold that Linkwright does not model. It passes through to an MJCF export.

In between it is stored as text: an <imported> that holds a <mujoco> for each file. Its sections are MJCF's own, with
the default classes resolved, but for those that add to what Linkwright does model:

    <links>     <link body>        a body's further attributes
                <joint_link body>  an empty link that only carries one of its child's joints
                <free body>        the free joint of the root, and where it starts
    <joints>    <hinge joint>, <slide joint> and <ball joint>: a joint's further attributes
    <shapes>    <shape part of>    the geom that one body of a part was
    <frames>    <frame body>       the site that a frame was
    <attached>  cameras, lights, other sites and geoms, and mocap bodies, each with the `body` that it is on

An actuator that a joint's properties describe has a <drives joint>, with those properties as they were imported.
A sensor or a camera that is also a sensor part has a <senses part>, with the link and the pose that it came with.
A keyframe has a child for each joint, actuator and mocap body, so that it outlives a change to their order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from ..geometry import pose
from ..geometry.pose import Array
from ..model.errors import InputError
from ..model.names import legal_name
from ..model.robot import Robot
from .xml_reading import Element, parse_xml

NamesByKind = dict[str, set[str]]
Renames = Mapping[str, Mapping[str, str]]  # old names to new ones, by kind

HOME_KEYFRAME = "home"
NOT_OF_CONTACT = ("name", "user", "fluidshape", "fluidcoef")  # what a geom has even if it is only drawn
ADDING_SECTIONS = ("links", "joints", "shapes", "frames")  # each element adds to one thing of the robot's

_PLACE = "The imported MJCF elements"
_KIND_OF_ATTRIBUTE = {
    **dict.fromkeys(("body", "body1", "body2", "subtree1", "subtree2", "target"), "body"),
    **dict.fromkeys(("joint", "joint1", "joint2", "jointinparent"), "joint"),
    **dict.fromkeys(("site", "site1", "site2", "refsite", "sidesite", "cranksite", "slidersite"), "site"),
    **dict.fromkeys(("geom", "geom1", "geom2"), "geom"),
    **dict.fromkeys(("tendon", "tendon1", "tendon2"), "tendon"),
    **{kind: kind for kind in ("actuator", "camera", "instance", "flex", "mesh", "part")},
}
_TYPED_ATTRIBUTES = {"objname": "objtype", "refname": "reftype"}  # the second says what the first names
_KIND_OF_TAG = {"shape": "geom", "frame": "site", "xbody": "body", "free": "free joint"}
_SECTIONS_OF_ONE_KIND = ("tendon", "equality", "actuator", "sensor")


class Name(NamedTuple):
    """An attribute that holds the name of a body, a joint, a site or the like."""

    element: Element
    attribute: str
    kind: str

    @property
    def value(self) -> str:
        return str(self.element.get(self.attribute))


def parse_models(text: str) -> list[Element]:
    """The <mujoco> of each imported file."""
    if not text:
        return []
    root = parse_xml(text, Path(_PLACE))
    if root.tag != "imported":
        raise InputError(f"{_PLACE} must be in an <imported>, not a <{root.tag}>. Import the MJCF file again.")
    return list(root)


def models_text(models: Iterable[Element]) -> str:
    root = etree.Element("imported")
    root.extend(models)
    if not len(root):
        return ""
    etree.indent(root)
    return str(etree.tostring(root, encoding="unicode")) + "\n"


def numbers(element: Element, attribute: str, default: str = "") -> list[float]:
    text = element.get(attribute, default)
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        raise InputError(f"{_PLACE}: '{attribute}' of a <{element.tag}> is '{text}'. Write numbers.") from None


def imported_free_joint(robot: Robot, models: list[Element]) -> Element | None:
    """None if the robot has since been mounted, fixed or given a chassis."""
    if not robot.floating or robot.base:
        return None
    for model in models:
        for free in model.iterfind("links/free"):
            if free.get("body") == robot.root.name:
                return free
    return None


def frame_of(element: Element) -> Array:
    position = numbers(element, "pos", "0 0 0")
    return pose.translation(position) @ pose.from_quaternion(numbers(element, "quat", "1 0 0 0"))


def control_scale(element: Element, drives: Element) -> float:
    """The control that asks for one radian, one radian a second, or one newton metre at the joint."""
    gear = numbers(drives, "gear")[0]
    gain = numbers(element, "gainprm")[0]
    if drives.get("control") == "torque":
        return 1 / (gear * gain)
    _, on_position, on_speed = numbers(element, "biasprm")
    return -gear * (on_position or on_speed) / gain


def references(element: Element) -> Iterator[Name]:
    """The names that an element and its descendants refer to."""
    for each in element.iter(etree.Element):
        for attribute in each.attrib:
            if attribute in _KIND_OF_ATTRIBUTE:
                yield Name(each, attribute, _KIND_OF_ATTRIBUTE[attribute])
            elif attribute in _TYPED_ATTRIBUTES:
                tag = each.get(_TYPED_ATTRIBUTES[attribute], "")
                yield Name(each, attribute, _KIND_OF_TAG.get(tag, tag))


def definitions(model: Element) -> Iterator[Name]:
    """The names that the elements have. Those of keyframes are not among them, since files share them."""
    for element in model.iterfind(".//*[@name]"):
        section = element.getparent().tag
        if section in _SECTIONS_OF_ONE_KIND:
            yield Name(element, "name", section)
        elif section != "keyframe":
            yield Name(element, "name", _KIND_OF_TAG.get(element.tag, element.tag))


def defined_names(model: Element) -> NamesByKind:
    names: NamesByKind = defaultdict(set)
    for name in definitions(model):
        names[name.kind].add(name.value)
    return names


def rename(model: Element, renames: Renames) -> None:
    for name in (*definitions(model), *references(model)):
        name.element.set(name.attribute, renames.get(name.kind, {}).get(name.value, name.value))


def make_distinct(model: Element, taken: NamesByKind) -> Renames:
    """Number the names that are already taken, and add all of the model's to `taken`. Returns what was renamed."""
    renames: dict[str, dict[str, str]] = defaultdict(dict)
    for kind, names in defined_names(model).items():
        others = taken.setdefault(kind, set())
        clashing = sorted(names & others)
        others.update(names)
        for name in clashing:
            number = 2
            while f"{name}_{number}" in others:
                number += 1
            renames[kind][name] = f"{name}_{number}"
            others.add(f"{name}_{number}")
    rename(model, renames)
    return renames


def merged(texts: Iterable[str]) -> str:
    """One text with the files of all."""
    models = []
    for text in texts:
        models += parse_models(text)
    taken: NamesByKind = {}
    for model in models:
        make_distinct(model, taken)
    return models_text(models)


def renamed(text: str, placements: Mapping[str, str], joints: Mapping[str, str], prefix: str = "") -> str:
    """The stored text after placements and joints are renamed. `prefix` goes before the elements' own names."""
    models = parse_models(text)
    for model in models:
        renames: dict[str, dict[str, str]] = defaultdict(dict)
        renames["part"].update(placements)
        renames["body"].update(placements)
        renames["joint"].update(joints)
        for name in definitions(model):
            renames[name.kind][name.value] = prefix + name.value
        renames["site"].update(sites_named_after(model, placements))
        rename(model, renames)
    return models_text(models)


def sites_named_after(model: Element, links: Mapping[str, str]) -> dict[str, str]:
    """The new names of the sites whose frames are renamed. A frame whose name is only made legal does not count."""
    sites = {}
    for frame in model.iterfind("frames/frame"):
        site = frame.get("name", "")
        old = frame.get("body", "")
        new = links.get(old, old)
        if legal_name(site) == legal_name(old) and legal_name(new) != legal_name(old):
            sites[site] = new
    return sites


class Dropped(NamedTuple):
    element: Element
    what: str  # such as "tendon 'split'"
    missing: Name


def drop_dangling(model: Element, known: NamesByKind) -> list[Dropped]:
    """Remove each element that names what is neither `known` nor in the model, and then those that named it.

    Returns them, but for those that only added to the thing that is gone.
    """
    dropped: list[Dropped] = []
    while True:
        defined = defined_names(model)
        dangling = {}
        for element in (*model.xpath("*[not(self::keyframe)]/*"), *model.iterfind("keyframe/key/*")):
            for name in references(element):
                if name.value not in known.get(name.kind, ()) and name.value not in defined[name.kind]:
                    dangling[element] = name
        if not dangling:
            return dropped
        for element, name in dangling.items():
            section = element.getparent()
            if section.tag not in (*ADDING_SECTIONS, "key"):
                dropped.append(Dropped(element, describe(element), name))
            section.remove(element)


def describe(element: Element) -> str:
    """An element of a section, as a message names it."""
    section = element.getparent().tag
    kind = section if section in _SECTIONS_OF_ONE_KIND else element.tag
    if "name" in element.attrib:
        return f"{kind} '{element.get('name')}'"
    if kind != element.tag:
        return f"{kind} <{element.tag}>"
    return f"<{element.tag}>"
