"""The files of shapes, as URDF and SDF name them."""

from ...files.meshes.writing import MeshWriter
from ...geometry.mesh import Texture
from ...model.options import Options
from ...model.robot import Shape, Surface


class MeshUris:
    """Each file is added to the output when it is first named."""

    def __init__(self, meshes: MeshWriter, prefix: str, options: Options) -> None:
        self._meshes = meshes
        self._prefix = prefix
        self._mesh_format = options.mesh_format
        self._collision_format = options.collision_format

    def as_drawn(self, shape: Shape) -> Shape:
        """A textured primitive becomes a mesh, if the format holds textures."""
        if self._mesh_format == "stl":
            return shape
        return self._meshes.as_surface(shape)

    def needs_material(self, shape: Shape) -> bool:
        """A visual's own material would paint over those of an OBJ or a GLB file."""
        return self._mesh_format == "stl" or not isinstance(shape.geometry, Surface)

    def mesh(self, surface: Surface, is_collision: bool) -> str:
        if is_collision:
            return self._prefix + self._meshes.collision_file(surface, self._collision_format)
        return self._prefix + self._meshes.file(surface, self._mesh_format)

    def texture(self, texture: Texture) -> str:
        return self._prefix + self._meshes.texture(texture)
