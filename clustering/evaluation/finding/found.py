"""`Found`: the clusters in a table of prepared numbers, with the evidence for them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.evaluation.finding.counts import other_counts, with_count
from clustering.evaluation.finding.grouping import Grade, Grouping, members
from clustering.evaluation.finding.sample import MOST_ROWS, draw_samples
from clustering.evaluation.finding.search import Answer, Search
from clustering.evaluation.matching import best_jaccard
from clustering.evaluation.partitions import cluster_means
from clustering.kernels.lloyd import assign

# A row is an outlier when its nearest neighbour is this many times as far as nine in ten rows' are.
OUTLYING = 4.0
OUTLIER_ROWS = 1000
# Clusters are round when this share of the rows lie nearest to their own centre.
ROUND = 0.95
N_SEGMENT_RESAMPLES = 20
N_SEARCHES, RESAMPLED_SHARE, MOST_RESAMPLED = 8, 0.8, 2000


@dataclass(frozen=True, eq=False)
class Found:
    """`grouping` labels the `sampled` rows of a table, and `predict` any others."""

    sampled: Floats
    search: Search
    grouping: Grouping
    grade: Grade
    # The number of clusters, if someone chose it.
    asked: int | None = None

    @classmethod
    def of(cls, values: Floats, seed: int = 0, most_rows: int = MOST_ROWS) -> "Found":
        """Search with and without the columns that look like noise, and keep the finer answer."""
        searches = [Search(sample, seed) for sample in draw_samples(values, seed, most_rows)]
        search = max(searches, key=lambda each: each.answer.n_groups)
        grouping, grade = search.answer
        return cls(values[search.sample.rows], search, grouping.by_size(), grade)

    def with_count(self, k: int) -> "Found":
        grouping, grade = with_count(self.search, k)
        return replace(self, grouping=grouping.by_size(), grade=grade, asked=k)

    @property
    def free(self) -> Answer:
        """What the data show when no one chooses the number of clusters."""
        return self.search.answer

    @property
    def n_clusters(self) -> int:
        return self.grouping.n_clusters

    @property
    def noise_columns(self) -> Integers:
        """The columns that vary, but were left out."""
        varying = np.flatnonzero(np.ptp(self.sampled, axis=0) > 0)
        return np.setdiff1d(varying, self.search.sample.view.columns)

    @cached_property
    def is_round(self) -> bool:
        """Whether the nearest centre tells the clusters apart, as k-means assumes."""
        points, labels = self.search.sample.points, self.grouping.labels
        return bool(np.mean(assign(points, cluster_means(points, labels))[0] == labels) >= ROUND)

    @cached_property
    def other_counts(self) -> list[int]:
        return other_counts(self.search, self.n_clusters)

    @cached_property
    def landmarks(self) -> tuple[Floats, Integers]:
        """Places in the sample's view, and their clusters. Each row joins the nearest.

        They are the clusters' centres if those tell all the sampled rows apart, or else the rows.
        """
        points, labels = self.search.sample.points, self.grouping.labels
        centers = cluster_means(points, labels)
        if np.array_equal(assign(points, centers)[0], labels):
            return centers, np.arange(len(centers))
        return points, labels

    def predict(self, values: Floats) -> Integers:
        places, labels = self.landmarks
        return labels[assign(self.search.sample.view.place(values), places)[0]]

    def outlying(self, values: Floats) -> Mask:
        """Which rows lie far from the other rows of their cluster."""
        sample, labels = self.search.sample, self.grouping.labels
        others = sample.points[:: 1 + len(sample) // OUTLIER_ROWS]
        if len(others) < 3:
            return np.zeros(len(values), bool)
        # The second nearest, because the nearest may be the row itself.
        usual, own = assign(sample.points, others)[2], assign(sample.view.place(values), others)[2]
        # In a tight or repeated cluster, its own spread or one step of one column is still near.
        step, limits = (sample.jumps**2).sum(axis=1).max(), []
        for rows in members(labels):
            near = max(np.quantile(usual[rows], 0.9), step)
            limits.append(max(OUTLYING**2 * near, 3 * sample.points[rows].var(axis=0).max()))
        return np.asarray(own > np.array(limits)[self.predict(values)])

    @cached_property
    def recovery(self) -> Floats:
        """(resample, cluster): its Jaccard similarity with the likest cluster found afresh."""
        labels, search = self.grouping.labels, self.search
        if self.grade == "none":
            return search.segments.recovery(labels, N_SEGMENT_RESAMPLES)
        random, scores = np.random.default_rng(search.seed), []
        size = min(MOST_RESAMPLED, int(np.ceil(RESAMPLED_SHARE * len(labels))))
        for _ in range(N_SEARCHES):
            drawn = random.choice(len(labels), size, replace=False)
            again = Found.of(self.sampled[drawn], search.seed).with_count(self.n_clusters)
            fresh = again.predict(self.sampled[drawn])
            scores.append(best_jaccard(labels[drawn], fresh, self.n_clusters))
        return np.array(scores)
