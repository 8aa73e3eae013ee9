"""Wavefront OBJ files and their material libraries. Coordinates are taken as they stand, Z up."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...geometry.mesh import Material, Mesh, Texture, area_vectors, group_rows, normals, read_texture
from ...geometry.pose import Array, frame_along


def _rows(pattern: str, array: Array) -> str:
    return (pattern * len(array)) % tuple(array.ravel().tolist())


def encode_obj(mesh: Mesh, library: str | None = None, names: Sequence[str] = ()) -> bytes:
    """An OBJ whose slots use the materials `names` of the file `library`, if one is given."""
    count = len(mesh.triangles)
    text = [f"mtllib {library}\n" if library else "", _rows("v %.9g %.9g %.9g\n", mesh.vertices + 0.0)]
    directions = normals(mesh.corners).round(6) + 0.0
    first, groups = group_rows(directions)
    text.append(_rows("vn %g %g %g\n", directions[first]))
    columns, corner = [mesh.triangles, np.repeat(groups, 3).reshape(-1, 3)], " %d//%d"
    if mesh.uvs is not None:
        text.append(_rows("vt %.7g %.7g\n", mesh.uvs.reshape(-1, 2)))
        columns.insert(1, np.arange(3 * count).reshape(-1, 3))
        corner = " %d/%d/%d"
    faces = np.stack(columns, axis=2) + 1
    for slot in np.unique(mesh.triangle_slots):
        text.append(f"usemtl {names[slot]}\n" if library else "")
        text.append(_rows(f"f{corner * 3}\n", faces[mesh.triangle_slots == slot]))
    return "".join(text).encode()


def encode_mtl(materials: Sequence[Material], texture_file: Callable[[Texture], str]) -> bytes:
    lines = []
    for material in materials:
        red, green, blue, alpha = material.tint
        lines += [f"newmtl {material.name}", f"Kd {red:.7g} {green:.7g} {blue:.7g}", f"d {alpha:.7g}"]
        if material.texture:
            lines.append(f"map_Kd {texture_file(material.texture)}")
    return "\n".join([*lines, ""]).encode()


def decode_obj(data: bytes, read_beside: Callable[[str], bytes]) -> tuple[Mesh, tuple[Material, ...]]:
    """Read an OBJ; `read_beside` fetches the files it names. Raises ValueError with the reason."""
    points: list[list[float]] = []
    uvs: list[list[float]] = []
    faces: list[tuple[list[int], list[int], int]] = []
    library: dict[str, Material] = {}
    slots: dict[str, int] = {}
    current = ""
    for number, (word, rest) in enumerate(_statements(data), 1):
        try:
            if word == "v":
                x, y, z = rest.split()[:3]
                points.append([float(x), float(y), float(z)])
            elif word == "vt":
                uvs.append([float(value) for value in [*rest.split(), "0"][:2]])
            elif word == "f":
                fields = [[*corner.split("/"), ""] for corner in rest.split()]
                if len(fields) < 3:
                    raise ValueError
                at = [_index(field[0], len(points)) for field in fields]
                uv = [_index(field[1], len(uvs)) if field[1] else -1 for field in fields]
                faces.append((at, uv, slots.setdefault(current, len(slots))))
        except ValueError:
            raise ValueError(f"line {number} is cut short, or is no valid '{word}' statement") from None
        if word == "usemtl":
            current = rest
        elif word == "mtllib":
            library |= _decode_mtl(read_beside(rest), read_beside)
    vertices = np.array(points).reshape(-1, 3)
    rows = [
        [at[a], at[b], at[c], uv[a], uv[b], uv[c], slot]
        for at, uv, slot in faces
        for a, b, c in ([(0, 1, 2)] if len(at) == 3 else _triangulate(vertices[at]))
    ]
    table = np.array(rows, dtype=np.int64).reshape(-1, 7)
    corner_uvs = np.array([*uvs, [0, 0]])[table[:, 3:6]] if uvs else None
    mesh = Mesh(vertices, table[:, :3], table[:, 6] if len(slots) > 1 else None, corner_uvs)
    return mesh.subset(slice(None)), tuple(library.get(name, Material(name or "grey")) for name in slots)


def _statements(data: bytes) -> list[tuple[str, str]]:
    lines = (line.split(None, 1) for line in data.decode("utf-8-sig", "replace").splitlines())
    return [(words[0], words[1].split(" #")[0].strip()) if len(words) == 2 else ("".join(words), "") for words in lines]


def _index(text: str, count: int) -> int:
    index = int(text)
    if not 0 < abs(index) <= count:
        raise ValueError
    return index - 1 if index > 0 else count + index


def _triangulate(polygon: Array) -> list[tuple[int, int, int]]:
    """Clip ears, since a fan would cover the notches of a concave face."""
    left = list(range(len(polygon)))
    fan = [(0, k, k + 1) for k in left[1:-1]]
    vectors = area_vectors(polygon[np.array(fan, dtype=int).reshape(-1, 3)])
    normal = vectors.sum(axis=0)
    if not np.isfinite(normal).all() or (vectors @ normal >= 0).all():
        return fan
    flat = (polygon @ frame_along(normal)[:3, :2]) @ (1, 1j)

    def turn(a: int, b: int, c: int) -> float:
        return float(((flat[b] - flat[a]).conjugate() * (flat[c] - flat[a])).imag)

    ears = []
    while len(left) > 2:
        for a, b, c in zip(left[-1:] + left, left, left[1:] + left[:1], strict=False):
            others = (k for k in left if flat[k] not in flat[[a, b, c]])
            if turn(a, b, c) > 0 and all(min(turn(a, b, k), turn(b, c, k), turn(c, a, k)) < 0 for k in others):
                break
        ears.append((a, b, c))
        left.remove(b)
    return ears


def _decode_mtl(data: bytes, read_beside: Callable[[str], bytes]) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    name = ""
    for word, rest in _statements(data):
        if word == "newmtl":
            name = rest
            materials[name] = Material(name)
        elif name and word == "Kd":
            red, green, blue = (float(value) for value in (rest.split() * 3)[:3])
            materials[name] = replace(materials[name], color=(red, green, blue, materials[name].color[3]))
        elif name and word == "d":
            materials[name] = replace(materials[name], color=(*materials[name].color[:3], float(rest)))
        elif name and word == "map_Kd":
            file = rest.split()[-1] if rest.startswith("-") else rest
            materials[name] = replace(materials[name], texture=read_texture(file, read_beside))
    return materials
