"""The silhouette: how much closer each point is to its own cluster than to the next."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import NOISE, Floats, Integers, Mask
from clustering.kernels.compiling import kernel, new_tile, squared_distances
from clustering.sampling import sample_by_cluster
from clustering.threads import N_THREADS, in_threads
from clustering.validation import as_labels, as_points, random_source, whole_number

# Pairs × (features + 6): about ten milliseconds of work.
THREAD_WORTHY = 2e8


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
    X: ArrayLike,
    labels: ArrayLike,
    *,
    sample_size: int | None = None,
    including: int | None = None,
    seed: int = 0,
) -> Silhouette:
    """Score a labelling, leaving noise out. A cluster of one point scores 0.

    With `sample_size`, larger data are scored on a sample that keeps every cluster and the
    row `including`; the mean weights each cluster by its full size.
    """
    points = as_points(X)
    numbers = as_labels(labels, len(points))
    values, within, nearest = np.full((3, len(points)), np.nan)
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
    a, b = _share_out(points[rows], bounds)

    larger = np.maximum(a, b)
    defined = (larger > 0) & (scored[numbers[rows]] > 1)
    values[rows] = np.divide(b - a, larger, out=np.zeros(len(rows)), where=defined)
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


def _share_out(points: Floats, bounds: Integers) -> tuple[Floats, Floats]:
    """Large jobs give each thread some clusters, the costliest first to the least loaded."""
    work = np.diff(bounds) * (bounds[1:] + bounds[:-1]) / 2
    if N_THREADS == 1 or work.sum() * (points.shape[1] + 6) < THREAD_WORTHY:
        return _mean_distances(points, bounds, np.ones(len(work), bool))
    shares, loads = np.zeros((N_THREADS, len(work)), bool), [0.0] * N_THREADS
    for cluster in np.argsort(-work).tolist():
        idlest = loads.index(min(loads))
        shares[idlest, cluster] = True
        loads[idlest] += work[cluster]
    parts = in_threads(partial(_mean_distances, points, bounds), shares)
    within, nearest = zip(*parts, strict=True)
    return np.sum(within, axis=0), np.min(nearest, axis=0)


@kernel
def _mean_distances(points: Floats, bounds: Integers, mine: Mask) -> tuple[Floats, Floats]:
    """a and b for points sorted by cluster. Each pair is measured once and counts both ways.

    Only pairs whose later cluster is `mine` are measured.
    """
    within, nearest = np.zeros(len(points)), np.full(len(points), np.inf)
    to_cluster = np.zeros(len(points))
    tile, width = new_tile(points.shape[1], 1024)
    scratch, _ = new_tile(2, width)
    distances, from_tile = scratch[0], scratch[1]
    for cluster in range(len(bounds) - 1):
        if not mine[cluster]:
            continue
        first, last = bounds[cluster], bounds[cluster + 1]
        for start in range(first, last, width):
            count = min(width, last - start)
            for i in range(count):
                for j in range(points.shape[1]):
                    tile[j, i] = points[start + i, j]
            for other in range(cluster + 1):
                from_tile[:count] = 0.0
                stop = bounds[other + 1] if other < cluster else start + count
                for row in range(bounds[other], stop):
                    squared_distances(tile, start * 0, count, points, row, distances)
                    total = 0.0
                    for i in range(count):
                        distance = np.sqrt(distances[i])
                        from_tile[i] += distance
                        total += distance
                    # Pairs inside the tile are met from both ends, so count only one.
                    to_cluster[row] += total if row < start else 0.0
                size = bounds[other + 1] - bounds[other]
                for i in range(count):
                    if other < cluster:
                        nearest[start + i] = min(nearest[start + i], from_tile[i] / size)
                    else:
                        to_cluster[start + i] += from_tile[i]
        for row in range(last):
            if row < first:
                nearest[row] = min(nearest[row], to_cluster[row] / (last - first))
            else:
                within[row] = to_cluster[row] / max(1, last - first - 1)
            to_cluster[row] = 0.0
    return within, nearest
