"""Distances to near neighbours, and the eps that they suggest."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from clustering.arrays import Floats
from clustering.validation import as_points, cluster_count

# Beyond this share of the sorted curve lie outliers, whose distances would hide its knee.
KNEE_SPAN = 0.99


def k_distances(X: ArrayLike, min_samples: int, *, sample_size: int | None = None) -> Floats:
    """For each row, the least eps at which it is a core point.

    With `sample_size`, about that many evenly spaced rows are measured, against all the rows.
    """
    points = as_points(X)
    min_samples = cluster_count("min_samples", min_samples, len(points))
    queries = points[:: max(1, len(points) // (sample_size or len(points)))]
    tree = KDTree(points, balanced_tree=False)
    distances: Floats = tree.query(queries, k=[min_samples])[0][:, 0]
    return distances


def suggest_eps(distances: Floats) -> float:
    """The knee of the sorted k-distances: the point farthest below the curve's chord."""
    ordered = np.sort(distances[distances > 0])
    if ordered.size == 0:
        return 1.0
    ordered = ordered[: max(1, round(KNEE_SPAN * len(ordered)))]
    chord = np.linspace(ordered[0], ordered[-1], len(ordered))
    return float(ordered[np.argmax(chord - ordered)])
