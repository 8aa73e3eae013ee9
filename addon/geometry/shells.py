"""The closed shells of a mesh that needs repair: one with seams, T-junctions, or doubled or flipped faces.

The gentlest repair that closes a shell is the one that counts, so that solids that only touch stay apart.
No step depends on the order of the vertices or of the triangles.
"""

import numpy as np

from .bulk import in_runs
from .junctions import close_shells
from .mesh import Mesh, group_rows
from .patches import Sides, find_patches, split_at_t_junctions
from .pose import Array, cross
from .shell_labels import Faces, ShellLabels
from .topology import connected
from .welding import seam_widths, weld_equal, weld_near

MIN_VOLUME = 1e-9  # as a share of the cube of its size; a shell that encloses less is a sheet


def label_shells(mesh: Mesh) -> ShellLabels:
    labels = ShellLabels.all_open(mesh.triangles)
    if not labels.is_open.any():
        return labels
    rim_vertices = _close_as_they_are(mesh, labels)
    if labels.is_open.any():
        _close_by_joining_rims(mesh, labels, rim_vertices)
    if labels.is_open.any():
        _close_by_welding(mesh, labels)
    return labels


def _close_as_they_are(mesh: Mesh, labels: ShellLabels) -> Array:
    """Label the shells whose only fault is flipped faces. Returns the vertices on rims."""
    members = np.flatnonzero(labels.is_open)
    triangles = labels.triangles.take(members, axis=0)
    uses = np.bincount(triangles.ravel())
    if uses.max() == 1:  # loose triangles
        return np.flatnonzero(uses)
    sides = Sides.of(triangles)
    shell, labels.winding[members] = _lone_shells(Mesh(mesh.vertices, triangles), sides)
    labels.shell[members] = np.where(shell < 0, -1, members[shell])
    return np.flatnonzero(np.bincount(np.concatenate(sides.ends(sides.count == 1))))


def _close_by_joining_rims(mesh: Mesh, labels: ShellLabels, rim_vertices: Array) -> None:
    """Label the shells that close once equal vertices on rims are one, and doubled faces are one."""
    members = np.flatnonzero(labels.is_open)
    welded_to = np.arange(len(mesh.vertices))
    welded_to[rim_vertices] = rim_vertices[weld_equal(mesh.vertices.take(rim_vertices, axis=0))]
    attempt = ShellLabels.all_open(welded_to[labels.triangles.take(members, axis=0)])
    intact = np.flatnonzero(~attempt.collapsed)
    triangles = attempt.triangles.take(intact, axis=0)
    sides = Sides.of(triangles)
    if (sides.count > 2).any():
        faces = Faces(mesh, members, attempt.triangles)
        faces.label(attempt, *_lone_shells(faces.mesh, Sides.of(faces.mesh.triangles)))
    elif len(intact):
        shell, attempt.winding[intact] = _lone_shells(Mesh(mesh.vertices, triangles), sides)
        attempt.shell[intact] = np.where(shell < 0, -1, intact[shell])

    chosen = attempt.shell >= 0
    if attempt.is_open.any():
        # What looks like a double may be the wall of a neighbour that is not closed yet.
        chosen &= ~np.isin(attempt.shell, attempt.shell[attempt.is_double])
    labels.adopt(attempt, members, chosen | attempt.collapsed)


def _lone_shells(mesh: Mesh, sides: Sides) -> tuple[Array, Array]:
    """The shell or -1, and the winding, of each triangle. Only a patch without a border counts as a shell."""
    patch, winding = find_patches(len(mesh.triangles), sides)
    has_border = np.bincount(patch[sides.triangle[sides.count != 2]], minlength=len(patch)) > 0
    shell = np.where(has_border[patch] | (winding == 0), -1, patch)
    return _without_sheets(mesh, shell, winding, min_thickness=0), winding


def _close_by_welding(mesh: Mesh, labels: ShellLabels) -> None:
    """Label the shells that close once all equal vertices are one, and then across ever wider seams."""
    members = np.flatnonzero(labels.is_open)
    # Numbered by position, the vertices settle every tie below in a way that their order in the mesh has no say in.
    used = np.flatnonzero(np.bincount(mesh.triangles[members].ravel()))
    distinct, groups = group_rows(mesh.vertices[used])
    originals = used[distinct]
    numbers = np.zeros(len(mesh.vertices), dtype=np.int64)
    numbers[used] = groups
    renumbered = Mesh(mesh.vertices[originals], numbers[mesh.triangles], mesh.slots)
    vertices = renumbered.vertices
    triangles = renumbered.triangles[members]
    areas = Mesh(vertices, triangles).areas
    piece = connected(len(vertices), triangles[:, :2].ravel(), triangles[:, 1:].ravel())  # of each vertex

    widths = seam_widths(mesh)
    faces = None  # they are found again only when the triangles have changed
    for width in [0.0, *widths]:
        has_welded = False
        if width:
            in_use = np.flatnonzero(np.bincount(triangles.ravel()))
            welded_to = np.arange(len(vertices), dtype=np.int64)
            welded_to[in_use] = in_use[weld_near(vertices[in_use], width)]
            has_welded = bool((welded_to[in_use] != in_use).any())
            triangles = welded_to[triangles]
            piece = connected(len(vertices), piece, piece[welded_to])[piece]
        if faces is None or has_welded:
            faces = Faces(renumbered, members, triangles)
            sides = Sides.of(faces.mesh.triangles)
        split = split_at_t_junctions(vertices, faces.mesh.triangles, sides, width) if width else None
        if split:
            low, high = split.ends(split.is_first_of_edge)
            piece = connected(len(vertices), piece[low], piece[high])[piece]
        elif width and not has_welded:
            continue

        attempt = _close_welded(triangles, faces, split or sides, width, tie_width=max(width, widths[0]))
        pieces = piece[triangles[:, 0]]
        attempt.triangles[:] = originals[attempt.triangles]

        # A wider seam counts only for a connected piece of the mesh of which it closes more.
        was_closed = labels.shell[members] >= 0
        gain = ((attempt.shell >= 0) & ~was_closed).astype(int) - (attempt.is_open & was_closed)
        is_better = np.bincount(pieces, gain * areas)[pieces] > 0
        labels.adopt(attempt, members, is_better | (width == 0))
        labels.is_rim[members] = attempt.is_rim

        is_open = labels.is_open[members]
        if not is_open.any():
            return
        goes_on = np.bincount(pieces, is_open | attempt.is_double)[pieces] > 0
        if not goes_on.all():
            members = members[goes_on]
            triangles = triangles[goes_on]
            areas = areas[goes_on]
            faces = None


