import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster
from sklearn.metrics import adjusted_rand_score

import clustering
from clustering.distance.edge import as_space
from clustering.methods.eps_suggestion import suggest_eps


def suggested_labels(X, min_samples, metric=None):
    space = as_space(X, metric)
    return clustering.dbscan(space, suggest_eps(space, min_samples), min_samples).labels


def assert_recovered(slug, min_samples, metric=None, **recipe):
    frame = clustering.load_dataset(slug, **recipe).frame
    labels = suggested_labels(frame[["x", "y"]].to_numpy(), min_samples, metric)
    assert labels.max() + 1 == frame["class"].nunique()
    assert adjusted_rand_score(frame["class"], labels) > 0.9


@pytest.mark.parametrize("slug", ["moons", "circles", "spirals"])
@pytest.mark.parametrize(("n", "seed"), [(None, None), (350, 11), (1200, 12), (12_000, 13)])
@pytest.mark.parametrize("min_samples", [4, 5, 10])
def test_shapes_are_recovered(slug, n, seed, min_samples):
    assert_recovered(slug, min_samples, n=n, seed=seed)


@pytest.mark.parametrize(
    ("slug", "min_samples"), [("blobs", 10), ("unequal-size", 3), ("anisotropic", 10)]
)
def test_gaussian_sets_are_recovered(slug, min_samples):
    assert_recovered(slug, min_samples)


@pytest.mark.parametrize("n_rows", [250, 1500])
@pytest.mark.parametrize("small_share", [0.2, 0.1])
def test_a_small_group_beats_the_clumps_of_a_large_one(n_rows, small_share):
    X = np.random.default_rng(5).random((n_rows, 2)) * [6, 0.2]
    small = np.arange(n_rows) < small_share * n_rows
    X[small] = X[small] * 0.3 + [0, 3]
    assert adjusted_rand_score(small, suggested_labels(X, 8)) == 1


def test_a_metric_with_no_tree_search():
    assert_recovered("moons", 5, "manhattan", n=1500)


@pytest.mark.parametrize("n_features", [2, 5, 20])
def test_one_gaussian_is_one_cluster(n_features):
    labels = suggested_labels(np.random.default_rng(1).normal(size=(2000, n_features)), 14)
    assert labels.max() == 0
    assert np.mean(labels == -1) < 0.1


@pytest.mark.parametrize(
    ("X", "n_clusters"), [([1.0], 1), ([2.0] * 9, 1), ([0.0, 1], 1), ([0.0, 5, 9] * 20, 3)]
)
def test_few_or_equal_rows(X, n_clusters):
    assert suggested_labels(X, min(3, len(X))).max() + 1 == n_clusters


@pytest.mark.parametrize("seed", range(3))
def test_the_sweeps_merges_give_the_clusters_of_dbscan(seed):
    X = np.random.default_rng(seed).normal(size=(80, 2))
    # With two samples there are no border points, which could go to either of two clusters.
    sweep = clustering.sweep_eps(X, 2)
    for eps in sweep.span(12):
        labels = clustering.dbscan(X, eps, 2).labels
        alone = np.where(labels < 0, -1 - np.arange(80), labels)
        assert adjusted_rand_score(alone, fcluster(sweep.merges(), eps, "distance")) == 1
