import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clustering.data.dataset import Dataset
from clustering.evaluation.agreement import matched_to
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data
from clustering_ui.features.compare import gallery
from clustering_ui.features.compare import runs as views
from clustering_ui.features.compare.gallery_figure import cell_at
from clustering_ui.features.compare.parameters import TOY_SHAPES
from clustering_ui.features.results import analysis as results
from clustering_ui.methods.fits import model_of
from clustering_ui.settings.settings import Settings
from tests.figure_checks import plotted, rows_by_name
from tests.known import ANSWERS


def enter(settings, letter, method, **changes):
    return views.entered(settings.data, letter, settings.run(method, **changes))


def test_a_renumbering_is_no_disagreement_but_noise_is():
    baseline = np.array([0, 0, 1, 1, 2, -1])
    assert matched_to(np.array([2, 2, 0, 0, 1, -1]), baseline).tolist() == baseline.tolist()
    assert matched_to(np.array([1, 1, 0, -1, -1, 0]), baseline).tolist() == [0, 0, 1, -1, -1, 1]
    assert matched_to(np.full(6, -1), baseline).tolist() == [-1] * 6
    assert matched_to(np.arange(2000), np.zeros(2000, int)) is None


def test_ringed_points_are_exactly_those_of_another_colour():
    settings = Settings({"data": "anisotropic"})
    a, b = enter(settings, "A", "kmeans"), enter(settings, "B", "dbscan")
    first, second = (views.run_view(settings.data, entrant, a, True) for entrant in (a, b))
    before, after = rows_by_name(first), rows_by_name(second)
    moved = sorted(row for name in after for row in after[name] - before.get(name, set()))
    rings = plotted(second)["data"][0]
    assert (rings["name"], rings["x"]) == (
        "differs from A",
        settings.data.values[moved, 0].tolist(),
    )
    assert second.caption == f"3 clusters, 52 noise points · differs from A on {len(moved)} points"
    unringed = plotted(views.run_view(settings.data, b, a, False))["data"]
    assert unringed == plotted(second)["data"][1:]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_blobs_in_the_baselines_colours(method):
    settings = Settings()
    a, b = enter(settings, "A", "kmeans"), enter(settings, "B", method)
    before, after = (rows_by_name(views.run_view(settings.data, e, a, True)) for e in (a, b))
    assert all(len(before[name] & after[name]) > 60 for name in before)


def test_scores_match_the_answer_key():
    settings, known = (
        Settings({"data": "four-blobs"}),
        ANSWERS["four-blobs"]["best_known_by_k"]["2"],
    )
    card = views.scorecard(settings.data, enter(settings, "A", "kmeans", k=2), True)
    names = {"ari": "ARI", "mi": "MI_nats", "ami": "AMI", "nmi": "NMI", "purity": "purity"}
    names |= {"calinski_harabasz": "CH", "davies_bouldin": "DB"}
    assert len(card.scores) == 11
    for key, score in card.scores.items():
        assert score.value == pytest.approx((known | {"purity": 0.5})[names.get(key, key)]), key


def test_the_table_stars_the_best_and_explains_what_is_not_defined():
    settings = Settings({"data": "four-blobs"})
    entrants = [
        enter(settings, letter, "kmeans", k=k) for letter, k in zip("ABC", (1, 2, 4), strict=True)
    ]
    table = views.score_table(
        [views.scorecard(settings.data, entrant, False) for entrant in entrants]
    )
    assert table.count("not defined<small>it needs at least two clusters") == 3
    assert "<b>0.705 ★</b>" in table
    assert "<b>0.361 ★</b>" in table
    assert "Rand" not in table


def test_the_matrix_holds_each_pairs_ari():
    settings = Settings({"data": "moons"})
    methods = {"A": "kmeans", "B": "dbscan", "C": "spectral"}
    entrants = tuple(enter(settings, *pair) for pair in methods.items())
    labels = [model_of(settings.data, entrant.run).labels for entrant in entrants]
    figure = views.agreement_view(settings.data, entrants)
    expected = [[adjusted_rand_score(one, other) for one in labels] for other in labels]
    assert np.array(plotted(figure)["data"][0]["z"]) == pytest.approx(np.array(expected))
    assert figure.caption.startswith("B and C agree most")


