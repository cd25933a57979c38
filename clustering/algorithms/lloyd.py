"""Lloyd's loop and k-means++ seeding: the only copies, run by every caller.

A *cost* is a squared distance, or a plain distance under the Manhattan metric. Ties go to the
lowest centre.
"""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels import TILE, kernel, new_tile, squared_distances

EUCLIDEAN, MANHATTAN, COSINE = range(3)
NO_TRAIL = np.empty((0, 0, 0))


@kernel
def _costs(columns: Floats, count: int, points: Floats, row: int, metric: int, out: Floats) -> None:
    if metric != MANHATTAN:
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
    tile, width = new_tile(points.shape[1] + 1, min(TILE, len(rows) + 1))
    tile, costs = tile[1:], tile[0]
    for start in range(0, len(rows), width):
        count = min(width, len(rows) - start)
        for i in range(count):
            row = rows[start + i]
            for j in range(points.shape[1]):
                tile[j, i] = points[row, j]
        tile_labels, tile_best, tile_second = labels[start:], best[start:], second[start:]
        for i in range(count):
            tile_labels[i], tile_best[i], tile_second[i] = 0, np.inf, np.inf
        for center in range(len(centers)):
            _costs(tile, count, centers, center, metric, costs)
            for i in range(count):
                cost, least, runner_up = costs[i], tile_best[i], tile_second[i]
                loser = least if cost < least else cost
                tile_labels[i] += (cost < least) * (center - tile_labels[i])
                tile_best[i] = cost if cost < least else least
                tile_second[i] = loser if loser < runner_up else runner_up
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
    served = np.empty(0)
    for center in range(len(centers)):
        if mass[center] > 0:
            _place(points, labels, sums, mass[center], center, metric, moved)
            continue
        if len(served) == 0:
            served = np.empty(len(points))
            for i in range(len(points)):
                served[i] = _cost(points, i, centers, labels[i], metric)
        worst = 0
        for i in range(len(points)):
            worst = i if served[i] > served[worst] else worst
        for j in range(points.shape[1]):
            moved[center, j] = points[worst, j]
        for i in range(len(points)):
            served[i] = min(served[i], _cost(points, i, moved, center, metric))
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
    labels = np.full(n, -1)
    sums = np.zeros(centers.shape)
    mass = np.zeros(k)
    # How much closer a point's own centre is than any other, plus its cluster's drift by then.
    margin = np.empty(n)
    drift = np.zeros(k)
    doubtful = np.arange(n)
    n_doubtful, n_iter, converged = n, 0, False
    while True:
        nearest, best, second = _two_nearest(points, doubtful[:n_doubtful], centers, metric)
        for at in range(n_doubtful):
            best[at] = 0.999999999 * _distance(second[at], metric) - _distance(best[at], metric)
        for at in range(n_doubtful):
            i, new = doubtful[at], nearest[at]
            margin[i] = best[at] + drift[new]
            old = labels[i]
            if new != old:
                labels[i] = new
                mass[new] += weights[i]
                for j in range(points.shape[1]):
                    sums[new, j] += weights[i] * points[i, j]
                if old >= 0:
                    mass[old] -= weights[i]
                    for j in range(points.shape[1]):
                        sums[old, j] -= weights[i] * points[i, j]
        if converged or n_iter == max_iter:
            break

        moved = _update(points, labels, sums, mass, centers, metric)
        shift = farthest = 0.0
        for center in range(k):
            shift += _cost(moved, center, centers, center, metric * 0)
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

        n_doubtful = 0
        for i in range(n):
            doubtful[np.uint64(n_doubtful)] = i
            n_doubtful += margin[i] <= drift[np.uint64(labels[i])]

    total = 0.0
    for i in range(n):
        total += weights[i] * _cost(points, i, centers, labels[i], metric)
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
