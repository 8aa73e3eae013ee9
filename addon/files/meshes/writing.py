"""The mesh, material and texture files of one export."""

from dataclasses import replace

from ...geometry.mesh import Material, Mesh, Texture
from ...model.names import NamePool, legal_file_name
from ...model.robot import Surface
from ..output import Output
from .glb import encode_glb
from .obj import encode_mtl, encode_obj
from .stl import encode_stl


class MeshWriter:
    """Adds each surface to the output once, as `<folder><stem>-<surface>.<format>`, and returns its name."""

    def __init__(self, output: Output, stem: str, folder: str = "") -> None:
        self._output, self._stem, self._folder = output, legal_file_name(stem), folder
        self._added: set[str] = set()
        self._textures: dict[bytes, str] = {}

    def file(self, surface: Surface, mesh_format: str = "stl") -> str:
        name = f"{self._stem}-{surface.name}.{mesh_format}"
        if name not in self._added:
            self._added.add(name)
            if mesh_format == "stl":
                self._output.add(self._folder + name, lambda: encode_stl(surface.mesh))
            elif mesh_format == "glb":
                self._output.add(self._folder + name, lambda: encode_glb(surface.mesh, surface.materials))
            else:
                self._add_obj(name, surface.mesh, distinctly_named(surface.materials))
        return name

    def texture(self, texture: Texture) -> str:
        if texture.data not in self._textures:
            name = f"{self._stem}-texture-{len(self._textures) + 1}{texture.suffix}"
            self._textures[texture.data] = name
            self._output.add(self._folder + name, texture.data)
        return self._textures[texture.data]

    def _add_obj(self, name: str, mesh: Mesh, materials: list[Material]) -> None:
        library = name.removesuffix("obj") + "mtl"
        self._output.add(self._folder + library, encode_mtl(materials, self.texture))
        self._output.add(self._folder + name, lambda: encode_obj(mesh, library, [m.name for m in materials]))


def distinctly_named(materials: tuple[Material, ...]) -> list[Material]:
    names = NamePool()
    return [replace(material, name=names.take(material.name)) for material in materials]


class MaterialNames:
    """One legal name for each look."""

    def __init__(self) -> None:
        self._pool = NamePool()
        self.named: dict[Material, str] = {}

    def __call__(self, material: Material) -> str:
        look = material if material.density is None else Material(material.name, material.color, None, material.texture)
        if look not in self.named:
            self.named[look] = self._pool.take(material.name)
        return self.named[look]
