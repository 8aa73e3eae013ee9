"""An MJCF document's sections, and the state of its keyframe."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...compiler.mobile.contact import FRICTION
from ...files.markup import Element, add, document, tidy, xyz
from ...geometry import pose
from ...geometry.inertia import Inertia
from ...geometry.pose import Array
from ...runtime.linkwright_runtime.kinematics import CENTRE_SITE, DRIVE_DATA

TIMESTEP = 0.002
# As stiff as the timestep allows: MuJoCo's default lets a loaded linkage stretch by millimetres.
STIFF = {"solref": (2 * TIMESTEP, 1), "solimp": (0.999, 0.9999, 0.001)}


class Sections:
    def __init__(self, name: str) -> None:
        self.root = root = document("mujoco", model=name)
        add(root, "compiler", angle="radian", autolimits=True, inertiafromgeom=False)
        add(root, "option", timestep=TIMESTEP, integrator="implicitfast", cone="elliptic")
        self.default, self.custom, self.asset, self.world, self.contact, self.equality, self.actuator, self.sensor = (
            add(root, tag)
            for tag in ("default", "custom", "asset", "worldbody", "contact", "equality", "actuator", "sensor")
        )
        self._classes: set[str] = set()
        self._home: dict[Element, Sequence[float]] = {}

    def geom_class(self, name: str, **settings: object) -> str:
        """Declare a default class of geoms, unless it is already declared."""
        if name not in self._classes:
            self._classes.add(name)
            add(add(self.default, "default", class_=name), "geom", **_GEOM_CLASSES[name], **settings)
        return name

    def at_home(self, element: Element, *values: float) -> None:
        """Set a joint's position, or an actuator's control, in the keyframe."""
        self._home[element] = values

    def add_drive(self, base: Element, centre: Array, data: dict[str, Any]) -> None:
        """What the Driver reads."""
        add(base, "site", name=CENTRE_SITE, pos=tidy(centre), group=5)
        add(self.custom, "text", name=DRIVE_DATA, data=json.dumps(data).replace('"', "'"))

    def finish(self) -> Element:
        positions = [value for joint in self.world.iter("joint", "freejoint") for value in self._home.get(joint, [0])]
        controls = [value for actuator in self.actuator for value in self._home.get(actuator, [0])]
        add(add(self.root, "keyframe"), "key", name="home", qpos=positions or None, ctrl=controls or None)
        for section in list(self.root):
            if not len(section) and not section.attrib:
                self.root.remove(section)
        return self.root


# Solids meet the world (bit 1) and each other (bit 2). What rolls meets the world only.
_ROLLS: dict[str, object] = {"group": 3, "contype": 1, "conaffinity": 0, "priority": 1, "friction": FRICTION}
_GEOM_CLASSES: dict[str, dict[str, object]] = {
    "visual": {"type": "mesh", "group": 2, "contype": 0, "conaffinity": 0},
    "collision": {"group": 3, "contype": 3, "conaffinity": 2},
    "wheel": _ROLLS,
    "foot": {**_ROLLS, "solref": (0.01, 1)},
    "roller": {**_ROLLS, "type": "ellipsoid"},
    "caster": {**_ROLLS, "condim": 1},
}


def placed(frame: Array) -> dict[str, object]:
    """The `pos` and `quat` attributes of a frame, where they are not MuJoCo's defaults."""
    position, quaternion = xyz(frame), tidy(pose.to_quaternion(frame))
    return {"pos": position if any(position) else None, "quat": quaternion if any(quaternion[1:]) else None}


def add_inertial(body: Element, inertia: Inertia) -> None:
    # MuJoCo's own diagonalisation has an absolute tolerance, too coarse for small parts.
    moments, axes = np.array(inertia.six[:3]), np.eye(3)
    if any(inertia.six[3:]):
        moments, axes = np.linalg.eigh(inertia.tensor)
        axes[:, 2] = pose.cross(axes[:, 0], axes[:, 1])
    # A thin plate lies on the edge of what MuJoCo accepts, and rounding may push it over.
    moments = np.minimum(moments, (moments.sum() - moments) * (1 - 1e-10))
    frame = pose.affine(axes, inertia.centre)
    add(body, "inertial", **{**placed(frame), "pos": xyz(frame)}, mass=inertia.mass, diaginertia=moments)
