import numpy as np
import pytest

from benchmarks.verdict_rates import FAMILIES
from clustering import InputError, gap_statistic, load_dataset, prepare
from tests.known import ANSWERS, case

GAUSS90 = prepare(load_dataset("gauss90"), scaling="none").values


def test_gauss90_matches_the_answer_key():
    key, result = ANSWERS["gauss90"], gap_statistic(GAUSS90, 10, n_references=300)
    assert np.exp(result.log_w[:3]) == pytest.approx(key["best_inertia_k_1_to_10"][:3], rel=1e-3)
    assert np.exp(result.log_w) == pytest.approx(key["best_inertia_k_1_to_10"], rel=0.02)
    assert result.gap == pytest.approx(key["gap_B1000"]["gap"], abs=0.04)
    assert result.standard_error == pytest.approx(key["gap_B1000"]["SE.sim"], abs=0.012)
    assert result.best_k == 3
    assert list(result.rule_picks.values()) == [3, 1, 3]


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
@pytest.mark.parametrize(
    ("name", "k"), [("gap_grid9", 9), ("gap_three", 3), ("gap_no_structure", 1)]
)
def test_hard_cases(name, k, method):
    assert gap_statistic(case(name)[0], 12, method=method).best_k == k


@pytest.mark.parametrize("family", FAMILIES)
def test_fresh_draws_are_counted_right(family):
    random = np.random.default_rng(5)
    draws = [FAMILIES[family](random) for _ in range(5)]
    assert sum(gap_statistic(points, 10).best_k == k for points, k in draws) >= 4


def test_a_small_far_cluster_is_found():
    points = np.random.default_rng(0).standard_normal((400, 10))
    points[:20, 0] += 8
    assert gap_statistic(points, 10).best_k == 2


def test_a_long_tail_is_seldom_taken_for_clusters():
    samples = np.random.default_rng(1).lognormal(size=(10, 300, 2))
    assert sum(gap_statistic(points, 10).best_k == 1 for points in samples) >= 7


def test_units_and_constant_columns_change_nothing():
    plain = gap_statistic(GAUSS90, 6)
    assert gap_statistic(GAUSS90 * 1e-3 + 1e5, 6).gap == pytest.approx(plain.gap, abs=1e-5)
    padded = gap_statistic(np.column_stack([GAUSS90, np.full(90, 0.1)]), 6)
    assert padded.log_w == pytest.approx(plain.log_w)
    assert padded.best_k == plain.best_k


def test_references_fill_the_chosen_box():
    along = np.random.default_rng(0).random(200)
    line = np.column_stack([along, 2 * along + 5])
    box, pca = (gap_statistic(line, 3, reference=r).reference_sample for r in ("box", "pca"))
    assert ((box >= line.min(axis=0)) & (box <= line.max(axis=0))).all()
    assert abs(np.corrcoef(box.T)[0, 1]) < 0.3
    assert pca[:, 1] == pytest.approx(2 * pca[:, 0] + 5)


@pytest.mark.parametrize("n_features", [1, 2])
def test_a_rating_scale_has_no_clusters(n_features):
    ratings = np.random.default_rng(0).integers(1, 6, (300, n_features))
    assert gap_statistic(ratings, 10).best_k == 1


def test_large_input_states_its_sample():
    result = gap_statistic(np.tile(GAUSS90, (100, 1)), 4, n_references=2)
    assert (len(result.rows), result.best_k) == (5000, 3)
    assert "5,000 of the 9,000" in result.notes[0]


@pytest.mark.parametrize(
    "options",
    [{"k_max": 0}, {"k_max": 80}, {"n_references": 1}, {"reference": "ball"}, {"method": "x"}],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        gap_statistic(GAUSS90, **{"k_max": 5} | options)


@pytest.mark.parametrize("n_groups", [1, 3])
def test_a_table_far_wider_than_tall_keeps_its_distances_and_its_answer(n_groups):
    random = np.random.default_rng(0)
    groups = np.arange(45) % n_groups
    X = (random.normal(size=(45, 600)) + random.normal(size=(n_groups, 600))[groups]).round(1)
    gap = gap_statistic(X, 4, n_references=3)
    within = sum(X[groups == g].var(axis=0).sum() * (groups == g).sum() for g in range(n_groups))
    assert gap.best_k == n_groups
    assert gap.log_w[n_groups - 1] == pytest.approx(np.log(within))
