"""The table of methods. Widgets, links and exports read their settings from it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from clustering.arrays import Floats, Integers
from clustering.kernels.lloyd import assign
from clustering.methods.affinity import affinity_propagation
from clustering.methods.dbscan import dbscan
from clustering.methods.hdbscan import hdbscan
from clustering.methods.hierarchy import Hierarchy, hierarchy, needs_all_pairs
from clustering.methods.kmeans import KMeans, kmeans
from clustering.methods.mixture import Mixture, gaussian_mixture
from clustering.methods.spectral import spectral
from clustering.sampling import sample_rows

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Model:
    """What a method's `fit` returned. If it saw only the `sample` rows, `nearest` maps all rows
    to positions in that sample. `seconds` is how long the fit took."""

    result: Any
    sample: Integers | None = None
    nearest: Integers | None = None
    seconds: float = 0.0

    def for_every_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """`values` has one for each fitted row. Any other row takes its nearest's."""
        return values if self.nearest is None else values[self.nearest]


@dataclass(frozen=True)
class Method:
    """`fit` takes the points and `parameters`; `label` takes its result and `cut_parameters`.

    The two are apart so that a costly fit can be kept and cut again.
    """

    name: str
    parameters: tuple[str, ...]
    fit: Callable[..., Any]
    cut_parameters: tuple[str, ...] = ()
    label: Callable[..., Integers] = lambda result: result.labels
    row_limit: Callable[[Floats, Settings], int] = lambda points, _: len(points)

    @property
    def all_parameters(self) -> tuple[str, ...]:
        return self.parameters + self.cut_parameters

    def fit_model(self, points: Floats, settings: Settings) -> Model:
        """Fit all the rows, or a seeded sample of them past the method's row limit."""
        arguments = {slug: settings[slug] for slug in self.parameters}
        limit = self.row_limit(points, settings)
        rows = None if len(points) <= limit else sample_rows(len(points), limit)
        started = time.perf_counter()
        result = self.fit(points if rows is None else points[rows], **arguments)
        nearest = None if rows is None else assign(points, points[rows])[0]
        return Model(result, rows, nearest, time.perf_counter() - started)

    def label_rows(self, model: Model, settings: Settings) -> Integers:
        labels = self.label(model.result, **{slug: settings[slug] for slug in self.cut_parameters})
        return model.for_every_row(labels)


def _kmeans(points: Floats, k: int, start: str, metric: str, fit_seed: int) -> KMeans:
    if start == "random":
        return kmeans(points, k, init=start, n_init=1, refine=False, metric=metric, seed=fit_seed)
    return kmeans(points, k, metric=metric, seed=fit_seed)


def _mixture(points: Floats, n_components: int, covariance: str, fit_seed: int) -> Mixture:
    """A fit takes seconds at most, since a BIC curve needs ten."""
    rows = max(5000, 30_000_000 // (points.shape[1] + 8) ** 2)
    return gaussian_mixture(
        points, n_components, covariance=covariance, sample_size=rows, seed=fit_seed
    )


def _tree(points: Floats, linkage: str, distance: str) -> Hierarchy:
    return hierarchy(points, linkage, metric=distance)


def _tree_rows(points: Floats, settings: Settings) -> int:
    """A few seconds of work, and under 100 MB."""
    if settings["distance"] == "precomputed":
        return len(points)
    affordable = int(20_000 * (3 / max(3, points.shape[1])) ** 0.5)
    all_pairs = needs_all_pairs(settings["linkage"], settings["distance"])
    return max(1000, min(affordable, 5000) if all_pairs else affordable)


def _hdbscan_rows(points: Floats, _: Settings) -> int:
    """Its tree search slows towards all pairs as features are added."""
    return max(2000, 100_000 // max(2, points.shape[1]))


METHODS = {
    "kmeans": Method("k-means", ("k", "start", "metric", "fit_seed"), _kmeans),
    "dbscan": Method("DBSCAN", ("eps", "min_samples"), dbscan),
    "hierarchical": Method(
        "Hierarchical",
        ("linkage", "distance"),
        _tree,
        cut_parameters=("n_clusters",),
        label=lambda tree, n_clusters: tree.cut(n_clusters),
        row_limit=_tree_rows,
    ),
    "mixture": Method("Gaussian mixture", ("n_components", "covariance", "fit_seed"), _mixture),
    "hdbscan": Method("HDBSCAN", ("min_cluster_size",), hdbscan, row_limit=_hdbscan_rows),
    "spectral": Method("Spectral", ("k", "n_neighbors"), spectral, row_limit=lambda *_: 3000),
    "affinity": Method(
        "Affinity propagation",
        ("exemplar_cost", "damping"),
        affinity_propagation,
        row_limit=lambda *_: 500,
    ),
}
