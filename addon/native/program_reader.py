"""Read an `.assembly` program into an Assembly."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..files.access import real_path
from ..files.text import beside, read_text
from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import (
    JOINT_KINDS,
    STEP_KINDS,
    Anchor,
    Assembly,
    Extra,
    FoundJoint,
    Glue,
    Joint,
    Placement,
    Side,
    Socket,
    Step,
)
from ..model.errors import InputError, suggest
from ..model.fields import Values
from ..model.findings import Finding, Omission
from ..model.goals import Goals
from ..model.part import Part
from ..model.part_kinds import BASE_KIND, ROOT_KINDS
from ..model.robot import BASE_LINK
from ..model.stated import CHASSIS_SETTINGS, JOINT_PROPERTIES, ChassisSettings, JointProperties
from .library import Library
from .program_parts import stated_part
from .program_planning import read_arms, read_saved_poses
from .program_schema import (
    ANCHOR_KEYS,
    PASSTHROUGH_KEY,
    PASSTHROUGH_MJCF_KEY,
    PLACEMENT_REFERENCE_KEYS,
    PLAIN_JOINT_KEYS,
    PLAIN_PLACEMENT_KEYS,
    WORLD_KINDS,
    step_target_key,
)
from .program_statements import (
    A_JOINT,
    A_PART_OR_JOINT,
    PART_STATEMENTS,
    PLACING_STATEMENTS,
    CheckedStatement,
    Statements,
)
from .program_world import read_world_object
from .sunken_servos import with_sunken_servos_kept

# Reads the design of an Include. It takes the file, the name for its root, the prefix for its other names,
# and the place of the statement.
Includer = Callable[[Path, str, str, str], Assembly]


def read_program(
    path: Path, text: str, libraries: Iterable[Path], include: Includer, finds_joints: bool = False
) -> Assembly:
    """`path` names the robot, and the paths in the program are relative to it.

    With `finds_joints`, a step may name a joint that is yet to be found, and the caller checks that name.
    """
    library = Library(libraries)
    statements = Statements(text, str(path))
    assembly = _ProgramReader(path, statements, library).read(include, finds_joints)
    if any(statement.values["version"] == 1 for statement in statements.of_kinds({"Format"})):
        return with_sunken_servos_kept(assembly)
    return assembly


class _ProgramReader:
    def __init__(self, path: Path, statements: Statements, library: Library) -> None:
        self._path = path
        self._statements = statements
        self._library = library
        self._parts: dict[str, Part] = {}  # by the placement's name
        self._included: dict[str, Assembly] = {}  # by the Include's name

    def read(self, include: Includer, finds_joints: bool) -> Assembly:
        # Every part is loaded first, since a statement may name the connector of a part that comes later.
        self._add_libraries()
        self._load_parts()
        self._load_includes(include)

        placements = self._root_first(self._placements())
        world_objects = [
            read_world_object(statement, self._path, self._library)
            for statement in self._statements.of_kinds(WORLD_KINDS)
        ]
        extras = self._extras()
        inputs = {real_path(self._path), *self._library.meshes.read_paths}
        inputs.update(extra.path for extra in extras.values())
        passthrough_texts = []
        if PASSTHROUGH_KEY in extras:
            passthrough_texts.append(extras.pop(PASSTHROUGH_KEY).text)
        mjcf_texts = []
        if PASSTHROUGH_MJCF_KEY in extras:
            mjcf_texts.append(extras.pop(PASSTHROUGH_MJCF_KEY).text)

        joints: list[Joint] = []
        findings: list[Finding] = []
        omissions: list[Omission] = []
        found_joints: list[FoundJoint] = []
        arms = read_arms(self._statements)
        saved_poses = read_saved_poses(self._statements)
        states_arms = bool(arms)  # they replace those of the included designs too
        for included in self._included.values():
            arms += () if states_arms else included.arms
            saved_poses += included.saved_poses
            joints += included.joints
            findings += included.findings
            omissions += included.omissions
            found_joints += included.found_joints or ()
            inputs.update(included.inputs)
            passthrough_texts.append(included.passthrough_xml)
            mjcf_texts.append(included.passthrough_mjcf)
        for statement in self._statements.of_kinds(JOINT_KINDS):
            joints.append(self._joint(statement))
        task = [self._step(statement, finds_joints) for statement in self._statements.of_kinds(STEP_KINDS)]

        return Assembly(
            name=self._path.stem,
            placements=tuple(placements),
            joints=tuple(joints),
            task=tuple(task),
            findings=tuple(findings),
            omissions=tuple(omissions),
            found_joints=tuple(found_joints) if finds_joints else None,
            extras=extras,
            inputs=frozenset(inputs),
            passthrough_xml=_merged_xml(passthrough_texts),
            passthrough_mjcf=_merged_mjcf(mjcf_texts),
            world_objects=tuple(world_objects),
            goals=self._goals(),
            arms=tuple(arms),
            saved_poses=tuple(saved_poses),
            libraries=tuple(beside(self._path, each.values["path"]) for each in self._statements.of_kinds({"Library"})),
        )

    # The files that the program names

    def _add_libraries(self) -> None:
        # Backwards, so that the one that is named first is searched first.
        for statement in reversed(self._statements.of_kinds({"Library"})):
            values = statement.values
            self._library.put_first(beside(self._path, values["path"]), values.where("path"))

    def _load_parts(self) -> None:
        for statement in self._statements.of_kinds(PART_STATEMENTS):
            self._parts[statement.name] = stated_part(statement, self._path, self._library)

    def _load_includes(self, include: Includer) -> None:
        for statement in self._statements.of_kinds({"Include"}):
            values = statement.values
            prefix = values.get("prefix", f"{statement.name}_")
            included = include(beside(self._path, values["file"]), statement.name, prefix, values.where("file"))
            self._included[statement.name] = included
            self._statements.add_included_names(statement, included)
            for placement in included.placements:
                self._parts[placement.name] = placement.part

    def _extras(self) -> dict[str, Extra]:
        extras: dict[str, Extra] = {}
        for statement in self._statements.of_kinds({"Extra"}):
            values = statement.values
            for kind, file in values.items():
                if kind in extras:
                    raise values.fail(kind, f"There is already an Extra {kind} file. Merge the two.")
                path = beside(self._path, file)
                extras[kind] = Extra(real_path(path), read_text(path, values.where(kind)))
        return extras

    # Placements

    def _placements(self) -> list[Placement]:
        placements = [self._placement(statement) for statement in self._statements.of_kinds(PLACING_STATEMENTS)]
        for included in self._included.values():
            placements += included.placements[1:]  # the Include statement has placed its root
        if not placements:
            raise InputError(
                f'{self._path}: The program places nothing. Add a line such as Component a(mesh = "a.stl").'
            )
        return placements

    def _root_first(self, placements: list[Placement]) -> list[Placement]:
        """A program that has neither a chassis nor a Base gets an empty Base."""
        roots = []
        others = []
        for placement in placements:
            if placement.kind in ROOT_KINDS:
                roots.append(placement)
            else:
                others.append(placement)
        if len(roots) > 1:
            raise InputError(
                f"{roots[1].where}: '{roots[1].name}' is a second chassis or Base, after '{roots[0].name}'. "
                "A program holds one robot; remove one."
            )
        if not roots:
            # No statement can take a name with a space in it.
            name = "the base" if self._statements.has_name(BASE_LINK) else BASE_LINK
            roots.append(Placement(name, Part("base", BASE_KIND)))
        return roots + others

    def _placement(self, statement: CheckedStatement) -> Placement:
        values = statement.values
        glue = self._glue(values)
        anchor = self._anchor(values)
        parent = self._statements.resolve(values, "parent")
        kind_specific = values.among(PLAIN_PLACEMENT_KEYS)
        for key in PLACEMENT_REFERENCE_KEYS:
            kind_specific[key] = self._statements.resolve(values, key)

        link_name = None
        collision = None
        if statement.name in self._included:
            included_root = self._included[statement.name].root
            link_name = included_root.link_name
            collision = included_root.collision

        return Placement(
            name=statement.name,
            part=self._parts[statement.name],
            where=statement.where,
            group="/".join(statement.groups),
            glue=glue,
            roll=values.get("roll", 0.0),
            anchor=anchor,
            parent=parent,
            grounded=values.get("grounded", False),
            is_frame=statement.kind == "Frame",
            collision=values.get("collision", collision),
            settings=ChassisSettings(**values.among(CHASSIS_SETTINGS)),
            link_name=values.get("link_name", link_name),
            **kind_specific,
        )

    def _glue(self, values: Values) -> Glue | Socket | None:
        if "glue" not in values and "on" not in values:
            if "roll" in values:
                raise values.fail("roll", "'roll' goes with 'glue' or 'on'. Use 'rpy' to turn this part.")
            return None
        for key in ANCHOR_KEYS:
            values.one_of("glue", "on", key)
        if "glue" in values:
            return values["glue"]

        host = self._statements.checked_reference(values, "on")
        if host.connector is None:
            example = next(iter(self._parts[host.name].connectors), "connector")
            raise values.fail("on", f"'on' must name a connector, such as @{host.name}.{example}.")
        self._require_connector(values, "on")
        return Socket(host.name, host.connector)

    def _anchor(self, values: Values) -> Anchor | None:
        if values.keys().isdisjoint(ANCHOR_KEYS):
            return None
        return Anchor(_stated_pose(values, "pos", "rpy"), self._statements.resolve(values, "relative_to"))

    def _require_connector(self, values: Values, key: str) -> None:
        reference = values[key]
        connectors = self._parts[reference.name].connectors
        if reference.connector not in connectors:
            hint = suggest(reference.connector, connectors)
            raise values.fail(key, f"'{reference.name}' has no connector '{reference.connector}'.{hint}")

    # Joints and the task

    def _joint(self, statement: CheckedStatement) -> Joint:
        values = statement.values
        side_a = self._side(values, "a")
        side_b = self._side(values, "b")
        anchor = self._anchor(values)
        _check_joint_frame(values, side_a, side_b, anchor)
        properties = _joint_properties(values)
        motion_count = len(JOINT_KINDS[statement.kind])
        return Joint(
            name=statement.name,
            kind=statement.kind,
            a=side_a,
            b=side_b,
            values=values.get("value", (0.0,) * motion_count),
            limits=values.get("limits", (None,) * motion_count),
            where=statement.where,
            group="/".join(statement.groups),
            anchor=anchor,
            motor=self._statements.resolve(values, "motor"),
            follows=self._statements.resolve(values, "follows", A_JOINT),
            properties=properties,
            **values.among(PLAIN_JOINT_KEYS),
        )

    def _side(self, values: Values, key: str) -> Side:
        """A side takes its frame from a connector, or from its own pos and rpy, or has none."""
        reference = self._statements.checked_reference(values, key)
        pos_key = f"{key}_pos"
        rpy_key = f"{key}_rpy"
        if pos_key in values or rpy_key in values:
            if reference.connector:
                message = f"A connector already gives side {key} its frame. Remove {pos_key} and {rpy_key}."
                raise values.fail(key, message)
            return Side(reference.name, _stated_pose(values, pos_key, rpy_key))
        if reference.connector is None:
            return Side(reference.name)
        self._require_connector(values, key)
        connector = self._parts[reference.name].connectors[reference.connector]
        return Side(reference.name, connector.frame, reference.connector)

    def _step(self, statement: CheckedStatement, finds_joints: bool) -> Step:
        target = None
        target_key = step_target_key(statement.kind)
        if target_key:
            reference = statement.values[target_key]
            is_bare = not reference.groups and not reference.connector
            if finds_joints and is_bare and not self._statements.has_name(reference.name):
                target = reference.name
            else:
                target = self._statements.resolve(statement.values, target_key, A_PART_OR_JOINT)
        numbers = statement.values.among(STEP_KINDS[statement.kind])
        return Step(statement.kind, numbers, target, statement.where)

    def _goals(self) -> Goals:
        stated: dict[str, float] = {}
        for statement in self._statements.of_kinds({"Goals"}):
            for goal in statement.values:
                if goal in stated:
                    raise statement.values.fail(goal, f"There is already a goal for the {goal}. Keep one.")
            stated |= statement.values
        return Goals(**stated)


def _stated_pose(values: Values, pos_key: str, rpy_key: str) -> Array:
    return pose.from_xyz_rpy(values.get(pos_key, pose.ORIGIN), values.get(rpy_key, pose.ORIGIN))


def _check_joint_frame(values: Values, side_a: Side, side_b: Side, anchor: Anchor | None) -> None:
    a_has_frame = side_a.frame is not None
    b_has_frame = side_b.frame is not None
    if anchor and (a_has_frame or b_has_frame):
        raise values.fail("pos", "A side already gives this joint its frame. Remove pos, rpy and relative_to.")
    for key in ("flip", "roll"):
        if key in values and not (a_has_frame and b_has_frame):
            raise values.fail(key, f"'{key}' needs a connector on each side. Use 'rpy' to turn this joint.")


def _joint_properties(values: Values) -> JointProperties:
    stated = values.among(JOINT_PROPERTIES)
    for key in stated:
        if JOINT_PROPERTIES[key].needs_leader and "follows" not in values:
            raise values.fail(key, f"'{key}' goes with 'follows'. Name the joint that leads.")
    return JointProperties(**stated)


def _merged_xml(passthrough_texts: list[str]) -> str:
    """One text with the elements of all."""
    if not any(passthrough_texts):
        return ""
    # Most programs have none, and are spared loading lxml.
    from ..files.passthrough_xml import passthrough_elements, passthrough_text

    elements = []
    for text in passthrough_texts:
        elements += passthrough_elements(text)
    return passthrough_text(elements)


def _merged_mjcf(texts: list[str]) -> str:
    if not any(texts):
        return ""
    from ..files.passthrough_mjcf import merged

    return merged(texts)
