"""The images of textures. PNG and JPEG files are kept as they are; any other becomes a PNG."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...geometry.mesh import Projection, Texture
from ...geometry.pose import Array
from ...model.errors import require_module

_SUFFIX_BY_SIGNATURE = {b"\x89PN": ".png", b"\xff\xd8\xff": ".jpg"}

ReadTexture = Callable[[str], Texture | None]  # by the file's name; None if it is missing or damaged


def image_suffix(data: bytes) -> str | None:
    """By the content, since a file's name may lie. None for what is neither a PNG nor a JPEG."""
    return _SUFFIX_BY_SIGNATURE.get(data[:3])


def decode_texture(data: bytes) -> Texture:
    """Raises ValueError for what is no image."""
    suffix = image_suffix(data)
    if suffix:
        return Texture(data, suffix)
    return encode_texture(_pixels(data))


def as_png(texture: Texture) -> Texture:
    """Raises ValueError for a damaged image."""
    if texture.suffix == ".png":
        return texture
    return encode_texture(_pixels(texture.data), projection=texture.projection)


def encode_texture(pixels: Array, tint: Sequence[float] = (1, 1, 1), projection: Projection | None = None) -> Texture:
    """`pixels` are rows of RGB or RGBA bytes, from the top.

    The tint is multiplied into them, since formats disagree on whether a colour tints a texture.
    """
    if min(tint) < 1:
        pixels = pixels.copy()
        pixels[..., :3] = (pixels[..., :3] * np.array(tint)).round()
    png = io.BytesIO()
    _pillow().fromarray(pixels).save(png, "PNG")
    return Texture(png.getvalue(), ".png", projection)


def pixels_of(image: Any) -> Array:
    """Those of an image of Pillow's."""
    has_alpha = "A" in image.getbands() or "transparency" in image.info
    return np.asarray(image.convert("RGBA" if has_alpha else "RGB"))


def _pixels(data: bytes) -> Array:
    pillow = _pillow()
    try:
        return pixels_of(pillow.open(io.BytesIO(data), formats=("JPEG", "BMP", "TGA", "TIFF", "GIF", "WEBP")))
    except Exception:  # on a damaged file, Pillow raises errors of every kind
        raise ValueError("it is damaged, or no image") from None


def _pillow() -> Any:
    return require_module("PIL.Image", "Converting a texture", "pillow")
