"""The distance from each of some rows to each of others, for the metrics that have a loop."""

import numpy as np

from clustering.arrays import Floats
from clustering.kernels.compiling import kernel
from clustering.kernels.tiles import TILE, gather, new_tile, squared_distances


@kernel
def euclidean(first: Floats, second: Floats) -> Floats:
    distances, rows = np.empty((len(first), len(second))), np.arange(len(second))
    tile, width = new_tile(second.shape[1], 8 * TILE)
    for start in range(0, len(second), width):
        count = min(width, len(second) - start)
        gather(second, rows[start : start + count], tile)
        for row in range(len(first)):
            out = distances[row, start:]
            squared_distances(tile, np.int64(0), count, first, row, out)  # type: ignore[arg-type]
            for i in range(count):
                out[i] = np.sqrt(out[i])
    return distances


@kernel
def gower(
    first: Floats, second: Floats, weights: Floats, ranges: Floats, periods: Floats
) -> Floats:
    """The compiled form of `distance.formulas.gower`."""
    distances, rows = np.empty((len(first), len(second))), np.arange(len(second))
    tile, width = new_tile(second.shape[1], TILE)
    totals, shared = np.empty(width), np.empty(width)
    for start in range(0, len(second), width):
        count = min(width, len(second) - start)
        gather(second, rows[start : start + count], tile)
        for row in range(len(first)):
            totals[:], shared[:] = 0.0, 0.0
            for j in range(len(weights)):
                value, weight, shrink, period = first[row, j], weights[j], 1 / ranges[j], periods[j]
                turns_per_unit = 1 / period if period else 0.0
                for i in range(count):
                    apart = tile[j, i] - value
                    apart = abs(apart - period * np.rint(apart * turns_per_unit)) * shrink
                    # A gap gives NaN, which fails every comparison.
                    counted = weight if apart >= 0 else 0.0
                    totals[i] += counted * (apart if apart < 1 else 1.0)
                    shared[i] += counted
            out = distances[row, start:]
            for i in range(count):
                out[i] = np.rint(totals[i] / shared[i] * 2.0**40) / 2.0**40 if shared[i] else 1.0
    return distances


@kernel
def asymmetry(matrix: Floats) -> float:
    """The largest difference between a cell and its mirror image, read in cache-sized squares."""
    n, largest = len(matrix), 0.0
    for top in range(0, n, 32):
        for left in range(top, n, 32):
            for i in range(top, min(top + 32, n)):
                for j in range(left, min(left + 32, n)):
                    difference = abs(matrix[i, j] - matrix[j, i])
                    largest = difference if difference > largest else largest
    return largest
