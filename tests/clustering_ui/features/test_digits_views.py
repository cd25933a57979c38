import numpy as np
import pytest
from sklearn.datasets import load_digits

import clustering
from clustering.evaluation.naming import name_by_majority
from clustering_ui.features.digits import analysis as views
from clustering_ui.features.digits.analysis import DigitRun
from clustering_ui.sources.data import built_in
from tests.figure_checks import plotted, rows_by_name
from tests.known import ANSWERS

KNOWN, DATA = ANSWERS["digits"], built_in("digits", None, None, None)
PIXELS, TRUTH = load_digits(return_X_y=True)
LAB, BEST = DigitRun(10, "lab", 0), DigitRun(10, "best", 0)


def pictures(figure):
    """The 8 × 8 pictures of a mosaic in reading order, each as 64 pixels."""
    z = np.array(plotted(figure)["data"][0]["z"])
    tiles = z.reshape(-1, 11, z.shape[1] // 9, 9).swapaxes(1, 2)[..., 3:, :8].reshape(-1, 64)
    return tiles[~np.isnan(tiles).any(axis=1)]


def test_naming_worked_by_hand():
    naming = name_by_majority(np.array([0, 0, 1, 1, 1, 2]), np.array([2, 2, 2, 0, 0, 0]), 3)
    assert naming.names.tolist() == [1, -1, 0]
    assert naming.confusion.tolist() == [[2, 0, 0], [1, 2, 0], [0, 1, 0]]
    assert naming.purity == 4 / 6


def test_the_story_follows_the_lab():
    frames = views.story(DATA, LAB, True).frames
    start = sorted(pictures(frames[0].figures[0]).round(9).tolist())
    assert start == sorted(PIXELS[KNOWN["initial_rows_0based"]].tolist())
    inertias = plotted(frames[0].figures[1])["data"][0]["y"]
    assert inertias[0] == pytest.approx(KNOWN["inertia_at_start"])
    assert inertias[1:11] == pytest.approx(KNOWN["lowest_index_ties_inertia_iter_1_10"])


@pytest.mark.parametrize(
    "fit", [LAB, DigitRun(2, "lab", 0), DigitRun(30, "lab", 1), DigitRun(7, "spread", 3)]
)
def test_a_story_ends_at_rest_on_the_means(fit):
    last, labels = views.story(DATA, fit, True).frames[-1], views.clusters_of(DATA, fit).labels
    assert "no digit changed" in last.sentence
    means = [PIXELS[labels == cluster].mean(axis=0) for cluster in range(fit.k)]
    np.testing.assert_allclose(pictures(last.figures[0]), means, atol=1e-9)


def test_the_best_fit_has_the_labs_inertia_and_accuracy():
    clusters, known = views.clusters_of(DATA, BEST), KNOWN["best_known"]
    assert clusters.inertia == pytest.approx(known["inertia"], rel=1e-3)
    assert clusters.naming.purity == pytest.approx(known["majority_accuracy"], abs=0.005)
    scores = clustering.label_scores(TRUTH, clusters.labels).scores
    told = f"Purity {scores['purity'].value:.1%}, ARI {scores['ari'].value:.2f}."
    assert told in views.centers_view(DATA, BEST, True).caption


@pytest.mark.parametrize(("first", "start"), [(1, 0), (1797, 1787)])
def test_each_digit_stands_above_its_nearest_centre(first, start):
    blocks = pictures(views.pairs_view(DATA, BEST, True, first)).reshape(2, 2, 5, 64)
    digits, below = blocks[:, 0].reshape(10, 64), blocks[:, 1].reshape(10, 64)
    centers = views.clusters_of(DATA, BEST).centers
    np.testing.assert_array_equal(digits, PIXELS[start : start + 10])
    nearest = ((digits[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
    np.testing.assert_array_equal(below, centers[nearest])


@pytest.mark.parametrize("cell", [(1, 8), (0, 0), (0, 1)])
def test_a_cell_opens_all_its_digits(cell):
    matrix, opened = views.confusion_view(DATA, BEST, *cell)
    inside = (cell[0] == TRUTH) & (views.clusters_of(DATA, BEST).naming.guesses == cell[1])
    np.testing.assert_array_equal(pictures(opened), PIXELS[inside])
    assert plotted(matrix)["data"][0]["customdata"][cell[0]][cell[1]] == inside.sum()


def test_the_maps_carry_every_digits_picture():
    ink = plotted(views.map_view(DATA, "pca", BEST, True))["layout"]["meta"]["thumbnails"]
    np.testing.assert_array_equal(np.rint(np.array(ink) * 16 / 255), PIXELS)
    assert rows_by_name(views.truth_map(DATA, "pca"))["Digit 7"] == set(np.flatnonzero(TRUTH == 7))


def test_hidden_truth_appears_nowhere():
    figures = [
        views.story(DATA, LAB, False).frames[3].figures[0],
        views.centers_view(DATA, BEST, False),
        views.pairs_view(DATA, BEST, False, 1),
        views.map_view(DATA, "pca", BEST, False),
    ]
    for figure in figures:
        assert "<b>" not in figure.encoded
        assert not any(word in figure.caption for word in ("Purity", "ARI", "right"))
