"""A part's mass, centre of mass and inertia, from its bodies and from what it states."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.holes import hole_boxes
from ..geometry.hull import convex_hull
from ..geometry.inertia import Inertia, combine, enclosed_by, is_physical, tensor_from_six
from ..geometry.mesh import Mesh
from ..geometry.primitives import Sphere, exact_inertia
from ..geometry.remembering import MeshResults
from ..geometry.solids import find_solids
from ..model.assembly import Placement
from ..model.findings import Finding, error, listed, warning
from ..model.part import Body, Part, bodies_key

DEFAULT_DENSITY = 1000.0  # kg/m3

_hulls: MeshResults[Mesh] = MeshResults()


class MassProperties(NamedTuple):
    inertia: Inertia | None  # None for a part that weighs nothing
    findings: list[Finding]


def weighs_by_hull(part: Part) -> bool:
    """Whether the part is only open surfaces, yet states a mass."""
    if not part.bodies:
        return False
    states_mass = part.mass is not None or any(body.mass is not None for body in part.bodies)
    return states_mass and not any(body.solids for body in part.bodies)


def weighed_bodies(part: Part) -> list[Body]:
    """The closed ones. A collision body stands in for those that are drawn, so it counts only where they cannot."""
    closed = [body for body in part.bodies if body.solids]
    return [body for body in closed if body.role != "collision"] or closed


def hull_around(bodies: Sequence[Body]) -> Mesh:
    def work_out() -> Mesh:
        return convex_hull(np.concatenate([body.points for body in bodies]))

    return _hulls.recall(bodies[0].mesh, bodies_key(bodies), work_out)


def mass_properties(placement: Placement) -> MassProperties:
    part = placement.part
    if any(body.added for body in part.bodies):
        return _with_added_bodies(placement)

    findings: list[Finding] = []
    if part.infill is not None and part.wall is None:
        message = f"'{placement.name}' states an infill but no wall. State the thickness of its wall, such as 0.0012 m."
        findings.append(error("mass.wall_stated", placement, message))
    inertia: Inertia | None
    if part.verbatim and part.mass and part.com and part.inertia:
        inertia = Inertia(part.mass, pose.ORIGIN, np.zeros((3, 3)))  # all else is stated, so no mesh is analysed
    elif weighs_by_hull(part):
        inertia = _of_hull(placement, findings)
    else:
        inertia = _of_solids(placement, findings) or _of_ball(placement, findings)
        _warn_of_open_surfaces(placement, findings)
    return MassProperties(_with_stated(placement, inertia, findings), findings)


def mass_of(part: Part) -> float | None:
    """To six digits, for a list of parts."""
    inertia = mass_properties(Placement(part.ref, part)).inertia
    return float(f"{inertia.mass:.6g}") if inertia else None


def _with_added_bodies(placement: Placement) -> MassProperties:
    """The mass of an added body is added to the part's own, whatever the part states."""
    part = placement.part
    own_bodies = tuple(body for body in part.bodies if not body.added)
    added_bodies = tuple(replace(body, added=False) for body in part.bodies if body.added)
    own = mass_properties(replace(placement, part=replace(part, bodies=own_bodies)))
    added = mass_properties(replace(placement, part=Part(part.ref, bodies=added_bodies)))
    inertias = [inertia for inertia in (own.inertia, added.inertia) if inertia]
    return MassProperties(combine(inertias) if inertias else None, own.findings + added.findings)


def _of_hull(placement: Placement, findings: list[Finding]) -> Inertia:
    part = placement.part
    hull = enclosed_by(hull_around(part.bodies))
    mass = part.mass or sum(body.mass or 0 for body in part.bodies)
    message = (
        f"'{placement.name}' has no closed solid, so the hull of {listed([body.name for body in part.bodies])} "
        f"gives its inertia and collision. Close the mesh for exact ones. {_where_open(open_bodies(part))}"
    )
    findings.append(warning("mass.closed_solids", placement, message))
    return hull.times(mass / hull.mass)


def _of_ball(placement: Placement, findings: list[Finding]) -> Inertia | None:
    """For a part that states a mass, but has no body."""
    part = placement.part
    if part.mass is None:
        return None
    if part.inertia is None:
        message = f"'{placement.name}' has a mass but no body, so it gets a ball's inertia. State its inertia."
        findings.append(warning("mass.closed_solids", placement, message))
    radius = (part.mass / DEFAULT_DENSITY * 3 / (4 * math.pi)) ** (1 / 3)
    return exact_inertia(Sphere(radius)).times(DEFAULT_DENSITY)


def _of_solids(placement: Placement, findings: list[Finding]) -> Inertia | None:
    part = placement.part
    bodies = weighed_bodies(part)
    if not bodies:
        return None

    stated = []  # of the bodies that state their mass
    by_density = []
    for body in bodies:
        inertia = _by_density(body, part)
        if body.mass is None:
            by_density.append(_as_printed(inertia.times(abs(pose.determinant(body.transform))), body, part))
        else:
            stated.append(inertia.times(body.mass / inertia.mass))

    if part.mass is None:
        _warn_of_densities(placement, bodies, findings)
        return combine([*stated, *by_density])

    # The part's mass is its total. The bodies that state none share what the others leave.
    left = part.mass - sum(inertia.mass for inertia in stated)
    if by_density and left > 1e-9 * part.mass:
        rest = combine(by_density)
        by_density = [rest.times(left / rest.mass)]
    elif by_density:
        message = (
            f"The mass of '{placement.name}', {part.mass:g} kg, is its total, but some of its bodies "
            f"already state {part.mass - left:g} kg. Raise the total, or clear it."
        )
        findings.append(error("mass.adds_up", placement, message))
    total = combine([*stated, *by_density])
    return total.times(part.mass / total.mass)


