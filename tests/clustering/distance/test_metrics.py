"""The metrics against R's `daisy` and `dist`, and each fast path against all pairs."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_samples
from sklearn.metrics.pairwise import haversine_distances

import clustering
from clustering.distance import space as space_module
from clustering.distance.edge import as_space
from clustering.distance.metrics import METRICS
from clustering.methods.dbscan_replay import chain_to_seed
from clustering.prepared_data import as_data
from tests.known import R_ANSWERS, R_TABLES, people, same_partition
from tests.metrics import grouped_table


def condensed(matrix):
    return squareform(matrix, checks=True)


def test_gower_is_daisys_for_a_frame_and_for_a_file():
    assert condensed(clustering.distances(people(), "gower")) == pytest.approx(R_ANSWERS["gower"])
    table = clustering.read_table((R_TABLES / "people.csv").read_bytes(), "people.csv")
    assert condensed(clustering.distances(table, "gower")) == pytest.approx(R_ANSWERS["gower"])


def test_gower_takes_the_columns_weights():
    weights = {"age": {"weight": 2}, "height": {"weight": 0.5}, "member": {"weight": 3}}
    data = as_data(people(), columns=weights)
    assert data.space("gower").pairwise() == pytest.approx(R_ANSWERS["weighted_gower"])


def test_under_gower_an_angle_wraps_and_rows_that_share_nothing_are_farthest():
    table = pd.DataFrame({"hour": [23, 1, 11, np.nan], "x": [np.nan, np.nan, np.nan, 2]})
    space = as_data(table, columns={"hour": {"kind": "angle"}, "x": {"role": "feature"}}).space(
        "gower"
    )
    assert space.matrix()[0] == pytest.approx([0, 2 / 12, 1, 1])


def test_jaccard_is_rs_binary_distance():
    found = clustering.distances(pd.read_csv(R_TABLES / "baskets.csv"), "jaccard")
    assert condensed(found) == pytest.approx(R_ANSWERS["jaccard"])


def test_haversine_is_in_kilometres_from_latitude_then_longitude():
    random = np.random.default_rng(0)
    places = np.column_stack([random.uniform(-90, 90, 40), random.uniform(-180, 180, 40)])
    expected = 6371.0088 * haversine_distances(np.radians(places))
    assert clustering.distances(places, "haversine") == pytest.approx(expected)
    named = pd.DataFrame({"longitude": places[:, 1], "latitude": places[:, 0]})
    assert clustering.distances(named, "haversine") == pytest.approx(expected)
    across = clustering.distances([[0, 179.5], [0, -179.5]], "haversine")
    assert across[0, 1] == pytest.approx(111.195, abs=1e-3)


@pytest.mark.parametrize(
    ("data", "metric", "cause"),
    [
        ([[120, 10], [0, 0]], "haversine", "order of the two columns"),
        ([[1, 2, 3]], "haversine", "need two columns"),
        ([[1, np.nan], [0, 0]], "haversine", "lack a latitude"),
        (pd.DataFrame({"a": [0, 1], "age": [30, 41]}), "jaccard", "“age” is not one"),
        ([[1, np.inf]], "gower", "infinite"),
        (pd.DataFrame(), "gower", "empty"),
        ([[1, 2]], "taxi", "metric must be one of"),
        (np.zeros((20_001, 1)), "euclidean", "at most 20,000 rows"),
    ],
)
def test_data_that_do_not_suit_a_metric_are_refused_with_the_cause(data, metric, cause):
    with pytest.raises(clustering.InputError, match=cause):
        clustering.distances(data, metric)


@pytest.mark.parametrize("metric", METRICS)
def test_every_way_of_measuring_gives_the_formulas_distances(metric, monkeypatch):
    monkeypatch.setattr(space_module, "BLOCK_PAIRS", 1000)
    table, truth, *_ = grouped_table(metric)
    space, formula = as_space(table, metric), METRICS[metric].formula
    if isinstance(formula, str):
        matrix = cdist(space.points, space.points, formula)
    else:
        matrix = formula(space.points, space.points, **space.constants)
    np.fill_diagonal(matrix, 0)
    close = {"rel": 1e-7, "abs": 1e-11}
    assert space.matrix() == pytest.approx(matrix, **close)
    assert space.pairwise() == pytest.approx(squareform(matrix, checks=False), **close)
    assert space.nearest(space.take([5, 6, 7]))[1] == pytest.approx(matrix[:, 5:8].min(1), **close)
    assert clustering.k_distances(space, 4) == pytest.approx(np.sort(matrix)[:, 3], **close)
    score = clustering.silhouette(table, truth, metric=metric)
    assert score.values == pytest.approx(silhouette_samples(matrix, truth, metric="precomputed"))
    assert np.corrcoef(pdist(space.coordinates()), space.pairwise())[0, 1] > 0.9

    sweep = clustering.sweep_eps(table, 4, metric=metric)
    for eps in np.quantile(np.sort(matrix)[:, 3], [0.2, 0.6, 0.9]):
        ours = clustering.dbscan(table, eps, 4, metric=metric)
        theirs = DBSCAN(eps * (1 + 1e-9), min_samples=4, metric="precomputed").fit_predict(matrix)
        np.testing.assert_array_equal(ours.labels, theirs)
        assert (sweep.n_clusters(eps), sweep.noise_share(eps)) == pytest.approx(
            (theirs.max() + 1, np.mean(theirs < 0))
        )
        chain = chain_to_seed(ours, int(ours.order[-1]))
        assert (matrix[chain[:-1], chain[1:]] <= eps * (1 + 1e-9)).all()


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("method", ["hierarchical", "kmedoids"])
def test_a_sweep_splits_by_its_metric(method, metric):
    table, truth, *_ = grouped_table(metric)
    sweep = clustering.sweep_k(table, 4, method=method, linkage="average", metric=metric)
    assert (sweep.space.metric.name, sweep.notes) == (metric, ())
    assert same_partition(sweep.labels[2], truth)
    assert clustering.cluster_stability(sweep, n_resamples=2)[2].jaccard.min() == 1


@pytest.mark.parametrize("metric", ["gower", "jaccard", "haversine"])
def test_choose_k_takes_a_table_and_its_metric(metric):
    choice = clustering.choose_k(grouped_table(metric)[0], 5, method="kmedoids", metric=metric)
    assert (choice.best_k, choice.curves["silhouette"].pick) == (3, 3)


def test_a_sweep_says_when_its_method_needs_coordinates():
    table, truth, *_ = grouped_table("gower")
    sweep = clustering.sweep_k(table, 3, metric="gower")
    assert "k-means cannot use Gower distance" in sweep.notes[0]
    assert same_partition(sweep.labels[2], truth)


@pytest.mark.parametrize("metric", ["haversine", "euclidean"])
def test_the_kinds_of_column_suggest_the_metric(metric):
    table = grouped_table(metric)[0]
    assert as_data(pd.DataFrame(table)).opening["space"] == metric
    assert as_data(pd.DataFrame(table), scaling="standard").metric == "euclidean"


def test_gower_is_suggested_where_most_columns_are_answers():
    assert as_data(people().drop(columns="height")).metric == "gower"
    measured = as_data(grouped_table("gower")[0])
    assert measured.metric == "euclidean"
    assert "gower" in measured.metrics
    assert {"jaccard", "haversine"}.isdisjoint(measured.metrics)


def test_rare_yeses_suggest_jaccard():
    baskets = pd.DataFrame(np.random.default_rng(0).random((80, 12)) < 0.12).add_prefix("item ")
    assert as_data(baskets).metric == "jaccard"
    assert as_data(baskets).opening["linkage"] == "average"
    assert as_data(~baskets).metric == "gower"


def test_places_are_drawn_whole_with_longitude_across_and_in_true_proportions():
    data = as_data(grouped_table("haversine")[0])
    view = data.view
    assert (view.kind, view.titles) == ("map", ("Longitude", "Latitude"))
    assert np.ptp(view.xy[:, 0]) < 30
    assert view.project(data.values) == pytest.approx(view.xy)
    drawn = pdist(view.xy * [1, view.aspect])
    assert np.ptp(drawn / data.space().pairwise()) < 0.15 * np.mean(drawn / data.space().pairwise())
