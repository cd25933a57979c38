"""The silhouette's mean distances, under Euclidean distance."""

from functools import partial

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.kernels.compiling import kernel
from clustering.kernels.tiles import gather, new_tile, squared_distances
from clustering.threads import N_THREADS, in_threads

# Pairs × (features + 6): about ten milliseconds of work.
THREAD_WORTHY = 2e8


def mean_distances(points: Floats, bounds: Integers) -> tuple[Floats, Floats]:
    """a and b for points sorted by cluster. Cluster c is `points[bounds[c] : bounds[c + 1]]`.

    Large jobs give each thread some clusters, the costliest first to the least loaded.
    """
    work = np.diff(bounds) * (bounds[1:] + bounds[:-1]) / 2
    if N_THREADS == 1 or work.sum() * (points.shape[1] + 6) < THREAD_WORTHY:
        return _mean_distances(points, bounds, np.ones(len(work), bool))
    shares, loads = np.zeros((N_THREADS, len(work)), bool), [0.0] * N_THREADS
    for cluster in np.argsort(-work, kind="stable").tolist():
        idlest = loads.index(min(loads))
        shares[idlest, cluster] = True
        loads[idlest] += work[cluster]
    parts = in_threads(partial(_mean_distances, points, bounds), shares)
    within, nearest = zip(*parts, strict=True)
    return np.sum(within, axis=0), np.min(nearest, axis=0)


@kernel
def _mean_distances(points: Floats, bounds: Integers, mine: Mask) -> tuple[Floats, Floats]:
    """Each pair is measured once and counts both ways.

    Only pairs whose later cluster is `mine` are measured.
    """
    within, nearest = np.zeros(len(points)), np.full(len(points), np.inf)
    rows, to_cluster = np.arange(len(points)), np.zeros(len(points))
    tile, width = new_tile(points.shape[1], 1024)
    scratch, _ = new_tile(2, width)
    distances, from_tile = scratch[0], scratch[1]
    for cluster in range(len(bounds) - 1):
        if not mine[cluster]:
            continue
        first, last = bounds[cluster], bounds[cluster + 1]
        for start in range(first, last, width):
            count = min(width, last - start)
            gather(points, rows[start : start + count], tile)
            for other in range(cluster + 1):
                from_tile[:count] = 0.0
                stop = bounds[other + 1] if other < cluster else start + count
                for row in range(bounds[other], stop):
                    squared_distances(tile, np.int64(0), count, points, row, distances)  # type: ignore[arg-type]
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
