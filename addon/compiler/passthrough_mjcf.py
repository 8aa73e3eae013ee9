"""Fit the elements of imported MJCF files to the robot as it now is: its names, and what it still has."""

from collections import Counter
from dataclasses import replace

from ..files import passthrough_mjcf as stored
from ..files.passthrough_mjcf import NamesByKind
from ..files.xml_reading import Element
from ..geometry import pose
from ..geometry.primitives import Cylinder, Sphere
from ..model.findings import Finding
from ..model.robot import EQUALITIES, WORLD, ImportedActuator, LinkJoint, MjcfPassthrough, Robot, Sensor
from .names import Names

_UNMOVED_WITHIN = 1e-5  # metres and radians
# What another target omits, with the path that finds each.
_CONTENTS = {
    "tendons": "tendon/*",
    EQUALITIES: "equality/*[not(@mimic)]",
    "actuators that are no joint's own": "actuator/*[not(drives)]",
    "actuators' names, gears and control ranges": "actuator/*[drives]",
    "sensors": "sensor/*[not(senses)]",
    "contact pairs": "contact/pair",
    "contact exclusions": "contact/exclude",
    "geoms' names, friction and contact settings": "shapes/*[@name or @contype]",
    "joints' solver settings, references and cones": "joints/*[count(@*) > 1]",
    "bodies' gravity compensation and other settings": "links/link[count(@*) > 1]",
    "starting poses": "links/free[@pos or @quat]",
    "keyframes": f"keyframe/key[not(@name = '{stored.HOME_KEYFRAME}')]",
    "cameras": "attached/camera[not(senses)]",
    "lights": "attached/light",
    "mocap bodies": "attached/body",
    "hidden geoms and further sites": "attached/geom | attached/site",
    "sets of solver options": "option[@* or *]",
    "custom values": "custom/*",
    "plugins": "extension/*",
}


def with_passthrough_mjcf(robot: Robot, text: str, names: Names) -> tuple[Robot, list[Finding]]:
    """An element that MuJoCo could no longer load is dropped, with a finding."""
    models = stored.parse_models(text)
    findings = []
    for model in models:
        sites = stored.sites_named_after(model, names.links)
        stored.rename(model, {"body": names.links, "joint": names.joints, "site": sites})
        findings += _match_sensors(model, robot, names)
        findings += _drop_what_no_longer_fits(model, robot)
    findings += _keep_actuator_names_distinct(models, robot)

    contents: Counter[str] = Counter()
    actuators = []
    named_links: set[str] = set()
    for model in models:
        for what, path in _CONTENTS.items():
            contents[what] += len(model.xpath(path))
        actuators += [_imported_actuator(element, robot) for element in model.iterfind("actuator/*")]
        named_links.update(_named_links(model))
    passthrough = MjcfPassthrough(stored.models_text(models), +contents, tuple(actuators), frozenset(named_links))
    return replace(robot, passthrough_mjcf=passthrough), findings


def _match_sensors(model: Element, robot: Robot, names: Names) -> list[Finding]:
    """An element stands for its sensor part for as long as that stays where it was."""
    sensors = {sensor.name: sensor for sensor in robot.sensors}
    findings = []
    for senses in model.findall("*/*/senses"):
        element = senses.getparent()
        name = senses.attrib.pop("part", "")
        sensor = sensors.get(names.links.get(name, ""))
        if sensor and _is_unmoved(sensor, senses, robot):
            senses.set("as", sensor.name)
            continue
        reason = f"'{name}' has been moved, and gets an element of Linkwright's" if sensor else f"'{name}' is gone"
        findings.append(_dropped(stored.describe(element), element, reason))
        element.getparent().remove(element)
    return findings


def _is_unmoved(sensor: Sensor, senses: Element, robot: Robot) -> bool:
    link = senses.get("body")
    if robot.rigid_group.get(link) != robot.rigid_group[sensor.frame]:
        return False
    return max(pose.gap(robot.home[link] @ stored.frame_of(senses), robot.home[sensor.frame])) < _UNMOVED_WITHIN


