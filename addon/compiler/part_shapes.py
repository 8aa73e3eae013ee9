"""What one part draws and collides with, in its own frame.

A collision mode of None gives a part no collision shapes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.mesh import Material, Mesh, join
from ..geometry.remembering import MeshResults
from ..geometry.solids import find_solids
from ..model.part import Body, Part, bodies_key
from ..model.robot import Shape
from .mass import hull_around, is_open, weighs_by_hull
from .surfaces import SurfaceMaker

_STRETCH_DECIMALS = 12

_outward: MeshResults[Mesh] = MeshResults()
_joined: MeshResults[tuple[Mesh, tuple[Material, ...]]] = MeshResults()
_stretched: MeshResults[Mesh] = MeshResults()


@dataclass(frozen=True)
class Shapes:
    visuals: tuple[Shape, ...] = ()
    collisions: tuple[Shape, ...] = ()


def joined_shapes(part: Part, mode: str | None, maker: SurfaceMaker) -> Shapes:
    """A part's shapes, with its visible bodies joined into one mesh."""
    drawn = part.drawn_bodies
    drawn_mesh = None
    visuals: list[Shape] = []
    if drawn:
        drawn_mesh, materials = _join_bodies(drawn)
        visuals = maker.visuals(drawn_mesh, materials)
    if mode is None:
        return Shapes(tuple(visuals))

    collisions: list[Shape] = []
    meshes: list[Mesh] = []  # those that still have to become collision shapes
    if weighs_by_hull(part):
        meshes += _hull_of_open_part(part)
    elif drawn_mesh is not None:
        closed_mesh = _closed_mesh(drawn, drawn_mesh)
        if closed_mesh is not None:
            is_all_drawn = len(closed_mesh.triangles) == len(drawn_mesh.triangles)
            if is_all_drawn and maker.visuals_can_collide and mode == "mesh" and not _any_is_flat(visuals):
                collisions += visuals
            else:
                meshes.append(closed_mesh)

    # Collision bodies stay apart: they are often the convex pieces of a shape, made by hand.
    for body in part.bodies:
        if body.role != "collision":
            continue
        if not isinstance(body.shape, Mesh):
            collisions.append(Shape(body.shape, body.transform))
        elif body.solids:
            meshes.append(_kept_outward_mesh(body, closed_only=True))

    for mesh in meshes:
        collisions += maker.collisions(mesh, mode)
    return Shapes(tuple(visuals), tuple(collisions))


def _hull_of_open_part(part: Part) -> list[Mesh]:
    """The one hull around the bodies that collide, or nothing if none does."""
    colliding = [body for body in part.bodies if body.role != "visual"]
    if not colliding:
        return []
    return [hull_around(colliding)]


def _closed_mesh(drawn: list[Body], drawn_mesh: Mesh) -> Mesh | None:
    """The closed solids of the drawn bodies that also collide, if there are any."""
    colliding = [body for body in drawn if body.role == "both" and body.solids]
    if not colliding:
        return None
    if colliding == drawn and not any(map(is_open, colliding)):
        return drawn_mesh
    mesh, _ = _join_bodies(colliding, closed_only=True)
    return mesh


def _any_is_flat(shapes: list[Shape]) -> bool:
    return any(shape.mesh.is_flat for shape in shapes)


def _join_bodies(bodies: Sequence[Body], closed_only: bool = False) -> tuple[Mesh, tuple[Material, ...]]:
    if len(bodies) == 1:
        return _kept_outward_mesh(bodies[0], closed_only), bodies[0].materials

    def work_out() -> tuple[Mesh, tuple[Material, ...]]:
        return join([(_outward_mesh(body, closed_only), body.materials) for body in bodies])

    key = (closed_only, bodies_key(bodies), *(body.materials for body in bodies))
    return _joined.recall(bodies[0].mesh, key, work_out)


def _kept_outward_mesh(body: Body, closed_only: bool) -> Mesh:
    key = (closed_only, body.transform.tobytes())
    return _outward.recall(body.mesh, key, lambda: _outward_mesh(body, closed_only))


