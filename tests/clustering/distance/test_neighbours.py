import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustering import k_distances


@pytest.mark.parametrize("seed", range(24))
def test_k_distances_equal_those_from_all_pairs(seed):
    random = np.random.default_rng(seed)
    n, d = random.choice([1, 7, 300, 1300]), random.choice([1, 2, 10, 64])
    # Rounding makes repeated rows and tied distances.
    X = random.normal(size=(n, d)).round(random.choice([0, 9])) + random.choice([0, 1e6])
    ordered = np.sort(cdist(X, X), axis=1)
    for k in {1, min(n, 5), random.integers(n) + 1, n}:
        np.testing.assert_allclose(k_distances(X, k), ordered[:, k - 1], rtol=1e-12)
    sampled = k_distances(X, min(n, 5), sample_size=100)
    np.testing.assert_allclose(sampled, ordered[:: max(1, n // 100), min(n, 5) - 1], rtol=1e-12)
