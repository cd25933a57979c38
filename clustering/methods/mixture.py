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
    """A fit. `confidence` is each row's probability of the component in `labels`."""

    labels: Integers
    confidence: Floats
    log_likelihood: float
    n_parameters: int
    n_iter: int
    converged: bool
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
        return min(self.fits, key=lambda fit: fit.bic)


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
    search = fitted = _problem(X, covariance)
    n_rows, notes = search.columns.shape[1], _redundant_columns(search, X)
    k = cluster_count("n_components", n_components, n_rows)
    if sample_size is not None and whole_number("sample_size", sample_size, k) < n_rows:
        fitted = search.only(sample_rows(n_rows, sample_size, whole_number("seed", seed, 0)))
        notes += (f"Fitted on a sample of {sample_size:,} rows, then applied to all.",)
    run = fitted.best(
        k,
        whole_number("n_init", n_init, 1),
        whole_number("max_iter", max_iter, 1),
        positive_number("tol", tol, or_zero=True),
        random_source(seed),
    )
    return _result(search, run, notes, k)


def select_mixture(
    X: ArrayLike, max_components: int, *, covariance: str = "full", seed: int = 0
) -> MixtureSelection:
    """The default `gaussian_mixture` fit for each count from 1 to `max_components`."""
    search = _problem(X, covariance)
    most = cluster_count("max_components", max_components, search.columns.shape[1])
    notes = _redundant_columns(search, X)

    def fit(k: int) -> Mixture:
        return _result(search, search.best(k, N_INIT, MAX_ITER, TOL, random_source(seed)), notes, k)

    # The slowest fits go first, so that the threads end together.
    return MixtureSelection(tuple(reversed(in_threads(fit, range(most, 0, -1)))))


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
    scale, n_rows = search.scale, search.columns.shape[1]
    means = (start.means - search.offset) / scale
    model = em.pack(start.weights, means, start.covariances / np.outer(scale, scale))
    shares, previous = np.empty((len(model), n_rows)), -np.inf
    for n_iter in range(whole_number("max_iter", max_iter, 1) + 1):
        score = em.expect(search.columns, model, shares, np.empty(0))
        converged = abs(score - previous) < tol * n_rows
        yield _mixture(search, EMRun(model, score, n_iter, converged), shares, ())
        if converged:
            return
        model, previous = em.maximise(search.columns, shares, search.kind, search.floor), score


def random_components(
    X: ArrayLike, n_components: int, *, covariance: str = "full", seed: int = 0
) -> Components:
    """A naive start for watching EM: equal, upright components on k-means++ rows."""
    points = as_points(X)
    k = cluster_count("n_components", n_components, len(points))
    means = kmeans_steps(points, k, max_iter=1, seed=seed).trail[0]
    spread = np.diag(_problem(points, covariance).scale ** 2) / len(means)
    return Components(np.full(len(means), 1 / len(means)), means, np.stack([spread] * len(means)))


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
    names = getattr(X, "columns", [f"column {j}" for j in range(n_features)])
    redundant = [str(names[j]) for j in np.flatnonzero(unexplained < 1e-9)]
    if not redundant:
        return ()
    listed = ", ".join(redundant[:5]) + (" and more" if len(redundant) > 5 else "")
    return (f"Redundant (constant, or implied by other columns): {listed}.",)


def _result(search: MixtureSearch, run: EMRun, notes: tuple[str, ...], asked: int) -> Mixture:
    """A finished run, applied to every row. It may have seen only a sample of them."""
    k = len(run.model)
    shares = np.empty((k, search.columns.shape[1]))
    log_likelihood = em.expect(search.columns, run.model, shares, np.empty(0))
    if k < asked:
        notes += (f"Only {k} of the {asked} components exist: no more fitted rows are distinct.",)
    return _mixture(search, run._replace(log_likelihood=log_likelihood), shares, notes)


def _mixture(search: MixtureSearch, run: EMRun, shares: Floats, notes: tuple[str, ...]) -> Mixture:
    """A run and the shares from its last E step, in the data's own units."""
    (d, n_rows), k = search.columns.shape, len(run.model)
    weights, means, covariances = em.unpack(run.model, d)
    triangle = d * (d + 1) // 2
    shape_parameters = {em.FULL: k * triangle, em.TIED: triangle, em.DIAG: k * d, em.SPHERICAL: k}
    return Mixture(
        weights=weights / weights.sum(),
        means=means * search.scale + search.offset,
        covariances=covariances * np.outer(search.scale, search.scale),
        labels=shares.argmax(axis=0),
        confidence=shares.max(axis=0),
        log_likelihood=run.log_likelihood - n_rows * float(np.log(search.scale).sum()),
        n_parameters=k - 1 + k * d + shape_parameters[search.kind],
        n_iter=run.n_iter,
        converged=run.converged,
        notes=notes,
    )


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
