"""Writing pictures as PNG, which is lossless."""

import io

import numpy as np
from PIL import Image

from clustering.images.colors import Bytes
from clustering.images.quantizing import MOST_COLORS, Quantized

FAST, SMALL = 1, 6


def png_of(image: Image.Image, effort: int = SMALL) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=effort)
    return file.getvalue()


def indexed_image(indices: Bytes, palette: Bytes) -> Image.Image:
    """`palette` is (n, 3), or (n, 4) with alpha."""
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes(), "RGBA"[: palette.shape[1]])
    return image


def image_of(result: Quantized) -> Image.Image:
    """An indexed image, unless colours and degrees of transparency make over 256 pairs."""
    if result.alpha is None:
        return indexed_image(result.indices, result.palette)
    pairs = result.indices.astype(np.uint16)
    pairs <<= 8
    pairs |= result.alpha
    occurs = np.zeros(2**16, bool)
    occurs[pairs] = True
    used = np.flatnonzero(occurs)
    if len(used) > MOST_COLORS:
        image = indexed_image(result.indices, result.palette).convert("RGBA")
        image.putalpha(Image.fromarray(result.alpha))
        return image
    palette = np.column_stack([result.palette[used >> 8], used & 255]).astype(np.uint8)
    return indexed_image((np.cumsum(occurs) - 1).astype(np.uint8)[pairs], palette)
