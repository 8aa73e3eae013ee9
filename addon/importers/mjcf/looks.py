"""How the geoms of an MJCF model look: their materials, and the normals and texture coordinates of their meshes."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...files.meshes.images import encode_texture
from ...files.meshes.skipping import wants_normals
from ...geometry.mesh import Material, Mesh, Projection, Texture, color_name, normals, unit_vectors
from ...geometry.pose import Array
from ...geometry.texturing import CUBE_FACES, projected_uvs
from ..imported_tree import ImportedTree

_DEFAULT_RGBA = (0.5, 0.5, 0.5, 1)
_DECIMALS = 6  # MuJoCo holds these numbers as float32
_ELLIPSOID = 4  # of mjtGeom
_TEXTURE_2D = 0  # of mjtTexture
_COLOR_ROLES = (1, 8)  # RGB and RGBA, of mjtTextureRole
_DEFAULT_FINISH = {"specular": 0.5, "shininess": 0.5, "reflectance": 0, "emission": 0}
_LEAST_SMOOTH_COSINE = 0.8  # MuJoCo draws a corner with its face's normal if its own is further from that


class LookReader:
    def __init__(self, model: Any, tree: ImportedTree) -> None:
        self._model = model
        self._tree = tree
        self._textures: dict[tuple[int, tuple[float, ...]], Texture | None] = {}  # by material id and tint
        self._meshes: dict[tuple[Mesh, Projection | None, bool], Mesh] = {}  # so that geoms still share them

    def material(self, geom: Any) -> Material:
        """As in MuJoCo, a geom's own colour comes before that of its material, and either tints the texture."""
        color = _rounded(geom.rgba)
        name = color_name(color)
        material_id = int(geom.matid[0])
        if material_id < 0:
            return Material(name, color)

        material = self._model.material(material_id)
        if color == _DEFAULT_RGBA:
            name = material.name
            color = _rounded(material.rgba)
        tint = color[:3]
        if (material_id, tint) not in self._textures:
            self._textures[material_id, tint] = self._read_texture(material_id, tint)
            self._report_finish(material_id)
        texture = self._textures[material_id, tint]
        if texture and geom.type[0] == _ELLIPSOID:
            texture = _for_unit_sphere(texture, geom.size)
        return Material(name, color, texture=texture)

    def dressed(self, mesh: Mesh, geom: Any, material: Material) -> Mesh:
        """A geom's mesh, with its normals, and with texture coordinates if the material needs them."""
        projection = material.texture.projection if material.texture else None
        key = (mesh, projection, material.texture is not None)
        if key not in self._meshes:
            mesh_id = int(geom.dataid[0])
            uvs = self._read_uvs(mesh, mesh_id, geom.size, projection) if projection else None
            corner_normals = self._read_normals(mesh, mesh_id)
            is_bare = uvs is None and corner_normals is None  # then it shares its file with a colliding geom
            self._meshes[key] = mesh if is_bare else replace(mesh, uvs=uvs, normals=corner_normals)
        return self._meshes[key]

    def _read_texture(self, material_id: int, tint: tuple[float, ...]) -> Texture | None:
        model = self._model
        texture_id = model.mat_texid[material_id, _COLOR_ROLES].max()
        if texture_id < 0:
            return None
        shape = (model.tex_height[texture_id], model.tex_width[texture_id], model.tex_nchannel[texture_id])
        start = model.tex_adr[texture_id]
        pixels = model.tex_data[start : start + np.prod(shape)].reshape(shape)
        if pixels.shape[2] < 3:  # grey
            pixels = pixels[..., [0, 0, 0]]

        is_cube = model.tex_type[texture_id] != _TEXTURE_2D
        if is_cube and shape[0] == shape[1]:  # one image for every face
            pixels = np.tile(pixels, (CUBE_FACES, 1, 1))
        repeat = _rounded(model.mat_texrepeat[material_id])
        projection = Projection("cube" if is_cube else "2d", repeat, bool(model.mat_texuniform[material_id]))
        return encode_texture(pixels, tint, projection)

    def _report_finish(self, material_id: int) -> None:
        lost = []
        for name, default in _DEFAULT_FINISH.items():
            if getattr(self._model, f"mat_{name}")[material_id] != default:
                lost.append(name)
        if (np.delete(self._model.mat_texid[material_id], _COLOR_ROLES) >= 0).any():
            lost.append("other texture layers")
        for name in lost:
            reason = "A material keeps its colour, its transparency and the texture of its colour."
            self._tree.omit_from_file(f"the materials' {name}", reason)

    def _read_uvs(self, mesh: Mesh, mesh_id: int, half_sizes: Array, projection: Projection) -> Array:
        model = self._model
        start = model.mesh_texcoordadr[mesh_id]
        if start < 0:
            half_sizes = np.maximum(half_sizes, 1e-12)
            corners = mesh.corners / half_sizes
            if projection.kind == "cube":  # MuJoCo looks a mesh's points up in a cube as they are, in metres
                corners = mesh.corners
            return projected_uvs(corners, half_sizes, projection)
        uvs_from_top = model.mesh_texcoord[start + model.mesh_facetexcoord[self._faces(mesh_id)]]
        return uvs_from_top * (1, -1) + (0, 1)

    def _read_normals(self, mesh: Mesh, mesh_id: int) -> Array | None:
        """None for an STL file, which has none of its own."""
        model = self._model
        path_start = model.mesh_pathadr[mesh_id]
        is_stl = path_start >= 0 and model.paths[path_start:].partition(b"\0")[0].lower().endswith(b".stl")
        if is_stl or not wants_normals():
            return None
        indices = model.mesh_normaladr[mesh_id] + model.mesh_facenormal[self._faces(mesh_id)]
        stated = unit_vectors(model.mesh_normal[indices])
        flat = normals(mesh.corners)[:, None]
        is_smooth = (stated * flat).sum(axis=2, keepdims=True) >= _LEAST_SMOOTH_COSINE
        return np.where(is_smooth, stated, flat)

    def _faces(self, mesh_id: int) -> slice:
        start = self._model.mesh_faceadr[mesh_id]
        return slice(start, start + self._model.mesh_facenum[mesh_id])


def _for_unit_sphere(texture: Texture, half_sizes: Array) -> Texture:
    """An ellipsoid is imported as a stretched sphere of 1 m, so a repeat per metre has to be worked out first."""
    projection = texture.projection
    if projection is None or projection.kind != "2d" or not projection.per_metre:
        return texture
    return replace(texture, projection=Projection("2d", _rounded(half_sizes[:2] * projection.repeat)))


def _rounded(numbers: Array) -> tuple[float, ...]:
    return tuple(round(number, _DECIMALS) for number in numbers.tolist())
