"""The eps whose clusters are the most stable, in HDBSCAN's sense: large, dense and lasting."""

import numpy as np

from clustering.arrays import Floats
from clustering.distance.neighbours import k_distances
from clustering.distance.space import Space
from clustering.methods.eps_sweep import EpsSweep, sweep_eps
from clustering.sampling import sample_rows

CANDIDATES = 300
# Clusters are chance clumps if their average row lasts through less change of density than this.
# The suggestion is then one cluster, less some outliers.
LEAST_LASTING, OUTLIER_SHARE = 0.35, 0.05
# Opening a table waits for the sweep, so a large one is swept on a sample.
SWEPT_CELLS, SWEPT_ROWS_BY_ALL_PAIRS, MEASURED_ROWS = 15_000, 1000, 500


def suggest_eps(space: Space, min_samples: int) -> float:
    """To three digits, so that it is short in a box and in a link."""
    min_samples = min(min_samples, len(space))
    sample = _affordable_sample(space, min_samples)
    sweep = sweep_eps(sample, min_samples)
    eps = _most_stable(sweep, min_samples, space.n_features)
    if len(sample) < len(space):
        eps *= _shrinkage(space, sweep, eps, min_samples)
    return float(f"{eps:.3g}")


def _most_stable(sweep: EpsSweep, min_samples: int, n_features: int) -> float:
    eps, n_rows = sweep.span(CANDIDATES), len(sweep.turns_core)
    # Equal rows are a cluster at any eps, however small.
    eps = np.append(eps[0] / 2, eps)
    sizes = _cluster_sizes(sweep.merges(), eps, smallest=max(min_samples, n_rows**0.5))
    # A cluster's stability sums its rows over the values of 1 / eps at which it exists.
    stability = sizes[:, :-1] @ -np.diff(1 / eps)
    # At each eps a cluster counts as far as it has its rows yet.
    grown = sizes / np.maximum(1, sizes.max(axis=1, keepdims=True))
    scores = np.where(np.count_nonzero(sizes, axis=0) > 1, stability @ grown, 0)
    best = np.flatnonzero(scores == scores.max())
    middle = best[len(best) // 2]
    # The volume of a neighbourhood grows n_features times as fast as its radius.
    if n_features * scores[middle] * eps[middle] / n_rows >= LEAST_LASTING:
        return float(eps[middle])
    single = (sweep.n_clusters(eps) == 1) & (sweep.noise_share(eps) <= OUTLIER_SHARE)
    return float(eps[np.argmax(single)])


def _cluster_sizes(merges: Floats, eps: Floats, smallest: float) -> Floats:
    """A line for each cluster, with its rows at each eps, or 0 where it does not exist.

    A cluster begins when it has `smallest` rows, and ends when it meets another. The two then go
    on as a new one.
    """
    sizes: list[Floats] = []
    cluster_of: dict[int, int] = {}
    starts = np.searchsorted(eps, merges[:, 2])
    for merge in np.flatnonzero(merges[:, 3] >= smallest).tolist():
        parts = [cluster_of[node] for node in merges[merge, :2].tolist() if node in cluster_of]
        if len(parts) == 1:
            cluster = parts[0]
        else:
            for part in parts:
                sizes[part][starts[merge] :] = 0
            cluster = len(sizes)
            sizes.append(np.zeros(len(eps)))
        sizes[cluster][starts[merge] :] = merges[merge, 3]
        cluster_of[len(merges) + 1 + merge] = cluster
    return np.reshape(sizes, (-1, len(eps)))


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
