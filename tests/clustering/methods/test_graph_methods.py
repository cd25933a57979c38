"""Spectral clustering and affinity propagation, as the table of methods runs them."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import AffinityPropagation

from clustering import InputError, load_dataset
from clustering.distance.space import Space
from clustering.methods.affinity import affinity_propagation
from clustering.methods.spectral import spectral
from clustering.model import Fitted
from clustering.run import Run
from tests.known import built_in, same_partition

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize(
    "label",
    [lambda X, k: spectral(X, k).labels, lambda X, _: affinity_propagation(X).labels],
    ids=["spectral", "affinity"],
)


@pytest.mark.parametrize("slug", ["moons", "circles", "spirals"])
def test_spectral_follows_curved_shapes(slug):
    truth = load_dataset(slug).frame["class"].cat.codes
    result = spectral(built_in(slug), 2)
    assert same_partition(result.labels, truth)
    assert result.notes == ()


def test_spectral_says_when_the_graph_has_more_pieces_than_clusters():
    X = np.random.default_rng(0).normal(size=(90, 2)) + 100 * (np.arange(90) % 3)[:, None]
    assert "3 pieces" in spectral(X, 2).notes[0]


def test_affinity_is_scikit_learns_with_the_preference_in_median_squared_distances():
    X = built_in("gauss90")
    preference = -10 * np.median(pdist(X, "sqeuclidean"))
    oracle = AffinityPropagation(preference=preference, damping=0.9, convergence_iter=40).fit(X)
    result = affinity_propagation(X)
    assert sorted(result.exemplars) == sorted(oracle.cluster_centers_indices_)
    assert same_partition(result.labels, oracle.labels_)


def test_oscillating_messages_are_an_error_with_a_remedy():
    with pytest.raises(InputError, match=r"did not converge.*damping"):
        affinity_propagation(built_in("blobs"), 40, damping=0.5)


@both
def test_units_and_offsets_change_nothing(label):
    X = built_in("gauss90")
    for moved in (X * 1e-30, X * 1e30, X + 1.7e9):
        assert same_partition(label(moved, 3), label(X, 3))


@both
def test_copies_of_a_row_stay_together(label):
    labels = label(np.tile(built_in("gauss90"), (12, 1)), 3).reshape(12, -1)
    assert (labels == labels[0]).all()


@both
@pytest.mark.parametrize(
    "X", [np.ones((1, 3)), np.ones((30, 2)), [0, 1], [0, 1, 9], np.eye(4), np.arange(30.0)]
)
def test_degenerate_data_get_a_cluster_for_each_row(label, X):
    labels = label(X, min(2, len(X)))
    assert labels.shape == (len(X),)
    assert labels.min() == 0


def test_past_the_row_limit_a_sample_is_fitted_and_every_row_labelled():
    frame = load_dataset("moons", n=4000).frame
    run = Run.of("spectral", {"k": 2, "n_neighbors": 10})
    fitted = Fitted.of(Space(frame[["x", "y"]].to_numpy().copy()), run)
    assert len(fitted.sample) == 3000
    assert same_partition(fitted.for_every_row(fitted.result.labels), frame["class"].cat.codes)
