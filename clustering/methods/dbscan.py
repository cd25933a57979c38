"""DBSCAN, in memory that does not depend on eps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import NOISE, Floats, Integers, Mask
from clustering.distance.neighbours import have_neighbours
from clustering.kernels.compiling import kernel, squared_distances
from clustering.kernels.kdtree import KDTree, box_distance, build_tree, remove_within
from clustering.units import to_working_units
from clustering.validation import as_points, positive_number, whole_number

# A point exactly eps away is a neighbour, even when rounding puts it a hair beyond.
EPS_SLACK = 1 + 1e-9


@dataclass(frozen=True)
class DBSCAN:
    """`order` lists the clustered rows as the queue took them in.

    `reached_from` is the core row that put each row in the queue: the row itself for the first
    of a cluster, and -1 for noise.
    """

    labels: Integers
    core: Mask
    order: Integers
    reached_from: Integers


def dbscan(X: ArrayLike, eps: float, min_samples: int) -> DBSCAN:
    """Grow clusters from core points, which have `min_samples` points (self included) in `eps`.

    Clusters start from rows in order, and a border point joins the first to reach it.
    """
    points, units = to_working_units(as_points(X))
    radius = min(positive_number("eps", eps) / units.step * EPS_SLACK, 1e150)
    min_samples = min(whole_number("min_samples", min_samples, 1), len(points) + 1)
    tree = build_tree(points)
    core = have_neighbours(tree, min_samples, radius**2)
    labels, order, reached_from = _grow_clusters(tree, radius**2, core)
    return DBSCAN(labels, core, order, reached_from)


def neighbours_of(points: Floats, row: int, eps: float) -> Integers:
    """The rows within `eps` of one row, itself included."""
    offsets = (points - points[row]) / eps
    # The slack allows for values, such as timestamps, that are large beside eps.
    reach = EPS_SLACK + 4 * np.spacing(np.abs(points[row]).max()) / eps
    return np.flatnonzero(np.einsum("ij,ij->i", offsets, offsets) <= reach**2)


@kernel
def _grow_clusters(tree: KDTree, reach: float, core: Mask) -> tuple[Integers, Integers, Integers]:
    """Breadth-first growth. Claimed points leave the tree, so a wide eps is fast."""
    points, columns, rows, spans, lows, highs = tree
    n, first_leaf = len(points), len(spans) // 2
    labels, reached_from = np.full(n, NOISE), np.full(n, NOISE)
    positions, queue = np.empty(n, np.int64), np.empty(n, np.int64)
    for at in range(n):
        positions[rows[at]] = at
    distances = np.empty(n)
    stack = np.empty(130, np.int64)
    head = tail = cluster = 0
    for seed in range(n):
        if labels[seed] != NOISE or not core[seed]:
            continue
        queue[tail], labels[seed], reached_from[seed] = seed, cluster, seed
        tail += 1
        while head < tail:
            row = queue[head]
            head += 1
            stack[0], top, at = 0, int(core[row]), positions[row]
            while top:
                top -= 1
                node = stack[top]
                if box_distance(lows, highs, node, points, at) > reach:
                    continue
                if node < first_leaf:
                    stack[top], stack[top + 1] = 2 * node + 1, 2 * node + 2
                    top += 2
                    continue
                start, count, taken = spans[node, 0], spans[node, 1] - spans[node, 0], 0
                squared_distances(columns, start, count, points, at, distances)
                for i in range(count):
                    taken += distances[i] <= reach
                if not taken:
                    continue
                for i in range(count):
                    other = rows[start + i]
                    if distances[i] <= reach and other != seed:
                        queue[tail], labels[other], reached_from[other] = other, cluster, row
                        tail += 1
                remove_within(columns, rows, spans, lows, highs, node, distances, reach)
        cluster += 1
    return labels, queue[:tail].copy(), reached_from
