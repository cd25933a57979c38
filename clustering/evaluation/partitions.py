"""One way to split points for many k at once, shared by sweeps, references and resamples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.errors import InputError
from clustering.methods.center_search import CenterSearch
from clustering.methods.hierarchy import LINKAGES, hierarchy
from clustering.methods.mixture import gaussian_mixture
from clustering.validation import one_of, whole_number

K_LIMIT = 50
# Tables with more features than WIDE are sampled down further, but never below WIDE_ROWS.
WIDE, WIDE_ROWS = 500, 500

# The labels and W, the within-cluster sum of squares, for each k.
Splits = tuple[list[Integers], Floats]


@dataclass(frozen=True)
class Partitioner:
    """A quick form of a method, for work that repeats it often. It takes centred points."""

    method: str = "kmeans"
    linkage: str = "ward"

    def __post_init__(self) -> None:
        one_of("method", self.method, _SPLITTERS)
        one_of("linkage", self.linkage, LINKAGES)

    def split(
        self, points: Floats, ks: Sequence[int], n_init: int, random: np.random.Generator
    ) -> Splits:
        return _SPLITTERS[self.method](points, ks, self.linkage, n_init, random)


def _by_kmeans(
    points: Floats, ks: Sequence[int], _: str, n_init: int, random: np.random.Generator
) -> Splits:
    search = CenterSearch(_narrowed(points), np.ones(len(points)))
    runs = [search.best_of_starts(k, n_init if k > 1 else 1, random) for k in ks]
    return [run.labels for run in runs], np.array([run.cost for run in runs])


def _by_tree(points: Floats, ks: Sequence[int], linkage: str, *_: object) -> Splits:
    points = _narrowed(points)
    return _with_squares(points, list(map(hierarchy(points, linkage).cut, ks)))


def _by_mixture(
    points: Floats, ks: Sequence[int], _: str, __: int, random: np.random.Generator
) -> Splits:
    seed = int(random.integers(2**31))
    # Two starts cover both the standardised and the raw view of the data.
    fits = [gaussian_mixture(points, k, n_init=2, tol=1e-4, seed=seed) for k in ks]
    return _with_squares(points, [fit.labels for fit in fits])


_SPLITTERS: dict[str, Callable[..., Splits]] = {
    "kmeans": _by_kmeans,
    "hierarchical": _by_tree,
    "mixture": _by_mixture,
}


def _narrowed(points: Floats) -> Floats:
    """n rows span at most n dimensions, and turning them into those changes no distance."""
    if points.shape[1] <= max(WIDE, 2 * len(points)):
        return points
    return np.transpose(np.linalg.qr(points.T, mode="r")).copy()


def _with_squares(points: Floats, labels: list[Integers]) -> Splits:
    return labels, np.array([within_squares(points, each) for each in labels])


def sweep_limit(points: Floats, k_max: object) -> int:
    """`k_max`, lowered to one less than the rows and to the number of distinct rows."""
    asked = whole_number("k_max", k_max, 1)
    limit = max(1, min(asked, len(points) - 1, len(np.unique(points, axis=0))))
    if limit > K_LIMIT:
        raise InputError(f"k_max is {asked:,}, but sweeps stop at {K_LIMIT}. Choose a smaller one.")
    return limit


def cluster_means(points: Floats, labels: Integers) -> Floats:
    sums = np.column_stack([np.bincount(labels, column) for column in points.T])
    means: Floats = sums / np.maximum(np.bincount(labels), 1)[:, None]
    return means


def within_squares(points: Floats, labels: Integers) -> float:
    return float(((points - cluster_means(points, labels)[labels]) ** 2).sum())


def log_squares(squares: Floats) -> Floats:
    """log W from k = 1. W is 0 once each distinct row is a cluster, so it gets a floor."""
    return np.log(np.maximum(squares, 1e-16 * squares[0] or 1.0))
