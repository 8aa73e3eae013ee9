"""What a link, an obstacle or a prop is made of: its mass, its visuals and its colliders."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...files.meshes.writing import MeshWriter
from ...geometry import pose
from ...geometry.inertia import Inertia
from ...geometry.mesh import Material
from ...geometry.primitives import Box, Capsule, Sphere
from ...model.contact import Contact
from ...model.robot import Shape, Surface
from .geometries import Geometries, subset_name, used_slots
from .layers import Layers
from .materials import Materials
from .usda import Prim, array, quaternion

VISUAL = "visual"  # the scopes below a body
COLLISION = "collision"
_PRIORITY_WITHOUT_FRICTION = 1000


class BodyWriter:
    """`materials` is the path of the scope that gets them."""

    def __init__(self, layers: Layers, materials: str, geometries: Geometries, meshes: MeshWriter) -> None:
        self._layers = layers
        self.materials = Materials(layers, materials, meshes)
        self._geometries = geometries
        self._meshes = meshes

    def add_mass(self, path: str, inertia: Inertia) -> None:
        """Make the prim a rigid body."""
        moments, axes = inertia.principal()
        prim = self._layers.physics.prim(path).apply("PhysicsRigidBodyAPI", "PhysicsMassAPI")
        prim.set("float physics:mass", inertia.mass)
        prim.set("point3f physics:centerOfMass", tuple(inertia.centre.round(12)))
        prim.set("float3 physics:diagonalInertia", tuple(moments))
        prim.set("quatf physics:principalAxes", quaternion(pose.affine(axes)))
        # PhysX would slow the spin of every body.
        physx = self._layers.physx.prim(path).apply("PhysxRigidBodyAPI")
        physx.set("float physxRigidBody:angularDamping", 0)

    def add_visuals(self, path: str, shapes: Iterable[Shape]) -> None:
        for shape in map(self._meshes.as_surface, shapes):  # USD's own shapes have no texture coordinates
            prim = self._add_shape(f"{path}/{VISUAL}", shape, is_shown=True)
            form = shape.geometry
            if not isinstance(form, Surface):
                self.materials.bind_look(prim, shape.material)
                continue
            slots = used_slots(form.mesh)
            for slot in slots:
                part = prim.child(subset_name(slot)) if len(slots) > 1 else prim
                self.materials.bind_look(part, _look(form, slot))

    def add_collider(self, path: str, shape: Shape, approximation: str = "convexHull") -> str:
        """Returns its path. The approximation is what a mesh collides as."""
        prim = self._add_shape(f"{path}/{COLLISION}", shape, is_shown=False)
        prim.set("uniform token purpose", "guide")
        collider = self._layers.physics.prim(prim.path).apply("PhysicsCollisionAPI")
        if isinstance(shape.geometry, Surface):
            collider.apply("PhysicsMeshCollisionAPI").set("uniform token physics:approximation", approximation)
        self.materials.bind_friction(collider, shape.contact.friction)
        self._add_newton_contact(prim.path, shape.contact)
        return prim.path

    def _add_newton_contact(self, path: str, contact: Contact) -> None:
        """Newton's MuJoCo solver takes the larger friction of two shapes, unless one has priority."""
        if contact.friction is None:
            return
        prim = self._layers.newton.prim(path)
        # The more slippery has its way, as in PhysX.
        prim.set("uniform int mjc:priority", math.ceil(_PRIORITY_WITHOUT_FRICTION / (1 + contact.friction)))
        if contact.friction == 0:
            prim.set("uniform int mjc:condim", 1)

    def _add_shape(self, scope_path: str, shape: Shape, is_shown: bool) -> Prim:
        scope = self._layers.base.prim(scope_path, "Scope")
        form = shape.geometry
        type = "Mesh" if isinstance(form, Surface) else "Cube" if isinstance(form, Box) else form.__class__.__name__
        prim = scope.child(f"{type.lower()}_{len(scope.children) + 1}", type)
        if isinstance(form, Surface):
            prim.describe("prepend payload", self._geometries.payload(form, is_shown))
            prim.place(shape.origin)
            return prim

        if isinstance(form, Box):
            prim.set("double size", 1)
            prim.place(shape.origin, scale=(form.x, form.y, form.z))
            corner = np.full(3, 0.5)
        else:
            prim.set("double radius", form.radius)
            corner = np.full(3, float(form.radius))
            if not isinstance(form, Sphere):
                prim.set("double height", form.length)
                prim.set("uniform token axis", "Z")
                corner[2] = form.length / 2 + (form.radius if isinstance(form, Capsule) else 0)
            prim.place(shape.origin)
        prim.set("float3[] extent", array(np.array([-corner, corner])))
        return prim


def _look(surface: Surface, slot: int) -> Material:
    """A mesh without texture coordinates can show only the colour."""
    material = surface.materials[slot]
    return replace(material, texture=None) if surface.mesh.uvs is None else material
