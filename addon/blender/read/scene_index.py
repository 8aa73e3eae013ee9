"""Which objects of a scene take part in the robot, and which component each belongs to."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from ...model.findings import Omission
from .evaluation import GEOMETRY_TYPES, instanced_collection, shows_geometry
from .world_index import WorldIndex, has_world_role

# Why an object is left out.
NOT_ATTACHED = "It is not part of the robot. Parent it to a part, or mark it as one."
NOT_RENDERED = "It is disabled in renders."
CUTTER = "It is the cutter of a Boolean modifier."


@dataclass
class Scope:
    """The objects of the scene, or of an instanced collection. The owner None stands for the scope's own root."""

    components: list[Any] = field(default_factory=list)
    joints: list[Any] = field(default_factory=list)
    owner: dict[Any, Any] = field(default_factory=dict)  # the nearest component above each object
    bodies: dict[Any, list[Any]] = field(default_factory=lambda: defaultdict(list))  # by owner
    connectors: dict[Any, list[Any]] = field(default_factory=lambda: defaultdict(list))  # by owner


class SceneIndex:
    def __init__(self, scene: Any, view_layer: Any, loose_as_components: bool = False) -> None:
        self.left_out: dict[Any, str] = {}  # each object that is no part of the robot, with the reason
        self.groups: dict[Any, str] = {}  # the path of each object's collection

        members = self._members_by_collection(view_layer)
        self.all_objects: set[Any] = set().union(*members.values())
        self.roles: dict[Any, str] = {obj: obj.linkwright.role for obj in self.all_objects}
        self._jointed = _jointed_objects(self.roles)
        self.world = WorldIndex(members, self._is_declared_component)
        members = self.world.robot_members()
        self.objects: set[Any] = set().union(*members.values())  # those that are not the world's
        self._set_aside = self._find_set_aside(members[None])
        self._leave_out_excluded(scene)
        self._leave_out_cutters()
        for obj in self._set_aside:
            self.left_out.setdefault(obj, NOT_ATTACHED)
        if loose_as_components:
            self._jointed |= self._outermost_loose_meshes(members[None])

        # By instanced collection. The key None is the scene's own.
        self.scopes = {collection: self._scope(objects) for collection, objects in members.items()}

    @property
    def scene_scope(self) -> Scope:
        return self.scopes[None]

    @property
    def omissions(self) -> list[Omission]:
        omissions = [Omission(obj.name, "the object", reason) for obj, reason in self.left_out.items()]
        return sorted(omissions, key=attrgetter("subject"))

    def is_jointed(self, obj: Any) -> bool:
        return obj in self._jointed

    def _members_by_collection(self, view_layer: Any) -> dict[Any, list[Any]]:
        """The objects of the scene, under None, and those of each collection that is instanced at any depth."""
        members = {None: self._scene_members(view_layer.layer_collection)}
        queue = list(members[None])
        for obj in queue:
            collection = instanced_collection(obj)
            if collection and collection not in members:
                members[collection] = self._collection_members(collection)
                queue += members[collection]
        return members

    def _scene_members(self, top_layer: Any) -> list[Any]:
        in_rendered_collection: dict[Any, bool] = {}
        queue = [_Branch(top_layer, is_rendered=True)]
        for branch in queue:
            layer = branch.collection
            if not layer.exclude:
                for obj in layer.collection.objects:
                    in_rendered_collection[obj] = branch.is_rendered or in_rendered_collection.get(obj, False)
                    self.groups.setdefault(obj, branch.path)
            for child in layer.children:
                is_rendered = branch.is_rendered and not child.collection.hide_render
                queue.append(_Branch(child, is_rendered, f"{branch.path}/{child.name}".lstrip("/")))
        return self._keep_rendered(in_rendered_collection)

    def _collection_members(self, top: Any) -> list[Any]:
        in_rendered_collection: dict[Any, bool] = {}
        queue = [_Branch(top, is_rendered=True)]
        for branch in queue:
            for obj in branch.collection.objects:
                in_rendered_collection[obj] = branch.is_rendered or in_rendered_collection.get(obj, False)
            for child in branch.collection.children:
                queue.append(_Branch(child, branch.is_rendered and not child.hide_render))
        return self._keep_rendered(in_rendered_collection)

    def _keep_rendered(self, in_rendered_collection: dict[Any, bool]) -> list[Any]:
        """The objects that take part, in the order in which they were added."""
        parents_of_bodies = set()
        for obj in in_rendered_collection:
            if obj.type in GEOMETRY_TYPES and not obj.linkwright.ref and not obj.hide_render:
                parents_of_bodies.add(obj.parent)

        kept = []
        for obj, is_collection_rendered in in_rendered_collection.items():
            is_disabled = obj.hide_render or not is_collection_rendered
            if is_disabled and shows_geometry(obj) and obj.linkwright.body_role != "collision":
                self.left_out[obj] = NOT_RENDERED
            if obj not in self.left_out:
                kept.append(obj)
            elif obj in parents_of_bodies and not instanced_collection(obj):
                # It stays without its own geometry, or its children would move to another link.
                kept.append(obj)
        return sorted(kept, key=attrgetter("linkwright.order", "name_full"))

    def _leave_out_excluded(self, scene: Any) -> None:
        for obj in scene.objects:
            if obj in self.all_objects or obj in self.left_out:
                continue
            if shows_geometry(obj) or obj.linkwright.role != "BODY":
                self.left_out[obj] = "Its collection is excluded."

    def _leave_out_cutters(self) -> None:
        for obj in filter(attrgetter("modifiers"), self.all_objects):
            for _, cutter in boolean_cutters(obj):
                if cutter in self.all_objects and not (self._is_component(cutter) or has_world_role(cutter)):
                    self.left_out[cutter] = CUTTER

    def _find_set_aside(self, objects: list[Any]) -> set[Any]:
        """The objects that are marked to stay out, and have been neither attached to a part nor made one since."""
        set_aside = set()
        for obj in objects:
            if obj.linkwright.when_loose == "AUTO" or not shows_geometry(obj):
                continue
            ancestor = obj
            while ancestor is not None and not self._is_declared_component(ancestor):
                ancestor = ancestor.parent
            if ancestor is None:
                set_aside.add(obj)
        return set_aside

    def _outermost_loose_meshes(self, objects: list[Any]) -> set[Any]:
        loose = {obj for obj in self._scope(objects).bodies[None] if obj.linkwright.body_role != "collision"}
        outermost = set()
        for obj in loose:
            ancestor = obj.parent
            while ancestor is not None and ancestor not in loose:
                ancestor = ancestor.parent
            if ancestor is None:
                outermost.add(obj)
        return outermost

    def _is_component(self, obj: Any) -> bool:
        if self._is_declared_component(obj):
            return True
        return self.roles[obj] == "BODY" and bool(instanced_collection(obj)) and obj not in self._set_aside

    def _is_declared_component(self, obj: Any) -> bool:
        role = self.roles.get(obj) or obj.linkwright.role  # a parent may be outside the scene
        if role == "BODY":
            return bool(obj.linkwright.grounded or obj in self._jointed)
        return role in ("COMPONENT", "FRAME")

    def _scope(self, objects: list[Any]) -> Scope:
        scope = Scope(components=[obj for obj in objects if self._is_component(obj)])
        components = set(scope.components)
        nearest_component: dict[Any, Any] = {obj: obj for obj in components}
        nearest_component[None] = None
        for obj in objects:
            owner = _component_at_or_above(obj.parent, nearest_component)
            scope.owner[obj] = owner
            role = self.roles[obj]
            if role == "JOINT":
                scope.joints.append(obj)
            elif role == "CONNECTOR":
                scope.connectors[owner].append(obj)
            elif role == "FRAME" or not self.has_own_geometry(obj):
                continue
            elif obj in components:
                scope.bodies[obj].insert(0, obj)
            else:
                scope.bodies[owner].append(obj)
        return scope

    def has_own_geometry(self, obj: Any) -> bool:
        if obj.type not in GEOMETRY_TYPES or obj in self.left_out:
            return False
        # The child of a vertex or face instancer is drawn only as its instances.
        return obj.parent is None or obj.parent.instance_type not in ("VERTS", "FACES")


@dataclass
class _Branch:
    """A collection in a walk of the tree of collections."""

    collection: Any
    is_rendered: bool  # neither it nor one above it is disabled in renders
    path: str = ""


def _component_at_or_above(obj: Any, known: dict[Any, Any]) -> Any:
    """`known` holds the answers so far, and gains those for the ancestors that this passes."""
    passed = []
    while obj not in known:
        passed.append(obj)
        obj = obj.parent
    for descendant in passed:
        known[descendant] = known[obj]
    return known[obj]


def _jointed_objects(roles: dict[Any, str]) -> set[Any]:
    jointed = set()
    for obj, role in roles.items():
        if role == "JOINT":
            joint = obj.linkwright.joint
            jointed.add(joint.a)
            jointed.add(joint.b)
    return jointed


def boolean_cutters(obj: Any) -> list[tuple[Any, Any]]:
    """Each Boolean modifier of an object, with each of its operands."""
    cutters = []
    for modifier in obj.modifiers:
        if modifier.type != "BOOLEAN":
            continue
        if modifier.operand_type == "OBJECT":
            cutters.append((modifier, modifier.object))
        elif modifier.collection:
            cutters += [(modifier, other) for other in modifier.collection.all_objects if other != obj]
    return cutters
