"""Give a mecanum wheel the hand that its corner of the chassis needs."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...geometry import pose
from ...geometry.pose import Array
from ...model.chassis import MOUNT_PLACES, MountPlace
from ...model.errors import LinkwrightError
from ...model.part import Part
from ...model.part_specs import MecanumSpec
from ...native.library import Library

_SAME_SIZE_WITHIN = 0.02  # relative: the rollers of two hands need not be at the same angles about the axle


def with_hand_for(part: Part, mount: str, library: Library) -> Part:
    """A mecanum wheel of the hand that a mount needs; any other part as it is.

    The other hand is the library's own if it has one, and else a mirror image.
    """
    if not isinstance(part.spec, MecanumSpec) or part.spec.grip_angle_rad == 0:
        return part
    needs_negative_angle = MOUNT_PLACES.get(mount, MountPlace()).mecanum_hand < 0
    if (part.spec.grip_angle_rad < 0) == needs_negative_angle:
        return part
    mirrored = part.stretched(pose.scaling((-1, 1, 1)))
    return _find_twin(mirrored, library) or replace(mirrored, ref=f"{part.ref}_mirrored", parameters={}, template=None)


def _find_twin(mirrored: Part, library: Library) -> Part | None:
    """The library's part that is the mirrored wheel. The wheel's own folder is searched first."""
    own_folder = _folder_of(mirrored.ref, library)
    for ref in sorted(library.files, key=lambda ref: _folder_of(ref, library) != own_folder):
        try:
            candidate = library.part(ref)
            if mirrored.template and candidate.kind == mirrored.kind:
                candidate = library.sized(ref, mirrored.template.stated)
        except LinkwrightError:  # it has no such size, or the part browser reports it
            continue
        if _is_same_wheel(candidate, mirrored):
            return candidate
    return None


def _folder_of(ref: str, library: Library) -> Path | None:
    if ref not in library.files:
        return None
    return library.files[ref][0].parent


def _is_same_wheel(candidate: Part, wheel: Part) -> bool:
    if candidate.spec != wheel.spec or candidate.mass != wheel.mass or candidate.density != wheel.density:
        return False
    return bool(np.allclose(_size(candidate), _size(wheel), rtol=_SAME_SIZE_WITHIN))


def _size(part: Part) -> Array:
    if not part.bodies:
        return np.zeros(3)
    return np.ptp(np.concatenate([body.points for body in part.bodies]), axis=0)
