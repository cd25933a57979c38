"""Lloyd's loop and k-means++ seeding: the only copies, run by every caller.

A *cost* is a squared distance, or a plain distance under the Manhattan metric. Ties go to the
lowest centre.
"""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels.compiling import kernel
from clustering.kernels.tiles import TILE, gather, new_tile, squared_distances

EUCLIDEAN, MANHATTAN, COSINE = range(3)
# Rows that a pass handles at once, so that its working arrays stay in cache.
BATCH = 4096
NO_TRAIL = np.empty((0, 0, 0))


@kernel
def _costs(columns: Floats, count: int, points: Floats, row: int, metric: int, out: Floats) -> None:
    if metric != MANHATTAN:
        # numba would compile the callee once more for a bare constant, hence np.int64.
        squared_distances(columns, np.int64(0), count, points, row, out)  # type: ignore[arg-type]
        return
    out[:count] = 0.0
    for j in range(columns.shape[0]):
        value = points[row, j]
        for i in range(count):
            out[i] += abs(columns[j, i] - value)


@kernel
def _two_nearest(
    points: Floats, rows: Integers, centers: Floats, metric: int
) -> tuple[Integers, Floats, Floats]:
    """For each of `rows`: the nearest centre, its cost, and the cost of the next nearest."""
    labels = np.empty(len(rows), np.int64)
    best = np.empty(len(rows))
    second = np.empty(len(rows))
    tile, width = new_tile(points.shape[1], min(TILE, len(rows) + 1))
    work, _ = new_tile(5, width)
    costs, next_costs, winner, least, runner_up = work[0], work[1], work[2], work[3], work[4]
    for start in range(0, len(rows), width):
        count = min(width, len(rows) - start)
        gather(points, rows[start : start + count], tile)
        for i in range(count):
            winner[i], least[i], runner_up[i] = 0, np.inf, np.inf
        # Centres go in pairs, which halves the passes over the running results.
        for center in range(0, len(centers), 2):
            _costs(tile, count, centers, center, metric, costs)
            if center + 1 < len(centers):
                _costs(tile, count, centers, center + 1, metric, next_costs)
            else:
                next_costs[:count] = np.inf
            for i in range(count):
                a, b, old = costs[i], next_costs[i], least[i]
                low, high = (b, a) if b < a else (a, b)
                loser = old if low < old else low
                loser = high if high < loser else loser
                challenger = center + 1.0 if b < a else center
                # Later centres have higher numbers, so `max` does what a slow branch would.
                winner[i] = max(winner[i], challenger if low < old else 0.0)
                least[i] = low if low < old else old
                runner_up[i] = loser if loser < runner_up[i] else runner_up[i]
        for i in range(count):
            at = np.uint64(start + i)
            labels[at], best[at], second[at] = winner[i], least[i], runner_up[i]
    return labels, best, second


def assign(
    points: Floats, centers: Floats, metric: int = EUCLIDEAN
) -> tuple[Integers, Floats, Floats]:
    """Each point's nearest centre, its cost, and the cost of the next nearest."""
    return _two_nearest(points, np.arange(len(points)), centers, metric)


@kernel
def _cost(first: Floats, row: int, second: Floats, other: int, metric: int) -> float:
    squares = sizes = 0.0
    for j in range(first.shape[1]):
        difference = first[row, j] - second[other, j]
        squares += difference * difference
        sizes += abs(difference)
    return sizes if metric == MANHATTAN else squares


@kernel
def _distance(cost: float, metric: int) -> float:
    return cost if metric == MANHATTAN else np.sqrt(cost)


@kernel
def _update(
    points: Floats, labels: Integers, sums: Floats, mass: Floats, centers: Floats, metric: int
) -> Floats:
    """Move each centre to the middle of its points, and an empty one to the worst-served point."""
    moved = centers.copy()
    misfit = np.empty(0)
    for center in range(len(centers)):
        if mass[center] > 0:
            _place(points, labels, sums, mass[center], center, metric, moved)
            continue
        if len(misfit) == 0:
            misfit = np.empty(len(points))
            for i in range(len(points)):
                misfit[i] = _cost(points, i, centers, labels[i], metric)
        worst = 0
        for i in range(len(points)):
            worst = i if misfit[i] > misfit[worst] else worst
        for j in range(points.shape[1]):
            moved[center, j] = points[worst, j]
        for i in range(len(points)):
            misfit[i] = min(misfit[i], _cost(points, i, moved, center, metric))
    return moved


@kernel
def _place(
    points: Floats,
    labels: Integers,
    sums: Floats,
    mass: float,
    center: int,
    metric: int,
    centers: Floats,
) -> None:
    if metric == MANHATTAN:
        members = np.empty(len(points))
        for j in range(points.shape[1]):
            count = 0
            for i in range(len(points)):
                members[count] = points[i, j]
                count += labels[i] == center
            centers[center, j] = np.median(members[:count])
        return
    divisor = mass
    if metric == COSINE:
        divisor = 0.0
        for j in range(points.shape[1]):
            divisor += sums[center, j] ** 2
        divisor = np.sqrt(divisor)
    if divisor > 0:
        for j in range(points.shape[1]):
            centers[center, j] = sums[center, j] / divisor


