"""What the decoders of mesh files share. Each raises ValueError with the reason if it cannot read a file."""

import contextlib
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...geometry import pose
from ...geometry.mesh import Material, Mesh, join
from ...model.errors import ForbiddenError

ReadBeside = Callable[[str], bytes]  # fetches a file that the mesh file names, such as a material library

# Of a file that can place one mesh many times.
MAX_PLACED_MESHES = 100_000
MAX_PLACED_TRIANGLES = 50_000_000

Y_UP_TO_Z_UP = pose.frame_along(-pose.Y, x=pose.X)
X_UP_TO_Z_UP = pose.frame_along(-pose.Y, x=pose.Z)


class Decoded(NamedTuple):
    mesh: Mesh
    materials: tuple[Material, ...]  # by slot


def require_few_copies(meshes: int, triangles: int) -> None:
    """Called before the copies are made."""
    if meshes > MAX_PLACED_MESHES or triangles > MAX_PLACED_TRIANGLES:
        raise ValueError(f"it places over {MAX_PLACED_MESHES:,} meshes or {MAX_PLACED_TRIANGLES:,} triangles")


def join_pieces(pieces: Iterable[Decoded]) -> Decoded:
    """The pieces of a scene as one mesh."""
    with_triangles = [piece for piece in pieces if len(piece.mesh.triangles)]
    if not with_triangles:
        raise ValueError("it holds no triangles")
    mesh, materials = join(with_triangles)
    return Decoded(mesh.without_unused_vertices(), materials)


def rgba(channels: Iterable[float]) -> tuple[float, ...]:
    """Three or four channels as a material's colour: each within 0 to 1, and opaque by default."""
    color = []
    for channel in (*channels, 1)[:4]:
        clamped = min(max(float(channel), 0), 1)
        color.append(round(clamped, 6))
    return tuple(color)


@contextlib.contextmanager
def library_errors_as_value_errors() -> Iterator[None]:
    """On a damaged file, pycollada and trimesh raise errors of every kind. Their warnings are hidden."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except ForbiddenError:
        raise
    except Exception as problem:
        raise ValueError(str(problem).strip() or "it is damaged") from None
