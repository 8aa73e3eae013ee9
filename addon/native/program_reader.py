"""Read an `.assembly` program into an Assembly."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..files.access import real_path
from ..files.text import beside, read_text
from ..geometry import pose
from ..model.assembly import JOINT_KINDS, STEP_KINDS, Anchor, Assembly, Extra, Joint, Placement, Side, Socket, Step
from ..model.errors import InputError, suggest
from ..model.fields import Format, Values
from ..model.part import Body, Part
from ..model.part_kinds import ALL_KINDS, BASE_KIND, ROOT_KINDS
from ..model.robot import BASE_LINK
from ..model.stated import CHASSIS_SETTINGS, JOINT_PROPERTIES, ChassisSettings, JointProperties
from .library import Library
from .part_reader import read_body
from .program_schema import MESH_KEYS, PLAIN_JOINT_KEYS, STATEMENTS, UNNAMED, step_target_key
from .program_syntax import Reference, Statement, parse_statements

_PLACED_KINDS = (*ALL_KINDS, "Frame", "Include")
_KINDS = {kind.lower(): kind for kind in STATEMENTS}
# From a file, a name, a prefix and the place of the statement, to a design whose root has that name.
Includer = Callable[[Path, str, str, str], Assembly]


def read_program(path: Path, text: str, libraries: Iterable[Path], include: Includer) -> Assembly:
    return _Program(path, text, Library(libraries), include).assembly()


def _joined(carried: list[str]) -> str:
    if not any(carried):
        return ""
    from ..files.passthrough_xml import passthrough_elements, passthrough_text

    return passthrough_text([element for text in carried for element in passthrough_elements(text)])


def _without_weight(body: Body) -> Body:
    return replace(body, mass=None, materials=tuple(replace(m, density=None) for m in body.materials))


class _Program:
    def __init__(self, path: Path, text: str, library: Library, include: Includer) -> None:
        self.path = path
        self.library = library
        self.named: dict[str, Statement] = {}
        self.entries = [self._checked(statement) for statement in parse_statements(text, str(path))]
        for _, values in reversed(self._of("Library")):
            library.put_first(beside(path, values["path"]), values.where("path"))
        self.parts = {str(s.name): self._part(s, values) for s, values in self._of(*ALL_KINDS, "Frame")}
        self.included: dict[str, Assembly] = {}
        for statement, values in self._of("Include"):
            self._include(statement, values, include)

    def _include(self, statement: Statement, values: Values, include: Includer) -> None:
        name = str(statement.name)
        other = include(beside(self.path, values["file"]), name, values.get("prefix", f"{name}_"), values.where("file"))
        self.included[name] = other
        self.parts |= {placement.name: placement.part for placement in other.placements}
        brought: list[Placement | Joint] = [*other.placements[1:], *other.joints]
        for each in brought:
            if each.name in self.named:
                used = self.named[each.name].where
                raise values.fail(
                    "prefix", f"This brings in '{each.name}', which is already used at {used}. Change the prefix."
                )
            self.named[each.name] = Statement(each.kind, each.name, (*statement.groups, name), statement.arguments)

    def assembly(self) -> Assembly:
        placements = [self._placement(*entry) for entry in self._of(*_PLACED_KINDS)]
        others = self.included.values()
        placements += [placement for other in others for placement in other.placements[1:]]
        if not placements:
            raise InputError(
                f'{self.path}: The program places nothing. Add a line such as Component a(mesh = "a.stl").'
            )
        roots = [placement for placement in placements if placement.kind in ROOT_KINDS]
        if len(roots) > 1:
            raise InputError(
                f"{roots[1].where}: '{roots[1].name}' is a second chassis or Base, after '{roots[0].name}'. "
                "A program holds one robot; remove one."
            )
        extras: dict[str, Extra] = {}
        for _, values in self._of("Extra"):
            for kind, name in values.items():
                if kind in extras:
                    raise values.fail(kind, f"There is already an Extra {kind} file. Merge the two.")
                path = beside(self.path, name)
                extras[kind] = Extra(real_path(path), read_text(path, values.where(kind)))
        carried = [extras["carried"].text] if "carried" in extras else []
        inputs = {real_path(self.path), *(extra.path for extra in extras.values()), *self.library.meshes.read_paths}
        spare_name = BASE_LINK if BASE_LINK not in self.named else "the base"
        root = roots[0] if roots else Placement(spare_name, Part("base", BASE_KIND))
        return Assembly(
            self.path.stem,
            (root, *(placement for placement in placements if placement is not root)),
            (
                *(joint for other in others for joint in other.joints),
                *(self._joint(*entry) for entry in self._of(*JOINT_KINDS)),
            ),
            tuple(self._step(*entry) for entry in self._of(*STEP_KINDS)),
            tuple(finding for other in others for finding in other.findings),
            tuple(omission for other in others for omission in other.omissions),
            {kind: extra for kind, extra in extras.items() if kind != "carried"},
            frozenset(inputs.union(*(other.inputs for other in others))),
            _joined([*carried, *(other.passthrough_xml for other in others)]),
        )

    def _of(self, *kinds: str) -> list[tuple[Statement, Values]]:
        return [entry for entry in self.entries if entry[0].kind in kinds]

    def _checked(self, statement: Statement) -> tuple[Statement, Values]:
        fail, name = statement.arguments.fail, statement.name
        kind = _KINDS.get(statement.kind.lower())
        if kind is None:
            raise fail(f"There is no statement '{statement.kind}'.{suggest(statement.kind, STATEMENTS)}")
        if kind == "Format" and "version" in statement.arguments.value:  # before any key that a newer one adds
            Format().read(statement.arguments.value["version"], "version")
        if kind in UNNAMED and name:
            raise fail(f"{kind} takes no name. Remove '{name}'.")
        if kind not in UNNAMED and not name:
            raise fail(f"This {kind} needs a name: {kind} my_name(...).")
        if name in self.named:
            raise fail(f"The name '{name}' is already used at {self.named[name].where}. Rename one.")
        statement = replace(statement, kind=kind)
        if name:
            self.named[name] = statement
        return statement, STATEMENTS[kind].read(statement.arguments, kind)

    def _part(self, statement: Statement, values: Values) -> Part:
        kind, name = statement.kind, str(statement.name)
        if values.one_of("ref", "mesh") != "mesh":
            for key in MESH_KEYS.keys() & values.keys():
                raise values.fail(key, f"'{key}' goes with 'mesh'. Remove it, or state it in the part file.")
        if "ref" in values:
            part = self.library.part(values["ref"], values.where("ref"))
            if part.kind != kind and (kind, part.kind) != (BASE_KIND, "Component"):
                raise values.fail("ref", f"'{part.ref}' is a {part.kind}, not a {kind}. Write {part.kind} {name}(...).")
            part = part if part.kind == kind else replace(part, kind=kind)
        elif "mesh" in values:
            entry = Values(values.node)
            entry.nodes = values.nodes
            entry.update({key: values[key] for key in MESH_KEYS if key in values})
            body = read_body(entry, self.path, self.library.meshes, name)
            part = Part(Path(body.name).stem, kind, (body,))
        else:
            part = Part(name, "Component" if kind == "Frame" else kind)
        stated = {key: values[key] for key in ("mass", "density", "com", "inertia") if key in values}
        if "density" in stated:
            stated.setdefault("mass", None)
            stated["bodies"] = tuple(_without_weight(body) for body in part.bodies)
        if "mass" in stated and part.inertia and "inertia" not in stated:
            if not (stated["mass"] and part.mass):
                raise values.fail("density", f"'{part.ref}' states its inertia. Give '{name}' a mass instead.")
            stated["inertia"] = tuple(moment * stated["mass"] / part.mass for moment in part.inertia)
        return replace(part, **stated) if stated else part

    def _name(self, values: Values, key: str, kinds: Iterable[str] = _PLACED_KINDS, whole: bool = True) -> Any:
        """The name that a reference resolves to, or None if the key is absent."""
        reference: Reference | None = values.get(key)
        if reference is None:
            return None
        target = self.named.get(reference.name)
        if target is None:
            hint = suggest(reference.name, (name for name, s in self.named.items() if s.kind in kinds))
            raise values.fail(key, f"Nothing is named '{reference.name}'.{hint}")
        if reference.groups and target.groups[-len(reference.groups) :] != reference.groups:
            right = replace(reference, groups=target.groups)
            raise values.fail(key, f"'{reference.name}' is not in that group. Did you mean '{right}'?")
        if target.kind not in kinds:
            wanted = "a part" if "Component" in kinds else "a joint"
            raise values.fail(key, f"'{key}' must name {wanted}, but '{reference.name}' is a {target.kind}.")
        if whole and reference.connector:
            raise values.fail(key, f"'{key}' takes no connector. Write @{reference.name}.")
        return reference.name

    def _side(self, values: Values, key: str) -> Side:
        name, connector = self._name(values, key, whole=False), values[key].connector
        own = [values.get(f"{key}_{word}") for word in ("pos", "rpy")]
        if any(own) and connector:
            raise values.fail(key, f"A connector already gives side {key} its frame. Remove {key}_pos and {key}_rpy.")
        if connector is None:
            return Side(name, pose.from_xyz_rpy(*(vector or pose.ORIGIN for vector in own)) if any(own) else None)
        connectors = self.parts[name].connectors
        if connector not in connectors:
            raise values.fail(key, f"'{name}' has no connector '{connector}'.{suggest(connector, connectors)}")
        return Side(name, connectors[connector].frame, connector)

    def _anchor(self, values: Values) -> Anchor | None:
        if not values.keys() & {"pos", "rpy", "relative_to"}:
            return None
        frame = pose.from_xyz_rpy(values.get("pos", pose.ORIGIN), values.get("rpy", pose.ORIGIN))
        return Anchor(frame, self._name(values, "relative_to"))

    def _placement(self, statement: Statement, values: Values) -> Placement:
        name = str(statement.name)
        for key in ("pos", "rpy", "relative_to"):
            values.one_of("glue", "on", key)
        glue = values.get("glue")
        if "on" in values:
            host = self._side(values, "on")
            if host.connector is None:
                example = next(iter(self.parts[host.part].connectors), "connector")
                raise values.fail("on", f"'on' must name a connector, such as @{host.part}.{example}.")
            glue = Socket(host.part, host.connector)
        if "roll" in values and glue is None:
            raise values.fail("roll", "'roll' goes with 'glue' or 'on'. Use 'rpy' to turn this part.")
        brought = self.included[name].root if name in self.included else Placement(name, self.parts[name])
        return Placement(
            name,
            self.parts[name],
            statement.where,
            "/".join(statement.groups),
            glue,
            values.get("roll", 0.0),
            self._anchor(values),
            is_frame=statement.kind == "Frame",
            settings=ChassisSettings(**values.among(CHASSIS_SETTINGS)),
            link_name=values.get("link_name", brought.link_name),
            collision=values.get("collision", brought.collision),
            **{key: values[key] for key in ("grounded", "joint_name", "floating") if key in values},
            **{key: self._name(values, key) for key in ("parent", "command", "supply", "steering_motor")},
        )

    def _joint(self, statement: Statement, values: Values) -> Joint:
        a, b, anchor = self._side(values, "a"), self._side(values, "b"), self._anchor(values)
        if anchor and (a.frame is not None or b.frame is not None):
            raise values.fail("pos", "A side already gives this joint its frame. Remove pos, rpy and relative_to.")
        for key in values.keys() & {"flip", "roll"}:
            if a.frame is None or b.frame is None:
                raise values.fail(key, f"'{key}' needs a connector on each side. Use 'rpy' to turn this joint.")
        for key in values.among(JOINT_PROPERTIES):
            if JOINT_PROPERTIES[key].needs_leader and "follows" not in values:
                raise values.fail(key, f"'{key}' goes with 'follows'. Name the joint that leads.")
        count = len(JOINT_KINDS[statement.kind])
        return Joint(
            str(statement.name),
            statement.kind,
            a,
            b,
            values.get("value", (0.0,) * count),
            values.get("limits", (None,) * count),
            statement.where,
            "/".join(statement.groups),
            anchor,
            motor=self._name(values, "motor"),
            follows=self._name(values, "follows", JOINT_KINDS),
            properties=JointProperties(**values.among(JOINT_PROPERTIES)),
            **values.among(PLAIN_JOINT_KEYS),
        )

    def _step(self, statement: Statement, values: Values) -> Step:
        key = step_target_key(statement.kind)
        target = self._name(values, key, (*_PLACED_KINDS, *JOINT_KINDS)) if key else None
        numbers = {name: values[name] for name in STEP_KINDS[statement.kind]}
        return Step(statement.kind, numbers, target, statement.where)
