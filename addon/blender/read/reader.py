"""Read a scene into an Assembly."""

from collections import Counter
from dataclasses import replace
from typing import Any

import bpy

from ...files.access import real_path
from ...files.text import read_text
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import (
    CHECK_KINDS,
    EXTRA_KINDS,
    STEP_KINDS,
    Assembly,
    Extra,
    Glue,
    Placement,
    Socket,
    Step,
)
from ...model.chassis import CHASSIS_TYPES
from ...model.errors import InputError
from ...model.findings import Finding
from ...model.part_kinds import ROOT_KINDS
from ...model.stated import ChassisSettings
from ..storage.numbers import (
    NotFiniteError,
    Transforms,
    angle,
    find_not_finite,
    rigid_frame,
    typed,
    typed_all,
    unit_scale,
)
from ..storage.properties import require_known_format
from ..storage.records import read_record
from .geometry import Geometry, evaluated
from .instances import Spot, Visit
from .joint_reader import JointReader
from .parts import Parts, collection_offset
from .scene_index import Survey, instanced_collection

MAX_LEVELS = 64
MAX_PLACEMENTS = 100_000


def read_scene(scene: Any, name: str = "robot", with_bodies: bool = True) -> "SceneReader":
    require_known_format(scene)
    try:
        return _read_scene(scene, name, with_bodies)
    except NotFiniteError:
        for owner in (scene, *bpy.data.objects, *bpy.data.materials):
            if path := find_not_finite(owner.linkwright):
                raise InputError(f"The {path} of '{owner.name}' is not a finite number. Type it again.") from None
        raise


def _read_scene(scene: Any, name: str, with_bodies: bool) -> "SceneReader":
    survey = Survey(scene, bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0])
    if not with_bodies:
        return SceneReader(scene, name, survey, Parts(survey, Transforms(), None, unit_scale(scene)))
    with evaluated(survey.objects) as depsgraph:
        return SceneReader(
            scene,
            name,
            survey,
            Parts(survey, Transforms(depsgraph), Geometry(survey.objects, depsgraph), unit_scale(scene)),
        )


def _extras(scene: Any) -> dict[str, Extra]:
    named = {kind: getattr(scene.linkwright, f"extra_{kind}") for kind in EXTRA_KINDS}
    paths = {kind: real_path(bpy.path.abspath(name)) for kind, name in named.items() if name}
    return {kind: Extra(path, read_text(path, f"The scene's extra {kind} file")) for kind, path in paths.items()}


