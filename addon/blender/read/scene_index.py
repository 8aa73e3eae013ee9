"""Which objects of a scene take part, and which component each belongs to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...model.findings import Omission
from .geometry import GEOMETRY_TYPES


@dataclass
class Scope:
    """The objects of the scene, or of an instanced collection. The owner None is the scope's own root."""

    components: list[Any] = field(default_factory=list)
    joints: list[Any] = field(default_factory=list)
    owner: dict[Any, Any] = field(default_factory=dict)  # the nearest component above each object
    bodies: dict[Any, list[Any]] = field(default_factory=lambda: defaultdict(list))
    connectors: dict[Any, list[Any]] = field(default_factory=lambda: defaultdict(list))


def instanced_collection(obj: Any) -> Any:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


class Survey:
    def __init__(self, scene: Any, view_layer: Any) -> None:
        self.left_out: dict[Any, str] = {}
        self.groups: dict[Any, str] = {}
        members = {None: self._scene_members(view_layer.layer_collection)}
        waiting = list(members[None])
        for obj in waiting:
            if (collection := instanced_collection(obj)) and collection not in members:
                members[collection] = self._collection_members(collection)
                waiting += members[collection]
        self.objects = set(waiting)
        for obj in scene.objects:
            if obj not in self.objects and obj not in self.left_out and _matters(obj):
                self.left_out[obj] = "Its collection is excluded."
        joints = [obj.linkwright.joint for obj in self.objects if obj.linkwright.role == "JOINT"]
        self._jointed = {side for joint in joints for side in (joint.a, joint.b)}
        for cutter in {cutter for obj in self.objects for cutter in _cutters(obj)} & self.objects:
            if not self._is_component(cutter):
                self.left_out[cutter] = "It is the cutter of a Boolean modifier."
        self.scopes = {collection: self._scope(objects) for collection, objects in members.items()}

    @property
    def omissions(self) -> list[Omission]:
        return sorted(
            (Omission(obj.name, "the object", why) for obj, why in self.left_out.items()), key=lambda o: o.subject
        )

    def _scene_members(self, top: Any) -> list[Any]:
        rendered: dict[Any, bool] = {}
        layers = [(top, "", True)]
        for layer, path, renders in layers:
            for obj in () if layer.exclude else layer.collection.objects:
                rendered[obj] = rendered.get(obj, False) or renders
                self.groups.setdefault(obj, path)
            layers += [
                (c, f"{path}/{c.name}".lstrip("/"), renders and not c.collection.hide_render) for c in layer.children
            ]
        return self._rendered(rendered)

    def _collection_members(self, top: Any) -> list[Any]:
        rendered: dict[Any, bool] = {}
        collections = [(top, True)]
        for collection, renders in collections:
            for obj in collection.objects:
                rendered[obj] = rendered.get(obj, False) or renders
            collections += [(child, renders and not child.hide_render) for child in collection.children]
        return self._rendered(rendered)

    def _rendered(self, collection_renders: dict[Any, bool]) -> list[Any]:
        kept = []
        parents = {
            obj.parent
            for obj in collection_renders
            if obj.type in GEOMETRY_TYPES and not obj.linkwright.ref and not obj.hide_render
        }
        for obj, renders in collection_renders.items():
            drawn = obj.type in GEOMETRY_TYPES or instanced_collection(obj)
            if drawn and (obj.hide_render or not renders) and obj.linkwright.body_role != "collision":
                self.left_out[obj] = "It is disabled in renders."
            # It stays for its children's sake, without its own geometry: they would move to another link.
            if obj not in self.left_out or (obj in parents and not instanced_collection(obj)):
                kept.append(obj)
        return sorted(kept, key=lambda obj: (obj.linkwright.order, obj.name_full))

    def _is_component(self, obj: Any) -> bool:
        role = obj.linkwright.role
        return role in ("COMPONENT", "FRAME") or (
            role == "BODY" and bool(obj.linkwright.grounded or obj in self._jointed or instanced_collection(obj))
        )

    def _scope(self, objects: list[Any]) -> Scope:
        scope = Scope([obj for obj in objects if self._is_component(obj)])
        at_or_above: dict[Any, Any] = {None: None, **{obj: obj for obj in scope.components}}
        for obj in objects:
            line, above = [], obj.parent
            while above not in at_or_above:
                line.append(above)
                above = above.parent
            at_or_above |= dict.fromkeys(line, at_or_above[above])
            scope.owner[obj] = owner = at_or_above[above]
            role = obj.linkwright.role
            # The child of a vertex or face instancer is drawn only as its instances.
            stamped = obj.parent is not None and obj.parent.instance_type in ("VERTS", "FACES")
            if role == "JOINT":
                scope.joints.append(obj)
            elif role == "CONNECTOR":
                scope.connectors[owner].append(obj)
            elif obj.type in GEOMETRY_TYPES and obj not in self.left_out and role != "FRAME" and not stamped:
                if at_or_above.get(obj) == obj:
                    scope.bodies[obj].insert(0, obj)
                else:
                    scope.bodies[owner].append(obj)
        return scope


def _matters(obj: Any) -> bool:
    return bool(obj.type in GEOMETRY_TYPES or instanced_collection(obj) or obj.linkwright.role != "BODY")


def _cutters(obj: Any) -> Iterable[Any]:
    for modifier in obj.modifiers:
        if modifier.type == "BOOLEAN" and modifier.operand_type == "OBJECT":
            yield modifier.object
        elif modifier.type == "BOOLEAN" and modifier.collection:
            yield from (other for other in modifier.collection.all_objects if other != obj)
