import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import rankdata
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import haversine_distances
from sklearn.preprocessing import scale

from clustering import InputError, load_dataset, prepare, profile_clusters, read_table
from clustering.data.dataset import as_dataset
from clustering.data.prepare import MISSING, SCALINGS
from clustering.data.preparing.preparation import Preparation
from clustering.data.preparing.readable import readable_columns, whole_by_cluster
from tests.messy_tables import every_kind, gaps, places

CHOICES = {
    "joined": {"role": "feature"},
    "age": {"transform": "rank", "weight": 3},
    "spend": {"transform": "sqrt"},
    "town": {"order": ["York", "Köln", "Åre"]},
}
OPTIONS = [
    *({"scaling": scaling} for scaling in SCALINGS),
    *({"missing": missing} for missing in MISSING),
    {"columns": CHOICES, "leave_out": [0, 7]},
    {"most_variable": 1, "components": 3},
    {"by_kind": False},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_new_rows_take_the_same_steps_also_after_saving(options):
    table = every_kind()
    prepared = prepare(table, **options)
    saved = json.dumps(prepared.preparation.to_dict(), allow_nan=False)
    shuffled = table.iloc[:, ::-1].assign(extra=1)
    for preparation in (prepared.preparation, Preparation.from_dict(json.loads(saved))):
        values = preparation.transform(shuffled)
        np.testing.assert_allclose(values[prepared.rows], prepared.values, atol=1e-9)
        np.testing.assert_allclose(preparation.transform(table.iloc[[10]]), values[[10]], atol=1e-9)
        np.testing.assert_array_equal(
            preparation.cells(table).values[prepared.rows], prepared.cells.values
        )
    assert np.isfinite(prepared.unscaled).all()
    assert (
        prepared.unscaled.shape
        == prepared.values.shape
        == (len(prepared.rows), len(prepared.features))
    )
    pd.testing.assert_frame_equal(table, every_kind())


def test_arrays_frames_tables_and_built_in_sets_are_all_taken():
    table = read_table(b"shop,visits,basket\nN,12,20.5\nW,30,18.25\nS,7,44.0\nE,9,31\n", "a.csv")
    X = table.frame[["visits", "basket"]].to_numpy(float)
    from_database = table.frame[["visits", "basket"]].astype(float).map(Decimal)
    for data in (table, table.frame, X, X.tolist(), pd.DataFrame(X), from_database):
        np.testing.assert_array_equal(prepare(data).values, X)
        np.testing.assert_array_equal(prepare(data).transform(X), X)
    assert prepare([1, 2, 4]).values.shape == (3, 1)
    kinds = ("number", "amount", "number", "yes_no", "scale", "category")
    assert prepare(load_dataset("customers")).cells.kinds == kinds


def test_new_rows_that_do_not_fit_are_named():
    table = every_kind()
    prepared = prepare(table)
    with pytest.raises(InputError, match="lacks “age” and “town”"):
        prepared.transform(table.drop(columns=["age", "town"]))
    with pytest.raises(InputError, match="“age” should hold numbers, but has “old”"):
        prepared.transform(table.assign(age="old"))
    with pytest.raises(InputError, match="have 2 columns"):
        prepared.transform(np.ones((3, 2)))
    with pytest.raises(InputError, match="damaged"):
        Preparation.from_dict({**prepared.preparation.to_dict(), "shaping": [{"step": "eval"}]})


def test_a_new_category_is_none_of_the_old_and_is_reported():
    prepared = prepare(every_kind())
    new = every_kind().head(2).assign(town=["Oslo", " YORK"], region=["2", "9"])
    values = pd.DataFrame(prepared.transform(new), columns=prepared.features)
    assert values.filter(like="town = ").to_numpy().tolist() == [[0, 0, 0], [0, 1, 0]]
    assert values.filter(like="region = ").to_numpy().tolist() == [[0, 1, 0, 0], [0, 0, 0, 0]]
    assert prepared.preparation.unseen(new) == {"town": ["Oslo"], "region": ["9"]}


def test_codes_and_wild_cells_are_resisted_and_named_and_lose_no_row():
    table = every_kind()[["age", "stars"]]
    prepared = prepare(table)
    assert (len(prepared.rows), prepared.n_wild, prepared.n_filled) == (len(table), 1, 3)
    assert np.abs(prepared.values).max() < 3
    assert "99 in “stars”" in prepared.notes[0]
    assert "4500 in “age” (row 8)" in prepared.notes[1]
    kept = prepare(table, columns={name: {"as_written": True} for name in table})
    assert (kept.n_wild, kept.n_filled, kept.cells.values.max()) == (0, 0, 4500)
    assert prepare(table, missing="drop").n_dropped == 3


@pytest.mark.parametrize("seed", range(3))
def test_filled_cells_lie_inside_their_rows_own_groups(seed):
    table, groups = gaps(np.random.default_rng(seed))
    filled = pd.DataFrame(prepare(table).unscaled, columns=table.columns)
    by_group = table.groupby(groups)
    assert (filled >= by_group.transform("min")).all(axis=None)
    assert (filled <= by_group.transform("max")).all(axis=None)


def test_neither_the_order_of_rows_nor_units_matter():
    table = every_kind(300)
    order = np.random.default_rng(0).permutation(len(table))
    other = table.iloc[order].assign(spend=lambda t: t["spend"] * 1.17, age=lambda t: t["age"] * 12)
    np.testing.assert_allclose(prepare(other).values, prepare(table).values[order], atol=1e-9)


def test_flags_stay_zero_or_one_beside_standardised_numbers():
    prepared = prepare(every_kind()[["spend", "complained", "member", "newsletter"]])
    assert set(prepared.values[:, 1:].flat) == {0, 1}
    seldom = pd.DataFrame({"age": np.arange(300) / 4, "claims": np.r_[np.zeros(297), 1, 2, 2]})
    assert np.ptp(prepare(seldom).values[:, 1]) == pytest.approx(4)


@pytest.mark.parametrize("seed", range(6))
def test_places_are_in_kilometres_also_across_the_date_line(seed):
    table, _ = places(np.random.default_rng(seed))
    true = 6371 * squareform(haversine_distances(np.radians(table)), checks=False)
    np.testing.assert_allclose(pdist(prepare(table).values), true, rtol=0.02)


def test_a_weight_counts_a_column_that_many_times():
    table = every_kind()[["age", "town"]].dropna()
    weighted = prepare(table, columns={"age": {"weight": 2}, "town": {"weight": 3}})
    copied = prepare(table.assign(a=table["age"], b=table["town"], c=table["town"]))
    np.testing.assert_allclose(pdist(weighted.values), pdist(copied.values))
    assert weighted.cells.weights.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("transform", "oracle"),
    [("none", np.array), ("log", np.log), ("sqrt", np.sqrt), ("rank", rankdata)],
)
def test_a_column_takes_its_own_transform(transform, oracle):
    x = np.random.default_rng(0).lognormal(size=150)
    prepared = prepare(x, scaling="standard", columns={"Column 1": {"transform": transform}})
    np.testing.assert_allclose(prepared.values[:, 0], scale(oracle(x)))


