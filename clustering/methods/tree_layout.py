"""Where the branches of a dendrogram go. Drawing them is someone else's job."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import NOISE, Floats, Integers
from clustering.methods.hierarchy import Hierarchy


@dataclass(frozen=True)
class TreeLayout:
    """The top of a tree. Leaf i stands at x = i and may hold many rows.

    Link i draws merge `merges[i]` through the four corners `x[i]`, `y[i]`. `leaf_rows` and
    `link_rows` name one row under each, and `leaf_of_row` gives the leaf of every row.
    """

    leaf_nodes: Integers
    leaf_rows: Integers
    leaf_sizes: Integers
    leaf_of_row: Integers
    merges: Integers
    link_rows: Integers
    x: Floats
    y: Floats

    @property
    def top(self) -> float:
        """The height that an axis must reach. A flat tree still gets some."""
        return float(self.y.max(initial=0)) or 1.0

    def link_clusters(self, labels: Integers, n_merged: int) -> Integers:
        """The label of the rows under each link, or -1 if it is not of the first `n_merged`."""
        return np.where(self.merges < n_merged, labels[self.link_rows], NOISE)


def lay_out(tree: Hierarchy, max_leaves: int) -> TreeLayout:
    n, n_leaves = tree.n_rows, min(max_leaves, tree.n_rows)
    nodes = tree.nodes_at(n_leaves)[tree.leaf_order]
    starts_leaf = np.append(True, nodes[1:] != nodes[:-1])
    leaf_rows = tree.leaf_order[starts_leaf]
    leaf_of_row = np.empty(n, np.int64)
    leaf_of_row[tree.leaf_order] = np.cumsum(starts_leaf) - 1

    place = {node: (float(i), 0.0, leaf_rows[i]) for i, node in enumerate(nodes[starts_leaf])}
    merges = np.arange(n - n_leaves, n - 1)
    x, y = np.empty((2, len(merges), 4))
    link_rows = np.empty(len(merges), np.int64)
    for link, merge in enumerate(merges):
        (left_x, left_y, row), (right_x, right_y, _) = (place[c] for c in tree.children[merge])
        height = float(tree.heights[merge])
        x[link], y[link] = (left_x, left_x, right_x, right_x), (left_y, height, height, right_y)
        place[n + merge], link_rows[link] = ((left_x + right_x) / 2, height, row), row
    sizes = np.bincount(leaf_of_row)
    return TreeLayout(nodes[starts_leaf], leaf_rows, sizes, leaf_of_row, merges, link_rows, x, y)


def lineages(tree: Hierarchy) -> Integers:
    """A number for each node, which it hands up to its parent if it is the larger child.

    When k clusters are left, their numbers are exactly 0…k − 1.
    """
    n = tree.n_rows
    sizes = np.append(np.ones(n), tree.merges[:, 3])[tree.children]
    ordered = np.where((sizes[:, 0] >= sizes[:, 1])[:, None], tree.children, tree.children[:, ::-1])
    numbers = [0] * (2 * n - 1)
    for split, (larger, smaller) in enumerate(ordered[::-1].tolist(), 1):
        numbers[larger], numbers[smaller] = numbers[2 * n - 1 - split], split
    return np.array(numbers)
