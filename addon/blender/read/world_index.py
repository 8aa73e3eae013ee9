"""Which objects of a scene are the robot's surroundings, and which Obstacle or Prop each belongs to."""

from collections.abc import Callable, Mapping
from typing import Any

from ...model.assembly import WorldKind
from .evaluation import instanced_collection, shows_geometry

KIND_OF_ROLE: dict[str, WorldKind] = {"OBSTACLE": "Obstacle", "PROP": "Prop"}


def has_world_role(obj: Any) -> bool:
    return obj.linkwright.role in KIND_OF_ROLE


def has_robot_role(obj: Any) -> bool:
    return obj.linkwright.role != "BODY" and not has_world_role(obj)


class WorldIndex:
    """An Obstacle or a Prop takes along what is parented to it, down to the next one or to a part of the robot."""

    def __init__(self, members: Mapping[Any, list[Any]], is_component: Callable[[Any], bool]) -> None:
        """`members` holds the scene's objects under None, and those of each collection that is instanced."""
        self.members = members
        self.owner: dict[Any, Any] = {}  # the Obstacle or Prop that each object of the world is, or is below
        self._is_component = is_component
        self._holds_world: dict[Any, bool] = {}
        self._only_world: dict[Any, bool] = {}
        known: dict[Any, Any] = {None: None}
        for objects in members.values():
            for obj in objects:
                owner = self._owner_of(obj, known)
                if owner is not None:
                    self.owner[obj] = owner

    def _owner_of(self, obj: Any, known: dict[Any, Any]) -> Any:
        passed = []
        while obj not in known:
            role = obj.linkwright.role
            if role in KIND_OF_ROLE:
                known[obj] = obj
            elif role == "JOINT" or self._is_component(obj):
                known[obj] = None
            else:
                passed.append(obj)
                obj = obj.parent
        for descendant in passed:
            known[descendant] = known[obj]
        return known[obj]

    def holds_world(self, collection: Any) -> bool:
        """Whether an Obstacle or a Prop is in a collection, or in one that it instances."""
        if collection not in self._holds_world:
            self._holds_world[collection] = False  # a collection may instance itself
            for obj in self.members[collection]:
                inner = instanced_collection(obj)
                if obj in self.owner or (inner and self.holds_world(inner)):
                    self._holds_world[collection] = True
                    break
        return self._holds_world[collection]

    def __contains__(self, obj: Any) -> bool:
        """An instance of a collection that shows only obstacles and props, such as a linked room, counts too."""
        if obj in self.owner:
            return True
        collection = instanced_collection(obj) if self.owner else None
        if not collection or self._is_component(obj) or not self.holds_world(collection):
            return False
        if collection not in self._only_world:
            self._only_world[collection] = False
            shown = filter(shows_geometry, self.members[collection])
            self._only_world[collection] = all(member in self for member in shown)
        return self._only_world[collection]

    def robot_members(self) -> dict[Any, list[Any]]:
        """`members` without the world's objects, and without the collections that only they instance."""
        if not self.owner:
            return dict(self.members)
        members: dict[Any, list[Any]] = {}
        queue = [None]
        for collection in queue:
            members[collection] = [obj for obj in self.members[collection] if obj not in self]
            for inner in map(instanced_collection, members[collection]):
                if inner and inner not in queue:
                    queue.append(inner)
        return members
