"""The flat view that shows the found clusters best apart."""

from dataclasses import replace

import numpy as np
from scipy.linalg import eigh
from scipy.spatial import KDTree

from clustering.arrays import Floats, Integers
from clustering.data.projection import Projection, feature_pair, principal_components
from clustering.evaluation.finding.columns import ties_to_clusters
from clustering.evaluation.finding.found import Found
from clustering.evaluation.partitions import cluster_means
from clustering.prepared_data import Data

N_NEIGHBOURS = 5
# A plainer view is kept if it mixes the clusters hardly at all, or little worse than the best.
WORSE, HARDLY = 1.5, 0.001
# With fewer rows than this for each axis, any groups can be made to look apart.
ROWS_PER_AXIS = 8


def best_view(data: Data, found: Found) -> Projection:
    """Two features, the principal axes or Fisher's axes: the first that is nearly the best."""
    if data.values.shape[1] <= 2:
        return data.view
    sample, labels = found.search.sample, found.grouping.labels
    components = principal_components(sample.points, 2)
    first, second = (f"PC{i + 1} ({components.shares[i]:.0%} of variance)" for i in range(2))
    views = [_along(data, found, components.loadings[:, :2], (first, second))]
    if found.grade != "none" or len(sample.view.columns) <= 2:
        ties = ties_to_clusters(found.sampled, labels)
        ties[sample.view.columns] += 1
        pair = np.sort(np.argsort(-ties, kind="stable")[:2]).tolist()
        suffix = "" if data.prepared.scaling == "none" else " (scaled)"
        names = [f"{name}{suffix}" for name in data.prepared.features]
        views.insert(0, feature_pair(data.values, names, *pair))
    n_rows, n_axes = sample.points.shape
    if found.grade != "none" and 2 < n_axes <= n_rows / ROWS_PER_AXIS:
        titles = "The mix of features that parts the clusters best", "A second mix"
        views.append(_along(data, found, _fisher_axes(sample.points, labels), titles))
    if len(sample.view.columns) <= 2 or n_rows <= N_NEIGHBOURS:
        return views[0]
    mixing = np.array([_mixing(view.project(found.sampled), labels) for view in views])
    return views[int(np.argmax(mixing <= WORSE * mixing.min() + HARDLY))]


def seen_from(data: Data, view: Projection) -> Data:
    """For drawing only: these data keep their key, so must not reach a cached function."""
    return replace(data, view=view)


def _along(data: Data, found: Found, axes: Floats, titles: tuple[str, str]) -> Projection:
    """`axes` are in the coordinates of the search."""
    view = found.search.sample.view
    basis, origin = np.zeros((data.values.shape[1], 2)), found.sampled.mean(axis=0)
    basis[view.columns] = axes if view.axes is None else view.axes @ axes
    return Projection("pca", data.values @ basis - origin @ basis, titles, origin, basis)


def _fisher_axes(points: Floats, labels: Integers) -> Floats:
    """The two directions in which the whole spread most exceeds that within clusters."""
    within = np.cov((points - cluster_means(points, labels)[labels]).T)
    whole = np.cov(points.T)
    within += (0.02 * np.trace(within) + 1e-9 * np.trace(whole)) / len(whole) * np.eye(len(whole))
    axes: Floats = eigh(whole, within)[1][:, :-3:-1]
    return axes * float(np.sqrt(np.trace(within) / len(within)))


def _mixing(xy: Floats, labels: Integers) -> float:
    """The share of near neighbours in the picture that are of another cluster."""
    neighbours = KDTree(xy).query(xy, range(2, N_NEIGHBOURS + 2))[1]
    return float(np.mean(labels[neighbours] != labels[:, None]))
