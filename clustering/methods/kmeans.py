"""k-means, with its Manhattan (medians) and cosine (spherical) relatives."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.kernels import lloyd
from clustering.methods.center_search import CenterSearch, LloydRun
from clustering.methods.method import NOT_CONVERGED, Method, Settings
from clustering.units import Units, to_working_units
from clustering.validation import (
    as_points,
    cluster_count,
    one_of,
    positive_number,
    random_source,
    whole_number,
)

LLOYD_METRICS = {"euclidean": lloyd.EUCLIDEAN, "manhattan": lloyd.MANHATTAN, "cosine": lloyd.COSINE}
INITS = ("k-means++", "random")
# Small problems get up to ten starts before refining; this is rows × k × starts.
START_BUDGET = 100_000
# Rows × features × k.
WORK_LIMIT = 300_000_000


@dataclass(frozen=True)
class _Frame:
    """Where Lloyd's loop works: centred units, or the unit sphere under the cosine metric."""

    metric: str
    units: Units
    rounded: bool = False

    def enter(self, X: ArrayLike, name: str) -> Floats:
        points = as_points(X, name)
        n_features = len(self.units.offset)
        if points.shape[1] != n_features:
            raise InputError(
                f"{name} has {points.shape[1]} features, but the data have {n_features}. "
                "Pass the same columns."
            )
        if self.metric == "cosine":
            return _directions(points, name)
        inside = self.units.apply(points)
        # Rows of the data must land exactly where they did in the fit, or ties would differ.
        whole = np.rint(inside)
        return np.where(np.abs(inside - whole) < 1e-4, whole, inside) if self.rounded else inside

    def inertia(self, cost: float) -> float:
        step = self.units.step
        return cost * {"euclidean": step**2, "manhattan": step, "cosine": 0.5}[self.metric]


@dataclass(frozen=True)
class KMeans:
    """`inertia` sums squared distances; plain ones under Manhattan; 1 − cosine under cosine."""

    labels: Integers
    centers: Floats
    inertia: float
    n_iter: int
    converged: bool
    notes: tuple[str, ...]
    _frame: _Frame = field(repr=False)
    _working_centers: Floats = field(repr=False)

    def predict(self, X: ArrayLike) -> Integers:
        """The nearest centre of each row."""
        points = self._frame.enter(X, "X")
        return lloyd.assign(points, self._working_centers, LLOYD_METRICS[self._frame.metric])[0]


@dataclass(frozen=True)
class LloydStep:
    """The state after an assignment: `centers`, and the labels and inertia that they give."""

    centers: Floats
    labels: Integers
    inertia: float
    costs: Floats


