"""The distance from each point to its kth nearest, by searching a k-d tree."""

import numpy as np

from clustering.arrays import Floats, Mask
from clustering.kernels.compiling import kernel
from clustering.kernels.kdtree import KDTree, box_distance, select
from clustering.kernels.tiles import squared_distances
from clustering.threads import N_THREADS, in_threads

# Rows measured × features²: about ten milliseconds of work.
THREAD_WORTHY = 100_000


def kth_distances(tree: KDTree, k: int, every: int) -> Floats:
    """For rows 0, `every`, 2 × `every`, …: how far the kth nearest is, the row itself included."""
    return np.sqrt(_search(tree, every, k, np.inf)[::every])


def have_neighbours(tree: KDTree, k: int, reach: float) -> Mask:
    """Which rows have k points, themselves included, within the squared distance `reach`."""
    return _search(tree, 1, k, reach) <= reach


def _search(tree: KDTree, every: int, k: int, reach: float) -> Floats:
    n, n_features = tree.points.shape
    kth = np.full(n, np.inf)
    if n // every * n_features**2 < THREAD_WORTHY:
        _kth_nearest(tree, every, k, reach, 0, 1, kth)
    else:
        in_threads(
            lambda part: _kth_nearest(tree, every, k, reach, part, N_THREADS, kth), range(N_THREADS)
        )
    return kth


@kernel
def _kth_nearest(
    tree: KDTree, every: int, k: int, reach: float, part: int, n_parts: int, kth: Floats
) -> None:
    """Put the squared distance to the kth nearest point in `kth[::every]`, for some of the leaves.

    Under a finite `reach`, any k points within it will do, and the row gets `reach` itself.
    """
    points, columns, rows, spans, lows, highs = tree
    first_leaf = len(spans) // 2
    distances, near = np.empty(len(points)), np.empty(len(points) + 1)
    stack = np.empty(130, np.int64)
    for leaf in range(first_leaf + part, len(spans), n_parts):
        for at in range(spans[leaf, 0], spans[leaf, 1]):
            if rows[at] % every:
                continue
            # Search outwards from the point's own leaf, which usually settles the matter.
            bound, found, searched, stack[0], top = reach, 0, leaf, leaf, 1
            while top or searched:
                if top == 0:
                    stack[0], top = searched + 1 if searched % 2 else searched - 1, 1
                    searched = (searched - 1) // 2
                top -= 1
                node = stack[top]
                if box_distance(lows, highs, node, points, at) > bound:
                    continue
                if node < first_leaf:
                    stack[top], stack[top + 1] = 2 * node + 1, 2 * node + 2
                    top += 2
                    continue
                count, before = spans[node, 1] - spans[node, 0], found
                squared_distances(columns, spans[node, 0], count, points, at, distances)
                for i in range(count):
                    near[np.uint64(found)] = distances[i]
                    found += distances[i] <= bound
                if found < k or found == before:
                    continue
                if reach < np.inf:
                    kth[rows[at]] = reach
                    break
                select(near, None, 0, found - 1, k - 1)
                # Only a nearer point can matter now, however many lie at just this distance.
                kth[rows[at]], bound, found = near[k - 1], np.nextafter(near[k - 1], -1.0), k