class SceneReader:
    def __init__(self, scene: Any, name: str, survey: Survey, parts: Parts) -> None:
        self.survey, self.parts, self.scale = survey, parts, unit_scale(scene)
        self.findings: list[Finding] = []
        self.spots: dict[str, Spot] = {}  # of the placements
        self.joint_spots: dict[str, Spot] = {}
        self.first: dict[Any, str] = {}  # each object's first placement, or first joint
        self._taken: set[str] = set()
        self.root_object = self._find_root()
        self.visits = self._visit_all()
        placements = [
            self._root(),
            *(self._placement(n, s) for n, s in self.spots.items() if s.obj != self.root_object),
        ]
        joints = JointReader(self).read()
        for obj in sorted(survey.objects - self.first.keys(), key=lambda obj: obj.name):
            if obj.linkwright.use_com or obj.linkwright.use_inertia or obj.linkwright.collision != "default":
                message = (
                    f"'{obj.name}' is a body, so its centre of mass, inertia and collision shape are not used. "
                    "Set its Role to Component, or state them on its component."
                )
                self.findings.append(Finding("mass.stated_on_a_body", "warning", obj.name, message))
        for empty in parts.geometry.empty if parts.geometry else ():
            message = f"The mesh '{empty}' has no faces, so it adds no shape. Give it some, or use an Empty."
            self.findings.append(Finding("assembly.empty_mesh", "warning", empty, message))
        task = tuple(step for stored in scene.linkwright.task if (step := self._step(stored)))
        self.assembly = Assembly(
            name,
            tuple(placements),
            joints,
            task,
            tuple(self.findings),
            tuple(survey.omissions),
            _extras(scene) if parts.geometry else {},
            passthrough_xml=scene.linkwright.carried,
        )

    def shown(self, name: str) -> Array:
        """Where a placement is shown, in the robot's frame."""
        return pose.IDENTITY if name == self.visits[0].root else self.spots[name].frame

    def _find_root(self) -> Any:
        roots = [
            (obj, key)
            for key, scope in self.survey.scopes.items()
            for obj in scope.components
            if obj.linkwright.kind in ROOT_KINDS
        ]
        if len(roots) > 1:
            raise InputError(
                f"'{roots[0][0].name}' and '{roots[1][0].name}' are both a chassis. Keep one robot a scene."
            )
        if roots and roots[0][1] is not None:
            raise InputError(f"The chassis '{roots[0][0].name}' is in an instanced collection. Make the instance real.")
        return roots[0][0] if roots else None

    def unique(self, name: str) -> str:
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        return name

    def _visit_all(self) -> list[Visit]:
        """Place every component, level by level, until the limits stop the copying."""
        to_robot, root = pose.scaling(self.scale), self.root_object
        if root is not None:
            to_robot = pose.invert(rigid_frame(root, to_robot @ self.parts.matrix(root))) @ to_robot
        visits = [Visit(self.survey.scopes[None], to_robot, self.unique(root.name if root else "the base"))]
        found: list[tuple[Any, Visit, Visit | None, Array]] = []
        cut = None
        for visit in visits:
            for obj in visit.scope.components:
                if visit.level >= MAX_LEVELS or len(found) >= MAX_PLACEMENTS:
                    cut = cut or obj
                    break
                matrix, inner = visit.matrix @ self.parts.matrix(obj), None
                if collection := instanced_collection(obj):
                    inner = Visit(
                        self.survey.scopes[collection], matrix @ collection_offset(collection), "", visit.level + 1
                    )
                    visits.append(inner)
                found.append((obj, visit, inner, rigid_frame(obj, matrix)))
        totals, counts = Counter(obj for obj, *_ in found), Counter[Any]()
        for obj, visit, inner, frame in found:
            counts[obj] += 1
            name = (
                visit.root if obj == root else self.unique(f"{obj.name}:{counts[obj]}" if totals[obj] > 1 else obj.name)
            )
            visit.names[obj], self.spots[name] = name, Spot(obj, visit, frame)
            self.first.setdefault(obj, name)
            if inner:
                inner.root = name
        if cut:
            message = (
                f"Copying stops at {MAX_LEVELS} levels or {MAX_PLACEMENTS} placements, so '{cut.name}' and "
                "others are left out. Nest the instances less, or use fewer."
            )
            self.findings.append(Finding("assembly.placement_limit", "warning", cut.name, message))
        return visits

    def _root(self) -> Placement:
        top, root = self.visits[0], self.root_object
        if root is not None and (root.linkwright.kind in CHASSIS_TYPES or root.linkwright.link_name):
            for obj in top.scope.bodies.get(None, ()):
                self.survey.left_out[obj] = "It is not part of the robot. Parent it to a part, or mark it as one."
            return self._placement(top.root, self.spots[top.root])
        loose = self.parts.gather([(top.scope, None, top.matrix)])
        if root is None:
            if self.parts.geometry and not (loose.bodies or self.spots):
                raise InputError("The scene holds nothing to export. Add a mesh, or choose Add > Robot.")
            return Placement(top.root, loose, shown=pose.IDENTITY)
        own = self._placement(top.root, self.spots[top.root])
        both = replace(
            own.part, bodies=own.part.bodies + loose.bodies, connectors={**loose.connectors, **own.part.connectors}
        )
        return replace(own, part=both)

    def name_of(self, obj: Any, visit: Visit) -> str | None:
        """The placement that a pointer means: the one in the same copy, else the first."""
        return visit.names.get(obj) or self.first.get(obj)

    def holder(self, obj: Any, visit: Visit) -> tuple[str, Visit] | None:
        """The placement that a connector is on, and the visit that it is seen in."""
        seen_in = visit if obj in visit.scope.owner else next((v for v in self.visits if obj in v.scope.owner), None)
        if seen_in is None or (obj.parent is not None and obj.parent not in self.survey.objects):
            return None
        owner = seen_in.scope.owner[obj]
        name = seen_in.root if owner is None else seen_in.names.get(owner)
        return (name, seen_in) if name else None

    def _placement(self, name: str, spot: Spot) -> Placement:
        obj, visit, stored = spot.obj, spot.visit, spot.obj.linkwright
        part = self.parts.read(obj, visit.scope, pose.invert(spot.frame) @ visit.matrix @ self.parts.matrix(obj))
        collision = None if stored.collision == "default" else stored.collision
        group = "" if visit.level else self.survey.groups.get(obj, "")
        if obj == self.root_object:
            return Placement(
                name,
                part,
                group=group,
                shown=pose.IDENTITY,
                collision=collision,
                settings=read_record(stored, ChassisSettings),
                link_name=stored.link_name or None,
                floating=stored.floating,
            )
        owner = visit.scope.owner[obj]
        # In an instanced collection, grounded means fixed in the instance.
        parent = (
            visit.names.get(owner) if owner is not None and not stored.grounded else visit.root if visit.level else None
        )
        return Placement(
            name,
            part,
            group=group,
            glue=self._glue(name, spot),
            roll=angle(stored.glue.roll),
            parent=parent,
            grounded=stored.grounded and not visit.level,
            shown=spot.frame,
            is_frame=stored.role == "FRAME",
            collision=collision,
            command=self.name_of(stored.command, visit),
            supply=self.name_of(stored.supply, visit),
            joint_name=stored.joint_name or None,
            steering_motor=self.name_of(stored.steering_motor, visit),
            link_name=stored.link_name or None,
        )

    def _glue(self, name: str, spot: Spot) -> Glue | Socket | None:
        glue = spot.obj.linkwright.glue
        if glue.mode == "POSE" and not spot.visit.level:
            if not any(glue.direction):
                raise InputError(f"The glue direction of '{name}' is zero. Set one, such as 0, 0, 1.")
            return Glue(tuple(round(v * self.scale, 12) for v in typed_all(glue.position)), typed_all(glue.direction))
        if glue.mode != "CONNECTOR":
            return None
        holder = self.holder(glue.on, spot.visit) if glue.on else None
        if holder and holder[0] != name and (connector := self._connector_name(glue.on, holder[0])):
            return Socket(holder[0], connector)
        message = (
            f"The connector that '{name}' was glued on is gone, so it stays where it is. Glue it again, or unglue it."
        )
        self.findings.append(Finding("assembly.glue", "warning", name, message))
        return None

    def _connector_name(self, connector: Any, holder: str) -> str | None:
        if connector not in self.parts.connector_names and holder in self.spots:
            spot = self.spots[holder]
            stretch = pose.invert(spot.frame) @ spot.visit.matrix @ self.parts.matrix(spot.obj)
            self.parts.read(spot.obj, spot.visit.scope, stretch)
        return self.parts.connector_names.get(connector)

    def _step(self, stored: Any) -> Step | None:
        numbers = {key: typed(getattr(stored, key)) for key in STEP_KINDS[stored.kind]}
        if stored.kind not in ("Pose", *CHECK_KINDS):
            return Step(stored.kind, numbers)
        if stored.target in self.first:
            return Step(stored.kind, numbers, self.first[stored.target])
        message = f"A {stored.kind} step names nothing that is in the robot. Choose its part or joint, or remove it."
        self.findings.append(Finding("task.step_has_a_subject", "error", stored.kind, message))
        return None
