"""The minimum spanning tree under mutual reachability, by Prim's algorithm in linear memory.

Rows outside the tree wait in the leaves of a k-d tree. A leaf is measured against the rows that
have joined only once it might hold the next to join, and then only against those near its box.
"""

import math
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels.compiling import kernel
from clustering.kernels.kdtree import KDTree, box_distance, build_tree
from clustering.kernels.tiles import squared_distances

# Keeps the distance to a box below the distance to any row in it, despite rounding.
BOX_SLACK = 1 - 1e-9


class _Waiting(NamedTuple):
    """By position in the k-d tree: each row's shortest edge so far, and its other end.

    Lengths are squared. `sources` count rows in the order of joining, and the earliest wins a tie.
    """

    columns: Floats
    rows: Integers
    cores: Floats
    reach: Floats
    sources: Integers


def spanning_tree(points: Floats, core_distances: Floats) -> Floats:
    """(n − 1, 3) edges as (row, row, length), where two rows are never nearer than either's
    core distance. The tree grows from the first row, and ties go to the lowest."""
    n, cores = len(points), core_distances**2
    # Each step looks at every leaf's box and at the rows of a few leaves; this balances the two.
    tree = build_tree(points, leaf_size=max(1024, 2 * math.isqrt(n * points.shape[1])))
    reach, sources = np.full(n, np.inf), np.zeros(n, np.int64)
    waiting = _Waiting(tree.columns, tree.rows, cores[tree.rows], reach, sources)
    return _prim(points, cores, tree, waiting)


@kernel
def _prim(points: Floats, cores: Floats, tree: KDTree, waiting: _Waiting) -> Floats:
    n, first_leaf = len(points), len(tree.spans) // 2
    spans, lows, highs = tree.spans[first_leaf:], tree.lows[first_leaf:], tree.highs[first_leaf:]
    edges, joined, distances = np.empty((n - 1, 3)), np.empty(n, np.int64), np.empty(n)
    # For each leaf: how many of `joined` it has met, and bounds on the reach of its rows.
    n_met = np.zeros(len(spans), np.int64)
    nearest, farthest = np.full(len(spans), np.inf), np.full(len(spans), np.inf)
    at = int(np.argmin(waiting.rows))
    home = int(np.argmax(spans[:, 1] > at))
    for size in range(1, n):
        newest = joined[size - 1] = waiting.rows[at]
        spans[home, 1] -= 1
        _move(waiting, spans[home, 1], at)
        if spans[home, 0] == spans[home, 1]:
            n_met[home], nearest[home] = n, np.inf
        likeliest = home
        for leaf in range(len(spans)):
            if n_met[leaf] < n:
                gap = BOX_SLACK * box_distance(lows, highs, leaf, points, newest)
                nearest[leaf] = min(nearest[leaf], max(gap, cores[newest]))
                likeliest = leaf if nearest[leaf] < nearest[likeliest] else likeliest

        best = np.inf, n
        for turn in range(-1, len(spans)):
            leaf = likeliest if turn < 0 else turn
            if nearest[leaf] > best[0] or n_met[leaf] >= size:
                continue
            start, stop = spans[leaf, 0], spans[leaf, 1]
            # The latest to join tend to be nearest, and then rule the others out.
            for source in range(size - 1, n_met[leaf] - 1, -1):
                row = joined[source]
                gap = BOX_SLACK * box_distance(lows, highs, leaf, points, row)
                if max(gap, cores[row]) <= farthest[leaf]:
                    squared_distances(waiting.columns, start, stop - start, points, row, distances)
                    farthest[leaf] = _offer(waiting, start, stop, source, cores[row], distances)
            first = _first_to_join(waiting, start, stop)
            n_met[leaf], nearest[leaf] = size, waiting.reach[first]
            if (nearest[leaf], waiting.rows[first]) < best:
                best, at, home = (nearest[leaf], waiting.rows[first]), first, leaf
        edges[size - 1, 0], edges[size - 1, 1] = joined[waiting.sources[at]], waiting.rows[at]
        edges[size - 1, 2] = np.sqrt(best[0])
    return edges


@kernel
def _move(waiting: _Waiting, source: int, target: int) -> None:
    columns, rows, cores, reach, sources = waiting
    rows[target], cores[target] = rows[source], cores[source]
    reach[target], sources[target] = reach[source], sources[source]
    for j in range(len(columns)):
        columns[j, target] = columns[j, source]


@kernel
def _offer(
    waiting: _Waiting, start: int, stop: int, source: int, own_core: float, distances: Floats
) -> float:
    """Give waiting rows an edge to `source` where that is shorter. Returns their longest reach."""
    cores, reach, sources = waiting.cores[start:], waiting.reach[start:], waiting.sources[start:]
    for i in range(stop - start):
        core = cores[i] if cores[i] > own_core else own_core
        # A distance that is some row's core distance must tie with it, despite rounding.
        length = distances[i] if distances[i] > core * (1 + 1e-12) else core
        if (length < reach[i]) | ((length == reach[i]) & (source < sources[i])):
            reach[i], sources[i] = length, source
    # Non-negative floats sort as their bits do, and an integer maximum vectorises.
    bits, most = reach.view(np.int64), 0
    for i in range(stop - start):
        most = max(most, bits[i])
    return float(np.int64(most).view(np.float64))


@kernel
def _first_to_join(waiting: _Waiting, start: int, stop: int) -> int:
    """The position of the least reach, and of the lowest row among equals."""
    bits, rows, n = waiting.reach[start:].view(np.int64), waiting.rows[start:], len(waiting.rows)
    least, first = bits[0], n * n
    for i in range(stop - start):
        least = min(least, bits[i])
    for i in range(stop - start):
        first = min(first, rows[i] * n + i if bits[i] == least else n * n)
    return start + first % n


@kernel
def as_merges(edges: Floats) -> Floats:
    """Sorted edges as a linkage matrix. The `hdbscan` package's own takes quadratic time."""
    n = len(edges) + 1
    merges, parents, sizes = np.empty((n - 1, 4)), np.arange(2 * n - 1), np.ones(2 * n - 1)
    for merge in range(n - 1):
        sizes[n + merge] = 0
        for end in range(2):
            node = np.int64(edges[merge, end])
            while parents[node] != node:
                parents[node] = parents[parents[node]]
                node = parents[node]
            merges[merge, end], parents[node] = node, n + merge
            sizes[n + merge] += sizes[node]
        merges[merge, 2], merges[merge, 3] = edges[merge, 2], sizes[n + merge]
    return merges
