"""Put the sensors that came from a URDF's <gazebo> blocks back into one."""

from dataclasses import replace
from pathlib import Path

from ...files.gazebo_sensor_xml import FRAME_PATHS, KIND_OF_TYPE, read_sensor
from ...files.markup import Element, add, rpy, text, xyz
from ...files.output import Output
from ...files.xml_reading import parse_xml
from ...geometry import pose
from ...model.robot import Robot, Sensor
from ...model.spec import COMMON_FIELDS
from ..common.gazebo_sensors import add_to_urdf

ONLY_FRAMES = "Plain URDF states only its frames."


def add_imported_sensors(urdf: Element, robot: Robot, output: Output) -> None:
    """As it was written, with its plugin and its noise, unless its figures were edited since."""
    for sensor in robot.sensors:
        if not sensor.spec.gazebo_xml:
            output.omit(sensor.name, f"the {sensor.kind} sensor", ONLY_FRAMES)
            continue
        element = parse_xml(sensor.spec.gazebo_xml, Path(f"The gazebo_xml of '{sensor.name}'"))
        if _says_the_same(element, sensor):
            _add_as_imported(urdf, robot, sensor, element)
        else:
            add_to_urdf(urdf, robot, sensor)
            reason = "Its figures were edited, so it is written anew, for Gazebo Harmonic or later."
            output.omit(sensor.name, "its imported <sensor>, with any plugin", reason)


def _says_the_same(element: Element, sensor: Sensor) -> bool:
    if KIND_OF_TYPE.get(element.get("type", "")) != sensor.kind:
        return False
    stated = read_sensor(element, f"'{sensor.name}'").spec
    spec = sensor.spec
    not_in_the_element = {name: getattr(spec, name) for name in ("frame", "origin_m", "gazebo_xml", *COMMON_FIELDS)}
    return replace(stated, **not_in_the_element) == spec


def _add_as_imported(urdf: Element, robot: Robot, sensor: Sensor, element: Element) -> None:
    """Its name, its pose and its frame follow the robot."""
    element.set("name", sensor.name)
    if not pose.is_identity(pose.invert(read_sensor(element, sensor.name).origin) @ sensor.origin, within=1e-6):
        for old_pose in element.findall("pose"):
            element.remove(old_pose)
        add(element, "pose", text([*xyz(sensor.origin), *rpy(sensor.origin)]))
    for path in FRAME_PATHS:
        for setting in element.findall(path):
            if (setting.text or "").strip().lstrip("/") == sensor.spec.frame != sensor.message_frame:
                setting.text = sensor.message_frame
    reference = robot.joint_above[sensor.link].name if sensor.kind == "Force_torque" else sensor.link
    add(urdf, "gazebo", reference=reference).append(element)
