"""A part's mass, centre and inertia, from its bodies and what it states."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..geometry import pose
from ..geometry.hull import convex_hull
from ..geometry.inertia import Inertia, combine, enclosed_by, is_physical, tensor_from_six
from ..geometry.mesh import Mesh
from ..geometry.primitives import Sphere, exact_inertia
from ..geometry.solids import find_solids
from ..model.assembly import Placement
from ..model.findings import Finding, error, listed, warning
from ..model.part import Body, Part
from ..model.robot import TOKEN_INERTIA

DEFAULT_DENSITY = 1000.0


@dataclass
class Weight:
    inertia: Inertia = TOKEN_INERTIA
    findings: list[Finding] = field(default_factory=list)


def weighs_by_hull(part: Part) -> bool:
    """Whether the part is only open surfaces, yet states a mass."""
    stated = part.mass is not None or any(body.mass is not None for body in part.bodies)
    return stated and bool(part.bodies) and not any(body.solids for body in part.bodies)


def mass_properties(placement: Placement) -> Weight:
    part, weight = placement.part, Weight()
    if added := tuple(replace(body, added=False) for body in part.bodies if body.added):
        own = replace(part, bodies=tuple(body for body in part.bodies if not body.added))
        both = [mass_properties(replace(placement, part=each)) for each in (own, Part(part.ref, bodies=added))]
        inertias = [each.inertia for each in both if each.inertia is not TOKEN_INERTIA] or [TOKEN_INERTIA]
        return Weight(combine(inertias), [finding for each in both for finding in each.findings])
    if part.verbatim and part.mass and part.com and part.inertia:
        weight.inertia = Inertia(part.mass, pose.ORIGIN, np.zeros((3, 3)))
        _apply_stated(placement, weight)
        return weight
    if weighs_by_hull(part):
        hull = enclosed_by(convex_hull(np.concatenate([body.points for body in part.bodies])))
        weight.inertia = hull.times((part.mass or sum(body.mass or 0 for body in part.bodies)) / hull.mass)
        message = (
            f"'{placement.name}' has no closed solid, so the hull of {listed([b.name for b in part.bodies])} "
            "gives its inertia and collision. Close the mesh for exact ones."
        )
        weight.findings.append(warning("mass.closed_solids", placement, message))
    elif solid := [body for body in part.bodies if body.solids]:
        # A collision body stands in for the ones that are drawn, so it weighs only where they cannot.
        _weigh_solids(placement, [body for body in solid if body.role != "collision"] or solid, weight)
    elif part.mass is not None:
        ball = exact_inertia(Sphere((part.mass / DEFAULT_DENSITY * 3 / (4 * math.pi)) ** (1 / 3)))
        weight.inertia = ball.times(DEFAULT_DENSITY)
        if part.inertia is None:
            message = f"'{placement.name}' has a mass but no body, so it gets a ball's inertia. State its inertia."
            weight.findings.append(warning("mass.closed_solids", placement, message))

    open_bodies = [b.name for b in part.bodies if isinstance(b.shape, Mesh) and not find_solids(b.shape).closed.all()]
    if open_bodies and not weighs_by_hull(part):
        message = (
            f"'{placement.name}' has open surfaces in {listed(open_bodies)}. They are drawn, but have no mass "
            "and no collision. Close them if they should."
        )
        weight.findings.append(warning("mass.closed_solids", placement, message))
    _apply_stated(placement, weight)
    return weight


def _weigh_solids(placement: Placement, bodies: list[Body], weight: Weight) -> None:
    part = placement.part
    stated, by_density, guessed, mixed = [], [], [], []
    for body in bodies:
        pieces = []
        for solid in body.solids:
            densities = [body.materials[slot].density or part.density for slot in solid.slots]
            known = [density for density in densities if density is not None]
            pieces.append(solid.inertia.times(known[0] if known else DEFAULT_DENSITY))
            if body.mass is None and not known:
                guessed.append(body.name)
            if body.mass is None and len(set(known)) > 1:
                mixed.append(body.name)
        inertia = combine(pieces).moved(body.transform)
        if body.mass is None:
            by_density.append(inertia.times(abs(pose.determinant(body.transform))))
        else:
            stated.append(inertia.times(body.mass / inertia.mass))

    if part.mass is None:
        if guessed:
            message = (
                f"'{placement.name}' states no mass or density for {listed(list(dict.fromkeys(guessed)))}, "
                f"so {DEFAULT_DENSITY:g} kg/m3 is used. State a mass, or the material's density."
            )
            weight.findings.append(warning("mass.density_stated", placement, message))
        if mixed:
            message = (
                f"A solid in {listed(list(dict.fromkeys(mixed)))} has materials of different densities; "
                "the one that covers most of it counts. Split it into one solid a material."
            )
            weight.findings.append(warning("mass.one_density", placement, message))
    elif by_density:
        left = part.mass - sum(inertia.mass for inertia in stated)
        if left > 1e-9 * part.mass:
            rest = combine(by_density)
            by_density = [rest.times(left / rest.mass)]
        else:
            message = (
                f"The mass of '{placement.name}', {part.mass:g} kg, is its total, but some of its bodies "
                f"already state {part.mass - left:g} kg. Raise the total, or clear it."
            )
            weight.findings.append(error("mass.adds_up", placement, message))
    total = combine([*stated, *by_density])
    weight.inertia = total if part.mass is None else total.times(part.mass / total.mass)


def _apply_stated(placement: Placement, weight: Weight) -> None:
    part, inertia = placement.part, weight.inertia
    if part.com is None and part.inertia is None:
        return
    tensor = inertia.tensor if part.inertia is None else tensor_from_six(part.inertia)
    if inertia is TOKEN_INERTIA:
        message = f"'{placement.name}' states a centre of mass or an inertia, but weighs nothing. State its mass."
        weight.findings.append(error("mass.inertia_possible", placement, message))
        return
    if not is_physical(tensor):
        moments = ", ".join(f"{moment:.4g}" for moment in np.linalg.eigvalsh(tensor))
        message = (
            f"No body has the inertia that '{placement.link_name or placement.name}' states: its principal moments "
            f"({moments}) must be positive, and none above the sum of the other two. Correct it, or remove it to "
            "use the mesh."
        )
        if not part.verbatim:
            weight.findings.append(error("mass.inertia_possible", placement, message))
            return
        message += " Until then URDF keeps it, and MJCF and SDF get the nearest one that is possible."
        weight.findings.append(warning("mass.inertia_possible", placement, message))
    weight.inertia = Inertia.from_tensor(inertia.mass, inertia.centre if part.com is None else part.com, tensor)
