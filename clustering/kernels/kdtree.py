"""A k-d tree in plain arrays, for compiled searches that never build neighbour lists."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels.compiling import kernel
from clustering.kernels.tiles import as_columns


class KDTree(NamedTuple):
    """Node i has children 2i + 1 and 2i + 2 and holds positions `spans[i, 0]:spans[i, 1]`.

    `rows[position]` is the original row; `points` and `columns` are in position order.
    """

    points: Floats
    columns: Floats
    rows: Integers
    spans: Integers
    lows: Floats
    highs: Floats


def build_tree(points: Floats, leaf_size: int | None = None) -> KDTree:
    # Boxes prune less in many dimensions, where long vectorised leaves do better.
    leaf_size = leaf_size or min(512, 24 * points.shape[1])
    depth = max(0, (len(points) - 1) // leaf_size).bit_length()
    rows, spans, lows, highs = _split(points, 2 ** (depth + 1) - 1)
    ordered = points[rows]
    return KDTree(ordered, as_columns(ordered), rows, spans, lows, highs)


@kernel
def _split(points: Floats, n_nodes: int) -> tuple[Integers, Integers, Floats, Floats]:
    rows = np.arange(len(points))
    keys = np.empty(len(points))
    spans = np.zeros((n_nodes, 2), np.int64)
    lows, highs = np.empty((n_nodes, points.shape[1])), np.empty((n_nodes, points.shape[1]))
    spans[0, 1] = len(points)
    for node in range(n_nodes):
        start, stop = spans[node, 0], spans[node, 1]
        for j in range(points.shape[1]):
            lows[node, j], highs[node, j] = np.inf, -np.inf
        for at in range(start, stop):
            for j in range(points.shape[1]):
                value = points[rows[at], j]
                lows[node, j] = min(lows[node, j], value)
                highs[node, j] = max(highs[node, j], value)
        if 2 * node + 1 < n_nodes:
            widest = 0
            for j in range(points.shape[1]):
                if highs[node, j] - lows[node, j] > highs[node, widest] - lows[node, widest]:
                    widest = j
            for at in range(start, stop):
                keys[at] = points[rows[at], widest]
            middle = (start + stop) // 2
            select(keys, rows, start, stop - 1, middle)
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = start, middle
            spans[2 * node + 2, 0], spans[2 * node + 2, 1] = middle, stop
    return rows, spans, lows, highs


@kernel
def select(keys: Floats, rows: Integers | None, low: int, high: int, target: int) -> None:
    """Quickselect: reorder `keys`, and any `rows`, so that smaller keys come before `target`."""
    while low < high:
        pivot, left, right = keys[target], low, high
        while left <= right:
            while keys[left] < pivot:
                left += 1
            while keys[right] > pivot:
                right -= 1
            if left <= right:
                keys[left], keys[right] = keys[right], keys[left]
                if rows is not None:
                    rows[left], rows[right] = rows[right], rows[left]
                left, right = left + 1, right - 1
        if right < target:
            low = left
        if target < left:
            high = right


@kernel
def box_distance(lows: Floats, highs: Floats, node: int, points: Floats, at: int) -> float:
    """The squared distance from a point to a node's box."""
    total = 0.0
    for j in range(points.shape[1]):
        total += max(lows[node, j] - points[at, j], points[at, j] - highs[node, j], 0.0) ** 2
    return total


@kernel
def remove_within(
    columns: Floats,
    rows: Integers,
    spans: Integers,
    lows: Floats,
    highs: Floats,
    leaf: int,
    distances: Floats,
    reach: float,
) -> None:
    """Drop a leaf's points whose `distances` are within `reach`, and shrink the boxes above them.

    The rest keep their order. An empty box is infinitely far from everything.
    """
    start, count = np.uint64(spans[leaf, 0]), spans[leaf, 1] - spans[leaf, 0]
    end = start
    for i in range(count):
        rows[end] = rows[start + np.uint64(i)]
        end += np.uint64(distances[i] > reach)
    spans[leaf, 1] = end
    for j in range(len(columns)):
        end, low, high = start, np.inf, -np.inf
        for i in range(count):
            columns[j, end] = columns[j, start + np.uint64(i)]
            end += np.uint64(distances[i] > reach)
        for at in range(start, end):
            low, high = min(low, columns[j, at]), max(high, columns[j, at])
        node = leaf
        while low != lows[node, j] or high != highs[node, j]:
            lows[node, j], highs[node, j] = low, high
            if node == 0:
                break
            sibling = node + 1 if node % 2 else node - 1
            low, high = min(low, lows[sibling, j]), max(high, highs[sibling, j])
            node = (node - 1) // 2
