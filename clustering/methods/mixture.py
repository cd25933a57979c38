"""Gaussian mixtures, and choosing their size by BIC."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.kernels import em
from clustering.kernels.tiles import as_columns
from clustering.methods.kmeans import kmeans_steps
from clustering.methods.method import NOT_CONVERGED, Method, Settings
from clustering.methods.mixture_search import EMRun, MixtureSearch
from clustering.sampling import sample_rows
from clustering.threads import in_threads
from clustering.validation import (
    as_points,
    cluster_count,
    one_of,
    positive_number,
    random_source,
    whole_number,
)

COVARIANCES = {"full": em.FULL, "tied": em.TIED, "diag": em.DIAG, "spherical": em.SPHERICAL}
FEATURE_LIMIT = 200
N_INIT, MAX_ITER, TOL = 4, 1000, 1e-6
# Plain EM can crawl, so a run that someone watches stops sooner, and sooner still on large data.
WATCHED_STEPS, WATCHED_WORK, WATCHED_TOL = 300, 2e9, 1e-5
# Below this share, the rows of tiny components are strays, which barely move the likelihood.
STRAY_SHARE = 0.05


@dataclass(frozen=True)
class Components:
    """A mixture density. `covariances` is (n_components, d, d) for every covariance type."""

    weights: Floats
    means: Floats
    covariances: Floats

    def evaluate(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """Each row's probability of each component (n, n_components), and its log density."""
        points = as_points(X)
        if points.shape[1] != self.means.shape[1]:
            raise InputError(
                f"X has {points.shape[1]} features, but the mixture has {self.means.shape[1]}. "
                "Pass the same columns."
            )
        shares, log_density = np.empty((len(self.weights), len(points))), np.empty(len(points))
        model = em.pack(self.weights, self.means, self.covariances)
        if em.expect(as_columns(points), model, shares, log_density) == -np.inf:
            raise InputError("A covariance is not positive definite. Give each component a spread.")
        return shares.T, log_density

    def predict(self, X: ArrayLike) -> Integers:
        labels: Integers = self.evaluate(X)[0].argmax(axis=1)
        return labels

    def sample(self, n: int, *, seed: int = 0) -> tuple[Floats, Integers]:
        """New points, and the component that made each."""
        random = random_source(seed)
        labels = random.choice(len(self.weights), whole_number("n", n, 1), p=self.weights)
        points = random.standard_normal((n, self.means.shape[1]))
        for component, factor in enumerate(np.linalg.cholesky(self.covariances)):
            made = labels == component
            points[made] = self.means[component] + points[made] @ factor.T
        return points, labels


@dataclass(frozen=True)
class Mixture(Components):
    """A fit. `confidence` is each row's probability of the component in `labels`.

    It is `comparable` by BIC if it has all the components asked for, and enough rows in them.
    """

    labels: Integers
    confidence: Floats
    log_likelihood: float
    n_parameters: int
    n_iter: int
    converged: bool
    comparable: bool
    notes: tuple[str, ...]

    @property
    def bic(self) -> float:
        return self.n_parameters * math.log(len(self.labels)) - 2 * self.log_likelihood

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.log_likelihood


@dataclass(frozen=True)
class MixtureSelection:
    """`fits[i]` was asked for i + 1 components."""

    fits: tuple[Mixture, ...]

    @property
    def best(self) -> Mixture:
        comparable = [fit for fit in self.fits if fit.comparable]
        return min(comparable or self.fits[:1], key=lambda fit: fit.bic)


def gaussian_mixture(
    X: ArrayLike,
    n_components: int,
    *,
    covariance: str = "full",
    n_init: int = N_INIT,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    sample_size: int | None = None,
    seed: int = 0,
) -> Mixture:
    """Fit a mixture by EM from the best of `n_init` starts. `tol` is a gain per row.

    With `sample_size`, larger data are fitted on a sample. The labels and the log-likelihood are
    still those of every row.
    """
    task = _Task.of(X, covariance, seed, sample_size)
    k = cluster_count("n_components", n_components, len(task.points))
    if sample_size is not None:
        whole_number("sample_size", sample_size, k)
    return task.best(
        k,
        whole_number("n_init", n_init, 1),
        whole_number("max_iter", max_iter, 1),
        positive_number("tol", tol, or_zero=True),
    )


