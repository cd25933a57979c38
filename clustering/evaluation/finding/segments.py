"""k-means for each small k: where the search starts, and what is left when it finds no groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from clustering.arrays import Floats, Integers
from clustering.evaluation.finding.grouping import renumbered
from clustering.evaluation.finding.sample import Sample
from clustering.evaluation.matching import best_jaccard
from clustering.methods.center_search import CenterSearch
from clustering.sampling import sample_rows

MOST_SEGMENTS, N_STARTS = 10, 4
N_RESAMPLES, JUDGED_ROWS = 6, 600
# Clusters are round when their silhouette is this share of the best that k-means reaches.
ROUND = 0.88


@dataclass(frozen=True, eq=False)
class Segments:
    sample: Sample
    seed: int

    @cached_property
    def by_count(self) -> dict[int, Integers]:
        """Labels for each k from 2, as far as the distinct rows allow."""
        fits = (self.cut(k) for k in range(2, min(MOST_SEGMENTS, len(self.sample) - 1) + 1))
        return {int(labels.max()) + 1: labels for labels in fits if labels.any()}

    def cut(self, k: int, n_starts: int = N_STARTS) -> Integers:
        random = np.random.default_rng([self.seed, k])
        return renumbered(self.sample.kmeans.best_of_starts(k, n_starts, random).labels)

    @cached_property
    def _judged(self) -> Integers:
        return sample_rows(len(self.sample), JUDGED_ROWS, self.seed)

    @cached_property
    def _distances(self) -> Floats:
        points = self.sample.points[self._judged]
        return np.asarray(cdist(points, points))

    def silhouette(self, labels: Integers) -> float:
        labels = renumbered(labels[self._judged])
        member = labels[:, None] == np.arange(labels.max() + 1)
        sums, sizes = self._distances @ member, member.sum(axis=0)
        if len(sizes) < 2:
            return 0.0
        own = sums[member] / np.maximum(sizes[labels] - 1, 1)
        other = np.where(member, np.inf, sums / sizes).min(axis=1)
        widths = (other - own) / np.maximum(np.maximum(own, other), np.finfo(float).tiny)
        return float(np.mean(np.where(sizes[labels] > 1, widths, 0)))

    @cached_property
    def silhouettes(self) -> dict[int, float]:
        """By k, from the highest."""
        widths = {k: self.silhouette(labels) for k, labels in self.by_count.items()}
        return dict(sorted(widths.items(), key=lambda item: -item[1]))

    def is_round(self, labels: Integers) -> bool:
        return self.silhouette(labels) >= ROUND * max(self.silhouettes.values(), default=0.0)

    def recovery(self, labels: Integers, n_resamples: int = N_RESAMPLES) -> Floats:
        """(resample, cluster): its Jaccard similarity with the likest cluster of a new k-means."""
        random, k = np.random.default_rng(self.seed), int(labels.max()) + 1
        scores = []
        for _ in range(n_resamples):
            rows = np.unique(random.choice(self._judged, len(self._judged)))
            search = CenterSearch(self.sample.points[rows], np.ones(len(rows)), tol=0.0)
            scores.append(best_jaccard(labels[rows], search.best_of_starts(k, 2, random).labels, k))
        return np.array(scores)

    @cached_property
    def most_useful(self) -> Integers:
        """The cut with the highest product of silhouette and stability."""
        best, best_score = np.zeros(len(self.sample), np.int64), -np.inf
        for k, width in self.silhouettes.items():
            if width <= best_score:
                break
            score = width * np.nanmean(self.recovery(self.by_count[k]))
            if score > best_score:
                best, best_score = self.by_count[k], score
        return best
