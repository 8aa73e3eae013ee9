"""Layers of OpenUSD as text. Blender 4.2 has no `pxr` that an add-on can import, so we write them ourselves."""

import json
from collections.abc import Iterable, Iterator

import numpy as np

from ...files.markup import NOTICE, text, tidy, xyz
from ...geometry import pose
from ...geometry.pose import Array

_INDENT = "    "
_STAGE_METADATA = ("kilogramsPerUnit = 1", "metersPerUnit = 1", "timeCodesPerSecond = 1", 'upAxis = "Z"')


class Literal(str):
    """Text that is already in USD's syntax."""


def asset(file: str, prim: str = "") -> Literal:
    """A file beside the layer, or a prim in one."""
    quote = "@@@" if "@" in file else "@"
    path = quote + "./" + file.replace("@@@", r"\@@@") + quote
    return Literal(f"{path}<{prim}>" if prim else path)


def target(path: str) -> Literal:
    return Literal(f"<{path}>")


def array(values: Array) -> Literal:
    """An array of numbers, or of rows. A mesh has millions, so they are formatted in one step."""
    item = "%d" if np.issubdtype(values.dtype, np.integer) else "%.8g"  # USD keeps a mesh in float32
    if values.ndim == 2:
        item = f"({', '.join([item] * values.shape[1])})"
    return Literal(f"[{', '.join([item] * len(values)) % tuple(values.ravel().tolist())}]")


def quaternion(frame: Array) -> tuple[float, ...]:
    return tuple(tidy(pose.to_quaternion(frame)))


def _value(value: object) -> str:
    if isinstance(value, Literal):
        return value
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, tuple):
        return f"({', '.join(map(_value, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return text(value)


class Prim:
    """What one layer says of a prim. Without a type it only adds to what another layer defines."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.type = ""
        self.children: dict[str, Prim] = {}
        self._schemas: list[str] = []
        self._metadata: list[str] = []
        self._properties: list[str] = []

    def child(self, name: str, type: str = "") -> "Prim":
        if name not in self.children:
            self.children[name] = Prim(f"{self.path}/{name}")
        child = self.children[name]
        child.type = type or child.type
        return child

    def apply(self, *schemas: str) -> "Prim":
        self._schemas += [schema for schema in schemas if schema not in self._schemas]
        return self

    def describe(self, key: str, value: object) -> None:
        """Add metadata."""
        self._metadata.append(f"{key} = {_value(value)}")

    def set(self, declaration: str, value: object, metadata: str = "") -> None:
        """Add a property, declared as in "float physics:mass". None leaves its default."""
        if value is not None:
            self._properties.append(f"{declaration} = {_value(value)}" + (f" ({metadata})" if metadata else ""))

    def declare(self, declaration: str) -> None:
        """Add a property that has no value, such as a shader's output."""
        self._properties.append(declaration)

    def relate(self, name: str, paths: Iterable[str]) -> None:
        targets = [target(path) for path in paths]
        self.set(f"rel {name}", targets[0] if len(targets) == 1 else targets)

    def place(self, frame: Array, scale: tuple[float, ...] | None = None) -> None:
        order = ["xformOp:translate", "xformOp:orient"]
        self.set("double3 xformOp:translate", tuple(xyz(frame)))
        self.set("quatd xformOp:orient", quaternion(frame))
        if scale:
            self.set("double3 xformOp:scale", scale)
            order.append("xformOp:scale")
        self.set("uniform token[] xformOpOrder", order)

    def lines(self, indent: str = "") -> Iterator[str]:
        name = self.path.rpartition("/")[2]
        heading = f'{indent}def {self.type} "{name}"' if self.type else f'{indent}over "{name}"'
        inner = indent + _INDENT
        metadata = self._metadata
        if self._schemas:
            metadata = [f"prepend apiSchemas = {_value(self._schemas)}", *metadata]
        if metadata:
            yield f"{heading} ("
            yield from (inner + line for line in metadata)
            yield f"{indent})"
        else:
            yield heading
        yield f"{indent}{{"
        yield from (inner + line for line in self._properties)
        for number, child in enumerate(self.children.values()):
            if number or self._properties:
                yield ""
            yield from child.lines(inner)
        yield f"{indent}}}"


class Layer:
    """One file. Its units are metres, kilograms and seconds, with z up."""

    def __init__(self, default_prim: str) -> None:
        self.sublayers: list[str] = []  # files, the strongest first
        self._default_prim = default_prim
        self._root = Prim("")

    def prim(self, path: str, type: str = "") -> Prim:
        """The prim at a path, which is added if it is new."""
        *ancestors, name = path.split("/")[1:]
        parent = self._root
        for ancestor in ancestors:
            parent = parent.child(ancestor)
        return parent.child(name, type)

    def encode(self) -> bytes:
        metadata = [f'defaultPrim = "{self._default_prim}"', *_STAGE_METADATA]
        if self.sublayers:
            metadata += ["subLayers = [", *(f"{_INDENT}{asset(file)}," for file in self.sublayers), "]"]
        lines = ["#usda 1.0", f"# {NOTICE}", "(", *(_INDENT + line for line in metadata), ")"]
        for prim in self._root.children.values():
            lines += ["", *prim.lines()]
        return "\n".join([*lines, ""]).encode()
