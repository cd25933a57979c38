"""Borders of any shape: few links between neighbouring rows cross them.

A border is compared with lines drawn parallel to it, inside each of its two clusters.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from clustering.arrays import Floats, Integers
from clustering.evaluation.finding.grouping import Border, Grouping, members, renumbered
from clustering.kernels.lloyd import assign
from clustering.kernels.valleys import count_links, grow_pieces, surprise

N_NEIGHBOURS = 10
FEWEST_ROWS = 3 * N_NEIGHBOURS
# Links across a sparse valley are long. They count up to this many times a cluster's usual reach.
STRETCH = 1.2
# The parallel lines leave these shares of a cluster's rows between them and the border.
DEPTHS = ((0.05, 0.2), (0.2, 0.6))
# One row makes several links across a line, so this many links count as one observation.
LINKS_PER_ROW = 3.0
# Even an even cloud has some line that only this share of the usual links cross.
CHANCE_FLOOR = 0.5
SURE_OF_LINKS = 2.75
# A long shape has more places at which to break by chance. This is the price of e times the rows.
USUAL_ROWS, PRICE_OF_ROWS = 80, 0.2
# A thin line has gaps of this many links by chance. Wider ones count for more, up to a point.
CHANCE_GAP, WIDEST = 1.5, 3.0
# Rows that spread in fewer dimensions than this can form bent shapes.
THIN = 2.7
# A group's edge is this many links, or gaps, from the other group.
EDGE = 3.0
MOST_PIECES = 200
# A row's density is judged by its distance to this neighbour.
CORE = 8


@dataclass(frozen=True, eq=False)
class Graph:
    """Each row's links to its nearest `neighbours`, shortest first."""

    points: Floats
    neighbours: Integers
    lengths: Floats

    @classmethod
    def of(cls, points: Floats) -> "Graph":
        lengths, neighbours = KDTree(points).query(points, range(2, N_NEIGHBOURS + 2))
        return cls(points, neighbours, lengths)

    @cached_property
    def is_thin(self) -> bool:
        """Whether the rows lie along lines and surfaces, by Levina and Bickel's dimension."""
        lengths = self.lengths[self.lengths[:, 0] > 0]
        growth = np.log(lengths[:, -1:] / lengths[:, :-1])
        return bool(growth.size > 0 and growth.mean() > 1 / THIN)

    def dense_pieces(self) -> Integers:
        """Small pieces that grow from the densest places outwards, as HDBSCAN's leaves do."""
        n, cores = len(self.points), self.lengths[:, CORE - 1]
        reach = np.maximum(np.maximum(cores[:, None], cores[self.neighbours]), self.lengths)
        # Many links tie on reach, and the shortest should win.
        order = np.argsort((reach + 1e-3 * self.lengths).ravel(), kind="stable")
        least = max(N_NEIGHBOURS // 2, n // MOST_PIECES)
        return renumbered(grow_pieces(order // N_NEIGHBOURS, self.neighbours.flat[order], n, least))

    def valley(self, first: Integers, second: Integers) -> tuple[float, float]:
        """The sureness and floor of the valley between two groups, from its less sure side."""
        sureness, floor = self._valley(first, second, first, second)
        if sureness < SURE_OF_LINKS:
            return sureness, floor
        # A spiral lies beside itself, but can be cut only across. So look from where they meet.
        edges = self._edge(first, second), self._edge(second, first)
        return self._valley(first, second, *edges)

    def crossings(self, own: Integers, other: Integers) -> Floats:
        """The links across the border with `other`, then across a line behind each `own` row."""
        return self._measure(own, other, self._edge(other, own))[0]

    def _valley(
        self, first: Integers, second: Integers, first_edge: Integers, second_edge: Integers
    ) -> tuple[float, float]:
        sureness, floor = np.inf, 0.0
        for own, other, edge in (first, second, second_edge), (second, first, first_edge):
            n, (links, gap) = len(own), self._measure(own, other, edge)
            inside = max(links[1 + int(a * n) : 2 + int(b * n)].mean() for a, b in DEPTHS)
            width = CHANCE_FLOOR * min(max(gap / CHANCE_GAP, 1.0), WIDEST)
            sure = surprise(inside / LINKS_PER_ROW, 1.0, links[0] / LINKS_PER_ROW, width)
            sureness, floor = min(sureness, sure), max(floor, (links[0] + 1) / (inside + 1))
        price = PRICE_OF_ROWS * np.log(max(1.0, min(len(first), len(second)) / USUAL_ROWS))
        return float(max(0.0, sureness - price)), float(floor)

    def _measure(self, own: Integers, other: Integers, edge: Integers) -> tuple[Floats, float]:
        """The crossings of lines parallel to `other`'s `edge`, and the gap's width in links."""
        squares = assign(self.points[own], self.points[edge])[1]
        inwards, reach = own[np.argsort(squares, kind="stable")], STRETCH * self._reach(own)
        links = count_links(self.neighbours, self.lengths, reach, inwards, other)
        return links, float(np.sqrt(squares.min()) / (reach or np.inf))

    def _edge(self, own: Integers, other: Integers) -> Integers:
        """The `own` rows that face `other`."""
        distances = np.sqrt(assign(self.points[own], self.points[other])[1])
        near = max(distances.min(), self._reach(own), self._reach(other))
        return own[distances <= EDGE * near]

    def _reach(self, rows: Integers) -> float:
        return float(np.sort(self.lengths[rows, -1])[len(rows) // 2])

    def touching(self, labels: Integers) -> set[tuple[int, int]]:
        k = int(labels.max()) + 1
        linked = np.zeros((k, k), bool)
        linked[labels[:, None], labels[self.neighbours]] = True
        return {(a, b) for a, b in np.argwhere(np.triu(linked | linked.T, 1)).tolist()}


def join_linked_pieces(graph: Graph) -> Grouping:
    """Join dense pieces, the best linked first, until every border left runs along a valley."""
    labels = graph.dense_pieces()
    rows = dict(enumerate(members(labels)))
    valleys = {(a, b): graph.valley(rows[a], rows[b]) for a, b in sorted(graph.touching(labels))}
    while unsure := [pair for pair, (sureness, _) in valleys.items() if sureness < SURE_OF_LINKS]:
        a, b = max(unsure, key=lambda pair: valleys[pair][1])
        rows[a] = np.concatenate([rows[a], rows.pop(b)])
        around = {each for pair in valleys if a in pair or b in pair for each in pair} - {a, b}
        valleys = {pair: each for pair, each in valleys.items() if a not in pair and b not in pair}
        for other in sorted(around):
            valleys[min(a, other), max(a, other)] = graph.valley(rows[a], rows[other])
    for number, each in enumerate(rows.values()):
        labels[each] = number
    return along_links(graph, labels)


def along_links(graph: Graph, labels: Integers) -> Grouping:
    """Measure the borders between clusters that touch, and from any other to its nearest."""
    rows, pairs = members(labels), graph.touching(labels)
    for alone in set(range(len(rows))).difference(*pairs) if len(rows) > 1 else ():
        rest = np.flatnonzero(labels != alone)
        nearest, distances, _ = assign(graph.points[rows[alone]], graph.points[rest])
        other = int(labels[rest[nearest[distances.argmin()]]])
        pairs.add((min(alone, other), max(alone, other)))
    borders = (Border(a, b, *graph.valley(rows[a], rows[b]), curved=True) for a, b in sorted(pairs))
    return Grouping(labels, tuple(borders))
