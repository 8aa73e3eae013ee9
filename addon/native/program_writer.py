"""The `assembly` target: a design as a program, with the parts that the shipped library lacks beside it."""

from collections import defaultdict
from dataclasses import fields, replace
from typing import Any

from ..compiler.design import Design
from ..compiler.layout import is_snapped
from ..files import passthrough_mjcf
from ..files.markup import rpy, xyz
from ..files.meshes.loading import MeshLoader
from ..files.output import FileNames, Output
from ..geometry import pose
from ..model.assembly import Glue, Joint, Placement, Side, Step
from ..model.declaring import stated_values
from ..model.errors import InputError
from ..model.format import FORMAT
from ..model.names import NamePool
from ..model.part import Part, Template
from ..model.part_kinds import BASE_KIND
from ..model.robot import BASE_LINK
from .library import Library
from .likeness import as_of_copy, have_equal, is_like
from .part_reader import build_part
from .part_writer import add_part_file, pose_keys
from .program_planning import arm_text, saved_pose_text
from .program_schema import (
    KINDS_WITHOUT_REF,
    MASS_KEYS,
    PART_KEYS,
    PASSTHROUGH_KEY,
    PASSTHROUGH_MJCF_KEY,
    PLACEMENT_REFERENCE_KEYS,
    PLAIN_JOINT_KEYS,
    SPEC_KEYS,
    step_target_key,
)
from .program_syntax import Reference
from .program_text import Arguments, GroupedLine, in_groups, statement_text
from .program_world import world_object_text
from .sunken_servos import with_sunken_servos_kept
from .template_files import files_of_copy, is_portable

_SAME_FRAME_WITHIN = 1e-7  # metres and radians
_JOINT_DEFAULTS = {field.name: field.default for field in fields(Joint)}


def render(design: Design, names: FileNames) -> Output:
    output = Output()
    parts_folder = f"{names.asset_stem}_parts"
    body = _ProgramWriter(design, _PartFiles(output, parts_folder)).lines()

    head = [statement_text("Format", None, {"version": FORMAT})]
    if output.files:
        head.append(statement_text("Library", None, {"path": parts_folder}))
    extra_paths = _add_extra_files(design, f"{names.asset_stem}_extras", output)
    if extra_paths:
        head.append(statement_text("Extra", None, extra_paths))

    output.add(names.description, "\n".join([*head, "", *body, ""]).encode())
    return output


def _add_extra_files(design: Design, folder: str, output: Output) -> dict[str, str]:
    """Copy the user's extra files and the passthrough XML. Return their paths, by their keys in Extra."""
    paths = {}
    for kind, extra in design.assembly.extras.items():
        paths[kind] = f"{folder}/{kind}{extra.path.suffix}"
        output.add_asset(paths[kind], extra.text.encode())
    if design.robot.passthrough:
        paths[PASSTHROUGH_KEY] = f"{folder}/{PASSTHROUGH_KEY}.urdf"
        output.add_asset(paths[PASSTHROUGH_KEY], design.robot.passthrough.xml.encode())
    if design.assembly.passthrough_mjcf:
        xml = passthrough_mjcf.renamed(design.assembly.passthrough_mjcf, _placement_names(design), design.names.joints)
        paths[PASSTHROUGH_MJCF_KEY] = f"{folder}/{PASSTHROUGH_MJCF_KEY}.xml"
        output.add_asset(paths[PASSTHROUGH_MJCF_KEY], xml.encode())
    return paths


