"""Distances between all pairs of rows, in SciPy's condensed order."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clustering.arrays import Floats
from clustering.errors import InputError

# Our names, and SciPy's.
METRICS = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "cosine": "cosine",
    "correlation": "correlation",
}


def pair_distances(points: Floats, metric: str) -> Floats:
    if metric == "precomputed":
        return _condense(points)
    if metric in ("cosine", "correlation"):
        flat = ~points.any(axis=1) if metric == "cosine" else np.ptp(points, axis=1) == 0
        if flat.any():
            what = "all zeros" if metric == "cosine" else "the same in every column"
            raise InputError(
                f"Row {int(np.argmax(flat))} (counted from 0) is {what}, so its {metric} "
                "distance is not defined. Drop it, or choose another metric."
            )
    distances: Floats = pdist(points, METRICS[metric])
    return distances


def _condense(matrix: Floats) -> Floats:
    square = matrix.shape[0] == matrix.shape[1]
    slack = 1e-9 * np.abs(matrix).max()
    if not square or matrix.min() < 0 or np.abs(matrix - matrix.T).max() > slack:
        raise InputError("A distance matrix must be square, symmetric and never negative.")
    if np.diag(matrix).max() > slack:
        raise InputError("A distance matrix must have zeros on its diagonal.")
    distances: Floats = squareform(matrix, checks=False)
    return distances
