"""The metrics that SciPy lacks. Each gives the distance from every row of `a` to every row of `b`.

Exported scripts copy these functions as they stand, so each may use NumPy and nothing else.
"""

import numpy as np


def given(a: np.ndarray, b: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Distances that were given as a matrix. A row holds just its own place in it."""
    return np.asarray(matrix[np.ix_(a[:, 0].astype(int), b[:, 0].astype(int))])


def gower(
    a: np.ndarray, b: np.ndarray, weights: np.ndarray, ranges: np.ndarray, periods: np.ndarray
) -> np.ndarray:
    """The weighted mean, over the columns that both rows have, of a difference from 0 to 1.

    A category has a range of 1, so any two differ by 1. Rows with no column in common are 1 apart.
    """
    total, shared = np.zeros((2, len(a), len(b)))
    for column, (weight, period) in enumerate(zip(weights, periods, strict=True)):
        apart = np.abs(a[:, column, None] - b[:, column])
        if period:
            apart = np.abs(apart - period * np.rint(apart / period))
        total += weight * np.nan_to_num(np.minimum(apart / ranges[column], 1))
        shared += weight * ~np.isnan(apart)
    mean = np.divide(total, shared, out=np.ones_like(total), where=shared > 0)
    # Rounding off the last digits makes distances equal that are equal on paper.
    return np.asarray(np.rint(mean * 2**40) / 2**40)


def jaccard(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of the columns where either row says yes, the share where only one does. Gaps are skipped."""
    yes_a, yes_b = weights * (a == 1), (b == 1).T.astype(float)
    only_one = yes_a @ (b == 0).T.astype(float) + (weights * (a == 0)) @ yes_b
    either = only_one + yes_a @ yes_b
    return np.asarray(np.divide(only_one, either, out=np.zeros_like(either), where=either > 0))


def haversine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Kilometres along the globe, between rows of latitude and longitude in degrees."""
    (north_a, east_a), (north_b, east_b) = np.radians(a).T[:, :, None], np.radians(b).T
    across = np.cos(north_a) * np.cos(north_b) * np.sin((east_a - east_b) / 2) ** 2
    half_chord = np.sqrt(np.sin((north_a - north_b) / 2) ** 2 + across)
    return np.asarray(2 * 6371.0088 * np.arcsin(np.minimum(half_chord, 1)))
