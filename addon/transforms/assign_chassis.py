"""Give an imported robot a chassis type: its root becomes the chassis, and the chosen links its glued wheels."""

from collections.abc import Sequence

from ..compiler.layout import lay_out
from ..model.assembly import Assembly
from ..model.chassis import CHASSIS_TYPES
from ..model.errors import InputError, suggest
from ..model.findings import a_or_an
from ..model.part_kinds import BASE_KIND, WHEEL_KINDS
from .chassis.casters import find_casters, mount_casters, named_casters
from .chassis.draft import ChassisDraft
from .chassis.guessing import guess_chassis
from .chassis.link_tree import LinkTree
from .chassis.root_frames import without_root_frames
from .chassis.wheels import find_wheels, mount_wheels, with_mounts_for

# The chassis types that can be assigned: those on wheels, since a link does not say enough to be a track or a leg.
ADOPTABLE = tuple(name for name, row in CHASSIS_TYPES.items() if row.wheel_kind in WHEEL_KINDS)


def assign_chassis(assembly: Assembly, kind: str, wheels: Sequence[str], casters: Sequence[str] = ()) -> Assembly:
    """`wheels` are links, or the joints that they turn on. Without `casters`, those are found on the ground."""
    if kind not in ADOPTABLE:
        raise InputError(f"'{kind}' is no chassis type that wheels can be pointed out for.{suggest(kind, ADOPTABLE)}")
    if assembly.root.kind != BASE_KIND:
        raise InputError(f"'{assembly.name}' already is {a_or_an(assembly.root.kind)}. Swap its parts instead.")

    guess = None if wheels else guess_chassis(assembly)
    if guess is not None:
        named = " ".join(f"--wheel {wheel}" for wheel in guess.wheels)
        raise InputError(f"No wheel is named. This robot looks like: --chassis {guess.kind} {named}")

    chassis_type = CHASSIS_TYPES[kind]
    tree = LinkTree(lay_out(without_root_frames(assembly)))
    found_wheels = find_wheels(tree, wheels, chassis_type)
    draft = ChassisDraft(tree, with_mounts_for(len(found_wheels), chassis_type))
    mount_wheels(draft, found_wheels)

    caster_links = named_casters(draft, casters, found_wheels)
    if chassis_type.needs_caster and not caster_links:
        caster_links = find_casters(draft, found_wheels)
    mount_casters(draft, caster_links)
    return draft.to_assembly()
