import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import nan_euclidean_distances

from clustering.data.catalogue import CATALOGUE
from clustering.data.dataset import Dataset
from clustering.prepared_data import Data, as_data
from clustering_ui.export.table import csv_bytes
from clustering_ui.features.heatmap import analysis as views
from clustering_ui.features.heatmap import cells
from clustering_ui.features.heatmap.cells import all_cells
from clustering_ui.features.heatmap.membership import membership
from clustering_ui.sources.data import built_in, prepared_as
from tests.figure_checks import own, plotted
from tests.known import ANSWERS
from tests.messy_tables import every_kind

KNOWN, VOTES = ANSWERS["votes"], built_in("votes", None, None, None)
USUAL = views.Arrangement("none", False, "complete", "euclidean", True, False)


def view(data, k=2, only=0, **changes):
    return views.heatmap_view(data, USUAL._replace(**changes), True, k, only)


def drawn_table(heatmap):
    plain = plotted(heatmap.figure)
    rows, columns = (plain["layout"][axis]["ticktext"] for axis in ("yaxis", "xaxis2"))
    return pd.DataFrame(plain["data"][0]["z"], rows, columns)


def corners(heatmap, name, axis):
    links = [trace for trace in plotted(heatmap.figure)["data"] if trace.get("name") == name]
    return np.concatenate([link[axis] for link in links]).reshape(-1, 5)[:, :4]


def test_votes_give_the_labs_heights_and_southern_cluster():
    heatmap = view(VOTES)
    heights = np.sort(corners(heatmap, "Row tree", "x")[:, 1])
    assert heights == pytest.approx(KNOWN["complete_linkage_heights"])
    south = KNOWN["complete_k2_small_cluster"]
    assert heatmap.figure.caption.endswith(f"Cluster 2: {', '.join(south)}.")
    members = membership(VOTES, USUAL, heatmap)
    assert list(members.query("cluster == 2")["name"]) == south
    assert list(members.sort_values("place")["name"]) == list(drawn_table(heatmap).index)
    assert sorted(drawn_table(view(VOTES, only=2)).index) == south
    assert len(corners(view(VOTES, only=2), "Row tree", "x")) == len(south) - 1


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(("row_tree", "column_tree"), [(True, True), (False, True), (False, False)])
def test_every_cell_stays_under_its_own_names(transposed, row_tree, column_tree):
    table = VOTES.dataset.frame.set_index("state")
    table = table.T if transposed else table
    drawn = drawn_table(
        view(VOTES, transposed=transposed, row_tree=row_tree, column_tree=column_tree)
    )
    np.testing.assert_array_equal(drawn.loc[table.index, table.columns], table)
    assert drawn.isna().sum().sum() == KNOWN["n_missing"]
    assert (list(drawn.index) != list(table.index)) == row_tree
    assert (list(drawn.columns) != list(table.columns)) == column_tree


@pytest.mark.parametrize(("scaling", "axis"), [("columns", 0), ("rows", 1)])
def test_scaling_matches_scipy(scaling, axis):
    table = VOTES.dataset.frame.set_index("state").to_numpy()
    drawn = drawn_table(view(VOTES, scaling=scaling, row_tree=False))
    np.testing.assert_allclose(drawn, zscore(table, axis, nan_policy="omit"), atol=1e-12)


def test_the_column_tree_matches_scipy_on_correlations():
    wine = built_in("wine", None, None, None)
    heatmap = view(wine, column_tree=True, distance="correlation", linkage="average")
    expected = linkage(wine.dataset.frame[wine.dataset.features].T, "average", "correlation")
    assert np.sort(corners(heatmap, "Column tree", "y")[:, 1]) == pytest.approx(expected[:, 2])


def test_rows_that_share_nothing_get_a_tree_and_keep_their_gaps():
    frame = {"who": ["<i>Ann", "=Bo", "Cy", "Di"], "a": [1, None, 3, None], "b": [None, 2, 4, None]}
    data = own(frame, who="name")
    heatmap = view(data)
    assert heatmap.problems == ()
    assert sorted(drawn_table(heatmap).index) == ["&lt;i&gt;Ann", "=Bo", "Cy"]
    assert drawn_table(heatmap).isna().sum().sum() == 2
    assert "Left out: 1 empty row." in heatmap.figure.notes
    lines = csv_bytes(membership(data, USUAL, heatmap), None).decode().splitlines()
    assert lines[2].startswith("2,'=Bo,")
    assert lines[4] == "4,Di,,,missing values"


def test_a_row_with_no_distance_is_named():
    heatmap = view(own({"a": [1, 2, 3], "b": [1, 5, 2]}), distance="correlation")
    assert "no row dendrogram. “Row 1” is the same in every cell" in heatmap.problems[0]


@pytest.mark.parametrize("missing", ["auto", "drop", "impute", "similar"])
def test_scattered_gaps_are_treated_as_chosen(missing):
    iris = built_in("iris", None, None, None)
    table = pd.DataFrame(iris.values, columns=list("abcd"))
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.15)
    data = Data.of(object(), "own", Dataset.of(table), "standard", {}, missing)
    heatmap = view(data, linkage="ward", missing=missing)
    is_setosa = iris.classes[0][heatmap.cells.rows.places] == 0
    assert adjusted_rand_score(is_setosa, heatmap.labels) > (0.6 if missing == "impute" else 0.9)
    expected = {"auto": table, "drop": table.dropna()}.get(missing, data.prepared.unscaled)
    np.testing.assert_allclose(heatmap.cells.values, expected)
    assert len(membership(data, USUAL._replace(missing=missing), heatmap)) == 150


