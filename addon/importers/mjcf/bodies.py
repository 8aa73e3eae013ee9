"""Read the bodies of an MJCF model as links."""

from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.inertia import Inertia
from ..imported_tree import ImportedTree
from .compiled import CompiledModel, frame_at
from .geoms import GeomReader


def read_bodies(compiled: CompiledModel, body_ids: list[int], tree: ImportedTree) -> None:
    geoms = GeomReader(compiled, tree)
    for body_id in body_ids:
        inertia = _read_inertia(compiled.model, body_id)
        tree.add_link(compiled.body_names[body_id], compiled.where, geoms.read_geoms(body_id), inertia)


def _read_inertia(model: Any, body_id: int) -> Inertia | None:
    """In the body's frame; None if the body has no mass."""
    mass = float(model.body_mass[body_id])
    if mass == 0:
        return None
    principal = Inertia.from_tensor(mass, pose.ORIGIN, np.diag(model.body_inertia[body_id]))
    return principal.moved(frame_at(model.body_ipos[body_id], model.body_iquat[body_id]))
