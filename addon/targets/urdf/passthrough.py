"""Put the imported elements that Linkwright does not model back into a URDF."""

from ...files.markup import Element
from ...files.output import Output
from ...files.passthrough_xml import passthrough_elements, references
from ...model.robot import Robot
from ..common.extras import merge_elements


def add_passthrough(urdf: Element, robot: Robot, output: Output) -> None:
    """An element that names a link or a joint which the robot does not have is left out."""
    if robot.passthrough is None:
        return
    links = set(robot.link)
    joints = {joint.name for joint in robot.joints}
    known = {"link": links, "joint": joints, "either": links | joints}

    kept = []
    for element in passthrough_elements(robot.passthrough.xml):
        for owner, attribute, kind in references(element):
            name = owner.get(attribute)
            if name not in known[kind]:
                output.omit(name, f"its imported <{element.tag}>", "The robot has no link or joint of this name.")
                break
        else:
            kept.append(element)
    merge_elements(urdf, kept)
