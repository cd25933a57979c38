"""The second stage of choosing k: each criterion's curve and pick, one at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.data.projection import principal_components
from clustering.evaluation import scores
from clustering.evaluation.gap import Gap, gap_statistic
from clustering.evaluation.information import Information, best_count
from clustering.evaluation.partitions import log_squares, within_squares
from clustering.evaluation.stability import Stability, cluster_stability
from clustering.evaluation.sweep import Sweep
from clustering.methods.mixture import select_mixture
from clustering.methods.registry import METHODS
from clustering.sampling import sample_rows
from clustering.validation import one_of

SILHOUETTE_ROWS = 3000
MIXTURE_ROWS = 2000
# Full covariances in more dimensions are slow to fit, and soon need more rows than there are.
MIXTURE_FEATURES = 15
HIGHLY_STABLE = 0.85


@dataclass(frozen=True)
class Criterion:
    """`values[k - 1]` is NaN where not defined, and `notes` say why. `pick` may then be None."""

    name: str
    values: Floats
    pick: int | None
    notes: tuple[str, ...] = ()
    seconds: float = 0.0


@dataclass(frozen=True)
class Criteria:
    """What one stage measured, by key, with the detail behind the gap or the stability."""

    curves: dict[str, Criterion]
    gap: Gap | None = None
    stability: tuple[Stability, ...] = ()

    def __or__(self, other: "Criteria") -> "Criteria":
        curves = self.curves | other.curves
        return Criteria(curves, other.gap or self.gap, other.stability or self.stability)


def measure(sweep: Sweep, stage: str) -> Criteria:
    """Run one of `STAGES`, which are listed quickest first. Join the results with `|`."""
    started = time.perf_counter()
    result = STAGES[one_of("stage", stage, STAGES)](sweep)
    seconds = time.perf_counter() - started
    curves = {key: replace(curve, seconds=seconds) for key, curve in result.curves.items()}
    return replace(result, curves=curves)


def _inertia(sweep: Sweep) -> Criteria:
    points = sweep.points - sweep.points.mean(axis=0)
    values = np.array([within_squares(points, labels) for labels in sweep.labels])
    # The elbow is the fall in log W that most outdoes every later one.
    falls = -np.diff(log_squares(values))
    later = np.maximum.accumulate(falls[::-1])[::-1][1:]
    pick = int(np.argmax(falls[:-1] / np.maximum(later, 1e-9))) + 2 if len(later) else None
    note = "The elbow is only a hint: inertia falls with k whether or not there are clusters."
    return Criteria({"inertia": Criterion("Inertia", values, pick, (note,))})


def _score(key: str, score: Callable[[Floats, Integers], scores.Score], sweep: Sweep) -> Criteria:
    guide = scores.SCORES[key]
    results = [score(sweep.points, labels) for labels in sweep.labels]
    values = np.array([result.value for result in results], float)
    notes = [f"Not defined at k = {k}: {r.reason}." for k, r in enumerate(results, 1) if r.reason]
    if any(result.sampled for result in results):
        notes.append(f"Scored on a sample of about {SILHOUETTE_ROWS:,} rows.")
    pick = _lowest(values if guide.better == "lower" else -values)
    return Criteria({key: Criterion(guide.name, values, pick, tuple(notes))})


def _silhouette(sweep: Sweep) -> Criteria:
    score = partial(scores.mean_silhouette, sample_size=SILHOUETTE_ROWS, seed=sweep.seed)
    return _score("silhouette", lambda _, labels: score(sweep.space, labels), sweep)


def _gap(sweep: Sweep) -> Criteria:
    method, linkage = sweep.swept.for_gap, sweep.linkage
    notes: tuple[str, ...] = ()
    if method != sweep.run.method:
        notes = (f"The gap uses {METHODS[method].name}, since this method does not minimise W.",)
    gap = gap_statistic(
        sweep.points,
        sweep.k_max,
        method=method,
        linkage=linkage,
        seed=sweep.seed,
        found=sweep.found,
    )
    # The gap's own sample may have fewer distinct rows than the sweep.
    values = np.pad(gap.gap, (0, sweep.k_max - len(gap.gap)), constant_values=np.nan)
    return Criteria({"gap": Criterion("Gap statistic", values, gap.best_k, notes + gap.notes)}, gap)


def _information(sweep: Sweep) -> Criteria:
    """BIC and AIC come from the same Gaussian mixtures, whichever method was swept."""
    points, fits, notes = sweep.points, sweep.mixtures, []
    if not fits:
        points = points[sample_rows(len(points), MIXTURE_ROWS, sweep.seed)]
        sampled = len(points) < len(sweep.points)
        basis = f"a sample of {len(points):,} rows" if sampled else "the same rows"
        if points.shape[1] > MIXTURE_FEATURES:
            axes = principal_components(points, MIXTURE_FEATURES)
            # Axes that hold only rounding error would be fitted as if they were features.
            real = max(1, np.count_nonzero(axes.shares > 1e-12))
            points = (points - axes.mean) @ axes.loadings[:, :real]
            basis += f", on their first {points.shape[1]} principal components"
        fits = select_mixture(points, sweep.k_max, seed=sweep.seed).fits
        notes.append(f"From Gaussian mixtures fitted to {basis}.")
    both = Information.of(fits)
    curves = {
        name.lower(): Criterion(name, curve, best_count(curve), (*notes, *both.notes))
        for name, curve in (("BIC", both.bic), ("AIC", both.aic))
    }
    return Criteria(curves)


def _stability(sweep: Sweep) -> Criteria:
    results = cluster_stability(sweep)
    weakest = np.array([np.nan] + [np.nanmin(result.jaccard) for result in results[1:]])
    # Merging real clusters is often stable too, so the finest stable split is the one to pick.
    stable = np.flatnonzero(weakest >= HIGHLY_STABLE)
    notes = ["Not defined at k = 1: one cluster always comes back."]
    if not stable.size:
        notes.append(f"At no k do all clusters reach a Jaccard similarity of {HIGHLY_STABLE}.")
    if results[0].n_drawn < len(sweep.points):
        notes.append(f"Each resample draws {results[0].n_drawn:,} rows.")
    pick = int(stable[-1]) + 1 if stable.size else None
    curve = Criterion("Stability of the weakest cluster", weakest, pick, tuple(notes))
    return Criteria({"stability": curve}, stability=results)


def _lowest(values: Floats) -> int | None:
    return None if np.isnan(values).all() else int(np.nanargmin(values)) + 1


STAGES: dict[str, Callable[[Sweep], Criteria]] = {
    "inertia": _inertia,
    "calinski_harabasz": partial(_score, "calinski_harabasz", scores.calinski_harabasz),
    "davies_bouldin": partial(_score, "davies_bouldin", scores.davies_bouldin),
    "silhouette": _silhouette,
    "gap": _gap,
    "stability": _stability,
    "information": _information,
}