def _close_welded(triangles: Array, faces: Faces, sides: Sides, width: float, tie_width: float) -> ShellLabels:
    """Label triangles that are welded across `width`. `sides` are those of their `faces`."""
    attempt = ShellLabels.all_open(triangles)
    if attempt.collapsed.all():
        return attempt
    is_line = np.bincount(sides.triangle, minlength=len(faces.net_count)) == 0
    attempt.collapsed[faces.intact] = is_line[faces.face]
    faces.mark_rims(attempt, sides.number[sides.count == 1])

    shell, winding, is_double = _close_faces(faces, sides, width, tie_width)
    tangled = _tangled_shells(faces, sides, is_open=shell < 0, width=width)

    # A fold, which is two-sided, makes a shell seem open if it passes for a piece of the shell's surface.
    is_fold = (shell < 0) & (faces.net_count == 0)
    if is_fold.any():
        unfolded = _close_faces(faces, sides.only(~is_fold[sides.triangle]), width, tie_width)
        if (unfolded[0][shell >= 0] >= 0).all():
            shell, winding, is_double = unfolded

    faces.label(attempt, shell, winding)
    attempt.is_double[faces.intact] |= is_double[faces.face]
    faces.label_as_wound(attempt, tangled)
    return attempt


def _close_faces(faces: Faces, sides: Sides, width: float, tie_width: float) -> tuple[Array, Array, Array]:
    """`close_shells`, without the sheets and the faces that have lost their sides."""
    shell, winding, is_double = close_shells(faces.mesh, np.sign(faces.net_count), sides, tie_width)
    shell[np.bincount(sides.triangle, minlength=len(shell)) == 0] = -1
    return _without_sheets(faces.mesh, shell, winding * ~is_double, min_thickness=width), winding, is_double


def _tangled_shells(faces: Faces, sides: Sides, is_open: Array, width: float) -> Array:
    """Label the surfaces that seem open, yet are watertight with every triangle as it is wound. Others get -1.

    Such a surface folds over or passes through itself, as a decimated one may, so its doubles are no mistakes.
    """
    count = len(is_open)
    net_count = faces.net_count
    seems_open = is_open & (net_count != 0)
    if not seems_open.any() or sides.count.max(initial=0) <= 2:
        return np.full(count, -1)
    shared = np.flatnonzero(~sides.is_first_of_edge)
    surface = connected(count, sides.triangle[shared - 1], sides.triangle[shared])

    flows = np.where(sides.is_forward, 1, -1) * net_count[sides.triangle]
    imbalance = np.bincount(np.cumsum(sides.is_first_of_edge) - 1, flows)
    leaks = np.bincount(surface[sides.triangle[sides.is_first_of_edge]], imbalance != 0, count) > 0
    is_mostly_single = np.bincount(surface, np.where(np.abs(net_count) == 1, 1, -1), count) > 0
    is_tangled = ~leaks & is_mostly_single & (np.bincount(surface, seems_open, count) > 0)
    return _without_sheets(faces.mesh, np.where(is_tangled[surface], surface, -1), net_count, min_thickness=width)


def _without_sheets(mesh: Mesh, shell: Array, winding: Array, min_thickness: float) -> Array:
    """The shells, with -1 for those that enclose next to nothing: the front and the back of an open surface."""
    surface = np.flatnonzero((shell >= 0) & (winding != 0))
    if len(surface) == 0:
        return np.full(len(shell), -1)
    owners = shell[surface]
    apexes = mesh.triangles[owners, 0]
    coordinates = np.ascontiguousarray(mesh.vertices.T)

    def measure(run: slice) -> Array:
        a, b, c = (coordinates.take(corner, axis=1) for corner in mesh.triangles.take(surface[run], axis=0).T)
        vectors = cross(b - a, c - a)
        arms = a - coordinates.take(apexes[run], axis=1)
        volumes = np.einsum("ij,ij->j", arms, vectors) / 6
        return np.array([volumes, np.sqrt(np.einsum("ij,ij->j", vectors, vectors)) / 2])

    volumes, areas = np.concatenate(in_runs(measure, len(surface)), axis=1)
    volume = np.abs(np.bincount(owners, volumes * winding[surface], len(shell)))
    area = np.bincount(owners, areas, len(shell))
    is_solid = volume > np.maximum(MIN_VOLUME * area * np.sqrt(area), min_thickness * area / 2)
    return np.where(is_solid[shell], shell, -1)
