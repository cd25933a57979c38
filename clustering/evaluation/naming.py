"""Naming each cluster after its commonest class."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import NOISE, Integers
from clustering.evaluation.matching import overlaps, renumber


@dataclass(frozen=True, eq=False)
class Naming:
    """`names[c]` is cluster c's class (-1 if it is empty), and `guesses` each row's cluster's name.

    `confusion` counts rows by true class × guess.
    """

    names: Integers
    guesses: Integers
    confusion: Integers

    @property
    def purity(self) -> float:
        return float(np.trace(self.confusion) / len(self.guesses))


def name_by_majority(classes: Integers, labels: Integers, n_clusters: int) -> Naming:
    """Both are numbered from 0. A tied vote goes to the lower class."""
    n_classes = int(classes.max()) + 1
    votes = overlaps(labels, classes, (n_clusters, n_classes))
    names = np.where(votes.any(axis=1), votes.argmax(axis=1), NOISE)
    guesses = renumber(labels, names)
    return Naming(names, guesses, overlaps(classes, guesses, (n_classes, n_classes)))
