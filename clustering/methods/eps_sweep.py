"""DBSCAN's answer for every eps at once, read from the mutual-reachability spanning tree."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.neighbours import nearest_rows, reachability_tree
from clustering.methods.dbscan import EPS_SLACK
from clustering.validation import cluster_count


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


def sweep_eps(X: Source, min_samples: int, *, metric: str | None = None) -> EpsSweep:
    """What `dbscan` would find at every eps."""
    space, unit = as_space(X, metric).in_working_units()
    neighbours, distances = nearest_rows(
        space, cluster_count("min_samples", min_samples, len(space))
    )
    cores = distances.max(axis=1)
    # A row is reached through one of its own nearest neighbours no later than through any other.
    reached = np.maximum(distances, cores[neighbours]).min(axis=1)
    events = cores, reachability_tree(space, cores)[:, 2], reached
    return EpsSweep(*(np.sort(values) * unit for values in events))
