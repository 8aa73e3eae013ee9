"""Which triangles of a mesh close a solid, and which way each must be wound."""

import math

import numpy as np

from .bulk import in_runs, sorted_with_order
from .mesh import Mesh, area_vectors
from .pose import Array, frame_along


def connected(count: int, first: Array, second: Array) -> Array:
    """Label each of `count` nodes with the least node that the given links connect it to."""
    labels = np.arange(count)
    while True:
        a, b = labels[first], labels[second]
        apart = a != b
        if not apart.any():
            return labels
        first, second = np.minimum(a, b)[apart], np.maximum(a, b)[apart]
        labels[second] = first
        while not np.array_equal(jumped := labels[labels], labels):
            labels = jumped


def plain_shells(vertex_count: int, triangles: Array) -> Array:
    """The quick case of `close_shells`: each triangle's shell, or -1 unless it is closed and wound one way."""
    start, end = triangles.ravel().astype(np.int64), triangles[:, [1, 2, 0]].ravel()
    keys, order = sorted_with_order(
        (np.minimum(start, end) * vertex_count + np.maximum(start, end)) * 2 + (start < end)
    )
    order //= 3
    if len(keys) % 2 == 0 and _are_pairs(keys):
        return _joined_faces(len(triangles), order[::2], order[1::2])
    keys, forward = np.divmod(keys, 2)
    shared = np.flatnonzero(keys[1:] == keys[:-1])
    shells, edges = (
        _joined_faces(len(triangles), order[shared], order[shared + 1]),
        np.cumsum(np.diff(keys, prepend=0) > 0),
    )
    faulty = (np.bincount(edges) != 2) | (np.bincount(edges, forward) != 1)
    return np.where(np.isin(shells, shells[order[faulty[edges]]]), -1, shells)


def _are_pairs(keys: Array) -> bool:
    """Whether each side that runs backward along an edge is followed by the one that runs forward."""
    return not (keys[::2] & 1).any() and np.array_equal(keys[::2] + 1, keys[1::2])


def shells_by_edges(corner_vertices: Array, corner_edges: Array, face_starts: Array) -> Array | None:
    """The same for polygons whose edges are numbered, which spares the sort. None unless every shell is plain."""
    count, ends = len(corner_vertices), np.append(face_starts[1:], len(corner_vertices))
    if 2 * (int(corner_edges.max()) + 1) != count:
        return None
    faces = np.full(count, -1, dtype=np.int32)  # those that run along each edge backward, and forward

    def enter(run: slice) -> None:
        first, last = face_starts[run], ends[run]
        corners = slice(first[0], last[-1])
        start = corner_vertices[corners]
        end = np.append(start[1:], start[:1])
        end[last - 1 - first[0]] = start[first - first[0]]
        numbers = np.arange(run.start, run.stop, dtype=np.int32).repeat(last - first)
        faces[2 * corner_edges[corners].astype(np.intp) + (start < end)] = numbers

    in_runs(enter, len(face_starts), 65_536)
    return _joined_faces(len(face_starts), faces[::2], faces[1::2]) if faces.min() >= 0 else None


def _joined_faces(count: int, first: Array, second: Array) -> Array:
    """A face mostly touches the one before it, so whole strips are joined first."""
    opens = np.ones(count, dtype=bool)

    def mark(run: slice) -> None:
        a, b = first[run], second[run]
        opens[np.maximum(a, b)[np.abs(a - b) == 1]] = False

    def across(run: slice) -> Array:
        a, b = strips.take(first[run]), strips.take(second[run])
        apart = a != b
        a, b = a[apart], b[apart]
        fresh = np.ones(len(a), dtype=bool)
        fresh[1:] = (a[1:] != a[:-1]) | (b[1:] != b[:-1])
        return np.array([a[fresh], b[fresh]])

    in_runs(mark, len(first), 131_072)
    strips = np.cumsum(opens, dtype=np.int32) - 1
    links = np.concatenate([np.zeros((2, 0), dtype=np.int32), *in_runs(across, len(first), 131_072)], axis=1)
    return connected(int(strips[-1]) + 1, *links).astype(np.int32).take(strips)


class _Edges:
    """The three sides of every triangle, sorted so that the sides on one edge are adjacent."""

    def __init__(self, triangles: Array) -> None:
        start = triangles.ravel().astype(np.int64)
        end = triangles[:, [1, 2, 0]].ravel()
        self.span = int(start.max()) + 1
        self.keys, order = sorted_with_order(np.minimum(start, end) * self.span + np.maximum(start, end))
        self.triangle = order // 3
        self.corner = order % 3
        self.direction = np.where(start < end, 1, -1)[order]
        self.opens = np.concatenate([[True], self.keys[1:] != self.keys[:-1]])
        self.edge = np.cumsum(self.opens) - 1
        self.sharers = np.bincount(self.edge)[self.edge]


