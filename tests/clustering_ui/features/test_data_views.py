import json

import numpy as np
import pytest

from clustering import read_table
from clustering.data import projection
from clustering_ui.features.data import projections as views
from clustering_ui.features.data.projections import View
from clustering_ui.settings.settings import Settings
from clustering_ui.sources.upload import Upload
from tests.figure_checks import plotted, rows_by_name

HOSTILE = "<b>%{x}$1$"


def uploaded(text):
    return Upload("file.csv", read_table(text.encode(), "file.csv")).data


def test_two_features_are_drawn_in_their_own_units():
    data = Settings({"data": "penguins"}).data
    figure = plotted(views.scatter(data, View("pair", (3, 0)), False, ""))
    (points,) = figure["data"]
    assert (points["x"][0], points["y"][0]) == (3750, 39.1)
    assert points["text"][2:4] == [3, 5]  # row 4 is incomplete
    assert figure["layout"]["xaxis"]["title"]["text"] == "body_mass_g"
    assert "scaleanchor" not in figure["layout"]["yaxis"]


def test_loadings_and_variance_of_iris():
    data = Settings({"data": "iris"}).data
    loadings, variance = views.loadings(data), views.explained_variance(data)
    first = plotted(loadings)["data"][0]
    assert (first["hovertext"][0], first["x"][0]) == (
        "petal length (cm)",
        pytest.approx(0.8567, 1e-3),
    )
    assert plotted(variance)["data"][1]["y"] == pytest.approx([0.9246, 0.9777, 0.9948, 1], 1e-3)
    assert variance.caption == "92% lies in 1 component."


def test_a_tsne_sample_is_stated_and_keeps_its_rows_names_and_classes(monkeypatch):
    tsne = projection.tsne
    monkeypatch.setattr("clustering_ui.sources.data.tsne", lambda values: tsne(values, most=20))
    data = uploaded(
        "who,x,y,label\n" + "".join(f"r{i},{i}.5,{i % 7},{'ab'[i % 2]}\n" for i in range(50))
    )
    figure = views.scatter(data, View("tsne"), True, "")
    assert figure.notes == ("20 of 50 points are drawn.",)
    assert {row % 2 for row in rows_by_name(figure)["b"]} == {1}
    for trace in plotted(figure)["data"]:
        assert trace["text"] == [f"r{row}" for row in trace["customdata"]]


def test_found_rows_are_ringed():
    data = Settings({"data": "votes"}).data
    rows = views.rows_matching(data, "dakota")
    assert data.names.iloc[rows].tolist() == ["North Dakota", "South Dakota"]
    points, rings = plotted(views.scatter(data, View("pca"), False, "dakota"))["data"]
    assert rings["x"] == np.array(points["x"])[rows].tolist()
    assert views.rows_matching(data, "7").tolist() == [6]
    assert views.rows_matching(data, ".*").size == 0


@pytest.mark.parametrize("kind", ["pair", "pca", "tsne"])
@pytest.mark.parametrize("text", ["x\n1\n", "x\n1\n2\n4\n", "x,y,z\n1,1,1\n1,1,1\n"])
def test_the_smallest_tables_can_be_drawn(text, kind):
    data = uploaded(text)
    assert rows_by_name(views.scatter(data, View(kind), True, "")) == {"": set(range(data.n_rows))}
    for figure in (views.loadings(data), views.explained_variance(data)):
        assert plotted(figure)["data"]


def test_hostile_names_stay_text():
    rows = "".join(f"{HOSTILE}{i},{i}.5,{i * i},{HOSTILE}{i % 2}\n" for i in range(6))
    data = uploaded(f"who,{HOSTILE},y,label\n{rows}")
    for figure in (views.scatter(data, View("pair"), True, ""), views.loadings(data)):
        sent = json.dumps(plotted(figure))
        assert "&lt;b&gt;&#37;{x}&#36;1&#36;" in sent
        assert "<b>" not in sent


def test_a_found_row_is_ringed_even_if_thinning_left_it_out():
    data = Settings({"data": "blobs", "n": 20_000}).data
    drawn = rows_by_name(views.scatter(data, View("pair"), False, ""))[""]
    row = min(set(range(data.n_rows)) - drawn)
    rings = plotted(views.scatter(data, View("pair"), False, str(row + 1)))["data"][-1]
    assert rings["x"] + rings["y"] == data.values[row].tolist()
