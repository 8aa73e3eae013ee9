"""STL files."""

import re

import numpy as np

from .mesh import Mesh, from_corners, normals

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])
_HEADER = b"Linkwright binary STL, in metres".ljust(80)


def encode_stl(mesh: Mesh) -> bytes:
    facets = np.zeros(len(mesh.triangles), dtype=_FACET)
    corners = mesh.corners
    facets["corners"] = corners
    facets["normal"] = normals(corners)
    return _HEADER + len(facets).to_bytes(4, "little") + facets.tobytes()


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
    return from_corners(np.frombuffer(data, dtype=_FACET, count=count, offset=84)["corners"])


def _decode_ascii(data: bytes) -> Mesh:
    rows = re.findall(rb"^\s*vertex\s+(\S+)\s+(\S+)\s+(\S+)", data.replace(b"\r", b"\n"), re.I | re.M)
    if len(rows) % 3 or b"endsolid" not in data[-1024:].lower():
        raise ValueError("it is cut short")
    try:
        return from_corners(np.array(rows, dtype=float))
    except ValueError:
        raise ValueError("a vertex is not three numbers with decimal points") from None
