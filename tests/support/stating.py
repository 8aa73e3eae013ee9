"""Random programs and part files that state every declared key.

A value is drawn from its field's type, so a new key needs nothing here, unless it depends on another key.
"""

import itertools
import random
from pathlib import Path

import trimesh
import yaml
from PIL import Image

from linkwright.geometry.primitives import PRIMITIVES
from linkwright.model import fields
from linkwright.model.assembly import JOINT_KINDS, STEP_KINDS
from linkwright.model.part_kinds import ATTACHED_KINDS, KINDS
from linkwright.model.spec import Nested
from linkwright.model.stated import JOINT_PROPERTIES
from linkwright.native.part_schema import BODY, SHAPES, part_record
from linkwright.native.program_schema import ANCHOR_KEYS, MASS_KEYS, MESH_KEYS, STATEMENTS

NAMES = ("first", "second")  # of connectors, legs and whatever else a user names
EXTRA_TEXTS = {
    "urdf": "<robot/>",
    "mjcf": "<mujoco/>",
    "carried": '<robot><gazebo reference="x"/></robot>',
    "carried_mjcf": '<imported><mujoco><option timestep="0.001"/></mujoco></imported>',
}
# Of each group, a record may state one key.
EXCLUSIVE = [("mass_kg", "density_kg_m3"), ("gait", "policy"), ("around", "step"), ("mass", "density")]
# Values that a type alone does not describe.
FIXED = {
    "format": 1,
    "lathe": {"profile": [[0, 0], [0.02, 0], [0.01, 0.03], [0, 0.03]], "segments": 5},
    "slab": {"points": [[0, 0], [0.1, 0], [0, 0.1]], "height_m": 0.02, "round_m": 0.004, "wall_m": 0.002},
    "mesh": "cube.stl",
    "count": 2,
    "stall_current_a": 2.5,  # above any no-load current
    "range_rad": [-1.5, 1.25],
    "mates_by": NAMES[0],
    "observations": ["clock"],
    "file": "root_part.onnx",  # a saved program names it after its part
    "description": 'A "part": 5 µm, # {x}',
}
ALWAYS_STATED = ("connectors", "bodies", "clock", "around", "step", "vertical_fov_rad")
LEGGED_KINDS = ("Leg", "Legged")  # their legs move, so they have no one inertia
ATTACHMENTS = [("on", "roll"), ("glue", "roll", "parent"), (*ANCHOR_KEYS, "parent"), ("pos", "grounded")]
JOINT_FRAMES = [tuple(ANCHOR_KEYS), ("a_pos", "a_rpy", "b_pos", "b_rpy", "flip", "roll"), ("flip", "roll"), ()]


class Raw(str):
    """Program text that takes no quotes."""


