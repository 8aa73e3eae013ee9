"""Read and write STL files."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from ...geometry.bulk import RUN, in_runs
from ...geometry.mesh import Mesh, concatenate, from_corners, normals
from ...geometry.pose import Array

# A binary file is a title, the number of triangles, and one facet per triangle.
_TITLE_BYTES = 80
_HEADER_BYTES = 84
_FACET_BYTES = 50
_CORNERS = np.dtype("V36")  # nine float32 as one block, which numpy copies more quickly
_FACET = np.dtype([("normal", "<f4", 3), ("corners", _CORNERS), ("attributes", "<u2")])
_TITLE = b"Linkwright binary STL, in metres".ljust(_TITLE_BYTES)

_ASCII_START = re.compile(rb"(\xef\xbb\xbf)?\s*solid", re.IGNORECASE)  # perhaps after a byte-order mark
_ASCII_VERTEX = re.compile(rb"^\s*vertex\s+(\S+)\s+(\S+)\s+(\S+)", re.IGNORECASE | re.MULTILINE)
_ASCII_END_BYTES = 1024  # how near the end of the file "endsolid" must be

# Large odd multipliers for a hash. They are arrays, since numpy warns when a scalar overflows.
_HASH_X = np.array([0x9E3779B97F4A7C15], dtype=np.uint64)
_HASH_Y = np.array([0xC2B2AE3D27D4EB4F], dtype=np.uint64)
_HASH_Z = np.array([0x165667B19E3779F9], dtype=np.uint64)


def encode_stl(mesh: Mesh) -> bytearray:
    """A binary STL."""
    count = len(mesh.triangles)
    vertices = mesh.vertices.astype("<f4")
    data = bytearray(_HEADER_BYTES + _FACET_BYTES * count)
    data[:_HEADER_BYTES] = _header(count)
    facets = np.frombuffer(data, _FACET, offset=_HEADER_BYTES)

    def fill_facets(run: slice) -> None:
        corners = vertices.take(mesh.triangles[run], axis=0)
        facets["corners"][run] = corners.reshape(-1).view(_CORNERS)
        for axis, components in enumerate(normals(corners).T):
            facets["normal"][run, axis] = components

    in_runs(fill_facets, count)
    return data


def _header(count: int) -> bytes:
    return _TITLE + count.to_bytes(4, "little")


class StlBatch:
    """Small meshes that are encoded as one and then cut apart, since each numpy call has a cost."""

    def __init__(self) -> None:
        self._meshes: list[Mesh] = []
        self._starts = [0]  # each mesh's first triangle, and then the number of them all
        self._encoded: dict[int, bytes] = {}  # the files that are yet to be fetched

    @property
    def is_full(self) -> bool:
        return self._starts[-1] >= RUN

    def add(self, mesh: Mesh) -> Callable[[], bytes]:
        """Returns the function that gives the mesh's file."""
        self._meshes.append(mesh)
        self._starts.append(self._starts[-1] + len(mesh.triangles))
        return partial(self._fetch, len(self._meshes) - 1)

    def _fetch(self, index: int) -> bytes:
        if index not in self._encoded:
            facets = memoryview(encode_stl(concatenate(self._meshes)))[_HEADER_BYTES:]
            for each, (start, end) in enumerate(pairwise(self._starts)):
                self._encoded[each] = _header(end - start) + facets[_FACET_BYTES * start : _FACET_BYTES * end]
        return self._encoded.pop(index)


def decode_stl(data: bytes) -> Mesh:
    """Read a binary or ASCII STL. Raises ValueError with the reason if it is neither."""
    announced_count = int.from_bytes(data[_TITLE_BYTES:_HEADER_BYTES], "little")
    announced_length = _HEADER_BYTES + _FACET_BYTES * announced_count
    # Binary files may start with "solid" too, so the length decides first.
    if len(data) != announced_length and _ASCII_START.match(data) and b"\0" not in data:
        return _decode_ascii(data)

    if len(data) < _HEADER_BYTES:
        raise ValueError("it is too short to be an STL file")
    count = (len(data) - _HEADER_BYTES) // _FACET_BYTES
    if count != announced_count:
        raise ValueError(
            f"its header announces {announced_count} triangles but it holds {count}, "
            "so it is cut short or not an STL file"
        )
    facets = np.frombuffer(data, dtype=_FACET, count=count, offset=_HEADER_BYTES)
    points = facets["corners"].copy().view("<f4").reshape(-1, 3)
    points += 0  # turns -0.0 into 0.0, so that equal points have equal bits
    return _weld(points)


def _decode_ascii(data: bytes) -> Mesh:
    points = _ASCII_VERTEX.findall(data.replace(b"\r", b"\n"))
    if len(points) % 3 or b"endsolid" not in data[-_ASCII_END_BYTES:].lower():
        raise ValueError("it is cut short")
    try:
        return from_corners(np.array(points, dtype=float))
    except ValueError:
        raise ValueError("a vertex is not three numbers with decimal points") from None


def _weld(points: Array) -> Mesh:
    """A mesh from the float32 corners of loose triangles. It is `from_corners` by hashing, which is quicker."""
    representatives = _representatives(points)
    distinct = np.flatnonzero(representatives == np.arange(len(points)))
    vertex_of_point = np.empty(len(points), dtype=np.int32)
    vertex_of_point[distinct] = np.arange(len(distinct))
    vertices = points.take(distinct, axis=0).astype(float)
    return Mesh(vertices, vertex_of_point.take(representatives).reshape(-1, 3))


def _representatives(points: Array) -> Array:
    """For each point, the index of the one point that stands for all that are equal to it.

    Every point writes its index into a hash table, and the last to write holds the bucket. A point whose bucket is
    held by a different point tries again in the next round, with another hash.
    """
    coordinates = points.view("<u4").T.copy()  # the bits of x, y and z, as three rows
    hashes = coordinates[0] * _HASH_X + coordinates[1] * _HASH_Y + coordinates[2] * _HASH_Z
    representatives = np.arange(len(points))
    pending = np.arange(len(points))
    while len(pending):
        hashes = (hashes ^ (hashes >> np.uint64(32))) * _HASH_X
        table_bits = len(pending).bit_length()
        buckets = (hashes >> np.uint64(64 - table_bits)).view(np.int64)
        table = np.empty(1 << table_bits, dtype=np.int32)
        table[buckets] = np.arange(len(pending), dtype=np.int32)
        holders = table.take(buckets).astype(np.intp)
        representatives[pending] = pending.take(holders)

        collided = np.flatnonzero((coordinates.take(holders, axis=1) != coordinates).any(axis=0))
        pending = pending[collided]
        coordinates = coordinates.take(collided, axis=1)
        hashes = hashes[collided]
    return representatives