@kernel
def _in_doubt(
    margin: Floats, drift: Floats, labels: Integers, first: int, rows: Integers
) -> Integers:
    """Of the batch that starts at `first`, the rows whose label might change. `rows` is reused."""
    count = 0
    for offset in range(min(len(rows), len(margin) - first)):
        i = np.uint64(first + offset)
        rows[np.uint64(count)] = i
        count += margin[i] <= drift[np.uint64(labels[i])]
    return rows[:count]


@kernel
def lloyd(
    points: Floats,
    weights: Floats,
    centers: Floats,
    metric: int,
    max_iter: int,
    tolerance: float,
    trail: Floats,
) -> tuple[Floats, Integers, float, int, bool]:
    """Assign and update until the centres' total squared shift is at most `tolerance`.

    Returns the centres, the labels for those centres, the weighted cost, the number of updates
    and whether it converged. `trail[i]`, where it exists, receives the centres after update
    i + 1. Weights are whole numbers, and medians ignore them.

    A point is measured again only once the centres have moved far enough that its label might
    change (Hamerly's bounds), which alters no result.
    """
    n, k = len(points), len(centers)
    labels = np.zeros(n, np.int64)
    sums = np.zeros(centers.shape)
    mass = np.zeros(k)
    # How much closer a point's own centre is than any other, plus its cluster's drift by then.
    margin = np.zeros(n)
    drift = np.zeros(k)
    doubtful = np.empty(min(n, BATCH), np.int64)
    n_iter, converged = 0, False
    while True:
        for first in range(0, n, BATCH):
            rows = _in_doubt(margin, drift, labels, first, doubtful)
            nearest, best, second = _two_nearest(points, rows, centers, metric)
            for at in range(len(rows)):
                best[at] = 0.999999999 * _distance(second[at], metric) - _distance(best[at], metric)
            for at in range(len(rows)):
                i, new = np.uint64(rows[at]), np.uint64(nearest[at])
                margin[i] = best[at] + drift[new]
                old = np.uint64(labels[i])
                if new != old or n_iter == 0:
                    labels[i] = new
                    weight = weights[i]
                    mass[new] += weight
                    for j in range(points.shape[1]):
                        sums[new, j] += weight * points[i, j]
                    if n_iter:
                        mass[old] -= weight
                        for j in range(points.shape[1]):
                            sums[old, j] -= weight * points[i, j]
        if converged or n_iter == max_iter:
            break

        moved = _update(points, labels, sums, mass, centers, metric)
        shift = farthest = 0.0
        for center in range(k):
            shift += _cost(moved, center, centers, center, np.int64(EUCLIDEAN))  # type: ignore[arg-type]
            step = _distance(_cost(moved, center, centers, center, metric), metric)
            drift[center] += step
            farthest = max(farthest, step)
        for center in range(k):
            drift[center] += farthest
            if n_iter < len(trail):
                for j in range(points.shape[1]):
                    trail[n_iter, center, j] = moved[center, j]
        centers, converged = moved, shift <= tolerance
        n_iter += 1

    total = 0.0
    for row in range(n):
        total += weights[row] * _cost(points, row, centers, labels[row], metric)
    return centers, labels, total, n_iter, converged


@kernel
def plus_plus(
    points: Floats, columns: Floats, weights: Floats, metric: int, draws: Floats
) -> Floats:
    """Greedy k-means++: draw candidates in proportion to their cost, and keep the most useful.

    `draws` is (k, n_candidates) of uniform numbers. Fewer than k centres come back when the
    data have fewer distinct rows.
    """
    n = len(points)
    centers = np.empty((len(draws), points.shape[1]))
    costs, trial, kept = np.full(n, np.inf), np.empty(n), np.empty(n)
    cumulative = np.empty(n)
    for center in range(len(draws)):
        total = 0.0
        for i in range(n):
            total += weights[i] * costs[i] if center else weights[i]
            cumulative[i] = total
        if total == 0:
            return centers[:center].copy()
        least = np.inf
        for candidate in range(draws.shape[1] if center else 1):
            row = _first_above(cumulative, draws[center, candidate] * total)
            _costs(columns, n, points, row, metric, trial)
            remaining = 0.0
            for i in range(n):
                trial[i] = trial[i] if trial[i] < costs[i] else costs[i]
                remaining += weights[i] * trial[i]
            if remaining < least:
                least, trial, kept = remaining, kept, trial
                for j in range(points.shape[1]):
                    centers[center, j] = points[row, j]
        costs, kept = kept, costs
    return centers


@kernel
def _first_above(ascending: Floats, value: float) -> int:
    low, high = 0, len(ascending) - 1
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] > value:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def best_of_starts(
    points: Floats,
    columns: Floats,
    weights: Floats,
    metric: int,
    draws: Floats,
    max_iter: int,
    tolerance: float,
) -> tuple[Floats, Integers, float, int, bool]:
    """The cheapest of Lloyd's runs from k-means++ starts; `draws` is (n_init, k, n_candidates)."""
    no_trail = np.empty((0, 0, 0))
    best = (np.empty((0, 0)), np.empty(0, np.int64), np.inf, 0, False)
    for start in range(len(draws)):
        centers = plus_plus(points, columns, weights, metric, draws[start])
        run = lloyd(points, weights, centers, metric, max_iter, tolerance, no_trail)
        if run[2] < best[2] * (1 - 1e-12):
            best = run
    return best
