"""In format 1, a servo that a joint names mates by its face even on a deck. Later programs stand it on its back."""

from dataclasses import replace

from ..compiler.servos import named_motors, with_standing_servos
from ..model.assembly import Assembly
from ..model.part import MATE, Connector


def with_sunken_servos_kept(assembly: Assembly) -> Assembly:
    """The design, with each such servo stating that it mates by its face, so that it stays where it is."""
    named = named_motors(assembly)
    standing = with_standing_servos(assembly).placed
    placements = []
    for placement in assembly.placements:
        part = placement.part
        if placement.name in named and standing[placement.name].part.mates_by != part.mates_by:
            connectors = {**part.connectors, MATE: Connector(part.mating_frame)}
            placement = replace(placement, part=replace(part, connectors=connectors, mates_by=MATE))
        placements.append(placement)
    return replace(assembly, placements=tuple(placements))
