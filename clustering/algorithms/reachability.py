"""The mutual-reachability spanning tree, which holds DBSCAN's answer for every eps at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from clustering.algorithms.dbscan import EPS_SLACK
from clustering.algorithms.neighbours import k_distances
from clustering.arrays import Floats, Integers
from clustering.kernels import TILE, as_columns, kernel, squared_distances
from clustering.units import to_working_units
from clustering.validation import as_points, cluster_count

NEIGHBOURS_AT_ONCE = 1_000_000


def spanning_tree(points: Floats, core_distances: Floats) -> Floats:
    """(n − 1, 3) edges as (row, row, length), where two rows are never nearer than either's
    core distance."""
    return _prim(points, as_columns(points), core_distances**2)


@kernel
def _prim(points: Floats, columns: Floats, cores: Floats) -> Floats:
    """Prim's algorithm in linear memory. Rows outside the tree are kept at the front of each
    array, so that every pass is one vectorised run. Ties go to the lowest row."""
    n = len(points)
    edges = np.empty((n - 1, 3))
    rows, sources, reach = np.arange(n), np.zeros(n, np.int64), np.full(n, np.inf)
    # Non-negative floats sort as their bits do, and an integer minimum vectorises.
    reach_bits, distances, at = reach.view(np.int64), np.empty(4 * TILE), 0
    for outside in range(n - 1, 0, -1):
        newest, own_core = rows[at], cores[at]
        rows[at], sources[at], reach[at] = rows[outside], sources[outside], reach[outside]
        cores[at] = cores[outside]
        for j in range(len(columns)):
            columns[j, at] = columns[j, outside]
        for start in range(0, outside, len(distances)):
            count = min(len(distances), outside - start)
            squared_distances(columns, start, count, points, newest, distances)
            for i in range(count):
                other = np.uint64(start) + np.uint64(i)
                core = cores[other] if cores[other] > own_core else own_core
                # A distance that is some row's core distance must tie with it, despite rounding.
                length = distances[i] if distances[i] > core * (1 + 1e-12) else core
                if length < reach[other]:
                    reach[other], sources[other] = length, newest
        least, first = reach_bits[0], n * n
        for i in range(outside):
            least = min(least, reach_bits[i])
        for i in range(outside):
            first = min(first, rows[i] * n + i if reach_bits[i] == least else n * n)
        at, edge = first % n, n - 1 - outside
        edges[edge, 0], edges[edge, 1], edges[edge, 2] = sources[at], rows[at], np.sqrt(reach[at])
    return edges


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
