from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import power_divergence
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score

from benchmarks.finding import CLOUDS
from clustering import InputError, find_clusters, fit, load_dataset, read_table
from clustering.evaluation.finding.found import Found
from clustering.kernels.valleys import line_between, surprise

CASES = Path(__file__).parents[2] / "cases" / "real-tables"
BLOBS, BLOB_CLASSES = make_blobs(300, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)


def test_surprise_is_the_g_test():
    g = power_divergence([30, 5], [35 * 2 / 5, 35 * 3 / 5], lambda_="log-likelihood").statistic
    assert surprise(30.0, 2.0, 5.0, 3.0) == pytest.approx(np.sqrt(g))
    assert surprise(5.0, 3.0, 30.0, 2.0) == 0


def test_many_features_cannot_make_arbitrary_groups_look_apart():
    points, second = np.random.default_rng(0).normal(size=(60, 20)), np.arange(60) >= 30
    _, positions, fair = line_between(points, second)
    assert positions[second].mean() - positions[~second].mean() == pytest.approx(1)
    assert fair[second].mean() - fair[~second].mean() < 0.4


def test_the_quick_silhouette_is_scikit_learns():
    search = Found.of(BLOBS).search
    labels = search.segments.by_count[4]
    expected = silhouette_score(search.sample.points, labels)
    assert search.segments.silhouette(labels) == pytest.approx(expected)


def two_thin_lines():
    along, line = np.random.default_rng(0).random(300), np.arange(300) % 2
    return np.column_stack([along, along + 0.3 * line]), line


@pytest.mark.parametrize(
    ("points", "truth"),
    [
        (BLOBS, BLOB_CLASSES),
        make_moons(400, noise=0.07, random_state=1),
        make_circles(500, noise=0.05, factor=0.5, random_state=1),
        make_blobs([500, 40, 12], centers=[[0, 0], [12, 0], [0, 12]], random_state=1),
        make_blobs(400, 100, centers=6, random_state=1),
        two_thin_lines(),
    ],
    ids=["blobs", "moons", "circles", "unequal", "wide", "lines"],
)
def test_groups_of_any_shape_are_distinct(points, truth):
    found = find_clusters(points)
    assert found.evidence == "distinct"
    assert adjusted_rand_score(truth, found.labels) > 0.98


def test_groups_that_blend_are_overlapping():
    points, truth = make_blobs(1500, centers=[[0, 0], [2.5, 2.5]], random_state=0)
    found = find_clusters(points)
    assert (found.n_clusters, found.evidence) == (2, "overlapping")
    assert adjusted_rand_score(truth, found.labels) > 0.8
    assert 0.2 < found.borders[0].floor < 0.7


@pytest.mark.parametrize("family", CLOUDS)
def test_one_cloud_has_no_natural_groups(family):
    grades = [find_clusters(CLOUDS[family](np.random.default_rng(s))).evidence for s in range(3)]
    assert grades.count("none") >= 2


def test_one_cloud_is_still_cut_into_segments_with_their_stability():
    found = find_clusters(np.random.default_rng(0).normal(size=(400, 2)) @ [[1, 1], [0, 0.3]])
    assert found.n_clusters == 2
    assert "no natural groups, but these 2 segments come back in 100% of resamples" in found.text


@pytest.mark.parametrize("rows_each", [6, 40])
def test_fifty_clusters_need_no_k_max(rows_each):
    centers = 10 * np.column_stack(divmod(np.arange(50), 7))
    points, truth = make_blobs(50 * rows_each, centers=centers, random_state=0)
    found = find_clusters(points)
    assert found.n_clusters == 50
    assert adjusted_rand_score(truth, found.labels) > 0.99


@pytest.mark.parametrize(
    ("points", "truth"), [(BLOBS, BLOB_CLASSES), make_moons(500, noise=0.06, random_state=0)]
)
def test_a_dozen_columns_of_noise_are_left_out(points, truth):
    noise = np.random.default_rng(0).normal(size=(len(points), 12))
    found = find_clusters(np.column_stack([points, noise]))
    assert adjusted_rand_score(truth, found.labels) > 0.98
    assert len(found.features) == 2
    assert "12 features look like noise" in found.text


@pytest.mark.parametrize("n_rows", [400, 5500])
def test_neither_row_order_nor_units_change_a_label(n_rows):
    points = make_blobs(n_rows, 3, centers=4, cluster_std=2.5, random_state=2)[0] * [1, 30, 900]
    order = np.random.default_rng(0).permutation(n_rows)
    labels = find_clusters(points).labels
    assert np.array_equal(find_clusters(points[order] * [1000, 1, 0.01] + 7).labels, labels[order])


@pytest.mark.parametrize(
    ("name", "k"),
    {
        "end_labelled_scale": 3,
        "survey_codes_77_88_99": 3,
        "one_typo": 3,
        "long_tails": 3,
        "zero_one_flags": 3,
        "coded_categories": 3,
        "codes_as_numbers": 3,
        "lat_lon_corridor": 4,
        "filled_gaps": 2,
        "hour_wraps": 2,
        "likert_words": 3,
        "true_false": 3,
        "bars_and_blob": 3,
        "two_groups_one_axis": 2,
        "coin_flips": 1,
    }.items(),
)
def test_real_tables(name, k):
    found = find_clusters(read_table((CASES / f"{name}.csv").read_bytes(), f"{name}.csv"))
    assert (1 if found.evidence == "none" else found.n_clusters) == k


def test_every_row_is_labelled_and_a_wild_one_is_flagged():
    table = pd.DataFrame(BLOBS, columns=["x", "y"])
    table.loc[3, "x"], table.loc[7, "y"] = np.nan, 5000
    found = find_clusters(table)
    assert (len(found.labels), set(found.labels)) == (300, {0, 1, 2})
    assert found.outliers[7]
    assert found.outliers.sum() <= 3


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_a_fixed_k_keeps_to_the_gaps(k):
    found = find_clusters(BLOBS, k=k)
    assert found.n_clusters == len(set(found.labels)) == k
    assert len(set(zip(found.labels, BLOB_CLASSES, strict=True))) == max(k, 3)
    assert ("as you asked" in found.text) == (k != 3)


def test_alternatives_are_coarser_and_finer_and_name_a_method():
    found = find_clusters(BLOBS)
    counts = [other.n_clusters for other in found.alternatives]
    assert min(counts) < 3 < max(counts)
    assert (found.stability > 0.95).all()
    same = fit(BLOBS, found.ordinary.method, **found.ordinary.settings)
    assert adjusted_rand_score(same.labels, found.labels) == 1


def test_the_model_predicts_its_own_labels_and_new_rows():
    found = find_clusters(load_dataset("moons"))
    assert np.array_equal(found.model.predict(load_dataset("moons")), found.labels)
    fresh = load_dataset("moons", seed=5)
    assert adjusted_rand_score(found.model.predict(fresh), find_clusters(fresh).labels) > 0.98


@pytest.mark.parametrize("points", [[[1, 2]], np.ones((20, 2)), [1, 2], [[1, 2], [3, 4], [9, 9]]])
def test_tiny_and_constant_tables_have_no_groups(points):
    found = find_clusters(points)
    assert (found.evidence, len(found.labels)) == ("none", len(points))
    assert "easy to miss" in found.text


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 301}, {"k": 250}, {"k": 2.5}, {"seed": -1}])
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        find_clusters(BLOBS, **options)
