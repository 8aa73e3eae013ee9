"""Users' robots of any type, size and weight, written as part files and a program."""

import math
from dataclasses import dataclass, field

import numpy as np
import yaml

TYPES = (
    "Diff_two_caster", "Tracked", "Diff_drive", "Mecanum_four_wheel", "Omni_drive", "Omni_three_wheel",
    "Tricycle", "Ackermann",
)  # fmt: skip
CORNERS = {"front_left": (1, 1), "front_right": (1, -1), "rear_left": (-1, 1), "rear_right": (-1, -1)}
WHEEL_KIND = {
    "Tracked": "Track",
    "Mecanum_four_wheel": "Mecanum",
    "Omni_drive": "Omni_wheel",
    "Omni_three_wheel": "Omni_wheel",
}


@dataclass
class Rover:
    """A box on wheels. Tests change `parts` and `lines` before they call `write`."""

    kind: str
    length: float = 0.3
    track: float = 0.3
    radius: float = 0.04
    mass: float = 3.0
    torque: float | None = None
    speed: float | None = None
    origin: tuple = (0.0, 0.0)  # where the middle of the wheels is in the chassis's frame
    front_drive: bool = False
    parts: dict = field(default_factory=dict)
    lines: dict = field(default_factory=dict)

    def __post_init__(self):
        r, (x0, y0) = self.radius, self.origin
        self.torque = self.torque or self.mass * 9.81 * r
        self.speed = self.speed or 1.5 / r
        self.shaft = r / 2
        body = {"box": [self.length * 0.9, self.track * 0.6, r], "pos": [x0, y0, r / 4]}
        self.connectors = {}
        self.parts["base"] = {
            "kind": self.kind,
            "mass_kg": self.mass * 0.8,
            "bodies": [body],
            "connectors": self.connectors,
        }
        self.parts["motor"] = {
            "kind": "Motor", "mass_kg": self.mass * 0.03, "bodies": [{"sphere": {"radius_m": r / 3}}],
            "connectors": {"shaft": {"pos": [0, self.shaft, 0], "dir": [0, 1, 0]}},
            "stall_torque_nm": self.torque, "no_load_speed_rad_s": self.speed, "rated_voltage_v": 12,
        }  # fmt: skip
        self.lines["chassis"] = f'{self.kind} chassis(ref = "base")'
        for mount, (x, y), direction, driven in self._stations():
            self._add_wheel(mount, np.array([x + x0, y + y0, 0.0]), np.array([*direction, 0.0]), driven)
        if self.kind == "Diff_two_caster":
            self.connectors["caster_mount"] = {"pos": [x0 - self.length / 2, y0, -r / 2], "dir": [0, 0, -1]}
            self.parts["ball"] = {
                "kind": "Caster",
                "mass_kg": self.mass * 0.01,
                "bodies": [{"sphere": {"radius_m": r / 2}}],
            }
            self.lines["caster"] = 'Caster caster(ref = "ball", on = @chassis.caster_mount)'

    def _stations(self):
        x, y = self.length / 2, self.track / 2
        if self.kind in ("Diff_two_caster", "Tracked"):
            ahead = 0 if self.kind == "Tracked" else x / 2
            return [(side, (ahead, s * y), (0, s), True) for side, s in (("left", 1), ("right", -1))]
        if self.kind == "Omni_three_wheel":
            bearings = [(math.cos(a), math.sin(a)) for a in np.radians([60, 180, 300])]
            return [(str(k), (c * y, s * y), (c, s), True) for k, (c, s) in enumerate(bearings, 1)]
        if self.kind == "Omni_drive":
            return [(n, (a * x, b * y), (a / 2**0.5, b / 2**0.5), True) for n, (a, b) in CORNERS.items()]
        rear = [(n, (a * x, b * y), (0, b), self.kind != "Tricycle") for n, (a, b) in CORNERS.items() if a < 0]
        if self.kind == "Tricycle":
            return [("front", (x, 0), (0, 1), True), *rear]
        driven = self.kind != "Ackermann" or self.front_drive
        return [*((n, (x, b * y), (0, b), driven) for n, (a, b) in CORNERS.items() if a > 0), *rear]

    def _add_wheel(self, name, centre, direction, driven):
        r, kind, mount = self.radius, WHEEL_KIND.get(self.kind, "Standard"), f"wheel_mount_{name}"
        seat = centre - direction * self.shaft * driven
        self.connectors[mount] = {"pos": seat.tolist(), "dir": direction.tolist()}
        if self.kind in ("Tricycle", "Ackermann") and "front" in name:
            self.connectors[mount]["steering"] = {"axis": [0, 0, 1], "max_angle_rad": 0.7}
        ref = "wheel"
        part = {"kind": kind, "mass_kg": self.mass * 0.02}
        part["bodies"] = [{"cylinder": {"radius_m": r, "length_m": r * 0.6}, "rpy": [math.pi / 2, 0, 0]}]
        if kind == "Mecanum":
            ref = f"wheel_{name}"
            part["grip_angle_rad"] = -math.pi / 4 * math.prod(CORNERS[name])
        if kind == "Track":
            run = {"from": [-self.length / 2, 0, -r], "to": [self.length / 2, 0, -r]}
            part["belt"] = {"travel_per_turn_m": math.tau * r, "width_m": r, "run": run}
        self.parts[ref] = part
        host = f"@chassis.{mount}"
        if driven:
            self.lines[f"motor_{name}"] = f'Motor motor_{name}(ref = "motor", on = {host})'
            host = f"@motor_{name}.shaft"
        self.lines[f"wheel_{name}"] = f'{kind} wheel_{name}(ref = "{ref}", on = {host})'

    def write(self, folder, *more_lines):
        (folder / "parts").mkdir(parents=True, exist_ok=True)
        for ref, part in self.parts.items():
            (folder / "parts" / f"{ref}.yaml").write_text(yaml.safe_dump(part))
        program = folder / "rover.assembly"
        program.write_text("\n".join(['Library(path = "parts")', *self.lines.values(), *more_lines]))
        return program


def random_rover(kind, seed):
    """From 0.1 to 1 m and from 0.5 to 50 kg; the first four seeds are the corners of that range."""
    random = np.random.RandomState(seed)
    corners = [(0.1, 0.5), (1.0, 50.0), (0.1, 50.0), (1.0, 0.5)]
    size, mass = corners[seed] if seed < 4 else (10 ** random.uniform(-1, 0), 0.5 * 10 ** random.uniform(0, 2))
    length, track = size * random.uniform(0.6, 1), size * random.uniform(0.7, 1)
    origin = (random.uniform(-0.3, 0.3) * size, 0.0 if kind == "Tracked" else random.uniform(-0.1, 0.1) * size)
    radius = round(size * random.uniform(0.1, 0.22), 4)
    return Rover(kind, length, track, radius, mass, origin=origin, front_drive=bool(seed % 2))