def test_contingency_columns_are_the_scatters_clusters():
    settings = Settings({"data": "anisotropic"})
    a, b = enter(settings, "A", "kmeans", k=5), enter(settings, "B", "dbscan")
    drawn = plotted(views.contingency_view(settings.data, b, a))
    totals = np.sum(drawn["data"][0]["z"], axis=0).tolist()
    clusters = rows_by_name(views.run_view(settings.data, b, a, False))
    sizes = {name.split()[-1].lower(): len(rows) for name, rows in clusters.items()}
    assert dict(zip(drawn["layout"]["xaxis"]["ticktext"], totals, strict=True)) == sizes


def test_compare_and_results_give_one_purity_when_there_is_noise():
    frame = pd.DataFrame({"x": [0.0, 0.1, 5, 5.1, 20, 30, 40, 50], "kind": list("aabbaaab")})
    data = Data.of("noisy", "", Dataset.of(frame, kind="class"), "none", {})
    entrant = views.entered(data, "A", Settings().run("dbscan", eps=0.5, min_samples=2))
    assert views.scorecard(data, entrant, True).scores["purity"].value == 7 / 8
    caption = views.contingency_view(data, entrant, None).caption
    assert caption.startswith("87.5%")
    assert "noise as one more cluster" in caption
    assert caption in results.classes_view(results.analysis_of(data, entrant.run, True), {}).caption


def test_class_names_stay_text_and_unknown_classes_are_left_out():
    frame = pd.DataFrame({"x": [0.0, 1, 9, 10, 11], "kind": ["<b>", "<b>", "y", "y", None]})
    data = Data.of("tagged", "", Dataset.of(frame, kind="class"), "none", {})
    entrant = views.entered(data, "A", Settings().run("kmeans", k=2))
    drawn = plotted(views.contingency_view(data, entrant, None))
    assert drawn["layout"]["yaxis"]["ticktext"] == ["&lt;b&gt;", "y"]
    assert np.sum(drawn["data"][0]["z"]) == 4
    assert views.scorecard(data, entrant, True).scores["ari"].value == 1


def test_a_failed_run_shows_its_reason_and_a_sampled_one_its_sample():
    settings = Settings()
    failed = enter(settings, "A", "affinity", damping=0.5, exemplar_cost=40)
    assert "did not converge" in views.run_view(settings.data, failed, None, True).caption
    settings = Settings({"data": "circles"})
    sampled = views.run_view(settings.data, enter(settings, "A", "affinity"), None, True)
    assert "a sample of 500 rows" in sampled.notes[0]


def test_gallery_points_lie_in_the_cell_that_opens_their_run():
    cell = gallery.thumbnail("dbscan", "moons", True)
    words, *clusters = plotted(gallery.gallery_view({("dbscan", "moons"): cell}))["data"]
    place = list(METHODS).index("dbscan"), list(TOY_SHAPES).index("moons")
    assert {cell_at(x, y) for t in clusters for x, y in zip(t["x"], t["y"], strict=True)} == {place}
    texts = {
        cell_at(x, y): t for x, y, t in zip(words["x"], words["y"], words["text"], strict=True)
    }
    assert texts.pop(place) == "k 2<br>1.00<br>✓"
    assert list(texts.values()) == ["…"] * (len(gallery.CELLS) - 1)


def test_the_gallery_ticks_neither_a_lost_class_nor_hidden_truth():
    lost = gallery.thumbnail("hdbscan", "unequal-size", True)
    assert (lost.ari > 0.9, lost.n_clusters, lost.recovered) == (True, 2, False)
    hidden = gallery.thumbnail("dbscan", "moons", False)
    assert (hidden.ari, hidden.recovered) == (None, False)
