"""The distinct colours of a picture, with their counts, and histograms of them.

A colour's *key* interleaves the bits of its channels, so each bit halves a cell of the RGB cube.
In key order a cell's colours lie side by side, and a histogram is a set of cuts in that list. One
bit per possible key records which occur, and counting those bits gives a colour's row.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.arrays import Floats, Mask
from clustering.errors import InputError
from clustering.kernels.compiling import kernel

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint32]

KEY_BITS = 24
_SPREAD = np.array([int(f"{value:b}", 8) for value in range(256)], np.uint32)


@dataclass(frozen=True, eq=False)
class ColorTable:
    """`colors` (n, 3) are the colours of the visible `pixels`, and `counts` how often each occurs.

    A pixel is visible unless its alpha is 0.
    """

    pixels: Bytes
    colors: Bytes
    counts: Words
    _present: Words
    _rows_before: Words

    @classmethod
    def of(cls, pixels: ArrayLike) -> "ColorTable":
        checked = _as_pixels(pixels)
        present = np.zeros(2**KEY_BITS // 32, np.uint32)
        _mark(_in_a_row(checked), present)
        rows_before = np.zeros(len(present) + 1, np.uint32)
        np.cumsum(np.bitwise_count(present), dtype=np.uint32, out=rows_before[1:])
        if rows_before[-1] == 0:
            raise InputError("Every pixel is transparent. Choose a picture with something in it.")
        colors, counts = _tally(_in_a_row(checked), present, rows_before)
        return cls(checked, colors, counts, present, rows_before)

    @property
    def alpha(self) -> Bytes | None:
        return self.pixels[..., 3] if self.pixels.shape[-1] == 4 else None

    def histogram(self, most_cells: int) -> tuple[Floats, Floats]:
        """Up to `most_cells` cells, finest where pixels crowd: their mean colours and counts."""
        n_uncut = len(self.colors) - most_cells
        bar = np.partition(self._spreads, n_uncut)[n_uncut] if n_uncut > 0 else 0.0
        return _merge(self.colors, self.counts, self._spreads > bar)

    def sample(self, size: int, random: np.random.Generator) -> Bytes:
        """The colours of `size` visible pixels, or of all if there are fewer."""
        ends = np.cumsum(self.counts, dtype=np.int64)
        chosen = np.sort(random.choice(ends[-1], min(size, ends[-1]), replace=False))
        return self.colors[np.searchsorted(ends, chosen, side="right")]

    def per_pixel(self, per_color: Bytes) -> Bytes:
        """Each pixel's entry in `per_color`, or 0 where it is invisible."""
        values = _look_up(_in_a_row(self.pixels), self._present, self._rows_before, per_color)
        return values.reshape(self.pixels.shape[:-1])

    @cached_property
    def _spreads(self) -> NDArray[np.float32]:
        return _cell_spreads(self.colors, self.counts)


def _as_pixels(pixels: ArrayLike) -> Bytes:
    try:
        given = np.asarray(pixels)
    except ValueError:
        raise InputError("pixels has rows of different lengths. Pass a full picture.") from None
    if given.ndim not in (2, 3) or given.shape[-1] not in (3, 4) or given.size == 0:
        raise InputError(
            f"pixels has shape {given.shape}. Pass height × width × 3 (RGB) or × 4 (RGBA), "
            "as read_image returns, or a list of such pixels."
        )
    if given.dtype != np.uint8 and not (
        given.dtype.kind in "iuf"
        and ((given >= 0) & (given <= 255) & (given == given.round())).all()
    ):
        raise InputError(
            "pixels must be whole numbers from 0 to 255. "
            "If they run from 0 to 1, multiply by 255 and round."
        )
    return np.ascontiguousarray(given, np.uint8)


def _in_a_row(pixels: Bytes) -> Bytes:
    """Always read-only, or numba would compile each kernel once for either kind of array."""
    row = pixels.reshape(-1, pixels.shape[-1])
    row.flags.writeable = False
    return row


@kernel
def _key(red: int, green: int, blue: int) -> int:
    return np.int64(_SPREAD[green] << 2 | _SPREAD[red] << 1 | _SPREAD[blue])  # type: ignore[return-value]


