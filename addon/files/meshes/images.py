"""The images of textures. PNG and JPEG files are kept as they are; any other becomes a PNG."""

import io
import struct
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...geometry.mesh import Projection, Texture
from ...geometry.pose import Array
from ...model.errors import require_module

MAX_PIXELS = 80_000_000
TOO_MANY_PIXELS = f"has over {MAX_PIXELS:,} pixels"

_SUFFIX_BY_SIGNATURE = {b"\x89PN": ".png", b"\xff\xd8\xff": ".jpg"}
_CUT_SHORT = "it is damaged or cut short"
_PNG_SIZE_OFFSET = 16
_JPEG_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}  # these state the size
_JPEG_SCAN_MARKER = 0xDA
_JPEG_PADDING = 0xFF
_JPEG_END = b"\xff\xd9"

ReadTexture = Callable[[str], Texture | None]  # by the file's name; None if it is missing or damaged


def image_suffix(data: bytes) -> str | None:
    """By the content, since a file's name may lie. None for what is neither a PNG nor a JPEG."""
    return _SUFFIX_BY_SIGNATURE.get(data[:3])


def decode_texture(data: bytes) -> Texture:
    """Raises ValueError for what is no image, is cut short, or is too large."""
    suffix = image_suffix(data)
    if not suffix:
        return encode_texture(_pixels(data))
    # These two are copied without Pillow, which may not be installed, so they are checked without it.
    try:
        width, height = _size_of_whole_png(data) if suffix == ".png" else _size_of_whole_jpeg(data)
    except struct.error:
        raise ValueError(_CUT_SHORT) from None
    _require_few_pixels(width, height)
    return Texture(data, suffix)


def _size_of_whole_png(data: bytes) -> tuple[int, int]:
    if data.rfind(b"IEND") <= data.rfind(b"IDAT"):
        raise ValueError(_CUT_SHORT)
    width, height = struct.unpack_from(">II", data, _PNG_SIZE_OFFSET)
    return width, height


def _size_of_whole_jpeg(data: bytes) -> tuple[int, int]:
    """Its segments are stepped over, since one may hold a thumbnail with a size and an end of its own."""
    width = height = 0
    start = data.find(b"\xff", 2)
    while start >= 0:
        marker, length = struct.unpack_from(">xBH", data, start)
        if marker == _JPEG_SCAN_MARKER and data.find(_JPEG_END, start) >= 0:
            return width, height
        if marker in _JPEG_FRAME_MARKERS:
            height, width = struct.unpack_from(">5xHH", data, start)
        start = data.find(b"\xff", start + (1 if marker == _JPEG_PADDING else 2 + length))
    raise ValueError(_CUT_SHORT)


def _require_few_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ValueError(f"it {TOO_MANY_PIXELS}")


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
    _require_few_pixels(*image.size)
    if image.mode.startswith("I;16"):  # Pillow would clip 16-bit greys to white
        image = _pillow().fromarray((np.asarray(image) >> 8).astype(np.uint8))
    has_alpha = "A" in image.getbands() or "transparency" in image.info
    return np.asarray(image.convert("RGBA" if has_alpha else "RGB"))


def _pixels(data: bytes) -> Array:
    pillow = _pillow()
    try:
        with warnings.catch_warnings(action="ignore"):  # of a size that is refused below
            image = pillow.open(io.BytesIO(data), formats=("JPEG", "BMP", "TGA", "TIFF", "GIF", "WEBP"))
        if image.width * image.height <= MAX_PIXELS:
            return pixels_of(image)
    except pillow.DecompressionBombError:
        pass
    except Exception:  # on a damaged file, Pillow raises errors of every kind
        raise ValueError("it is damaged, or no PNG, JPEG, BMP, TGA, TIFF, GIF or WebP image") from None
    raise ValueError(f"it {TOO_MANY_PIXELS}")


def _pillow() -> Any:
    return require_module("PIL.Image", "Converting a texture", "pillow")