def _outward_mesh(body: Body, closed_only: bool) -> Mesh:
    """The body's mesh in the part's frame, with its solids wound outward."""
    mesh = body.mesh
    if isinstance(body.shape, Mesh):
        solids = find_solids(mesh)
        mesh = mesh.flipped(solids.inside_out)
        if closed_only and not solids.is_all_closed:
            mesh = mesh.subset(solids.closed)
    return mesh.transformed(body.transform)


class _MeshUse(NamedTuple):
    """All that decides the content of a verbatim body's mesh file."""

    mesh: Mesh
    stretch: bytes
    materials: tuple[Material, ...]  # empty where the file holds none


class VerbatimShapes:
    """Makes the shapes of imported parts: one per body, open or not. A mesh that recurs is made once."""

    def __init__(self) -> None:
        self._visuals: dict[_MeshUse, list[Shape]] = {}
        self._collisions: dict[tuple[_MeshUse, str], list[Shape]] = {}  # by use and collision mode

    def of_part(self, placement: str, part: Part, mode: str | None, maker: SurfaceMaker) -> Shapes:
        visuals: list[Shape] = []
        collisions: list[Shape] = []
        for body in part.bodies:
            source = (placement, body.name)
            body_mode = None if body.role == "visual" else mode
            if isinstance(body.shape, Mesh):
                body_visuals, body_collisions = self._of_mesh_body(body, body_mode, maker)
                visuals += [replace(shape, source=source) for shape in body_visuals]
                collisions += [replace(shape, source=source) for shape in body_collisions]
                continue
            if body.role != "collision":
                visuals.append(Shape(body.shape, body.transform, _main_material(body), source=source))
            if body_mode is not None:
                collisions.append(Shape(body.shape, body.transform, source=source))
        return Shapes(tuple(visuals), tuple(collisions))

    def _of_mesh_body(self, body: Body, mode: str | None, maker: SurfaceMaker) -> tuple[list[Shape], list[Shape]]:
        """A body's visuals and collisions. Its stretch goes into the mesh file, and its pose into the shapes."""
        frame = pose.rigid_part(body.transform)
        # Rounding, and adding zero to turn -0.0 into 0.0, give equal stretches equal bytes.
        stretch = (pose.invert(frame) @ body.transform).round(_STRETCH_DECIMALS) + 0.0
        mesh = _stretched.recall(body.mesh, stretch.tobytes(), lambda: body.mesh.transformed(stretch))
        file_materials = materials_in_file(body, maker.writes_stl)
        use = _MeshUse(body.mesh, stretch.tobytes(), file_materials)

        visuals = []
        if body.role != "collision":
            if use not in self._visuals:
                self._visuals[use] = maker.visuals(mesh, body.materials)
            material = _main_material(body)
            for shape in self._visuals[use]:
                visuals.append(replace(shape.moved(frame), material=material))
        if mode is None:
            return visuals, []
        collisions = self._shared_collisions(use, mesh, mode, maker)
        return visuals, [shape.moved(frame) for shape in collisions]

    def _shared_collisions(self, use: _MeshUse, mesh: Mesh, mode: str, maker: SurfaceMaker) -> list[Shape]:
        if maker.visuals_can_collide and mode == "mesh" and use in self._visuals and not mesh.is_flat:
            return self._visuals[use]
        if (use, mode) not in self._collisions:
            self._collisions[use, mode] = maker.collisions(mesh, mode)
        return self._collisions[use, mode]


def materials_in_file(body: Body, writes_stl: bool) -> tuple[Material, ...]:
    """Those that decide the content of a body's mesh file. With a texture, a target may write OBJ after all."""
    if writes_stl and not any(material.texture for material in body.materials):
        return ()
    return body.materials


def _main_material(body: Body) -> Material:
    """The material that covers most of a body."""
    mesh = body.mesh
    if mesh.slots is None:
        return body.materials[0]
    area_by_slot = np.bincount(mesh.slots, mesh.areas)
    return body.materials[area_by_slot.argmax()]
