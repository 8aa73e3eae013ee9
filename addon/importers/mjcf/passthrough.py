"""Collect what an MJCF model holds beside its links and joints. `files/passthrough_mjcf.py` describes the result."""

import copy
from collections.abc import Collection

from lxml import etree

from ...files import passthrough_mjcf as stored
from ...files.markup import Element, add, text
from ...model.robot import WORLD
from ..imported_tree import ImportedTree
from .actuators import control_slice, read_actuators
from .compiled import WORLD_BODY, CompiledModel, JointType
from .geoms import GeomType
from .keyframes import read_keyframes
from .saved_xml import SavedXml
from .sensors import SensorReader
from .topology import RobotBodies, is_target

_COPIED_SECTIONS = (
    "option", "size", "statistic", "visual", "extension", "custom", "contact", "tendon", "equality", "actuator",
    "sensor",
)  # fmt: skip
_FIRST_GEOM_WRAP = 4  # MuJoCo's mjWRAP_SPHERE, which mjWRAP_CYLINDER follows
_POSE = ("pos", "quat", "fromto", "euler", "axisangle", "xyaxes", "zaxis")
_FORM = ("type", "size", "mesh", "hfield", "fitscale", "mass", "density", "shellinertia", *_POSE)
_LOOK = ("material", "rgba", "group", "castshadow")
# The attributes that links and joints already say.
_OF_A_LINK = ("name", "childclass", "mocap", "fuse", *_POSE)
_OF_A_JOINT = ("name", "type", "pos", "axis", "limited", "springref", "springdamper", "align")
_JOINT_PROPERTIES = ("damping", "stiffness", "armature", "frictionloss")


