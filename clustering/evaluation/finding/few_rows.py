"""Clusters with too few rows to show a valley. They are judged by their means and spreads."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, single, ward
from scipy.spatial.distance import pdist
from scipy.special import chdtrc

from clustering.arrays import Floats, Integers
from clustering.evaluation.finding.grouping import members, renumbered
from clustering.evaluation.finding.sample import Sample
from clustering.evaluation.finding.segments import Segments
from clustering.evaluation.partitions import cluster_means

# In standard deviations. The halves of a Gaussian lie 2.7 apart, and those of a uniform 3.5.
TOUCHING, APART, FAR_APART = 3.1, 4.6, 5.5
# Fewer rows than this show no spread of their own, so they must lie twice as far off.
FEWEST_ROWS = 3
ENOUGH_ROWS = 5
TREE_ROWS, TREE_CUTS = 1000, 2
# Touching clusters are tried only if they are few, and too small for a valley to be counted.
MOST_TOUCHING, SMALLEST_TOUCHING, LARGEST_TOUCHING = 5, 8, 50
# k-means gains up to about CHANCE_GAIN × k × √(features / rows) on an even cloud.
CHANCE_GAIN, LEAST_GAIN = 0.18, 0.08
# The chance that clusters of one shape are taken to differ.
FALSE_DIFFERENCE = 0.002


def far_apart(segments: Segments, at_least: int) -> Integers | None:
    """The finest cut, into `at_least` clusters, in which all stand far apart."""
    n = len(segments.sample)
    cuts = [*segments.by_count.values(), *_tree_cuts(segments.sample)]
    for labels in sorted(cuts, key=lambda labels: -labels.max()):
        sizes = np.bincount(labels)
        # The last few rows of a long tail stand far apart too, but are few and small.
        n_solid = np.count_nonzero(sizes >= np.clip(n // 6, FEWEST_ROWS, ENOUGH_ROWS))
        is_tail = n_solid < max(2, len(sizes) / 2) or sizes.min() < min(ENOUGH_ROWS, n / 100)
        if len(sizes) < at_least or is_tail:
            continue
        if separation(segments.sample, labels) >= FAR_APART:
            return labels
    return None


def alike_and_apart(segments: Segments) -> Integers | None:
    """The cut that most outdoes an even cloud, if its clusters have one shape and stand apart."""
    sample, (n, d) = segments.sample, segments.sample.points.shape
    gains = {
        k: _gain(sample, labels) - CHANCE_GAIN * k * np.sqrt(max(2, d) / n)
        for k, labels in segments.by_count.items()
        if k <= min(MOST_TOUCHING, n / SMALLEST_TOUCHING)
    }
    k = max(gains, key=lambda k: gains[k], default=0)
    if n > LARGEST_TOUCHING * k:
        return None
    labels, needed = segments.by_count[k], TOUCHING if gains[k] >= LEAST_GAIN else APART
    return labels if separation(sample, labels) >= needed and _alike(sample, labels) else None


def _tree_cuts(sample: Sample) -> list[Integers]:
    """Two trees, cut where they jump most. They find the small clusters that k-means passes by."""
    if not 2 * FEWEST_ROWS <= len(sample) <= TREE_ROWS:
        return []
    cuts, distances = [], pdist(sample.points)
    for tree in ward(distances), single(distances):
        heights = tree[::-1, 2][: len(sample) // FEWEST_ROWS + 1]
        jumps = heights[:-1] / np.maximum(heights[1:], max(1e-12 * heights[0], 1e-300))
        counts = 2 + np.argsort(-jumps, kind="stable")[:TREE_CUTS]
        cuts += [renumbered(fcluster(tree, k, "maxclust")) for k in counts]
    return cuts


def separation(sample: Sample, labels: Integers) -> float:
    """The least distance between two centres, over their spread along the line that joins them."""
    points, sizes = sample.points, np.bincount(labels)
    (n, d), k = points.shape, len(sizes)
    centers = cluster_means(points, labels)
    offsets = points - centers[labels]
    # scatter[a, b] sums the squared offsets in cluster a along the line to b, times its length².
    toward = offsets @ centers.T
    toward -= toward[np.arange(n), labels][:, None]
    scatter = cluster_means(toward**2, labels) * sizes[:, None]
    a, b = np.triu_indices(k, 1)
    lines = centers[a] - centers[b]
    lengths = np.maximum((lines**2).sum(axis=1), np.finfo(float).tiny)
    along = (scatter[a, b] + scatter[b, a]) / np.maximum(sizes[a] + sizes[b] - 2, 1)
    rounding = ((lines @ sample.jumps.T) ** 2).max(axis=1) / 6
    # A few rows in many dimensions always look tight along some line; the overall spread does not.
    overall = (offsets**2).sum() / (max(n - k, 1) * d)
    variance = np.maximum((along + rounding) / lengths, np.maximum(overall, 1e-16 * lengths))
    # Chance alone sets centres apart in every direction, which adds up over many features.
    chance = max(0, d - 2) * overall * (1 / sizes[a] + 1 / sizes[b])
    doubt = np.where(np.minimum(sizes[a], sizes[b]) < FEWEST_ROWS, 2, 1)
    return float((np.sqrt((lengths - chance).clip(0) / variance) / doubt).min())


def _gain(sample: Sample, labels: Integers) -> float:
    """The gap statistic, against the best that k cells could do in a box of the same variances."""
    points, k = sample.points, int(labels.max()) + 1
    variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(points.T, bias=True)))[::-1].clip(1e-300)
    # The cells cut the longest axes down to one length, and leave the shorter ones whole.
    level = np.exp(
        (np.cumsum(np.log(variances)) - 2 * np.log(k)) / np.arange(1, len(variances) + 1)
    )
    within = ((points - cluster_means(points, labels)[labels]) ** 2).sum() / (len(points) - k)
    rounding = (sample.jumps[: len(sample.view.columns)] ** 2).sum() / 12
    return float(np.log(np.minimum(variances, level.max()).sum() / (within + rounding)))


def _alike(sample: Sample, labels: Integers) -> bool:
    """Box's test that the clusters share one covariance. Slices of a tail or a curve do not."""
    centers = cluster_means(sample.points, labels)
    plane = np.linalg.svd(centers - centers.mean(axis=0), full_matrices=False).Vh[:2]
    groups = [sample.points[rows] @ plane.T for rows in members(labels)]
    if min(map(len, groups)) < ENOUGH_ROWS:
        return False
    d, freedom = len(plane), np.array([len(group) - 1 for group in groups])
    shapes: Floats = np.array([np.atleast_2d(np.cov(group.T)) for group in groups])
    shapes += 1e-9 * sample.points.var() * np.eye(d)
    pooled = np.average(shapes, axis=0, weights=freedom)
    statistic = freedom @ (np.linalg.slogdet(pooled)[1] - np.linalg.slogdet(shapes)[1])
    return bool(chdtrc((len(groups) - 1) * d * (d + 1) / 2, statistic) > FALSE_DIFFERENCE)
