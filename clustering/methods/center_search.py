"""Finding good k-means centres: starts, restarts, and a search that escapes local optima."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels import lloyd
from clustering.kernels.tiles import as_columns

# A breath adds some centres and removes as many. Its depth is their number.
DEEPEST_BREATH = 5
# A breath must cut the cost by this share to earn another of the same depth.
WORTHWHILE_GAIN = 1e-4
# Tiny problems have many near-equal optima, and can afford more tries. This is rows × k × tries.
BREATH_BUDGET = 8000


class LloydRun(NamedTuple):
    centers: Floats
    labels: Integers
    cost: float
    n_iter: int
    converged: bool


@dataclass(frozen=True)
class CenterSearch:
    """A k-means problem on checked, centred points. `weights` count repeats of each row."""

    points: Floats
    weights: Floats
    metric: int = lloyd.EUCLIDEAN
    max_iter: int = 300
    tol: float = 1e-4

    @cached_property
    def columns(self) -> Floats:
        return as_columns(self.points)

    @cached_property
    def tolerance(self) -> float:
        """`tol` is relative to the mean variance of the features."""
        if self.tol == 0:
            return 0.0
        means = np.einsum("ij->j", self.points) / len(self.points)
        mean_square = np.einsum("ij,ij->", self.points, self.points) / self.points.size
        return self.tol * max(0.0, float(mean_square - np.mean(means**2)))

    def run(self, centers: Floats, trail: Floats = lloyd.NO_TRAIL) -> LloydRun:
        """One plain Lloyd run."""
        limits = self.max_iter, self.tolerance
        return LloydRun(
            *lloyd.lloyd(self.points, self.weights, centers, self.metric, *limits, trail)
        )

    def plus_plus_start(self, k: int, random: np.random.Generator) -> Floats:
        draws = _draws(k, 1, random)[0]
        return lloyd.plus_plus(self.points, self.columns, self.weights, self.metric, draws)

    def random_start(self, k: int, random: np.random.Generator) -> Floats:
        """k distinct rows, or as many as there are."""
        rows: dict[bytes, int] = {}
        for row in random.permutation(len(self.points)):
            rows.setdefault((self.points[row] + 0.0).tobytes(), row)
            if len(rows) == k:
                break
        return self.points[list(rows.values())]

    def best_of_starts(self, k: int, n_init: int, random: np.random.Generator) -> LloydRun:
        problem = self.points, self.columns, self.weights, self.metric
        draws = _draws(k, n_init, random)
        return LloydRun(*lloyd.best_of_starts(*problem, draws, self.max_iter, self.tolerance))

    def refine(self, best: LloydRun, random: np.random.Generator) -> LloydRun:
        """Add centres where the cost is high, then remove the least missed, while that helps.

        This is Fritzke's breathing k-means. Restarts rarely repair a start that leaves two
        centres in one cluster and one across two; a breath moves the spare centre over.
        """
        k = len(best.centers)
        deepest = min(DEEPEST_BREATH, k, len(self.points) - k) if k > 1 else 0
        tries = int(np.clip(BREATH_BUDGET // (len(self.points) * k), 1, k))
        depths = list(range(1, deepest + 1)) * tries
        current = best
        while depths and best.cost > 0:
            crowded = self.run(self._breathe_in(current, depths[-1], random))
            current = self.run(self._breathe_out(crowded.centers, k))
            if current.cost >= best.cost * (1 - WORTHWHILE_GAIN):
                depths.pop()
            if current.cost < best.cost * (1 - 1e-12):
                best = current
        settled = replace(self, tol=0.0).run(best.centers)
        return settled._replace(n_iter=min(self.max_iter, best.n_iter + settled.n_iter - 1))

    def _breathe_in(self, run: LloydRun, depth: int, random: np.random.Generator) -> Floats:
        labels, costs, _ = lloyd.assign(self.points, run.centers, self.metric)
        errors = np.bincount(labels, costs * self.weights, len(run.centers))
        worst = np.argsort(-errors, kind="stable")[:depth]
        members = [random.choice(np.flatnonzero(labels == c)) for c in worst if errors[c] > 0]
        return np.vstack([run.centers, self.points[members]])

    def _breathe_out(self, centers: Floats, k: int) -> Floats:
        labels, costs, fallback = lloyd.assign(self.points, centers, self.metric)
        utility = np.bincount(labels, (fallback - costs) * self.weights, len(centers))
        keep = np.ones(len(centers), bool)
        for _ in range(len(centers) - k):
            spare = int(np.argmin(np.where(keep, utility, np.inf)))
            keep[spare] = False
            # Its nearest neighbour may have looked spare only because this centre was near.
            apart = np.where(keep, ((centers - centers[spare]) ** 2).sum(axis=1), np.inf)
            utility[np.argmin(apart)] = np.finfo(float).max
        return centers[keep]


def _draws(k: int, n_init: int, random: np.random.Generator) -> Floats:
    return random.random((n_init, k, 2 + int(math.log(k))))
