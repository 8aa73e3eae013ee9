"""A joint's numbers among the passthrough elements of a URDF, once the joint is reversed or has a new zero."""

from typing import NamedTuple

from .markup import text as number_text
from .passthrough_xml import passthrough_elements, passthrough_text
from .xml_reading import Element

# Pairs whose members change places when the joint is reversed.
_PAIRED_ATTRIBUTES = {
    "safety_controller": ("soft_lower_limit", "soft_upper_limit"),
    "calibration": ("rising", "falling"),
}
_PAIRED_PARAMETERS = {"min": "max", "max": "min"}
_RATE_INTERFACES = ("velocity", "acceleration", "effort")


class _Change(NamedTuple):
    sign: int
    zero: float

    def of(self, stated: str | None) -> str:
        try:
            return number_text(self.sign * (float(stated or "") - self.zero))
        except ValueError:  # what is no number means nothing to the programs that read it, either
            return stated or ""


def with_joint_restated(text: str, joint: str, sign: int, zero: float) -> str:
    """The stored text, once the joint's value is sign * (old value - zero)."""
    change = _Change(sign, zero)
    elements = passthrough_elements(text)
    for element in elements:
        for child in element.xpath("self::joint[@name = $joint]/*", joint=joint):
            if child.tag in _PAIRED_ATTRIBUTES:
                _restate_pair(child, _PAIRED_ATTRIBUTES[child.tag], change)
        for rest in element.xpath("self::gazebo[@reference = $joint]/springReference", joint=joint):
            rest.text = change.of(rest.text)
        for interface in element.xpath("self::ros2_control/joint[@name = $joint]/*", joint=joint):
            if interface.get("name") == "position":
                _restate_interface(interface, change)
            elif interface.get("name") in _RATE_INTERFACES:
                _restate_interface(interface, _Change(sign, 0.0))
    return passthrough_text(elements)


def _restate_pair(element: Element, names: tuple[str, str], change: _Change) -> None:
    values = [element.attrib.pop(name, None) for name in names]
    for name, value in zip(names[:: change.sign], values, strict=True):
        if value is not None:
            element.set(name, change.of(value))


def _restate_interface(interface: Element, change: _Change) -> None:
    for parameter in interface.iterfind("param"):
        name = parameter.get("name", "")
        if name in (*_PAIRED_PARAMETERS, "initial_value"):
            parameter.text = change.of(parameter.text)
        if name in _PAIRED_PARAMETERS and change.sign < 0:
            parameter.set("name", _PAIRED_PARAMETERS[name])
