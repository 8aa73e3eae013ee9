"""Read the named sites of an MJCF model as frames: empty links on fixed joints."""

import numpy as np

from ...geometry import pose
from ..imported_tree import ImportedTree
from .compiled import CompiledModel, frame_at


def read_sites(compiled: CompiledModel, body_ids: list[int], tree: ImportedTree) -> dict[int, str]:
    """Returns the link of each, by its id."""
    links = {}
    for site_id in np.flatnonzero(np.isin(compiled.model.site_bodyid, body_ids)).tolist():
        if compiled.model.site(site_id).name:
            links[site_id] = _read_site(compiled, site_id, tree)
    return links


def _read_site(compiled: CompiledModel, site_id: int, tree: ImportedTree) -> str:
    model = compiled.model
    name = model.site(site_id).name
    body_name = compiled.body_names[model.site_bodyid[site_id]]
    origin = frame_at(model.site_pos[site_id], model.site_quat[site_id])
    if name == body_name and np.allclose(origin, pose.IDENTITY):
        return body_name  # the body's link already is this frame

    if name in tree.links:
        name = f"{name}_site"
    link = tree.add_empty_link(name, compiled.where)
    tree.add_joint(tree.unused_name(f"{link}_fixed"), "Rigid", body_name, link, origin, compiled.where)
    return link
