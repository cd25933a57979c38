"""The eps that keeps the most rows apart in clusters that change least when eps does.

The constants were chosen on the built-in sets, on simulated groups of unequal size,
and on half of a benchmark suite.
"""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.distance.neighbours import k_distances
from clustering.distance.space import Space
from clustering.methods.eps_sweep import EpsSweep, sweep_eps
from clustering.sampling import sample_rows

CANDIDATES = 300
# In judging how steady one eps is, another counts half if their logarithms are this far apart.
NEAR = 0.05
# The contenders are at least this steady, as a share of the steadiest.
CONTENDING = 0.55
# Clusterings that join as many pairs, to within this share, differ only in specks and noise.
SAME_CLUSTERS = 0.25
# Below this steadiness times the share of rows that they hold, clusters are chance clumps.
# The suggestion is then one cluster, less some outliers.
LEAST_STEADY, OUTLIER_SHARE = 0.2, 0.05
# Less noise than this share is as good as none.
LITTLE_NOISE = 0.005
# Opening a table waits for the sweep, so a large one is swept on a sample.
SWEPT_CELLS, SWEPT_ROWS_BY_ALL_PAIRS, MEASURED_ROWS = 15_000, 1000, 500


def suggest_eps(space: Space, min_samples: int) -> float:
    """To three digits, so that it is short in a box and in a link."""
    min_samples = min(min_samples, len(space))
    sample = _affordable_sample(space, min_samples)
    sweep = sweep_eps(sample, min_samples)
    eps = _steadiest(sweep)
    if len(sample) < len(space):
        eps *= _shrinkage(space, sweep, eps, min_samples)
    return float(f"{eps:.3g}")


def _steadiest(sweep: EpsSweep) -> float:
    eps = sweep.span(CANDIDATES)
    counts, noise = sweep.n_clusters(eps), sweep.noise_share(eps)
    one_cluster = float(eps[np.argmax((counts == 1) & (noise <= OUTLIER_SHARE))])
    if counts.max() < 2:
        return one_cluster
    together, apart = sweep.pair_shares(eps)
    steadiness = _steadiness(eps, counts)
    best = np.argmax(apart * steadiness * (steadiness >= CONTENDING * steadiness.max()))
    if (1 - noise[best]) * steadiness[best] < LEAST_STEADY:
        return one_cluster
    # Pairs hardly notice a small cluster, so the count that lasts longest decides among the alike.
    alike = np.isclose(together, together[best], rtol=SAME_CLUSTERS, atol=0)
    votes = np.bincount(counts, alike * apart / (noise + LITTLE_NOISE))
    stretch = eps[alike & (counts == votes.argmax())]
    return float(stretch[len(stretch) // 2])


def _steadiness(eps: Floats, counts: Integers) -> Floats:
    """From 0 to 1: how far the values near each eps give as many clusters, and more than one."""
    nearness = 1 / (1 + np.abs(np.log(eps[:, None] / eps)) / NEAR)
    agreement = np.exp(-np.abs(counts[:, None] - counts)) * np.outer(counts > 1, counts > 1)
    steadiness: Floats = (nearness * agreement).sum(axis=1) / nearness.sum(axis=1).max()
    return steadiness


def _affordable_sample(space: Space, min_samples: int) -> Space:
    n_features = space.n_features
    if space.metric.chords and SWEPT_CELLS // n_features > SWEPT_ROWS_BY_ALL_PAIRS:
        size = SWEPT_CELLS // max(3, n_features)
        return space.take(sample_rows(len(space), max(size, min_samples)))
    size = int(np.clip(2_000_000 // n_features, 300, SWEPT_ROWS_BY_ALL_PAIRS))
    return Space.given(space.take(sample_rows(len(space), max(size, min_samples))).matrix())


def _shrinkage(space: Space, sweep: EpsSweep, eps: float, min_samples: int) -> float:
    """All the rows lie closer than a sample's. This factor keeps the same share of them core."""
    # In many dimensions a neighbour search reads every row, so it must have fewer to read.
    rows = space.take(sample_rows(len(space), max(2000, 400_000 // space.n_features)))
    share = min(float(np.mean(sweep.turns_core <= eps)), 0.99)
    before = np.quantile(sweep.turns_core, share)
    after = np.quantile(k_distances(rows, min_samples, sample_size=MEASURED_ROWS), share)
    return float(after / before) if before and after else 1.0
