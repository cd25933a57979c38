"""Distances between rows with missing cells, over the columns that both rows have."""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels.compiling import kernel

EUCLIDEAN, MANHATTAN, CHEBYSHEV, COSINE, CORRELATION = range(5)
_UNDEFINED = -1.0


@kernel
def over_shared_columns(
    points: Floats, present: Floats, metric: int, out: Floats
) -> tuple[int, int]:
    """Fill `out`, or stop at the first pair that has no distance and return it."""
    pair = 0
    for i in range(len(points)):
        for j in range(i + 1, len(points)):
            out[pair] = _distance(points, present, i, j, metric)
            if out[pair] == _UNDEFINED:
                return i, j
            pair += 1
    return -1, -1


@kernel
def nearest(points: Floats, present: Floats, metric: int, n_among: int) -> tuple[Integers, Floats]:
    """For each row after the first `n_among`, the nearest of those (or -1) and its distance."""
    found, least = np.full(len(points), -1), np.full(len(points), np.inf)
    for i in range(n_among, len(points)):
        for j in range(n_among):
            distance = _distance(points, present, i, j, metric)
            if distance != _UNDEFINED and distance < least[i]:
                found[i], least[i] = j, distance
    return found[n_among:], least[n_among:]


@kernel
def _distance(points: Floats, present: Floats, i: int, j: int, metric: int) -> float:
    if metric < COSINE:
        return _difference(points, present, i, j, metric)
    return _one_minus_cosine(points, present, i, j, metric == CORRELATION)


@kernel
def _difference(points: Floats, present: Floats, i: int, j: int, metric: int) -> float:
    """Sums are scaled up to all the columns, so that sharing few does not make rows close."""
    n_columns, shared, total = points.shape[1], 0.0, 0.0
    for c in range(n_columns):
        both = present[i, c] * present[j, c]
        gap = both * abs(points[i, c] - points[j, c])
        shared += both
        total += gap * gap if metric == EUCLIDEAN else gap
    if shared == 0:
        return _UNDEFINED
    if metric == CHEBYSHEV:
        widest = 0.0
        for c in range(n_columns):
            widest = max(widest, present[i, c] * present[j, c] * abs(points[i, c] - points[j, c]))
        return widest
    total *= n_columns / shared
    return float(np.sqrt(total)) if metric == EUCLIDEAN else total


@kernel
def _one_minus_cosine(points: Floats, present: Floats, i: int, j: int, centred: bool) -> float:
    """One minus the cosine of two rows. Centring them first makes that cosine the correlation."""
    shared = sum_i = sum_j = 0.0
    for c in range(points.shape[1]):
        shared += present[i, c] * present[j, c]
        sum_i += points[i, c] * present[j, c]
        sum_j += points[j, c] * present[i, c]
    if shared == 0:
        return _UNDEFINED
    mean_i, mean_j = (sum_i / shared, sum_j / shared) if centred else (0.0, 0.0)
    product = squares_i = squares_j = 0.0
    for c in range(points.shape[1]):
        both = present[i, c] * present[j, c]
        a, b = both * (points[i, c] - mean_i), both * (points[j, c] - mean_j)
        product += a * b
        squares_i += a * a
        squares_j += b * b
    # Equal values can differ from their mean by a rounding error, which is not a spread.
    if squares_i <= 1e-28 * shared * mean_i**2 or squares_j <= 1e-28 * shared * mean_j**2:
        return _UNDEFINED
    return max(0.0, 1 - product / float(np.sqrt(squares_i) * np.sqrt(squares_j)))