def select_mixture(
    X: ArrayLike, max_components: int, *, covariance: str = "full", seed: int = 0
) -> MixtureSelection:
    """The default `gaussian_mixture` fit for each count from 1 to `max_components`."""
    task = _Task.of(X, covariance, seed)
    most = cluster_count("max_components", max_components, len(task.points))
    # The slowest fits go first, so that the threads end together.
    return MixtureSelection(tuple(reversed(in_threads(task.best, range(most, 0, -1)))))


def mixture_steps(
    X: ArrayLike,
    start: Components,
    *,
    covariance: str = "full",
    max_iter: int = MAX_ITER,
    tol: float = TOL,
) -> Iterator[Mixture]:
    """Plain EM from `start`: the start itself, then the fit after each E and M step."""
    search = _problem(X, covariance)
    start.evaluate(as_points(X)[:1])
    scale = search.scale
    means = (start.means - search.offset) / scale
    model = em.pack(start.weights, means, start.covariances / np.outer(scale, scale))
    for run in search.plain_steps(model, whole_number("max_iter", max_iter, 1), tol):
        yield _mixture(search, run, len(model))


def watched_steps(
    space: Space, n_components: int, covariance: str, fit_seed: int
) -> Iterator[Mixture]:
    """The plain run that a page plays. The method's fit for the same settings is never worse."""
    task = _Task.of(space.points, covariance, fit_seed, _affordable_rows(space))
    for run in task.watched(cluster_count("n_components", n_components, len(space))):
        yield _mixture(task.whole, run, len(run.model))


@dataclass(frozen=True)
class _Task:
    """Mixtures are `fitted` to the `whole` data or to a sample, and judged on the whole."""

    points: Floats
    whole: MixtureSearch
    fitted: MixtureSearch
    seed: int
    notes: tuple[str, ...]

    @classmethod
    def of(cls, X: ArrayLike, covariance: str, seed: int, size: int | None = None) -> "_Task":
        points, whole = as_points(X), _problem(X, covariance)
        fitted, notes = whole, _redundant_columns(whole, X)
        if size is not None and whole_number("sample_size", size, 1) < len(points):
            fitted = whole.only(sample_rows(len(points), size, whole_number("seed", seed, 0)))
            notes += (f"Fitted on a sample of {size:,} rows, then applied to all.",)
        return cls(points, whole, fitted, seed, notes)

    def watched(self, k: int, max_iter: int = MAX_ITER) -> Iterator[EMRun]:
        """Plain EM from equal components on k-means++ rows."""
        means = kmeans_steps(self.points, k, max_iter=1, seed=self.seed).trail[0]
        start = self.whole.naive_start(means)
        work = self.fitted.columns.size * (self.points.shape[1] + 8) * len(start)
        affordable = int(np.clip(WATCHED_WORK / work, 20, WATCHED_STEPS))
        return self.fitted.plain_steps(start, min(affordable, max_iter), WATCHED_TOL)

    def best(
        self, k: int, n_init: int = N_INIT, max_iter: int = MAX_ITER, tol: float = TOL
    ) -> Mixture:
        run = self.fitted.best(k, n_init, max_iter, tol, random_source(self.seed))
        # With fewer starts than usual, the caller has asked for speed.
        if k > 1 and n_init >= N_INIT:
            *_, watched = self.watched(k, max_iter)
            if self.whole.best_of([run, watched]).model is watched.model:
                finished = self.fitted.finish(watched._replace(converged=False), max_iter, tol)
                run = self.whole.best_of([finished, watched])
        return _mixture(self.whole, run, k, self.notes)


def _problem(X: ArrayLike, covariance: str) -> MixtureSearch:
    points = as_points(X)
    if points.shape[1] > FEATURE_LIMIT:
        raise InputError(
            f"A Gaussian mixture takes at most {FEATURE_LIMIT} features, not "
            f"{points.shape[1]:,}. Choose fewer, or reduce them with PCA."
        )
    return MixtureSearch.of(points, COVARIANCES[one_of("covariance", covariance, COVARIANCES)])


