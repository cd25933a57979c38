import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import clustering
from tests.known import ANSWERS, built_in, case, random_points


@pytest.mark.parametrize("slug", ["blobs", "unequal-size", "unequal-variance", "anisotropic"])
def test_lab_counts(slug):
    key = ANSWERS[slug]["dbscan"]
    fit = clustering.dbscan(built_in(slug), key["eps"], key["min_samples"])
    found = fit.labels.max() + 1, (fit.labels == -1).sum(), fit.core.sum()
    assert found == (key["clusters"], key["noise"], key["core"])


@pytest.mark.parametrize("seed", range(24))
def test_equals_scikit_learn(seed):
    X, min_samples = random_points(seed), 1 + seed % 9
    eps = max(0.05, np.quantile(clustering.k_distances(X, max(2, min_samples)), 0.7))
    ours = clustering.dbscan(X, eps, min_samples)
    theirs = DBSCAN(eps * (1 + 1e-9), min_samples=min_samples).fit(X)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    np.testing.assert_array_equal(np.flatnonzero(ours.core), theirs.core_sample_indices_)
    cores = clustering.k_distances(X, min_samples) <= eps * (1 + 1e-9)
    np.testing.assert_array_equal(ours.core, cores)


@pytest.mark.parametrize("offset", [0, 1000, 1.7e9])
def test_a_point_exactly_eps_away_is_a_neighbour(offset):
    X = case("eps_boundary")[0] + offset
    assert clustering.dbscan(X, 0.1, 2).labels.tolist() == [0] * len(X)
    assert clustering.dbscan(X, 0.09999, 2).labels.tolist() == [-1] * len(X)


def test_the_boundary_holds_in_single_precision():
    X = case("eps_boundary")[0].astype(np.float32) * 7
    assert not clustering.dbscan(X, np.float32(0.7), 2).labels.any()


def test_memory_does_not_depend_on_eps():
    X = case("dbscan_memory")[0]
    clustering.dbscan(X, 1, 5)
    tracemalloc.start()
    fit = clustering.dbscan(X, 150, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not fit.labels.any()
    assert peak < 300 * len(X)


def test_min_samples_above_the_row_count_leaves_only_noise():
    assert clustering.dbscan(np.zeros((5, 2)), 1, 6).labels.tolist() == [-1] * 5
    assert clustering.dbscan(np.zeros((500, 2)), 1, 500).labels.tolist() == [0] * 500
