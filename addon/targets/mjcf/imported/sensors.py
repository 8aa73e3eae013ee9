"""An imported camera, with what the user has changed of its part since."""

import math

import numpy as np

from ....files.markup import Element, text
from ....files.passthrough_mjcf import numbers
from ....model.robot import Sensor
from ....model.sensor_specs import CameraSpec


def apply_lens(element: Element, senses: Element, sensor: Sensor) -> None:
    """`senses` has the pixels and the field of view as they were imported."""
    spec = sensor.spec
    if element.tag != "camera" or not isinstance(spec, CameraSpec):
        return
    if not np.allclose(numbers(senses, "lens", "0"), (*spec.pixels, spec.fov_rad), rtol=1e-6):
        element.set("resolution", text(spec.pixels))
        element.set("fovy", text(math.degrees(spec.vertical_fov)))