class _PartFiles:
    """Decides how a statement gives its part, and writes a part file where it needs one."""

    def __init__(self, output: Output, folder: str) -> None:
        self._output = output
        self._folder = folder
        self._shipped = Library()
        self._refs = NamePool(self._shipped.files, for_files=True)  # a file must not hide a shipped part
        self._written: dict[str, Part] = {}  # by the ref of its file
        self._templates: dict[tuple[str, ...], str] = {}  # the ref of each one's file, by its own ref, text and path
        self._loaders: dict[str, MeshLoader] = defaultdict(MeshLoader)  # by the path of a template

    def arguments_for(self, part: Part) -> Arguments:
        if _needs_no_ref(part):
            return {key: getattr(part, key) for key in PART_KEYS} | part.spec.to_data()
        if part.template:
            return self._from_template(part, part.template) or self._at_its_size(part)
        return self._as_shipped_part(part) or {"ref": self._file_ref(part)}

    def _as_shipped_part(self, part: Part) -> Arguments | None:
        """The ref of the shipped part that it is, and what differs; None if a statement cannot say that."""
        if part.ref not in self._shipped.files:
            return None
        changes = _restated(part, as_of_copy(self._shipped.part(part.ref), part))
        if changes is None:
            return None
        return {"ref": part.ref, **changes}

    def _from_template(self, part: Part, template: Template) -> Arguments | None:
        """The ref of its own part file, and its parameters; None if a copy of that file would not give it."""
        try:
            built = build_part(part.ref, template, self._loaders[template.path])
        except InputError:  # a scene may hold the file of a newer release, whose shapes can be written all the same
            return None
        if part.kind == BASE_KIND and built.kind == "Component":
            built = replace(built, kind=BASE_KIND)
        changes = _restated(part, built)
        if changes is None:
            return None
        ref = self._template_ref(part.ref, template)
        return {"ref": ref, **template.stated, **changes} if ref else None

    def _at_its_size(self, part: Part) -> Arguments:
        reason = (
            "It is saved at its present size. It was edited, or its part file names a file that has changed, "
            "is missing, or has an absolute path."
        )
        if all(omission.subject != part.ref for omission in self._output.omissions):
            self._output.omit(part.ref, "its parameters", reason)
        return {"ref": self._file_ref(part)}

    def _template_ref(self, ref: str, template: Template) -> str | None:
        if ref in self._shipped.files:
            shipped = self._shipped.part(ref).template
            if shipped and (shipped.text, shipped.path) == (template.text, template.path):
                return ref
        key = (ref, template.text, template.path)
        if key not in self._templates:
            meshes = self._loaders[template.path]
            if not is_portable(template, meshes):
                return None
            self._templates[key] = self._refs.take(ref)
            for path, content in files_of_copy(self._templates[key], template, meshes).items():
                self._output.add_asset(f"{self._folder}/{path}", content)
        return self._templates[key]

    def _file_ref(self, part: Part) -> str:
        for ref, written in self._written.items():
            if written is part:
                return ref
            if written.ref == part.ref and have_equal(written, part, PART_KEYS) and is_like(written, part):
                return ref
        ref = self._refs.take(part.ref)
        self._written[ref] = part
        add_part_file(part, ref, f"{self._folder}/", self._output)
        return ref


def _restated(part: Part, original: Part) -> Arguments | None:
    """The keys with which a statement makes the part of a library's original; None if none do."""
    changes = {}
    for key in SPEC_KEYS:
        if getattr(part.spec, key) != getattr(original.spec, key):
            changes[key] = getattr(part.spec, key)
    if not is_like(part, replace(original, spec=replace(original.spec, **changes))):
        return None
    for key in PART_KEYS:
        if getattr(part, key) != getattr(original, key):
            changes[key] = getattr(part, key)
    # A statement can restate a mass, a centre or a price; anything else needs a file.
    if None in changes.values():
        return None
    if original.inertia and not changes.keys().isdisjoint(MASS_KEYS):
        return None
    if "density" in changes and _states_masses(original):  # a statement's density would clear them
        return None
    return changes


def _states_masses(part: Part) -> bool:
    densities = [material.density for body in part.bodies for material in body.materials]
    return bool(part.mass or any(densities) or any(body.mass for body in part.bodies))


def _needs_no_ref(part: Part) -> bool:
    """Whether it is only mass properties, which the statement can hold itself."""
    if part.kind not in KINDS_WITHOUT_REF or part.bodies or part.connectors:
        return False
    return not (part.verbatim and part.mass)  # only a part file can say `verbatim`


