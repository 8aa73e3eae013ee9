"""The rule that catches a mesh in the wrong unit."""

from collections.abc import Iterator

import numpy as np

from ..compiler.design import Design
from ..geometry.mesh import Mesh
from ..model.findings import Finding, warning
from ..model.part import Part
from ..sources.mesh_files import MESH_SUFFIXES

# Any part from 5 mm to 2 m leaves this range when it is a thousand times too big or too small.
PLAUSIBLE_SIZES_M = (0.002, 5.0)
PLAUSIBLE_FILLS = (5e-5, 25_000)  # kg/m3 of the cube on its longest side: from a long wire to a solid of osmium


def plausible_size(design: Design) -> Iterator[Finding]:
    for part, placement in {placement.part: placement for placement in design.assembly.placements}.items():
        for label, size in _implausible(part):
            message = (
                f"{label}'{placement.name}' is {size:.3g} m across, so check its units. If its mesh is not in metres, "
                'state the unit (unit = "mm") or a scale, or set the scene\'s unit scale.'
            )
            yield warning("assembly.plausible_size", placement, message)
            break


def _implausible(part: Part) -> Iterator[tuple[str, float]]:
    """The whole part, and each mesh file in it. An import's primitives are often tiny on purpose."""
    bodies = [body for body in part.bodies if isinstance(body.shape, Mesh) or not part.verbatim]
    boxes = [body.mesh.bounds_under(body.transform) for body in bodies]
    pieces = [("", np.concatenate(boxes))] if boxes else []
    if len(bodies) > 1:
        named = zip((body.name for body in bodies), boxes, strict=True)
        pieces += [(f"{name} in ", box) for name, box in named if name.lower().endswith(MESH_SUFFIXES)]
    for label, corners in pieces:
        size = max(max(column) - min(column) for column in corners.T.tolist())
        fits_its_mass = part.mass and PLAUSIBLE_FILLS[0] * size**3 < part.mass < PLAUSIBLE_FILLS[1] * size**3
        if not (PLAUSIBLE_SIZES_M[0] <= size <= PLAUSIBLE_SIZES_M[1] or fits_its_mass):
            yield label, size
