"""An MJCF document's sections, its classes of geoms, and the state of its keyframe."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...files.markup import Element, add, document, tidy, xyz
from ...geometry import pose
from ...geometry.inertia import Inertia
from ...geometry.pose import Array
from ...model.contact import Contact
from ...model.names import NamePool
from ...model.world import TIMESTEP
from ...runtime.linkwright_runtime.kinematics import CENTRE_SITE, DRIVE_DATA
from .grasping import FIRM

# As stiff as the timestep allows: MuJoCo's default lets a loaded linkage stretch by millimetres.
STIFF = {"solref": (2 * TIMESTEP, 1), "solimp": (0.999, 0.9999, 0.001)}
LEAST_FRICTION = 1e-5  # the least that MuJoCo takes
CASTER_PRIORITY = 100  # it rolls freely on anything, whatever friction that states
HIDDEN_GROUP = 5  # of the sites that only our own actuators and driver use


class Sections:
    def __init__(self, name: str) -> None:
        self.root = document("mujoco", model=name)
        # These hold for all that a user adds too. So inertiafromgeom stays "auto", and our bodies state their inertia.
        add(self.root, "compiler", angle="radian", autolimits=True)
        self.option = add(self.root, "option", timestep=TIMESTEP, integrator="implicitfast", cone="elliptic")
        self.default = add(self.root, "default")
        self.custom = add(self.root, "custom")
        self.asset = add(self.root, "asset")
        self.world = add(self.root, "worldbody")
        self.contact = add(self.root, "contact")
        self.tendon = add(self.root, "tendon")
        self.equality = add(self.root, "equality")
        self.actuator = add(self.root, "actuator")
        self.sensor = add(self.root, "sensor")
        self._has_visual_class = False
        self._contact_classes: dict[Contact, str] = {}
        self._class_names = NamePool()
        self._home: dict[Element, Sequence[float]] = {}

    def visual_class(self) -> str:
        """The default class of visual geoms. It is declared when it is first asked for."""
        if not self._has_visual_class:
            self._has_visual_class = True
            self._declare_class("visual", {"type": "mesh", "group": 2, "contype": 0, "conaffinity": 0})
        return "visual"

    def contact_class(self, contact: Contact, of_rollers: bool = False) -> str:
        """The default class of the geoms that have this contact. It is declared when it is first asked for."""
        if contact not in self._contact_classes:
            usual_name = "collision" if contact.kind == "solid" else contact.kind
            name = self._class_names.take("roller" if of_rollers else usual_name)
            self._contact_classes[contact] = name
            self._declare_class(name, _contact_attributes(contact))
        return self._contact_classes[contact]

    def set_home(self, element: Element, *values: float) -> None:
        """Set a joint's position, or an actuator's control, in the keyframe."""
        self._home[element] = values

    def home_of(self, element: Element) -> Sequence[float]:
        return self._home.get(element, [0])

    def add_driver_data(self, base_body: Element, centre: Array, data: dict[str, Any]) -> None:
        """What the runtime's Driver reads."""
        add(base_body, "site", name=CENTRE_SITE, pos=tidy(centre), group=HIDDEN_GROUP)
        # Single quotes read better than &quot;. The Driver turns them back, so a real apostrophe is escaped.
        text = json.dumps(data).replace("'", r"\u0027").replace('"', "'")
        add(self.custom, "text", name=DRIVE_DATA, data=text)

    def finish(self) -> Element:
        positions = self._home_values(self.world.iter("joint", "freejoint"))
        controls = self._home_values(self.actuator)
        add(add(self.root, "keyframe"), "key", name="home", qpos=positions or None, ctrl=controls or None)
        for section in list(self.root):
            if not len(section) and not section.attrib:
                self.root.remove(section)
        return self.root

    def _declare_class(self, name: str, attributes: dict[str, object]) -> None:
        add(add(self.default, "default", class_=name), "geom", **attributes)

    def _home_values(self, elements: Iterable[Element]) -> list[float]:
        values: list[float] = []
        for element in elements:
            values += self.home_of(element)
        return values


def _contact_attributes(contact: Contact) -> dict[str, object]:
    # Solids meet the world (bit 1) and each other (bit 2). What a base stands on meets the world only.
    attributes: dict[str, object] = {"group": 3, "contype": 1, "conaffinity": 0}
    if contact.kind == "solid":
        attributes |= {"contype": 3, "conaffinity": 2}
    if contact.friction is not None:
        # With a priority, the geom's own settings count, and not the floor's.
        attributes |= {"priority": 1, "friction": contact.friction}
    if contact.friction == 0:
        attributes["friction"] = (LEAST_FRICTION, 0, 0)  # MJX refuses condim 1 with an elliptic cone
    if contact.kind == "wheel":
        attributes["type"] = "ellipsoid"
    if contact.kind == "caster":
        attributes["priority"] = CASTER_PRIORITY
    attributes |= softness(contact)
    if contact.is_firm:
        attributes |= {"priority": 1, **FIRM}  # or MuJoCo would average it with a soft geom's
    if contact.give:
        attributes["margin"] = round(contact.give / 2, 6)  # it starts early by as much as it sinks
    return attributes


def softness(contact: Contact) -> dict[str, object]:
    attributes: dict[str, object] = {}
    if contact.settling_time:
        attributes["solref"] = (contact.settling_time, 1)
    if contact.give:
        attributes["solimp"] = (0, 0.95, round(contact.give, 6))  # the contact fades in
    return attributes


def placed(frame: Array) -> dict[str, object]:
    """The `pos` and `quat` attributes of a frame, where they are not MuJoCo's defaults."""
    position = xyz(frame)
    quaternion = tidy(pose.to_quaternion(frame))
    return {"pos": position if any(position) else None, "quat": quaternion if any(quaternion[1:]) else None}


def add_inertial(body: Element, inertia: Inertia) -> None:
    # MuJoCo's own diagonalisation has an absolute tolerance, too coarse for small parts.
    moments, axes = inertia.principal()
    # A thin plate lies on the edge of what MuJoCo accepts, and rounding may push it over.
    moments = np.minimum(moments, (moments.sum() - moments) * (1 - 1e-10))
    frame = pose.affine(axes, inertia.centre)
    add(body, "inertial", pos=xyz(frame), quat=placed(frame)["quat"], mass=inertia.mass, diaginertia=moments)
