"""Read and write Wavefront OBJ files and their material libraries. Coordinates are taken as they are, with Z up."""

import codecs
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.bulk import equal_runs, sorted_with_order
from ...geometry.mesh import Material, Mesh, Texture, unit_vectors
from ...geometry.pose import Array
from ...geometry.shading import shown_normals
from ...geometry.triangulation import triangulate
from .decoding import Decoded, ReadBeside, rgba
from .images import ReadTexture
from .number_text import decimal_columns, lines, whole_column
from .skipping import wants_normals

_VERTEX_DIGITS = 9
_NORMAL_DECIMALS = 6
_NONE = -1  # the index for a corner without texture coordinates or a normal: it picks the zeros that are added last
_BETWEEN_LIBRARIES = re.compile(r"(?<=\.mtl)\s+", re.IGNORECASE)  # a name may hold spaces too
# Such as "-s 2 2 1" or "-clamp on", which come before an image's name.
_MAP_OPTIONS = re.compile(r"(?:-[ost]\s+(?:[-+]?[\d.][-+\d.eE]*\s+){1,3}|-mm\s+\S+\s+\S+\s+|-\w+\s+\S+\s+)*")
_GEOMETRY_KEYWORDS = ("v", "vt", "vn", "f")


def encode_obj(mesh: Mesh, library: str | None = None, names: Sequence[str] = ()) -> bytes:
    """If the file `library` is given, `names` are the materials in it that the slots use."""
    sections = []
    if library:
        sections.append(f"mtllib {library}\n".encode())
    decimals = _vertex_decimals(mesh)
    sections += _point_lines(b"v", _in_units(mesh.vertices, decimals), decimals)
    normals, normal_indices = _distinct_normals(mesh)
    sections += _point_lines(b"vn", normals, _NORMAL_DECIMALS)

    uv_indices = None
    if mesh.uvs is not None:
        uv_count = 3 * len(mesh.triangles)
        sections.append(b"vt %.7g %.7g\n" * uv_count % tuple(mesh.uvs.ravel().tolist()))
        uv_indices = np.arange(uv_count).reshape(-1, 3)

    slots = mesh.triangle_slots
    for slot in np.flatnonzero(np.bincount(slots)):
        if library:
            sections.append(f"usemtl {names[slot]}\n".encode())
        sections += _face_lines(np.flatnonzero(slots == slot), (mesh.triangles, uv_indices, normal_indices))
    return b"".join(sections)


def _vertex_decimals(mesh: Mesh) -> int:
    """Enough for nine digits of the furthest coordinate."""
    furthest = max(float(np.abs(mesh.bounds).max()), 1e-9)
    return max(_VERTEX_DIGITS - math.ceil(math.log10(furthest)), 1)


def _in_units(values: Array, decimals: int) -> Array:
    scaled = values * 10.0**decimals
    return np.rint(scaled, out=scaled).astype(np.int64)


def _distinct_normals(mesh: Mesh) -> tuple[Array, Array]:
    """In units of their last decimal; and the index of each corner's, as (triangles, 3)."""
    normals = shown_normals(mesh).reshape(-1, 3)
    corners, stand_ins = _stand_in_corners(normals, mesh)
    units = _in_units(normals.take(corners, axis=0), _NORMAL_DECIMALS)
    x, y, z = units.T
    one = 10**_NORMAL_DECIMALS
    across = (x + one) * (2 * one + 1) + y + one
    # A short key sorts quickly, and x, y and the sign of z all but decide a unit vector. A repeat does no harm.
    _, order = sorted_with_order(across * 2 + (z > 0))
    firsts, counts = equal_runs((across * (2 * one + 1) + z + one).take(order))
    indices = np.empty(len(order), dtype=np.int32)
    indices[order] = np.arange(len(firsts), dtype=np.int32).repeat(counts)
    return units.take(order[firsts], axis=0), indices.take(stand_ins).reshape(-1, 3)


def _stand_in_corners(normals: Array, mesh: Mesh) -> tuple[Array, Array]:
    """Far fewer corners that have all the normals, which spares sorting the rest; and for each corner, which of those.

    The corners of a flat triangle share their normal, and on a smooth surface those at a vertex do.
    """
    every = np.arange(len(normals), dtype=np.int32)
    if np.array_equal(normals[::3], normals[1::3]) and np.array_equal(normals[::3], normals[2::3]):
        return every[::3], every // 3

    vertices = mesh.triangles.ravel().astype(np.intp)
    at_vertex = np.empty(len(mesh.vertices), dtype=np.int32)
    at_vertex[vertices] = every
    stand_ins = at_vertex.take(vertices)
    x, y, z = (normals.take(stand_ins, axis=0) != normals).T
    np.copyto(stand_ins, every, where=x | y | z)
    is_stand_in = stand_ins == every
    places = np.cumsum(is_stand_in, dtype=np.int32) - 1
    return np.flatnonzero(is_stand_in), places.take(stand_ins)


