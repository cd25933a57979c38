import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

import clustering
from tests.known import case, random_points


@pytest.mark.parametrize("seed", range(12))
def test_equals_scikit_learn(seed):
    X = np.tile(random_points(seed), (1 + 7 * (seed > 9), 1))
    labels = np.random.default_rng(seed).integers([40, 5, 2][seed % 3], size=len(X))
    score = clustering.silhouette(X, labels)
    np.testing.assert_allclose(score.values, silhouette_samples(X, labels), atol=1e-6)
    assert score.mean == pytest.approx(score.values.mean())


def test_a_and_b_worked_by_hand():
    score = clustering.silhouette([0, 2, 10, 14], ["near", "near", "far", "far"])
    assert score.within.tolist() == [2, 2, 4, 4]
    assert score.nearest.tolist() == [12, 10, 9, 13]


def test_noise_is_left_out():
    X = case("silhouette_noise")[0]
    labels = clustering.dbscan(X, 1.5, 2).labels
    score = clustering.silhouette(X, labels)
    assert score.mean == pytest.approx(0.933208)
    np.testing.assert_array_equal(np.isnan(score.values), labels == -1)


def test_undefined_scores_give_a_reason_and_a_singleton_scores_zero():
    X = case("silhouette_undefined")[0]
    for labels in ([0, 0, 0, 0], [0, 1, 2, 3], [-1, -1, -1, -1]):
        score = clustering.silhouette(X, labels)
        assert score.mean is None
        assert score.reason
    assert clustering.silhouette(X, [0, 0, 0, 1]).mean == pytest.approx(0.569048)


def test_a_sample_never_loses_a_small_cluster():
    random = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [9000, 3000, 3])
    X = random.normal(size=(len(labels), 2)) + 6 * labels[:, None]
    sampled = clustering.silhouette(X, labels, sample_size=500)
    assert sampled.sampled
    assert np.isfinite(sampled.values[-3:]).all()
    assert sampled.mean == pytest.approx(clustering.silhouette(X, labels).mean, abs=0.02)


def test_work_shared_among_threads_gives_the_same_values(monkeypatch):
    X = random_points(0)
    labels = np.arange(len(X)) % 7
    monkeypatch.setattr("clustering.kernels.silhouette.THREAD_WORTHY", 0)
    values = clustering.silhouette(X, labels).values
    np.testing.assert_allclose(values, silhouette_samples(X, labels), atol=1e-6)
