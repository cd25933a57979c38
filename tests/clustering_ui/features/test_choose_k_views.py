import numpy as np
import pandas as pd
import pytest

from clustering import choose_k
from clustering.data.dataset import Dataset
from clustering.evaluation.criteria import STAGES
from clustering.prepared_data import Data
from clustering_ui.features.choose_k import analysis as views
from clustering_ui.methods.views import run_scatter
from clustering_ui.settings.settings import Settings
from tests.figure_checks import plotted, rows_by_name, traces
from tests.known import ANSWERS

PLAN = views.Plan()
BEST_KNOWN = ANSWERS["four-blobs"]["best_known_by_k"]


def data_of(slug, **values):
    return Settings({"data": slug, **values}).data


@pytest.mark.parametrize(
    ("stage", "answer", "pick"),
    [
        ("inertia", "inertia", 4),
        ("silhouette", "silhouette", 2),
        ("calinski_harabasz", "CH", 4),
        ("davies_bouldin", "DB", 2),
    ],
)
def test_curves_plot_the_answer_key_and_ring_their_pick(stage, answer, pick):
    curve, figure = views.curve_views(data_of("four-blobs"), PLAN, stage)[stage]
    drawn = traces(figure)
    expected = [BEST_KNOWN[k][answer] for k in "234"]
    assert drawn[curve.name]["y"][1:4] == pytest.approx(expected, rel=1e-3)
    assert drawn["Pick"]["x"] == [pick]
    assert f"k = {pick} (" in figure.caption


def test_an_undefined_score_is_marked_with_its_reason():
    _, figure = views.curve_views(data_of("four-blobs"), PLAN, "silhouette")["silhouette"]
    cross = traces(figure)["Not defined"]
    assert cross["x"] == [1]
    assert "at least two clusters" in cross["hovertemplate"]


@pytest.mark.parametrize("slug", ["four-blobs", "uniform", "moons"])
def test_the_verdict_is_the_librarys(slug):
    data = data_of(slug)
    assert views.verdict_of(data) == choose_k(data.values, 10).verdict.text


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "mixture"])
def test_a_chosen_k_looks_as_it_does_on_the_playground(method):
    settings = Settings({"data": "blobs"})
    ours = views.clustering_view(settings.data, views.Plan(method, 5), 4)
    assert rows_by_name(ours) == rows_by_name(
        run_scatter(settings.data, settings.run(method), False)
    )


def test_silhouette_bands_have_their_scatters_colours_and_the_known_mean():
    bands, points = views.silhouette_pair(data_of("four-blobs"), PLAN, 3)
    drawn = plotted(bands)
    assert drawn["layout"]["shapes"][0]["x0"] == pytest.approx(BEST_KNOWN["3"]["silhouette"])
    for band in drawn["data"]:
        cluster = traces(points)[band["name"].split(":")[0]]
        assert band["line"]["color"] == cluster["marker"]["color"]
        assert band["y"][-1] - band["y"][0] == pytest.approx(len(cluster["x"]))


def test_the_gap_is_explained_as_in_the_lab():
    data, known = data_of("gauss90"), ANSWERS["gauss90"]["gap_B1000"]
    _, reference, w, gap = map(traces, views.gap_views(data, PLAN, "box", 20))
    assert gap["Gap"]["y"] == pytest.approx(known["gap"], abs=0.06)
    assert gap["Gap"]["error_y"]["array"] == pytest.approx(known["SE.sim"], abs=0.035)
    assert gap["Gap"]["y"] == pytest.approx(np.subtract(w["References"]["y"], w["Data"]["y"]))
    assert (gap["Maximum"]["x"], gap["Tibshirani"]["x"]) == ([3], [1])
    xy = np.column_stack([reference["Reference point"][axis] for axis in "xy"])
    assert xy.shape == (90, 2)
    assert ((xy >= data.values.min(axis=0)) & (xy <= data.values.max(axis=0))).all()


def test_a_turned_reference_follows_the_data_and_shares_its_frame():
    own, turned, *_ = views.gap_views(data_of("anisotropic"), views.Plan(k_max=3), "pca", 5)
    points = traces(turned)["Reference point"]
    assert np.corrcoef(points["x"], points["y"])[0, 1] < -0.5
    low, high = plotted(own)["layout"]["xaxis"]["range"]
    assert [low, high] == plotted(turned)["layout"]["xaxis"]["range"]
    assert low < min(points["x"]) < max(points["x"]) < high


def test_the_unstable_bars_are_the_halves_of_a_split_blob():
    data = data_of("blobs")
    bars = traces(views.stability_view(data, PLAN, 5))["Mean"]
    clusters = rows_by_name(views.clustering_view(data, PLAN, 5))
    by_size = sorted(bars["x"], key=lambda number: len(clusters[f"Cluster {number}"]))
    assert set(np.array(bars["x"])[np.argsort(bars["y"])[:2]]) == set(by_size[:2])


def test_a_sampled_sweep_says_so_and_names_the_rows_that_it_draws():
    data, plan = data_of("blobs", n=6000), views.Plan("hierarchical", 5)
    assert "a sample of 5,000 of the 6,000 rows" in views.judgement(data, plan).basis
    cluster = traces(views.clustering_view(data, plan, 4))["Cluster 1"]
    assert cluster["x"] == data.values[np.array(cluster["text"]) - 1, 0].tolist()


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "mixture"])
@pytest.mark.parametrize(
    ("rows", "k_max"),
    [([[0, 1], [2, 3]], 1), ([[0], [1], [9]], 2), ([[0, 0], [1, 5], [7, 2]] * 9, 3)],
    ids=["two rows", "one feature", "repeats"],
)
def test_every_view_of_tiny_data_can_be_drawn(rows, k_max, method):
    frame = pd.DataFrame(rows, dtype=float).add_prefix("x")
    data, plan = Data.of(str(rows), "", Dataset.of(frame), "none", {}), views.Plan(method)
    assert views.swept(data, plan).k_max == k_max
    figures = [
        *(view for stage in STAGES for _, view in views.curve_views(data, plan, stage).values()),
        *views.gap_views(data, plan, "pca", 5),
        *views.silhouette_pair(data, plan, k_max)[:1],
        views.clustering_view(data, plan, k_max),
        views.stability_view(data, plan, k_max),
    ]
    for figure in figures:
        assert plotted(figure)["data"] or "Not defined" in figure.caption


def test_centres_are_drawn_under_a_distance_whose_coordinates_are_not_the_features():
    settings = Settings({"data": "customers", "space": "gower", "sweep": "kmedoids", "k_max": 3})
    picture = views.clustering_view(settings.data, views.Plan.of(settings), 3)
    assert len(traces(picture)["Centre"]["x"]) == 3