def _point_lines(keyword: bytes, units: Array, decimals: int) -> list[bytes]:
    columns: list[Array | bytes] = [keyword]
    for coordinates in units.T:
        columns += [b" ", *decimal_columns(coordinates, decimals)]
    return lines(len(units), [*columns, b"\n"])


def _face_lines(triangles: Array, index_arrays: Sequence[Array | None]) -> list[bytes]:
    """Each corner is "vertex/uv/normal". An index that is None stays empty."""
    columns: list[Array | bytes] = [b"f"]
    for corner in range(3):
        for separator, indices in zip((b" ", b"/", b"/"), index_arrays, strict=True):
            columns.append(separator)
            if indices is not None:
                columns.append(whole_column(indices[:, corner][triangles].astype(np.int32) + 1))  # OBJ counts from 1
    return lines(len(triangles), [*columns, b"\n"])


def encode_mtl(materials: Sequence[Material], texture_file: Callable[[Texture], str]) -> bytes:
    """A material library. `texture_file` gives the name of a texture's image file."""
    lines = []
    for material in materials:
        red, green, blue, alpha = material.tint
        lines.append(f"newmtl {material.name}\n")
        lines.append(f"Kd {red:.7g} {green:.7g} {blue:.7g}\n")
        lines.append(f"d {alpha:.7g}\n")
        if material.texture:
            lines.append(f"map_Kd {texture_file(material.texture)}\n")
    return "".join(lines).encode()


def decode_obj(data: bytes, read_beside: ReadBeside, read_texture: ReadTexture) -> Decoded:
    with_normals = wants_normals()
    geometry = _Geometry()
    library: dict[str, Material] = {}
    material_name = ""
    for line_number, keyword, arguments in _statements(data):
        if keyword == "usemtl":
            material_name = arguments
            continue
        if keyword == "mtllib":
            for name in _BETWEEN_LIBRARIES.split(arguments):
                library |= _decode_mtl(name, read_beside(name.strip('"')), read_texture)
            continue
        try:
            if keyword == "v":
                geometry.add_vertex(arguments.split())
            elif keyword == "vt":
                geometry.add_uv(arguments.split())
            elif keyword == "vn" and with_normals:
                geometry.add_normal(arguments.split())
            elif keyword == "f":
                geometry.add_face(arguments.split(), material_name)
        except ValueError:
            raise _bad_statement(f"line {line_number}", keyword, arguments) from None

    materials = []
    for name in geometry.slot_of_material:
        materials.append(library.get(name, Material(name or "grey", is_undefined=True)))
    return Decoded(geometry.mesh(), tuple(materials))


def _bad_statement(place: str, keyword: str, arguments: str) -> ValueError:
    if re.search(r"\d,\d", arguments):
        return ValueError(f"{place} needs decimal points, not commas")
    return ValueError(f"{place} is cut short, or is no valid '{keyword}' statement")


