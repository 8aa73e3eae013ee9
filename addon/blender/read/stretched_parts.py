"""Find the parts that are stretched along with the part that they are on."""

from typing import Any

import numpy as np

from ...geometry import pose
from ...model.findings import listed
from .scene_map import SceneMap

STRETCHED = "assembly.stretched"

_SAME_SCALE_WITHIN = 1e-5  # relative


def has_size_of_its_own(obj: Any) -> bool:
    """A glued part, or one from a library, is no piece of the part that it is on. An imported link is."""
    stored = obj.linkwright
    if obj.parent is None:
        return False
    return bool(stored.glue.mode != "NONE" or (stored.ref and not stored.verbatim))


def stretched_parts(scene_map: SceneMap) -> list[Any]:
    """A scene holds these if it was saved with a scaled host before its parts kept their size."""
    stretched = []
    for obj in scene_map.top.names:
        if obj.linkwright.keeps_size or not has_size_of_its_own(obj):
            continue
        inherited = scene_map.parts.transforms.inherited(obj)
        if pose.is_rigid(inherited):
            continue
        scales = np.linalg.svd(inherited[:3, :3], compute_uv=False)
        expected = 1.0 if obj.linkwright.ref else scales[0]  # an even scale may be the unit of a user's own mesh
        if not np.allclose(scales, expected, rtol=_SAME_SCALE_WITHIN, atol=0):
            stretched.append(obj)
    return stretched


def warn_of_stretched_parts(scene_map: SceneMap) -> None:
    objects = stretched_parts(scene_map)
    if objects:
        names = [obj.name for obj in objects]
        message = f"The scale of a parent stretches {listed(names)}. Use Object > Robot > Restore Part Sizes."
        scene_map.warn_of(STRETCHED, objects[0], message)
