"""Read a component, with the objects that belong to it, as a Part."""

import base64
import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.mesh import FURTHEST
from ...geometry.pose import Array
from ...model.errors import InputError, suggest
from ...model.part import Body, Connector, Driveline, Part, Steering
from ...model.part_kinds import BASE_KIND, KINDS
from ..storage.numbers import read_angle, read_floats
from ..storage.optional import read_optional
from ..storage.sizes import drawn_extents, has_built_extents, read_parameters, read_template
from ..storage.specs import read_spec
from ..storage.transforms import Transforms, matrix_in_parent
from .body_reader import BodyReader
from .evaluation import instanced_collection
from .mesh_anchors import anchored_matrix
from .scene_index import SceneIndex, Scope

_SMALLEST_DETERMINANT = 1e-30  # of a transform that still has a size


class _Source(NamedTuple):
    """The objects that belong to one owner in one scope."""

    scope: Scope
    owner: Any
    to_part: Array  # from the scope's coordinates to the part's


class _Contents(NamedTuple):
    bodies: tuple[Body, ...]
    connectors: dict[str, Connector]
    mates_by: str | None


class PartReader:
    """Without a `body_reader` it reads no bodies, which is enough to pose the parts."""

    def __init__(self, index: SceneIndex, transforms: Transforms, body_reader: BodyReader | None, scale: float) -> None:
        self.body_reader = body_reader
        self.connector_names: dict[Any, str] = {}  # of the connector objects of the parts read so far
        self._index = index
        self.transforms = transforms
        self._scale = scale
        self._matrices: dict[Any, Array] = {}
        self._parts: dict[tuple[Any, bytes], Part] = {}

    def matrix(self, obj: Any) -> Array:
        """An object's matrix in its scope."""
        matrix = self._matrices.get(obj)
        if matrix is None:
            matrix = self.transforms.world(obj)
            _require_usable(obj, matrix)
            self._matrices[obj] = matrix
        return matrix

    def connector_matrix(self, obj: Any) -> Array | None:
        """None if the mesh elements that it is anchored to are gone."""
        if not obj.linkwright.connector.tie:
            return self.matrix(obj)
        if obj.parent is None:
            return None
        return anchored_matrix(obj, self.matrix(obj), self.matrix(obj.parent))

    def read(self, component: Any, scope: Scope, stretch: Array) -> Part:
        """`stretch` takes the component's own coordinates to its rigid frame, in metres."""
        key = (component, pose.fingerprint(stretch))
        if key not in self._parts:
            self._parts[key] = self._read(component, scope, stretch)
        return self._parts[key]

    def read_loose_objects(self, scope: Scope, to_robot: Array) -> Part:
        """The bodies and connectors that have no component above them, as a Base."""
        return Part("base", BASE_KIND, *self._gather([_Source(scope, None, to_robot)]))

    def _read(self, component: Any, scope: Scope, stretch: Array) -> Part:
        stored = component.linkwright
        if stored.kind not in KINDS:
            raise InputError(f"'{component.name}' has the unknown kind '{stored.kind}'.{suggest(stored.kind, KINDS)}")
        contents = self._gather(self._sources(component, scope))
        bodies = contents.bodies
        if instanced_collection(component) and stored.body_role != "both":
            bodies = tuple(replace(body, role=stored.body_role) for body in bodies)
        part = Part(
            stored.ref or _shared_name(component),
            stored.kind,
            bodies,
            contents.connectors,
            contents.mates_by,
            friction=read_optional(stored, "friction"),
            spec=read_spec(component),
            description=stored.about,
            verbatim=stored.verbatim,
            policy=base64.b64decode(stored.policy) or None,
            **self.mass_settings(stored, stretch),
        ).stretched(stretch)
        if self.body_reader and stored.size.parameters and has_built_extents(component, drawn_extents(part)):
            part = replace(part, parameters=read_parameters(component), template=read_template(component))
        return part

    def mass_settings(self, stored: Any, stretch: Array) -> dict[str, Any]:
        """What an object states of its mass, as the fields of a Part that is in the object's own coordinates."""
        return {
            "mass": read_optional(stored, "mass"),
            "density": read_optional(stored, "density"),
            "wall": read_optional(stored, "wall"),
            "infill": read_optional(stored, "infill"),
            "com": self._centre_of_mass(stored, stretch),
            "inertia": read_floats(stored.inertia) if stored.use_inertia else None,
        }

    def _centre_of_mass(self, stored: Any, stretch: Array) -> tuple[float, ...] | None:
        """In the component's own coordinates."""
        if not stored.use_com:
            return None
        centre = read_floats(stored.com)
        if stored.ref:  # a library part's scales with it
            return centre
        # A typed length is a true one, whatever the object's scale.
        return tuple(np.linalg.solve(stretch[:3, :3], np.array(centre) * self._scale).tolist())

    def _sources(self, component: Any, scope: Scope) -> list[_Source]:
        to_part = pose.IDENTITY  # not used for a component that owns nothing, which saves inverting a matrix
        has_other_bodies = scope.bodies.get(component, [component]) != [component]
        has_connectors = not all(map(is_snap_point, scope.connectors.get(component, ())))
        if has_other_bodies or has_connectors:
            to_part = np.linalg.inv(self.matrix(component))
        sources = [_Source(scope, component, to_part)]
        collection = instanced_collection(component)
        if collection:
            sources.append(_Source(self._index.scopes[collection], None, collection_offset(collection)))
        return sources

    def _gather(self, sources: list[_Source]) -> _Contents:
        bodies: list[Body] = []
        connectors: dict[str, Connector] = {}
        mates_by = None
        for source in sources:
            bodies += self._bodies_of(source)
            for obj in source.scope.connectors.get(source.owner, ()):
                if is_snap_point(obj):
                    continue
                matrix = self.connector_matrix(obj)
                if matrix is None:
                    continue
                name = _connector_name(obj)
                while name in connectors:
                    name += "_2"
                self.connector_names[obj] = name
                connectors[name] = _read_connector(obj, source.to_part @ matrix)
                if obj.linkwright.connector.mates:
                    mates_by = name
        return _Contents(tuple(bodies), connectors, mates_by)

    def _bodies_of(self, source: _Source) -> list[Body]:
        if self.body_reader is None:
            return []
        bodies = []
        for obj in source.scope.bodies.get(source.owner, ()):
            if obj == source.owner:
                bodies += named_bodies(obj, self.body_reader)
                continue
            offset = source.to_part @ self.matrix(obj)
            is_added = source.owner is not None and _mass_covers_own_bodies_only(source.owner)
            for body in with_stated_mass(obj, named_bodies(obj, self.body_reader)):
                body = body.transformed(offset)
                if is_added and body.role != "collision":
                    body = replace(body, added=True)
                bodies.append(body)
        return bodies


