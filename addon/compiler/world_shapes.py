"""What an obstacle or a prop draws and collides with."""

from dataclasses import replace

from ..geometry import pose
from ..geometry.hull import convex_hull
from ..geometry.mesh import Mesh
from ..model.names import NamePool
from ..model.options import Options
from ..model.robot import Shape, Surface
from ..model.world_body import WorldBody
from .surfaces import SurfaceMaker


def with_shapes(bodies: tuple[WorldBody, ...], options: Options) -> tuple[WorldBody, ...]:
    file_names = NamePool(for_files=True)
    finished = []
    for body in bodies:
        maker = SurfaceMaker(body.name, file_names, options)
        visuals = []
        collisions: list[Shape] = []
        for each in body.stated.part.bodies:
            if isinstance(each.shape, Mesh):
                for shape in maker.visuals(each.mesh.transformed(each.transform), each.materials):
                    assert isinstance(shape.geometry, Surface)
                    surface = replace(shape.geometry, name=f"world.{shape.geometry.name}")
                    visuals.append(Shape(surface, shape.origin, each.materials[0]))
                hull = Surface(f"{body.name}:{len(collisions)}", convex_hull(each.points))
                collisions.append(Shape(hull, pose.IDENTITY))
            else:
                visuals.append(Shape(each.shape, each.transform, each.materials[0]))
                collisions.append(Shape(each.shape, each.transform))
        finished.append(replace(body, visuals=tuple(visuals), collisions=tuple(collisions)))
    return tuple(finished)
