import numpy as np
import pytest

from clustering import select_mixture
from clustering.evaluation.information import Information, best_count
from clustering.methods.mixture import COVARIANCES


def curves(points, most, covariance="full"):
    fits = select_mixture(points, most, covariance=covariance).fits
    return Information.of(fits)


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_a_component_for_each_row_never_wins(covariance):
    found = curves(np.random.default_rng(0).normal(size=(12, 2)), 10, covariance)
    assert np.isnan(found.bic[-1])
    assert best_count(found.bic) == 1
    assert "too few rows" in found.notes[0]


def test_one_wild_value_does_not_hide_two_groups():
    random = np.random.default_rng(0)
    points = np.r_[random.normal(0, 1, 200), random.normal(8, 1, 200), 9999][:, None]
    assert best_count(curves(points, 4).bic) == 3


@pytest.mark.parametrize("seed", range(3))
def test_five_values_never_make_more_than_five_components(seed):
    answers = np.random.default_rng(seed).integers(1, 6, 5000).astype(float)
    selection = select_mixture(answers, 10)
    found = Information.of(selection.fits)
    assert np.isnan(found.bic).tolist() == [False] * 5 + [True] * 5
    assert selection.best is selection.fits[best_count(found.bic) - 1]


def test_one_value_is_no_choice():
    assert best_count(np.array([5.0, np.nan])) is None
