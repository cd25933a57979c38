import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from clustering.data.dataset import as_dataset
from clustering.prepared_data import Data
from clustering_ui.features.choose_k.analysis import Plan, judgement
from clustering_ui.features.find import analysis as views
from clustering_ui.features.find.viewpoint import best_view
from clustering_ui.methods.fits import model_of
from clustering_ui.settings.settings import Settings
from tests.figure_checks import plotted


def table(name, points):
    return Data.of(name, "", as_dataset(pd.DataFrame(points).add_prefix("x")), "auto", {})


@pytest.mark.parametrize("slug", ["moons", "uniform", "wine", "customers", "places", "gauss20"])
def test_every_figure_is_valid_and_choose_k_has_the_same_verdict(slug):
    settings = Settings({"data": slug})
    search = settings.data, 0, 0
    answer = views.answer_of(*search, True)
    others = [other.picture for other in views.alternatives(*search)]
    evidence = views.valley_view(*search, 1), views.stability_view(*search)
    for figure in answer.picture, views.columns_view(*search), *evidence, *others:
        assert plotted(figure)
    verdict = judgement(settings.data, Plan.of(settings)).verdict
    assert verdict.evidence == answer.grade
    assert verdict.best_k == (1 if answer.grade == "none" else answer.n_clusters)


@pytest.mark.parametrize("asked", [0, 5])
def test_other_pages_get_the_same_clusters_under_the_same_numbers(asked):
    settings = Settings({"data": "iris", "n_groups": asked})
    labels = model_of(settings.data, settings.run("auto")).labels
    traces = views.answer_of(settings.data, 0, asked, False).picture.to_plotly()["data"]
    drawn = {t["name"]: t["customdata"] for t in traces if t["name"].startswith("Cluster")}
    assert drawn == {f"Cluster {c + 1}": np.flatnonzero(labels == c).tolist() for c in set(labels)}


def test_the_picture_finds_a_gap_that_the_principal_axes_hide():
    random, side = np.random.default_rng(0), np.arange(600) % 2
    turn = np.linalg.qr(random.normal(size=(4, 4))).Q
    points = (random.normal(size=(600, 4)) * [9, 9, 9, 0.5] + np.outer(side, [0, 0, 0, 9])) @ turn
    data = table("hidden gap", points)
    across = best_view(data, views.found_in(data, 0, 0)).xy[:, 0]
    low, high = sorted((across[side == each] for each in (0, 1)), key=np.mean)
    assert low.max() < high.min()


def test_a_large_table_gets_a_first_answer_and_then_every_row():
    data = table("large", make_blobs(12_000, 10, centers=3, random_state=0)[0])
    assert views.needs_first_look(data)
    early, answer = views.first_look(data, 0), views.answer_of(data, 0, 0, False)
    assert "1,000 of the 12,000 rows" in early.remarks
    assert early.headline == answer.headline
    assert answer.picture.caption == "3 clusters of 4,000 rows."
