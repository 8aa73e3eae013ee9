"""Read the sensors of an MJCF model that are of one of Linkwright's kinds. Their elements still pass through."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from ...files.markup import Element, add
from ...files.passthrough_mjcf import numbers
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Anchor, Placement
from ...model.part import Part
from ...model.sensor_specs import CameraSpec, ContactSpec, ForceTorqueSpec, ImuSpec, SensorSpec
from ..imported_tree import ImportedTree
from .compiled import CompiledModel, frame_at

# MJCF states no rates, and often no resolution.
RATE_HZ = 100.0
CAMERA_RATE_HZ = 30.0
USUAL_PIXELS = (640, 480)
_MOST_PIXELS = 10_000
_SENSOR_IN_CAMERA = pose.affine(np.array([[0.0, -1, 0], [0, 0, 1], [-1, 0, 0]]))  # a camera looks along its -z
_LENS_ATTRIBUTES = {"sensorsize", "orthographic", "projection", "distortion"}  # with one, fovy does not describe it


class SensorReader:
    def __init__(self, compiled: CompiledModel, root: str, tree: ImportedTree) -> None:
        self._compiled = compiled
        self._root = root
        self._tree = tree
        self.placements: list[Placement] = []  # each is fixed to a link, by that link's name

    def read(self, passthrough: Element) -> None:
        by_site: dict[str, dict[str, Element]] = defaultdict(dict)
        for element in passthrough.iterfind("sensor/*[@site]"):
            by_site[element.get("site")].setdefault(element.tag, element)
        model = self._compiled.model
        touched = [model.site(name).bodyid[0] for name, elements in by_site.items() if "touch" in elements]
        for name, elements in by_site.items():
            site = model.site(name)
            self._read_site(site, elements, is_only_touch=touched.count(site.bodyid[0]) == 1)
        for camera in passthrough.iterfind("attached/camera[@name]"):
            self._read_camera(camera)

    def _read_site(self, site: Any, elements: dict[str, Element], is_only_touch: bool) -> None:
        link = self._compiled.body_names[site.bodyid[0]]
        if link not in self._tree.links:
            return
        origin = frame_at(site.pos, site.quat)
        if {"accelerometer", "gyro"} <= elements.keys():
            pair = [elements["accelerometer"], elements["gyro"]]
            self._add(f"{site.name}_imu", "Imu", ImuSpec(rate_hz=RATE_HZ), link, origin, pair)
        if {"force", "torque"} <= elements.keys() and link != self._root:
            pair = [elements["force"], elements["torque"]]
            self._add(f"{site.name}_wrench", "Force_torque", ForceTorqueSpec(rate_hz=RATE_HZ), link, origin, pair)
        # A Contact sensor feels its whole link, so it cannot stand for one of several zones.
        is_solid = any(body.role != "visual" for body in self._tree.links[link].part.bodies)
        if "touch" in elements and is_only_touch and is_solid:
            name = elements["touch"].get("name") or f"{site.name}_touch"
            self._add(name, "Contact", ContactSpec(rate_hz=RATE_HZ), link, origin, [elements["touch"]])

    def _read_camera(self, element: Element) -> None:
        """One that tracks a body, or is on the world, is a view of the robot and no sensor."""
        camera = self._compiled.model.camera(element.get("name"))
        is_view = camera.mode[0] != 0 or camera.bodyid[0] == 0
        if is_view or _LENS_ATTRIBUTES.intersection(element.attrib):
            return
        width, height = USUAL_PIXELS
        stated = numbers(element, "resolution")
        if len(stated) == 2 and min(stated) > 1 and max(stated) <= _MOST_PIXELS:
            width, height = map(int, stated)
        fov = 2 * math.atan(math.tan(math.radians(camera.fovy[0]) / 2) * width / height)
        spec = CameraSpec(rate_hz=CAMERA_RATE_HZ, pixels=(width, height), fov_rad=fov)
        origin = frame_at(camera.pos, camera.quat) @ _SENSOR_IN_CAMERA
        self._add(camera.name, "Camera", spec, element.get("body"), origin, [element])
        element.find("senses").set("lens", f"{width} {height} {fov!r}")

    def _add(self, name: str, kind: str, spec: SensorSpec, link: str, origin: Array, elements: list[Element]) -> None:
        name = self._tree.unused_name(name)
        while any(placement.name == name for placement in self.placements):
            name = self._tree.unused_name(f"{name}_")
        part = Part(name, kind, spec=spec, verbatim=True)
        self.placements.append(Placement(name, part, self._compiled.where, anchor=Anchor(origin, link), parent=link))
        for element in elements:
            add(element, "senses", part=name, body=link, pos=origin[:3, 3], quat=pose.to_quaternion(origin))
