"""Reducing a picture to a few colours: choose a palette, then give each pixel its nearest."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats
from clustering.errors import InputError
from clustering.images.colors import Bytes, ColorTable
from clustering.images.palettes import PALETTES
from clustering.kernels import lloyd
from clustering.validation import one_of, random_source, whole_number

MOST_COLORS = 256
# Colours measured at once, which keeps memory small however many a picture has.
BATCH = 8192


@dataclass(frozen=True, eq=False)
class Quantized:
    """`palette` holds the colours in use, commonest first, and `indices` each pixel's row in it.

    `shares` and `mse` (per channel, on the 0–255 scale) count visible pixels only. Invisible
    pixels have index 0.
    """

    palette: Bytes
    indices: Bytes
    shares: Floats
    mse: float
    alpha: Bytes | None = None

    @cached_property
    def pixels(self) -> Bytes:
        """The picture in its new colours, with the transparency that it had."""
        colors = self.palette[self.indices]
        return colors if self.alpha is None else np.concatenate([colors, self.alpha[..., None]], -1)

    @property
    def psnr(self) -> float:
        """The peak signal-to-noise ratio in decibels; infinite for an exact copy."""
        return 10 * math.log10(255**2 / self.mse) if self.mse else math.inf


def quantize(
    pixels: ArrayLike,
    n_colors: int,
    *,
    method: str = "kmeans",
    sample_size: int | None = None,
    seed: int = 0,
) -> Quantized:
    """Redraw `pixels` (height × width × 3 or 4, from 0 to 255) in at most `n_colors` colours.

    `method` is "kmeans", "median-cut" or "random" (the colours of random pixels). With a
    `sample_size`, the palette is chosen from that many random pixels instead of all.
    """
    table = ColorTable.of(pixels)
    palette = choose_palette(table, n_colors, method=method, sample_size=sample_size, seed=seed)
    return repaint(table, palette)


def choose_palette(
    table: ColorTable,
    n_colors: int,
    *,
    method: str = "kmeans",
    sample_size: int | None = None,
    seed: int = 0,
) -> Bytes:
    n_colors = whole_number("n_colors", n_colors, 1)
    if n_colors > MOST_COLORS:
        raise InputError(f"n_colors is {n_colors:,}, but a palette holds at most {MOST_COLORS}.")
    choose, random = PALETTES[one_of("method", method, PALETTES)], random_source(seed)
    if sample_size is not None:
        table = ColorTable.of(table.sample(whole_number("sample_size", sample_size, 1), random))
    return choose(table, n_colors, random)


def repaint(table: ColorTable, palette: Bytes) -> Quantized:
    """Give every visible pixel its nearest colour in `palette`, without dithering."""
    centers = palette.astype(float)
    nearest = np.empty(len(table.colors), np.uint8)
    usage, error = np.zeros(len(palette)), 0.0
    for start in range(0, len(nearest), BATCH):
        batch = slice(start, start + BATCH)
        labels, costs, _ = lloyd.assign(table.colors[batch].astype(float), centers)
        nearest[batch] = labels
        usage += np.bincount(labels, table.counts[batch], len(palette))
        error += float((costs * table.counts[batch]).sum())
    order = np.argsort(-usage, kind="stable")
    indices = table.per_pixel(np.argsort(order).astype(np.uint8)[nearest])
    used, n_visible = order[: np.count_nonzero(usage)], float(usage.sum())
    alpha = None if table.alpha is None else table.alpha.copy()
    return Quantized(
        palette[used], indices, usage[used] / n_visible, error / (3 * n_visible), alpha
    )
