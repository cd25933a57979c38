"""DBSCAN's answer for every eps at once, read from the mutual-reachability spanning tree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from clustering.arrays import Floats, Integers
from clustering.distance.neighbours import k_distances
from clustering.kernels.spanning_tree import spanning_tree
from clustering.methods.dbscan import EPS_SLACK
from clustering.units import to_working_units
from clustering.validation import as_points, cluster_count

NEIGHBOURS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class EpsSweep:
    """Sorted values of eps at which a row turns core, two clusters join, or a row leaves noise."""

    turns_core: Floats
    joins: Floats
    leaves_noise: Floats

    def n_clusters(self, eps: Floats) -> Integers:
        return _passed(self.turns_core, eps) - _passed(self.joins, eps)

    def noise_share(self, eps: Floats) -> Floats:
        return 1 - _passed(self.leaves_noise, eps) / len(self.leaves_noise)


def _passed(events: Floats, eps: Floats) -> Integers:
    return np.searchsorted(events, eps * EPS_SLACK, side="right")


def sweep_eps(X: ArrayLike, min_samples: int) -> EpsSweep:
    """What `dbscan` would find at every eps."""
    points, units = to_working_units(as_points(X))
    min_samples = cluster_count("min_samples", min_samples, len(points))
    cores, tree = k_distances(points, min_samples), KDTree(points)
    # A row is reached through one of its own nearest neighbours no later than through any other.
    reached = []
    for chunk in np.array_split(points, 1 + len(points) * min_samples // NEIGHBOURS_AT_ONCE):
        distances, neighbours = tree.query(chunk, range(1, min_samples + 1))
        reached.append(np.maximum(distances, cores[neighbours]).min(axis=1))
    events = cores, spanning_tree(points, cores)[:, 2], np.concatenate(reached)
    return EpsSweep(*(np.sort(values) * units.step for values in events))