def kmeans(
    X: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike = "k-means++",
    n_init: int | None = None,
    refine: bool = True,
    max_iter: int = 300,
    tol: float = 1e-4,
    metric: str = "euclidean",
    seed: int = 0,
) -> KMeans:
    """Split the rows of `X` into `k` clusters, or one per distinct row if those are fewer.

    The best of `n_init` runs from `init` is refined by a search that escapes local optima,
    unless `refine` is false. An array of centres as `init` gives one plain Lloyd run.
    """
    search, frame = _problem(X, metric, max_iter, tol)
    k = cluster_count("k", k, len(search.points))
    random = random_source(seed)
    if n_init is None:
        n_init = int(np.clip(START_BUDGET // (len(search.points) * k), 1, 10)) if refine else 10
    n_init = whole_number("n_init", n_init, 1)

    if not isinstance(init, str):
        return _result(search.run(_start(search, frame, init, k, random)), frame, k)
    if init == "k-means++":
        best = search.best_of_starts(k, n_init, random)
    else:
        runs = (search.run(_start(search, frame, init, k, random)) for _ in range(n_init))
        best = min(runs, key=lambda run: run.cost)
    return _result(search.refine(best, random) if refine else best, frame, k)


@dataclass(frozen=True)
class LloydHistory:
    """One unrefined run. `trail[i]` holds the centres after i updates."""

    fit: KMeans
    trail: Floats
    _search: CenterSearch = field(repr=False)
    _working_trail: Floats = field(repr=False)

    def step(self, n_updates: int) -> LloydStep:
        return self._measure(self._working_trail[n_updates])

    def predict(self, X: ArrayLike, n_updates: int) -> Integers:
        """The nearest centre of each row, as the centres stood after `n_updates`."""
        return replace(self.fit, _working_centers=self._working_trail[n_updates]).predict(X)

    def distances(self, row: int) -> Floats:
        """From one row to each final centre; under the cosine metric, 1 − cosine."""
        point, frame = self._search.points[row : row + 1], self.fit._frame
        costs = lloyd.assign(self._working_trail[-1], point, self._search.metric)[1]
        costs *= frame.inertia(1.0)
        return np.sqrt(costs) if frame.metric == "euclidean" else costs

    def seeding(self) -> Iterator[LloydStep]:
        """The state as each starting centre is added. Its costs weight k-means++'s next draw."""
        start = self._working_trail[0]
        return (self._measure(start[:count]) for count in range(1, len(start) + 1))

    def inertia_before_assigning(self, n_updates: int) -> float:
        """The inertia just after an update, while the points still have their old labels."""
        labels = self.step(n_updates - 1).labels
        offsets = self._search.points - self._working_trail[n_updates][labels]
        power = 1 if self._search.metric == lloyd.MANHATTAN else 2
        return self.fit._frame.inertia(float((np.abs(offsets) ** power).sum()))

    def _measure(self, centers: Floats) -> LloydStep:
        frame = self.fit._frame
        labels, costs, _ = lloyd.assign(self._search.points, centers, self._search.metric)
        costs *= frame.inertia(1.0)
        return LloydStep(frame.units.restore(centers), labels, float(costs.sum()), costs)


def kmeans_steps(
    X: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike = "k-means++",
    max_iter: int = 300,
    tol: float = 1e-4,
    metric: str = "euclidean",
    seed: int = 0,
) -> LloydHistory:
    """Every iteration of `kmeans(..., n_init=1, refine=False)`."""
    search, frame = _problem(X, metric, max_iter, tol)
    k = cluster_count("k", k, len(search.points))
    start = _start(search, frame, init, k, random_source(seed))
    trail = np.empty((search.max_iter + 1, *start.shape))
    trail[0] = start
    run = search.run(start, trail[1:])
    trail = trail[: run.n_iter + 1].copy()
    return LloydHistory(_result(run, frame, k), frame.units.restore(trail), search, trail)


def _problem(X: ArrayLike, metric: str, max_iter: int, tol: float) -> tuple[CenterSearch, _Frame]:
    points = as_points(X)
    if one_of("metric", metric, LLOYD_METRICS) == "cosine":
        points, frame = _directions(points, "X"), _Frame(metric, Units(np.zeros(points.shape[1])))
    else:
        points, units = to_working_units(points)
        frame = _Frame(metric, units, rounded=units.step != 1)
    limits = whole_number("max_iter", max_iter, 1), positive_number("tol", tol, or_zero=True)
    return CenterSearch(points, np.ones(len(points)), LLOYD_METRICS[metric], *limits), frame


def _start(
    search: CenterSearch, frame: _Frame, init: str | ArrayLike, k: int, random: np.random.Generator
) -> Floats:
    if isinstance(init, str):
        choose = search.plus_plus_start if init == "k-means++" else search.random_start
        one_of("init", init, INITS)
        return choose(k, random)
    centers = frame.enter(init, "init")
    if len(centers) != k:
        raise InputError(f"init has {len(centers)} centres, but k is {k}. Pass one per cluster.")
    return centers


def _directions(points: Floats, name: str) -> Floats:
    lengths: Floats = np.linalg.norm(points, axis=1, keepdims=True)
    if not lengths.all():
        raise InputError(
            f"Row {int(np.argmin(lengths))} of {name} is all zeros, so it has no direction. "
            "Drop it, or use a metric other than cosine."
        )
    return points / lengths


def _result(run: LloydRun, frame: _Frame, k: int) -> KMeans:
    occupied = np.bincount(run.labels, minlength=len(run.centers)) > 0
    labels = run.labels if occupied.all() else (np.cumsum(occupied) - 1)[run.labels]
    centers = run.centers[occupied]
    notes = []
    if len(centers) < k:
        reason = "no more rows are distinct" if run.converged else "the rest were empty"
        notes.append(f"Only {len(centers)} of the {k} clusters exist: {reason}.")
    return KMeans(
        labels,
        frame.units.restore(centers),
        frame.inertia(run.cost),
        run.n_iter,
        run.converged,
        tuple(notes),
        frame,
        centers,
    )


def _fit(space: Space, k: int, start: str, fit_seed: int) -> KMeans:
    metric = space.metric.name
    if start == "random":
        return kmeans(
            space.points, k, init=start, n_init=1, refine=False, metric=metric, seed=fit_seed
        )
    one_of("start", start, ("best", "random"))
    return kmeans(space.points, k, metric=metric, seed=fit_seed)


def check_affordable(space: Space, settings: Settings) -> None:
    """Refuse a k that would tie up a shared server for minutes."""
    most = max(12, WORK_LIMIT // space.points.size)
    if most < whole_number("k", settings["k"], 1) <= len(space):
        raise InputError(f"On data this large, k can be at most {most:,}. Choose a smaller k.")


METHOD = Method[KMeans](
    name="k-means",
    defaults={"k": 3, "start": "best", "fit_seed": 0},
    fit=_fit,
    cost=lambda space, settings: 2e-8 * len(space) * (space.n_features + 8) * settings["k"],
    count="k",
    metrics=tuple(LLOYD_METRICS),
    check=check_affordable,
    assign=lambda result, rows: result.predict(rows.new.points),
    notes=lambda result: result.notes + (() if result.converged else (NOT_CONVERGED,)),
)
