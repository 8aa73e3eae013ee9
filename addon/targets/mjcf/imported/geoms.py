"""Give imported shapes the names and the contact settings that their geoms had."""

import numpy as np

from ....files.markup import Element
from ....files.passthrough_mjcf import NOT_OF_CONTACT, frame_of, numbers
from ....geometry import pose
from ....model.robot import Shape

_ELLIPSOID = ("type", "size", "pos", "quat")
_ON_ELLIPSOID_WITHIN = 1e-4  # as a share of its radii


def add_geom_attributes(
    imported: Element, visuals: list[tuple[Shape, Element]], solids: list[tuple[Shape, Element]]
) -> None:
    """`visuals` and `solids` are the geoms that one imported geom has become, each with its shape."""
    if imported.get("type") == "ellipsoid":
        for written in (visuals, solids):
            if len(written) == 1:
                _restore_ellipsoid(imported, *written[0])

    for _, geom in (solids or visuals)[:1]:
        geom.attrib.update({key: value for key, value in imported.items() if key in NOT_OF_CONTACT})
    for shape, geom in solids:
        skipped = ["part", "of", *NOT_OF_CONTACT, *_ELLIPSOID]
        if shape.contact.friction is not None:  # the user has stated one since
            skipped += ["friction", "priority", "condim"]
        geom.attrib.update({key: value for key, value in imported.items() if key not in skipped})


def _restore_ellipsoid(imported: Element, shape: Shape, geom: Element) -> None:
    """Unless its mesh has been edited."""
    points = pose.apply(pose.invert(frame_of(imported)) @ shape.origin, shape.mesh.vertices)
    radii = np.linalg.norm(points / numbers(imported, "size"), axis=1)
    if np.abs(radii - 1).max() < _ON_ELLIPSOID_WITHIN:
        geom.attrib.pop("mesh", None)
        geom.attrib.update({key: imported.get(key) for key in _ELLIPSOID})
