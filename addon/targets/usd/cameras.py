"""Cameras. Of any other sensor, USD gets only the frame."""

import math

from ...geometry import pose
from ...model.sensor_specs import CameraSpec, DepthCameraSpec
from .usda import Prim

CAMERA_KINDS = ("Camera", "Depth_camera")
_LOOKING_ALONG_X = pose.frame_along(-pose.X, x=-pose.Y)  # a camera looks along its -z, with y up
_APERTURE = 0.36  # 36 mm, since USD measures a lens in tenths of the stage's unit
_USUAL_RANGE_M = (0.01, 1000.0)


def describe_camera(prim: Prim, spec: CameraSpec) -> None:
    """The prim is a child of the sensor's frame."""
    width, height = spec.pixels
    prim.place(_LOOKING_ALONG_X)
    prim.set("float focalLength", _APERTURE / 2 / math.tan(spec.fov_rad / 2))
    prim.set("float horizontalAperture", _APERTURE)
    prim.set("float verticalAperture", _APERTURE * height / width)
    prim.set("float2 clippingRange", tuple(spec.range_m) if isinstance(spec, DepthCameraSpec) else _USUAL_RANGE_M)
