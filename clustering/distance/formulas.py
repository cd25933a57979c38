"""The metrics that SciPy lacks. Each gives the distance from every row of `a` to every row of `b`.

Exported scripts copy these functions as they stand, so each may use NumPy and nothing else.
"""

import numpy as np


def given(a: np.ndarray, b: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Distances that were given as a matrix. A row holds just its own place in it."""
    return np.asarray(matrix[np.ix_(a[:, 0].astype(int), b[:, 0].astype(int))])
