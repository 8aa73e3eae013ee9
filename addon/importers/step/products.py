"""The parts and subassemblies that a STEP file states, and where each is used.

The kernel tells only one name for each thing that it places, and joins the solids of a part into one mesh. So it is
given a text in which every solid is a part, and every name is the number of its entity.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from .entities import DamagedError, Reference, StepText, text_of

_SOLIDS = ("MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP", "TESSELLATED_SOLID")
_DEFINITIONS = ("PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS")
_TAG = re.compile(r"entity (\d+)")


@dataclass
class Product:
    """A part or a subassembly."""

    name: str
    solid_count: int = 0  # of its own
    surfaces_left_out: int = 0
    children: list[int] = field(default_factory=list)  # the products that it uses, once for each use
    solid_of: int | None = None  # the product that it was split from


class Use(NamedTuple):
    """One placement of a product in another."""

    name: str
    product: int


class Products:
    def __init__(self, step: StepText) -> None:
        self.products: dict[int, Product] = {}  # by the number of their definition
        self._step = step
        self._uses: dict[int, Use] = {}  # by the number in their tag
        self._read_products()
        self._read_uses()
        self._split_into_solids()

    def use_named(self, tag: str) -> Use | None:
        """What the kernel means by a name. None for a shape that it has named itself."""
        match = _TAG.fullmatch(tag)
        return self._uses.get(int(match[1])) if match else None

    def size(self) -> tuple[int, int]:
        """How many solids and subassemblies are placed, and how deep they nest."""
        children = {number: product.children for number, product in self.products.items()}
        try:
            order = list(TopologicalSorter(children).static_order())
        except CycleError:
            raise DamagedError("an assembly in it holds itself") from None
        counts: dict[int, int] = {}
        depths: dict[int, int] = {}
        for number in order:
            counts[number] = 1 + sum(counts[child] for child in children[number])
            depths[number] = 1 + max((depths[child] for child in children[number]), default=0)
        tops = set(children).difference(*children.values())
        return sum(counts[top] for top in tops), max(depths.values(), default=0)

    def _read_products(self) -> None:
        for number, definition in self._step.all(*_DEFINITIONS):
            product_number = self._step.arguments(definition[2])[2]
            identifier, name, *_ = self._step.arguments(product_number)
            self.products[number] = Product(text_of(name) or text_of(identifier))
            self._uses[number] = Use("", number)
            self._step.set_argument(product_number, 1, f"'entity {number}'")

    def _read_uses(self) -> None:
        for number, use in self._step.all("NEXT_ASSEMBLY_USAGE_OCCURRENCE"):
            _, name, description, parent, child, *_ = use
            if parent not in self.products or child not in self.products:
                raise DamagedError(f"#{number} places a part that it does not hold")
            self.products[parent].children.append(child)
            self._uses[number] = Use(text_of(name) or text_of(description), child)
            self._step.set_argument(number, 2, f"'entity {number}'")

    def _split_into_solids(self) -> None:
        solids = self._step.numbers_of(*_SOLIDS)
        open_surfaces = set()
        closed_shells = self._step.numbers_of("CLOSED_SHELL")
        for number, (_, shells) in self._step.all("SHELL_BASED_SURFACE_MODEL"):
            if closed_shells.issuperset(shells):
                solids.add(number)
            else:
                open_surfaces.add(number)

        for number, representations in self._representations().items():
            product = self.products[number]
            items = set().union(*(self._step.arguments(representation)[1] for representation in representations))
            product.solid_count = len(items & solids)
            if not product.solid_count:
                continue
            product.surfaces_left_out = len(items & open_surfaces)
            if product.solid_count > 1 or product.surfaces_left_out or product.children:
                self._split(number, representations, solids, open_surfaces)

    def _representations(self) -> dict[int, list[int]]:
        """The lists of shapes that each product has. The first is the one that its placements refer to."""
        related = defaultdict(list)
        for _, (_, _, first, second) in self._step.all("SHAPE_REPRESENTATION_RELATIONSHIP"):
            related[first].append(second)
            related[second].append(first)
        own = {}
        for _, (shape, representation) in self._step.all("SHAPE_DEFINITION_REPRESENTATION"):
            product = self._step.arguments(shape)[2]
            if product in self.products:
                own[representation] = product

        found: dict[int, list[int]] = defaultdict(list)
        for representation, product in own.items():
            found[product].append(representation)
            for other in related[representation]:
                if other not in own and other not in found[product]:
                    found[product].append(other)
        return found

    def _split(self, number: int, representations: list[int], solids: set[int], open_surfaces: set[int]) -> None:
        """Make each solid of a product a part that is placed at its origin, and drop the surfaces beside them."""
        step = self._step
        point = step.add("CARTESIAN_POINT('',(0.,0.,0.))")
        z = step.add("DIRECTION('',(0.,0.,1.))")
        x = step.add("DIRECTION('',(1.,0.,0.))")
        origin = step.add(f"AXIS2_PLACEMENT_3D('',#{point},#{z},#{x})")
        for representation in representations:
            _, items, context = step.arguments(representation)
            kept = [origin]
            for item in items:
                if item in solids:
                    shapes = step.add(f"SHAPE_REPRESENTATION('',(#{origin},#{item}),#{context})")
                    part = self._add_part(text_of(step.arguments(item)[0]), shapes, number)
                    self._add_use(part, shapes, number, representations[0], origin)
                elif item not in open_surfaces:
                    kept.append(item)
            step.set_argument(representation, 1, kept)

    def _add_part(self, name: str, shapes: int, solid_of: int) -> int:
        step = self._step
        _, _, parent_formation, context, *_ = step.arguments(solid_of)
        product_context = step.arguments(step.arguments(parent_formation)[2])[3][0]
        product = step.add(f"PRODUCT('','','',(#{product_context}))")
        formation = step.add(f"PRODUCT_DEFINITION_FORMATION('','',#{product})")
        definition = step.add(f"PRODUCT_DEFINITION('design','',#{formation},#{context})")
        shape = step.add(f"PRODUCT_DEFINITION_SHAPE('','',#{definition})")
        step.add(f"SHAPE_DEFINITION_REPRESENTATION(#{shape},#{shapes})")
        self.products[definition] = Product(name, solid_count=1, solid_of=solid_of)
        return definition

    def _add_use(self, part: int, shapes: int, parent: int, parent_shapes: int, origin: Reference) -> None:
        step = self._step
        use = step.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','entity {part}',#{parent},#{part},$)")
        shape = step.add(f"PRODUCT_DEFINITION_SHAPE('','',#{use})")
        unmoved = step.add(f"ITEM_DEFINED_TRANSFORMATION('','',#{origin},#{origin})")
        relationship = step.add(
            f"(REPRESENTATION_RELATIONSHIP('','',#{shapes},#{parent_shapes})"
            f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{unmoved})SHAPE_REPRESENTATION_RELATIONSHIP())"
        )
        step.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{relationship},#{shape})")
        self._uses[part] = Use("", part)
        self.products[parent].children.append(part)
