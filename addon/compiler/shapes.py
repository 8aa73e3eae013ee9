"""What each part draws and collides with, in its own frame. Parts that are alike share their meshes."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..geometry import pose
from ..geometry.bulk import in_runs
from ..geometry.decimation import decimate
from ..geometry.fitting import fit_primitive
from ..geometry.hull import convex_hull
from ..geometry.mesh import Material, Mesh, join
from ..geometry.pose import Array
from ..geometry.solids import analyse_together, find_solids
from ..model.assembly import Placement
from ..model.errors import InputError, require_module
from ..model.names import NamePool
from ..model.options import Options
from ..model.part import Body, Part
from ..model.robot import Shape, Surface
from .mass import weighs_by_hull

MAX_STL_TRIANGLES = 200_000  # MuJoCo refuses a larger STL


@dataclass(frozen=True)
class Shapes:
    visuals: tuple[Shape, ...] = ()
    collisions: tuple[Shape, ...] = ()


def make_shapes(placements: Sequence[Placement], options: Options, rolling: Collection[str]) -> dict[str, Shapes]:
    """Each placement's shapes; the first is the root. The `rolling` ones' drive decides their collision."""
    alike: dict[tuple[Hashable, str | None, bool], list[Placement]] = defaultdict(list)
    likeness: dict[Part, Hashable] = {}
    files, shapes = NamePool(for_files=True), {}
    made: dict[Hashable, list[Shape]] = {}
    parts = dict.fromkeys(placement.part for placement in placements if not placement.part.verbatim)
    analyse_together(body.shape for part in parts for body in part.bodies if isinstance(body.shape, Mesh))
    for placement in placements:
        mode = None if placement.name in rolling else placement.collision or options.collision
        if placement.part.verbatim:
            shapes[placement.name] = _Maker(placement.name, files, options).verbatim(placement.part, mode, made)
            continue
        if placement.part not in likeness:
            likeness[placement.part] = _likeness(placement.part, options)
        alike[likeness[placement.part], mode, placement is placements[0]].append(placement)

    for (_, mode, is_root), (first, *others) in alike.items():
        name = "base" if is_root else first.part.ref if others else first.name
        shared = _Maker(name, files, options).shapes(first.part, mode)
        painted: dict[Part, Shapes] = {}
        for placement in (first, *others):
            if (part := placement.part) not in painted:
                material = _first_material(part)
                visuals = tuple(Shape(each.geometry, each.origin, material) for each in shared.visuals)
                painted[part] = Shapes(visuals, shared.collisions)
            shapes[placement.name] = painted[part]
    return shapes


def _likeness(part: Part, options: Options) -> Hashable:
    keeps_materials = options.mesh_format != "stl"
    return weighs_by_hull(part), *(
        (body.shape, body.role, pose.fingerprint(body.transform), keeps_materials and body.materials)
        for body in part.bodies
    )


def _first_material(part: Part) -> Material:
    drawn = (body for body in part.bodies if body.role != "collision")
    return next((body.materials[0 if body.mesh.slots is None else body.mesh.slots.min()] for body in drawn), Material())


def _main_material(body: Body) -> Material:
    mesh = body.mesh
    if mesh.slots is None:
        return body.materials[0]
    return body.materials[np.bincount(mesh.slots, mesh.areas).argmax()]


def _is_closed(body: Body) -> bool:
    return not isinstance(body.shape, Mesh) or bool(find_solids(body.shape).closed.all())


def _outward(body: Body, closed_only: bool = False) -> Mesh:
    """The body's mesh in the part's frame, with its solids wound outward."""
    mesh = body.mesh
    if isinstance(body.shape, Mesh):
        solids = find_solids(mesh)
        mesh = mesh.flipped(solids.inside_out)
        if closed_only and not solids.closed.all():
            mesh = mesh.subset(solids.closed)
    return mesh.transformed(body.transform)


class _Maker:
    def __init__(self, name: str, files: NamePool, options: Options) -> None:
        self.wanted, self.files, self.options = name, files, options

    def shapes(self, part: Part, mode: str | None) -> Shapes:
        drawn = [body for body in part.bodies if body.role != "collision"]
        visuals: list[Shape] = []
        if drawn:
            mesh, materials = join([(_outward(body), body.materials) for body in drawn])
            visuals = self._surfaces("", self._thinned(mesh), materials)
        if mode is None:
            return Shapes(tuple(visuals))

        pieces: list[Mesh] = []
        collisions: list[Shape] = []
        solid = [body for body in part.bodies if body.role == "both" and body.solids]
        if weighs_by_hull(part):
            points = [body.points for body in part.bodies if body.role != "visual"]
            pieces += [convex_hull(np.concatenate(points))] if points else []
        elif solid:
            whole = solid == drawn and all(_is_closed(body) for body in solid)
            closed = mesh if whole else join([(_outward(body, closed_only=True), body.materials) for body in solid])[0]
            same = len(closed.triangles) == len(mesh.triangles) and self.options.mesh_format == "stl"
            if same and mode == "mesh" and not any(shape.mesh.is_flat for shape in visuals):
                collisions += visuals
            else:
                pieces.append(closed)
        # Collision bodies stay apart: they are often the convex pieces of a shape, made by hand.
        for body in part.bodies:
            if body.role == "collision" and not isinstance(body.shape, Mesh):
                collisions.append(Shape(body.shape, body.transform))
            elif body.role == "collision" and body.solids:
                pieces.append(_outward(body, closed_only=True))
        for piece in pieces:
            collisions += self._collision(piece, mode)
        return Shapes(tuple(visuals), tuple(collisions))

    def verbatim(self, part: Part, mode: str | None, made: dict[Hashable, list[Shape]]) -> Shapes:
        """A shape for each body, open or not. `made` holds those of the meshes that other parts use too."""
        visuals: list[Shape] = []
        collisions: list[Shape] = []
        for body in part.bodies:
            material, solid = _main_material(body), body.role != "visual" and mode is not None
            if not isinstance(body.shape, Mesh):
                visuals += [Shape(body.shape, body.transform, material)] * (body.role != "collision")
                collisions += [Shape(body.shape, body.transform)] * solid
                continue
            frame = pose.rigid_part(body.transform)
            stretch = (pose.invert(frame) @ body.transform).round(12) + 0.0
            mesh, plain = body.shape.transformed(stretch), self.options.mesh_format == "stl"
            key: Hashable = (body.shape, stretch.tobytes(), plain or body.materials)
            if body.role != "collision":
                made[key] = made.get(key) or self._surfaces("", self._thinned(mesh), body.materials)
                visuals += [replace(shape.moved(frame), material=material) for shape in made[key]]
            if solid and mode is not None:
                if not (plain and mode == "mesh" and key in made and not mesh.is_flat):
                    key = (key, mode)
                made[key] = made.get(key) or self._collision(mesh, mode)
                collisions += [shape.moved(frame) for shape in made[key]]
        return Shapes(tuple(visuals), tuple(collisions))

    def _collision(self, mesh: Mesh, mode: str) -> list[Shape]:
        if mode == "mesh":
            meshes = [mesh]
        elif mode == "convex":
            meshes = _decompose(mesh)
        elif mode == "hull":
            meshes = [convex_hull(mesh.vertices)]
        else:
            return [Shape(*fit_primitive(convex_hull(mesh.vertices), mode))]
        thinned = [self._thinned(piece) for piece in meshes]
        solid = [convex_hull(piece.vertices) if piece.is_flat else piece for piece in thinned]
        return [shape for piece in solid for shape in self._surfaces("-collision", piece)]

    def _thinned(self, mesh: Mesh) -> Mesh:
        if self.options.max_triangles is None:
            return mesh
        thinned = decimate(mesh, self.options.max_triangles)
        if not len(thinned.triangles):
            raise InputError(f"Nothing is left of '{self.wanted}' at that many triangles. Raise max-triangles.")
        return thinned

    def _surfaces(self, suffix: str, mesh: Mesh, materials: Sequence[Material] = (Material(),)) -> list[Shape]:
        origin = _far_offset(mesh)
        mesh = mesh if origin is pose.IDENTITY else mesh.transformed(pose.invert(origin))
        return [
            Shape(Surface(self.files.take(self.wanted[:38] + suffix), piece, tuple(materials)), origin)
            for piece in _loadable_pieces(mesh)
        ]


def _far_offset(mesh: Mesh) -> Array:
    """A mesh far from its origin is stored about its own middle, since mesh files hold float32."""
    far = math.hypot(*mesh.vertices[0].tolist()) > 30 * mesh.size
    return pose.translation(mesh.vertices.mean(axis=0).round(3)) if far else pose.IDENTITY


def _loadable_pieces(mesh: Mesh) -> list[Mesh]:
    count = -(-len(mesh.triangles) // MAX_STL_TRIANGLES)
    if count == 1:
        return [mesh]
    pieces = in_runs(mesh.subset, len(mesh.triangles), -(-len(mesh.triangles) // count))
    if any(piece.is_flat for piece in pieces):  # a flat piece has no hull to collide with
        return [mesh.subset(slice(start, None, count)) for start in range(count)]
    return pieces


def _decompose(mesh: Mesh) -> list[Mesh]:
    coacd = require_module("coacd", "The collision shape 'convex', unlike 'hull',")
    coacd.set_log_level("off")
    pieces = coacd.run_coacd(coacd.Mesh(mesh.vertices, mesh.triangles), seed=0)
    return [convex_hull(np.asarray(vertices, dtype=float)) for vertices, _ in pieces]
