"""HDBSCAN: the clusters that last longest as the density threshold rises.

The spanning tree is ours, shared with the sweep over eps. Condensing it and choosing clusters
is done by the `hdbscan` package.
"""

from dataclasses import dataclass

import numpy as np
from hdbscan._hdbscan_tree import compute_stability, condense_tree, get_clusters
from numpy.typing import ArrayLike

from clustering.arrays import NOISE, Floats, Integers
from clustering.distance.neighbours import k_distances
from clustering.kernels.compiling import kernel
from clustering.kernels.spanning_tree import spanning_tree
from clustering.units import to_working_units
from clustering.validation import as_points, whole_number


@dataclass(frozen=True)
class Branch:
    """A cluster of the condensed tree. It appears at distance `born`, and its rows then leave it
    at `exits` (falling distances), `sizes` at a time. `label` is set on the chosen clusters."""

    parent: int | None
    born: float
    exits: Floats
    sizes: Integers
    label: int = NOISE


@dataclass(frozen=True)
class HDBSCAN:
    """`strengths` runs from 0 (noise) to 1 (the heart of a cluster). `tree[0]` is the root."""

    labels: Integers
    strengths: Floats
    tree: tuple[Branch, ...]


def hdbscan(
    X: ArrayLike,
    min_cluster_size: int = 15,
    *,
    min_samples: int | None = None,
    allow_single_cluster: bool = False,
) -> HDBSCAN:
    """Cluster by density at every scale.

    `min_samples` counts the point itself, and is `min_cluster_size` unless given.
    """
    points, units = to_working_units(as_points(X))
    n = len(points)
    smallest = whole_number("min_cluster_size", min_cluster_size, 2)
    neighbours = smallest if min_samples is None else whole_number("min_samples", min_samples, 1)
    if n < max(smallest, neighbours):
        return HDBSCAN(np.full(n, NOISE), np.zeros(n), ())

    # Ties are common here and are broken by position, so sorting makes row order irrelevant.
    order = np.lexsort(points.T[::-1])
    edges = spanning_tree(points[order], k_distances(points, neighbours)[order])
    # Repeated rows are at distance 0, an infinite density that would make each a cluster. They
    # are really only as close as the data's finest distance can tell.
    lengths = edges[:, 2]
    lengths[lengths == 0] = lengths[lengths > 0].min() if lengths.any() else 1.0
    condensed = condense_tree(_merges(edges[np.argsort(lengths)]), smallest)
    sorted_labels, sorted_strengths, _ = get_clusters(
        condensed, compute_stability(condensed), "eom", bool(allow_single_cluster)
    )
    # A tie can also part two equal rows, so all copies of a row follow the first.
    is_new = np.append(True, np.diff(points[order], axis=0).any(axis=1))
    back = np.flatnonzero(is_new)[np.cumsum(is_new) - 1][np.argsort(order)]
    tree = _branches(condensed, sorted_labels, units.step)
    return HDBSCAN(sorted_labels[back].astype(np.int64), sorted_strengths[back], tree)


@kernel
def _merges(edges: Floats) -> Floats:
    """Sorted edges as a linkage matrix. The package's own takes quadratic time, holding the GIL."""
    n = len(edges) + 1
    merges, parents, sizes = np.empty((n - 1, 4)), np.arange(2 * n - 1), np.ones(2 * n - 1)
    for merge in range(n - 1):
        sizes[n + merge] = 0
        for end in range(2):
            node = np.int64(edges[merge, end])
            while parents[node] != node:
                parents[node] = parents[parents[node]]
                node = parents[node]
            merges[merge, end], parents[node] = node, n + merge
            sizes[n + merge] += sizes[node]
        merges[merge, 2], merges[merge, 3] = edges[merge, 2], sizes[n + merge]
    return merges


def _branches(condensed: np.ndarray, labels: Integers, step: float) -> tuple[Branch, ...]:
    n = len(labels)
    condensed = condensed[np.lexsort((condensed["lambda_val"], condensed["parent"]))]
    parents, children = condensed["parent"] - n, condensed["child"]
    distances, sizes = step / condensed["lambda_val"], condensed["child_size"].astype(np.int64)
    splits = np.flatnonzero(children >= n)
    origins = {children[i] - n: (int(parents[i]), float(distances[i])) for i in splits}
    bounds = np.searchsorted(parents, np.arange(len(splits) + 2))

    # A chosen cluster is the highest branch that holds rows of one label and no other.
    held: list[set[int]] = [set() for _ in range(len(splits) + 1)]
    for node in reversed(range(len(held))):
        own = children[bounds[node] : bounds[node + 1]]
        held[node] |= set(labels[own[own < n]].tolist())
        if node:
            held[origins[node][0]] |= held[node]
    branches, placed = [], {NOISE}
    for node, inside in enumerate(held):
        span = slice(bounds[node], bounds[node + 1])
        parent, born = origins.get(node, (None, float(distances.max())))
        found = inside - {NOISE}
        label = min(found) if len(found) == 1 and not found <= placed else NOISE
        placed.add(label)
        branches.append(Branch(parent, born, distances[span], sizes[span], label))
    return tuple(branches)
