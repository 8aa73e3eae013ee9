"""What an obstacle or a prop draws and collides with."""

from dataclasses import replace

from ..geometry import pose
from ..geometry.backing import two_sided
from ..geometry.mesh import Mesh
from ..geometry.solids import find_solids
from ..model.names import NamePool
from ..model.options import Options
from ..model.robot import Shape, Surface
from ..model.world_body import WorldBody
from .surfaces import SurfaceMaker


def with_shapes(bodies: tuple[WorldBody, ...], options: Options) -> tuple[WorldBody, ...]:
    file_names = NamePool(for_files=True)
    options = replace(options, max_triangles=None)  # that is for the robot: a world collides as it looks
    return tuple(_with_own_shapes(body, file_names, options) for body in bodies)


def _with_own_shapes(world_body: WorldBody, file_names: NamePool, options: Options) -> WorldBody:
    maker = SurfaceMaker(world_body.name, file_names, options)
    visuals = []
    collisions = []
    for body in world_body.stated.part.bodies:
        if isinstance(body.shape, Mesh):
            mesh = body.shape.flipped(find_solids(body.shape).inside_out).transformed(body.transform)
            # Viewers, cameras and Gazebo's lidar do not see a face from behind.
            drawn = [_in_world_file(shape) for shape in maker.visuals(two_sided(mesh), body.materials)]
            solid = _in_world_file(Shape(Surface(file_names.take(f"{world_body.name}-solid"), mesh), pose.IDENTITY))
        else:
            solid = Shape(body.shape, body.transform)
            drawn = [solid]
        if body.role != "collision":
            visuals += [replace(shape, material=body.materials[0]) for shape in drawn]
        if body.role != "visual":
            collisions.append(solid)
    return replace(world_body, visuals=tuple(visuals), collisions=tuple(collisions))


def _in_world_file(shape: Shape) -> Shape:
    """No part's name has a dot, so its file is none of the robot's."""
    assert isinstance(shape.geometry, Surface)
    return replace(shape, geometry=replace(shape.geometry, name=f"world.{shape.geometry.name}"))
