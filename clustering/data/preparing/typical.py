"""Typical rows, from which gaps are filled.

A column's median may lie between two clusters, where the filled rows would form a third. A
typical row is the mean of some rows that are alike, so it lies inside a cluster.
"""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import nan_euclidean_distances

from clustering.arrays import Floats

SAMPLE_ROWS = 1000
MOST_TYPICAL = 40
ROWS_EACH = 5
MOST_CELLS = 100_000


class Typical(NamedTuple):
    """The commonest `rows` come first. `scatter` is the variance of a feature about them."""

    rows: Floats
    scatter: float


def find_typical(features: Floats) -> Typical:
    """Every feature must have a value in some row."""
    middle = np.nanmean(features, axis=0)
    # A row that is mostly gaps would be typical of nothing but the filling.
    n_gaps = np.isnan(features).sum(axis=1)
    features = features[n_gaps <= max(np.median(n_gaps), len(middle) / 4)]
    sample = _filled_from_neighbours(_sample(features, middle) - middle)
    count = int(np.clip(min(len(sample) // ROWS_EACH, MOST_CELLS // len(middle)), 1, MOST_TYPICAL))
    with warnings.catch_warnings():
        # Rows that repeat leave some of the groups empty, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        fit = KMeans(count, n_init=1, max_iter=20, random_state=0).fit(sample)
    sizes = np.bincount(fit.labels_, minlength=count)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    rows = np.array([sample[fit.labels_ == group].mean(axis=0) for group in order])
    # Rows that all equal their typical rows still need some scatter to divide by.
    scatter = max(fit.inertia_ / sample.size, 1e-4 * sample.var()) or 1.0
    return Typical(rows + middle, float(scatter))


def _sample(features: Floats, middle: Floats) -> Floats:
    """The same rows in the same order, whatever their order in the table."""
    direction = np.random.default_rng(0).normal(size=len(middle))
    order = np.argsort(np.nan_to_num(features - middle) @ direction, kind="stable")
    places = np.linspace(0, len(order) - 1, min(len(order), SAMPLE_ROWS)).astype(int)
    sample: Floats = features[order[places]]
    return sample


def _filled_from_neighbours(sample: Floats) -> Floats:
    """Each gap takes the value of the nearest row that has one."""
    filled, rows = sample.copy(), np.flatnonzero(np.isnan(sample).any(axis=1))
    if len(rows):
        present = (~np.isnan(sample)).astype(float)
        # A row that shares few columns may be near by luck, so each that it lacks counts as an
        # average difference.
        variances = np.nan_to_num(sample**2).sum(axis=0) / np.maximum(present.sum(axis=0), 1)
        shared = present[rows] @ present.T / sample.shape[1]
        distances = np.nan_to_num(nan_euclidean_distances(sample[rows], sample, squared=True))
        distances = distances * shared + 2 * (present[rows] * variances) @ (1 - present).T
        distances = (distances / (variances.sum() or 1)).round(9)
        neighbours = np.argsort(distances, axis=1, kind="stable")
        for donors in neighbours.T:
            waiting = np.isnan(filled[rows]).any(axis=1)
            if not waiting.any():
                break
            open_rows = rows[waiting]
            cells = filled[open_rows]
            filled[open_rows] = np.where(np.isnan(cells), sample[donors[waiting]], cells)
    return np.nan_to_num(filled)
