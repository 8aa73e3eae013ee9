"""What an export with STL visuals cannot show."""

import numpy as np

from ..model.assembly import Assembly
from ..model.features import Claims
from ..model.findings import Omission, listed
from ..model.options import Options
from ..model.part import Body

_REMEDY = "--mesh-format obj or glb keeps them, with smooth shading."


def lost_looks(assembly: Assembly, options: Options, claims: Claims) -> list[Omission]:
    if options.mesh_format != "stl":
        return []
    names = []
    first_placements = {placement.part: placement for placement in reversed(assembly.placements)}
    for part, placement in reversed(first_placements.items()):
        if any(_needs_more_than_stl(body, part.verbatim, claims) for body in part.bodies):
            names.append(placement.name)
    if not names:
        return []
    reason = f"An STL file has one colour, which is too few for {listed(names)}. {_REMEDY}"
    return [Omission(assembly.name, "textures, and a mesh's second colours, in STL", reason)]


def _needs_more_than_stl(body: Body, is_own_shape: bool, claims: Claims) -> bool:
    if body.role == "collision" or (len(body.materials) == 1 and not body.materials[0].texture):
        return False
    used = [body.materials[slot] for slot in np.flatnonzero(np.bincount(body.mesh.triangle_slots))]
    textures = [material.texture for material in used if material.texture]
    if not textures:
        return len({material.color for material in used}) > 1
    # URDF and SDF can name an image for a primitive, but cannot say how it is projected.
    is_plain_wrapping = is_own_shape and body.is_primitive and textures[0].projection is None
    return not (claims.always_has_textures or is_plain_wrapping)