def _by_density(body: Body, part: Part) -> Inertia:
    """In the part's frame, but with the mass that the body has before it is scaled."""
    inertias = []
    for solid in body.solids:
        densities = _stated_densities(body, solid.slots, part)
        inertias.append(solid.inertia.times(densities[0] if densities else DEFAULT_DENSITY))
    return combine(inertias).moved(body.transform)


def _as_printed(solid: Inertia, body: Body, part: Part) -> Inertia:
    if part.wall is None:
        return solid
    from ..geometry.printing import printed_inertia

    return printed_inertia(solid, body.mesh, body.transform, part.wall, part.infill or 0.0)


def _stated_densities(body: Body, slots: tuple[int, ...], part: Part) -> list[float]:
    """Those of a solid's materials. The one that covers most of it is first."""
    densities = []
    for slot in slots:
        density = body.materials[slot].density or part.density
        if density is not None:
            densities.append(density)
    return densities


def _warn_of_densities(placement: Placement, bodies: list[Body], findings: list[Finding]) -> None:
    without_density = []
    with_several = []
    for body in bodies:
        if body.mass is not None:
            continue
        for solid in body.solids:
            count = len(set(_stated_densities(body, solid.slots, placement.part)))
            if count == 0:
                without_density.append(body.name)
            elif count > 1:
                with_several.append(body.name)

    if without_density:
        message = (
            f"'{placement.name}' states no mass or density for {_listed_once(without_density)}, "
            f"so {DEFAULT_DENSITY:g} kg/m3 is used. State a mass, or the material's density."
        )
        findings.append(warning("mass.density_stated", placement, message))
    if with_several:
        message = (
            f"A solid in {_listed_once(with_several)} has materials of different densities; "
            "the one that covers most of it counts. Split it into one solid per material."
        )
        findings.append(warning("mass.one_density", placement, message))


def _listed_once(names: list[str]) -> str:
    return listed(list(dict.fromkeys(names)))


def open_bodies(part: Part) -> list[Body]:
    """The bodies that have an open surface."""
    return [body for body in part.bodies if is_open(body)]


def is_open(body: Body) -> bool:
    return isinstance(body.shape, Mesh) and not find_solids(body.shape).is_all_closed


def _where_open(bodies: list[Body]) -> str:
    """A sentence that says where the widest hole is."""
    holes = []
    count = 0
    for body in bodies:
        boxes = hole_boxes(body.mesh, body.transform)
        count += len(boxes)
        holes.append((boxes[0], body.name))
    (low, high), name = max(holes, key=lambda hole: math.dist(*hole[0]))
    centre = ", ".join(f"{round(value, 6) + 0.0:.4g}" for value in ((low + high) / 2).tolist())
    hole = "The hole" if count == 1 else f"The widest of {count} holes"
    if len(bodies) > 1:
        hole += f", in '{name}',"
    return f"{hole} is {(high - low).max():.3g} m wide, at ({centre}) m from the part's origin."


def _warn_of_open_surfaces(placement: Placement, findings: list[Finding]) -> None:
    bodies = open_bodies(placement.part)
    names = [body.name for body in bodies]
    if names:
        message = (
            f"'{placement.name}' has open surfaces in {listed(names)}. They are drawn, but have no mass "
            f"and no collision. Close them if they should. {_where_open(bodies)}"
        )
        findings.append(warning("mass.closed_solids", placement, message))


def _with_stated(placement: Placement, inertia: Inertia | None, findings: list[Finding]) -> Inertia | None:
    """A stated centre of mass or inertia replaces that of the bodies."""
    part = placement.part
    if part.com is None and part.inertia is None:
        return inertia
    if inertia is None:
        message = f"'{placement.name}' states a centre of mass or an inertia, but weighs nothing. State its mass."
        findings.append(error("mass.inertia_possible", placement, message))
        return None

    tensor = inertia.tensor if part.inertia is None else tensor_from_six(part.inertia)
    if not is_physical(tensor):
        moments = ", ".join(f"{moment:.4g}" for moment in np.linalg.eigvalsh(tensor))
        message = (
            f"No body has the inertia that '{placement.link_name or placement.name}' states: its principal moments "
            f"({moments}) must be positive, and none above the sum of the other two. Correct it, or remove it to "
            "use the mesh."
        )
        if not part.verbatim:
            findings.append(error("mass.inertia_possible", placement, message))
            return inertia
        message += " Until then URDF keeps it, and MJCF and SDF get the nearest one that is possible."
        findings.append(warning("mass.inertia_possible", placement, message))
    centre = inertia.centre if part.com is None else part.com
    return Inertia.from_tensor(inertia.mass, centre, tensor)
