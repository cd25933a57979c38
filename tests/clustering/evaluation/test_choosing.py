import numpy as np
import pytest
from sklearn.datasets import make_blobs

from benchmarks.verdict_rates import FAMILIES
from clustering import choose_k, gap_statistic, load_dataset, prepare, sweep_k
from clustering.evaluation.criteria import measure
from clustering.evaluation.finding.found import Found
from clustering.evaluation.verdict import give_verdict
from tests.known import ANSWERS, case, same_partition


def data(slug):
    scaling = "standard" if slug in ("wine", "penguins", "faithful") else "none"
    return prepare(load_dataset(slug), scaling=scaling).values


def quick_verdict(points, k_max=10):
    sweep = sweep_k(points, k_max)
    return give_verdict(sweep, measure(sweep, "silhouette"))


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "mixture"])
def test_four_blobs_are_four_and_two_is_defensible(method):
    result = choose_k(data("four-blobs"), 6, method=method)
    assert (result.best_k, result.verdict.runner_up) == (4, 2)
    assert "3 of the 4 lie close together" in result.verdict.text
    picks = {key: curve.pick for key, curve in result.curves.items()}
    del picks["aic"], picks["inertia"]
    assert picks == dict.fromkeys(["silhouette", "davies_bouldin"], 2) | dict.fromkeys(
        ["calinski_harabasz", "gap", "stability", "bic"], 4
    )
    assert all(curve.seconds > 0 and len(curve.values) == 6 for curve in result.curves.values())


def test_inertia_matches_the_answer_key():
    values = measure(sweep_k(data("gauss90"), 10), "inertia").curves["inertia"].values
    assert values == pytest.approx(ANSWERS["gauss90"]["best_inertia_k_1_to_10"], rel=0.02)


@pytest.mark.parametrize("k_max", [10, 15, 30])
def test_the_elbow_does_not_move_with_k_max(k_max):
    assert measure(sweep_k(case("gap_grid9")[0], k_max), "inertia").curves["inertia"].pick == 9


@pytest.mark.parametrize(
    ("slug", "allowed"),
    {
        "blobs": [4],
        "gauss90": [3],
        "unequal-size": [3],
        "unequal-variance": [3],
        "iris": [2, 3],
        "wine": [3],
        "penguins": [2, 3],
        "faithful": [2],
        "uniform": [1],
    }.items(),
)
def test_known_data(slug, allowed):
    verdict = quick_verdict(data(slug))
    assert verdict.best_k in allowed
    assert not verdict.non_round
    assert verdict.text.startswith("No evidence of clusters") == (allowed == [1])


@pytest.mark.parametrize(
    ("slug", "k"), [("moons", 2), ("circles", 2), ("spirals", 2), ("anisotropic", 3)]
)
def test_odd_shapes_point_to_dbscan(slug, k):
    verdict = quick_verdict(data(slug))
    assert (verdict.best_k, verdict.non_round) == (k, True)
    assert "assume round clusters" in verdict.text
    assert "DBSCAN" in verdict.text


def test_stripes_of_a_whole_number_column_are_not_a_shape():
    raw = prepare(load_dataset("faithful"), scaling="none").values
    assert (quick_verdict(raw).best_k, quick_verdict(raw).non_round) == (2, False)


@pytest.mark.parametrize(
    ("slug", "best", "runner_up"), [("anisotropic", 3, None), ("mixture-1d", 3, None)]
)
def test_mixtures_agree_with_bic(slug, best, runner_up):
    sweep = sweep_k(data(slug), 4, method="mixture")
    criteria = measure(sweep, "gap") | measure(sweep, "information")
    verdict = give_verdict(sweep, criteria)
    assert criteria.curves["bic"].pick == 3
    assert (verdict.best_k, verdict.runner_up, verdict.non_round) == (best, runner_up, False)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_benchmark_counts_what_the_verdict_says(family):
    points, _ = FAMILIES[family](np.random.default_rng(0))
    counted = Found.of(points).free.n_groups
    assert quick_verdict(points).best_k == gap_statistic(points, 10).best_k == counted


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "mixture"])
@pytest.mark.parametrize(
    ("points", "k_max", "best"),
    [
        ([[1, 2]], 1, 1),
        (np.ones((20, 2)), 1, 1),
        ([[1, 2], [3, 4], [9, 9]], 2, 1),
        (np.repeat([[0, 0], [3, 7], [9, 1]], 40, axis=0), 3, 3),
    ],
)
def test_sweeps_stop_where_the_rows_do(points, k_max, best, method):
    result = choose_k(points, 10, method=method)
    assert (len(result.labels), result.best_k) == (k_max, best)
    assert f"stops at k = {k_max}" in result.sweep.notes[0]
    assert "two clusters" in result.curves["silhouette"].notes[0]


def test_one_feature():
    points, truth = make_blobs(200, centers=[[0], [10], [20]], random_state=0)
    result = choose_k(points[:, 0], 6)
    assert result.best_k == 3
    assert same_partition(result.labels[2], truth)


def test_an_outlier_is_called_one():
    points = np.vstack([np.random.default_rng(0).standard_normal((200, 2)), [50, 50]])
    verdict = quick_verdict(points)
    assert verdict.best_k == 1
    assert "outlier" in verdict.text


def test_a_pick_at_the_end_of_the_sweep_asks_for_more():
    assert "raise k_max" in quick_verdict(data("four-blobs"), 2).text


def test_a_mixture_is_not_said_to_fit_moons():
    verdict = choose_k(data("moons"), 2, method="mixture").verdict
    assert (verdict.best_k, verdict.non_round) == (2, True)
    assert "fits them" not in verdict.text


def test_curves_that_disagree_are_explained():
    assert "pick 2 join groups" in choose_k(data("four-blobs"), 5).disagreement
    assert "one cloud has a best split too" in choose_k(data("uniform"), 5).disagreement


def test_a_sampled_sweep_has_the_verdict_of_the_whole_table():
    points = make_blobs(5200, centers=3, cluster_std=2, random_state=3)[0]
    sweep = sweep_k(points, 2, method="kmedoids")
    assert len(sweep.rows) < len(points)
    assert np.array_equal(sweep.found.predict(points), Found.of(points).predict(points))


def test_mixes_of_categories_are_no_clusters_under_gower():
    assert choose_k(load_dataset("customers"), 5, method="kmedoids", metric="gower").best_k == 3


def test_bic_of_a_wide_table_is_that_of_its_real_axes():
    narrow = data("gauss90")
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(300, 2))).Q
    own, wide = (measure(sweep_k(X, 3), "information") for X in (narrow, narrow @ turn.T))
    assert wide.curves["bic"].values == pytest.approx(own.curves["bic"].values, rel=1e-3)
    assert "first 2 principal components" in wide.curves["bic"].notes[0]


def test_bic_does_not_overrule_a_count_at_which_it_is_not_defined():
    points, _ = make_blobs([60, 60, 12], 20, random_state=0)
    result = choose_k(points, 4, method="mixture")
    assert np.isnan(result.curves["bic"].values[2])
    assert result.best_k == 3


def test_mingled_clusters_are_never_called_distinct():
    assert quick_verdict(data("digits"), 20).evidence == "overlapping"


def test_the_states_fall_in_two():
    result = choose_k(data("votes"), 10)
    assert result.best_k == 2
    assert result.curves["bic"].pick is None