@pytest.mark.parametrize("distance", ["euclidean", "correlation", "manhattan", "with gaps"])
def test_rows_beyond_the_sample_join_by_the_heatmaps_distance(distance, monkeypatch):
    monkeypatch.setattr(cells, "MOST_ROWS", 60)
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 5)) + 3 * random.normal(size=(200, 1))
    if distance == "with gaps":
        values[np.arange(200), random.integers(5, size=200)], distance = np.nan, "euclidean"
    data, arrangement = own(values), USUAL._replace(distance=distance)
    heatmap = views.heatmap_view(data, arrangement, True, 4, 0)
    drawn = values[heatmap.cells.rows.places]
    if distance == "euclidean":
        distances = nan_euclidean_distances(values, drawn)
    else:
        distances = cdist(values, drawn, {"manhattan": "cityblock"}.get(distance, distance))
    members = membership(data, arrangement, heatmap)
    assert members["cluster"].tolist() == (heatmap.labels[distances.argmin(axis=1)] + 1).tolist()
    assert members["place"].count() == 60


def test_one_wild_cell_does_not_take_all_the_colours():
    values = np.random.default_rng(0).normal(size=(100, 3))
    values[0, 0] = 9999
    figure = view(own(dict(zip("abc", values.T, strict=True)))).figure
    assert plotted(figure)["data"][0]["zmax"] < 10
    assert figure.notes[0].startswith("Colours stop at")


@pytest.mark.parametrize("frame", [{"a": [1.0]}, {"a": [1.0, 1.0], "b": [1.0, 1.0]}])
def test_tables_with_nothing_to_tell_apart(frame):
    drawn = drawn_table(view(own(frame), 3, scaling="rows", column_tree=True))
    np.testing.assert_array_equal(drawn, 0 * pd.DataFrame(frame))


def test_a_distance_matrix_is_used_as_it_is():
    distances = pdist(np.random.default_rng(0).normal(size=(8, 3)), "cityblock")
    frame = pd.DataFrame(squareform(distances), columns=list("abcdefgh"))
    data = Data.of(
        object(), "own", Dataset(frame, dict.fromkeys(frame, "feature"), True), "auto", {}
    )
    assert view(data, distance=data.metric).tree.hierarchy.heights == pytest.approx(
        linkage(distances, "complete")[:, 2]
    )


def test_a_large_table_clusters_every_row_and_sends_little():
    random = np.random.default_rng(0)
    values = random.normal(size=(5000, 50)) + 5 * (np.arange(5000) < 100)[:, None]
    data = own({f"c{j}": column for j, column in enumerate(values.T)})
    heatmap = view(data, linkage="average")
    assert np.bincount(heatmap.labels).tolist() == [4900, 100]
    assert len(heatmap.figure.encoded) < 300_000
    bands = values[heatmap.tree.hierarchy.leaf_order].reshape(500, 10, 50).mean(axis=1)
    np.testing.assert_allclose(drawn_table(heatmap), bands)
    assert set(drawn_table(view(data, only=2, linkage="average")).index) == {
        f"Row {row}" for row in range(1, 101)
    }


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("slug", CATALOGUE)
def test_every_built_in_set_can_be_drawn(slug, transposed):
    data = built_in(slug, None, None, None)
    heatmap = view(
        data, 3, scaling="columns", linkage="ward", transposed=transposed, column_tree=True
    )
    assert heatmap.problems == ()
    assert len(set(heatmap.labels)) == min(3, len(drawn_table(heatmap)))


@pytest.mark.parametrize(("slug", "metric"), [("customers", "gower"), ("places", "haversine")])
def test_the_tables_rows_are_joined_by_a_distance_that_reads_kinds(slug, metric, monkeypatch):
    data = built_in(slug, None, None, None)
    expected = linkage(data.space(metric).pairwise(), "complete")[:, 2]
    heatmap = view(data, distance=metric, column_tree=True)
    assert heatmap.problems == ()
    assert heatmap.tree.hierarchy.heights == pytest.approx(expected)
    turned = view(data, distance=metric, transposed=True, column_tree=True)
    assert np.sort(corners(turned, "Column tree", "y")[:, 1])[-9:] == pytest.approx(expected[-9:])

    monkeypatch.setattr(cells, "MOST_ROWS", 60)
    arrangement = USUAL._replace(distance=metric, scaling="columns")
    sampled = views.heatmap_view(data, arrangement, True, 4, 0)
    nearest = data.space(metric).matrix()[:, sampled.cells.rows.places].argmin(axis=1)
    assert (
        membership(data, arrangement, sampled)["cluster"].tolist()
        == (sampled.labels[nearest] + 1).tolist()
    )


def test_the_cells_follow_the_preparation():
    data = as_data(every_kind()[["stars", "complained", "spend"]])
    assert np.nanmax(all_cells(data, "none", "auto").values[:, 0]) == 5
    fewer = as_data(every_kind()[["stars", "age"]], most_variable=1)
    assert all_cells(fewer, "none", "auto").columns.names == ["age"]


def test_answers_in_words_are_drawn_as_scores_and_unused_columns_not_at_all():
    customers = built_in("customers", None, None, None)
    drawn = cells.all_cells(prepared_as(customers, "auto", "auto", 2), "none", "auto")
    assert drawn.columns.names == ["age", "visits per month", "member"]
    assert drawn.values[:, 0].tolist() == customers.dataset.frame["age"].tolist()
    assert set(drawn.values[:, 2]) == {0, 1}
    assert drawn.notes == ("Not drawn, since not numbers: 1 column.",)