def close_shells(vertices: Array, triangles: Array) -> tuple[Array, Array, Array]:
    """Each triangle's shell (-1 if no closed one), the sign that winds it consistently, and the open rims' vertices.

    The sign is 0 for a wall inside a solid, as the Mirror and Array modifiers leave when they merge.
    """
    edges = _Edges(triangles)
    shell, sign = _shells(vertices, triangles, edges)
    rim = np.flatnonzero(edges.sharers != 2)
    return shell, sign, np.unique(np.divmod(edges.keys[rim[shell[edges.triangle[rim]] < 0]], edges.span))


def _shells(vertices: Array, triangles: Array, edges: _Edges) -> tuple[Array, Array]:
    patch, sign = _patches(vertices, triangles, edges)
    # A patch ends where an edge has one triangle, or more than two.
    rim = np.flatnonzero(edges.sharers != 2)
    rim = rim[sign[edges.triangle[rim]] != 0]
    shell = np.where(sign != 0, patch, -1)
    if not len(rim):
        return shell, sign

    def unbalanced(sides: Array, owners: Array) -> Array:
        _, group = np.unique(edges.edge[sides] << 32 | owners, return_inverse=True)
        flow = np.bincount(group, edges.direction[sides] * sign[edges.triangle[sides]])
        return np.unique(owners[flow[group] != 0])

    rim = rim[np.isin(patch[edges.triangle[rim]], unbalanced(rim, patch[edges.triangle[rim]]))]
    is_open = np.zeros(len(triangles), dtype=bool)
    while len(rim):
        owners = patch[edges.triangle[rim]]
        alone = np.bincount(edges.edge[rim])[edges.edge[rim]] == 1
        if not alone.any():
            break
        is_open[owners[alone]] = True
        rim = rim[~is_open[owners]]

    owners = patch[edges.triangle[rim]]
    meet = np.flatnonzero(edges.edge[rim][1:] == edges.edge[rim][:-1])
    group = connected(len(triangles), owners[meet], owners[meet + 1])
    shell = np.where(is_open[patch] | (sign == 0), -1, group[patch])
    leaking = set(unbalanced(rim, group[owners]).tolist())
    for tangled in np.unique(group[owners]).tolist():
        members = np.flatnonzero(shell == tangled)
        front, back = _faces_outside(vertices, triangles, edges, rim[group[owners] == tangled], members, patch, sign)
        # A shell that is watertight and wound one way stays as it is, with any void it encloses.
        if tangled in leaking or ((front & ~back).any() and (back & ~front).any()):
            sign[members] *= front.astype(int) - back
            shell[members[front & back]] = -1
    return shell, sign


def _patches(vertices: Array, triangles: Array, edges: _Edges) -> tuple[Array, Array]:
    """Group triangles across plain edges and wind each group as most of its area is (0: it has one side)."""
    count = len(triangles)
    pairs = np.flatnonzero(edges.opens & (edges.sharers == 2))
    a, b = edges.triangle[pairs], edges.triangle[pairs + 1]
    clash = edges.direction[pairs] == edges.direction[pairs + 1]
    if not clash.any():
        return _joined_faces(count, a, b).astype(np.int64), np.ones(count, dtype=np.int8)
    # Node 2t is triangle t as it is wound and 2t + 1 is it reversed.
    facing = connected(
        2 * count, np.concatenate([2 * a, 2 * a + 1]), np.concatenate([2 * b + clash, 2 * b + 1 - clash])
    )
    patch, sign = facing[::2] // 2, np.sign(facing[1::2] - facing[::2])
    areas = Mesh(vertices, triangles).areas
    return patch, np.where(np.bincount(patch, areas * sign)[patch] < 0, -sign, sign)


def _faces_outside(
    vertices: Array, triangles: Array, edges: _Edges, sides: Array, members: Array, patch: Array, sign: Array
) -> tuple[Array, Array]:
    """Whether the front, and the back, of each member triangle faces the space around the shell.

    Going round an edge, each patch faces the same cell of space as the next one's opposite side.
    """
    near, far = [], []
    for fan in np.split(sides, np.flatnonzero(np.diff(edges.edge[sides])) + 1):
        low, high = divmod(int(edges.keys[fan[0]]), edges.span)
        owners = edges.triangle[fan]
        wings = vertices[triangles[owners, (edges.corner[fan] + 2) % 3]] - vertices[low]
        axis = vertices[high] - vertices[low]
        if math.hypot(*axis) > 0:
            wings = wings @ frame_along(axis)[:3, :2]
        order = np.argsort(np.arctan2(wings[:, 1], wings[:, 0]), kind="stable")
        leading = (2 * patch[owners] + (edges.direction[fan] * sign[owners] < 0))[order]
        near.append(leading)
        far.append(np.roll(leading, -1) ^ 1)
    cell = connected(2 * len(triangles), np.concatenate(near), np.concatenate(far))
    corners = vertices[triangles[members]] - vertices[triangles[members[0], 0]]
    volumes = np.einsum("ij,ij->i", corners[:, 0], area_vectors(corners)) * sign[members]
    front, back = cell[2 * patch[members]], cell[2 * patch[members] + 1]
    outside = np.argmin(np.bincount(np.concatenate([back, front]), np.concatenate([volumes, -volumes])))
    return front == outside, back == outside
