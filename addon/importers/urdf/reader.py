"""Read a URDF into an Assembly."""

import copy
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from lxml import etree

from ...files.meshes.loading import MeshLoader
from ...files.passthrough_xml import passthrough_text
from ...files.xml_reading import Element
from ...geometry import pose
from ...geometry.inertia import MOMENT_NAMES, Inertia, tensor_from_six
from ...model.assembly import Assembly
from ...model.errors import suggest
from ...model.fields import LIMIT, NOT_NEGATIVE, NUMBER, Choice, Direction, Number
from ...model.findings import listed
from ...model.options import Options
from ...model.robot import WORLD, WORLD_JOINT
from ..imported_tree import ImportedTree
from .elements import Tag
from .packages import Packages
from .shapes import UrdfShapes, origin_of

_KINDS = {"fixed": "Rigid", "revolute": "Revolute", "continuous": "Revolute", "prismatic": "Slider", "planar": "Planar"}
_TYPE = Choice((*_KINDS, "floating"))


def read_urdf(element: Element, path: Path, options: Options) -> Assembly:
    return _Urdf(Tag(element, path), options).assembly()


class _Urdf:
    def __init__(self, robot: Tag, options: Options) -> None:
        self.robot, self.tree = robot, ImportedTree(robot.path)
        self.meshes = MeshLoader(self.tree.findings, not options.ignore_up_axis)
        self.packages = Packages(robot.path, options.package_folders, robot.element.xpath("link//@filename"))
        self.shapes = UrdfShapes(robot, self.tree, self.packages, self.meshes)
        self.parents: dict[str, tuple[str, Tag]] = {}

    def assembly(self) -> Assembly:
        robot, tree = self.robot, self.tree
        tree.name = robot.text("name") or tree.name
        robot.text("version")
        for link in robot.all("link"):
            self._link(link)
        for joint in robot.all("joint"):
            self._check_ends(joint)
        root = self._root()
        hung = [(child, tag) for child, (parent, tag) in self.parents.items() if parent == root]
        loose = root == WORLD and len(hung) == 1 and hung[0][1].value("type", _TYPE) == "floating"
        for child, (parent, joint) in self.parents.items():
            if not (loose and parent == root):
                self._joint(joint, parent, child)
        self._mimics()
        if loose:
            root, joint = hung[0]
            origin_of(joint), joint.first("axis")
            del tree.links[WORLD]
            tree.omit(
                WORLD, f"the link and '{joint.text('name')}'", f"'{root}' is the root, and floats from the origin."
            )
        self._report_guesses()
        anchored = self._own_hints()
        carried = passthrough_text(self._unmodelled())
        assembly = tree.assembly(root, root != WORLD and not anchored, self.meshes.read_paths, carried)
        return replace(assembly, is_assumed_floating=root != WORLD and not (anchored or loose))

    def _report_guesses(self) -> None:
        robot, tree = self.robot, self.tree
        if turned := self.meshes.stood_up:
            message = (
                f"Collada meshes that say Z is not up were turned upright: {listed(turned)}. Some robots are drawn "
                "for viewers that ignore this. If they now lie on their sides, pass --ignore-up-axis."
            )
            tree.warn("import.up_axis", turned[0], str(robot.path), message)
        for package, file in self.packages.guessed.items():
            reason = f"No folder has its name, so files such as {file} are taken for its own. --package names another."
            tree.omit(package, "the package's folder", reason)
        for macro in robot.element.xpath("(//*[starts-with(name(), 'xacro:')])[1]"):
            message = "This is xacro, which is expanded only in a file named .xacro. Rename it, if you trust it."
            tree.warn("import.unknown_key", robot.path.name, Tag(macro, robot.path).where, message)
        if robot.element.xpath("link/visual/@name | link/collision/@name"):
            tree.omit(robot.path.name, "the names of visuals and collisions", "An export numbers them, or names none.")

    def _link(self, tag: Tag) -> None:
        name, inertia = tag.required("name"), None
        if name in self.tree.links:
            raise tag.fail(f"The link '{name}' is already stated at {self.tree.links[name].where}. Rename one.")
        if inertial := tag.first("inertial"):
            frame, mass = origin_of(inertial), inertial.needed("mass").value("value", NOT_NEGATIVE, ...)
            moments = inertial.first("inertia")
            six = [moments.value(key, NUMBER, 0.0) if moments else 0.0 for key in MOMENT_NAMES]
            if mass:
                inertia = Inertia.from_tensor(mass, pose.ORIGIN, tensor_from_six(six)).moved(frame)
            elif any(six):
                message = f"'{name}' states an inertia but no mass, which no body has. It gets neither; state its mass."
                self.tree.warn("mass.inertia_possible", name, inertial.where, message)
        self.tree.add_link(name, tag.where, self.shapes.bodies(tag, name), inertia)

    def _check_ends(self, joint: Tag) -> None:
        name, (parent, child) = (
            joint.required("name"),
            (joint.needed(end).required("link") for end in ("parent", "child")),
        )
        for end in (parent, child):
            if end not in self.tree.links:
                raise joint.fail(f"'{name}' names the link '{end}', which is not there.{suggest(end, self.tree.links)}")
        if child in self.parents:
            raise joint.fail(f"'{child}' already hangs on the joint at {self.parents[child][1].where}. Keep one.")
        self.parents[child] = parent, joint

    def _root(self) -> str:
        roots = [name for name in self.tree.links if name not in self.parents]
        if not self.tree.links:
            raise self.robot.fail(
                "This robot has no <link>. If it is made of macros, name the file that calls them, as .xacro."
            )
        if len(roots) > 1:
            raise self.robot.fail(f"No joint holds {listed(roots)} together. A URDF is one tree; join them.")
        children: dict[str, list[str]] = {}
        for child, (parent, _) in self.parents.items():
            children.setdefault(parent, []).append(child)
        reached = list(roots)
        for name in reached:
            reached += children.get(name, ())
        if cut_off := sorted(self.tree.links.keys() - set(reached)):
            raise self.parents[cut_off[0]][1].fail(f"The joints of {listed(cut_off)} make a cycle. Break it.")
        return roots[0]

    def _joint(self, tag: Tag, parent: str, child: str) -> None:
        name, kind, origin, tree = tag.required("name"), tag.value("type", _TYPE, ...), origin_of(tag), self.tree
        if name in tree.joints:
            raise tag.fail(f"The joint '{name}' is already stated at {tree.joints[name].where}. Rename one.")
        if kind == "fixed":
            tree.add_joint(name, "Rigid", parent, child, origin, tag.where)
        elif kind == "floating":
            for letter, axis in zip("xyz", ((1, 0, 0), (0, 1, 0), (0, 0, 1)), strict=True):
                step = tree.add_link(tree.spare_name(f"{name}_{letter}_link"), tag.where)
                slide = tree.spare_name(f"{name}_{letter}")
                tree.add_joint(slide, "Slider", parent, step, origin, tag.where, axis=axis, passive=True, unrated=True)
                parent, origin = step, pose.IDENTITY
            tree.add_joint(name, "Ball", parent, child, origin, tag.where, passive=True, unrated=True)
            tree.omit(
                name, "the type floating", "Inside a tree it becomes three slides and a ball, which nothing drives."
            )
        else:
            tree.add_joint(name, _KINDS[kind], parent, child, origin, tag.where, **self._settings(tag, name, kind))

    def _settings(self, tag: Tag, name: str, kind: str) -> dict[str, Any]:
        axis, limit, dynamics = tag.first("axis"), tag.first("limit"), tag.first("dynamics")
        settings: dict[str, Any] = {"axis": axis.value("xyz", Direction(), (1, 0, 0)) if axis else (1, 0, 0)}
        for owner, keys in ((limit, ("effort", "velocity")), (dynamics, ("damping", "friction"))):
            if owner:
                settings |= {key: self._rating(owner, key, name) for key in keys}
        settings["unrated"] = not (settings.get("effort") and settings.get("velocity"))
        lower, upper = (self._limit(limit, key, name) if limit else 0.0 for key in ("lower", "upper"))
        if limit and kind in ("revolute", "prismatic"):
            if lower > upper:
                self._changed(name, limit, f"The limits of '{name}' run backward, so they are swapped.")
            lower, upper = sorted((lower, upper))
            settings |= {"limits": ((lower, upper),), "values": (min(max(0.0, lower), upper),)}
        elif kind == "revolute":
            self._changed(
                name, tag, f"'{name}' has no <limit>, so it turns without end. Add one, or make it continuous."
            )
        elif lower or upper:
            self.tree.omit(name, "lower and upper", f"They mean nothing on a {kind} joint.")
        return settings

    def _limit(self, tag: Tag, key: str, joint: str) -> float:
        if abs(value := tag.value(key, Number(largest=math.inf), 0.0)) <= LIMIT.largest:
            return float(value)
        self._changed(joint, tag, f"The {key} of '{joint}' is beyond {LIMIT.largest:g}, so it is cut to that.")
        return math.copysign(LIMIT.largest, value)

    def _rating(self, tag: Tag, key: str, joint: str) -> float | None:
        if (value := self._limit(tag, key, joint) if tag.name == "limit" else tag.value(key, NUMBER, 0.0)) < 0:
            self._changed(joint, tag, f"The {key} of '{joint}' is negative, so it is left out.")
        return value if value > 0 else None

    def _changed(self, subject: str, tag: Tag, message: str) -> None:
        self.tree.warn("import.value_changed", subject, tag.where, message)

    def _mimics(self) -> None:
        joints = self.tree.joints
        for _, tag in self.parents.values():
            name = tag.required("name")
            if name in joints and len(joints[name].motions) == 1 and (mimic := tag.first("mimic")):
                leader, line = (
                    mimic.required("joint"),
                    (mimic.value("multiplier", NUMBER, 1.0), mimic.value("offset", NUMBER, 0.0)),
                )
                if leader != name and leader in joints and len(joints[leader].motions) == 1:
                    properties = replace(joints[name].properties, ratio=line[0], offset=line[1])
                    joints[name] = replace(joints[name], follows=leader, properties=properties)
                else:
                    message = f"'{name}' mimics '{leader}', which is no other moving joint, so it moves freely."
                    self._changed(name, mimic, message + suggest(leader, sorted(joints.keys() - {name})))

    def _own_hints(self) -> bool:
        """Take out what an export writes anew. Returns whether that fixed the robot to the world."""
        anchors = self.robot.element.xpath(
            f"gazebo[count(*) = 1 and joint[@name = '{WORLD_JOINT}' and @type = 'fixed']]"
        )
        hints = self.robot.element.findall("mujoco")
        if any(len(hint) > 1 or set(hint[0].attrib) - {"fusestatic", "discardvisual"} for hint in hints if len(hint)):
            self.tree.omit(
                self.robot.path.name, "<mujoco>", "It describes the old file's meshes; an export writes its own."
            )
        for element in (*anchors, *hints):
            self.robot.element.remove(element)
        return bool(anchors)

    def _unmodelled(self) -> list[Element]:
        """What was not read: that of the robot, a link or a joint is carried, and what lies deeper is listed."""
        carried: list[Element] = []
        shells: dict[Tag, Element] = {}
        for owner, stray, like in self.robot.unread():
            written = f"'{stray}'" if isinstance(stray, str) else f"<{etree.QName(stray).localname}>"
            named = next(
                e.get("name", "") for e in (*reversed(list(owner.element.iterancestors())[:-1]), owner.element)
            )
            if like:
                twice = written[1:-1].lower() == like
                fault = (
                    "is stated twice, and the first counts. Keep one."
                    if twice
                    else f"is not read. Did you mean '{like}'?"
                )
                self.tree.warn("import.unknown_key", named, owner.where, f"{written} in <{owner.name}> {fault}")
            elif owner.name in ("link", "joint"):
                if owner not in shells:
                    carried.append(shells.setdefault(owner, etree.Element(owner.name, name=named)))
                if isinstance(stray, str):
                    shells[owner].set(stray, owner.element.get(stray))
                else:
                    shells[owner].append(copy.deepcopy(stray))
            elif owner is self.robot and not isinstance(stray, str):
                carried.append(copy.deepcopy(stray))
            else:
                self.tree.omit(named, f"{written} in <{owner.name}>", "Linkwright does not model it.")
        return carried