class PassthroughCollector:
    def __init__(self, compiled: CompiledModel, robot: RobotBodies, tree: ImportedTree) -> None:
        self._compiled = compiled
        self._model = compiled.model
        self._robot = robot
        self._tree = tree
        self._saved = SavedXml(compiled)
        self._root = etree.Element("mujoco")
        self._links, self._joints, self._shapes, self._frames = (add(self._root, tag) for tag in stored.ADDING_SECTIONS)
        self._attached = add(self._root, "attached")
        # A fixed root stands for the world, so that what is on the world goes wherever the robot is mounted.
        self._world = WORLD if robot.floating else compiled.body_names[robot.root_id]
        self.sensors = SensorReader(compiled, compiled.body_names[robot.root_id], tree)
        self._mocap_bodies: dict[int, Element] = {}

    def collect(self, frames: dict[int, str], mimics: Collection[int]) -> str:
        """`frames` has the link that each site became, by id. `mimics` are the ids of those equalities."""
        self._add_links()
        self._add_joints()
        self._add_mocap_bodies()
        self._add_geoms()
        self._add_sites(frames)
        self._add_cameras_and_lights()
        self._copy_sections()
        self._mark_equalities(mimics)

        actuators = self._root.findall("actuator/*")
        read_actuators(self._compiled, actuators, self._tree)
        for actuator_id, actuator in enumerate(actuators):
            self._state_counts(actuator_id, actuator)
        read_keyframes(self._compiled, [actuator.get("name") for actuator in actuators], add(self._root, "keyframe"))

        self._drop_what_is_not_of_the_robot()
        self.sensors.read(self._root)
        stored.rename(self._root, {"body": {WORLD: self._world}})
        for body in self._mocap_bodies.values():
            body.set("body", WORLD)
        for section in list(self._root):
            if not len(section) and not section.attrib:
                self._root.remove(section)
        return stored.models_text([self._root])

    def _add_links(self) -> None:
        body_names = set(self._compiled.body_names)
        for body_id in self._robot.body_ids:
            attributes = {}
            if body_id != WORLD_BODY:
                attributes = _without(self._saved.by_id["body"][body_id], _OF_A_LINK)
            add(self._links, "link", body=self._compiled.body_names[body_id], **attributes)
        for joint in self._tree.joints.values():
            if joint.motions and joint.b.part not in body_names:
                add(self._links, "joint_link", body=joint.b.part)

    def _add_joints(self) -> None:
        for joint_id, name in enumerate(self._compiled.joint_names):
            joint = self._model.joint(joint_id)
            if joint.bodyid[0] not in self._robot.body_ids:
                continue
            element = self._saved.by_id["joint"][joint_id]
            attributes = _without(element, _OF_A_JOINT)
            kind = JointType(joint.type[0])
            if kind != JointType.BALL or not joint.limited[0]:
                attributes.pop("range", None)
            if kind == JointType.FREE:
                self._add_free_joint(element, attributes)
                continue
            for key in _JOINT_PROPERTIES:
                if len(attributes.get(key, "").split()) == 1:  # more are the terms of a polynomial
                    del attributes[key]
            add(self._joints, kind.name.lower(), joint=name, **attributes)

    def _add_free_joint(self, element: Element, attributes: dict[str, str]) -> None:
        body = self._model.body(self._robot.root_id)
        position = body.pos if body.pos.any() else None
        quaternion = body.quat if body.quat[1:].any() else None
        root = self._compiled.body_names[body.id]
        add(self._links, "free", body=root, name=element.get("name"), pos=position, quat=quaternion, **attributes)

    def _add_mocap_bodies(self) -> None:
        for body_id in range(self._model.nbody):
            if is_target(self._model, body_id) and body_id not in self._robot.body_ids:
                body = self._model.body(body_id)
                name = self._compiled.body_names[body_id]
                element = add(self._attached, "body", name=name, body=WORLD, mocap=True, pos=body.pos, quat=body.quat)
                add(element, "inertial", pos=body.ipos, quat=body.iquat, mass=0, diaginertia=(0, 0, 0))
                self._mocap_bodies[body_id] = element

    def _attach(self, element: Element, body_id: int, **exact: object) -> None:
        """Keep an element whole, with `exact` in place of its pose and size. Its assets are not kept."""
        attributes = _without(element, (*_POSE, *exact, "material", "texture"))
        if body_id in self._mocap_bodies:
            add(self._mocap_bodies[body_id], element.tag, **attributes, **exact)
        elif body_id == WORLD_BODY or body_id in self._robot.body_ids:
            add(self._attached, element.tag, body=self._compiled.body_names[body_id], **attributes, **exact)

    def _add_geoms(self) -> None:
        wrapped_ids = self._model.wrap_objid[self._model.wrap_type >= _FIRST_GEOM_WRAP]
        roles = {}
        for link in self._tree.links.values():
            roles.update({(link.name, body.name): body.role for body in link.part.bodies})
        for geom_id, element in sorted(self._saved.by_id["geom"].items()):
            geom = self._model.geom(geom_id)
            body_id = int(geom.bodyid[0])
            source = (self._compiled.body_names[body_id], self._compiled.shape_names[geom_id])
            is_primitive = GeomType.SPHERE <= geom.type[0] <= GeomType.BOX
            is_surroundings = body_id == WORLD_BODY and geom_id not in wrapped_ids
            if source in roles:
                self._add_shape(geom_id, source, is_solid=roles[source] != "visual")
            elif is_primitive and not is_surroundings:
                color = self._color(geom.matid[0], geom.rgba)
                form = {"size": geom.size, "pos": geom.pos, "quat": geom.quat, "mesh": None}
                self._attach(element, body_id, **form, rgba=color, mass=0)
            elif body_id in self._mocap_bodies:
                self._tree.omit(source[1], "the geom", "A mocap body keeps only its primitive shapes.")

    def _add_shape(self, geom_id: int, source: tuple[str, str], is_solid: bool) -> None:
        geom = self._model.geom(geom_id)
        attributes = _without(self._saved.by_id["geom"][geom_id], (*_FORM, *_LOOK))
        if is_solid:
            attributes.update(contype=text(geom.contype[0]), conaffinity=text(geom.conaffinity[0]))
        else:
            attributes = {key: value for key, value in attributes.items() if key in stored.NOT_OF_CONTACT}
        if geom.type[0] == GeomType.ELLIPSOID:  # a part has it as a mesh
            attributes.update(type="ellipsoid", size=text(geom.size), pos=text(geom.pos), quat=text(geom.quat))
        if attributes:
            add(self._shapes, "shape", part=source[0], of=source[1], **attributes)

    def _add_sites(self, frames: dict[int, str]) -> None:
        for site_id, element in sorted(self._saved.by_id["site"].items()):
            site = self._model.site(site_id)
            look = {"size": site.size, "rgba": self._color(site.matid[0], site.rgba)}
            if element.attrib.pop("mesh", None):
                element.attrib.pop("type", None)
                self._tree.omit(site.name, "the site's mesh", "It becomes a sphere.")
            if site_id in frames:
                add(
                    self._frames,
                    "frame",
                    body=frames[site_id],
                    **_without(element, (*_POSE, *look, "material")),
                    **look,
                )
            else:
                self._attach(element, int(site.bodyid[0]), pos=site.pos, quat=site.quat, **look)

    def _add_cameras_and_lights(self) -> None:
        for camera_id, element in sorted(self._saved.by_id["camera"].items()):
            camera = self._model.camera(camera_id)
            self._attach(element, int(camera.bodyid[0]), pos=camera.pos, quat=camera.quat)
        for light_id, element in sorted(self._saved.by_id["light"].items()):
            light = self._model.light(light_id)
            self._attach(element, int(light.bodyid[0]), pos=light.pos, dir=light.dir)
        for body_id, body in self._saved.by_id["body"].items():
            for plugin in body.iterfind("plugin"):
                name = self._compiled.body_names[body_id]
                kept = copy.deepcopy(plugin)
                kept.set("body", name)
                self._attached.append(kept)

    def _color(self, material_id: int, rgba: Collection[float]) -> str:
        if material_id >= 0:
            rgba = self._model.mat_rgba[material_id]
        return " ".join(f"{channel:.6g}" for channel in rgba)

    def _copy_sections(self) -> None:
        for tag in _COPIED_SECTIONS:
            self._root.extend(self._saved.root.findall(tag))
        for size in self._root.iterfind("size"):
            for key in size.keys():  # noqa: SIM118, since it is changed meanwhile
                if key == "nkey" or key.startswith("nuser_"):  # MuJoCo counts these itself
                    del size.attrib[key]
        for tendon_id, tendon in enumerate(self._root.iterfind("tendon/*")):
            if "springlength" in tendon.attrib:
                tendon.set("springlength", text(self._model.tendon_lengthspring[tendon_id]))
            if tendon.tag == "fixed":  # its class may state what only a spatial tendon has
                for key in ("material", "rgba", "width"):
                    tendon.attrib.pop(key, None)
            elif tendon.attrib.pop("material", None):
                tendon.set("rgba", self._color(self._model.tendon_matid[tendon_id], ()))

    def _mark_equalities(self, mimics: Collection[int]) -> None:
        for equality_id, equality in enumerate(self._root.iterfind("equality/*")):
            if equality_id in mimics:
                equality.set("mimic", "true")
            if "body1" in equality.attrib and not equality.get("body2"):
                equality.set("body2", WORLD)

    def _state_counts(self, actuator_id: int, actuator: Element) -> None:
        """How many values it has in a keyframe, where that is not one control and no activation."""
        controls = control_slice(self._model, actuator_id)
        counts = (controls.stop - controls.start, self._model.actuator_actnum[actuator_id])
        if counts != (1, 0):
            actuator.set("counts", text(counts))

    def _drop_what_is_not_of_the_robot(self) -> None:
        links = set(self._tree.links)
        known = {"body": {WORLD, *links}, "part": links, "joint": set(self._tree.joints)}
        for element, what, missing in stored.drop_dangling(self._root, known):
            message = f"The {what} is left out, since its {missing.kind} '{missing.value}' is no part of the robot."
            self._tree.warn("import.element_dropped", element.get("name", element.tag), self._compiled.where, message)


def _without(element: Element, keys: Collection[str]) -> dict[str, str]:
    return {key: value for key, value in element.items() if key not in keys}
