"""Random mechanisms, and where their parts belong. It shares no code with the add-on."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

# Capitals turn about an axis; small letters slide along it.
CHAINS = {
    "Rigid": "",
    "Revolute": "Z",
    "Slider": "z",
    "Cylindrical": "Zz",
    "Pin_slot": "xZ",
    "Planar": "xyZ",
    "Ball": "ZYZ",
}


def frame(pos=(0, 0, 0), rpy=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("xyz", rpy).as_matrix(), pos
    return matrix


def motion(kind, values):
    matrix = np.eye(4)
    for letter, value in zip(CHAINS[kind], values, strict=True):
        vector = np.eye(3)["xyz".index(letter.lower())] * value
        matrix = matrix @ (frame(rpy=vector) if letter.isupper() else frame(pos=vector))
    return matrix


@dataclass
class RandomJoint:
    name: str
    kind: str
    a: str
    b: str
    pos: tuple
    rpy: tuple
    values: tuple

    @property
    def named_values(self):
        names = [*(f"{self.name}_dof{k}" for k in range(1, len(self.values))), self.name]
        return dict(zip(names, self.values, strict=False))


class Mechanism:
    """A tree with every kind of joint twice: once reached from side A, and once from side B."""

    def __init__(self, seed):
        self.random = random = np.random.RandomState(seed)
        self.parts = {"p0": self._place()}
        self.joints = []
        kinds = [(kind, backwards) for kind in CHAINS for backwards in (False, True)]
        for number, choice in enumerate(random.permutation(len(kinds)), 1):
            (kind, backwards), new = kinds[choice], f"p{number}"
            sides = (f"p{random.randint(max(0, number - 3), number)}", new)[:: -1 if backwards else 1]
            self.parts[new] = self._place()
            self.joints.append(RandomJoint(f"j{number}", kind, *sides, *self._place(), ()))
        self.shuffle_values()

    def _place(self):
        return tuple(tuple(self.random.uniform(-size, size, 3).round(4).tolist()) for size in (0.5, 3))

    def shuffle_values(self):
        for joint in self.joints:
            joint.values = tuple(
                round(self.random.uniform(-1, 1) * (2.5 if c.isupper() else 0.2), 4) for c in CHAINS[joint.kind]
            )

    @property
    def values(self):
        return {name: value for joint in self.joints for name, value in joint.named_values.items()}

    def poses(self):
        zero = {name: frame(*place) for name, place in self.parts.items()}
        moved = {"p0": np.eye(4)}  # each part's displacement from zero
        for joint in self.joints:
            at = frame(joint.pos, joint.rpy)
            step = at @ motion(joint.kind, joint.values) @ np.linalg.inv(at)
            if joint.a in moved:
                moved[joint.b] = moved[joint.a] @ step
            else:
                moved[joint.a] = moved[joint.b] @ np.linalg.inv(step)
        return {name: moved[name] @ zero[name] for name in zero}

    def statements(self, mesh):
        for name, (pos, rpy) in self.parts.items():
            grounded = str(name == "p0").lower()
            yield f'Component {name}(mesh = "{mesh}", mass = 0.3, pos = {pos}, rpy = {rpy}, grounded = {grounded})'
        for j in self.joints:
            value = f", value = {j.values if len(j.values) > 1 else j.values[0]}" if j.values else ""
            yield f"{j.kind} {j.name}(a = @{j.a}, b = @{j.b}, pos = {j.pos}, rpy = {j.rpy}{value})"
