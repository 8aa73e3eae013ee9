"""What the repair of a mesh finds out about each triangle, and the distinct faces on which it works."""

from dataclasses import dataclass

import numpy as np

from .bulk import sorted_with_order
from .mesh import Mesh, has_three_vertices
from .pose import Array


@dataclass(frozen=True, eq=False)
class ShellLabels:
    """Each array has one entry per triangle."""

    triangles: Array  # its vertices, once welded
    shell: Array  # the closed shell that it belongs to, labelled by one of its triangles, or -1
    # 1 or -1, whichever winds it like the rest of its shell. It is 0 for a wall inside a solid, as the Mirror and
    # Array modifiers leave when they merge.
    winding: Array
    is_double: Array  # whether it lies on other triangles, which stand for it
    collapsed: Array  # whether it is only a line or a point, once welded
    is_rim: Array  # for each of its three sides, whether no repair found it a neighbour

    @classmethod
    def all_open(cls, triangles: Array) -> "ShellLabels":
        count = len(triangles)
        return cls(
            triangles=triangles.astype(np.int64),
            shell=np.full(count, -1),
            winding=np.ones(count, dtype=np.int8),
            is_double=np.zeros(count, dtype=bool),
            collapsed=~has_three_vertices(triangles),
            is_rim=np.zeros((count, 3), dtype=bool),
        )

    @property
    def is_open(self) -> Array:
        return (self.shell < 0) & ~self.collapsed

    @property
    def is_one_shell(self) -> bool:
        """Whether every triangle is on the surface of the same closed shell."""
        first = self.shell[0]
        return bool(first >= 0 and (self.shell == first).all() and self.winding.all() and not self.is_double.any())

    def adopt(self, attempt: "ShellLabels", members: Array, chosen: Array) -> None:
        """Take over the chosen results of an attempt at the triangles `members`."""
        indices = members[chosen]
        shell = attempt.shell[chosen]
        if len(indices) == len(self.shell):  # a copy is ten times as quick as indexing rows
            self.triangles[:] = attempt.triangles
        else:
            self.triangles[indices] = attempt.triangles[chosen]
        self.shell[indices] = np.where(shell < 0, -1, members[shell])
        self.winding[indices] = attempt.winding[chosen]
        self.is_double[indices] = attempt.is_double[chosen]
        self.collapsed[indices] = attempt.collapsed[chosen]


class Faces:
    """The distinct triangles among welded ones, sorted by their vertices, each with its vertices in rising order."""

    def __init__(self, mesh: Mesh, members: Array, triangles: Array) -> None:
        self.intact = np.flatnonzero(has_three_vertices(triangles))
        a, b, c = triangles.take(self.intact, axis=0).T
        # The next two are for each intact triangle: whether it is wound as its face is, and which face that is.
        self._sign = np.where((a > b) ^ (b > c) ^ (a > c), -1, 1)
        self.face = np.empty(len(a), dtype=np.int64)

        low = np.minimum(np.minimum(a, b), c)
        high = np.maximum(np.maximum(a, b), c)
        middle = a + b + c - low - high
        # Of doubles with different materials, the first material counts.
        slots = mesh.triangle_slots[members[self.intact]]
        _, order = sorted_with_order(high * (int(slots.max(initial=0)) + 1) + slots)
        first_edges, by_first_edge = sorted_with_order((low * len(mesh.vertices) + middle)[order])
        order = order[by_first_edge]
        starts_face = (np.diff(first_edges, prepend=-1) != 0) | (np.diff(high[order], prepend=-1) != 0)
        self.face[order] = np.cumsum(starts_face) - 1
        first = order[starts_face]
        self._first = self.intact[first]  # the triangle that stands for each face
        self._triangles = triangles
        self.mesh = Mesh(mesh.vertices, np.stack([low[first], middle[first], high[first]], axis=1))
        self.net_count = np.bincount(self.face, self._sign)  # the triangles wound as it is, less the others

    def label(self, attempt: ShellLabels, shell: Array, winding: Array) -> None:
        """Give each triangle the shell and the winding of its face."""
        attempt.shell[self.intact] = np.where(shell < 0, -1, self._first[shell])[self.face]
        attempt.winding[self.intact] = winding[self.face] * self._sign
        attempt.is_double[self.intact] = self._first[self.face] != self.intact

    def label_as_wound(self, attempt: ShellLabels, shell: Array) -> None:
        """Give the triangles of the faces that have a shell here that shell, each as it is wound and none a double."""
        chosen = shell[self.face] >= 0
        triangles = self.intact[chosen]
        attempt.shell[triangles] = self._first[shell[self.face[chosen]]]
        attempt.winding[triangles] = 1
        attempt.is_double[triangles] = False

    def mark_rims(self, attempt: ShellLabels, side_numbers: Array) -> None:
        """Mark these sides of the faces as rims, on the triangles that stand for them."""
        faces, corners = np.divmod(side_numbers, 3)
        opposite = self.mesh.triangles[faces, (corners + 2) % 3]
        triangles = self._first[faces]
        opposite_corners = np.argmax(self._triangles[triangles] == opposite[:, None], axis=1)
        attempt.is_rim[triangles, (opposite_corners + 1) % 3] = True