def _drop_what_no_longer_fits(model: Element, robot: Robot) -> list[Finding]:
    joints = _unchanged_joints(model, robot)
    _drop_deleted_shapes(model, robot)

    findings = []
    for element, reason in _unfit_elements(model, robot, joints).items():
        findings.append(_dropped(stored.describe(element), element, reason))
        element.getparent().remove(element)

    known: NamesByKind = {"body": {WORLD, *robot.link}, "joint": set(joints)}
    known["part"] = {shape.get("part") for shape in model.iterfind("shapes/shape")}
    for element, what, missing in stored.drop_dangling(model, known):
        findings.append(_dropped(what, element, f"its {missing.kind} '{missing.value}' is gone, or is of another kind"))
    return findings


def _keep_actuator_names_distinct(models: list[Element], robot: Robot) -> list[Finding]:
    """Each of Linkwright's own has its joint's name."""
    ours = set(robot.actuator)
    for model in models:
        ours.difference_update(model.xpath("actuator/*/drives/@joint"))
    findings = []
    taken = {"actuator": ours}
    for model in models:
        for old, new in stored.make_distinct(model, taken).get("actuator", {}).items():
            message = f"The imported actuator '{old}' is written as '{new}', since its name is taken."
            findings.append(Finding("import.value_changed", "warning", old, message))
    return findings


def _dropped(what: str, element: Element, reason: str) -> Finding:
    message = f"The imported {what} is left out, since {reason}. Undo that change if you need it."
    return Finding("import.element_dropped", "warning", element.get("name", element.tag), message)


def _unchanged_joints(model: Element, robot: Robot) -> dict[str, LinkJoint]:
    """The file's joints that are still of their kind. A wheel's is not: it has a new frame and sign."""
    imported_kinds = {element.get("joint"): element.tag for element in model.iterfind("joints/*")}
    joints = {}
    for joint in robot.all_moving_joints:
        if joint.role == "free" and imported_kinds.get(joint.name) == _kind_of(joint):
            joints[joint.name] = joint
    return joints


def _kind_of(joint: LinkJoint) -> str:
    assert joint.motion is not None
    if joint.ball:
        return "ball"
    return "slide" if joint.motion.slides else "hinge"


def _drop_deleted_shapes(model: Element, robot: Robot) -> None:
    sources: set[object] = set()
    for link in robot.links:
        sources.update(shape.source for shape in (*link.visuals, *link.collisions))
    for element in model.findall("shapes/shape"):
        if (element.get("part"), element.get("of")) not in sources:
            element.getparent().remove(element)


def _unfit_elements(model: Element, robot: Robot, joints: dict[str, LinkJoint]) -> dict[Element, str]:
    """Those whose joint or geom is still there, but has been edited past their use. Each has the reason."""
    unfit = {}
    for drives in model.iterfind("actuator/*/drives"):
        name = drives.get("joint")
        if name in joints and name not in robot.actuator:
            unfit[drives.getparent()] = f"'{name}' is now passive, or follows another joint"
    for sensor in model.xpath("sensor/*[starts-with(name(), 'jointlimit')]"):
        joint = joints.get(sensor.get("joint"))
        if joint and not joint.ball and joint.limits is None:
            unfit[sensor] = f"'{joint.name}' has no limits now"

    round_sources = set()
    for link in robot.links:
        for shape in (*link.visuals, *link.collisions):
            if isinstance(shape.geometry, Sphere | Cylinder):
                round_sources.add(shape.source)
    sources = {shape.get("name"): (shape.get("part"), shape.get("of")) for shape in model.iterfind("shapes/shape")}
    for wrap in model.iterfind("tendon/spatial/geom"):
        name = wrap.get("geom")
        if name in sources and sources[name] not in round_sources:
            unfit[wrap.getparent()] = f"'{name}', which it wraps around, is no longer a sphere or a cylinder"
    return unfit


def _imported_actuator(element: Element, robot: Robot) -> ImportedActuator:
    drives = element.find("drives")
    if drives is None:
        return ImportedActuator(element.get("name", ""), element.get("control", "general"), joint=None)
    actuator = robot.actuator[drives.get("joint")]
    scale = stored.control_scale(element, drives) if actuator.control == drives.get("control") else 1.0
    return ImportedActuator(element.get("name", ""), actuator.control, actuator.joint, scale)


def _named_links(model: Element) -> set[str]:
    """Those that an element needs. A link's own entry does not count, unless it has something to say."""
    links: set[str] = set()
    for element in model.xpath("*[not(self::links)]/* | links/*[count(@*) > 1]"):
        links.update(name.value for name in stored.references(element) if name.kind == "body")
    return links
