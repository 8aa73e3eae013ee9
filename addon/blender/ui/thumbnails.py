"""Draw a mesh as a small picture, without a graphics card."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry import pose
from ...geometry.mesh import Material, Mesh, normals
from ...geometry.pose import Array

_VIEW_AXES = pose.frame_along((0.8, 1, 0.65), x=(-1, 0.8, 0))[:3, :3]  # right, up and towards the viewer
_LIGHT_DIRECTION = pose.unit((-0.3, 0.6, 0.75))
_AMBIENT_LIGHT = 0.4
_DIRECT_LIGHT = 0.6
_GAMMA = 2.2
_FILLED_SHARE = 0.92  # of the picture's width or height
_OVERSAMPLING = 2  # smooths the edges
_PIXEL_CENTRE = 0.5


class _Fragments(NamedTuple):
    """One row for each pixel of each triangle."""

    triangles: Array  # indices
    pixels: Array  # x and y


def picture(mesh: Mesh, materials: Sequence[Material], size: int) -> Array:
    """RGBA rows from the bottom up, seen from the front left and above, on a clear background."""
    fine_size = _OVERSAMPLING * size
    corners = _fitted_to_picture(mesh.vertices, fine_size)[mesh.triangles]
    colors = _shaded_colors(mesh, materials, corners)
    fragments = _fragments_far_to_near(corners)

    image = np.zeros((fine_size, fine_size, 4))
    x, y = fragments.pixels.T
    image[y, x] = colors[fragments.triangles]  # of several at one pixel, the last stays
    return shrunk(image, size)


def shrunk(image: Array, size: int) -> Array:
    """A square image at a size that divides its own."""
    factor = len(image) // size
    return image.reshape(size, factor, size, factor, 4).mean(axis=(1, 3))


def _fitted_to_picture(vertices: Array, size: int) -> Array:
    """In pixels: right, up and towards the viewer."""
    points = vertices @ _VIEW_AXES
    low = points.min(axis=0)
    high = points.max(axis=0)
    extent = (high - low)[:2].max() or 1
    centred = points - (low + high) / 2
    return centred * (_FILLED_SHARE * size / extent) + size / 2


def _shaded_colors(mesh: Mesh, materials: Sequence[Material], corners: Array) -> Array:
    """The RGBA of each triangle."""
    linear = np.array([material.color[:3] for material in materials])[mesh.triangle_slots]
    brightness = _AMBIENT_LIGHT + _DIRECT_LIGHT * np.abs(normals(corners) @ _LIGHT_DIRECTION)
    shaded = linear ** (1 / _GAMMA) * brightness[:, None]
    return np.column_stack([shaded, np.ones(len(shaded))])


def _fragments_far_to_near(corners: Array) -> _Fragments:
    candidates = _bounding_box_fragments(corners)
    weights = _corner_weights(corners, candidates)
    have_one_sign = (weights >= 0).all(axis=1) | (weights <= 0).all(axis=1)
    is_inside = have_one_sign & weights.any(axis=1)

    triangles = candidates.triangles[is_inside]
    pixels = candidates.pixels[is_inside].astype(int)
    weights = weights[is_inside]
    nearness = (weights * corners[triangles, :, 2]).sum(axis=1) / weights.sum(axis=1)
    order = np.argsort(nearness)
    return _Fragments(triangles[order], pixels[order])


def _bounding_box_fragments(corners: Array) -> _Fragments:
    """Every pixel of every triangle's bounding box."""
    first_pixels = np.ceil(corners[..., :2].min(axis=1) - _PIXEL_CENTRE)
    last_pixels = np.floor(corners[..., :2].max(axis=1) - _PIXEL_CENTRE)
    box_sizes = np.maximum(last_pixels - first_pixels + 1, 0).astype(int)
    pixel_counts = box_sizes.prod(axis=1)

    triangles = np.repeat(np.arange(len(corners)), pixel_counts)
    box_starts = np.cumsum(pixel_counts) - pixel_counts
    index_in_box = np.arange(len(triangles)) - box_starts[triangles]
    offsets = np.column_stack(np.divmod(index_in_box, box_sizes[triangles, 1]))
    return _Fragments(triangles, first_pixels[triangles] + offsets)


def _corner_weights(corners: Array, fragments: _Fragments) -> Array:
    """The barycentric coordinates of each pixel's centre in its triangle, times twice the triangle's signed area."""
    from_pixel = corners[fragments.triangles, :, :2] - fragments.pixels[:, None] - _PIXEL_CENTRE
    second = np.roll(from_pixel, -1, axis=1)
    third = np.roll(from_pixel, -2, axis=1)
    return second[..., 0] * third[..., 1] - second[..., 1] * third[..., 0]
