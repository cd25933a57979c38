"""The Playground's figures and the four stories, on every built-in set and on awkward ones."""

import base64
import json

import numpy as np
import pandas as pd
import pytest

import clustering
from clustering.data.catalogue import CATALOGUE
from clustering.data.dataset import Dataset
from clustering.prepared_data import Data
from clustering_ui.features.dbscan import scales as density_scales
from clustering_ui.features.dbscan import steps as queue
from clustering_ui.features.hierarchical import merges
from clustering_ui.features.kmeans import experiments as kmeans_experiments
from clustering_ui.features.kmeans import steps as lloyd
from clustering_ui.features.mixture import best_fit as mixture_models
from clustering_ui.features.mixture import em
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import scatter
from clustering_ui.methods import views
from clustering_ui.methods.fits import agreement_with_truth, model_of
from clustering_ui.settings.settings import Settings
from tests.figure_checks import plotted, rows_by_name
from tests.known import ANSWERS, CASES

AWKWARD = {
    "two rows": [[0, 0], [1, 1]],
    "equal rows": [[3, 3]] * 12,
    "constant column": [[x, 5] for x in range(12)],
    "timestamps": [[1.7e9 + x] for x in (0, 1, 2, 3, 10, 11, 12, 13)],
    "tiny": np.random.default_rng(0).normal(size=(30, 2)) * 1e-40,
    "huge": np.random.default_rng(0).normal(size=(30, 3)) * 1e40,
    "wide": np.random.default_rng(0).normal(size=(5, 40)),
}


def data_of(frame, **roles):
    frame = pd.DataFrame(frame).rename(columns=str)
    return Data.of(frame.to_csv(), "Test", Dataset.of(frame, **roles), "none", {})


def settings_on(name, **values):
    if name in CATALOGUE:
        return Settings({"data": name, **values})
    data = data_of(AWKWARD[name])
    return type("OnOwnData", (Settings,), {"data": data})(values)


def setup_of(settings):
    slugs = ("k", "init", "centers", "metric", "n_init", "max_iter", "tol", "fit_seed")
    return lloyd.Setup(*(settings[slug] for slug in slugs))


def drawn_labels(figure, n_rows):
    labels = np.full(n_rows, -2)
    for name, rows in rows_by_name(figure).items():
        labels[list(rows)] = -1 if name == "Noise" else int(name.split()[1]) - 1
    return labels


def assert_shows(figure, labels):
    drawn = drawn_labels(figure, len(labels))
    shown = drawn != -2
    assert shown.sum() >= min(len(labels), 2000)
    np.testing.assert_array_equal(drawn[shown], np.where(labels < 0, -1, labels % 30)[shown])


