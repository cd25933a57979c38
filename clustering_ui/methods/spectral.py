"""Spectral clustering on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.methods.spectral import METHOD
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Number, Span
from clustering_ui.settings.table import declare


def spectral(
    X: np.ndarray, distance: Callable[..., np.ndarray], k: int, n_neighbors: int
) -> np.ndarray:
    """Cut the graph of nearest neighbours. Copies of a row count as one point."""
    from scipy.sparse import csr_matrix
    from sklearn.cluster import spectral_clustering

    comparable = np.nan_to_num(X, nan=1e300)
    _, first, places = np.unique(comparable, axis=0, return_index=True, return_inverse=True)
    if not 1 < k < len(first):
        return places if k > 1 else np.zeros(len(X), int)
    n_neighbors = max(2, min(n_neighbors, len(first) // 2))
    nearest = distance(X[first], X[first]).argsort(kind="stable")[:, :n_neighbors]
    joined = np.zeros((len(first), len(first)))
    np.put_along_axis(joined, nearest, 1, axis=1)
    graph = csr_matrix((joined + joined.T) / 2)
    labels = spectral_clustering(graph, n_clusters=k, assign_labels="cluster_qr", random_state=0)
    return np.asarray(labels[places])


declare(
    {
        "n_neighbors": Number(
            "n_neighbors",
            "How many nearest points, itself included, each point is joined to.",
            METHOD.defaults["n_neighbors"],
            low=2,
            high=200,
            span=Span(2, 50),
        ),
    }
)

VIEW = MethodView(
    main=("k", "n_neighbors"),
    script=lambda model: [Step(spectral, model.run.fit_settings, breaks_ties=True)],
)
