"""What the step-by-step pages say is so."""

import numpy as np
import pytest

from clustering.methods.dbscan import neighbours_of
from clustering_ui.features.dbscan import steps as queue
from clustering_ui.features.hierarchical import merges
from clustering_ui.features.kmeans import steps as lloyd
from clustering_ui.features.mixture import em
from clustering_ui.figures.why import row_of_point
from clustering_ui.methods.fits import fitted_of
from clustering_ui.methods.views import run_scatter
from clustering_ui.settings.settings import Settings
from tests.figure_checks import own

REACHES = "reaches the best fit"


@pytest.mark.parametrize(
    ("slug", "n_components", "same"),
    [("gauss20", 2, False), ("uniform", 3, False), ("iris", 5, True), ("faithful", 2, True)],
)
def test_only_the_same_mixture_reaches_the_best_fit(slug, n_components, same):
    settings = Settings({"data": slug, "n_components": n_components})
    ending = em.story(settings.data, settings.run("mixture"), False).frames[-1].sentence
    assert (REACHES in ending) == same


def test_only_the_same_clusters_reach_the_best_k_means_fit():
    endings = set()
    for seed in range(12):
        settings = Settings({"data": "uniform", "n": 100, "k": 4, "fit_seed": seed})
        data, setup = settings.data, lloyd.Setup.of(settings)
        ours, best = lloyd.history_of(data, setup)[0].fit, fitted_of(data, setup.best_run).result
        reaches = REACHES in lloyd.story(data, setup).frames[-1].sentence
        assert reaches == (len(set(zip(ours.labels, best.labels, strict=True))) == 4)
        endings.add(reaches)
    assert endings == {True, False}


def test_an_empty_cluster_has_no_mean():
    settings = Settings({"k": 2, "init": "hand", "centers": ((0.0, 4.0), (90.0, 90.0))})
    frames = lloyd.story(settings.data, lloyd.Setup.of(settings)).frames
    first_move = next(frame.sentence for frame in frames if "moved" in frame.sentence)
    assert "1 centre had none" in first_move


def test_pca_axes_get_a_line_to_each_neighbour_and_no_circle():
    settings = Settings({"data": "iris"})
    data, run = settings.data, settings.run("dbscan")
    (shape,) = queue.story(data, run).frames[0].figures[0].layout["shapes"]
    assert shape["path"].count("M") == len(neighbours_of(data.space(), 0, run["eps"]))
    assert not run_scatter(data, run, False).layout.get("shapes")


def test_one_core_point_is_singular():
    data = own({"x": [0.0, 1, 2, 9]})
    run = Settings().run("dbscan", eps=float(np.diff(data.values[:2, 0])[0]), min_samples=3)
    assert (
        queue.story(data, run).frames[-1].sentence.endswith("is 1 core point and 2 border points.")
    )


def test_every_page_explains_the_point_that_was_asked_for():
    settings = Settings({"data": "penguins"})
    data, row = settings.data, row_of_point(settings.data, 10)
    np.testing.assert_array_equal(
        data.prepared.unscaled[row], data.dataset.frame[list(data.prepared.features)].iloc[9]
    )
    for why in (
        lloyd.why(data, lloyd.Setup.of(settings), row),
        queue.why(data, settings.run("dbscan"), row),
        merges.why(data, settings.run("hierarchical"), row),
        em.why(data, settings.run("mixture"), row),
    ):
        assert why.sentences[0].startswith("Point 10 ")


def test_a_name_that_is_a_number_is_not_taken_for_a_row_number():
    data = own({"id": ["7", "2", "point of sale"], "x": [1.0, 2, 3]}, id="name")
    names = [data.name_of(row, "Point") for row in range(3)]
    assert names == ["Point 1 (“7”)", "Point 2", "point of sale"]
