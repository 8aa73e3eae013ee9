"""Check a user's own XML file, and merge it into our URDF or MJCF."""

import math
import re

from lxml import etree

from ...files.markup import Element
from ...files.output import Output
from ...files.xml_reading import parse_xml
from ...model.assembly import Extra
from ...model.errors import InputError, suggest
from ...model.findings import Finding

DECIMAL_COMMA = re.compile(r"(?=.*,)-?\d+(,\d+)?(\s+-?\d+(,\d+)?)*")  # numbers such as "0,5" or "0 0,5 1"
_XML_DECLARATION = re.compile(r"<\?xml\s[^>]*>")
_FREE_TEXT_KEYS = ("name", "param", "data")  # these attributes and elements may hold "1,2"

_URDF_ROOT = "robot"
_URDF_REPEATABLE_TAGS = ("visual", "collision")  # a link may have several of each

# The attributes by which MJCF refers to a joint, a body or a site, with the elements that define one.
_MJCF_DEFINING_TAGS = {"joint": ("joint", "freejoint"), "body": ("body",), "site": ("site",)}
_MJCF_GENERATING_TAGS = ("include", "attach", "replicate", "composite", "flexcomp")
_MJCF_WORLD_BODY = "world"


def merge_xml(root: Element, extra: Extra | None, output: Output) -> Element:
    """Check the file's elements and merge them into `root`, which is returned."""
    if extra is None:
        return root
    elements = _read_elements(extra, root.tag)
    theirs = _with_descendants(elements)
    names = {element.get("name", "") for element in (*root.iter(etree.Element), *theirs)}
    for element in theirs:
        _refuse_bad_numbers(element, names, extra)
    if root.tag == _URDF_ROOT:
        _refuse_unknown_links(root, elements, extra)
        output.findings += _warnings_of_unjoined(root, elements, extra)
    else:
        _refuse_unknown_mjcf_names(root, elements, extra)
        _refuse_changes_of_meaning(root, elements, extra)
    merge_elements(root, elements)
    return root


def gives_a_parent(extra: Extra | None, link: str) -> bool:
    """Whether a user's URDF file hangs this link on another."""
    joints = [element for element in _read_elements(extra, _URDF_ROOT) if element.tag == "joint"] if extra else []
    return any(child.get("link") == link for joint in joints for child in joint.iterchildren("child"))


def merge_elements(root: Element, elements: list[Element]) -> None:
    """Append the elements. One that names a link or a joint of ours changes that one instead."""
    ours = {(element.tag, element.get("name")): element for element in root.iterchildren("link", "joint")}
    for element in elements:
        our_element = ours.get((element.tag, element.get("name")))
        if our_element is None:
            root.append(element)
        else:
            _merge_link_or_joint(our_element, element)


def _merge_link_or_joint(ours: Element, theirs: Element) -> None:
    ours.attrib.update(theirs.attrib)
    for their_child in list(theirs.iterchildren(etree.Element)):  # a list, since appending moves them
        our_child = ours.find(their_child.tag)
        if our_child is None or their_child.tag in _URDF_REPEATABLE_TAGS:
            ours.append(their_child)
            continue
        our_child.attrib.update(their_child.attrib)
        if len(their_child) > 0:
            our_child[:] = list(their_child)


def _read_elements(extra: Extra, root_tag: str) -> list[Element]:
    """The file may hold its elements in a root like ours, or bare."""
    text = _XML_DECLARATION.sub("", extra.text)
    if "<!DOCTYPE" not in text:  # one cannot stand inside an element
        text = f"<{root_tag}>{text}</{root_tag}>"
    elements: list[Element] = []
    for element in parse_xml(text, extra.path):
        if element.tag == root_tag:
            elements.extend(element)
        else:
            elements.append(element)
    return elements


def _with_descendants(elements: list[Element]) -> list[Element]:
    found: list[Element] = []
    for element in elements:
        found.extend(element.iter())
    return found


def _names_of(elements: list[Element], *tags: str) -> set[str]:
    return {element.get("name", "") for element in elements if element.tag in tags}


def _place(extra: Extra, element: Element) -> str:
    return f"{extra.path}:{element.sourceline}"


def _unknown_name_error(kind: str, name: str, known: set[str], place: str) -> InputError:
    remedy = suggest(name, sorted(known)) or " Add it."
    return InputError(f"{place}: There is no {kind} '{name}'.{remedy}")


