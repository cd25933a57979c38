import numpy as np
import pytest
from scipy.stats import gaussian_kde, kstest, norm

import clustering
from tests.known import ANSWERS, built_in


def test_the_labs_densities():
    known = ANSWERS["mixture-1d"]["kde"]
    estimate = clustering.kernel_density(built_in("mixture-1d"), known["bandwidth"])
    assert estimate.density(known["at"]) == pytest.approx(known["density"], rel=1e-9)


@pytest.mark.parametrize(("n", "tolerance"), [(300, 1e-5), (30_000, 1e-3)])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e3, 1e12)])
def test_agrees_with_scipy_in_any_units(n, tolerance, scale, offset):
    values, at = np.random.default_rng(n).normal(size=n), np.linspace(-2, 2, 9)
    expected = gaussian_kde(values, 0.2 / values.std(ddof=1))(at)
    estimate = clustering.kernel_density(values * scale + offset, 0.2 * scale)
    assert estimate.density(at * scale + offset) * scale == pytest.approx(expected, rel=tolerance)


def test_samples_follow_the_estimate():
    values = np.array([0.0, 1.0, 10.0])
    draws = clustering.kernel_density(values, 0.5).sample(5000, seed=1)
    assert kstest(draws, lambda x: norm.cdf(x[:, None], values, 0.5).mean(axis=1)).pvalue > 0.01


def test_the_default_bandwidth_survives_equal_quartiles():
    assert clustering.kernel_density([1, 2, 3, 4, 5]).bandwidth == pytest.approx(
        0.9 * (2 / 1.34) * 5**-0.2
    )
    assert clustering.kernel_density([0] * 20 + [1]).bandwidth > 0


@pytest.mark.parametrize(
    ("x", "bandwidth", "cause"),
    [
        ([1, 2], 0, "above 0"),
        ([[1, 2], [3, 4]], 1, "one column"),
        ([1, np.nan], 1, "missing"),
        ([3, 3], None, "equal"),
    ],
)
def test_bad_input(x, bandwidth, cause):
    with pytest.raises(clustering.InputError, match=cause):
        clustering.kernel_density(x, bandwidth)
