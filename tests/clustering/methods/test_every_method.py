"""What must hold for all methods alike."""

import numpy as np
import pandas as pd
import pytest

import clustering
from clustering.methods.hierarchy import LINKAGES
from tests.known import case, random_points, same_partition

LABELLERS = {
    "kmeans": lambda X, k, unit: clustering.kmeans(X, k).labels,
    "kmedoids": lambda X, k, unit: clustering.kmedoids(X, k).labels,
    "dbscan": lambda X, k, unit: clustering.dbscan(X, 0.7 * unit, k).labels,
    "mixture": lambda X, k, unit: clustering.gaussian_mixture(X, k).labels,
} | {
    linkage: lambda X, k, unit, linkage=linkage: clustering.hierarchy(X, linkage).cut(k=k)
    for linkage in LINKAGES
}
every_method = pytest.mark.parametrize("label", LABELLERS.values(), ids=LABELLERS)


@every_method
@pytest.mark.parametrize("seed", range(10))
def test_units_offsets_and_precision_change_no_partition(label, seed):
    X = random_points(seed)
    expected = label(X, 4, 1)
    for scale in (1e-30, 1e-6, 2.54, 1e30):
        assert same_partition(label(X * scale, 4, scale), expected), scale
    for offset in (1000, 1.7e9):
        assert same_partition(label(X + offset, 4, 1), expected), offset
    assert same_partition(label(X.astype(np.float32), 4, 1), expected)


def test_timestamps_keep_their_precision():
    X, halves = case("large_offset")[0], [0] * 4 + [1] * 4
    assert clustering.kmeans(X, 2).inertia == 10
    assert clustering.dbscan(X, 1.5, 2).labels.tolist() == halves
    assert clustering.gaussian_mixture(X, 2).covariances.ravel() == pytest.approx(1.25, rel=1e-6)
    assert clustering.silhouette(X, halves).mean == pytest.approx(0.8308645)


@every_method
@pytest.mark.parametrize(
    "X",
    [
        np.ones((1, 3)),
        np.ones((30, 2)),
        np.column_stack([np.arange(30), np.ones(30)]),
        np.random.default_rng(0).normal(size=(4, 40)),
        np.arange(30.0),
        pd.DataFrame({"a": [1, 2, 9], "b": [True, False, True]}),
    ],
    ids=["one row", "equal rows", "constant column", "wide", "1-D", "mixed frame"],
)
def test_degenerate_data_get_a_label_for_each_row(label, X):
    assert label(X, min(2, len(X)), 1).shape == (len(X),)


@every_method
@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([], "empty"),
        ([[1, 2], [3, np.nan]], "NaN.*row 1, column 1"),
        ([[1, 2], [3, np.inf]], "infinite"),
        ([[1, 2], [3, None]], "missing"),
        (pd.DataFrame({"a": [1, 2], "town": ["x", "y"]}), "text.*town"),
        ([[1, 2], [3]], "different lengths"),
        (np.ones((2, 2, 2)), "dimensions"),
        ([1e200, 1], "extreme"),
    ],
)
def test_bad_data_are_refused_with_the_cause(label, X, cause):
    with pytest.raises(clustering.InputError, match=cause):
        label(X, 1, 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X: clustering.kmeans(X, 0), "k must"),
        (lambda X: clustering.kmeans(X, 2.5), "whole number"),
        (lambda X: clustering.kmeans(X, 5), "only 4 rows"),
        (lambda X: clustering.kmeans(X, 2, init="best"), "init must"),
        (lambda X: clustering.kmeans(X, 2, init=[[0, 0]]), "1 centres"),
        (lambda X: clustering.kmeans(X, 2, seed=-1), "seed"),
        (lambda X: clustering.kmeans(X, 2, metric="cosine"), "all zeros"),
        (lambda X: clustering.kmeans(X, 2).predict([1, 2]), "1 features"),
        (lambda X: clustering.dbscan(X, 0, 2), "eps"),
        (lambda X: clustering.dbscan(X, float("nan"), 2), "eps"),
        (lambda X: clustering.dbscan(X, 1, 0), "min_samples"),
        (lambda X: clustering.hierarchy(X, "median"), "linkage"),
        (lambda X: clustering.hierarchy(X, metric="cosine"), "needs Euclidean"),
        (lambda X: clustering.hierarchy(X).cut(), "either k or height"),
        (lambda X: clustering.gaussian_mixture(X, 5), "only 4 rows"),
        (lambda X: clustering.gaussian_mixture(X, 2, covariance="round"), "covariance"),
        (lambda X: clustering.silhouette(X, [0, 1]), "2 labels for 4 rows"),
    ],
)
def test_impossible_parameters_are_refused_with_the_cause(call, cause):
    with pytest.raises(clustering.InputError, match=cause):
        call([[0, 0], [0, 1], [5, 5], [5, 6]])
