"""The mesh, material and texture files of one export."""

from dataclasses import replace

from ...geometry.bulk import MIN_ITEMS_FOR_THREADS
from ...geometry.mesh import Material, Mesh, Texture, four_cornered
from ...geometry.primitives import Primitive, kind_of
from ...geometry.texturing import textured_primitive
from ...model.names import NamePool
from ...model.robot import Shape, Surface
from ..output import Output
from .glb import encode_glb
from .obj import encode_mtl, encode_obj
from .stl import StlBatch, encode_stl

_BIG_TRIANGLES = 5000  # for fewer, a thread costs more than it gains


class MeshWriter:
    """Adds each surface and texture to the output once. `stem` is legal. `folder` is empty, or ends with a slash."""

    def __init__(self, output: Output, stem: str, folder: str = "") -> None:
        self._output = output
        self._stem = stem
        self._folder = folder
        self._mesh_files: set[str] = set()
        self._small_stls = StlBatch()
        self._texture_files: dict[bytes, str] = {}  # by the image's content
        self._textured_primitives: dict[tuple[Primitive, Material], Surface] = {}

    def file(self, surface: Surface, mesh_format: str = "stl") -> str:
        """Add the surface as `<folder><stem>-<surface>.<format>`, and return that name without the folder."""
        name = f"{self._stem}-{surface.name}.{mesh_format}"
        if name in self._mesh_files:
            return name
        self._mesh_files.add(name)
        mesh = four_cornered(surface.mesh)  # MuJoCo reads the meshes of a URDF too
        if mesh_format == "stl":
            self._add_stl(name, mesh)
        elif mesh_format == "glb":
            self._output.add_asset(self._folder + name, lambda: encode_glb(mesh, surface.materials), _is_big(mesh))
        else:
            self._add_obj(name, mesh, surface.materials)
        return name

    def collision_file(self, surface: Surface, collision_format: str) -> str:
        """The same for a collision shape, which has no looks."""
        if collision_format != "stl":
            surface = Surface(surface.name, Mesh(surface.mesh.vertices, surface.mesh.triangles))
        return self.file(surface, collision_format)

    def texture(self, texture: Texture) -> str:
        """Add the texture's image, and return its file's name without the folder."""
        if texture.data not in self._texture_files:
            number = len(self._texture_files) + 1
            name = f"{self._stem}-texture-{number}{texture.suffix}"
            self._texture_files[texture.data] = name
            self._output.add_asset(self._folder + name, texture.data)
        return self._texture_files[texture.data]

    def as_surface(self, shape: Shape) -> Shape:
        """A textured primitive as a mesh, for a format that cannot put its texture on it. Any other shape as it is."""
        form = shape.geometry
        material = shape.material
        if isinstance(form, Surface) or material.texture is None:
            return shape
        if (form, material) not in self._textured_primitives:
            name = f"{kind_of(form)}.textured.{len(self._textured_primitives) + 1}"  # no part's name has a dot
            mesh = textured_primitive(form, material.texture.projection)
            self._textured_primitives[form, material] = Surface(name, mesh, (material,))
        return replace(shape, geometry=self._textured_primitives[form, material])

    def _add_stl(self, name: str, mesh: Mesh) -> None:
        if _is_big(mesh):
            # A very big one uses every core by itself, and several at once would only take more memory.
            needs_thread = len(mesh.triangles) < MIN_ITEMS_FOR_THREADS
            self._output.add_asset(self._folder + name, lambda: encode_stl(mesh), needs_thread)
            return
        if self._small_stls.is_full:
            self._small_stls = StlBatch()
        self._output.add_asset(self._folder + name, self._small_stls.add(mesh))

    def _add_obj(self, name: str, mesh: Mesh, materials: tuple[Material, ...]) -> None:
        named = distinctly_named(materials)
        material_names = [material.name for material in named]
        library = name.removesuffix("obj") + "mtl"
        self._output.add_asset(self._folder + library, encode_mtl(named, self.texture))
        self._output.add_asset(self._folder + name, lambda: encode_obj(mesh, library, material_names), _is_big(mesh))


def _is_big(mesh: Mesh) -> bool:
    return len(mesh.triangles) >= _BIG_TRIANGLES


def distinctly_named(materials: tuple[Material, ...]) -> list[Material]:
    """The materials, each with a legal name that none of the others has."""
    names = NamePool()
    return [replace(material, name=names.take(material.name)) for material in materials]


class MaterialNames:
    """Call it with a material for a legal, unique name. Materials that differ only in density share a name."""

    def __init__(self) -> None:
        self._pool = NamePool()
        self.named: dict[Material, str] = {}  # the names given so far, by the material without its density

    def __call__(self, material: Material) -> str:
        if material.density is not None:
            material = Material(material.name, material.color, texture=material.texture)
        if material not in self.named:
            self.named[material] = self._pool.take(material.name)
        return self.named[material]
