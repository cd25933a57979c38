"""The rule behind `best_k`: are there clusters at all, and if so how many?

docs/choosing-k.md states the rule and how often it is right.
"""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.evaluation.partitions import WIDE, Partitioner, cluster_means, log_squares
from clustering.units import rounding_step

N_REFERENCES, REFERENCE_STARTS = 20, 2
# The data must beat the luckiest reference by this many standard deviations.
MARGIN = 1.0
# With many rows any departure from a box is significant, so the gain must also reach
# LEAST_GAIN + LEAST_GROWTH × log k. The second term discounts slices of one long tail.
LEAST_GAIN, LEAST_GROWTH = 0.06, 0.05
# One long tail, as incomes have, splits better than any box. Such data need this much more gain.
LONG_TAIL_SKEW, LONG_TAIL_GAIN = 2.0, 0.5
# The price in log W of multiplying k by e. It picks the start of a plateau, not a bump on it.
# Weak structure pays less: at most this share of its largest gain.
PARSIMONY, PARSIMONY_SHARE = 0.35, 0.7
# A gain is strong at this many times what it needs. Weak ones yield to a well-separated split.
STRONG_GAIN = 1.5
# Halves of a Gaussian lie 2.7 standard deviations apart, and halves of a uniform 3.5.
WELL_APART = 5.0
# A small cluster barely moves W, so this separation is evidence by itself, given enough rows.
# The smallest cluster needs some too, or the last few points of a tail would count.
FAR_APART, ENOUGH_ROWS, ENOUGH_MEMBERS = 6.5, 30, 5
# Fewer rows than this show no spread of their own, so they must lie twice as far off.
FEWEST_ROWS = 3
# Those thresholds allow for this share of a squared distance between centres being chance.
USUAL_CHANCE = 0.1
# A column with fewer distinct values is taken as exact, not as a rounded measurement.
FEWEST_GRID_VALUES = 4


@dataclass(frozen=True)
class Evidence:
    """Curves from k = 1. Clusters are real where `gain` exceeds `needed`.

    `gain` is the gap from references with the data's own covariance, and `separation` the
    distance between the two closest clusters, in standard deviations. `far_apart` says whether
    some separation is evidence by itself.
    """

    gain: Floats
    needed: Floats
    separation: Floats
    far_apart: bool

    def passes(self, k: int) -> bool:
        return k <= len(self.gain) and bool(self.gain[k - 1] > self.needed[k - 1])

    @property
    def strong(self) -> bool:
        return bool((self.gain > STRONG_GAIN * self.needed).any())

    @property
    def peak(self) -> int:
        """The k with the best gain for its price, among those that pass; otherwise 1."""
        price = min(PARSIMONY, PARSIMONY_SHARE * self.gain.max())
        worth = self.gain - price * np.log(np.arange(1, len(self.gain) + 1))
        return int(np.argmax(np.where(self.gain > self.needed, worth, -np.inf))) + 1

    @property
    def well_apart(self) -> list[int]:
        """Every k at which all clusters stand well apart."""
        return [int(at) + 1 for at in np.flatnonzero(self.separation >= WELL_APART)]

    @property
    def best_k(self) -> int:
        if self.peak == 1 and not self.far_apart:
            return 1
        if self.well_apart and not self.strong:
            return max(self.well_apart)
        # Far-apart groups hide close pairs from any gap, but not from the separation.
        return max([self.peak, *self.well_apart])


def weigh_evidence(
    points: Floats,
    labels: list[Integers],
    squares: Floats,
    partitioner: Partitioner,
    random: np.random.Generator,
) -> Evidence:
    """Judge the `labels` of `points` for k = 1, 2, …, whose W are `squares`."""
    if len(labels) == 1:
        return Evidence(np.zeros(1), np.full(1, LEAST_GAIN), np.zeros(1), far_apart=False)
    points = points[:, np.ptp(points, axis=0) > 0]
    # Without the variance that rounding hid, each value of a five-point scale would be a cluster.
    rounding = np.array([measurement_step(column) ** 2 / 12 for column in points.T])
    points = points - points.mean(axis=0)
    variances = _principal_variances(points, rounding)[: len(points) - 1].clip(0)

    ks = range(1, len(labels) + 1)
    boxes = (_matched_box(len(points), variances, random) for _ in range(N_REFERENCES))
    reference_squares = [partitioner.split(box, ks, REFERENCE_STARTS, random)[1] for box in boxes]
    falls = np.array([_fall(each) for each in reference_squares])
    expected, spread = falls.mean(axis=0), np.maximum(falls.std(axis=0, ddof=1), 1e-9)
    luckiest = ((falls - expected) / spread).max()
    least = LEAST_GAIN + LEAST_GROWTH * np.log(ks) + LONG_TAIL_GAIN * _has_long_tail(points)
    separation = np.array([_separation(points, each, rounding) for each in labels])
    peopled = np.array([np.bincount(each).min() >= ENOUGH_MEMBERS for each in labels])
    return Evidence(
        gain=_fall(squares + len(points) * rounding.sum()) - expected,
        needed=np.maximum((luckiest + MARGIN) * spread, least),
        separation=separation,
        far_apart=len(points) >= ENOUGH_ROWS and bool((separation[peopled] >= FAR_APART).any()),
    )


