"""The reader and the tree agree on what is a distance matrix."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import pairwise_distances

from clustering import InputError, hierarchy, read_table

POINTS = np.random.default_rng(0).normal(5, 1, (40, 6))
SINGLE = POINTS.astype(np.float32)


def as_table(matrix):
    return read_table(pd.DataFrame(matrix).add_prefix("p").to_csv(index=False).encode(), "a.csv")


@pytest.mark.parametrize(
    ("matrix", "metric"),
    [
        (pairwise_distances(POINTS), "euclidean"),
        (pairwise_distances(POINTS, POINTS.copy()), "euclidean"),
        (pairwise_distances(SINGLE, SINGLE.copy()), "euclidean"),
        (pairwise_distances(SINGLE, SINGLE.copy(), "cosine"), "cosine"),
        (1 - np.corrcoef(SINGLE, dtype=np.float32), "correlation"),
    ],
)
def test_rounding_errors_do_not_spoil_a_distance_matrix(matrix, metric):
    table = as_table(matrix)
    assert table.is_distance_matrix
    expected = linkage(POINTS, "average", metric)[:, 2]
    for distances in (matrix, table.frame.to_numpy()):
        tree = hierarchy(distances, "average", metric="precomputed")
        np.testing.assert_allclose(tree.heights, expected, atol=1e-5)


def test_a_real_difference_is_not_a_rounding_error():
    matrix = pairwise_distances(POINTS)
    matrix[0, 1] += 0.1
    assert not as_table(matrix).is_distance_matrix
    with pytest.raises(InputError, match="symmetric"):
        hierarchy(matrix, "average", metric="precomputed")
