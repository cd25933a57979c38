import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import minmax_scale, robust_scale, scale

from clustering import InputError, prepare
from clustering.data.columns.kinds import MOST_LEVELS
from clustering.data.dataset import Dataset
from clustering.data.prepare import SCALINGS

ORACLES = {
    "none": lambda X: X,
    "standard": scale,
    "minmax": minmax_scale,
    "robust": robust_scale,
    "log": lambda X: scale(np.log(X)),
}


def prepared(columns, **options):
    return prepare(Dataset.of(pd.DataFrame(columns)), **options)


def awkward_table(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "colour": pd.Series(random.choice(["red", "green", "blue"], 60), dtype="str"),
            "signed": random.normal(0, 1e4, 60),
            "tail": random.lognormal(size=60),
            "mostly zero": (random.random(60) < 0.15) * 500.0,
            "constant": 0.1,
        }
    )
    return frame.mask(random.random(frame.shape) < 0.04)


@pytest.mark.parametrize("scaling", ORACLES)
def test_scalings_match_scikit_learn(scaling):
    X = np.random.default_rng(0).lognormal(size=(50, 3)) * [1, 100, 1e-4]
    result = prepared(dict(zip("abc", X.T, strict=True)), scaling=scaling)
    np.testing.assert_allclose(result.values, ORACLES[scaling](X), atol=1e-12)
    np.testing.assert_array_equal(result.unscaled, X)


@pytest.mark.parametrize("missing", ["drop", "impute"])
@pytest.mark.parametrize("scaling", SCALINGS)
def test_the_recorded_facts_repeat_it_exactly(scaling, missing):
    frame = awkward_table(SCALINGS.index(scaling))
    facts = prepared(frame, scaling=scaling, missing=missing)
    table = frame.dropna(how="any" if missing == "drop" else "all").fillna(dict(facts.fills))
    X = table[list(facts.numeric)].copy()
    for name, levels in facts.levels.items():
        for level in levels:
            X[f"{name} = {level}"] = (table[name] == level).astype(float)
    assert (tuple(X), X.index.tolist()) == (facts.features, facts.rows.tolist())
    np.testing.assert_array_equal(X, facts.unscaled)
    for name, shift in facts.log_shifts.items():
        X[name] = np.log(X[name] + shift)
    np.testing.assert_array_equal((X - facts.centers) / facts.spreads, facts.values)
    assert np.isfinite(facts.values).all()
    assert np.ptp(facts.values[:, facts.features.index("constant")]) == 0


@pytest.mark.parametrize("scaling", ["standard", "minmax", "robust"])
def test_units_do_not_matter_once_scaled(scaling):
    frame = awkward_table(0).drop(columns="colour")
    first, second = (prepared(f, scaling=scaling).values for f in (frame, frame * 1000 + 7))
    np.testing.assert_allclose(first, second, atol=1e-9)


def test_automatic_scaling_follows_the_spreads_and_ignores_constants():
    assert prepared({"a": [1, 2, 3], "b": [5, 7, 6], "c": 9}).scaling == "none"
    assert prepared({"a": [1, 2, 3], "b": [500, 700, 600]}).scaling == "standard"
    assert prepared({"a": [500, 700, 600], "b": ["x", "y", "x"]}).scaling == "standard"


def test_logarithms_cope_with_zeros_and_huge_negatives():
    result = prepared({"count": [0, 1, 9], "debt": [-1e20, 0, 5], "size": [1, 2, 3]}, scaling="log")
    assert (result.log_shifts["count"], result.log_shifts["size"]) == (1, 0)
    assert np.isfinite(result.values).all()


def test_by_default_a_few_rows_are_dropped_and_many_are_filled():
    values = np.arange(100.0)
    few = prepared({"a": np.where(values < 5, np.nan, values), "b": values})
    many = prepared({"a": np.where(values < 60, np.nan, values), "b": values})
    assert (few.missing, few.n_dropped, few.n_filled) == ("drop", 5, 0)
    assert (many.missing, many.n_dropped, many.n_filled) == ("impute", 0, 60)
    assert many.fills == {"a": 79.5}


def test_categories_are_bounded_and_stay_zero_or_one(monkeypatch):
    monkeypatch.setattr("clustering.data.preparing.fitting.MAX_COLUMNS", 5000)
    words = [f"w{i:02}" for i in range(50)] + ["w49"] * 5 + [None] * 9
    result = prepared({"word": words, "x": range(64)}, scaling="standard")
    assert result.levels["word"] == (*(f"w{i:02}" for i in range(MOST_LEVELS - 1)), "w49")
    assert result.fills == {"word": "w49"}
    assert set(result.values[:, 1:].flat) == {0, 1}
    assert "commonest categories" in result.notes[-1]
    with pytest.raises(InputError, match="fewer categories"):
        prepared({f"c{i}": list("abcdefghijklmnopqrst") for i in range(251)})


def test_nothing_to_cluster_is_an_error():
    with pytest.raises(InputError, match="No column is a feature"):
        prepare(Dataset(pd.DataFrame({"a": [1]}), {"a": "ignored"}))
    with pytest.raises(InputError, match="Every row"):
        prepared({"a": [1, None], "b": [None, 2]}, missing="drop")


def test_a_distance_matrix_is_kept_and_embedded_whatever_the_scaling():
    distances = pdist(np.random.default_rng(0).normal(size=(12, 3)) * [1, 10, 100])
    frame = pd.DataFrame(squareform(distances)).add_prefix("p")
    result = prepare(Dataset(frame, dict.fromkeys(frame, "feature"), True), scaling="standard")
    assert result.features == ("Axis 1", "Axis 2", "Axis 3")
    np.testing.assert_allclose(pdist(result.values), distances)
    np.testing.assert_array_equal(result.distances, frame)
