"""Agglomerative clustering: one tree, cut as often as needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import fastcluster
import numpy as np
from scipy.cluster.hierarchy import cophenet, leaves_list

from clustering.arrays import Floats, Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.metrics import GIVEN
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.methods.method import EVERY_METRIC, Method, Settings
from clustering.sampling import sample_rows
from clustering.validation import cluster_count, one_of, positive_number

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


def hierarchy(
    X: Source,
    linkage: str = "ward",
    *,
    metric: str | None = None,
    allow_missing: bool = False,
    names: Sequence[str] | None = None,
) -> Hierarchy:
    """Merge the rows of `X` into a tree. With `metric="precomputed"`, `X` holds their distances.

    With `allow_missing`, two rows are compared on the columns that both have. `names` are what
    messages call the rows.
    """
    one_of("linkage", linkage, LINKAGES)
    if linkage in EUCLIDEAN_LINKAGES and metric not in (None, "euclidean", GIVEN.name):
        raise InputError(
            f"{linkage.capitalize()} linkage needs Euclidean distance. "
            f"For {metric} distance, use single, complete or average linkage."
        )
    space = as_space(X, metric, allow_missing=allow_missing, names=names)
    all_pairs = _needs_all_pairs(space, linkage)
    if all_pairs and len(space) > ALL_PAIRS_ROW_LIMIT:
        limit = f"at most {ALL_PAIRS_ROW_LIMIT:,} rows, not {len(space):,}. Use a sample"
        if space.has_gaps:
            raise InputError(
                f"With missing cells every pair is stored, so a tree takes {limit}, "
                "or fill them in."
            )
        raise InputError(
            f"{linkage.capitalize()} linkage on {space.metric.name} distance stores every pair, so "
            f"it takes {limit}, or Ward, single or centroid linkage on Euclidean distance."
        )
    if len(space) == 1:
        return Hierarchy(np.empty((0, 4)))

    space, unit = space.in_working_units()
    if all_pairs:
        merges = fastcluster.linkage(space.pairwise(), linkage, preserve_input=False)
    else:
        merges = fastcluster.linkage_vector(space.points, linkage)
    merges[:, 2] *= unit
    return Hierarchy(merges)


def _needs_all_pairs(space: Space, linkage: str) -> bool:
    return not space.is_euclidean or linkage in ("complete", "average") or space.has_gaps


def cophenetic_correlation(tree: Hierarchy, X: Source) -> float | None:
    """How well merge heights keep the distances between rows; None if either is constant."""
    space = as_space(X)
    if not 2 < len(space) <= ALL_PAIRS_ROW_LIMIT:
        return None
    distances, heights = space.pairwise(), cophenet(tree.merges)
    if np.ptp(distances) == 0 or np.ptp(heights) == 0:
        return None
    return float(np.corrcoef(distances, heights)[0, 1])


def _row_limit(space: Space, settings: Settings) -> int:
    """A few seconds of work, and under 100 MB."""
    affordable = int(20_000 * (3 / max(3, space.n_features)) ** 0.5)
    all_pairs = _needs_all_pairs(space, settings["linkage"])
    return max(1000, min(affordable, 5000) if all_pairs else affordable)


def _needs_euclidean(settings: Settings) -> str | None:
    linkage = settings["linkage"]
    return f"{linkage.capitalize()} linkage" if linkage in EUCLIDEAN_LINKAGES else None


def _suggest(space: Space, _: Settings) -> Settings:
    if space.is_euclidean or space.metric is GIVEN or len(space) < 3:
        return {}
    # Where many pairs tie at the greatest distance, complete linkage's last merges are arbitrary.
    distances = space.take(sample_rows(len(space), 200)).pairwise()
    saturated = np.mean(distances == distances.max()) > 0.05
    return {"linkage": "average" if saturated else "complete"}


METHOD = Method[Hierarchy](
    name="Hierarchical",
    defaults={"n_clusters": 3, "linkage": "ward"},
    fit=hierarchy,
    cost=lambda space, _: 1e-9 * len(space) ** 2 * (space.n_features + 6),
    count="n_clusters",
    cut=Hierarchy.cut,
    metrics=EVERY_METRIC,
    needs_euclidean=_needs_euclidean,
    row_limit=_row_limit,
    suggest=_suggest,
)