def test_rows_left_out_take_no_part():
    table = every_kind()[["spend", "town"]]
    prepared = prepare(table, leave_out=range(20), missing="similar")
    np.testing.assert_allclose(prepared.values, prepare(table[20:], missing="similar").values)
    assert (prepared.rows[0], prepared.n_left_out, prepared.n_dropped) == (20, 20, 0)
    for rows, message in (([120], "cannot be left out"), (range(120), "Every row is left out")):
        with pytest.raises(InputError, match=message):
            prepare(table, leave_out=rows)


def test_most_variable_columns_and_components():
    X = np.random.default_rng(0).normal(size=(80, 6)) * [1, 9, 2, 7, 3, 8]
    assert prepare(X, most_variable=3).features == ("Column 2", "Column 4", "Column 6")
    prepared = prepare(X, scaling="standard", components=2)
    np.testing.assert_allclose(prepared.values, PCA(2).fit_transform(scale(X)), atol=1e-9)
    assert prepared.features == ("PC1", "PC2")


def test_without_kinds_numbers_are_only_standardised():
    table = every_kind().dropna()[["age", "complained", "region", "town"]]
    np.testing.assert_allclose(prepare(table, by_kind=False).values, scale(table.iloc[:, :3]))


def test_new_rows_are_placed_by_their_distances():
    points = np.random.default_rng(0).normal(size=(15, 3))
    frame = pd.DataFrame(cdist(points, points[:12])).add_prefix("p")
    prepared = prepare(read_table(frame[:12].to_csv(index=False).encode(), "a.csv"))
    np.testing.assert_allclose(pdist(prepared.transform(frame)), pdist(points))


def test_profiles_read_every_kind_in_its_own_terms():
    raw, groups = every_kind(), np.arange(120) % 3
    data = as_dataset(raw)
    table, columns = readable_columns(data, data.features)
    profiles = profile_clusters(table, groups)
    means = profiles.means
    assert means["age"].tolist() == pytest.approx([30, 45, 60], abs=1.5)
    assert means["stars"].max() <= 5
    assert means["lon"].tolist() == pytest.approx([179, 180, 181], abs=0.1)
    assert means["service (5 = very satisfied)"].is_monotonic_increasing
    assert means.at[0, "arrival = 20 to 24"] + means.at[0, "arrival = 0 to 4"] == pytest.approx(1)
    assert (
        means["member = yes"].tolist() == (raw["member"] == "yes").groupby(groups).mean().tolist()
    )
    assert {"complained", "region = 1", "newsletter = Newsletter"} <= profiles.shares
    assert "member = no" not in means
    assert columns["member = yes"] == "member"
    flag = pd.DataFrame({"member": groups > 0})
    assert profile_clusters(flag, groups).describe(0) == "seldom member"


@pytest.mark.parametrize("seed", range(3))
def test_rows_that_skipped_most_questions_get_ordinary_answers(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(600, 1)) + random.normal(size=(600, 12))
    X[:, 0] = random.normal(0, 1.4, 600)
    X[:200, 1:] = np.nan
    liking = prepare(X).unscaled[:, 1:].mean(axis=1)
    assert np.abs(liking[:200] - liking[200:].mean()).mean() < liking[200:].std() / 2


def test_a_cluster_across_the_date_line_has_its_mean_there():
    longitudes = pd.Series([178.0, 179, -177, -10, 10, np.nan])
    labels = np.array([0, 0, 0, 1, 1, 2])
    means = whole_by_cluster(longitudes, labels).groupby(labels).mean()
    np.testing.assert_allclose(means, [180, 0, np.nan])