def _redundant_columns(search: MixtureSearch, X: ArrayLike) -> tuple[str, ...]:
    """A note naming the columns that are constant or follow from the ones before them."""
    n_features, n_rows = search.columns.shape
    if n_rows <= n_features or search.kind > em.TIED:
        return ()
    products = np.einsum("in,jn->ij", search.columns, search.columns) / n_rows
    unexplained = np.diag(np.linalg.cholesky(products + 1e-12 * np.eye(n_features))) ** 2
    names = getattr(X, "columns", [f"feature {j + 1} of {n_features}" for j in range(n_features)])
    redundant = [str(names[j]) for j in np.flatnonzero(unexplained < 1e-9)]
    if not redundant:
        return ()
    listed = ", ".join(redundant[:5]) + (" and more" if len(redundant) > 5 else "")
    return (f"Redundant (constant, or implied by other columns): {listed}.",)


def _mixture(search: MixtureSearch, run: EMRun, asked: int, notes: tuple[str, ...] = ()) -> Mixture:
    """A run applied to every row, in the data's own units. It may have seen only a sample."""
    (d, n_rows), k = search.columns.shape, len(run.model)
    shares = np.empty((k, n_rows))
    log_likelihood = em.expect(search.columns, run.model, shares, np.empty(0))
    if k < asked:
        notes += (f"Only {k} of the {asked} components exist: no more fitted rows are distinct.",)
    weights, means, covariances = em.unpack(run.model, d)
    triangle = d * (d + 1) // 2
    shape_parameters = {em.FULL: k * triangle, em.TIED: triangle, em.DIAG: k * d, em.SPHERICAL: k}
    return Mixture(
        weights=weights / weights.sum(),
        means=means * search.scale + search.offset,
        covariances=covariances * np.outer(search.scale, search.scale),
        labels=shares.argmax(axis=0),
        confidence=shares.max(axis=0),
        log_likelihood=log_likelihood - n_rows * float(np.log(search.scale).sum()),
        n_parameters=k - 1 + k * d + shape_parameters[search.kind],
        n_iter=run.n_iter,
        converged=run.converged,
        comparable=k == asked and _has_enough_rows(search, weights),
        notes=notes,
    )


def _has_enough_rows(search: MixtureSearch, weights: Floats) -> bool:
    """Rows too few to span their component get whatever likelihood the variance guards allow."""
    n_rows = search.columns.shape[1]
    if search.kind == em.TIED and n_rows - len(weights) < search.n_varying:
        return False
    sizes = np.rint(weights * n_rows)
    too_small = sizes <= (search.n_varying if search.kind == em.FULL else 1)
    return bool(sizes[too_small].sum() < STRAY_SHARE * n_rows)


def _affordable_rows(space: Space) -> int:
    """A fit takes seconds at most, since a BIC curve needs ten."""
    return max(5000, 30_000_000 // (space.n_features + 8) ** 2)


def _fit(space: Space, n_components: int, covariance: str, fit_seed: int) -> Mixture:
    size = _affordable_rows(space)
    return gaussian_mixture(
        space.points, n_components, covariance=covariance, sample_size=size, seed=fit_seed
    )


def _cost(space: Space, settings: Settings) -> float:
    n_rows = min(len(space), _affordable_rows(space))
    return float(2e-8 * n_rows * (space.n_features + 8) ** 2 * settings["n_components"])


METHOD = Method[Mixture](
    name="Gaussian mixture",
    defaults={"n_components": 3, "covariance": "full", "fit_seed": 0},
    fit=_fit,
    cost=_cost,
    count="n_components",
    assign=lambda result, rows: result.predict(rows.new.points),
    sureness=lambda result: result.confidence,
    notes=lambda result: result.notes + (() if result.converged else (NOT_CONVERGED,)),
    n_clusters=lambda result: len(result.weights),
)
