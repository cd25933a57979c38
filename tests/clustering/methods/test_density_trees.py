"""HDBSCAN, the sweep over eps, and the replay of DBSCAN's queue."""

import os
import subprocess
import sys
from collections import deque
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN

import clustering
from clustering.methods.dbscan_replay import Replay, chain_to_seed
from tests.known import built_in, case, random_points, same_partition


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_hdbscan_equals_scikit_learn_on_sorted_rows(seed, monkeypatch):
    # scikit-learn leaves the order of equal edges to the processor.
    monkeypatch.setattr(np, "argsort", partial(np.argsort, kind="stable"))
    X = random_points(seed)
    X = X[np.argsort(X[:, 0])]
    ours, theirs = clustering.hdbscan(X, 8), HDBSCAN(8, copy=True).fit(X)
    assert same_partition(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.strengths, theirs.probabilities_, atol=1e-9)
    chosen = {branch.label: branch.sizes.sum() for branch in ours.tree if branch.label >= 0}
    assert chosen == dict(enumerate(np.bincount(ours.labels[ours.labels >= 0])))


@pytest.mark.parametrize("seed", range(1, 12, 2))
def test_hdbscan_ignores_row_order_and_units(seed):
    X = random_points(seed)
    labels = clustering.hdbscan(X, 8).labels
    assert same_partition(clustering.hdbscan(X[::-1], 8).labels[::-1], labels)
    assert same_partition(clustering.hdbscan(X * 2.54 + 1e6, 8).labels, labels)


def test_repeated_rows_do_not_shatter_clusters():
    X, truth = case("hdbscan_duplicates")
    fit = clustering.hdbscan(X)
    assert same_partition(fit.labels, truth)
    assert np.isfinite(fit.strengths).all()
    assert all((branch.exits > 0).all() for branch in fit.tree)


def test_a_tied_point_goes_the_same_way_in_any_row_order():
    X = case("hdbscan_row_order")[0]
    forwards, backwards = (clustering.hdbscan(rows, 3, min_samples=2) for rows in (X, X[::-1]))
    assert forwards.labels.max() == 1
    assert same_partition(forwards.labels, backwards.labels[::-1])


def test_one_cluster_is_an_answer_only_when_allowed():
    X = case("hdbscan_one_blob")[0]
    labels = clustering.hdbscan(X, 5, allow_single_cluster=True).labels
    assert (labels.max(), labels[-1]) == (0, -1)
    assert clustering.hdbscan(X, 5).labels.max() != 0


@pytest.mark.parametrize("X", [np.ones((1, 2)), np.ones((40, 2)), np.arange(15.0)])
def test_hdbscan_finds_nothing_in_degenerate_data(X):
    assert (clustering.hdbscan(X).labels == -1).all()


@pytest.mark.parametrize("seed", range(8))
def test_the_sweep_agrees_with_dbscan_at_every_eps(seed):
    X, min_samples = random_points(seed), 1 + seed
    sweep = clustering.sweep_eps(X, min_samples)
    values = np.quantile(sweep.joins[sweep.joins > 0], np.linspace(0, 1, 15), method="nearest")
    fits = [clustering.dbscan(X, eps, min_samples).labels for eps in values]
    assert sweep.n_clusters(values).tolist() == [labels.max() + 1 for labels in fits]
    assert sweep.noise_share(values) == pytest.approx([(labels < 0).mean() for labels in fits])


def test_the_replay_is_a_textbook_queue_and_ends_at_the_fit():
    X = built_in("blobs")
    fit = clustering.dbscan(X, 0.5, 10)
    replay, near = Replay(fit), cdist(X, X) <= 0.5
    labels, noise, queue, cluster = np.full(len(X), -1), np.zeros(len(X), bool), deque(), -1
    for moment, row in enumerate(fit.order):
        if not queue:
            free = np.flatnonzero(labels < 0)
            seed = free[near[free].sum(axis=1) >= 10][0]
            noise[free[free < seed]] = True
            labels[seed] = cluster = cluster + 1
            queue.append(seed)
        queue.remove(row)
        if near[row].sum() >= 10:
            queue.extend(np.flatnonzero(near[row] & (labels < 0)))
            labels[list(queue)] = cluster
        state = replay.at(moment)
        np.testing.assert_array_equal(state.labels, labels)
        assert set(np.flatnonzero(state.queued)) == set(queue)
        np.testing.assert_array_equal(state.unvisited, (labels < 0) & ~noise)
    np.testing.assert_array_equal(labels, fit.labels)
    np.testing.assert_array_equal(replay.was_noise, noise & (labels >= 0))
    assert replay.was_noise.any()

    chain = chain_to_seed(fit, int(fit.order[-1]))
    assert near[chain[:-1], chain[1:]].all()
    assert fit.core[chain[1:]].all()


def test_hdbscan_does_not_depend_on_the_processor():
    """NumPy picks its default sort by the processor's vector instructions."""
    code = (
        "import clustering;"
        "print(clustering.hdbscan(clustering.load_dataset('four-blobs'), 10).labels.tolist())"
    )
    optional = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    plain = os.environ | {"NPY_DISABLE_CPU_FEATURES": optional}
    output = subprocess.check_output([sys.executable, "-c", code], env=plain, text=True)
    assert output.strip() == str(clustering.hdbscan(built_in("four-blobs"), 10).labels.tolist())
