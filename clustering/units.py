"""Working units, in which an offset, a scale factor or float32 storage changes no partition.

Data are centred, so that large offsets cost no precision. Rounded data (0.1, 0.2, 0.3) become
whole numbers, so that distances which are equal on paper are equal in the machine and ties
break the same way in any units.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats

SAMPLE_ROWS = 128
SAMPLE_COLUMNS = 64
BLOCK_CELLS = 2**18
COPY_CELLS = 2**16
SUBDIVISIONS = np.arange(1.0, 101.0)


@dataclass(frozen=True)
class Units:
    offset: Floats
    step: float = 1.0

    def apply(self, points: Floats) -> Floats:
        return (points - self.offset) / self.step

    def restore(self, points: Floats) -> Floats:
        return points * self.step + self.offset


def to_working_units(points: Floats) -> tuple[Floats, Units]:
    sample = _sorted_sample(points)
    offset = sample[len(sample) // 2]
    step = rounding_step(points)
    if step is None:
        if points.size > COPY_CELLS and np.abs(offset).max() < 10 * (sample[-1] - sample[0]).min():
            # Near enough to zero already, which saves copying a large table.
            return points, Units(np.zeros_like(offset))
        return points - offset, Units(offset)
    units = Units(offset, step)
    working = units.apply(points)
    return np.rint(working, out=working), units


def rounding_step(points: Floats) -> float | None:
    """The spacing of the grid on which all values lie, or None if there is no such grid."""
    sample = _sorted_sample(points)[:, :SAMPLE_COLUMNS]
    noise = _storage_noise(sample)
    gaps = np.diff(sample, axis=0).ravel()
    gaps = np.unique(gaps[gaps > 8 * np.spacing(np.abs(sample).max())])[:SAMPLE_ROWS]
    if gaps.size == 0:
        return None
    candidates = gaps[0] / SUBDIVISIONS[:, None]
    misfit = np.abs(gaps - np.rint(gaps / candidates) * candidates)
    allowed = np.minimum(noise * (1 + gaps / gaps[0]), 0.02 * candidates)
    fitting = np.flatnonzero((misfit <= allowed).all(axis=1))
    if fitting.size == 0:
        return None
    rough = gaps.sum() / np.rint(gaps / candidates[fitting[0]]).sum()
    return _confirm_step(points, rough)


def _confirm_step(points: Floats, rough: float) -> float | None:
    moments = np.zeros(2)
    for shifted, counts in _counted_blocks(points, rough):
        moments += (shifted * counts).sum(), (counts * counts).sum()
    fitted = float(moments[0] / moments[1])
    allowed = min(_storage_noise(points), 0.02 * rough)
    for step in (float(f"{fitted:.3g}"), fitted):
        blocks = _counted_blocks(points, rough)
        if all(np.abs(shifted - counts * step).max() <= allowed for shifted, counts in blocks):
            return step
    return None


def _counted_blocks(points: Floats, step: float) -> Iterator[tuple[Floats, Floats]]:
    """Distances from the first row, as they are and in steps, with no copy of a large table."""
    n_rows = max(1, BLOCK_CELLS // points.shape[1])
    for top in range(0, len(points), n_rows):
        shifted = points[top : top + n_rows] - points[0]
        yield shifted, np.rint(shifted / step)


def _sorted_sample(points: Floats) -> Floats:
    return np.sort(points[:: max(1, len(points) // SAMPLE_ROWS)], axis=0)


def _storage_noise(values: Floats) -> float:
    """How far storing `values` may have moved a difference between two of them."""
    with np.errstate(over="ignore"):
        single = np.array_equal(values, values.astype(np.float32))
    # Float64 gets slack for the arithmetic (shifting, scaling) that the values have been through.
    return float(max(values.max(), -values.min())) * (2.5e-7 if single else 1e-14)
