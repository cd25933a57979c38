"""Whether each cluster comes back when the rows are resampled (Hennig's clusterwise Jaccard)."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import best_jaccard
from clustering.evaluation.sweep import Sweep, labels_for_counts
from clustering.validation import random_source, whole_number

N_RESAMPLES, STARTS = 20, 5
DISSOLVED, RECOVERED = 0.5, 0.75


@dataclass(frozen=True)
class Stability:
    """`samples[b, c]` is cluster c's best Jaccard match in resample b; NaN if it had no row there.

    `n_drawn` rows were drawn, with replacement, for each resample.
    """

    samples: Floats
    n_drawn: int

    @property
    def jaccard(self) -> Floats:
        """Each cluster's mean. Above 0.75 it is stable; at 0.5 or below it has dissolved."""
        return np.asarray(np.ma.masked_invalid(self.samples).mean(axis=0).filled(np.nan))

    @property
    def n_dissolved(self) -> Integers:
        return np.asarray((self.samples <= DISSOLVED).sum(axis=0))

    @property
    def n_recovered(self) -> Integers:
        return np.asarray((self.samples > RECOVERED).sum(axis=0))


def cluster_stability(sweep: Sweep, *, n_resamples: int = N_RESAMPLES) -> tuple[Stability, ...]:
    """The stability of each clustering in `sweep`, from k = 1.

    As in R's `fpc::clusterboot`, each bootstrap sample is clustered afresh with repeated draws
    counted once, and each cluster is matched with the most similar new one on the drawn rows.
    """
    n_resamples = whole_number("n_resamples", n_resamples, 1)
    random = random_source(sweep.seed)
    points = sweep.points - sweep.points.mean(axis=0)
    n_drawn = min(len(points), sweep.swept.most_resampled_rows)
    matches = []
    for _ in range(n_resamples):
        rows = np.unique(random.integers(len(points), size=n_drawn))
        ks = [min(k, len(rows)) for k in range(1, sweep.k_max + 1)]
        if sweep.space.is_euclidean and sweep.swept.quick:
            refits = sweep.partitioner.split(points[rows], ks, STARTS, random)[0]
        else:
            refits = labels_for_counts(sweep.space.take(rows), sweep.run, ks)
        pairs = zip(sweep.labels, refits, strict=True)
        matches.append([best_jaccard(old[rows], new, old.max() + 1) for old, new in pairs])
    return tuple(Stability(np.array(samples), n_drawn) for samples in zip(*matches, strict=True))
