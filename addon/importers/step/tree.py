"""The tree of a CAD assembly: its subassemblies, and each solid where it is placed."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.mesh import join
from ...geometry.pose import Array
from ...model.part import Body
from .densities import Substance
from .products import Products, Use
from .shapes import KernelShapes

# What CAD programs call a placement or a solid that nobody has named.
_NO_NAME = re.compile(r"(NAUO\d*|\d*|NONE|SOLID|=>.*|Open CASCADE STEP translator.*)", re.IGNORECASE)
_NO_PRODUCT = -1  # what the top of the tree is placed in
_COPY_NUMBER = r"\s*(:\d+|<\d+>|[-.]\d+)"


@dataclass(frozen=True, eq=False)
class CadNode:
    """A solid, or a group of other nodes."""

    name: str  # distinct among its siblings
    part_name: str  # which its copies have too
    frame: Array  # in the robot's frame
    body: Body | None = None  # of a solid, in its frame
    children: tuple["CadNode", ...] = ()

    @property
    def copy_key(self) -> Hashable:
        """Equal for solids that differ only in where they are."""
        assert self.body
        return (self.body.mesh, self.body.materials, pose.fingerprint(self.body.transform))

    def walk(self, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "CadNode"]]:
        """Each node below this one, parents first, with the names that lead to it."""
        for child in self.children:
            names = (*above, child.name)
            yield names, child
            yield from child.walk(names)


class TreeReader:
    def __init__(self, shapes: KernelShapes, products: Products, substances: Mapping[int, Substance]) -> None:
        self.meshed: set[int] = set()  # the products that gave a solid
        self._shapes = shapes
        self._products = products
        self._substances = substances
        self._joined_bodies: dict[Hashable, Body] = {}

    def read(self, file_name: str, frame: Array) -> CadNode:
        """The top is always a group, at the robot's origin. `frame` is that of the file."""
        scenes = self._shapes.gltf.get("scenes") or [{}]
        tops = self._nodes(scenes[0].get("nodes", ()), frame, Use(file_name, _NO_PRODUCT))
        if len(tops) == 1 and tops[0].children:
            return replace(tops[0], frame=pose.IDENTITY)
        return CadNode(file_name, file_name, pose.IDENTITY, children=tops)

    def _nodes(self, indices: Any, frame: Array, parent: Use) -> tuple[CadNode, ...]:
        nodes = []
        for index in indices:
            node = self._node(index, frame, parent)
            if node is not None:
                nodes.append(node)
        return _with_distinct_names(nodes)

    def _node(self, index: int, parent_frame: Array, parent: Use) -> CadNode | None:
        """None if there is no face in it."""
        stated = self._shapes.gltf["nodes"][index]
        frame = parent_frame
        if "matrix" in stated:
            frame = parent_frame @ np.reshape(stated["matrix"], (4, 4)).T
        use = self._use(stated) or Use("", parent.product)
        part_name = self._part_name(use.product) or parent.name
        name = _placed_name(use.name, part_name)

        if "mesh" in stated:
            body = self._shapes.body(index, part_name, self._substance(use.product), self._is_part(use.product))
            if body is None:
                return None
            self.meshed.add(use.product)
            rigid_frame = pose.rigid_part(frame)
            if not pose.is_rigid(frame):  # a mirrored or scaled copy
                body = body.transformed(pose.invert(rigid_frame) @ frame)
            return CadNode(name, part_name, rigid_frame, body)

        children = self._nodes(stated.get("children", ()), frame, Use(name, use.product))
        if not children:
            return None
        # A part in an assembly is rigid. But a file of one part is often a whole robot, drawn as several solids.
        is_in_assembly = parent.product != _NO_PRODUCT
        is_one_piece = self._is_part(use.product) and (is_in_assembly or len(children) == 1)
        if is_one_piece and all(child.body for child in children):
            return CadNode(name, part_name, children[0].frame, self._joined(children, part_name))
        return CadNode(name, part_name, pose.rigid_part(frame), children=children)

    def _joined(self, solids: tuple[CadNode, ...], name: str) -> Body:
        """One body of a part's solids. They are not welded, so each stays closed where they touch."""
        key = tuple(solid.copy_key for solid in solids)
        if key not in self._joined_bodies:
            bodies = [solid.body for solid in solids if solid.body]
            mesh, materials = join([(body.mesh, body.materials) for body in bodies])
            cylinders = tuple(chain.from_iterable(body.cylinders for body in bodies))
            self._joined_bodies[key] = Body(name, mesh, bodies[0].transform, materials, cylinders=cylinders)
        return self._joined_bodies[key]

    def _use(self, stated: Any) -> Use | None:
        use = self._products.use_named(stated.get("name", ""))
        if use is None and "mesh" in stated:
            return self._products.use_named(self._shapes.gltf["meshes"][stated["mesh"]].get("name", ""))
        return use

    def _is_part(self, number: int) -> bool:
        """Whether all that a product places is its own solids."""
        product = self._products.products.get(number)
        return product is not None and product.solid_count >= max(len(product.children), 1)

    def _part_name(self, number: int) -> str:
        product = self._products.products.get(number)
        if product is None:
            return ""
        if product.solid_of is not None and _NO_NAME.fullmatch(product.name):
            return self._part_name(product.solid_of)
        if product.name.startswith("Open CASCADE STEP translator"):
            return ""
        return product.name

    def _substance(self, number: int) -> Substance | None:
        product = self._products.products.get(number)
        if product is not None and product.solid_of is not None:
            number = product.solid_of
        return self._substances.get(number)


def _placed_name(use_name: str, part_name: str) -> str:
    """A placement's own name, if it says more than which copy it is."""
    if _NO_NAME.fullmatch(use_name) or re.fullmatch(re.escape(part_name) + _COPY_NUMBER, use_name):
        return part_name
    return use_name


def _with_distinct_names(nodes: list[CadNode]) -> tuple[CadNode, ...]:
    stated_names = {node.name for node in nodes}
    counts: Counter[str] = Counter()
    renamed = []
    for node in nodes:
        counts[node.name] += 1
        name = node.name
        if counts[node.name] > 1:
            while f"{node.name}_{counts[node.name]}" in stated_names:
                counts[node.name] += 1
            name = f"{node.name}_{counts[node.name]}"
        renamed.append(replace(node, name=name))
    return tuple(renamed)
