"""Merge a user's own XML into ours."""

import itertools
import re
from collections.abc import Iterator

from lxml import etree

from ...files.markup import Element
from ...files.output import Output
from ...files.xml_reading import parse_xml
from ...model.assembly import Extra
from ...model.errors import InputError, suggest
from ...model.findings import Finding

_REPEATABLE = ("visual", "collision")
DECIMAL_COMMA = re.compile(r"(?=.*,)-?\d+(,\d+)?(\s+-?\d+(,\d+)?)*")


def merge_xml(root: Element, extra: Extra | None, output: Output) -> Element:
    """Append the file's elements. What it states for one of our links or joints goes into that one."""
    if extra is not None:
        elements = _elements(extra, root.tag)
        for element in (each for top in elements for each in top.iter()):
            _check_numbers(element, extra)
        if root.tag == "robot":
            output.findings += _check_urdf_names(root, elements, extra)
        else:
            _check_mjcf_names(root, elements, extra)
        merge_elements(root, elements)
    return root


def _elements(extra: Extra, root_tag: str) -> list[Element]:
    """The file may hold them in a root like ours, or bare."""
    text = re.sub(r"<\?xml\s[^>]*>", "", extra.text)
    wrapper = parse_xml(text if "<!DOCTYPE" in text else f"<{root_tag}>{text}</{root_tag}>", extra.path)
    return [element for top in wrapper for element in (top if top.tag == root_tag else [top])]


def _fault(extra: Extra, element: Element, message: str) -> InputError:
    return InputError(f"{extra.path}:{element.sourceline}: {message}")


def _check_numbers(element: Element, extra: Extra) -> None:
    for key, text in (*element.items(), (element.tag, element.text or "")):
        if DECIMAL_COMMA.fullmatch(text.strip()) and key not in ("name", "param", "data"):
            raise _fault(extra, element, f"'{key}' is '{text.strip()}'. Write a decimal point, not a comma.")


def _check_urdf_names(root: Element, elements: list[Element], extra: Extra) -> Iterator[Finding]:
    """What is not ours must be a whole joint, or a link that such a joint holds."""
    ours = {tag: {each.get("name") for each in root.iterchildren(tag)} for tag in ("link", "joint")}
    ends = [end for each in elements if each.tag == "joint" for end in each.iterchildren("parent", "child")]
    links = ours["link"] | {each.get("name", "") for each in elements if each.tag == "link"}
    for end in ends:
        if (name := end.get("link", "")) not in links:
            raise _fault(extra, end, f"There is no link '{name}'.{suggest(name, sorted(links)) or ' Add it.'}")
    for element in elements:
        tag, name = element.tag, element.get("name", "")
        joined = any(end.get("link") == name if tag == "link" else end.getparent() is element for end in ends)
        if tag in ours and name not in ours[tag] and not joined:
            message = (
                f"The robot has no {tag} '{name}', and this one is joined to nothing, so ROS will refuse the URDF."
            )
            hint = suggest(name, sorted(ours[tag])) or " Correct its name, or join it."
            yield Finding("target.extra_key", "warning", name, f"{extra.path}:{element.sourceline}: {message}{hint}")


def _check_mjcf_names(root: Element, elements: list[Element], extra: Extra) -> None:
    theirs = [each for top in elements for each in top.iter()]
    if any(each.tag in ("include", "attach", "replicate", "composite", "flexcomp") for each in theirs):
        return  # these bring names that only MuJoCo knows
    for kind in ("joint", "body", "site"):
        known = {each.get("name", "") for each in (*root.iter(), *theirs) if each.tag.removeprefix("free") == kind}
        for element, key in itertools.product(theirs, (kind, f"{kind}1", f"{kind}2")):
            if (name := element.get(key)) and name not in {*known, "world"}:
                raise _fault(
                    extra, element, f"There is no {kind} '{name}'.{suggest(name, sorted(known)) or ' Add it.'}"
                )


def merge_elements(root: Element, elements: list[Element]) -> None:
    ours = {(element.tag, element.get("name")): element for element in root.iterchildren("link", "joint")}
    for element in elements:
        mine = ours.get((element.tag, element.get("name")))
        if mine is None:
            root.append(element)
            continue
        mine.attrib.update(element.attrib)
        for child in list(element.iterchildren(etree.Element)):
            twin = None if child.tag in _REPEATABLE else mine.find(child.tag)
            if twin is None:
                mine.append(child)
            else:
                twin.attrib.update(child.attrib)
                twin[:] = list(child) or list(twin)
