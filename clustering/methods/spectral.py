"""Spectral clustering: scikit-learn's cut of the graph that joins each point to its nearest."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from clustering.arrays import Integers
from clustering.validation import as_labels, as_points, cluster_count, whole_number


@dataclass(frozen=True)
class Spectral:
    labels: Integers
    notes: tuple[str, ...] = ()


def spectral(X: ArrayLike, k: int, *, n_neighbors: int = 10, seed: int = 0) -> Spectral:
    """Cut the graph of each point's `n_neighbors` nearest, itself included, into `k` parts."""
    # Imported here so that the app starts without `sklearn.cluster`.
    from sklearn.cluster import spectral_clustering
    from sklearn.neighbors import kneighbors_graph

    points = as_points(X)
    k = cluster_count("k", k, len(points))
    n_neighbors = whole_number("n_neighbors", n_neighbors, 2)
    # Copies of a row would be each other's only neighbours, so they count as one point.
    distinct, places = np.unique(points - points[0], axis=0, return_inverse=True)
    if k == 1:
        return Spectral(np.zeros(len(points), np.int64))
    if k >= len(distinct):
        return Spectral(places, ("Each distinct row is a cluster of its own.",))

    notes = []
    if n_neighbors > len(distinct) // 2:
        # A graph that joins everything to everything has no better or worse cut.
        n_neighbors = max(2, len(distinct) // 2)
        notes.append(f"There are few distinct rows, so each has {n_neighbors} neighbours.")
    graph = kneighbors_graph(distinct, n_neighbors, include_self=True)
    graph = (graph + graph.T) / 2
    if (pieces := connected_components(graph)[0]) > k:
        notes.append(
            f"The graph falls into {pieces:,} pieces, so which of them share a cluster is "
            "arbitrary. Raise n_neighbors or k."
        )
    # The note above says it when it matters. `catch_warnings` is not safe across threads.
    warnings.filterwarnings("ignore", "Graph is not fully connected", module="sklearn")
    labels = spectral_clustering(
        graph, n_clusters=k, assign_labels="cluster_qr", random_state=whole_number("seed", seed, 0)
    )
    return Spectral(as_labels(labels[places], len(points)), tuple(notes))
