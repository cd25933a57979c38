import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist

import clustering
from clustering.distance.space import Space
from clustering.methods.hierarchy import LINKAGES, cophenetic_correlation
from clustering.methods.tree_layout import lay_out
from clustering.model import Fitted
from clustering.run import Run
from tests.known import ANSWERS, built_in, case, random_points


def test_gauss20_gives_the_answer_key():
    tree, key = clustering.hierarchy(built_in("gauss20"), "complete"), ANSWERS["gauss20"]
    assert tree.heights == pytest.approx(key["complete_linkage_heights"], abs=1e-6)
    assert tree.merge_table().tolist() == key["complete_linkage_merges"]


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_equals_scipy(seed, method):
    X = random_points(seed)
    tree, theirs = clustering.hierarchy(X, method), linkage(X, method)
    np.testing.assert_allclose(tree.merges, theirs)
    assert cophenetic_correlation(tree, X) == pytest.approx(cophenet(theirs, pdist(X))[0])


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine", "correlation"])
def test_other_metrics_equal_scipy(metric):
    X = np.random.default_rng(0).normal(3, 1, (40, 5))
    theirs = linkage(X, "average", metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(clustering.hierarchy(X, "average", metric=metric).merges, theirs)


@pytest.mark.parametrize("method", LINKAGES)
def test_a_cut_gives_exactly_k_under_ties_and_inversions(method):
    X = np.random.default_rng(1).integers(5, size=(60, 2))
    tree = clustering.hierarchy(X, method)
    assert [len(set(tree.cut(k=k))) for k in range(1, 61)] == list(range(1, 61))


def test_tied_cuts_are_flagged_and_a_height_is_inclusive():
    tree = clustering.hierarchy(case("tied_heights")[0], "single")
    assert [k for k in range(1, 9) if tree.is_tied(k)] == [2, 3, 5, 6, 7]
    assert [len(set(tree.cut(height=h))) for h in (0, 1, 8.99, 9)] == [8, 4, 4, 1]


@pytest.mark.parametrize(
    ("name", "method", "sizes"),
    [("many_equal_rows", "ward", [3, 1200]), ("deep_chain", "single", [1, 1199])],
)
def test_trees_of_any_depth_cut_and_lay_out(name, method, sizes):
    tree = clustering.hierarchy(case(name)[0], method)
    assert sorted(np.bincount(tree.cut(k=2))) == sizes
    assert len(lay_out(tree, 10_000).leaf_rows) == sum(sizes)
    top = lay_out(tree, 30)
    assert (len(top.leaf_rows), top.leaf_sizes.sum()) == (30, sum(sizes))


def test_a_distance_matrix():
    tree = clustering.hierarchy(case("distance_matrix")[0], "average", metric="precomputed")
    assert tree.heights == pytest.approx([3, 5.5, 11.666667, 20.75])


def test_all_pairs_linkages_refuse_large_input_and_the_table_of_methods_samples_it():
    X = np.random.default_rng(0).normal(size=(200_000, 2))
    with pytest.raises(clustering.InputError, match="10,000 rows"):
        clustering.hierarchy(X, "complete")
    model = Fitted.of(Space(X[:12_000]), Run.of("hierarchical", {"linkage": "average"}))
    labels = model.for_every_row(model.result.cut(4))
    assert (len(model.sample), len(labels)) == (5000, 12_000)
    np.testing.assert_array_equal(labels[model.sample], model.result.cut(k=4))
