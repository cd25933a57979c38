"""Straight borders: join neighbouring pieces unless the line between them crosses a valley."""

import numpy as np
from scipy.spatial.distance import cdist

from clustering.arrays import Floats, Integers, Mask
from clustering.evaluation.finding.bends import is_bent
from clustering.evaluation.finding.grouping import SURE, Border, Grouping, members, renumbered
from clustering.evaluation.finding.sample import Sample
from clustering.evaluation.partitions import cluster_means
from clustering.kernels.valleys import line_between, surest_shoulder, surest_valley

FEWEST_ROWS = 3
# Two groups with fewer rows than this between them seldom show a sure valley.
FEWEST_COUNTED = 12
# Below this a valley is so faint that moving the border to it is not worth a second look.
FAINT = 1.0
# A shoulder can add up to this much to a valley's sureness, if it is surer by as much again.
SAG = 1.0


def positions_between(sample: Sample, rows: Integers, second: Mask) -> tuple[Floats, Floats]:
    """Where `rows` lie from one group (0) to the `second` (1): exactly, and for counting."""
    direction, positions, fair = line_between(sample.points[rows], second)
    return positions, fair + sample.jitter[rows] * np.abs(sample.jumps @ direction).max()


def join_pieces(sample: Sample, pieces: Integers) -> Grouping:
    """Join pieces in Ward's order, until every two that are left have a valley between them."""
    labels = renumbered(pieces)
    rows, centers = dict(enumerate(members(labels))), cluster_means(sample.points, labels)
    sizes = np.bincount(labels).astype(float)
    costs = cdist(centers, centers, "sqeuclidean") / (1 / sizes + 1 / sizes[:, None])
    np.fill_diagonal(costs, np.inf)
    valleys: dict[tuple[int, int], tuple[float, float]] = {}
    while np.isfinite(costs.flat[cheapest := int(costs.argmin())]):
        a, b = divmod(cheapest, len(costs))
        if _is_blocked(centers, sizes, a, b):
            costs[a, b] = costs[b, a] = np.inf
            continue
        both = np.concatenate([rows[a], rows[b]])
        sureness, floor, second = _valley(sample, both, np.arange(len(both)) >= len(rows[a]))
        if sureness >= SURE:
            rows[a], rows[b] = both[~second], both[second]
            valleys[a, b], costs[a, b], costs[b, a] = (sureness, floor), np.inf, np.inf
            continue
        rows[a], sizes[a], sizes[b] = both, len(both), 0
        centers[a] = sample.points[both].mean(axis=0)
        del rows[b]
        valleys = {pair: each for pair, each in valleys.items() if a not in pair and b not in pair}
        joining = ((centers - centers[a]) ** 2).sum(axis=1) * sizes * sizes[a] / (sizes + sizes[a])
        costs[a] = costs[:, a] = np.where(sizes > 0, joining, np.inf)
        costs[b] = costs[:, b] = costs[a, a] = np.inf
    for number, each in enumerate(rows.values()):
        labels[each] = number
    numbers = {piece: number for number, piece in enumerate(rows)}
    borders = (Border(numbers[a], numbers[b], *each) for (a, b), each in valleys.items())
    return Grouping(labels, tuple(borders))


def _is_blocked(centers: Floats, sizes: Floats, a: int, b: int) -> bool:
    """Whether a third group lies between two, which then are no neighbours."""
    between = np.einsum("ij,ij->i", centers - centers[a], centers - centers[b]) < 0
    return bool(sizes[between].any())


def neighbouring_pairs(sample: Sample, labels: Integers) -> list[tuple[int, int]]:
    centers = cluster_means(sample.points, labels)
    squares = cdist(centers, centers, "sqeuclidean")
    blocked = (squares[:, None] + squares < squares[:, :, None]).any(axis=2)
    return [(a, b) for a, b in np.argwhere(np.triu(~blocked, 1)).tolist()]


def _valley(sample: Sample, rows: Integers, second: Mask) -> tuple[float, float, Mask]:
    """The sureness and floor of the valley between two groups, and the rows that lie beyond it."""
    best = 0.0, 1.0, second
    if len(rows) < FEWEST_COUNTED:
        return best
    # Pieces are cut with no regard for valleys, so the border moves to the first one found.
    for _ in range(2):
        if not _both_sides_count(second):
            break
        positions, counted = positions_between(sample, rows, second)
        sureness, middle, floor = surest_valley(counted)
        if SURE - SAG <= sureness < SURE:
            # Beside a much higher hill, part of the evidence is in the sag of the slope.
            sureness = max(sureness, min(sureness + SAG, surest_shoulder(counted) - SAG))
        beyond = positions >= middle
        if sureness > best[0] and _both_sides_count(beyond):
            best = sureness, floor, beyond
        if sureness < FAINT or np.array_equal(beyond, second):
            break
        second = beyond
    return best


def _both_sides_count(second: Mask) -> bool:
    return FEWEST_ROWS <= int(np.count_nonzero(second)) <= len(second) - FEWEST_ROWS


def as_it_stands(sample: Sample, labels: Integers) -> Grouping:
    """Measure every border of `labels`, and move none."""
    rows, borders = members(labels), []
    for a, b in neighbouring_pairs(sample, labels):
        sureness, _, floor = surest_valley(counted_between(sample, rows[a], rows[b]))
        borders.append(Border(a, b, sureness, floor))
    return Grouping(labels, tuple(borders))


def has_shoulders(sample: Sample, labels: Integers) -> bool:
    """Whether the density sags between every two clusters, even if it never rises again."""
    rows = members(labels)
    return all(
        surest_shoulder(counted_between(sample, rows[a], rows[b])) >= SURE
        and not is_bent(sample.smooth, rows[a], rows[b])
        for a, b in neighbouring_pairs(sample, labels)
    )


def counted_between(sample: Sample, first: Integers, second: Integers) -> Floats:
    both = np.concatenate([first, second])
    return positions_between(sample, both, np.arange(len(both)) >= len(first))[1]
