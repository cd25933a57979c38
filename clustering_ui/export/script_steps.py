"""Functions that are copied, as they stand here, into exported scripts.

Each may use only this module's imports, and none of the others. The app calls the very same
functions to find out whether a script will give its partition.
"""

import re

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.special import softmax
from scipy.stats import Covariance, multivariate_normal
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans, affinity_propagation, spectral_clustering
from sklearn.neighbors import kneighbors_graph

# Where each name that a script may use comes from.
IMPORTS = {
    "scipy.cluster.hierarchy": ("linkage",),
    "scipy.linalg": ("eigh",),
    "scipy.spatial.distance": ("cdist", "pdist", "squareform"),
    "scipy.special": ("softmax",),
    "scipy.stats": ("Covariance", "multivariate_normal"),
    "sklearn.cluster": (
        "DBSCAN",
        "HDBSCAN",
        "KMeans",
        "affinity_propagation",
        "spectral_clustering",
    ),
    "sklearn.metrics": ("pairwise_distances_argmin",),
    "sklearn.neighbors": ("kneighbors_graph",),
}


def to_number(cell: str | float, decimal: str) -> float:
    """Read 1.200,50 €, (45) or 12 %. `decimal` says what the mark in 1,234 is."""
    if not isinstance(cell, str):
        return cell
    number = r"((?:\d[\d.,'’\s]*\d|(?<![A-Za-z])[.,]\d+|\d)\.?(?:[eE][-+]?\d+)?)"
    before, digits, after = re.split(number, cell, maxsplit=1)
    digits = re.sub(r"['’\s]", "", digits)
    last = max(".,", key=digits.rfind)
    grouped = last != decimal and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)
    point = None if grouped or digits.count(last) > 1 else last
    value = float(re.sub("[.,]", lambda mark: "." * (mark[0] == point), digits))
    return -value if re.search(r"[-−–(]", before) or after.startswith("-") else value


def k_means(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """k-means, starting from the centres that the app found."""
    return np.asarray(KMeans(len(centers), init=centers, n_init=1).fit_predict(X))


def nearest_center(X: np.ndarray, centers: np.ndarray, metric: str) -> np.ndarray:
    """Give each row to the nearest of the centres that the app found."""
    return np.asarray(cdist(X, centers, metric).argmin(axis=1))


def mixture(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """Each row's probability under each Gaussian that the app fitted.

    A fresh fit could differ, since the app stops components collapsing onto repeated values.
    """
    scores = []
    for weight, mean, spread in zip(weights, means, covariances, strict=True):
        factor = np.linalg.cholesky(spread if spread.ndim == 2 else np.diag(spread))
        gaussian = multivariate_normal(mean, Covariance.from_cholesky(factor))
        scores.append(np.log(weight) + gaussian.logpdf(X))
    return np.asarray(softmax(np.column_stack(scores), axis=1))


def dbscan(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """The slack keeps a point exactly eps away a neighbour, whatever the rounding."""
    model = DBSCAN(eps * (1 + 1e-9), min_samples=min_samples, algorithm="kd_tree")
    return np.asarray(model.fit_predict(X))


def hdbscan(X: np.ndarray, min_cluster_size: int) -> np.ndarray:
    """Ties are broken by position, so the rows are sorted first."""
    if len(X) < min_cluster_size:
        return np.full(len(X), -1)
    order = np.lexsort(X.T[::-1])
    return np.asarray(HDBSCAN(min_cluster_size, copy=True).fit_predict(X[order])[order.argsort()])


def hdbscan_with_copies(X: np.ndarray, min_cluster_size: int) -> np.ndarray:
    """Repeated rows are not infinitely dense, but only as close as the finest distance."""
    order = np.lexsort(X.T[::-1])
    distances = cdist(X[order], X[order])
    cores = np.partition(distances, min_cluster_size - 1)[:, min_cluster_size - 1]
    reach = np.maximum(distances, np.maximum.outer(cores, cores))
    finest = reach[(reach > 0) & (distances > 0)].min(initial=distances.max())
    model = HDBSCAN(min_cluster_size, min_samples=1, metric="precomputed", copy=False)
    first_copy = (distances == 0).argmax(axis=1)
    return np.asarray(model.fit_predict(np.maximum(reach, finest))[first_copy][order.argsort()])


def cut_tree(X: np.ndarray, method: str, metric: str, n_clusters: int) -> np.ndarray:
    """Undo the last merges. Unlike a cut by height, that leaves n_clusters even among ties."""
    distances = squareform(X, checks=False) if metric == "precomputed" else pdist(X, metric)
    merges = linkage(distances, method)[: len(X) - n_clusters, :2].astype(int)
    labels = np.arange(len(X) + len(merges))
    for node in reversed(range(len(X), len(labels))):
        labels[merges[node - len(X)]] = labels[node]
    return labels[: len(X)]


def spectral(X: np.ndarray, k: int, n_neighbors: int) -> np.ndarray:
    """Cut the graph of nearest neighbours. Copies of a row count as one point."""
    distinct, places = np.unique(X - X[0], axis=0, return_inverse=True)
    if not 1 < k < len(distinct):
        return places * (k > 1)
    n_neighbors = max(2, min(n_neighbors, len(distinct) // 2))
    graph = kneighbors_graph(distinct, n_neighbors, include_self=True)
    labels = spectral_clustering(
        (graph + graph.T) / 2, n_clusters=k, assign_labels="cluster_qr", random_state=0
    )
    return np.asarray(labels[places])


def affinity(X: np.ndarray, exemplar_cost: float, damping: float) -> np.ndarray:
    """Elect exemplars. Copies of a row stand as one point that counts for all of them."""
    distinct, places, copies = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    if len(distinct) == 1:
        return places
    squares = pdist(distinct, "sqeuclidean")
    _, labels = affinity_propagation(
        -squareform(squares / np.median(squares)) * copies[:, None],
        preference=-exemplar_cost,
        damping=damping,
        max_iter=500,
        convergence_iter=40,
        random_state=0,
    )
    return np.asarray(labels[places])


def count_from_one(labels: np.ndarray) -> np.ndarray:
    """Number the clusters in order of their first rows. Noise is 0."""
    return np.asarray(pd.factorize(np.where(labels < 0, np.nan, labels))[0] + 1)
