"""HDBSCAN: the clusters that last longest as the density threshold rises.

The spanning tree is ours, shared with the sweep over eps. Condensing it and choosing clusters
is done by the `hdbscan` package.
"""

from dataclasses import dataclass

import numpy as np
from hdbscan._hdbscan_tree import compute_stability, condense_tree, get_clusters

from clustering.arrays import NOISE, Floats, Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.neighbours import k_distances, reachability_tree
from clustering.distance.space import Space
from clustering.kernels.spanning_tree import as_merges
from clustering.methods.dbscan import all_pairs_cost
from clustering.methods.method import EVERY_METRIC, Method, Settings
from clustering.validation import whole_number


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
    X: Source,
    min_cluster_size: int = 15,
    *,
    min_samples: int | None = None,
    allow_single_cluster: bool = False,
    metric: str | None = None,
) -> HDBSCAN:
    """Cluster by density at every scale.

    `min_samples` counts the point itself, and is `min_cluster_size` unless given.
    """
    space, unit = as_space(X, metric).in_working_units()
    n = len(space)
    smallest = whole_number("min_cluster_size", min_cluster_size, 2)
    neighbours = smallest if min_samples is None else whole_number("min_samples", min_samples, 1)
    if n < max(smallest, neighbours):
        return HDBSCAN(np.full(n, NOISE), np.zeros(n), ())

    # Ties are common here and are broken by position, so sorting makes row order irrelevant.
    order = np.lexsort(space.points.T[::-1])
    space = space.take(order)
    edges = reachability_tree(space, k_distances(space, neighbours))
    # Repeated rows are at distance 0, an infinite density that would make each a cluster. They
    # are really only as close as the data's finest distance can tell.
    lengths = edges[:, 2]
    lengths[lengths == 0] = lengths[lengths > 0].min() if lengths.any() else 1.0
    # NumPy's default sort would order equal lengths differently on different processors.
    condensed = condense_tree(as_merges(edges[np.argsort(lengths, kind="stable")]), smallest)
    sorted_labels, sorted_strengths, _ = get_clusters(
        condensed, compute_stability(condensed), "eom", bool(allow_single_cluster)
    )
    # A tie can also part two equal rows, so all copies of a row follow the first.
    is_new = np.append(True, np.diff(space.comparable_points(), axis=0).any(axis=1))
    back = np.flatnonzero(is_new)[np.cumsum(is_new) - 1][np.argsort(order)]
    tree = _branches(condensed, sorted_labels, unit)
    return HDBSCAN(sorted_labels[back].astype(np.int64), sorted_strengths[back], tree)


def _branches(condensed: np.ndarray, labels: Integers, unit: float) -> tuple[Branch, ...]:
    n = len(labels)
    condensed = condensed[np.lexsort((condensed["lambda_val"], condensed["parent"]))]
    parents, children = condensed["parent"] - n, condensed["child"]
    distances, sizes = unit / condensed["lambda_val"], condensed["child_size"].astype(np.int64)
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


def _row_limit(space: Space, _: Settings) -> int:
    """A tree search slows towards all pairs as features are added."""
    limit = max(2000, 100_000 // max(2, space.n_features))
    return limit if space.metric.chords else min(limit, 5000)


METHOD = Method[HDBSCAN](
    name="HDBSCAN",
    defaults={"min_cluster_size": 15},
    fit=hdbscan,
    cost=lambda space, _: 1e-5 * len(space) + 2 * all_pairs_cost(space),
    metrics=EVERY_METRIC,
    row_limit=_row_limit,
    suggest=lambda space, _: {"min_cluster_size": int(np.clip(len(space) // 6, 2, 15))},
    sureness=lambda result: result.strengths,
)
