"""What must hold for every method, under each metric that it declares."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clustering
from clustering.methods.registry import METHODS
from clustering.model import Fitted, Model
from clustering.prepared_data import as_data
from clustering.run import settle
from tests.metrics import EVERY_PAIR, grouped_table, plain_settings


@pytest.mark.parametrize(("method", "metric"), EVERY_PAIR)
def test_every_method_under_each_of_its_metrics(method, metric):
    table, truth, new, new_truth = grouped_table(metric)
    settings = {"metric": metric, **plain_settings(method, table, metric)}
    model = clustering.fit(table, method, **settings)
    assert model.run.metric == metric
    assert model.notes == ()
    assert model.n_clusters == 3
    clustered = model.labels >= 0
    assert clustered.mean() > 0.7
    assert adjusted_rand_score(truth[clustered], model.labels[clustered]) > 0.95
    assert model.run.cost(model.data) > 0

    matrix = model.space.matrix()[np.ix_(clustered, clustered)]
    expected = silhouette_score(matrix, model.labels[clustered], metric="precomputed")
    assert model.scores["silhouette"].value == pytest.approx(expected)
    if model.sureness is not None:
        assert ((model.sureness >= 0) & (model.sureness <= 1))[clustered].all()

    np.testing.assert_array_equal(clustering.fit(table, method, **settings).labels, model.labels)
    np.testing.assert_array_equal(model.predict(table), model.labels)
    own_cluster = np.array([np.median(model.labels[truth == group]) for group in range(3)])
    predicted = model.predict(new)
    assert (predicted >= 0).mean() > 0.7
    assert (predicted == own_cluster[new_truth])[predicted >= 0].mean() > 0.95


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [[[1, 2]], [[1, 2]] * 30, [[0, 1], [2, 9]]])
def test_degenerate_tables_get_a_label_for_each_row(method, rows):
    assert len(clustering.fit(rows, method, metric="manhattan").labels) == len(rows)


def test_rows_past_the_limit_join_their_nearest_by_the_methods_metric():
    random = np.random.default_rng(0)
    shapes, truth = random.normal(size=(3, 8)), np.arange(900) % 3
    # Level and size differ far more than shape, so the nearest row in a straight line misleads.
    X = (shapes[truth] + random.normal(0, 0.1, (900, 8))) * random.uniform(0.1, 3, (900, 1))
    X += random.normal(0, 300, (900, 1))
    model = clustering.fit(X, "affinity", metric="correlation", exemplar_cost=2)
    assert len(model.fitted.sample) == 500
    assert adjusted_rand_score(truth, model.labels) == 1


def test_labels_go_with_the_tables_rows():
    penguins = clustering.load_dataset("penguins")
    model = clustering.fit(penguins, "kmeans", k=3)
    empty = penguins.frame[penguins.features].isna().all(axis=1).to_numpy()
    np.testing.assert_array_equal(model.labels == -1, empty)
    assert round(model.scores["silhouette"].value, 2) == 0.45
    assert round(clustering.silhouette(penguins, model.labels).mean, 2) == 0.45


def test_dbscan_calls_a_far_new_row_noise():
    model = clustering.fit([0, 1, 2, 10, 11, 12], "dbscan", eps=1, min_samples=2)
    assert model.predict([3, 3.1, 9]).tolist() == [model.labels[0], -1, model.labels[3]]


@pytest.mark.parametrize(
    ("method", "chosen", "used", "note"),
    [
        ("hierarchical", {}, "chebyshev", None),
        ("hierarchical", {"metric": "cosine"}, "cosine", None),
        ("hierarchical", {"linkage": "ward"}, "euclidean", "Ward linkage cannot use Chebyshev"),
        ("kmeans", {"metric": "manhattan"}, "manhattan", None),
        ("kmeans", {}, "euclidean", "k-means cannot use Chebyshev"),
        ("mixture", {}, "euclidean", "Gaussian mixture cannot use Chebyshev"),
    ],
)
def test_clashing_settings_are_settled_and_explained(method, chosen, used, note):
    data = as_data(clustering.load_dataset("iris")).under("chebyshev", None)
    run = settle(data, method, chosen)
    assert run.metric == used
    assert chosen.items() <= run.settings.items()
    assert [text[: len(note)] for text in Model.of(data, run).notes] == ([note] if note else [])


def test_a_tree_is_fitted_once_for_all_its_cuts():
    data = as_data(clustering.load_dataset("iris"))
    run = settle(data, "hierarchical", {"n_clusters": 3})
    assert run.uncut() == run.but(n_clusters=5).uncut() != run.but(linkage="single").uncut()
    assert Fitted.of(data.space(), run.uncut()).result.n_rows == 150


@pytest.mark.parametrize(
    ("method", "settings", "cause"),
    [
        ("means", {}, "method must be one of"),
        ("kmeans", {"n_clusters": 2}, "setting of k-means must be one of k, "),
        ("kmeans", {"k": "two"}, "whole number"),
        ("kmeans", {"start": "good"}, "start must"),
        ("dbscan", {"metric": "near"}, "metric must be one of"),
        ("dbscan", {"metric": "cosine", "distance": "manhattan"}, "one setting"),
        ("dbscan", {"metric": "precomputed"}, "must be square"),
        ("hierarchical", {"linkage": "median"}, "linkage must"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(method, settings, cause):
    with pytest.raises(clustering.InputError, match=cause):
        clustering.fit(pd.DataFrame({"a": [1, 2, 9.5], "b": [3, 4, 1.5]}), method, **settings)


def test_a_row_of_gaps_does_not_draw_fitted_rows_out_of_their_clusters():
    answers = pd.DataFrame([["y", None, None]] + [["y", "y", "y"], ["y", "n", "n"]] * 4)
    answers = pd.concat([answers, pd.DataFrame([["n", "n", "n"]])], ignore_index=True)
    model = clustering.fit(
        answers.add_prefix("q"), "hierarchical", n_clusters=3, metric="gower", missing="impute"
    )
    assert model.labels[1] != model.labels[2]
    np.testing.assert_array_equal(model.predict(answers.add_prefix("q")), model.labels)
