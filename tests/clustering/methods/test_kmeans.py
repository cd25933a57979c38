import numpy as np
import pytest
from sklearn.cluster import KMeans

import clustering
from tests.known import ANSWERS, built_in, case, random_points, same_partition


def naive_lloyd(X, centers, metric="euclidean"):
    if metric == "cosine":
        X, centers = (a / np.linalg.norm(a, axis=1, keepdims=True) for a in (X, centers))
    while True:
        costs = (np.abs(X[:, None] - centers) ** (1 if metric == "manhattan" else 2)).sum(axis=2)
        labels = costs.argmin(axis=1)
        yield centers, labels
        middle = np.median if metric == "manhattan" else np.mean
        centers = np.array([middle(X[labels == c], axis=0) for c in range(len(centers))])
        if metric == "cosine":
            centers /= np.linalg.norm(centers, axis=1, keepdims=True)


def test_a_case_worked_by_hand():
    fit = clustering.kmeans([0, 1, 10, 13], 2)
    assert sorted(fit.centers.ravel()) == [0.5, 11.5]
    assert fit.inertia == 5
    assert fit.predict([5.9, 6.1]).tolist() == fit.labels[[0, 3]].tolist()


@pytest.mark.parametrize("slug", ["blobs", "unequal-size", "unequal-variance", "anisotropic"])
def test_lab_sets_reach_the_best_known_fit(slug):
    best = ANSWERS[slug]["kmeans_best_known"]
    for seed in range(5):
        fit = clustering.kmeans(built_in(slug), best["k"], seed=seed)
        assert fit.inertia == pytest.approx(best["inertia"], rel=1e-3)


def test_other_best_known_inertias():
    known = [("digits", 10, ANSWERS["digits"]["best_known"]["inertia"], 10)]
    known += [("gauss20", int(k), w, 3) for k, w in ANSWERS["gauss20"]["best_inertia"].items()]
    by_k = enumerate(ANSWERS["gauss90"]["best_inertia_k_1_to_10"], 1)
    known += [("gauss90", k, w, 3) for k, w in by_k]
    by_k = ANSWERS["four-blobs"]["best_known_by_k"].items()
    known += [("four-blobs", int(k), best["inertia"], 4) for k, best in by_k]
    for slug, k, inertia, true_k in known:
        found = clustering.kmeans(built_in(slug), k).inertia
        assert found <= inertia * (1.001 if k <= true_k else 1.02), (slug, k)


def test_refining_finds_all_of_many_clusters_where_restarts_do_not():
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(64), 40)
    X = np.column_stack(np.divmod(truth, 8)) * 4.5 + random.normal(size=(len(truth), 2))
    best = clustering.kmeans(X, 64, init=[X[truth == c].mean(axis=0) for c in range(64)]).inertia
    assert max(clustering.kmeans(X, 64, seed=s).inertia for s in range(5)) < 1.001 * best
    assert clustering.kmeans(X, 64, init="random", refine=False).inertia > 1.02 * best


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_steps_match_a_naive_oracle_and_end_at_the_fit(seed, metric):
    X = random_points(seed)
    X = np.column_stack([X, X[::-1, 0]])
    history = clustering.kmeans_steps(X, 3, metric=metric, seed=seed, tol=0)
    inertias = []
    oracle = naive_lloyd(X, history.trail[0], metric)
    for update, (centers, labels) in zip(range(len(history.trail)), oracle, strict=False):
        step = history.step(update)
        np.testing.assert_allclose(step.centers, centers, atol=1e-9)
        np.testing.assert_array_equal(step.labels, labels)
        inertias += [history.inertia_before_assigning(update)] * (update > 0) + [step.inertia]
    assert (np.diff(inertias) <= 1e-9).all()
    fit = clustering.kmeans(X, 3, metric=metric, seed=seed, tol=0, n_init=1, refine=False)
    np.testing.assert_array_equal(fit.labels, step.labels)
    assert fit.inertia == pytest.approx(step.inertia)


@pytest.mark.parametrize("seed", range(0, 16, 2))
def test_one_run_equals_scikit_learn(seed):
    X = random_points(seed)
    ours, theirs = clustering.kmeans(X, 4, init=X[:4]), KMeans(4, init=X[:4], n_init=1).fit(X)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    assert (ours.inertia, ours.n_iter) == (pytest.approx(theirs.inertia_), theirs.n_iter_)


def test_digits_from_the_stored_rows():
    X, key = built_in("digits"), ANSWERS["digits"]
    history = clustering.kmeans_steps(X, 10, init=X[key["initial_rows_0based"]], max_iter=10)
    expected = [key["inertia_at_start"], *key["lowest_index_ties_inertia_iter_1_10"]]
    assert [history.step(i).inertia for i in range(11)] == pytest.approx(expected)


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_k_is_capped_at_the_distinct_rows(init):
    fit = clustering.kmeans(case("k_above_distinct")[0], 5, init=init)
    assert sorted(np.bincount(fit.labels)) == [3, 4, 5]
    assert (len(fit.centers), fit.inertia) == (3, 0)
    assert "distinct" in fit.notes[0]


def test_an_empty_cluster_moves_to_the_worst_served_point():
    fit = clustering.kmeans([0, 1, 10, 11, 30], 3, init=[0, 10, 1000])
    assert same_partition(fit.labels, [0, 0, 1, 1, 2])


@pytest.mark.parametrize("seed", range(8))
def test_the_default_fit_is_a_fixed_point(seed):
    X = random_points(seed)
    fit = clustering.kmeans(X, 5, seed=seed)
    np.testing.assert_array_equal(fit.predict(X), fit.labels)
    np.testing.assert_allclose(fit.centers, [X[fit.labels == c].mean(0) for c in range(5)], 0, 1e-9)
    assert fit.inertia == pytest.approx(((X - fit.centers[fit.labels]) ** 2).sum())
