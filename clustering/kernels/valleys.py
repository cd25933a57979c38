"""Counting rows in the valley between two groups, and on the hills to either side of it."""

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.kernels.compiling import kernel

# Positions run from -0.5 to 1.5, with the groups' centres at 0 and 1. This many bins part them.
BINS = 24
LEFT, RIGHT = BINS // 2, BINS // 2 + BINS
VALLEY_WIDTHS = (1, 2, 3, 4, 6, 8, 11, 14, 18)
HILL_REACHES = (2, 4, 7, 11)
SHOULDER_WIDTHS = (4, 6, 8, 10)
# A shoulder is at most this share of its hill's height. Two equal hills need a true valley.
SHOULDER = 0.7
# With many rows the faintest ripple is significant, so a valley must be lower than this share.
RIPPLE = 0.9
# A group's shape is trusted over a round one once it has this many rows for each feature.
ROWS_PER_FEATURE = 3.0


@kernel
def surprise(hill: float, hill_width: float, valley: float, valley_width: float) -> float:
    """By how many standard errors one count is denser than another: a Poisson likelihood ratio."""
    if hill * valley_width <= valley * hill_width:
        return 0.0
    rate = (hill + valley) / (hill_width + valley_width)
    log_ratio = hill * np.log(hill / hill_width / rate)
    if valley > 0:
        log_ratio += valley * np.log(valley / valley_width / rate)
    return float(np.sqrt(2 * max(log_ratio, 0.0)))


@kernel
def _counts_below(positions: Floats) -> Floats:
    counts = np.zeros(2 * BINS + 1)
    for position in positions:
        if -0.5 <= position < 1.5:
            counts[1 + min(2 * BINS - 1, int((position + 0.5) * BINS))] += 1
    for edge in range(2 * BINS):
        counts[edge + 1] += counts[edge]
    return counts


@kernel
def surest_valley(positions: Floats) -> tuple[float, float, float]:
    """The stretch between 0 and 1 that is most surely emptier than both ends.

    Returns its `surprise`, its middle, and its density as a share of the lower hill's.
    """
    below = _counts_below(positions)
    best, middle, floor = 0.0, 0.5, 1.0
    for width in VALLEY_WIDTHS:
        for start in range(LEFT + 2, RIGHT - 1 - width):
            rows = below[start + width] - below[start]
            left, right, left_rate, right_rate = 0.0, 0.0, 0.0, 0.0
            for reach in HILL_REACHES:
                low, high = LEFT - reach, min(LEFT + reach, start)
                sure = surprise(below[high] - below[low], float(high - low), rows, width * RIPPLE)
                if sure > left:
                    left, left_rate = sure, (below[high] - below[low]) / (high - low)
            if left <= best:
                continue
            for reach in HILL_REACHES:
                low, high = max(RIGHT - reach, start + width), RIGHT + reach
                sure = surprise(below[high] - below[low], float(high - low), rows, width * RIPPLE)
                if sure > right:
                    right, right_rate = sure, (below[high] - below[low]) / (high - low)
            if min(left, right) > best:
                best, middle = min(left, right), (start + width / 2 - LEFT) / BINS
                floor = rows / width / min(left_rate, right_rate)
    return best, middle, floor


@kernel
def surest_shoulder(positions: Floats) -> float:
    """By how many standard errors the slope between 0 and 1 sags lower than one cloud's can.

    In a single cloud, even a skewed or long-tailed one, 1 / density is convex. So the count
    between two places is at least the harmonic mean of the counts at them.
    """
    below, best = _counts_below(positions), 0.0
    for width in SHOULDER_WIDTHS:
        for left in range(LEFT - width, LEFT + 1, 2):
            for right in range(RIGHT - width, RIGHT + 1, 2):
                a, b = below[left + width] - below[left], below[right + width] - below[right]
                a, b = (min(a, SHOULDER * b), b) if a < b else (a, min(b, SHOULDER * a))
                if min(a, b) == 0:
                    continue
                for start in range(left + width, right - width + 1):
                    rows = below[start + width] - below[start] + 0.5
                    along = (start - left) / (right - left)
                    least = 1 / ((1 - along) / a + along / b)
                    pull = (1 - along) / a * least
                    error = np.sqrt(1 + least * (pull**2 / a + (1 - pull) ** 2 / b)) / 2
                    best = max(best, (np.sqrt(least * RIPPLE) - np.sqrt(rows)) / error)
    return best


