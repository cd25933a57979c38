"""Where two clusterings of the same rows agree."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import match_numbers, renumber

# Matching weighs every cluster against every other.
MATCHED_CLUSTER_LIMIT = 1000


def matched_to(labels: Integers, baseline: Integers) -> Integers | None:
    """`labels` renumbered to agree with `baseline` on most rows; None for too many clusters.

    The rows on which the two then differ are the fewest that would have to move.
    """
    if max(labels.max(), baseline.max()) >= MATCHED_CLUSTER_LIMIT:
        return None
    return renumber(labels, match_numbers(labels, baseline))


def pairwise_ari(labellings: Sequence[Integers]) -> Floats:
    """The adjusted Rand index of every pair. Noise counts as one more cluster."""
    matrix = np.eye(len(labellings))
    for i, j in combinations(range(len(labellings)), 2):
        matrix[i, j] = matrix[j, i] = adjusted_rand_score(labellings[i], labellings[j])
    return matrix
