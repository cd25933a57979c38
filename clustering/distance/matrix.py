"""The one test of whether a table holds distances between its rows."""

import numpy as np

from clustering.arrays import Floats
from clustering.errors import InputError
from clustering.kernels.pairs import asymmetry

# As a share of the largest distance. Distances worked out from float32 dot products are right
# only to the square root of that type's precision.
TOLERANCE = 1e-3


def check_distances(matrix: Floats) -> Floats:
    """The matrix without its rounding errors, or an error that says why it is not distances."""
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    low, high = matrix.min(), matrix.max()
    if not np.isfinite([low, high]).all():
        raise InputError("A distance matrix must have a number in every cell.")
    matrix, slack = np.require(matrix, np.float64, ["C", "W"]), TOLERANCE * max(high, -low)
    if not square or low < -slack or (uneven := asymmetry(matrix)) > slack:
        raise InputError("A distance matrix must be square, symmetric and never negative.")
    if np.diag(matrix).max() > slack:
        raise InputError("A distance matrix must have zeros on its diagonal.")
    # Copying a large matrix takes longer than clustering it.
    is_even = low >= 0 and uneven <= 1e-14 * high and not np.diag(matrix).any()
    return matrix if is_even else even_out(matrix)


def even_out(matrix: Floats) -> Floats:
    """Exactly symmetric, never negative, and zero on the diagonal."""
    even: Floats = np.maximum((matrix + matrix.T) / 2, 0)
    np.fill_diagonal(even, 0)
    return even
