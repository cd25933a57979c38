"""Agglomerative clustering: one tree, cut as often as needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import fastcluster
import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import cophenet, leaves_list

from clustering.arrays import Floats, Integers
from clustering.distance.metrics import METRICS, pair_distances
from clustering.errors import InputError
from clustering.units import to_working_units
from clustering.validation import as_points, cluster_count, one_of, positive_number

LINKAGES = ("ward", "complete", "average", "single", "centroid")
# These are defined through cluster means, so only Euclidean distance makes sense for them.
EUCLIDEAN_LINKAGES = ("ward", "centroid")
# All pairs of this many rows take 400 MB.
ALL_PAIRS_ROW_LIMIT = 10_000
HEIGHT_SLACK = 1 + 1e-9


@dataclass(frozen=True)
class Hierarchy:
    """`merges` is SciPy's linkage matrix: merge i joins two nodes, at a height, into node n + i."""

    merges: Floats

    @property
    def n_rows(self) -> int:
        return len(self.merges) + 1

    @property
    def heights(self) -> Floats:
        return self.merges[:, 2]

    @cached_property
    def children(self) -> Integers:
        return self.merges[:, :2].astype(np.int64)

    @cached_property
    def leaf_order(self) -> Integers:
        """The rows from left to right in a dendrogram."""
        if self.n_rows == 1:
            return np.zeros(1, np.int64)
        return np.asarray(leaves_list(self.merges), np.int64)

    def cut(self, k: int | None = None, *, height: float | None = None) -> Integers:
        """Labels for exactly `k` clusters, or after every merge at or below `height`.

        Clusters are numbered by their first row.
        """
        if (k is None) == (height is None):
            raise InputError("Give either k or height to cut the tree, not both or neither.")
        k = cluster_count("k", k, self.n_rows) if height is None else self.count_at(height)
        _, first_rows, labels = np.unique(self.nodes_at(k), return_index=True, return_inverse=True)
        return np.argsort(np.argsort(first_rows))[labels]

    def nodes_at(self, k: int) -> Integers:
        """The node that holds each row when `k` clusters are left."""
        n, done = self.n_rows, self.n_rows - k
        parents = np.arange(n + done)
        parents[self.children[:done]] = np.arange(n, n + done)[:, None]
        # Each pass doubles the jump, so a tree of any depth takes a few passes and no recursion.
        while not np.array_equal(grandparents := parents[parents], parents):
            parents = grandparents
        return parents[:n]

    def count_at(self, height: float) -> int:
        """The clusters left once merging stops at the first merge above `height`."""
        limit = positive_number("height", height, or_zero=True) * HEIGHT_SLACK
        reached = np.maximum.accumulate(self.heights)
        return self.n_rows - int(np.searchsorted(reached, limit, side="right"))

    def height_range(self, k: int) -> tuple[float, float]:
        """The highest merge made and the next merge, when `k` clusters are left."""
        done = self.n_rows - cluster_count("k", k, self.n_rows)
        below = float(self.heights[:done].max(initial=0.0))
        return below, float(self.heights[done]) if k > 1 else 1.1 * below

    def cut_height(self, k: int) -> float:
        """Where to draw the cut that leaves `k` clusters: midway between two merges."""
        return sum(self.height_range(k)) / 2

    def is_tied(self, k: int) -> bool:
        """Whether no height gives `k` clusters, so that merge order decided the cut."""
        below, above = self.height_range(k)
        return 1 < k < self.n_rows and above <= below * HEIGHT_SLACK

    def merge_table(self) -> Integers:
        """The merges as R lists them: −i is row i and +j is merge j, both counted from 1."""
        n = self.n_rows
        pairs = np.sort(self.children, axis=1)
        return np.where(pairs < n, -pairs - 1, pairs - n + 1)


def needs_all_pairs(linkage: str, metric: str = "euclidean") -> bool:
    return metric != "euclidean" or linkage in ("complete", "average")


def hierarchy(
    X: ArrayLike,
    linkage: str = "ward",
    *,
    metric: str = "euclidean",
    allow_missing: bool = False,
    names: Sequence[str] | None = None,
) -> Hierarchy:
    """Merge the rows of `X` into a tree. With `metric="precomputed"`, `X` holds their distances.

    With `allow_missing`, two rows are compared on the columns that both have. `names` are what
    messages call the rows.
    """
    points = as_points(X, allow_missing=allow_missing and metric != "precomputed")
    complete = not np.isnan(points).any()
    one_of("linkage", linkage, LINKAGES)
    one_of("metric", metric, (*METRICS, "precomputed"))
    if linkage in EUCLIDEAN_LINKAGES and metric not in ("euclidean", "precomputed"):
        raise InputError(
            f"{linkage.capitalize()} linkage needs Euclidean distance. "
            f"For {metric} distance, use single, complete or average linkage."
        )
    if not complete and len(points) > ALL_PAIRS_ROW_LIMIT:
        raise InputError(
            f"With missing cells every pair is stored, so a tree takes at most "
            f"{ALL_PAIRS_ROW_LIMIT:,} rows, not {len(points):,}. Use a sample, or fill them in."
        )
    if needs_all_pairs(linkage, metric) and len(points) > ALL_PAIRS_ROW_LIMIT:
        raise InputError(
            f"{linkage.capitalize()} linkage on {metric} distance stores every pair, so it takes "
            f"at most {ALL_PAIRS_ROW_LIMIT:,} rows, not {len(points):,}. Use a sample, or Ward, "
            "single or centroid linkage on Euclidean distance."
        )
    if len(points) == 1:
        return Hierarchy(np.empty((0, 4)))

    step = 1.0
    if complete and metric in ("euclidean", "manhattan", "chebyshev"):
        points, units = to_working_units(points)
        step = units.step
    if not complete or needs_all_pairs(linkage, metric):
        distances = pair_distances(points, metric, names)
        merges = fastcluster.linkage(distances, linkage, preserve_input=False)
    else:
        merges = fastcluster.linkage_vector(points, linkage)
    merges[:, 2] *= step
    return Hierarchy(merges)


def cophenetic_correlation(
    tree: Hierarchy, X: ArrayLike, metric: str = "euclidean"
) -> float | None:
    """How well merge heights keep the distances between rows; None if either is constant."""
    points = as_points(X)
    if not 2 < len(points) <= ALL_PAIRS_ROW_LIMIT:
        return None
    distances, heights = pair_distances(points, metric), cophenet(tree.merges)
    if np.ptp(distances) == 0 or np.ptp(heights) == 0:
        return None
    return float(np.corrcoef(distances, heights)[0, 1])