@kernel
def line_between(points: Floats, second: Mask) -> tuple[Floats, Floats, Floats]:
    """Fisher's direction between two groups, and each row's position along it.

    With many features any two groups can be made to look apart. So the last result places each
    row as if it had played no part in choosing the direction.
    """
    n, d = points.shape
    sizes, centers = np.zeros(2), np.zeros((2, d))
    for i in range(n):
        sizes[int(second[i])] += 1
    for i in range(n):
        for j in range(d):
            centers[int(second[i]), j] += points[i, j] / sizes[int(second[i])]
    offsets, between = np.empty((n, d)), centers[1] - centers[0]
    for i in range(n):
        for j in range(d):
            offsets[i, j] = points[i, j] - centers[int(second[i]), j]
    scatter, length = offsets.T @ offsets / n, between @ between
    if length == 0:
        return between, np.zeros(n), np.zeros(n)
    ridge = np.trace(scatter) * (ROWS_PER_FEATURE / n + 1e-3 / d) + 1e-12 * length
    for j in range(d):
        scatter[j, j] += ridge
    inverse = np.linalg.inv(scatter)
    distance = between @ inverse @ between
    direction = inverse @ between / distance
    positions, fair, whitened = offsets @ direction, np.empty(n), offsets @ inverse
    for i in range(n):
        along, side = positions[i], int(second[i])
        leverage = -(along**2) * distance
        for j in range(d):
            leverage += whitened[i, j] * offsets[i, j]
        pull = (1 - 2 * side) / (sizes[side] * distance) + along / n
        positions[i] += side
        fair[i] = positions[i] + leverage * pull / max(1 - leverage / n, 0.1)
    return direction, positions, fair


@kernel
def grow_pieces(starts: Integers, ends: Integers, n_rows: int, least: int) -> Integers:
    """Join rows along links in the order given, but never two pieces of `least` rows or more."""
    parents, sizes = np.arange(n_rows), np.ones(n_rows)
    for link in range(len(starts)):
        a, b = _root(parents, starts[link]), _root(parents, ends[link])
        if a != b and min(sizes[a], sizes[b]) < least:
            parents[b] = a
            sizes[a] += sizes[b]
    for row in range(n_rows):
        parents[row] = _root(parents, row)
    return parents


@kernel
def _root(parents: Integers, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@kernel
def count_links(
    neighbours: Integers, lengths: Floats, reach: float, own: Integers, other: Integers
) -> Floats:
    """The links no longer than `reach` that cross each line drawn parallel to a border.

    `own` is sorted by distance from `other`. Line 0 is the border, and line i lies behind i rows.
    """
    place = np.full(len(neighbours), -2)
    for row in other:
        place[row] = -1
    for at in range(len(own)):
        place[own[at]] = at
    crossing, outward, inward = np.zeros(len(own) + 1), 0.0, 0.0
    for row in range(len(neighbours)):
        a = place[row]
        if a == -2:
            continue
        for column in range(neighbours.shape[1]):
            b = place[neighbours[row, column]]
            if b == -2 or lengths[row, column] > reach:
                continue
            if min(a, b) >= 0:
                crossing[min(a, b) + 1] += 0.5
                crossing[max(a, b) + 1] -= 0.5
            elif a >= 0:
                outward += 1
            elif b >= 0:
                inward += 1
    for line in range(len(own)):
        crossing[line + 1] += crossing[line]
    crossing[0] = max(outward, inward)
    return crossing
