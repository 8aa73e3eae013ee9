"""The `assembly` target: a design as a program, with the parts that the shipped library lacks beside it."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from ..compiler.design import Design
from ..compiler.layout import is_snapped
from ..files.markup import rpy, text, xyz
from ..files.output import Output
from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Glue, Joint, Placement, Side
from ..model.declaring import stated_values
from ..model.format import FORMAT
from ..model.names import NamePool, legal_file_name, legal_name
from ..model.part import Part
from ..model.part_kinds import BASE_KIND
from ..model.robot import BASE_LINK
from .library import Library
from .likeness import is_like
from .part_writer import add_part_file
from .program_schema import PLAIN_JOINT_KEYS, step_target_key

_WEIGHT_KEYS = ("mass", "density", "com", "inertia")


class _Bare(str):
    """Text that is written without quotes."""


def render(design: Design, stem: str) -> Output:
    writer = _ProgramWriter(design, f"{legal_file_name(stem)}_parts")
    lines = list(writer.lines())
    head = [_statement("Format", None, {"version": FORMAT})]
    if writer.output.files:
        head.append(_statement("Library", None, {"path": writer.folder}))
    extras = design.assembly.extras
    copies = {kind: f"{legal_file_name(stem)}_extras/{kind}{extra.path.suffix}" for kind, extra in extras.items()}
    for kind, path in copies.items():
        writer.output.add(path, extras[kind].text.encode())
    if design.robot.passthrough:
        copies["carried"] = f"{legal_file_name(stem)}_extras/carried.urdf"
        writer.output.add(copies["carried"], design.robot.passthrough.xml.encode())
    head += [_statement("Extra", None, copies)] if copies else []
    writer.output.add(f"{stem}.assembly", "\n".join([*head, "", *lines, ""]).encode())
    return writer.output


class _ProgramWriter:
    def __init__(self, design: Design, folder: str) -> None:
        self.design, self.layout, self.folder = design, design.layout, folder
        self.output = Output()
        self.shipped = Library()
        self.refs = NamePool(self.shipped.files, for_files=True)
        self.written: list[tuple[Part, str]] = []
        # The names that the export gives, so that the program exports the same ones.
        self.names = dict(design.names.links)
        root = design.assembly.root.name
        if design.names.is_free(root):
            self.names[root] = root
        joints = set(design.names.joints.values())
        pool = NamePool([*joints, *self.names.values()])
        self.names |= {key: pool.take(f"{name}_link") for key, name in self.names.items() if name in joints}

    def lines(self) -> Iterator[str]:
        assembly = self.design.assembly
        named = {side.part for joint in self.layout.joints for side in (joint.a, joint.b)}
        named |= {p.parent for p in assembly.placements if p.parent}
        root = assembly.root
        bare_root = root.kind == BASE_KIND and not (
            root.part.bodies or root.part.connectors or root.name in named or root.link_name or root.floating
        )
        entries = [(p.group, self._placement(p)) for p in assembly.placements[bare_root:]]
        entries += [(joint.group, self._joint(joint)) for joint in self.layout.joints]
        opened: list[str] = []
        for group, statement in [*entries, ("", "")]:
            wanted = [legal_name(name) for name in group.split("/") if name]
            while opened != wanted[: len(opened)]:
                opened.pop()
                yield "  " * len(opened) + "}"
            for name in wanted[len(opened) :]:
                yield "  " * len(opened) + name + " {"
                opened.append(name)
            if statement or assembly.task:
                yield "  " * len(opened) + statement
        for step in assembly.task:
            key, target = (
                step_target_key(step.kind),
                self.design.names.joints.get(step.name) or self.names.get(step.name),
            )
            yield _statement(step.kind, None, {**({key: _Bare(f"@{target}")} if key else {}), **step.numbers})

    def _to(self, name: str | None, connector: str | None = None) -> _Bare | None:
        return None if name is None else _Bare(f"@{self.names[name]}" + (f".{connector}" if connector else ""))

    def _part(self, placement: Placement) -> dict[str, Any]:
        part = placement.part
        weight = {key: getattr(part, key) for key in _WEIGHT_KEYS}
        if part.kind in ("Component", BASE_KIND) and not (
            part.bodies or part.connectors or (part.verbatim and part.mass)
        ):
            return weight
        if part.ref in self.shipped.files and is_like(part, stock := self.shipped.part(part.ref)):
            changed = {key: value for key, value in weight.items() if value != getattr(stock, key)}
            # A statement can restate a mass or a centre; anything else needs a file.
            if not stock.inertia and "density" not in changed and None not in changed.values():
                return {"ref": part.ref, **changed}
        for other, ref in self.written:
            if other is part or (other.ref == part.ref and _weighs_like(other, part) and is_like(other, part)):
                return {"ref": ref}
        ref = self.refs.take(part.ref)
        self.written.append((part, ref))
        add_part_file(part, ref, f"{self.folder}/", self.output)
        return {"ref": ref}

    def _placement(self, placement: Placement) -> str:
        name, glue = placement.name, placement.glue
        is_frame = placement.is_frame and not (
            placement.part.connectors or placement.part.bodies or placement.part.mass
        )
        keys = {} if is_frame else self._part(placement)
        edge = self.layout.edges.get(name)
        if isinstance(glue, Glue):
            keys["glue"] = (*glue.position, *glue.direction)
        elif glue:
            keys["on"] = self._to(glue.part, glue.connector)
        elif edge and not (edge.joint and self._by_sides(edge.joint)):
            keys |= _frame(self.layout.zero[name])
        keys["roll"] = placement.roll if glue and placement.roll else None
        if edge and not edge.joint and name not in self.layout.seats and not placement.grounded:
            keys["parent"] = self._to(placement.parent)
        keys |= {"grounded": placement.grounded or None, "collision": None if is_frame else placement.collision}
        keys |= {key: self._to(getattr(placement, key)) for key in ("command", "supply", "steering_motor")}
        keys |= {
            "joint_name": placement.joint_name and self.design.names.wheel_joints[name],
            **stated_values(placement.settings),
        }
        link = self.design.names.links[name]
        usual = BASE_LINK if edge is None else self.names[name]
        keys |= {"link_name": link if link != usual or (edge is None and placement.link_name) else None}
        keys |= {"floating": placement.floating or None}
        return _statement("Frame" if is_frame else placement.kind, self.names[name], keys)

    def _by_sides(self, joint: Joint) -> bool:
        """Whether to state the frame on each side: it is on connectors, or the sides are apart at zero."""
        if joint.a.connector and joint.b.connector:
            return True
        a, b = (
            self.layout.zero[s.part] @ f
            for s, f in zip((joint.a, joint.b), self.layout.frames[joint.name], strict=True)
        )
        return is_snapped(joint) and max(pose.gap(a, b)) > 1e-7

    def _joint(self, joint: Joint) -> str:
        defaults = {each.name: each.default for each in fields(Joint)}
        plain = {key: getattr(joint, key) for key in PLAIN_JOINT_KEYS if getattr(joint, key) != defaults[key]}
        keys: dict[str, Any] = {}
        if self._by_sides(joint):
            keys |= self._side("a", joint.a) | self._side("b", joint.b)
        else:
            frame = self.layout.zero[joint.a.part] @ self.layout.frames[joint.name][0]
            keys |= {"a": self._to(joint.a.part), "b": self._to(joint.b.part), **_frame(frame)}
            plain = {key: value for key, value in plain.items() if key not in ("flip", "roll")}
        for key, items in (("limits", joint.limits), ("value", joint.values)):
            keys[key] = (items if len(items) > 1 else items[0]) if any(items) else None
        keys |= {
            "motor": self._to(joint.motor),
            "follows": joint.follows and _Bare(f"@{self.design.names.joints[joint.follows]}"),
        }
        return _statement(
            joint.kind, self.design.names.joints[joint.name], keys | plain | stated_values(joint.properties)
        )

    def _side(self, key: str, side: Side) -> dict[str, Any]:
        if side.connector or side.frame is None:
            return {key: self._to(side.part, side.connector)}
        return {key: self._to(side.part), f"{key}_pos": xyz(side.frame), f"{key}_rpy": rpy(side.frame)}


def _weighs_like(a: Part, b: Part) -> bool:
    return all(getattr(a, key) == getattr(b, key) for key in _WEIGHT_KEYS)


def _frame(frame: Array) -> dict[str, Any]:
    return {key: vector for key, vector in (("pos", xyz(frame)), ("rpy", rpy(frame))) if any(vector)}


def _value(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"({', '.join(_value(item) for item in value)})"
    if value is None:
        return "none"
    return f'"{value}"' if isinstance(value, str) and not isinstance(value, _Bare) else text(value)


def _statement(kind: str, name: str | None, keys: dict[str, Any]) -> str:
    arguments = ", ".join(f"{key} = {_value(value)}" for key, value in keys.items() if value is not None)
    return f"{kind} {name}({arguments})" if name else f"{kind}({arguments})"
