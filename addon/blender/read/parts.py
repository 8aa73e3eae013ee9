"""A component's objects as a Part."""

import base64
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.mesh import FURTHEST
from ...geometry.pose import Array
from ...model.errors import InputError, suggest
from ...model.part import Body, Connector, Driveline, Part, Steering
from ...model.part_kinds import ALL_KINDS
from ..storage.numbers import Transforms, angle, typed_all
from ..storage.optional import read_optional
from ..storage.specs import read_spec
from .geometry import Geometry
from .mesh_anchors import tied_matrix
from .scene_index import Scope, Survey, instanced_collection


def connector_name(obj: Any) -> str:
    """A name that a program can hold."""
    label = obj.linkwright.connector.label or obj.name
    return "".join(letter if letter.isalnum() else "_" for letter in label)


def _weighs_by_itself(component: Any) -> bool:
    return bool(component.linkwright.verbatim or (component.linkwright.ref and component.data))


def _holds_a_joint(connector: Any) -> bool:
    return bool(connector.linkwright.connector.of_joint)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


class Parts:
    """Reads components. Without `geometry` it reads no bodies, which is enough to pose them."""

    def __init__(self, survey: Survey, transforms: Transforms, geometry: Geometry | None, scale: float) -> None:
        self.scale = scale
        self.survey, self.transforms, self.geometry = survey, transforms, geometry
        self.connector_names: dict[Any, str] = {}
        self._matrices: dict[Any, Array] = {}
        self._parts: dict[tuple[Any, bytes], Part] = {}

    def matrix(self, obj: Any) -> Array:
        """An object's matrix in its scope."""
        if (matrix := self._matrices.get(obj)) is not None:
            return matrix
        matrix = self.transforms.world(obj)
        if not all(abs(number) < FURTHEST for number in matrix.ravel().tolist()):
            raise InputError(
                f"The transform of '{obj.name}' is not finite. Type its location, rotation and scale again."
            )
        if abs(pose.determinant(matrix)) < 1e-30:
            raise InputError(f"'{obj.name}' has a scale of zero, its own or a parent's. Give it a size.")
        self._matrices[obj] = matrix
        return matrix

    def connector_matrix(self, obj: Any) -> Array | None:
        """None if the mesh elements it is tied to are gone."""
        if not obj.linkwright.connector.tie:
            return self.matrix(obj)
        return obj.parent and tied_matrix(obj, self.matrix(obj), self.matrix(obj.parent))

    def read(self, obj: Any, scope: Scope, stretch: Array) -> Part:
        """`stretch` takes the component's own coordinates to its rigid frame, in metres."""
        key = (obj, pose.fingerprint(stretch))
        if key not in self._parts:
            self._parts[key] = self._read(obj, scope, stretch)
        return self._parts[key]

    def _read(self, obj: Any, scope: Scope, stretch: Array) -> Part:
        stored, collection = obj.linkwright, instanced_collection(obj)
        if stored.kind not in ALL_KINDS:
            raise InputError(f"'{obj.name}' has the unknown kind '{stored.kind}'.{suggest(stored.kind, ALL_KINDS)}")
        alone = scope.bodies.get(obj, [obj]) == [obj] and all(map(_holds_a_joint, scope.connectors.get(obj, ())))
        sources = [(scope, obj, pose.IDENTITY if alone else np.linalg.inv(self.matrix(obj)))]
        if collection:
            sources.append((self.survey.scopes[collection], None, collection_offset(collection)))
        part = self.gather(sources)
        if collection and stored.body_role != "both":
            part = replace(part, bodies=tuple(replace(body, role=stored.body_role) for body in part.bodies))
        shared_name = collection.name if collection else obj.data.name if obj.data else obj.name
        com = typed_all(stored.com) if stored.use_com else None
        if com and not stored.ref:  # a typed length is a true one, whatever the object's scale
            com = tuple(np.linalg.solve(stretch[:3, :3], np.array(com) * self.scale).tolist())
        return Part(
            stored.ref or shared_name,
            stored.kind,
            part.bodies,
            part.connectors,
            part.mates_by,
            mass=read_optional(stored, "mass"),
            density=read_optional(stored, "density"),
            com=com,
            inertia=typed_all(stored.inertia) if stored.use_inertia else None,
            spec=read_spec(obj),
            description=stored.about,
            verbatim=stored.verbatim,
            policy=base64.b64decode(stored.policy) or None,
        ).stretched(stretch)

    def gather(self, sources: list[tuple[Scope, Any, Array]]) -> Part:
        """The bodies and connectors of owners, each with the matrix from its scope to the part."""
        bodies: list[Body] = []
        connectors: dict[str, Connector] = {}
        mates_by = None
        for scope, owner, to_part in sources:
            for obj in scope.bodies.get(owner, ()) if self.geometry else ():
                offset = pose.IDENTITY if obj == owner else to_part @ self.matrix(obj)
                found = [body.transformed(offset) for body in self._bodies(obj, is_component=obj == owner)]
                # A library part's mass is that of its own bodies, not of what a user has parented to it.
                on_top = owner is not None and obj != owner and _weighs_by_itself(owner)
                bodies += [replace(body, added=True) if on_top and body.role != "collision" else body for body in found]
            for obj in scope.connectors.get(owner, ()):
                if _holds_a_joint(obj) or (matrix := self.connector_matrix(obj)) is None:
                    continue
                name = connector_name(obj)
                while name in connectors:
                    name += "_2"
                self.connector_names[obj] = name
                connectors[name] = _connector(obj, to_part @ matrix)
                mates_by = name if obj.linkwright.connector.mates else mates_by
        return Part("base", "Base", tuple(bodies), connectors, mates_by)

    def _bodies(self, obj: Any, is_component: bool) -> list[Body]:
        assert self.geometry is not None
        stored, bodies = obj.linkwright, self.geometry.bodies(obj)
        if len(bodies) == 1 and not stored.ref:
            bodies = [replace(bodies[0], name=obj.name)]
        if stored.body_role != "both":
            bodies = [replace(body, role=stored.body_role) for body in bodies]
        if is_component:
            return bodies
        if density := read_optional(stored, "density"):
            bodies = [
                replace(b, materials=tuple(replace(m, density=m.density or density) for m in b.materials))
                for b in bodies
            ]
        if bodies and (mass := read_optional(stored, "mass")):
            volumes = [body.volume for body in bodies]
            shares = np.array(volumes) / sum(volumes) if any(volumes) else np.full(len(bodies), 1 / len(bodies))
            bodies = [
                replace(body, mass=float(mass * share) or None) for body, share in zip(bodies, shares, strict=True)
            ]
        return bodies


def collection_offset(collection: Any) -> Array:
    return pose.translation(-np.array(typed_all(collection.instance_offset)))


def _connector(obj: Any, matrix: Array) -> Connector:
    stored = obj.linkwright.connector
    steering = None
    if stored.steering_angle:
        if not any(stored.steering_axis):
            raise InputError(f"The kingpin axis of '{obj.name}' is zero. Set it to 0, 0, 1.")
        steering = Steering(pose.unit(typed_all(stored.steering_axis)), angle(stored.steering_angle))
    driveline = Driveline(_words(stored.turns), read_optional(stored, "reduction")) if stored.turns else None
    return Connector(pose.pointing_frame(matrix), _words(stored.accepts), steering, driveline)