def collection_offset(collection: Any) -> Array:
    """From a collection's coordinates to those of an object that instances it."""
    return pose.translation(-np.array(read_floats(collection.instance_offset)))


def is_snap_point(connector: Any) -> bool:
    """Whether a connector object only holds one side of a joint, and so is no connector of its part."""
    return bool(connector.linkwright.connector.of_joint)


def connector_in_parent(connector: Any) -> Array | None:
    """None unless its own transform alone says where it is on its parent."""
    if connector.linkwright.connector.tie:
        return None
    matrix = matrix_in_parent(connector)
    if matrix is not None:
        _require_usable(connector, matrix)
    return matrix


def _require_usable(obj: Any, matrix: Array) -> None:
    if matrix is pose.IDENTITY:
        return
    if not math.hypot(*matrix.ravel().tolist()) < FURTHEST:
        raise InputError(f"The transform of '{obj.name}' is not finite. Type its location, rotation and scale again.")
    if abs(pose.determinant(matrix)) < _SMALLEST_DETERMINANT:
        raise InputError(f"'{obj.name}' has a scale of zero, its own or a parent's. Give it a size.")


def _shared_name(component: Any) -> str:
    """The name that a component's copies have in common."""
    shared = instanced_collection(component) or component.data or component
    return str(shared.name)


def _mass_covers_own_bodies_only(component: Any) -> bool:
    """The mass of a library part or an imported link does not cover what a user has parented to it."""
    stored = component.linkwright
    return bool(stored.verbatim or (stored.ref and component.data))


def named_bodies(obj: Any, body_reader: BodyReader) -> list[Body]:
    """An object's bodies, with the name and the role that the object gives them."""
    stored = obj.linkwright
    bodies = body_reader.bodies(obj)
    # An imported geom's contact settings are found by the name of its body.
    is_imported_solid = stored.body_role == "collision" and obj.parent and obj.parent.linkwright.verbatim
    if len(bodies) == 1 and bodies[0].name != obj.name and not stored.ref and not is_imported_solid:
        bodies = [replace(bodies[0], name=obj.name)]
    if stored.body_role != "both":
        bodies = [replace(body, role=stored.body_role) for body in bodies]
    return bodies


def with_stated_mass(obj: Any, bodies: list[Body]) -> list[Body]:
    """Give the bodies of an object that is no component the density and the mass that it states."""
    density = read_optional(obj.linkwright, "density")
    if density:
        bodies = [body.with_default_density(density) for body in bodies]
    if not bodies:
        return bodies
    mass = read_optional(obj.linkwright, "mass")
    if not mass:
        return bodies

    shares = _volume_shares(bodies)
    return [replace(body, mass=float(mass * share) or None) for body, share in zip(bodies, shares, strict=True)]


def _volume_shares(bodies: list[Body]) -> Array:
    """Bodies that are all open surfaces share alike."""
    volumes = [body.volume for body in bodies]
    if not any(volumes):
        return np.full(len(bodies), 1 / len(bodies))
    return np.array(volumes) / sum(volumes)


def _connector_name(obj: Any) -> str:
    """A name that a program can hold."""
    label = obj.linkwright.connector.label or obj.name
    return "".join(letter if letter.isalnum() else "_" for letter in label)


def _read_connector(obj: Any, matrix: Array) -> Connector:
    stored = obj.linkwright.connector
    steering = None
    if stored.steering_angle:
        if not any(stored.steering_axis):
            raise InputError(f"The kingpin axis of '{obj.name}' is zero. Set it to 0, 0, 1.")
        steering = Steering(pose.unit(read_floats(stored.steering_axis)), read_angle(stored.steering_angle))
    driveline = None
    if stored.turns:
        driveline = Driveline(_split_names(stored.turns), read_optional(stored, "reduction"))
    return Connector(pose.pointing_frame(matrix), _split_names(stored.accepts), steering, driveline)


def _split_names(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())
