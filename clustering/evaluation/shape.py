"""Noticing groups that no centre describes: arcs, rings, spirals and long parallel bands."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from clustering.arrays import NOISE, Floats, Integers
from clustering.evaluation.evidence import measurement_step
from clustering.evaluation.partitions import cluster_means
from clustering.kernels.lloyd import assign
from clustering.methods.dbscan import dbscan
from clustering.sampling import sample_rows
from clustering.validation import as_points, whole_number

ROW_LIMIT = 2000
# Few neighbours follow a thin curve; many ignore a bridge of stray points.
MIN_SAMPLES = (5, 12)
# Noise also falls into odd pieces at some radius, but not at several in a row.
RADII = 1.1 ** np.arange(20)
STEADY_RADII = 4
SMALLEST_SHARE, SMALLEST_GROUP, LEAST_COVERED = 0.05, 15, 0.85
# Groups are not round when this share of their rows lies nearer another group's centre.
MISPLACED_SHARE = 0.05


def count_non_round_groups(X: ArrayLike, *, seed: int = 0) -> int | None:
    """The number of dense, separate groups, if their centres fail to tell them apart."""
    everything = as_points(X)
    rows = sample_rows(len(everything), ROW_LIMIT, whole_number("seed", seed, 0))
    # Repeats say nothing about shape, and would shrink the radius to zero.
    points = np.unique(everything[rows], axis=0)
    if len(points) < 2 * SMALLEST_GROUP or np.count_nonzero(np.ptp(points, axis=0)) < 2:
        return None
    # Within two rounding steps, the stripes of a whole-number column would be groups.
    least = 2 * max(measurement_step(column) for column in points.T)
    points -= points.mean(axis=0)
    reach = KDTree(points).query(points, MIN_SAMPLES)[0]
    for min_samples, radius in zip(MIN_SAMPLES, np.median(reach, axis=0), strict=True):
        counts = []
        for eps in max(radius, least) * RADII:
            groups = _large_groups(dbscan(points, eps, min_samples).labels)
            covered = np.mean(groups != NOISE) >= LEAST_COVERED
            count = int(groups.max()) + 1
            if covered and count == 1:
                break
            counts.append(count if covered and _misplaced(points, groups) else 0)
            if counts[-1] and counts[-STEADY_RADII:] == [count] * STEADY_RADII:
                return count
    return None


def _large_groups(labels: Integers) -> Integers:
    sizes = np.bincount(labels + 1)[1:]
    large = sizes >= max(SMALLEST_GROUP, SMALLEST_SHARE * len(labels))
    renumbered: Integers = np.append(np.where(large, np.cumsum(large) - 1, NOISE), NOISE)[labels]
    return renumbered


def _misplaced(points: Floats, groups: Integers) -> bool:
    members, groups = points[groups != NOISE], groups[groups != NOISE]
    nearest = assign(members, cluster_means(members, groups))[0]
    return bool(np.mean(nearest != groups) >= MISPLACED_SHARE)
