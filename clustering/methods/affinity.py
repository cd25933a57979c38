"""Affinity propagation: scikit-learn's election of exemplars, with a cost free of units."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import squareform

from clustering.arrays import Integers
from clustering.distance.edge import Source, as_space
from clustering.errors import InputError
from clustering.methods.method import EVERY_METRIC, Method
from clustering.validation import positive_number, whole_number

MOST_ROUNDS = 500
# Damped messages move slowly, so scikit-learn's 15 quiet rounds can pass before they have begun.
QUIET_ROUNDS = 40


@dataclass(frozen=True)
class Affinity:
    """`exemplars[c]` is the row that stands for cluster c."""

    labels: Integers
    exemplars: Integers


def affinity_propagation(
    X: Source,
    exemplar_cost: float = 10,
    *,
    damping: float = 0.9,
    metric: str | None = None,
    seed: int = 0,
) -> Affinity:
    """Each exemplar costs `exemplar_cost` median squared distances: minus the "preference"."""
    # Imported here so that the app starts without it.
    from sklearn.cluster import affinity_propagation as propagate

    space = as_space(X, metric)
    cost = positive_number("exemplar_cost", exemplar_cost)
    if not 0.5 <= positive_number("damping", damping) < 1:
        raise InputError(f"damping must be at least 0.5 and below 1, not {damping!r}.")
    # Copies of a row tie for ever, so they stand as one point that counts for all of them.
    first, places = space.distinct()
    squares = space.take(first).pairwise() ** 2
    if not squares.any():
        return Affinity(np.zeros(len(space), np.int64), first[:1])
    # The outcome is checked below. `catch_warnings` is not safe across threads.
    unwanted = "Affinity propagation did not converge|All samples have mutually equal"
    warnings.filterwarnings("ignore", unwanted, module="sklearn")
    exemplars, labels, n_rounds = propagate(
        -squareform(squares / np.median(squares[squares > 0])) * np.bincount(places)[:, None],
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


METHOD = Method[Affinity](
    name="Affinity propagation",
    defaults={"exemplar_cost": 10, "damping": 0.9},
    fit=affinity_propagation,
    cost=lambda space, _: 2e-6 * len(space) ** 2,
    metrics=EVERY_METRIC,
    row_limit=lambda *_: 500,
)
