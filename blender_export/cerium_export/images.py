"""An image as the bytes of a file that Cerium reads."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .report import Warn

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")
_MAX_SIDE = 16384


def encode(image: Any, warn: Warn) -> bytes | None:
    """The image's own PNG or JPEG file if that shows what Blender does, or else a new PNG."""
    if 0 in image.size[:]:
        warn(f"it cannot be read from {image.filepath!r}, and is left out")
        return None
    if max(image.size) > _MAX_SIDE:
        warn(f"it has a side of over {_MAX_SIDE} pixels, and is left out")
        return None
    if image.source not in {"FILE", "GENERATED"}:
        warn("only one of its tiles or frames is exported")
    stored = _stored(image)
    return stored if stored.startswith(_SIGNATURES) else _as_png(image)


def _stored(image: Any) -> bytes:
    is_changed = image.is_dirty or image.colorspace_settings.name != "sRGB"
    if image.source != "FILE" or is_changed:
        return b""
    if image.packed_file:
        return bytes(image.packed_file.data)
    try:
        return Path(bpy.path.abspath(image.filepath, library=image.library)).read_bytes()
    except OSError:
        # Blender still holds the pixels of a file that has gone.
        return b""


def _as_png(image: Any) -> bytes:
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    pixels = pixels.reshape(-1, 4)
    color, alpha = pixels[:, :3], pixels[:, 3:]
    if image.is_float and image.alpha_mode != "CHANNEL_PACKED":
        np.divide(color, alpha, out=color, where=alpha > 0)
    # Blender gives an sRGB image's bytes as they are, and the others' pixels as linear light.
    if image.is_float or image.colorspace_settings.name != "sRGB":
        linear = color.clip(0, 1)
        color[:] = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)

    # A scratch image is packed, because saving the user's own would change it.
    scratch = bpy.data.images.new("Cerium export", *image.size, alpha=bool((alpha < 1).any()))
    try:
        scratch.pixels.foreach_set(pixels.ravel())
        scratch.pack()
        return bytes(scratch.packed_file.data)
    finally:
        bpy.data.images.remove(scratch)
