"""DBSCAN's queue on a k-d tree, in memory that does not depend on eps."""

import numpy as np

from clustering.arrays import NOISE, Integers, Mask
from clustering.kernels.compiling import kernel
from clustering.kernels.kdtree import KDTree, box_distance, remove_within
from clustering.kernels.tiles import squared_distances


@kernel
def grow_clusters(tree: KDTree, reach: float, core: Mask) -> tuple[Integers, Integers, Integers]:
    """Breadth first. `reach` is eps². Claimed points leave the tree, so a wide eps is fast."""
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