@kernel
def _bits_below(word: int, key: int) -> int:
    """How many bits of `word` are set below the one that stands for `key`."""
    bits = word & ((1 << (key & 31)) - 1)
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    return (((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24) & 0xFF


@kernel
def _mark(pixels: Bytes, present: Words) -> None:
    for i in range(len(pixels)):
        if pixels.shape[1] == 3 or pixels[i, 3]:
            key = _key(pixels[i, 0], pixels[i, 1], pixels[i, 2])
            present[key >> 5] |= 1 << (key & 31)


@kernel
def _tally(pixels: Bytes, present: Words, rows_before: Words) -> tuple[Bytes, Words]:
    colors = np.empty((rows_before[-1], 3), np.uint8)
    counts = np.zeros(rows_before[-1], np.uint32)
    for i in range(len(pixels)):
        if pixels.shape[1] == 3 or pixels[i, 3]:
            red, green, blue = pixels[i, 0], pixels[i, 1], pixels[i, 2]
            key = _key(red, green, blue)
            row = rows_before[key >> 5] + _bits_below(present[key >> 5], key)
            colors[row, 0], colors[row, 1], colors[row, 2] = red, green, blue
            counts[row] += 1
    return colors, counts


@kernel
def _look_up(pixels: Bytes, present: Words, rows_before: Words, per_color: Bytes) -> Bytes:
    values = np.zeros(len(pixels), np.uint8)
    for i in range(len(pixels)):
        if pixels.shape[1] == 3 or pixels[i, 3]:
            key = _key(pixels[i, 0], pixels[i, 1], pixels[i, 2])
            values[i] = per_color[rows_before[key >> 5] + _bits_below(present[key >> 5], key)]
    return values


@kernel
def _cell_spreads(colors: Bytes, counts: Words) -> NDArray[np.float32]:
    """For each colour, the sum of squares within the smallest cell that also holds the next.

    Cutting the list of colours wherever this is large halves the cells that most need it.
    """
    spreads = np.zeros(len(colors), np.float32)
    # Lower halves that wait for their upper half: their moments, last row and bits that differ.
    moments = np.empty((KEY_BITS + 1, 5))
    ends, changes = np.empty(KEY_BITS + 1, np.int64), np.empty(KEY_BITS + 1, np.int64)
    depth, key = 0, _key(colors[0, 0], colors[0, 1], colors[0, 2])
    for i in range(len(colors)):
        following = 1 << KEY_BITS
        if i + 1 < len(colors):
            following = _key(colors[i + 1, 0], colors[i + 1, 1], colors[i + 1, 2])
        change, key, mass = key ^ following, following, float(counts[i])
        red, green, blue = mass * colors[i, 0], mass * colors[i, 1], mass * colors[i, 2]
        squares = red * colors[i, 0] + green * colors[i, 1] + blue * colors[i, 2]
        while depth and changes[depth - 1] < change:
            depth -= 1
            red += moments[depth, 0]
            green += moments[depth, 1]
            blue += moments[depth, 2]
            squares += moments[depth, 3]
            mass += moments[depth, 4]
            spreads[ends[depth]] = squares - (red * red + green * green + blue * blue) / mass
        moments[depth, 0], moments[depth, 1], moments[depth, 2] = red, green, blue
        moments[depth, 3], moments[depth, 4] = squares, mass
        ends[depth], changes[depth] = i, change
        depth += 1
    return spreads


@kernel
def _merge(colors: Bytes, counts: Words, cut_after: Mask) -> tuple[Floats, Floats]:
    n_cells = 1 + np.count_nonzero(cut_after)
    means, weights = np.zeros((n_cells, 3)), np.zeros(n_cells)
    cell = 0
    for i in range(len(colors)):
        weights[cell] += counts[i]
        for j in range(3):
            means[cell, j] += float(counts[i]) * colors[i, j]
        cell += cut_after[i]
    for cell in range(n_cells):
        for j in range(3):
            means[cell, j] /= weights[cell]
    return means, weights
