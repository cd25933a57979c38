import numpy as np
import pytest

from clustering import cluster_stability, sweep_k
from clustering.evaluation.matching import best_jaccard
from tests.known import case


def test_jaccard_agrees_with_sets():
    old, new = np.random.default_rng(0).integers(0, 4, (2, 60))
    before, after = ([set(np.flatnonzero(x == c)) for c in range(4)] for x in (old, new))
    expected = [max(len(a & b) / len(a | b) for b in after) for a in before]
    assert best_jaccard(old, new, 5) == pytest.approx([*expected, np.nan], nan_ok=True)


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "mixture"])
def test_real_clusters_return_and_halves_of_them_do_not(method):
    results = cluster_stability(sweep_k(case("gap_three")[0], 5, method=method))
    assert results[2].jaccard.min() > 0.97
    assert results[2].n_recovered.tolist() == [20] * 3
    assert results[2].n_dissolved.tolist() == [0] * 3
    assert results[4].jaccard.min() < 0.85
