import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustering import k_distances
from clustering.kernels.spanning_tree import spanning_tree

RANDOM = np.random.default_rng(3)
# Each fills several leaves of the k-d tree.
SHAPES = {
    "far blobs": RANDOM.normal(size=(4500, 2)) + 30 * RANDOM.integers(0, 3, (4500, 2)),
    "a grid with repeats": RANDOM.integers(0, 50, (4500, 2)).astype(float),
    "a heavy tail": RANDOM.standard_cauchy((2500, 1)),
    "ten features": RANDOM.random((2500, 10)),
    "equal rows": np.ones((2500, 3)),
}


def plain_prim(points, cores):
    reach, sources = np.full(len(points), np.inf), np.zeros(len(points), int)
    outside, newest, edges = np.ones(len(points), bool), 0, []
    for _ in range(len(points) - 1):
        outside[newest] = False
        floor = np.maximum(cores, cores[newest]) ** 2
        distances = cdist(points[[newest]], points, "sqeuclidean")[0]
        lengths = np.where(distances > floor * (1 + 1e-12), distances, floor)
        sources[lengths < reach] = newest
        reach = np.minimum(reach, lengths)
        newest = np.argmin(np.where(outside, reach, np.inf))
        edges.append((sources[newest], newest, np.sqrt(reach[newest])))
    return edges


@pytest.mark.parametrize("min_samples", [1, 12])
@pytest.mark.parametrize("shape", SHAPES)
def test_skipping_far_leaves_changes_no_edge_and_no_tie(shape, min_samples):
    points = SHAPES[shape]
    cores = k_distances(points, min_samples)
    np.testing.assert_allclose(spanning_tree(points, cores), plain_prim(points, cores), rtol=1e-12)
