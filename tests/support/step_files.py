"""Write small STEP files: blocks and tubes, as exact faces, in assemblies."""

import math
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(eq=False)
class Block:
    """From `corner`, with bores along z at the (x, y, radius) of `bores`."""

    size: tuple
    corner: tuple = (0, 0, 0)
    bores: tuple = ()
    name: str = ""
    color: tuple | None = None
    top_color: tuple | None = None


@dataclass(eq=False)
class Product:
    name: str
    solids: list = field(default_factory=list)
    uses: list = field(default_factory=list)
    density: float | None = None  # g/cm3


@dataclass
class Use:
    product: Product
    at: tuple = (0, 0, 0)
    turn: float = 0.0  # about z
    name: str = ""


def write_step(path, top, inches=False, more="", system="test"):
    writer = _Writer(inches)
    writer.product(top)
    header = f"FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','{system}','');"
    header += "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    lines = ["ISO-10303-21;", "HEADER;", header, "ENDSEC;", "DATA;", "/* it's a comment; #1=X(); */"]
    lines += [*writer.lines, more, "ENDSEC;", "END-ISO-10303-21;"]
    path = Path(path).absolute()
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def _list(items):
    return f"({','.join(items)})"


def _numbers(values):
    return _list(f"{value:.12f}" for value in values)


