"""The swaps of FasterPAM (Schubert and Rousseeuw, 2021), on a square of distances."""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels.compiling import kernel

# A swap must cut the cost by this share, or rounding errors could swap for ever.
LEAST_GAIN = 1e-12


@kernel
def swap_medoids(distances: Floats, medoids: Integers) -> float:
    """Swap two or more `medoids`, in place, until no swap helps. Returns the cost.

    Each row in turn is tried against all the medoids in one pass, and the first gain is taken.
    """
    n, k = len(distances), len(medoids)
    own, runner_up = np.empty(n, np.uint32), np.empty(n, np.uint32)
    first, second = np.empty(n), np.empty(n)
    for row in range(n):
        own[row], first[row], runner_up[row], second[row] = _two_nearest(distances, medoids, row)
    losses, extra, cost = np.empty((4, k)), np.empty(n), first.sum()
    candidate = n_tried = 0
    while n_tried < n:
        to_candidate, change = distances[candidate], 0.0
        for row in range(n):
            apart, near, far = to_candidate[row], first[row], second[row]
            # Rows nearer to the candidate gain whichever medoid goes.
            change += apart - near if apart < near else 0.0
            # The others lose if their own goes: they move to the candidate or to their runner-up.
            moved = apart if apart < far else far
            extra[row] = moved - near if moved > near else 0.0
        leaving, loss = _cheapest(own, extra, losses)
        n_tried += 1
        if change + loss < -LEAST_GAIN * cost:
            medoids[leaving], n_tried = candidate, 0
            for row in range(n):
                apart = to_candidate[row]
                if own[row] == leaving or runner_up[row] == leaving:
                    found = _two_nearest(distances, medoids, row)
                    own[row], first[row], runner_up[row], second[row] = found
                elif apart < first[row]:
                    runner_up[row], second[row] = own[row], first[row]
                    own[row], first[row] = leaving, apart
                elif apart < second[row]:
                    runner_up[row], second[row] = leaving, apart
            cost = first.sum()
        candidate = (candidate + 1) % n
    return float(cost)


@kernel
def _cheapest(own: np.ndarray, extra: Floats, losses: Floats) -> tuple[int, float]:
    """The medoid whose rows have the least `extra` in all, and that sum."""
    # Four running sums for each medoid spare each addition the wait for the one before it.
    losses[:] = 0.0
    a, b, c, d, n = losses[0], losses[1], losses[2], losses[3], len(own)
    for quarter in range(n // 4):
        row = 4 * quarter
        a[own[row]] += extra[row]
        b[own[row + 1]] += extra[row + 1]
        c[own[row + 2]] += extra[row + 2]
        d[own[row + 3]] += extra[row + 3]
    for row in range(n - n % 4, n):
        a[own[row]] += extra[row]
    cheapest, least = 0, np.inf
    for medoid in range(len(a)):
        loss = a[medoid] + b[medoid] + c[medoid] + d[medoid]
        if loss < least:
            cheapest, least = medoid, loss
    return cheapest, least


@kernel
def _two_nearest(distances: Floats, medoids: Integers, row: int) -> tuple[int, float, int, float]:
    own, first, runner_up, second = 0, np.inf, 0, np.inf
    for place in range(len(medoids)):
        apart = distances[medoids[place], row]
        if apart < first:
            own, first, runner_up, second = place, apart, own, first
        elif apart < second:
            runner_up, second = place, apart
    return own, first, runner_up, second
