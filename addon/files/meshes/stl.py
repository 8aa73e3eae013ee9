"""STL files."""

import re

import numpy as np

from ...geometry.bulk import in_runs
from ...geometry.mesh import Mesh, from_corners, normals
from ...geometry.pose import Array

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "V36"), ("attributes", "<u2")])
_HEADER = b"Linkwright binary STL, in metres".ljust(80)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)


def encode_stl(mesh: Mesh) -> bytearray:
    count, points = len(mesh.triangles), mesh.vertices.astype("<f4")
    data = bytearray(84 + 50 * count)
    data[:84] = _HEADER + count.to_bytes(4, "little")
    facets = np.frombuffer(data, _FACET, offset=84)

    def fill(run: slice) -> None:
        corners = points.take(mesh.triangles[run], axis=0)
        facets["corners"][run] = corners.reshape(-1).view("V36")
        for axis, column in enumerate(normals(corners).T):
            facets["normal"][run, axis] = column

    in_runs(fill, count)
    return data


def decode_stl(data: bytes) -> Mesh:
    """Read a binary or ASCII STL. Raises ValueError with the reason if it is neither."""
    count = int.from_bytes(data[80:84], "little")
    # Binary files may start with "solid" too, so the length decides first.
    if len(data) != 84 + 50 * count and re.match(rb"(\xef\xbb\xbf)?\s*solid", data, re.I) and b"\0" not in data:
        return _decode_ascii(data)
    if len(data) < 84:
        raise ValueError("it is too short to be an STL file")
    if not 0 <= len(data) - 84 - 50 * count < 50:
        raise ValueError(
            f"its header announces {count} triangles but it holds {(len(data) - 84) // 50}, "
            "so it is cut short or not an STL file"
        )
    return _welded(np.frombuffer(data, dtype=_FACET, count=count, offset=84)["corners"].copy().view("<f4"))


def _welded(numbers: Array) -> Mesh:
    """Share the corners that are equal, through a hash table. Those that lose their place try again in the next."""
    numbers += 0  # -0.0 becomes 0.0
    words = numbers.view("<u4").reshape(-1, 3).T.copy()
    count = words.shape[1]
    twins, left = np.arange(count), np.arange(count)
    hashes = words[0] * _MIXERS[:1] + words[1] * _MIXERS[1:2] + words[2] * _MIXERS[2:]
    while len(left):
        bits = len(left).bit_length()
        hashes = (hashes ^ (hashes >> np.uint64(32))) * _MIXERS[:1]
        places, table = (hashes >> np.uint64(64 - bits)).view(np.int64), np.empty(1 << bits, dtype=np.int32)
        table[places] = np.arange(len(left), dtype=np.int32)
        holders = table.take(places).astype(np.intp)
        twins[left] = left.take(holders)
        lost = np.flatnonzero((words.take(holders, axis=1) != words).any(axis=0))
        left, words, hashes = left[lost], words.take(lost, axis=1), hashes[lost]
    kept, renumbered = np.flatnonzero(twins == np.arange(count)), np.empty(count, dtype=np.int32)
    renumbered[kept] = np.arange(len(kept))
    return Mesh(numbers.reshape(-1, 3).take(kept, axis=0).astype(float), renumbered.take(twins).reshape(-1, 3))


def _decode_ascii(data: bytes) -> Mesh:
    rows = re.findall(rb"^\s*vertex\s+(\S+)\s+(\S+)\s+(\S+)", data.replace(b"\r", b"\n"), re.I | re.M)
    if len(rows) % 3 or b"endsolid" not in data[-1024:].lower():
        raise ValueError("it is cut short")
    try:
        return from_corners(np.array(rows, dtype=float))
    except ValueError:
        raise ValueError("a vertex is not three numbers with decimal points") from None
