"""HDBSCAN on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.methods.hdbscan import METHOD
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Number, Span
from clustering_ui.settings.table import declare


def hdbscan(
    X: np.ndarray, distance: Callable[..., np.ndarray], min_cluster_size: int
) -> np.ndarray:
    """HDBSCAN's spanning tree is grown here, since the library breaks its ties by processor."""
    from scipy.sparse import coo_matrix
    from sklearn.cluster import HDBSCAN

    if (n := len(X)) < min_cluster_size:
        return np.full(n, -1)
    # Ties go to the first row, so the rows are sorted.
    order = np.lexsort(X.T[::-1])
    X, last = X[order], min_cluster_size - 1
    cores = np.array([np.partition(distance(X[[i]], X)[0], last)[last] for i in range(n)])
    reach, source, outside = np.full(n, np.inf), np.zeros(n, int), np.ones(n, bool)
    joined = [0]
    for _ in range(n - 1):
        row = joined[-1]
        outside[row] = False
        length = np.maximum(distance(X[[row]], X)[0], np.maximum(cores, cores[row]))
        shorter = outside & (length < reach)
        reach[shorter], source[shorter] = length[shorter], row
        joined.append(int(np.where(outside, reach, np.inf).argmin()))
    ends, lengths = np.array(joined[1:]), reach[joined[1:]]
    # Repeated rows are not infinitely dense, but only as close as the finest distance.
    lengths[lengths == 0] = lengths[lengths > 0].min() if lengths.any() else 1
    # Later edges become longer by a hair, which leaves the library no tie to break.
    lengths *= 1 + 1e-15 * lengths.argsort(kind="stable").argsort()
    tree = coo_matrix((lengths, (source[ends], ends)), (n, n))
    model = HDBSCAN(min_cluster_size, min_samples=1, metric="precomputed", copy=True)
    labels = model.fit_predict((tree + tree.T).tocsr())
    # All copies of a row follow the first.
    is_new = np.append(True, np.diff(np.nan_to_num(X, nan=1e300), axis=0).any(axis=1))
    return np.asarray(labels[is_new][is_new.cumsum() - 1][order.argsort()])


declare(
    {
        "min_cluster_size": Number(
            "min_cluster_size",
            "The fewest points that HDBSCAN will call a cluster.",
            METHOD.defaults["min_cluster_size"],
            low=2,
            high=1000,
            span=lambda data: Span(2, max(3, min(100, data.n_rows))),
        ),
    }
)

VIEW = MethodView(
    main=("min_cluster_size",),
    script=lambda model: [Step(hdbscan, model.run.fit_settings, breaks_ties=True)],
    differs_only_on_ties=True,
)
