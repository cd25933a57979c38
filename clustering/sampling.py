"""Seeded samples of rows, for work that cannot afford all of them."""

import numpy as np

from clustering.arrays import Integers

SMALL_CLUSTER_ROWS = 25


def sample_rows(n_rows: int, size: int, seed: int = 0) -> Integers:
    """At most `size` row numbers, in order."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(seed).choice(n_rows, size, replace=False))


def sample_by_cluster(labels: Integers, size: int, random: np.random.Generator) -> Integers:
    """About `size` row numbers, in order, with a fair share of each cluster and none lost."""
    if len(labels) <= size:
        return np.arange(len(labels))
    groups = labels - labels.min()
    sizes = np.bincount(groups)
    least = int(np.clip(size // (2 * len(sizes)), 2, SMALL_CLUSTER_ROWS))
    # One draw per row, whatever the labels, keeps the sample steady while a slider moves.
    draws = random.random(len(labels))
    chosen = draws < size / len(labels)
    short = np.bincount(groups[chosen], minlength=len(sizes)) < np.minimum(sizes, least)
    rows = np.flatnonzero(short[groups])
    rows = rows[np.lexsort((draws[rows], groups[rows]))]
    place = np.arange(len(rows)) - np.searchsorted(groups[rows], groups[rows])
    chosen[rows[place < least]] = True
    return np.flatnonzero(chosen)
