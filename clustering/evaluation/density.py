"""Gaussian kernel density estimates of one variable."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from sklearn.neighbors import KernelDensity

from clustering.arrays import Floats
from clustering.errors import InputError
from clustering.validation import as_points, positive_number, random_source, whole_number

# Past this many values, those within a small share of the bandwidth share one weighted kernel.
EXACT_VALUES = 10_000
POOLS_PER_BANDWIDTH = 20
# Kernels too far away to add this share of one kernel's peak are passed over.
NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class KernelEstimate:
    """The mean of one Gaussian on each value. `bandwidth` is their standard deviation."""

    values: Floats
    bandwidth: float
    _estimator: KernelDensity = field(repr=False)

    def density(self, at: ArrayLike) -> Floats:
        places = (as_values(at, "at") - self.values[0]) / self.bandwidth
        heights: Floats = np.exp(self._estimator.score_samples(places[:, None])) / self.bandwidth
        return heights

    def sample(self, n: int, *, seed: int = 0) -> Floats:
        random = random_source(seed)
        return random.normal(random.choice(self.values, whole_number("n", n, 1)), self.bandwidth)


def kernel_density(x: ArrayLike, bandwidth: float | None = None) -> KernelEstimate:
    """Estimate the density of `x`. The default bandwidth is Silverman's."""
    values = as_values(x, "x")
    width = silverman(values) if bandwidth is None else positive_number("bandwidth", bandwidth)
    centers, weights = (values - values[0]) / width, None
    if len(values) > EXACT_VALUES:
        pools = np.unique(np.rint(centers * POOLS_PER_BANDWIDTH), return_inverse=True)[1]
        weights = np.bincount(pools)
        centers = np.bincount(pools, centers) / weights
    estimator = KernelDensity(atol=NEGLIGIBLE).fit(centers[:, None], sample_weight=weights)
    return KernelEstimate(values, width, estimator)


def silverman(values: Floats) -> float:
    """Silverman's rule of thumb, which suits one bell and smooths narrow peaks away."""
    if np.ptp(values) == 0:
        raise InputError("All the values are equal, so they suggest no bandwidth. Give one.")
    spread = float(values.std(ddof=1))
    quartile_spread = float(np.ptp(np.quantile(values, [0.25, 0.75]))) / 1.34
    return float(0.9 * min(spread, quartile_spread or spread) * len(values) ** -0.2)


def as_values(x: ArrayLike, name: str) -> Floats:
    points = as_points(x, name)
    if points.shape[1] != 1:
        raise InputError(f"{name} has {points.shape[1]} columns. Pass one column of numbers.")
    return points[:, 0]
