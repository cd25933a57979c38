"""Affinity propagation: scikit-learn's election of exemplars, with a cost free of units."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from clustering.arrays import Integers
from clustering.errors import InputError
from clustering.validation import as_points, positive_number, whole_number

MOST_ROUNDS = 500
# Damped messages move slowly, so scikit-learn's 15 quiet rounds can pass before they have begun.
QUIET_ROUNDS = 40


@dataclass(frozen=True)
class Affinity:
    """`exemplars[c]` is the row that stands for cluster c."""

    labels: Integers
    exemplars: Integers


def affinity_propagation(
    X: ArrayLike, exemplar_cost: float = 10, *, damping: float = 0.9, seed: int = 0
) -> Affinity:
    """Each exemplar costs `exemplar_cost` median squared distances: minus the "preference"."""
    # Imported here so that the app starts without it.
    from sklearn.cluster import affinity_propagation as propagate

    points = as_points(X)
    cost = positive_number("exemplar_cost", exemplar_cost)
    if not 0.5 <= positive_number("damping", damping) < 1:
        raise InputError(f"damping must be at least 0.5 and below 1, not {damping!r}.")
    # Copies of a row tie for ever, so they stand as one point that counts for all of them.
    distinct, first, places, copies = np.unique(
        points, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    if len(distinct) == 1:
        return Affinity(places, first)
    squares = pdist(distinct, "sqeuclidean")
    # The outcome is checked below. `catch_warnings` is not safe across threads.
    unwanted = "Affinity propagation did not converge|All samples have mutually equal"
    warnings.filterwarnings("ignore", unwanted, module="sklearn")
    exemplars, labels, n_rounds = propagate(
        -squareform(squares / np.median(squares)) * copies[:, None],
        preference=-cost,
        damping=damping,
        max_iter=MOST_ROUNDS,
        convergence_iter=QUIET_ROUNDS,
        return_n_iter=True,
        random_state=whole_number("seed", seed, 0),
    )
    if n_rounds == MOST_ROUNDS:
        raise InputError(
            f"Affinity propagation did not converge in {MOST_ROUNDS} rounds. "
            "Change damping (0.9 usually works) or lower exemplar_cost."
        )
    return Affinity(labels[places], first[exemplars])
