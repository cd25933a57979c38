"""Finding a good Gaussian mixture: scaling, variance floors, starts and restarts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels import em
from clustering.kernels.tiles import as_columns
from clustering.methods.center_search import CenterSearch
from clustering.units import rounding_step, to_working_units

# The narrowest component, as a share of its column's variance.
RELATIVE_FLOOR = 1e-9
# Narrower than this share of a squared rounding step, a component would give one rounded value a
# probability above 1, and BIC would reward a component for each value of a five-point scale.
ROUNDING_FLOOR = 1 / (2 * np.pi)
# Every start gets this many steps before the best is run to convergence.
TRIAL_STEPS = 12
# A relocated component is tried on this many rows, at each of these shares of its host's variance.
CANDIDATE_ROWS = 16
CANDIDATE_WIDTHS = (0.3, 0.03)
SCORING_ROWS = 1000


class EMRun(NamedTuple):
    model: Floats
    log_likelihood: float
    n_iter: int
    converged: bool


@dataclass(frozen=True)
class MixtureSearch:
    """A mixture problem in standard units: `columns` is (points − `offset`) / `scale`."""

    columns: Floats
    offset: Floats
    scale: Floats
    floor: Floats
    kind: int
    unscaled: Floats

    @classmethod
    def of(cls, points: Floats, kind: int) -> "MixtureSearch":
        unscaled, units = to_working_units(points)
        columns = as_columns(unscaled)
        middle = columns.mean(axis=1)
        columns -= middle[:, None]
        spread = np.sqrt(np.einsum("ij,ij->i", columns, columns) / len(points))
        typical = float(np.sqrt(np.mean(spread**2))) or 1.0
        # Scaling columns apart would turn a sphere into an ellipsoid.
        spread = np.where((spread > 0) & (kind != em.SPHERICAL), spread, typical)
        scale = spread * units.step
        steps = np.array([rounding_step(column[:, None]) or 0.0 for column in points.T])
        floor = np.maximum(RELATIVE_FLOOR, ROUNDING_FLOOR * (steps / scale) ** 2)
        return cls(columns / spread[:, None], units.restore(middle), scale, floor, kind, unscaled)

    @cached_property
    def n_varying(self) -> int:
        return int(np.count_nonzero(np.ptp(self.columns, axis=1)))

    def only(self, rows: Integers) -> "MixtureSearch":
        """Some of the rows, in the units and under the floors of all."""
        return replace(self, columns=self.columns[:, rows].copy(), unscaled=self.unscaled[rows])

    def starts(self, k: int, n_init: int, random: np.random.Generator) -> Iterator[Floats]:
        """Models made from distinct k-means partitions, of standardised and raw data in turn.

        The first of each is a good partition; later ones are rough, for variety.
        """
        ones = np.ones(len(self.unscaled))
        views = as_columns(self.columns), self.unscaled
        careful = [CenterSearch(view, ones, tol=1e-3) for view in views]
        rough = [CenterSearch(view, ones, max_iter=1) for view in views]
        seen: set[bytes] = set()
        for attempt in range(n_init):
            if attempt < 2:
                labels = careful[attempt].best_of_starts(k, 3, random).labels
            else:
                labels = rough[attempt % 2].best_of_starts(k, 1, random).labels
            sizes = np.bincount(labels)
            signature = sizes[labels].tobytes()
            if signature not in seen:
                seen.add(signature)
                yield self.from_labels(labels)

    def from_labels(self, labels: Integers) -> Floats:
        shares = labels == np.flatnonzero(np.bincount(labels))[:, None]
        return em.maximise(self.columns, shares.astype(np.float64), self.kind, self.floor)

    def converge(self, model: Floats, max_iter: int, tol: float) -> EMRun:
        tolerance = tol * self.columns.shape[1]
        return EMRun(*em.converge(self.columns, model, self.kind, self.floor, max_iter, tolerance))

    def plain_steps(self, model: Floats, max_iter: int, tol: float) -> Iterator[EMRun]:
        """EM with no shortcuts: the start itself, then the run after each E and M step."""
        n_rows = self.columns.shape[1]
        shares, previous = np.empty((len(model), n_rows)), -np.inf
        for n_iter in range(max_iter + 1):
            score = em.expect(self.columns, model, shares, np.empty(0))
            converged = abs(score - previous) < tol * n_rows
            yield EMRun(model, score, n_iter, converged)
            if converged:
                return
            model, previous = em.maximise(self.columns, shares, self.kind, self.floor), score

    def naive_start(self, means: Floats) -> Floats:
        """Equal, upright components on `means`, which are in the data's own units."""
        k, d = means.shape
        shapes = np.stack([np.eye(d) / k] * k)
        return em.pack(np.full(k, 1 / k), (means - self.offset) / self.scale, shapes)

    def best_of(self, runs: Iterable[EMRun]) -> EMRun:
        """The run that fits these rows best, whichever rows it was fitted to."""

        def on_these_rows(run: EMRun) -> EMRun:
            shares = np.empty((len(run.model), self.columns.shape[1]))
            score = em.expect(self.columns, run.model, shares, np.empty(0))
            return run._replace(log_likelihood=score)

        return max(map(on_these_rows, runs), key=_merit)

    def best(
        self, k: int, n_init: int, max_iter: int, tol: float, random: np.random.Generator
    ) -> EMRun:
        """The best of `n_init` starts, then relocating a component for as long as that helps."""
        steps = min(TRIAL_STEPS, max_iter)
        trials = [self.converge(start, steps, tol) for start in self.starts(k, n_init, random)]
        best = self.finish(max(trials, key=_merit), max_iter, tol)
        for _ in range(len(best.model) - 1):
            moves = [self._add_component(rest, random) for rest in self._one_fewer(best.model)]
            trial = max((self.converge(move, steps, tol) for move in moves), key=_merit)
            # Gains of under half a unit of log-likelihood mean nothing, and cost a full run.
            if trial.log_likelihood < best.log_likelihood + 0.5:
                break
            best = self.finish(trial, max_iter, tol)
        return best

    def finish(self, trial: EMRun, max_iter: int, tol: float) -> EMRun:
        if trial.converged:
            return trial
        run = self.converge(trial.model, max_iter - trial.n_iter, tol)
        return run._replace(n_iter=trial.n_iter + run.n_iter)

    def _one_fewer(self, model: Floats) -> Iterator[Floats]:
        """The model with its two most alike components merged; then with its lightest merged."""
        shares = responsibilities(self.columns, model)
        overlap = np.einsum("an,bn->ab", shares, shares)
        sizes = np.sqrt(np.diag(overlap)) + em.LEAST_WEIGHT
        likeness = overlap / np.outer(sizes, sizes) - 2 * np.eye(len(model))
        most_alike, lightest = np.argmax(likeness.max(axis=1).round(9)), np.argmin(model[:, 0])
        pairs = {tuple(sorted((c, np.argmax(likeness[c])))) for c in (most_alike, lightest)}
        for kept, merged in sorted(pairs):
            fewer = np.delete(shares, merged, axis=0)
            fewer[kept] += shares[merged]
            start = em.maximise(self.columns, fewer, self.kind, self.floor)
            yield self.converge(start, 3, 0).model

    def _add_component(self, rest: Floats, random: np.random.Generator) -> Floats:
        """Add a component where the model explains least.

        No k-means start holds a narrow component inside a wide one; this finds them.
        """
        d, n_rows = self.columns.shape
        rows = random.integers(n_rows, size=CANDIDATE_ROWS)
        hosts = rest[responsibilities(self.columns[:, rows].copy(), rest).argmax(axis=0), 1 + d :]
        candidates = np.vstack(
            [
                em.pack(np.ones(len(rows)), self.columns[:, rows].T, hosts * width)
                for width in CANDIDATE_WIDTHS
            ]
        )
        scoring = self.columns[:, :: max(1, n_rows // SCORING_ROWS)].copy()
        densities = responsibilities(scoring, np.vstack([rest, candidates]))
        ratios = densities[len(rest) :] / (densities[: len(rest)].sum(axis=0) + 1e-20)
        weight = 0.2 / (len(rest) + 1)
        chosen = candidates[np.argmax(np.log(1 - weight + weight * ratios).sum(axis=1))]
        rest[:, 0] *= 1 - weight
        chosen[0] = weight
        return np.vstack([rest, chosen])


def responsibilities(columns: Floats, model: Floats) -> Floats:
    shares = np.empty((len(model), columns.shape[1]))
    em.expect(columns, model, shares, np.empty(0))
    return shares


def _merit(run: EMRun) -> tuple[int, float]:
    # Rounding makes equal fits tie, so that the first wins in any units.
    return len(run.model), round(run.log_likelihood, 4)