def _placement_names(design: Design) -> dict[str, str]:
    """What the program calls each placement: what an export calls its link, so that the program exports the same."""
    names = dict(design.names.links)
    root = design.assembly.root.name
    if design.names.is_free(root):
        names[root] = root

    # In an export a link and a joint may have the same name, but in a program they may not.
    joint_names = set(design.names.joints.values())
    pool = NamePool([*joint_names, *names.values()])
    for placement, name in names.items():
        if name in joint_names:
            names[placement] = pool.take(f"{name}_link")
    # So may an imported sensor and a link.
    for placement in sorted(design.assembly.bare_sensors):
        if list(names.values()).count(names[placement]) > 1:
            names[placement] = pool.take(f"{names[placement]}_sensor")
    return names


class _ProgramWriter:
    def __init__(self, design: Design, part_files: _PartFiles) -> None:
        self._design = design
        self._layout = design.layout
        self._part_files = part_files
        self._placement_names = _placement_names(design)
        self._joint_names = design.names.joints

    def lines(self) -> list[str]:
        """The placements, the joints, the world, the arms, the goals and the task."""
        assembly = self._design.assembly
        placements = with_sunken_servos_kept(assembly).placements  # as a scene of format 1 may hold them
        if self._root_is_implied():
            placements = placements[1:]

        statements = []
        for placement in placements:
            statements.append(GroupedLine(placement.group, self._placement(placement)))
        for joint in self._layout.joints:
            statements.append(GroupedLine(joint.group, self._joint(joint)))
        lines = in_groups(statements)
        if assembly.world_objects:
            lines.append("")
            lines += self._world_lines()
        if assembly.arms or assembly.saved_poses:
            lines.append("")
            lines += [arm_text(arm, self._placement_names, self._joint_names) for arm in assembly.arms]
            lines += [saved_pose_text(saved, self._joint_names) for saved in assembly.saved_poses]
        if goals := stated_values(assembly.goals):
            lines += ["", statement_text("Goals", None, goals)]
        if assembly.task:
            lines.append("")
            lines += [self._step(step) for step in assembly.task]
        return lines

    def _world_lines(self) -> list[str]:
        body_names = {body.stated: body.name for body in self._design.world_bodies}
        pool = NamePool([*self._placement_names.values(), *self._joint_names.values()])
        lines = []
        for stated in self._design.assembly.world_objects:
            name = pool.take(body_names.get(stated, stated.name))
            lines.append(world_object_text(stated, name, self._part_files.arguments_for))
        return lines

    def _root_is_implied(self) -> bool:
        """Whether it is an empty Base that nothing names, such as the reader makes up for a program without one."""
        assembly = self._design.assembly
        root = assembly.root
        if root.kind != BASE_KIND or root.part.bodies or root.part.connectors or root.link_name or root.floating:
            return False
        if root.collision or root.part.spec.to_data() or any(getattr(root.part, key) for key in PART_KEYS):
            return False
        if any(root.name in (joint.a.part, joint.b.part) for joint in self._layout.joints):
            return False
        if any(arm.tip == root.name for arm in assembly.arms):
            return False
        return all(placement.parent != root.name for placement in assembly.placements)

    def _reference(self, placement: str | None, connector: str | None = None) -> Reference | None:
        if placement is None:
            return None
        return Reference((), self._placement_names[placement], connector)

    # Placements

    def _placement(self, placement: Placement) -> str:
        part = placement.part
        arguments: Arguments = {}
        if placement.is_frame and not (part.connectors or part.bodies or part.mass):
            kind = "Frame"
            arguments.update(self._attachment(placement))
        else:
            kind = placement.kind
            arguments.update(self._part_files.arguments_for(part))
            arguments.update(self._attachment(placement))
            arguments["collision"] = placement.collision

        for key in PLACEMENT_REFERENCE_KEYS:
            arguments[key] = self._reference(getattr(placement, key))
        if placement.joint_name:
            arguments["joint_name"] = self._design.names.wheel_joints[placement.name]
        arguments.update(stated_values(placement.settings))
        arguments["link_name"] = self._link_name(placement)
        if placement.floating:
            arguments["floating"] = True
        return statement_text(kind, self._placement_names[placement.name], arguments)

    def _attachment(self, placement: Placement) -> Arguments:
        """Where it goes, and what holds it."""
        glue = placement.glue
        edge = self._layout.edges.get(placement.name)  # the root has none
        arguments: Arguments = {}
        if isinstance(glue, Glue):
            arguments["glue"] = (*glue.position, *glue.direction)
        elif glue:
            arguments["on"] = self._reference(glue.part, glue.connector)
        elif edge:
            is_placed_by_joint = edge.joint is not None and self._has_frame_on_each_side(edge.joint)
            if not is_placed_by_joint:
                arguments.update(pose_keys(self._layout.zero[placement.name]))
        if glue and placement.roll:
            arguments["roll"] = placement.roll

        if placement.grounded:
            arguments["grounded"] = True
        elif edge and not edge.joint and placement.name not in self._layout.seats:
            arguments["parent"] = self._reference(placement.parent)
        return arguments

    def _link_name(self, placement: Placement) -> str | None:
        """Its link's name, unless the link gets that name anyway."""
        link_name = self._design.names.links[placement.name]
        is_root = placement.name not in self._layout.edges
        if is_root and placement.link_name:
            return link_name
        default = BASE_LINK if is_root else self._placement_names[placement.name]
        if link_name == default:
            return None
        return link_name

    # Joints and the task

    def _joint(self, joint: Joint) -> str:
        plain = {}
        for key in PLAIN_JOINT_KEYS:
            if getattr(joint, key) != _JOINT_DEFAULTS[key]:
                plain[key] = getattr(joint, key)

        arguments: Arguments = {}
        if self._has_frame_on_each_side(joint):
            arguments.update(self._side("a", joint.a))
            arguments.update(self._side("b", joint.b))
        else:
            arguments["a"] = self._reference(joint.a.part)
            arguments["b"] = self._reference(joint.b.part)
            arguments.update(pose_keys(self._layout.joint_frame(joint)))
            # These two are already in the pose of side B.
            plain.pop("flip", None)
            plain.pop("roll", None)

        arguments["limits"] = _per_motion(joint.limits)
        arguments["value"] = _per_motion(joint.values)
        arguments["motor"] = self._reference(joint.motor)
        if joint.follows:
            arguments["follows"] = Reference((), self._joint_names[joint.follows])
        arguments.update(plain)
        arguments.update(stated_values(joint.properties))
        return statement_text(joint.kind, self._joint_names[joint.name], arguments)

    def _has_frame_on_each_side(self, joint: Joint) -> bool:
        """Whether one frame will not do: the joint is on connectors, or its sides are apart at zero."""
        if joint.a.connector and joint.b.connector:
            return True
        if not is_snapped(joint):
            return False
        frame_in_a, frame_in_b = self._layout.frames[joint.name]
        on_side_a = self._layout.zero[joint.a.part] @ frame_in_a
        on_side_b = self._layout.zero[joint.b.part] @ frame_in_b
        return max(pose.gap(on_side_a, on_side_b)) > _SAME_FRAME_WITHIN

    def _side(self, key: str, side: Side) -> Arguments:
        arguments: Arguments = {key: self._reference(side.part, side.connector)}
        if not side.connector and side.frame is not None:
            arguments[f"{key}_pos"] = xyz(side.frame)
            arguments[f"{key}_rpy"] = rpy(side.frame)
        return arguments

    def _step(self, step: Step) -> str:
        arguments: Arguments = {}
        target_key = step_target_key(step.kind)
        if target_key:
            target = self._joint_names.get(step.name) or self._placement_names.get(step.name)
            arguments[target_key] = Reference((), str(target))
        arguments.update(step.numbers)
        return statement_text(step.kind, None, arguments)


def _per_motion(items: tuple[Any, ...]) -> Any:
    """A joint's values or limits as a program states them: not at all if none is set, and one without brackets."""
    if not any(items):
        return None
    if len(items) == 1:
        return items[0]
    return items