def _refuse_bad_numbers(element: Element, names: set[str], extra: Extra) -> None:
    """`names` are those that the files define, since a link may be called nan."""
    texts = list(element.items())
    texts.append((element.tag, element.text or ""))
    for key, text in texts:
        value = text.strip()
        if key in _FREE_TEXT_KEYS or not isinstance(key, str):  # the tag of a comment is no string
            continue
        problem = f"{_place(extra, element)}: '{key}' is '{value}'."
        if DECIMAL_COMMA.fullmatch(value):
            raise InputError(f"{problem} Write a decimal point, not a comma.")
        if value not in names and not all(_is_usable(number, element) for number in _numbers_in(value)):
            raise InputError(f"{problem} Write a finite number.")


def _numbers_in(text: str) -> list[float]:
    """Empty unless it is all numbers."""
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        return []


def _is_usable(number: float, element: Element) -> bool:
    if math.isinf(number):
        return next(element.iterancestors("gazebo"), None) is not None  # SDF's own way to say "no limit"
    return not math.isnan(number)


def _joint_ends(elements: list[Element]) -> list[Element]:
    """The <parent> and <child> elements of the joints among these."""
    ends: list[Element] = []
    for element in elements:
        if element.tag == "joint":
            ends.extend(element.iterchildren("parent", "child"))
    return ends


def _refuse_unknown_links(urdf: Element, elements: list[Element], extra: Extra) -> None:
    links = _names_of([*urdf, *elements], "link")
    for end in _joint_ends(elements):
        name = end.get("link", "")
        if name not in links:
            raise _unknown_name_error("link", name, links, _place(extra, end))


def _warnings_of_unjoined(urdf: Element, elements: list[Element], extra: Extra) -> list[Finding]:
    """A link or a joint that is neither ours nor joined to anything is most often one of ours, misspelt."""
    our_names = {tag: _names_of(list(urdf), tag) for tag in ("link", "joint")}
    ends = _joint_ends(elements)
    findings = []
    for element in elements:
        tag = element.tag
        name = element.get("name", "")
        if tag not in our_names or name in our_names[tag] or _is_joined(element, ends):
            continue
        problem = f"The robot has no {tag} '{name}', and this one is joined to nothing, so ROS will refuse the URDF."
        remedy = suggest(name, sorted(our_names[tag])) or " Correct its name, or join it."
        findings.append(Finding("target.extra_key", "warning", name, f"{_place(extra, element)}: {problem}{remedy}"))
    return findings


def _is_joined(link_or_joint: Element, joint_ends: list[Element]) -> bool:
    """Whether a joint names a parent or a child, or a link is named as one."""
    if link_or_joint.tag == "joint":
        return any(end.getparent() is link_or_joint for end in joint_ends)
    name = link_or_joint.get("name", "")
    return any(end.get("link") == name for end in joint_ends)


def _refuse_unknown_mjcf_names(mjcf: Element, elements: list[Element], extra: Extra) -> None:
    theirs = _with_descendants(elements)
    if any(element.tag in _MJCF_GENERATING_TAGS for element in theirs):
        return  # these bring names that only MuJoCo knows
    everything = [*mjcf.iter(), *theirs]
    for kind, defining_tags in _MJCF_DEFINING_TAGS.items():
        known = _names_of(everything, *defining_tags)
        for element in theirs:
            _refuse_unknown_references(element, kind, known, extra)


def _refuse_unknown_references(element: Element, kind: str, known: set[str], extra: Extra) -> None:
    for attribute in (kind, f"{kind}1", f"{kind}2"):  # an equality or a contact pair names two
        name = element.get(attribute)
        if name and name not in known and name != _MJCF_WORLD_BODY:
            raise _unknown_name_error(kind, name, known, _place(extra, element))


def _refuse_changes_of_meaning(mjcf: Element, elements: list[Element], extra: Extra) -> None:
    """A <compiler> holds for the whole model, so it could change the robot's own numbers."""
    has_angle_limits = bool(mjcf.xpath("worldbody//joint[@range and not(@type='slide')]"))
    for element in elements:
        if element.tag != "compiler":
            continue
        if element.get("angle") == "degree" and has_angle_limits:
            problem = "MuJoCo would read the robot's joint limits as degrees too. Remove 'angle', and use radians."
            raise InputError(f"{_place(extra, element)}: {problem}")
        if element.get("inertiafromgeom") == "true":
            problem = "MuJoCo would replace the robot's masses too. Remove 'inertiafromgeom'; your bodies need none."
            raise InputError(f"{_place(extra, element)}: {problem}")