def _principal_variances(centred: Floats, rounding: Floats) -> Floats:
    """Largest first. A very wide table's rounding is spread evenly, which spares its covariance."""
    if centred.shape[1] > max(WIDE, len(centred)):
        return np.asarray(np.linalg.svdvals(centred) ** 2 / len(centred) + rounding.mean())
    covariance = np.atleast_2d(np.cov(centred.T, bias=True)) + np.diag(rounding)
    return np.asarray(np.linalg.eigvalsh(covariance)[::-1])


def _fall(squares: Floats) -> Floats:
    logs = log_squares(squares)
    fall: Floats = logs[0] - logs
    return fall


def _has_long_tail(centred: Floats) -> bool:
    """Whether the columns' skewness, weighted by their variance, is large."""
    spread = centred.std(axis=0)
    standard = centred / np.maximum(spread, np.finfo(float).tiny)
    skewness = np.abs((standard * standard * standard).mean(axis=0))
    return bool(np.average(skewness, weights=spread**2) > LONG_TAIL_SKEW)


def measurement_step(column: Floats) -> float:
    """The step to which a column was rounded, or 0 if it is exact."""
    if len(np.unique(column)) < FEWEST_GRID_VALUES:
        return 0.0
    return rounding_step(column[:, None]) or 0.0


def _matched_box(n_rows: int, variances: Floats, random: np.random.Generator) -> Floats:
    """A uniform sample with exactly these variances along its axes."""
    box = random.random((n_rows, len(variances)))
    box -= box.mean(axis=0)
    scaled: Floats = box * np.sqrt(variances * n_rows / np.einsum("ij,ij->j", box, box))
    return scaled


def _separation(points: Floats, labels: Integers, rounding: Floats) -> float:
    """The least distance between two centres, over their spread along the line that joins them."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    k = len(sizes)
    if k == 1:
        return 0.0
    # Fourth powers follow, which extreme units would overflow. A power of two rounds nothing.
    unit = 2.0 ** np.frexp(np.ptp(points))[1]
    points, rounding = points / unit, rounding / unit**2
    centers = cluster_means(points, labels)
    offsets = points - centers[labels]
    # scatter[a, b] sums the squared offsets in cluster a along the line to b, times its length².
    toward = offsets @ centers.T
    toward -= toward[np.arange(len(points)), labels][:, None]
    scatter = cluster_means(toward**2, labels) * sizes[:, None]
    a, b = np.triu_indices(k, 1)
    lines = (centers[a] - centers[b]) ** 2
    lengths = np.maximum(lines.sum(axis=1), np.finfo(float).tiny)
    along = (scatter[a, b] + scatter[b, a]) / np.maximum(sizes[a] + sizes[b] - 2, 1)
    # A few rows in many dimensions always look tight along some line; the overall spread does not.
    overall = (offsets**2).sum() / ((len(points) - k) * points.shape[1])
    variance = np.maximum(
        (along + lines @ rounding) / lengths, np.maximum(overall, 1e-16 * lengths)
    )
    doubt = np.where(np.minimum(sizes[a], sizes[b]) < FEWEST_ROWS, 2, 1)
    # Chance alone sets centres apart in every direction, which adds up over many features.
    chance = max(0, points.shape[1] - 2) * overall * (1 / sizes[a] + 1 / sizes[b])
    real_share = ((lengths - chance).clip(0) / lengths / (1 - USUAL_CHANCE)).clip(max=1)
    return float((np.sqrt(lengths / variance) * real_share / doubt).min())
