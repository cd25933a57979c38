"""Giving the same cluster the same number in different labellings."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from clustering.arrays import NOISE, Floats, Integers
from clustering.kernels.lloyd import assign
from clustering.methods.hierarchy import hierarchy
from clustering.sampling import sample_rows

REFERENCE_ROWS = 1000
REFERENCE_CELLS = 24


def overlaps(first: Integers, second: Integers, shape: tuple[int, int]) -> Integers:
    """How many rows each pair of clusters shares. Noise is left out."""
    both = (first != NOISE) & (second != NOISE)
    pairs = first[both] * shape[1] + second[both]
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def best_jaccard(old: Integers, new: Integers, n_clusters: int) -> Floats:
    """For each old cluster, the largest overlap ÷ union with a new one; NaN if it has no rows."""
    overlap = overlaps(old, new, (n_clusters, int(new.max()) + 1))
    sizes = overlap.sum(axis=1)
    union = sizes[:, None] + overlap.sum(axis=0) - overlap
    return np.where(sizes > 0, (overlap / np.maximum(union, 1)).max(axis=1), np.nan)


def renumber(labels: Integers, numbers: Integers) -> Integers:
    """Replace each label c by `numbers[c]`. Noise stays noise."""
    return np.append(numbers, NOISE)[labels]


def match_numbers(labels: Integers, target: Integers) -> Integers:
    """For each cluster in `labels`, the number under which most rows agree with `target`."""
    n_clusters = int(labels.max()) + 1
    shared = overlaps(labels, target, (n_clusters, max(n_clusters, int(target.max()) + 1)))
    numbers: Integers = linear_sum_assignment(shared, maximize=True)[1]
    return numbers


@dataclass(frozen=True, eq=False)
class Reference:
    """A numbering of the data at every scale, from the features alone.

    It is the top of a Ward tree. When a branch splits, the larger side keeps its number and the
    other takes the next, so clusters matched to it keep their numbers as their count changes.
    `branches` is (n_branches, n_cells), and `cells` gives the cell of each row.
    """

    cells: Integers
    branches: Floats
    branch_numbers: Integers

    @classmethod
    def of(cls, points: Floats) -> "Reference":
        sample = points[sample_rows(len(points), REFERENCE_ROWS)]
        tree = hierarchy(sample)
        nodes, sample_cells = np.unique(
            tree.nodes_at(min(REFERENCE_CELLS, len(sample))), return_inverse=True
        )
        centers = np.array([sample[sample_cells == c].mean(axis=0) for c in range(len(nodes))])
        members = dict(zip(nodes.tolist(), np.eye(len(nodes)), strict=True))
        top = range(len(sample) - len(nodes), len(sample) - 1)
        for merge in top:
            left, right = tree.children[merge]
            members[len(sample) + merge] = members[left] + members[right]
        sizes = np.bincount(sample_cells)
        numbers = {max(members): 0}
        for newest, merge in enumerate(reversed(top), 1):
            larger, smaller = sorted(tree.children[merge], key=lambda c: -(members[c] @ sizes))
            numbers[larger], numbers[smaller] = numbers[len(sample) + merge], newest
        branches = np.array([members[node] for node in numbers])
        return cls(assign(points, centers)[0], branches, np.array(list(numbers.values())))

    def numbers_for(self, labels: Integers, n_clusters: int) -> Integers:
        """A permutation of 0…n_clusters − 1 that gives each cluster its likest branch's number."""
        n_cells = self.branches.shape[1]
        in_cells = overlaps(labels, self.cells, (n_clusters, n_cells))
        shared = in_cells @ self.branches.T
        either = in_cells.sum(axis=1)[:, None] + self.branches @ in_cells.sum(axis=0) - shared
        likeness = np.zeros((n_cells, n_clusters))
        np.maximum.at(likeness, self.branch_numbers, (shared / np.maximum(either, 1)).T)
        given, clusters = linear_sum_assignment(likeness[:n_clusters], maximize=True)
        numbers = np.full(n_clusters, NOISE)
        numbers[clusters] = given
        numbers[numbers == NOISE] = np.arange(len(given), n_clusters)
        return numbers