def _statements(data: bytes, subject: str = "it") -> Iterator[tuple[int, str, str]]:
    """The number and the keyword of each line, and the rest up to any comment. Both are empty for a blank line."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError(f"{subject} is in UTF-16, and not in UTF-8")
    # A stray byte in a comment or a name must not cost the mesh.
    lines = enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1)
    for number, line in lines:
        words = line.split(maxsplit=1)
        if len(words) < 2:
            yield number, line.strip(), ""
            continue
        keyword, arguments = words
        while arguments[-1:] == "\\" and keyword in _GEOMETRY_KEYWORDS:  # it goes on in the next line
            arguments = arguments[:-1] + " " + next(lines, (0, ""))[1]
        yield number, keyword, arguments.partition(" #")[0].strip()


@dataclass(slots=True)
class _Face:
    vertices: list[int]
    uvs: list[int]
    normals: Sequence[int]  # empty in a file without any
    slot: int


class _Geometry:
    """Collects the vertices and faces of an OBJ. The `add` methods raise ValueError on a malformed statement."""

    def __init__(self) -> None:
        self.slot_of_material: dict[str, int] = {}
        self._vertices: list[list[float]] = []
        self._uvs: list[list[float]] = []
        self._normals: list[list[float]] = []
        self._faces: list[_Face] = []

    def add_vertex(self, numbers: list[str]) -> None:
        x, y, z = numbers[:3]  # a weight or a colour may follow
        self._vertices.append([float(x), float(y), float(z)])

    def add_uv(self, numbers: list[str]) -> None:
        padded = [*numbers, "0"]  # v is optional
        self._uvs.append([float(number) for number in padded[:2]])

    def add_normal(self, numbers: list[str]) -> None:
        """A damaged normal does not cost the mesh, which an STL export would read without noticing."""
        try:
            x, y, z = map(float, numbers)
            self._normals.append([x, y, z])
        except ValueError:
            self._normals.append([0, 0, 0])

    def _normal_index(self, corner: str) -> int:
        try:
            return _list_index(corner.split("/")[2], len(self._normals))
        except (ValueError, IndexError):
            return _NONE

    def add_face(self, corners: list[str], material_name: str) -> None:
        """Each corner is "vertex", "vertex/uv", "vertex//normal" or "vertex/uv/normal"."""
        if len(corners) < 3:
            raise ValueError
        vertices = []
        uvs = []
        for corner in corners:
            indices = corner.split("/")
            vertices.append(_list_index(indices[0], len(self._vertices)))
            if len(indices) > 1 and indices[1]:
                uvs.append(_list_index(indices[1], len(self._uvs)))
            else:
                uvs.append(_NONE)
        slot = self.slot_of_material.setdefault(material_name, len(self.slot_of_material))
        normals = [self._normal_index(corner) for corner in corners] if self._normals else ()
        self._faces.append(_Face(vertices, uvs, normals, slot))

    def mesh(self) -> Mesh:
        vertices = np.array(self._vertices).reshape(-1, 3)
        vertex_indices: list[int] = []
        uv_indices: list[int] = []
        normal_indices: list[int] = []
        triangle_slots = []
        for face in self._faces:
            triangles = [(0, 1, 2)]
            if len(face.vertices) > 3:
                triangles = triangulate(vertices[face.vertices])
            for a, b, c in triangles:
                vertex_indices += (face.vertices[a], face.vertices[b], face.vertices[c])
                uv_indices += (face.uvs[a], face.uvs[b], face.uvs[c])
                if self._normals:
                    stated = face.normals or [_NONE] * len(face.vertices)
                    normal_indices += (stated[a], stated[b], stated[c])
                triangle_slots.append(face.slot)

        slots = None
        if len(self.slot_of_material) > 1:
            slots = np.array(triangle_slots, dtype=np.int64)
        uvs = None
        if self._uvs:
            uvs = np.array([*self._uvs, [0, 0]])[_in_threes(uv_indices)]
        normals = None
        if self._normals:
            normals = unit_vectors(np.array([*self._normals, [0, 0, 0]]))[_in_threes(normal_indices)]
        return Mesh(vertices, _in_threes(vertex_indices), slots, uvs, normals).without_unused_vertices()


def _in_threes(indices: list[int]) -> Array:
    return np.array(indices, dtype=np.int64).reshape(-1, 3)


def _list_index(text: str, count: int) -> int:
    """An OBJ index counts from 1, or back from the last of the `count` items so far if it is negative."""
    index = int(text)
    if not 0 < abs(index) <= count:
        raise ValueError
    if index < 0:
        return count + index
    return index - 1


def _decode_mtl(filename: str, data: bytes, read_texture: ReadTexture) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    name = ""
    for line_number, keyword, arguments in _statements(data, filename):
        if keyword == "newmtl":
            name = arguments
            materials[name] = Material(name)
        elif name:
            try:
                materials[name] = _with_statement(materials[name], keyword, arguments, read_texture)
            except ValueError:
                raise _bad_statement(f"line {line_number} of {filename}", keyword, arguments) from None
    return materials


def _with_statement(material: Material, keyword: str, arguments: str, read_texture: ReadTexture) -> Material:
    """The material after one line of its definition. Only its diffuse colour, opacity and texture are read."""
    if keyword == "Kd":
        channels = arguments.split() * 3  # a single number is a grey
        red, green, blue = map(float, channels[:3])
        return replace(material, color=rgba((red, green, blue, material.color[3])))
    if keyword == "d":
        return replace(material, color=rgba((*material.color[:3], float(arguments))))
    if keyword == "Tr" and float(arguments) < 1:  # the opposite of d; but some programs write 1 for opaque
        return replace(material, color=rgba((*material.color[:3], 1 - float(arguments))))
    if keyword == "map_Kd":
        image_file = _MAP_OPTIONS.sub("", arguments, count=1).strip('"')
        return replace(material, texture=read_texture(image_file))
    return material
