"""Read a STEP file as a tree of solids, and as an Assembly with one component per solid."""

import codecs
from collections.abc import Hashable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ...files.access import real_path
from ...files.text import GIT_LFS_POINTER, read_bytes
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Anchor, Assembly, Placement
from ...model.errors import InputError
from ...model.findings import Finding, Omission, at, listed
from ...model.names import NamePool
from ...model.part import Part
from ...model.part_kinds import BASE_KIND
from ...model.robot import BASE_LINK, WORLD
from .densities import read_substances
from .entities import DamagedError, StepText, text_of
from .kernel import Progress, mesh_as_glb, require_kernel
from .products import Products
from .shapes import KernelShapes
from .tree import CadNode, TreeReader

MAX_STEP_MB = 256
MAX_PLACED = 20_000  # solids and subassemblies, with their copies
MAX_DEPTH = 64

_START_BYTES = 4096  # a comment may come before the first word
_FIRST_MESHING = 0.85  # its share of the progress; most files need no second
_STEP_SUFFIXES = (".step", ".stp", ".stpz", ".p21")


class CadModel(NamedTuple):
    top: CadNode
    findings: tuple[Finding, ...]
    omissions: tuple[Omission, ...]


def read_cad(path: Path, where: str = "", frame: Array = pose.IDENTITY, progress: Progress | None = None) -> CadModel:
    """`frame` is the file's frame in the robot's."""
    data = read_bytes(path, where, MAX_STEP_MB).removeprefix(codecs.BOM_UTF8)  # the kernel takes none
    place = at(where, str(path))
    _require_whole_step(data, place)
    require_kernel(path)
    try:
        return _read(StepText(data), path, place, frame, progress)
    except DamagedError as problem:
        raise InputError(f"{place} is damaged: {problem}. Export it from your CAD program again.") from None


def _require_whole_step(data: bytes, place: str) -> None:
    if data.startswith((b"PK", b"\x1f\x8b")):
        raise InputError(f"{place} is compressed. Unpack it, and name the STEP file in it.")
    if data.startswith(GIT_LFS_POINTER):
        raise InputError(f"{place} is only a Git LFS pointer. Fetch the file itself with: git lfs pull")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{place} is in UTF-16, which STEP does not allow. Save it as UTF-8.")
    if b"ISO-10303-21" not in data[:_START_BYTES]:
        raise InputError(f"{place} is not a STEP file. In your CAD program, export as STEP AP214 or AP242.")
    if b"END-ISO-10303-21" not in data:
        raise InputError(f"{place} is cut short. Copy or download it again, or export it from your CAD program again.")


def _read(step: StepText, path: Path, place: str, frame: Array, progress: Progress | None) -> CadModel:
    try:
        _refuse_other_files(step, place)
        products = Products(step)
        substances, warnings = read_substances(step, products.products)
    except DamagedError:
        raise
    except (LookupError, TypeError, ValueError, ArithmeticError):
        raise DamagedError("a part or a material in it is not stated as the standard says") from None
    _refuse_too_many(products, place)

    data = step.encode()
    glb = mesh_as_glb(data, path, _part_of(progress, 0, _FIRST_MESHING))
    no_solid = InputError(f"{place} holds no solid that can be read. Export it again, with its solids shown.")
    if not glb:
        raise no_solid
    shapes = KernelShapes(glb)
    if shapes.has_faces_mixed_up:
        without_colors = data.replace(b"STYLED_ITEM", b"UNREAD_ITEM")
        shapes.take_faces_from(mesh_as_glb(without_colors, path, _part_of(progress, _FIRST_MESHING, 1)))
    tree_reader = TreeReader(shapes, products, substances)
    top = tree_reader.read(path.stem, frame)
    if not top.children:
        raise no_solid

    if shapes.patched:
        warnings.append(f"Small faces of {listed(shapes.patched)} cannot be meshed, so their gaps are closed flat.")
    findings = [Finding("import.value_changed", "warning", path.name, f"{place}: {text}") for text in warnings]
    findings += _lost_solids(products, tree_reader.meshed, path, place)
    return CadModel(top, tuple(findings), _surfaces_left_out(products, path))


def _part_of(progress: Progress | None, start: float, end: float) -> Progress | None:
    if progress is None:
        return None
    return lambda share: progress(start + share * (end - start))


def _refuse_other_files(step: StepText, place: str) -> None:
    """The kernel would give such parts no mesh, and no error. A file may also name documents, such as drawings."""
    names = []
    for _, arguments in step.all("DOCUMENT_FILE", "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT"):
        for text in map(text_of, arguments[:2]):
            if text.lower().endswith(_STEP_SUFFIXES):
                names.append(PureWindowsPath(text).name)
    if names:
        raise InputError(
            f"{place} keeps its parts in other files: {listed(list(dict.fromkeys(names)))}. Export the assembly as "
            "one file; in SolidWorks, turn off 'Export assembly components as separate STEP files'."
        )


def _refuse_too_many(products: Products, place: str) -> None:
    count, depth = products.size()
    if count > MAX_PLACED:
        raise InputError(f"{place} places over {MAX_PLACED:,} solids and subassemblies. Export it without small parts.")
    if depth > MAX_DEPTH:
        raise InputError(f"{place} nests subassemblies over {MAX_DEPTH} deep. Export it with fewer levels.")


def _lost_solids(products: Products, meshed: set[int], path: Path, place: str) -> list[Finding]:
    names = []
    for number, product in products.products.items():
        if product.solid_count and not product.children and number not in meshed:
            names.append(products.products[product.solid_of or number].name)
    if not names:
        return []
    message = f"{place}: A solid of {listed(names)} cannot be meshed, so it is left out. Repair it in your CAD program."
    return [Finding("import.body_read", "warning", path.name, message)]


def _surfaces_left_out(products: Products, path: Path) -> tuple[Omission, ...]:
    names = [product.name for product in products.products.values() if product.surfaces_left_out]
    if not names:
        return ()
    reason = "They enclose nothing, and the part's solids are kept."
    return (Omission(path.name, f"the open surfaces of {listed(names)}", reason),)


def read_step(path: Path, where: str = "", progress: Progress | None = None) -> Assembly:
    model = read_cad(path, where, progress=progress)
    solids = [(names, node) for names, node in model.top.walk() if node.body]
    name_pool = NamePool(reserved=(BASE_LINK, WORLD))
    parts: dict[Hashable, Part] = {}
    placements = [Placement(BASE_LINK, Part("base", BASE_KIND))]
    for names, node in solids:
        assert node.body
        part = parts.setdefault(node.copy_key, Part(node.part_name, bodies=(node.body,)))
        group = "/".join(name.replace("/", "_") for name in names[:-1])
        name = name_pool.take(node.name)
        placements.append(Placement(name, part, group=group, anchor=Anchor(node.frame), grounded=len(solids) == 1))
    return Assembly(
        path.name.split(".")[0] or "robot",
        tuple(placements),
        findings=model.findings,
        omissions=model.omissions,
        inputs=frozenset({real_path(path)}),
    )
