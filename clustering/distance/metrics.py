"""Distances between all pairs of rows, in SciPy's condensed order."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clustering.arrays import Floats
from clustering.distance.matrix import check_distances
from clustering.errors import InputError
from clustering.kernels.compiling import kernel

# Our names, and SciPy's.
METRICS = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "cosine": "cosine",
    "correlation": "correlation",
}
_EUCLIDEAN, _MANHATTAN, _CHEBYSHEV, _COSINE, _CORRELATION = range(len(METRICS))
_UNDEFINED = -1.0


def pair_distances(points: Floats, metric: str, names: Sequence[str] | None = None) -> Floats:
    """Rows with missing cells are compared on the columns that both have, as R's `dist` does.

    `names` are what messages call the rows.
    """
    if metric == "precomputed":
        return _condense(points)
    if metric in ("cosine", "correlation"):
        low, high = np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)
        flat = (low == high) & ((high == 0) | (metric == "correlation"))
        if flat.any():
            what = "all zeros" if metric == "cosine" else "the same in every column"
            raise InputError(
                f"{_name(int(np.argmax(flat)), names)} is {what}, so its {metric} "
                "distance is not defined. Drop it, or choose another metric."
            )
    present = ~np.isnan(points)
    if present.all():
        distances: Floats = pdist(points, METRICS[metric])
        return distances
    filled, weights = np.where(present, points, 0.0), present.astype(float)
    distances = np.empty(len(points) * (len(points) - 1) // 2)
    code = list(METRICS).index(metric)
    first, second = _over_shared_columns(filled, weights, code, distances)
    if first < 0:
        return distances
    pair = f"{_name(first, names)} and {_name(second, names)}"
    if (present[first] & present[second]).any():
        raise InputError(
            f"{pair} share too few different values for a {metric} distance. "
            "Drop one of them, or choose another metric."
        )
    raise InputError(
        f"{pair} have no filled cell in common, so there is no distance between them. "
        "Drop one of them, or fill in its missing cells."
    )


def _name(row: int, names: Sequence[str] | None) -> str:
    return f"Row {row} (counted from 0)" if names is None else names[row]


@kernel
def _over_shared_columns(
    points: Floats, present: Floats, metric: int, out: Floats
) -> tuple[int, int]:
    """Fill `out`, or stop at the first pair that has no distance and return it."""
    pair = 0
    for i in range(len(points)):
        for j in range(i + 1, len(points)):
            if metric < _COSINE:
                out[pair] = _apart(points, present, i, j, metric)
            else:
                out[pair] = _unaligned(points, present, i, j, metric == _CORRELATION)
            if out[pair] == _UNDEFINED:
                return i, j
            pair += 1
    return -1, -1


@kernel
def _apart(points: Floats, present: Floats, i: int, j: int, metric: int) -> float:
    """Sums are scaled up to all the columns, so that sharing few does not make rows close."""
    n_columns, shared, total = points.shape[1], 0.0, 0.0
    for c in range(n_columns):
        both = present[i, c] * present[j, c]
        gap = both * abs(points[i, c] - points[j, c])
        shared += both
        total += gap * gap if metric == _EUCLIDEAN else gap
    if shared == 0:
        return _UNDEFINED
    if metric == _CHEBYSHEV:
        widest = 0.0
        for c in range(n_columns):
            widest = max(widest, present[i, c] * present[j, c] * abs(points[i, c] - points[j, c]))
        return widest
    total *= n_columns / shared
    return float(np.sqrt(total)) if metric == _EUCLIDEAN else total


@kernel
def _unaligned(points: Floats, present: Floats, i: int, j: int, centred: bool) -> float:
    """One minus the cosine of two rows. Centring them first makes that cosine the correlation."""
    shared = sum_i = sum_j = 0.0
    for c in range(points.shape[1]):
        shared += present[i, c] * present[j, c]
        sum_i += points[i, c] * present[j, c]
        sum_j += points[j, c] * present[i, c]
    if shared == 0:
        return _UNDEFINED
    mean_i, mean_j = centred * sum_i / shared, centred * sum_j / shared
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


def _condense(matrix: Floats) -> Floats:
    distances: Floats = squareform(check_distances(matrix), checks=False)
    return distances