class _Writer:
    def __init__(self, inches):
        self.lines = []
        self.written = {}
        length = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))")
        if inches:
            inch = self.add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{length})")
            exponents = self.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
            length = self.add(f"(CONVERSION_BASED_UNIT('INCH',{inch})LENGTH_UNIT()NAMED_UNIT({exponents}))")
        angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))")
        self.context = self.add(
            f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({length},{angle}))"
            "REPRESENTATION_CONTEXT('',''))"
        )
        application = self.add("APPLICATION_CONTEXT('')")
        self.product_context = self.add(f"PRODUCT_CONTEXT('',{application},'mechanical')")
        self.design = self.add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{application},'design')")
        self.origin = self.frame((0, 0, 0))

    def add(self, text):
        self.lines.append(f"#{len(self.lines) + 1}={text};")
        return f"#{len(self.lines)}"

    def point(self, at):
        return self.add(f"CARTESIAN_POINT('',{_numbers(at)})")

    def direction(self, along):
        return self.add(f"DIRECTION('',{_numbers(along)})")

    def frame(self, at, z=(0, 0, 1), x=(1, 0, 0)):
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(at)},{self.direction(z)},{self.direction(x)})")

    def product(self, product):
        """Its definition and its representation."""
        if product in self.written:
            return self.written[product]
        stated = self.add(f"PRODUCT('{product.name}','{product.name}','',({self.product_context}))")
        formation = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{stated})")
        definition = self.add(f"PRODUCT_DEFINITION('design','',{formation},{self.design})")
        frames = [self.frame(use.at, x=(math.cos(use.turn), math.sin(use.turn), 0)) for use in product.uses]
        items = _list([self.origin, *frames, *map(self.block, product.solids)])
        shapes = self.add(f"SHAPE_REPRESENTATION('',{items},{self.context})")
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({shape},{shapes})")
        self.written[product] = (definition, shapes)
        for use, frame in zip(product.uses, frames, strict=True):
            self.use(use, frame, definition, shapes)
        if product.density:
            self.density(product.density, definition)
        return definition, shapes

    def use(self, use, frame, parent, parent_shapes):
        child, shapes = self.product(use.product)
        name = use.name or f"NAUO{len(self.lines)}"
        occurrence = self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('','{name}','',{parent},{child},$)")
        shape = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{occurrence})")
        move = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{self.origin},{frame})")
        relation = self.add(
            f"(REPRESENTATION_RELATIONSHIP('','',{shapes},{parent_shapes})"
            f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})SHAPE_REPRESENTATION_RELATIONSHIP())"
        )
        self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})")

    def density(self, density, definition):
        gram = self.add("(MASS_UNIT()NAMED_UNIT(*)SI_UNIT($,.GRAM.))")
        centimetre = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.))")
        elements = [self.add(f"DERIVED_UNIT_ELEMENT({gram},1.)"), self.add(f"DERIVED_UNIT_ELEMENT({centimetre},-3.)")]
        unit = self.add(f"DERIVED_UNIT({_list(elements)})")
        measure = f"MEASURE_REPRESENTATION_ITEM('density measure',POSITIVE_RATIO_MEASURE({density}),{unit})"
        name = f"DESCRIPTIVE_REPRESENTATION_ITEM('{'Steel' if density == 7.85 else 'Alloy'}','')"
        for label, item in (("density", measure), ("material name", name)):
            stated = self.add(f"PROPERTY_DEFINITION('material property','{label}',{definition})")
            representation = self.add(f"REPRESENTATION('{label}',({self.add(item)}),{self.context})")
            self.add(f"PROPERTY_DEFINITION_REPRESENTATION({stated},{representation})")

    def block(self, block):
        def corner(bits):
            return tuple(low + bit * size for low, bit, size in zip(block.corner, bits, block.size, strict=True))

        vertices = {}
        edges = {}

        def vertex(at):
            return vertices.get(at) or vertices.setdefault(at, self.add(f"VERTEX_POINT('',{self.point(at)})"))

        def line(a, b):
            low, high = sorted((a, b))
            if (low, high) not in edges:
                along = self.direction([q - p for p, q in zip(low, high, strict=True)])
                vector = self.add(f"VECTOR('',{along},1.)")
                curve = self.add(f"LINE('',{self.point(low)},{vector})")
                edges[low, high] = self.add(f"EDGE_CURVE('',{vertex(low)},{vertex(high)},{curve},.T.)")
            return (edges[low, high], a == low)

        def bound(*sides):
            oriented = [self.add(f"ORIENTED_EDGE('',*,*,{edge},.{'FT'[ahead]}.)") for edge, ahead in sides]
            loop = self.add(f"EDGE_LOOP('',{_list(oriented)})")
            return self.add(f"FACE_BOUND('',{loop},.T.)")

        faces = []
        holes = ([], [])  # in the bottom, and in the top
        for x, y, radius in block.bores:
            seam = [(x + radius, y, corner((0, 0, level))[2]) for level in (0, 1)]
            circles = []
            for level, at in enumerate(seam):
                curve = self.add(f"CIRCLE('',{self.frame((x, y, at[2]))},{radius:.9f})")
                circles.append(self.add(f"EDGE_CURVE('',{vertex(at)},{vertex(at)},{curve},.T.)"))
                holes[level].append(bound((circles[level], level == 0)))
            wall = bound((circles[0], False), line(*seam), (circles[1], True), line(*seam[::-1]))
            surface = self.add(f"CYLINDRICAL_SURFACE('',{self.frame((x, y, seam[0][2]))},{radius:.9f})")
            faces.append(self.add(f"ADVANCED_FACE('',({wall}),{surface},.F.)"))

        for axis in range(3):
            for level in (0, 1):
                ring = [(level, 0, 0), (level, 1, 0), (level, 1, 1), (level, 0, 1)][:: 1 if level else -1]
                points = [corner(bits[3 - axis :] + bits[: 3 - axis]) for bits in ring]
                bounds = [bound(*(line(points[k - 1], points[k]) for k in range(4)))]
                bounds += holes[level] if axis == 2 else []
                normal = [(2 * level - 1) * (k == axis) for k in range(3)]
                across = [k == (axis + 1) % 3 for k in range(3)]
                plane = self.add(f"PLANE('',{self.frame(points[0], normal, across)})")
                faces.append(self.add(f"ADVANCED_FACE('',{_list(bounds)},{plane},.T.)"))
        shell = self.add(f"CLOSED_SHELL('',{_list(faces)})")
        solid = self.add(f"MANIFOLD_SOLID_BREP('{block.name}',{shell})")
        for item, color in ((solid, block.color), (faces[-1], block.top_color)):
            if color:
                self.paint(item, color)
        return solid

    def paint(self, item, color):
        style = self.add(f"COLOUR_RGB('',{_numbers(color)[1:-1]})")
        for wrapper in (
            "FILL_AREA_STYLE_COLOUR('',{})",
            "FILL_AREA_STYLE('',({}))",
            "SURFACE_STYLE_FILL_AREA({})",
            "SURFACE_SIDE_STYLE('',({}))",
            "SURFACE_STYLE_USAGE(.BOTH.,{})",
            "PRESENTATION_STYLE_ASSIGNMENT(({}))",
            f"STYLED_ITEM('',({{}}),{item})",
            f"MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',({{}}),{self.context})",
        ):
            style = self.add(wrapper.format(style))
