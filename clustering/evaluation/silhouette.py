"""The silhouette: how much closer each point is to its own cluster than to the next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import NOISE, Floats, Integers
from clustering.distance.edge import Source, as_labelled_space
from clustering.distance.space import Space
from clustering.kernels.silhouette import mean_distances
from clustering.sampling import sample_by_cluster
from clustering.validation import random_source, whole_number

# Up to this many rows of two features, Euclidean distance gives an exact score in good time.
EXACT_ROWS = 20_000
# Other metrics measure each pair twice, with no kernel of their own.
EXACT_ROWS_OTHERWISE = 5000
# Every row's score is estimated from its distances to this many.
ESTIMATE_ROWS = 2000


@dataclass(frozen=True)
class Silhouette:
    """Per row: `values`, and the mean distances `within` its cluster (a) and to the `nearest` (b).

    Rows that were not scored (noise, or outside the sample) are NaN. Where the score is not
    defined, `mean` is None and `reason` says why.
    """

    values: Floats
    within: Floats
    nearest: Floats
    mean: float | None
    reason: str | None = None
    sampled: bool = False


def silhouette(
    X: Source,
    labels: ArrayLike,
    *,
    metric: str | None = None,
    sample_size: int | None = None,
    including: int | None = None,
    seed: int = 0,
) -> Silhouette:
    """Score a labelling, leaving noise out. A cluster of one point scores 0.

    With `sample_size`, larger data are scored on a sample that keeps every cluster and the
    row `including`; the mean weights each cluster by its full size.
    """
    space, numbers = as_labelled_space(X, labels, metric)
    values, within, nearest = np.full((3, len(space)), np.nan)
    rows = np.flatnonzero(numbers != NOISE)
    sizes = np.bincount(numbers[rows])
    if reason := why_undefined(sizes):
        return Silhouette(values, within, nearest, None, reason)

    if sample_size is not None:
        size = whole_number("sample_size", sample_size, 2)
        chosen = rows == including
        chosen[sample_by_cluster(numbers[rows], size, random_source(seed))] = True
        rows = rows[chosen]
    scored = np.bincount(numbers[rows])
    # Small clusters go first, so that most pairs are measured along a long run of a large one.
    rank = np.argsort(np.argsort(scored, kind="stable"))
    rows = rows[np.argsort(rank[numbers[rows]], kind="stable")]
    bounds = np.concatenate([[0], np.cumsum(np.sort(scored))])
    if space.is_euclidean:
        a, b = mean_distances(space.points[rows], bounds)
    else:
        a, b, _ = _against_sample(space, numbers, rows, rows)

    values[rows] = _widths(a, b, scored[numbers[rows]])
    within[rows], nearest[rows] = a, b
    mean = float(np.average(values[rows], weights=(sizes / scored)[numbers[rows]]))
    return Silhouette(values, within, nearest, mean, sampled=len(rows) < int(sizes.sum()))


def why_undefined(sizes: Integers) -> str | None:
    """Why clusters of these sizes have no score that compares them, if they have none."""
    if len(sizes) < 2:
        return "it needs at least two clusters"
    if sizes.max() == 1:
        return "every point is its own cluster"
    return None


def affordable_silhouette(
    space: Space, labels: Integers, including: int | None = None
) -> Silhouette:
    """Exact where a page can wait for that, and on a sample beyond."""
    most = EXACT_ROWS if space.is_euclidean else EXACT_ROWS_OTHERWISE
    affordable = int(most * (8 / (6 + space.n_features)) ** 0.5)
    size = None if len(space) <= affordable else max(500, affordable // 4)
    return silhouette(space, labels, sample_size=size, including=including)


def estimate_silhouettes(space: Space, labels: Integers) -> Floats:
    """Every row's silhouette, from its distances to a sample of each of two or more clusters."""
    rows, values = np.flatnonzero(labels != NOISE), np.full(len(space), np.nan)
    a, b, _ = _against_sample(space, labels, rows, _sample(labels))
    values[rows] = _widths(a, b, np.bincount(labels[rows])[labels[rows]])
    return values


def next_clusters(space: Space, labels: Integers, rows: Integers) -> Integers:
    """For each of `rows`, the other cluster that is nearest on average."""
    return _against_sample(space, labels, rows, _sample(labels))[2]


def _sample(labels: Integers) -> Integers:
    rows = np.flatnonzero(labels != NOISE)
    return rows[sample_by_cluster(labels[rows], ESTIMATE_ROWS, np.random.default_rng(0))]


def _against_sample(
    space: Space, labels: Integers, rows: Integers, sample: Integers
) -> tuple[Floats, Floats, Integers]:
    """For each of `rows`: a, b and the cluster that gives b, measured to the `sample` rows."""
    sample = sample[np.argsort(labels[sample], kind="stable")]
    clusters, starts, sizes = np.unique(labels[sample], return_index=True, return_counts=True)
    own = np.searchsorted(clusters, labels[rows])
    n_others = np.maximum(sizes[own] - np.isin(rows, sample), 1)
    within, nearest, next_best = np.empty(len(rows)), np.empty(len(rows)), np.empty_like(rows)
    for part, block in space.take(rows).blocks(space.take(sample)):
        sums, own_cells = np.add.reduceat(block, starts, axis=1), (range(len(block)), own[part])
        within[part] = sums[own_cells] / n_others[part]
        sums[own_cells] = np.inf
        means = sums / sizes
        nearest[part], next_best[part] = means.min(axis=1), clusters[means.argmin(axis=1)]
    return within, nearest, next_best


def _widths(a: Floats, b: Floats, cluster_sizes: Integers) -> Floats:
    larger = np.maximum(a, b)
    defined = (larger > 0) & (cluster_sizes > 1)
    widths: Floats = np.divide(b - a, larger, out=np.zeros(len(a)), where=defined)
    return widths