class Author:
    """`share` of the optional keys are stated. With `zeros`, each number that may be zero is."""

    def __init__(self, seed, share, zeros):
        self.random = random.Random(seed)
        self.share = share
        self.zeros = zeros
        self.statements = {}  # by name: the kind and the arguments
        self.parts = {}  # by ref: the file's content
        self.stated_keys = set()
        self._count = 0
        self._turns = {group: itertools.islice(itertools.cycle(group), seed, None) for group in EXCLUSIVE}

    def write(self, folder, root_kind):
        folder = Path(folder)
        folder.mkdir()
        trimesh.creation.box((0.1, 0.2, 0.3)).export(folder / "cube.stl")
        Image.new("RGB", (2, 12), "red").save(folder / "paint.png")
        (folder / "root_part.onnx").write_bytes(b"weights")
        if root_kind == "Base":  # with nothing but what its statement says
            self._place(root_kind, "root", source="nothing")
        else:
            self._place(root_kind, "root")
        self._place("Component", "host", ("pos", "grounded"))
        for source in ("mesh", "nothing", "library"):
            self._place("Component", f"from_{source}", self.random.choice(ATTACHMENTS), source)
        for kind in (*ATTACHED_KINDS, "Frame"):
            self._place(kind, f"a_{kind.lower()}", self.random.choice(ATTACHMENTS))
        for kind in JOINT_KINDS:
            self._join(kind, f"lead_{kind.lower()}", leader=None)
            self._join(kind, f"follow_{kind.lower()}", leader=f"lead_{kind.lower()}")

        extras = {key: f"{key}.txt" for key in STATEMENTS["Extra"].fields}
        for key, name in extras.items():
            (folder / name).write_text(EXTRA_TEXTS.get(key, "a: 1"))
        lines = ['Library(path = ".")', f"Extra{_spelled_arguments(extras)}"]
        lines.append("Goals" + _spelled_arguments(self._record(STATEMENTS["Goals"], {})))
        for name, (kind, arguments) in self.statements.items():
            line = f"{kind} {name}{_spelled_arguments(arguments)}"
            lines.append(f"outer {{ inner {{ {line} }} }}" if name.startswith("lead") else line)
        for kind in STEP_KINDS:
            given = {"joint": Raw("@lead_slider"), "part": Raw("@a_standard")}
            lines.append(kind + _spelled_arguments(self._record(STATEMENTS[kind], given)))
        lines += self._planning()
        for ref, content in self.parts.items():
            (folder / f"{ref}.yaml").write_text(yaml.safe_dump(content))
        (folder / "robot.assembly").write_text("\n".join(lines))
        return folder / "robot.assembly"

    def statement(self, kind, name, key):
        """One that states only that key."""
        return f"{kind} {name}{_spelled_arguments({key: self._value(key, STATEMENTS[kind].fields[key])})}"

    def _planning(self):
        given = {
            "tip": Raw("@of_lead_revolute"),
            "first": Raw("@lead_revolute"),
            "gripper": [Raw("@lead_slider")],
            "values": [[Raw("@lead_revolute"), self._number(fields.NUMBER)]],
        }
        return [kind + _spelled_arguments(self._record(STATEMENTS[kind], given)) for kind in ("Arm", "Saved_pose")]

    def _part_file(self, kind, ref):
        shapes = self.random.sample(list(SHAPES), 2)
        given = {"kind": kind, "bodies": [self._body(shape) for shape in shapes]}
        left_out = ["com_m", "inertia_kg_m2"] if kind in LEGGED_KINDS else []
        left_out.append("parameters")  # a part that names other files, as these do, is saved at its one size
        self.parts[ref] = self._record(part_record(kind), given, left_out)
        return ref

    def _body(self, shape):
        left_out = [*SHAPES.keys() - {shape}, "moves_with", "densities_kg_m3"]  # these two name what is elsewhere
        if shape != "mesh":
            left_out += ["unit", "scale"]
        left_out.append("shading" if shape in PRIMITIVES else "texture")
        texture = self._record(BODY.fields["texture"], {"file": "paint.png"}, always=["projection"])
        given = {shape: self._value(shape, SHAPES[shape]), "texture": texture}
        return self._record(BODY, given, left_out, always=[shape])

    def _place(self, kind, name, attachment=(), source="file"):
        given = {
            "on": Raw(f"@host.{NAMES[1]}"),
            "parent": Raw("@host"),
            "relative_to": Raw("@host"),
            "grounded": True,
            "glue": [*self._value("", fields.VECTOR), *self._value("", fields.Direction())],
            "command": Raw("@a_motordriver"),
            "supply": Raw("@a_battery"),
            "steering_motor": Raw("@a_motor"),
        }
        left_out = {key for keys in ATTACHMENTS for key in keys} - set(attachment)
        if source != "mesh":
            left_out.update(MESH_KEYS)
        if source in ("mesh", "nothing"):
            left_out.add("ref")
        elif source == "library":
            given["ref"] = "bracket"
        elif kind in KINDS:
            given["ref"] = self._part_file(kind, f"{name}_part")
            if "inertia_kg_m2" in self.parts[given["ref"]]:
                left_out.update(MASS_KEYS)
        if kind in LEGGED_KINDS:
            left_out.update(("com", "inertia"))
        always = ["ref", "mesh", *attachment[:1], "parent", "grounded"]
        self.statements[name] = kind, self._record(STATEMENTS[kind], given, left_out, always)

    def _join(self, kind, name, leader):
        frame = self.random.choice(JOINT_FRAMES)
        child = f"of_{name}"
        connector = f".{NAMES[0]}" if frame == ("flip", "roll") else ""
        self._place("Component", child, ("pos", "rpy"), "file" if connector else "mesh")
        values = [self._number(fields.NUMBER) for _ in JOINT_KINDS[kind]]
        limits = [sorted((self._number(fields.NUMBER), self._number(fields.NUMBER))) for _ in values]
        given = {
            "a": Raw(f"@host{connector}"),
            "b": Raw(f"@{child}{connector}"),
            "relative_to": Raw("@host"),
            "motor": Raw("@a_motor"),
            "follows": Raw(f"@{leader}"),
            "value": values[0] if len(values) == 1 else values,
            "limits": limits[0] if len(limits) == 1 else limits,
        }
        left_out = {key for keys in JOINT_FRAMES for key in keys} - set(frame)
        if leader is None:
            left_out.add("follows")
            left_out.update(key for key, field in JOINT_PROPERTIES.items() if field.needs_leader)
        self.statements[name] = kind, self._record(STATEMENTS[kind], given, left_out, ["follows", "a_pos", "b_pos"])

    def _record(self, record, given, left_out=(), always=()):
        left_out = set(left_out)
        for group in EXCLUSIVE:
            if record.fields.keys() >= set(group):
                left_out.update(set(group) - {next(self._turns[group])})
        values = {}
        for key, field in record.fields.items():
            is_needed = key in record.required or key in always or key in ALWAYS_STATED
            if key not in left_out and (is_needed or self.random.random() < self.share):
                values[key] = given[key] if key in given else self._value(key, field)
                self.stated_keys.add(key)
        return values

    def _value(self, key, field):
        if key in FIXED:
            return FIXED[key]
        match field:
            case fields.Number():
                return self._number(field)
            case fields.Flag():
                return not self.zeros
            case fields.Choice():
                return self.random.choice([choice for choice in field.choices if choice != "convex"])  # it is slow
            case fields.Text():
                self._count += 1
                return NAMES[0] if key == "turns" else f"text_{self._count}"
            case fields.Direction() | fields.Scale():
                return [self._number(fields.POSITIVE) * self.random.choice((-1, 1)) for _ in range(3)]
            case fields.Several():
                return [self._value(key, field.item) for _ in range(self.random.choice(field.counts or (1,)))]
            case fields.Named():
                return {name: self._value("", field.item) for name in NAMES}
            case Nested():
                return self._record(field.spec_type.record(), {})
            case fields.Record():
                return self._record(field, {})
        raise NotImplementedError(f"Say here how to draw a {type(field).__name__}, for '{key}'.")

    def _number(self, field):
        lowest = next((bound for bound in (field.above, field.least) if bound is not None), -1)
        if self.zeros and (lowest < 0 or field.least == 0):
            return 0
        highest = min(lowest + 2 if field.below is None else field.below, field.largest)
        if field.whole:
            return self.random.randrange(int(lowest) + 1, int(highest))
        if lowest < 0:
            lowest, highest = max(lowest, -1), min(highest, 1)
        return round(lowest + (highest - lowest) * self.random.uniform(0.05, 0.95), 4)


def _spelled(value):
    if isinstance(value, Raw):
        return value
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, list):
        return f"({', '.join(map(_spelled, value))})"
    return str(value).lower()


def _spelled_arguments(arguments):
    return f"({', '.join(f'{key} = {_spelled(value)}' for key, value in arguments.items())})"