@pytest.mark.parametrize("name", [*CATALOGUE, *AWKWARD])
def test_each_story_ends_at_its_fit_and_every_figure_is_valid(name):
    settings = settings_on(name)
    data, setup = settings.data, setup_of(settings)
    runs = {
        method: settings.run(method) for method in ("kmeans", "dbscan", "hierarchical", "mixture")
    }
    for run in runs.values():
        assert_shows(views.run_scatter(data, run, True), model_of(data, run).labels)

    single = clustering.kmeans(data.values, setup.k, init="random", n_init=1, refine=False)
    history = em.history_of(data, runs["mixture"])
    stories = [
        (lloyd.story(data, setup), lloyd.history_of(data, setup)[1][single.labels]),
        (queue.story(data, runs["dbscan"]), model_of(data, runs["dbscan"]).labels),
        (
            merges.story(data, runs["hierarchical"], True),
            model_of(data, runs["hierarchical"]).labels,
        ),
        (em.story(data, runs["mixture"], True), history.numbers[history.final.labels]),
    ]
    for story, labels in stories:
        assert_shows(story.frames[-1].figures[0], labels)
        assert len(story.frames) <= 65
        assert len(story.encoded) < 250_000

    others = [
        *(
            figure
            for story, _ in stories
            for figure in story.frames[len(story.frames) // 2].figures
        ),
        views.silhouette_view(data, runs["kmeans"]),
        views.dendrogram_view(data, runs["hierarchical"]),
        views.k_distance_view(data, runs["dbscan"]),
        density_scales.eps_curves(data, settings["min_samples"]),
        *density_scales.hdbscan_views(data, settings.run("hdbscan"), True),
        mixture_models.new_points_view(data, runs["mixture"], 50),
        kmeans_experiments.restart_grid(data, setup),
        *kmeans_experiments.prediction(data, setup, 200),
    ]
    for figure in others:
        assert json.loads(figure.encoded)["value"]["data"] or figure.caption
        if name == "blobs":
            plotted(figure)
    for module, settings in [
        (lloyd, setup),
        (queue, runs["dbscan"]),
        (merges, runs["hierarchical"]),
        (em, runs["mixture"]),
    ]:
        assert "nan" not in " ".join(module.why(data, settings, 1).sentences)


@pytest.mark.parametrize(
    "slug", [s for s in CATALOGUE if s not in ("uniform", "mixture-1d", "votes")]
)
def test_every_set_opens_on_an_eps_that_finds_clusters(slug):
    settings = settings_on(slug)
    result = model_of(settings.data, settings.run("dbscan"))
    assert 2 <= len(result.sizes) <= 2 * settings["k"] + 1
    assert (result.labels == -1).mean() < 0.4
    if slug in ("moons", "circles", "spirals"):
        assert views.run_scatter(settings.data, settings.run("dbscan"), True).caption.endswith(
            "ARI 1.00"
        )


@pytest.mark.parametrize("slug", ["blobs", "unequal-size", "moons", "circles", "spirals"])
@pytest.mark.parametrize("factor", [0.8, 0.95, 1.05, 1.25, 2])
def test_another_n_keeps_a_good_eps(slug, factor):
    settings = settings_on(slug, n=round(factor * CATALOGUE[slug].source.n))
    model = model_of(settings.data, settings.run("dbscan"))
    assert model.n_clusters == settings["k"]
    assert agreement_with_truth(settings.data, model.labels) > 0.9


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_k_means_plus_plus_is_shown_choosing_under_every_metric(metric):
    settings = settings_on("blobs", init="k-means++", metric=metric)
    frames = lloyd.story(settings.data, setup_of(settings)).frames
    assert [len(plotted(frame.figures[0])["data"][-1]["x"]) for frame in frames[:4]] == [1, 2, 3, 4]
    assert len(plotted(frames[-1].figures[0])["layout"]["shapes"]) == 2


def test_k_may_be_the_number_of_points():
    settings = settings_on("four-blobs", k=500)
    assert "J = 0" in lloyd.story(settings.data, setup_of(settings)).frames[-1].sentence


def test_more_starts_free_a_stuck_run():
    endings = []
    for n_init in (1, 5):
        settings = settings_on("blobs", fit_seed=4, n_init=n_init)
        endings.append(lloyd.story(settings.data, setup_of(settings)).frames[-1].sentence)
    assert "is stuck" in endings[0]
    assert "reaches the best fit" in endings[1]


def test_the_queue_story_shows_noise_turning_border():
    settings = settings_on("blobs")
    assert any(
        "turned border" in f.sentence
        for f in queue.story(settings.data, settings.run("dbscan")).frames
    )


def test_the_merge_table_of_gauss20():
    settings, key = settings_on("gauss20"), ANSWERS["gauss20"]
    table = merges.merge_table(settings.data, settings.run("hierarchical", n_clusters=1))
    assert table[["first", "second"]].to_numpy().tolist() == key["complete_linkage_merges"]
    assert table["height"].tolist() == pytest.approx(key["complete_linkage_heights"], abs=1e-6)


def test_equal_rows_each_get_their_own_tick_and_names_stay_text():
    frame = pd.read_csv(CASES / "dendrogram_duplicates.csv").replace("a", "<b>%{x}")
    data = data_of(frame, name="name")
    ticks = plotted(views.dendrogram_view(data, Settings().run("hierarchical")))["layout"]["xaxis"]
    assert len(set(ticks["tickvals"])) == 7
    assert sorted(ticks["ticktext"]) == ["&lt;b&gt;&#37;{x}", *"bcdefg"]


def test_thinning_keeps_a_small_cluster_and_says_so():
    data = Settings({"n": 100_000}).data
    labels = (np.arange(100_000) >= 99_997).astype(np.int64)
    figure = scatter(data, labels)
    assert rows_by_name(figure)["Cluster 2"] == {99_997, 99_998, 99_999}
    assert "of 100,000 points are drawn" in figure.notes[0]


@pytest.mark.parametrize(
    "values", [[0.5, 1.25, -3], [1.7e9, 1.7e9 + 1], [1e-60, 0], [1e60, 0], [0, 300], [-1, 70_000]]
)
def test_arrays_reach_the_browser_intact(values):
    (packed,) = json.loads(Figure([{"x": np.array(values)}]).encoded)["arrays"]
    assert np.frombuffer(base64.b64decode(packed["bytes"]), packed["dtype"]).tolist() == values
