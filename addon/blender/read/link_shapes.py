"""The links of a scene with their shapes in the world, for the tools that make joints from geometry."""

from functools import cached_property
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...compiler.layout import lay_out
from ...geometry.exact_faces import ExactCylinder, moved_cylinders
from ...geometry.mesh import Mesh, bounds
from ...geometry.pose import Array
from ...model.part import Body
from .reader import read_scene

_TOUCH_SAMPLES = 150  # the vertices of each solid that are tried against another


class Solid:
    """One body, in the world and in metres. Only those that the user comes near are ever analysed."""

    def __init__(self, body: Body, part_frame: Array) -> None:
        self._body = body
        self._transform = part_frame @ body.transform
        self.bounds = body.mesh.bounds_under(self._transform)

    @cached_property
    def mesh(self) -> Mesh:
        return self._body.mesh.transformed(self._transform)

    @cached_property
    def cylinders(self) -> tuple[ExactCylinder, ...]:
        return moved_cylinders(self._body.cylinders, self._transform)

    @cached_property
    def tree(self) -> Any:
        return BVHTree.FromPolygons(self.mesh.vertices.tolist(), self.mesh.triangles.tolist(), all_triangles=True)

    def distances(self, points: Array) -> Array:
        """From each point to the surface."""
        return np.array([self.tree.find_nearest(point)[3] for point in points.tolist()], dtype=float)

    def box_distances(self, points: Array) -> Array:
        """From each point to the bounding box, which is never further than the surface."""
        return np.linalg.norm(points - points.clip(*self.bounds), axis=1)

    def comes_near(self, other: "Solid", gap: float) -> bool:
        """Whether one of its vertices is within a gap of the other's surface."""
        if (self.bounds[0] - other.bounds[1]).max() > gap or (other.bounds[0] - self.bounds[1]).max() > gap:
            return False
        near = self.mesh.vertices[other.box_distances(self.mesh.vertices) <= gap]
        samples = near[:: 1 + len(near) // _TOUCH_SAMPLES]
        return bool((other.distances(samples) <= gap).any())


class Link:
    """A component of the scene, or a mesh that becomes one once a joint names it."""

    def __init__(self, name: str, obj: Any, solids: list[Solid]) -> None:
        self.name = name  # of its placement
        self.obj = obj
        self.solids = solids
        self.bounds = bounds(np.concatenate([solid.bounds for solid in solids]))

    @cached_property
    def corners(self) -> Array:
        """Its triangles, for drawing."""
        return np.concatenate([solid.mesh.corners for solid in self.solids]).astype(np.float32)

    def distances(self, points: Array) -> Array:
        """From each point to the nearest surface."""
        nearest = np.full(len(points), np.inf)
        for solid in sorted(self.solids, key=lambda solid: solid.box_distances(points).mean()):
            if (solid.box_distances(points) < nearest).any():
                nearest = np.minimum(nearest, solid.distances(points))
        return nearest

    def touches(self, other: "Link", gap: float) -> bool:
        for ours in self.solids:
            for theirs in other.solids:
                if ours.comes_near(theirs, gap) or theirs.comes_near(ours, gap):
                    return True
        return False


class LinkShapes:
    """The scene as it was when this was made. Each loose mesh counts as a link, with what is parented to it."""

    def __init__(self, scene: Any) -> None:
        self.assembly, self.scene_map = read_scene(scene, loose_as_components=True, with_world=False)
        self.layout = lay_out(self.assembly)
        self.scale = self.scene_map.scale
        # From the robot's frame to the world's, in metres.
        self.to_world = self.scene_map.to_world
        self.links: dict[str, Link] = {}
        for obj, name in self.scene_map.top.names.items():
            frame = self.to_world @ self.scene_map.shown(name)
            bodies = [body for body in self.assembly.placed[name].part.bodies if len(body.mesh.triangles)]
            drawn = [body for body in bodies if body.role != "collision"]
            if bodies:
                self.links[name] = Link(name, obj, [Solid(body, frame) for body in drawn or bodies])

    def link_of(self, obj: Any) -> Link | None:
        """The link that an object of the scene is, or belongs to."""
        top = self.scene_map.top
        component = obj if obj in top.names else top.scope.owner.get(obj)
        return self.links.get(top.names.get(component, ""))

    def path_to_ground(self, name: str) -> list[str] | None:
        """The placements from this one up to the root; None if nothing holds it to the ground."""
        path = [name]
        while path[-1] in self.layout.edges:
            if self._is_loose(path[-1]):
                return None
            path.append(self.layout.edges[path[-1]].parent)
        return path

    def _is_loose(self, name: str) -> bool:
        placement = self.assembly.placed[name]
        return not (self.layout.edges[name].joint or placement.glue or placement.grounded or placement.parent)

    def carriers(self, name: str) -> list[str]:
        """The placement, the one that it is glued on or nested in, and so on: each takes the one before along."""
        carriers = [name]
        while carriers[-1] in self.layout.edges and not self._is_loose(carriers[-1]):
            edge = self.layout.edges[carriers[-1]]
            if edge.joint or edge.parent not in self.scene_map.top.names.values():
                break
            carriers.append(edge.parent)
        return carriers

    def moving_side(self, fixed: str, moving: str) -> Any:
        """The object that a joint must name, so that `moving` turns together with what it is fixed to."""
        shared = self.carriers(fixed)
        carriers = [name for name in self.carriers(moving) if name not in shared]
        return self.scene_map.placements[carriers[-1] if carriers else moving].obj
