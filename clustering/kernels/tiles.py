"""The one Euclidean distance loop that all kernels share, and the tiles of points that it reads."""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.kernels.compiling import kernel

# Points handled at once: long enough to fill vector registers, short enough to stay in cache.
TILE = 256
TILE_CELLS = 4096
FEW_FEATURES = 8


@kernel
def squared_distances(
    columns: Floats, start: int, count: int, points: Floats, row: int, out: Floats
) -> None:
    """Fill `out[:count]` with squared distances from `points[row]` to `columns[:, start:]`.

    `columns` is (n_features, n), so that each loop runs along memory. Features go four at a
    time to save passes over `out`. Unsigned indices let the compiler use vector instructions.
    """
    first = np.uint64(start)
    leading = columns.shape[0] % 4
    if leading == 0:
        for i in range(count):
            out[i] = 0.0
    elif leading == 1:
        a = points[row, 0]
        for i in range(count):
            out[i] = (columns[0, first + np.uint64(i)] - a) ** 2
    elif leading == 2:
        a, b = points[row, 0], points[row, 1]
        for i in range(count):
            at = first + np.uint64(i)
            out[i] = (columns[0, at] - a) ** 2 + (columns[1, at] - b) ** 2
    else:
        a, b, c = points[row, 0], points[row, 1], points[row, 2]
        for i in range(count):
            at = first + np.uint64(i)
            out[i] = (
                (columns[0, at] - a) ** 2 + (columns[1, at] - b) ** 2 + (columns[2, at] - c) ** 2
            )
    for j in range(leading, columns.shape[0], 4):
        a, b, c, d = points[row, j], points[row, j + 1], points[row, j + 2], points[row, j + 3]
        for i in range(count):
            at = first + np.uint64(i)
            out[i] += (
                (columns[j, at] - a) ** 2
                + (columns[j + 1, at] - b) ** 2
                + (columns[j + 2, at] - c) ** 2
                + (columns[j + 3, at] - d) ** 2
            )


@kernel
def new_tile(n_features: int, most: int) -> tuple[Floats, int]:
    """Room for a few points as `columns`, and how many: as many as the fastest cache holds.

    Every row starts on a cache line, and the spare line after each keeps rows that are a power
    of two apart from evicting each other.
    """
    width = min(most, max(32, TILE_CELLS // n_features // 32 * 32))
    stride = (width + 7) // 8 * 8 + 8
    cells = np.empty(n_features * stride + 8)
    skip = -np.int64(cells.ctypes.data) % 64 // 8
    return cells[skip : skip + n_features * stride].reshape(n_features, stride), int(width)


@kernel
def gather(points: Floats, rows: Integers, tile: Floats) -> None:
    """Copy `rows` into the columns of `tile`, by whichever order gives the longer inner loop."""
    if points.shape[1] < FEW_FEATURES:
        for j in range(points.shape[1]):
            for i in range(len(rows)):
                tile[j, i] = points[np.uint64(rows[i]), j]
    else:
        for i in range(len(rows)):
            row = np.uint64(rows[i])
            for j in range(points.shape[1]):
                tile[j, i] = points[row, j]


def as_columns(points: Floats) -> Floats:
    """The (n_features, n) layout that `squared_distances` reads."""
    return points.T.copy()
