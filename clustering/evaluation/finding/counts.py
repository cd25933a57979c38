"""The grouping for a number of clusters that someone chose, and other counts worth a look."""

import numpy as np
from scipy.spatial.distance import cdist

from clustering.arrays import Integers
from clustering.evaluation.finding import curved, straight
from clustering.evaluation.finding.grouping import Grouping, members, renumbered
from clustering.evaluation.finding.search import Answer, Search
from clustering.evaluation.partitions import cluster_means, within_squares
from clustering.methods.center_search import CenterSearch

N_STARTS = 10
N_ALTERNATIVES, MOST_FINER = 3, 3


def with_count(search: Search, k: int) -> Answer:
    """`k` clusters that keep to the valleys in the data, where there are any. Otherwise k-means."""
    free = search.answer
    if k == free.grouping.n_clusters:
        return free
    labels = _labels_for(search, k)
    if free.grouping.curved and search.graph is not None:
        grouping = curved.along_links(search.graph, labels)
    else:
        grouping = straight.as_it_stands(search.sample, labels)
    is_blurred = free.grade == "distinct" and not (grouping.has_gaps and k > 1)
    return Answer(grouping, "overlapping" if is_blurred else free.grade)


def other_counts(search: Search, k: int) -> list[int]:
    """The best count below `k` and the best above it by the silhouette, then the next best."""
    found = search.answer.grouping.n_clusters
    near = range(max(2, k - 8), min(k + MOST_FINER, len(search.sample) - 1) + 1)
    cuts = {count: _labels_for(search, count) for count in near if count not in (k, found)}
    widths = {n: search.segments.silhouette(cut) for n, cut in cuts.items() if cut.max() + 1 == n}
    ranked = sorted(widths, key=lambda count: -widths[count])
    coarser, finer = [n for n in ranked if n < k], [n for n in ranked if n > k]
    wanted = dict.fromkeys([found, *coarser[:1], *finer[:1], *ranked])
    return sorted([count for count in wanted if count not in (1, k)][:N_ALTERNATIVES])


def _labels_for(search: Search, k: int) -> Integers:
    grouping, grade = search.answer
    if grade == "none":
        return search.segments.cut(k, N_STARTS)
    if k < grouping.n_clusters:
        return _joined(search, grouping, k)
    return _split(search, grouping.labels, k)


def _joined(search: Search, grouping: Grouping, k: int) -> Integers:
    """Join whole clusters in Ward's order."""
    labels = grouping.labels
    while labels.max() + 1 > k:
        centers, sizes = cluster_means(search.sample.points, labels), np.bincount(labels)
        costs = cdist(centers, centers, "sqeuclidean") / (1 / sizes + 1 / sizes[:, None])
        np.fill_diagonal(costs, np.inf)
        a, b = divmod(int(costs.argmin()), len(costs))
        labels = renumbered(np.where(labels == b, a, labels))
    return labels


def _split(search: Search, labels: Integers, k: int) -> Integers:
    """Halve the cluster that falls most cleanly in two, until there are `k` or none can be."""
    points, random = search.sample.points, np.random.default_rng(search.seed)

    def halves(rows: Integers) -> tuple[float, Integers, Integers]:
        own = points[rows] - points[rows].mean(axis=0)
        run = CenterSearch(own, np.ones(len(own))).best_of_starts(2, N_STARTS, random)
        whole = within_squares(own, np.zeros(len(own), np.int64))
        gain = (1 - run.cost / whole) if run.labels.any() else 0.0
        # Any few rows fall cleanly in two, so the smaller half's size counts too.
        return (
            gain * np.log1p(np.bincount(run.labels).min()),
            rows[run.labels == 0],
            rows[run.labels == 1],
        )

    labels, options = labels.copy(), [halves(rows) for rows in members(labels)]
    while len(options) < k:
        best = max(range(len(options)), key=lambda cluster: options[cluster][0])
        gain, kept, moved = options[best]
        if gain <= 0:
            break
        labels[moved] = len(options)
        options[best] = halves(kept)
        options.append(halves(moved))
    return labels
