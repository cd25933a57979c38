import numpy as np
import pytest

import clustering
from clustering.evaluation.matching import Reference, match_numbers, renumber
from tests.known import built_in, random_points


def shown(reference, labels):
    return renumber(labels, reference.numbers_for(labels, labels.max() + 1))


def test_matching_undoes_a_renumbering():
    target, labels = np.array([0, 0, 1, 1, 2, -1]), np.array([2, 2, 0, 0, 1, -1])
    assert renumber(labels, match_numbers(labels, target)).tolist() == target.tolist()


def test_a_cluster_has_one_number_in_every_method():
    X = built_in("blobs")
    reference = Reference.of(X)
    expected = shown(reference, clustering.kmeans(X, 4).labels)
    for labels in (clustering.dbscan(X, 0.7, 10).labels, clustering.hierarchy(X).cut(4)):
        assert (shown(reference, labels) == expected)[labels >= 0].mean() > 0.99


def test_most_points_keep_their_number_as_k_grows():
    X = built_in("blobs")
    reference = Reference.of(X)
    by_k = [shown(reference, clustering.kmeans(X, k).labels) for k in range(3, 9)]
    assert (np.diff(by_k, axis=0) == 0).mean(axis=1).min() > 0.7


@pytest.mark.parametrize("n_clusters", [0, 1, 5, 19, 60])
def test_numbers_are_a_permutation(n_clusters):
    X = random_points(1)
    labels = np.random.default_rng(0).integers(-1, n_clusters, len(X))
    assert sorted(Reference.of(X).numbers_for(labels, n_clusters)) == list(range(n_clusters))
