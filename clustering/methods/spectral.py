"""Spectral clustering: scikit-learn's cut of the graph that joins each point to its nearest."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from clustering.arrays import Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.neighbours import nearest_rows_by_all_pairs
from clustering.distance.space import Space
from clustering.methods.method import EVERY_METRIC, Method
from clustering.validation import as_labels, cluster_count, whole_number


@dataclass(frozen=True)
class Spectral:
    labels: Integers
    notes: tuple[str, ...] = ()


def spectral(
    X: Source, k: int, n_neighbors: int = 10, *, metric: str | None = None, seed: int = 0
) -> Spectral:
    """Cut the graph of each point's `n_neighbors` nearest, itself included, into `k` parts."""
    # Imported here so that the app starts without `sklearn.cluster`.
    from sklearn.cluster import spectral_clustering

    space, _ = as_space(X, metric).in_working_units()
    k = cluster_count("k", k, len(space))
    n_neighbors = whole_number("n_neighbors", n_neighbors, 2)
    # Copies of a row would be each other's only neighbours, so they count as one point.
    distinct, places = space.distinct()
    if k == 1:
        return Spectral(np.zeros(len(space), np.int64))
    if k >= len(distinct):
        return Spectral(places, ("Each distinct row is a cluster of its own.",))

    notes = []
    if n_neighbors > len(distinct) // 2:
        # A graph that joins everything to everything has no better or worse cut.
        n_neighbors = max(2, len(distinct) // 2)
        notes.append(f"There are few distinct rows, so each has {n_neighbors} neighbours.")
    graph = _neighbour_graph(space.take(distinct), n_neighbors)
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
    return Spectral(as_labels(labels[places], len(space)), tuple(notes))


def _neighbour_graph(space: Space, n_neighbors: int) -> csr_matrix:
    columns = nearest_rows_by_all_pairs(space, n_neighbors)[0].ravel()
    rows = np.repeat(np.arange(len(space)), n_neighbors)
    return csr_matrix((np.ones(len(rows)), (rows, columns)), (len(space), len(space)))


METHOD = Method[Spectral](
    name="Spectral",
    defaults={"k": 3, "n_neighbors": 10},
    fit=spectral,
    cost=lambda space, settings: len(space) * (5e-5 + 1e-8 * settings["k"] ** 2),
    count="k",
    metrics=EVERY_METRIC,
    row_limit=lambda *_: 3000,
    notes=lambda result: result.notes,
)
