import numpy as np
import pytest

import clustering
from clustering.evaluation.outliers import without_strays
from tests.known import ANSWERS, built_in


def test_planting_moves_the_labs_rows_in_a_copy():
    values = built_in("mixture-1d")[:, 0].copy()
    planted = clustering.plant_outliers(values, 20, 50)
    moved = np.flatnonzero(planted.values != values).tolist()
    assert moved == planted.rows.tolist() == ANSWERS["mixture-1d"]["outlier_rows_0based"]


@pytest.mark.parametrize("count", [0, 7, 10])
def test_planted_rows_are_all_different(count):
    assert np.count_nonzero(clustering.plant_outliers(np.zeros(10), count, 1).values) == count


def test_outcomes_worked_by_hand():
    flags = clustering.flag_outliers([-1, -9, -10, -12, -2], threshold=-9, planted=[0, 3])
    assert flags.flagged.tolist() == [2, 3]
    assert [flags.found, flags.missed, flags.false_alarms] == [[3], [0], [2]]


def test_a_quantile_flags_the_same_rows_in_any_units():
    values = np.random.default_rng(0).normal(size=500)
    flagged = [
        clustering.flag_outliers(
            clustering.gaussian_mixture(x, 1).evaluate(x)[1], quantile=0.02
        ).flagged.tolist()
        for x in (values, 1000 * values)
    ]
    assert flagged[0] == flagged[1] == sorted(np.argsort(-abs(values - values.mean()))[:10])


@pytest.mark.parametrize("strays", [[9999], [-999] * 8, [500, 500.001]])
@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_a_stray_value_cannot_hide_under_its_own_component(strays, k):
    values = np.append(strays, np.random.default_rng(0).normal(size=1000))
    scores = without_strays(clustering.gaussian_mixture(values, k), values).evaluate(values)[1]
    assert scores[: len(strays)].max() < scores[len(strays) :].min()


@pytest.mark.parametrize(
    "options", [{}, {"threshold": 1, "quantile": 0.1}, {"quantile": 5}, {"threshold": np.nan}]
)
def test_bad_thresholds(options):
    with pytest.raises(clustering.InputError, match=r"threshold|quantile"):
        clustering.flag_outliers([1, 2], **options)


def test_too_many_outliers():
    with pytest.raises(clustering.InputError, match="Plant fewer"):
        clustering.plant_outliers([1, 2], 3, 1)
