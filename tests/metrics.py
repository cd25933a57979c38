"""For each metric, a table with three plain groups under it."""

import numpy as np
from scipy.spatial.distance import cdist

from clustering.methods.registry import METHODS

EVERY_PAIR = [(slug, metric) for slug, method in METHODS.items() for metric in method.metrics]
N_FITTED, N_NEW = 90, 30


def grouped_table(metric):
    """The table and its true groups, then some new rows and theirs."""
    random, groups = np.random.default_rng(0), np.arange(N_FITTED + N_NEW) % 3
    rows = 10 * np.eye(3, 5)[groups] + random.normal(size=(len(groups), 5))
    if metric == "precomputed":
        rows = cdist(rows, rows[:N_FITTED], "cityblock")
    return rows[:N_FITTED], groups[:N_FITTED], rows[N_FITTED:], groups[N_FITTED:]
