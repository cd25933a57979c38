"""DBSCAN's answer for every eps at once, read from the mutual-reachability spanning tree."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from clustering.arrays import Floats, Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.neighbours import nearest_rows, reachability_tree
from clustering.kernels.spanning_tree import as_merges
from clustering.validation import cluster_count

# A point exactly eps away is a neighbour, even when rounding puts it a hair beyond.
EPS_SLACK = 1 + 1e-9


@dataclass(frozen=True)
class EpsSweep:
    """Sorted values of eps at which a row turns core, two clusters join, or a row leaves noise.

    Each of the `links` is two rows, and the eps from which they share a cluster.
    """

    turns_core: Floats
    joins: Floats
    leaves_noise: Floats
    links: Floats

    def n_clusters(self, eps: Floats) -> Integers:
        return _passed(self.turns_core, eps) - _passed(self.joins, eps)

    def noise_share(self, eps: Floats) -> Floats:
        return 1 - _passed(self.leaves_noise, eps) / len(self.leaves_noise)

    def span(self, n_values: int) -> Floats:
        """Values of eps in equal ratios, from before the first cluster to one cluster of all."""
        events = np.concatenate([self.turns_core, self.joins, self.leaves_noise])
        events = events[events > 0] if events.any() else np.ones(1)
        return np.geomspace(0.8 * events.min(), 1.2 * events.max(), n_values)

    def merges(self) -> Floats:
        """How the rows join as eps grows, border points included, as a SciPy linkage matrix."""
        return as_merges(_needed_links(self.links))


def _needed_links(links: Floats) -> Floats:
    """In order of eps, the links whose rows are not yet in one cluster."""
    links = links[np.argsort(links[:, 2], kind="stable")]
    ends = np.sort(links[:, :2].astype(np.int64), axis=1)
    n = int(ends.max()) + 1
    # SciPy adds up repeated edges and drops those of length 0, so each goes in once, by its rank.
    firsts = np.unique(ends @ [n, 1], return_index=True)[1]
    ranks = minimum_spanning_tree(coo_array((firsts + 1.0, ends[firsts].T), (n, n))).data
    needed: Floats = links[np.sort(ranks).astype(np.int64) - 1]
    return needed


def _passed(events: Floats, eps: Floats) -> Integers:
    return np.searchsorted(events, eps * EPS_SLACK, side="right")


def sweep_eps(X: Source, min_samples: int, *, metric: str | None = None) -> EpsSweep:
    """What `dbscan` would find at every eps."""
    space, unit = as_space(X, metric).in_working_units()
    neighbours, distances = nearest_rows(
        space, cluster_count("min_samples", min_samples, len(space))
    )
    cores = distances.max(axis=1)
    # A row is reached through one of its own nearest neighbours no later than through any other.
    reach, rows = np.maximum(distances, cores[neighbours]), np.arange(len(space))
    first = reach.argmin(axis=1)
    tree, reached = reachability_tree(space, cores), reach[rows, first]
    links = np.vstack([tree, np.column_stack([rows, neighbours[rows, first], reached])])
    turns_core, joins, leaves_noise = (np.sort(at) * unit for at in (cores, tree[:, 2], reached))
    return EpsSweep(turns_core, joins, leaves_noise, links * [1, 1, unit])
