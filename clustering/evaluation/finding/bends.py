"""Noticing bent shapes. Seen from the side, one ring looks like two hills with a valley between."""

import numpy as np
from scipy.spatial.distance import cdist

from clustering.arrays import Floats, Integers

# A place is empty when the rows near it lie this much farther off than those near a typical row.
EMPTY = 1.25
# The rows at a border lie in this middle share of the way from one centre to the other.
BORDER_WIDTH = 0.4
FEWEST_NEAR, TYPICAL_ROWS = 3, 40


def is_bent(points: Floats, first: Integers, second: Integers) -> bool:
    """Whether the line between two groups' centres misses the rows at their border."""
    start, end = points[first].mean(axis=0), points[second].mean(axis=0)
    offsets, line = points[np.concatenate([first, second])] - start, end - start
    if len(line) < 2 or not line.any():
        return False
    along = offsets @ line / (line @ line)
    across = (offsets - along[:, None] * line)[np.abs(along - 0.5) < BORDER_WIDTH / 2]
    n_near = max(FEWEST_NEAR, len(across) // 4)
    return len(across) >= 2 * n_near and _is_empty_at(np.zeros_like(line), across, n_near)


def is_hollow(points: Floats) -> bool:
    """Whether a group's centre lies outside it, as an arc's does."""
    n_near = max(10, len(points) // 10)
    return len(points) >= 3 * n_near and _is_empty_at(points.mean(axis=0), points, n_near)


def _is_empty_at(place: Floats, points: Floats, n_near: int) -> bool:
    places = np.vstack([place, points[:: 1 + len(points) // TYPICAL_ROWS]])
    reach = np.partition(cdist(places, points), n_near, axis=1)[:, n_near]
    return bool(reach[0] > EMPTY * np.median(reach[1:]))
