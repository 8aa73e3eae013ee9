"""Add the elements of imported MJCF files to the robot's own."""

from dataclasses import replace

from ....files import passthrough_mjcf as stored
from ....files.markup import Element, add, text
from ....files.output import Output
from ....files.passthrough_mjcf import control_scale, imported_free_joint, numbers
from ....model.findings import Finding
from ....model.robot import TOKEN_INERTIA, WORLD, Robot
from ....model.world import TIMESTEP
from ....model.world_body import FLOOR
from ..geoms import GeomWriter
from ..sections import Sections
from .actuators import apply_edits
from .bodies import add_joint_attributes, fold_frame, fold_joint_link, measure_from_references
from .geoms import add_geom_attributes
from .keyframes import KeyframeWriter
from .sensors import apply_lens

_SETTINGS = ("size", "statistic", "visual")


class ImportedWriter:
    """`add_to` comes after all that Linkwright writes but the keyframe, and `add_keyframes` after that."""

    def __init__(self, robot: Robot, sections: Sections, output: Output) -> None:
        assert robot.passthrough_mjcf is not None
        self._robot = robot
        self._sections = sections
        self._output = output
        self._models = stored.parse_models(robot.passthrough_mjcf.xml)
        self._free_joint = imported_free_joint(robot, self._models)
        self._bodies: dict[str, Element] = {}
        self._joints: dict[str, Element] = {}
        self._activation_counts: dict[Element, int] = {}

    def rest_of_robot(self) -> Robot:
        """What is left for Linkwright to write: not the imported sensors, nor armature where it has set no gain."""
        joints = {element.get("joint") for element in self._all("joints/*")} - self._joints_with_our_gains()
        armature = {joint: value for joint, value in self._robot.steadying_armature.items() if joint not in joints}
        imported_sensors = {senses.get("as") for senses in self._all("*/*/senses")}
        sensors = tuple(sensor for sensor in self._robot.sensors if sensor.name not in imported_sensors)
        return replace(self._robot, steadying_armature=armature, sensors=sensors)

    def shape_sources(self) -> set[object]:
        """Those of the shapes that were geoms of an imported file."""
        return {(element.get("part"), element.get("of")) for element in self._all("shapes/shape")}

    def add_to(self, bodies: dict[str, Element], geoms: GeomWriter) -> None:
        self._bodies = {WORLD: self._sections.world, **bodies}
        self._joints = {joint.get("name"): joint for joint in self._sections.world.iter("joint")}
        self._add_options()
        our_actuators = self._take_our_actuators()
        self._settle_sensors()
        self._keep_names_distinct()

        for element in self._all("joints/*"):
            add_joint_attributes(self._joints[element.get("joint")], element)
        for element in self._all("shapes/shape"):
            source = (element.get("part"), element.get("of"))
            add_geom_attributes(element, geoms.visuals_of[source], geoms.solids_of[source])
        self._add_link_attributes()
        self._add_attached()
        self._add_equalities()
        self._add_actuators(our_actuators)
        self._add_sites()
        self._remove_our_exclusions(keep_adjacent=not self._fold_joint_links())

        self._sections.sensor[:0] = self._all("sensor/*")
        self._sections.contact[:0] = self._all("contact/*")
        self._sections.custom.extend(self._all("custom/*"))
        self._sections.tendon.extend(self._all("tendon/*"))
        self._add_plugins()
        self._remove_unused_meshes()

    def add_keyframes(self) -> None:
        KeyframeWriter(self._sections, self._activation_counts).rewrite(self._models, self._free_joint is not None)

    def _all(self, path: str) -> list[Element]:
        elements = []
        for model in self._models:
            elements += model.findall(path)
        return elements

    def _warn(self, subject: str, message: str) -> None:
        self._output.findings.append(Finding("import.value_changed", "warning", subject, message))

    def _joints_with_our_gains(self) -> set[str]:
        imported = {drives.get("joint"): drives.get("control") for drives in self._all("actuator/*/drives")}
        joints = set()
        for actuator in self._robot.actuators:
            if actuator.control != "torque" and imported.get(actuator.joint) != actuator.control:
                joints.add(actuator.joint)
        return joints

    def _add_options(self) -> None:
        """Those of the first file. Ours stay only where a gain of ours needs them to be steady."""
        first = self._models[0]
        option = self._sections.option
        imported = _options_of(first)
        if any(_options_of(model) != imported for model in self._models):
            self._warn(self._robot.name, "The imported files' <option>s differ, and the first file's is used.")

        ours = dict(option.attrib)
        option.attrib.clear()
        for element in first.iterfind("option"):
            option.attrib.update(element.attrib)
            option.extend(element)
        if self._joints_with_our_gains() or self._robot.base:
            ours["timestep"] = text(min(numbers(option, "timestep", text(TIMESTEP))[0], TIMESTEP))
            if not self._robot.base:
                del ours["cone"]
            option.attrib.update(ours)
            settings = ", ".join(f"{key} {value}" for key, value in ours.items())
            message = (
                f"The gains that Linkwright works out need {settings}, so the imported joints have these too. "
                "To choose others, state an <option> in an Extra mjcf file."
            )
            self._warn(self._robot.name, message)
        for tag in _SETTINGS:
            for element in first.findall(tag):
                option.addnext(element)

    def _take_our_actuators(self) -> dict[str, Element]:
        """Remove those that imported ones stand for. Returns them by joint."""
        joints = {drives.get("joint") for drives in self._all("actuator/*/drives")}
        taken = {}
        for element in list(self._sections.actuator):
            if element.get("joint") in joints:
                taken[element.get("joint")] = element
                self._sections.actuator.remove(element)
        return taken

    def _settle_sensors(self) -> None:
        """The frames that Linkwright gives a sensor are of no use to an imported element."""
        sensors = {sensor.name: sensor for sensor in self._robot.sensors}
        needed = {name.value for model in self._models for name in stored.references(model) if name.kind == "body"}
        needed.update(name.value for name in stored.references(self._sections.root))
        for senses in self._all("*/*/senses"):
            element = senses.getparent()
            element.remove(senses)
            element.text = None
            sensor = sensors[senses.get("as")]
            apply_lens(element, senses, sensor)
            for name in (sensor.message_frame, sensor.frame):
                body = self._bodies[name]
                is_bare = body.getparent() is not None and all(child.tag in ("inertial", "site") for child in body)
                if is_bare and name not in needed and self._is_spare(name):
                    body.getparent().remove(body)

    def _keep_names_distinct(self) -> None:
        """Linkwright's own elements keep their names, since its drivers look them up."""
        imported_links = {element.get("body") for element in self._all("links/link") + self._all("frames/frame")}
        our_references = {name.value for name in stored.references(self._sections.root) if name.kind == "site"}
        for name in (imported_links & self._bodies.keys()) - our_references:
            for site in self._bodies[name].findall("site"):
                if site.get("name") == name:  # it only marks an empty link
                    self._bodies[name].remove(site)

        taken = stored.defined_names(self._sections.root)
        taken["geom"].add(FLOOR)  # the scene's
        taken["free joint"] = set(self._joints)
        for model in self._models:
            for kind, renames in stored.make_distinct(model, taken).items():
                for old, new in renames.items():
                    self._warn(old, f"The imported {kind} '{old}' is written as '{new}', since its name is taken.")

    def _add_link_attributes(self) -> None:
        for element in self._all("links/link"):
            body = self._bodies.get(element.get("body"))  # it may have been merged
            if body is not None and body is not self._sections.world:
                body.attrib.update({key: value for key, value in element.items() if key != "body"})
        if self._free_joint is None:
            return
        joint = self._bodies[self._robot.root.name].find("freejoint")
        attributes = {key: value for key, value in self._free_joint.items() if key not in ("body", "pos", "quat")}
        if attributes.keys() - {"name", "group"}:  # a <freejoint> can have no others
            joint.tag = "joint"
            joint.set("type", "free")
        joint.attrib.update(attributes)

    def _add_attached(self) -> None:
        for element in self._all("attached/*"):
            body = self._bodies[element.attrib.pop("body")]
            if element.tag == "body":  # a mocap body can only be the world's
                body = self._sections.world
            body.append(element)

    def _add_equalities(self) -> None:
        """A mimic keeps its place and its softness, with the ratio and the offset that it now has."""
        section = self._sections.equality
        mimics = {}
        for element in section.iterfind("joint"):
            measure_from_references(element, self._joints)
            mimics[element.get("joint1"), element.get("joint2")] = element
        imported = []
        for element in self._all("equality/*"):
            if element.attrib.pop("mimic", None):
                ours = mimics.pop((element.get("joint1"), element.get("joint2")), None)
                if ours is None:
                    continue  # it no longer follows
                element.set("polycoef", ours.get("polycoef"))
                section.remove(ours)
            imported.append(element)
        section[:0] = imported

    def _add_actuators(self, ours: dict[str, Element]) -> None:
        joints = {joint.name: joint for joint in (*self._robot.joints, *self._robot.loop_joints)}
        elements = []
        for element in self._all("actuator/*"):
            control_count, activation_count = numbers(element, "counts", "1 0")
            element.attrib.pop("counts", None)
            element.attrib.pop("control", None)
            self._sections.set_home(element, *[0.0] * int(control_count))
            self._activation_counts[element] = int(activation_count)
            drives = element.find("drives")
            if drives is not None:
                element.remove(drives)
                element.text = None
                joint = joints[drives.get("joint")]
                actuator = self._robot.actuator[joint.name]
                if actuator.control != drives.get("control"):
                    ours[joint.name].set("name", element.get("name"))
                    element = ours[joint.name]
                else:
                    apply_edits(element, drives, joint, actuator, self._joints[joint.name])
                    if actuator.control == "position":
                        self._sections.set_home(element, joint.value * control_scale(element, drives))
            elements.append(element)
        self._sections.actuator[:0] = elements

    def _add_sites(self) -> None:
        imported_links = {element.get("body") for element in self._all("links/link")}
        for frame in self._all("frames/frame"):
            name = frame.attrib.pop("body")
            site = add(self._bodies[name], "site", **frame.attrib)
            if name not in imported_links and self._is_spare(name):
                fold_frame(self._bodies[name], site)

    def _is_spare(self, link: str) -> bool:
        """Whether it has no mass, and none of our elements names it."""
        if link not in self._robot.link or self._robot.link[link].inertia.mass > TOKEN_INERTIA.mass:
            return False
        return not self._sections.equality.xpath("*[@body1 = $link or @body2 = $link]", link=link)

    def _fold_joint_links(self) -> bool:
        """Returns whether all could be folded."""
        are_all_folded = True
        for element in self._all("links/joint_link"):
            name = element.get("body")
            if not (self._is_spare(name) and fold_joint_link(self._bodies[name])):
                are_all_folded = False
        return are_all_folded

    def _remove_our_exclusions(self, keep_adjacent: bool) -> None:
        """Between the links of one file, that file says what collides."""
        files = {}
        for model in self._models:
            files.update({element.get("body"): model for element in model.iterfind("links/*")})
        for exclude in self._sections.contact.findall("exclude"):
            pair = (exclude.get("body1"), exclude.get("body2"))
            is_in_one_file = pair[0] in files and files[pair[0]] is files.get(pair[1])
            if is_in_one_file and not (keep_adjacent and self._robot.no_contact.get(pair) == "Adjacent"):
                self._sections.contact.remove(exclude)

    def _add_plugins(self) -> None:
        plugins: dict[str, Element] = {}
        for plugin in self._all("extension/plugin"):
            first = plugins.setdefault(plugin.get("plugin"), plugin)
            if first is not plugin:
                first.extend(plugin)
        if plugins:
            extension = add(self._sections.root, "extension")
            extension.extend(plugins.values())
            self._sections.option.addnext(extension)

    def _remove_unused_meshes(self) -> None:
        """Those that stood for ellipsoids."""
        used = {geom.get("mesh") for geom in self._sections.world.iter("geom")}
        for mesh in self._sections.asset.findall("mesh"):
            if mesh.get("name") not in used:
                self._sections.asset.remove(mesh)


def _options_of(model: Element) -> dict[str, str]:
    options = {}
    for element in model.xpath("option | option/flag"):
        options.update({f"{element.tag} {key}": value for key, value in element.items()})
    return options
