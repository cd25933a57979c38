import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from clustering.data.projection import feature_pair, principal_components, tsne
from clustering.distance.scaling import classical_scaling
from tests.known import built_in


def test_components_are_the_covariance_matrix_s_eigenvectors():
    X = built_in("iris")
    sizes, axes = np.linalg.eigh(np.cov(X.T))
    found = principal_components(X)
    np.testing.assert_allclose(found.shares, sizes[::-1] / sizes.sum())
    np.testing.assert_allclose(np.abs(found.loadings), np.abs(axes[:, ::-1]), atol=1e-9)
    assert found.view(X).titles == ("PC1 (92% of variance)", "PC2 (5% of variance)")


def test_a_pair_of_features_projects_other_points_the_same_way():
    X = built_in("iris")
    view = feature_pair(X, "abcd", 3, 1)
    assert view.titles == ("d", "b")
    np.testing.assert_array_equal(view.xy, X[:, [3, 1]])
    np.testing.assert_array_equal(view.project(X), view.xy)


@pytest.mark.parametrize("unit", [1, 1e60])
def test_tsne_keeps_groups_together_and_repeats_itself(unit):
    groups = np.arange(200) % 4
    X = unit * (np.random.default_rng(0).normal(size=(200, 6)) + 10 * np.eye(6)[groups])
    rows, xy = tsne(X, most=60)
    assert len(set(rows)) == len(xy) == 60
    nearest = KDTree(xy).query(xy, k=2)[1][:, 1]
    np.testing.assert_array_equal(groups[rows][nearest], groups[rows])
    np.testing.assert_array_equal(tsne(X, most=60)[1], xy)


@pytest.mark.parametrize(
    "X", [[[1.0]], [[1, 2], [3, 4]], np.ones((9, 3)), np.arange(5)[:, None], np.eye(2)[[0, 1] * 4]]
)
def test_tiny_and_flat_data_have_every_view(X):
    X = np.array(X, float)
    for xy in (tsne(X)[1], principal_components(X).view(X).xy):
        assert xy.shape == (len(X), 2)
        assert np.isfinite(xy).all()


def test_distances_that_fit_no_space_still_get_real_coordinates():
    impossible = np.array([[0, 1, 5], [1, 0, 1], [5, 1, 0.0]])
    near, far, other = pdist(classical_scaling(impossible))
    assert (near, far, other) == pytest.approx((2.5, 5, 2.5))
