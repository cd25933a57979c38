import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

import clustering
from clustering.distance.space import Space
from clustering.methods.mixture import COVARIANCES, METHOD, Components, watched_steps
from tests.known import ANSWERS, CASES, built_in, case, same_partition

KEY = ANSWERS["mixture-1d"]


def three_groups(seed, d):
    random = np.random.default_rng(seed)
    stretch = random.normal(size=(3, d, d)) + 2 * np.eye(d)
    return np.vstack([random.normal(size=(150, d)) @ s + 7 * i for i, s in enumerate(stretch)])


@pytest.mark.parametrize("seed", range(4))
def test_bic_picks_three_on_the_lab_mixture(seed):
    selection = clustering.select_mixture(built_in("mixture-1d"), 9 if seed == 0 else 4, seed=seed)
    assert selection.best is selection.fits[2]
    assert 25673.1 < selection.best.bic < 25673.3
    one = KEY["converged"]["1"]
    assert (selection.fits[0].bic, selection.fits[0].aic) == pytest.approx((one["bic"], one["aic"]))


def test_plain_em_matches_the_answer_key():
    start = Components(np.full(3, 1 / 3), np.array([[-2.0], [3], [8]]), np.full((3, 1, 1), 4.0))
    steps = list(clustering.mixture_steps(built_in("mixture-1d"), start, max_iter=100, tol=0))
    for n_steps in (1, 10, 100):
        step, key = steps[n_steps], KEY["em_from_fixed_start"][str(n_steps)]
        assert step.weights == pytest.approx(key["weights"])
        assert step.means.ravel() == pytest.approx(key["means"])
        assert np.sqrt(step.covariances.ravel()) == pytest.approx(key["sds"])
        assert step.log_likelihood == pytest.approx(key["loglik"])


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("d", [1, 3])
def test_fit_agrees_with_scikit_learn_and_scipy(covariance, d):
    X = three_groups(d, d)
    ours = clustering.gaussian_mixture(X, 3, covariance=covariance, tol=1e-10)
    options = {"tol": 1e-10, "max_iter": 5000, "reg_covar": 0, "random_state": 0}
    theirs = GaussianMixture(3, covariance_type=covariance, means_init=ours.means, **options).fit(X)
    assert (ours.bic, ours.aic) == pytest.approx((theirs.bic(X), theirs.aic(X)), abs=1e-3)
    parts = zip(ours.weights, ours.means, ours.covariances, strict=True)
    joint = np.column_stack([w * multivariate_normal(m, c).pdf(X) for w, m, c in parts])
    probabilities, log_density = ours.evaluate(X)
    np.testing.assert_allclose(log_density, np.log(joint.sum(axis=1)), rtol=1e-10)
    np.testing.assert_allclose(probabilities, joint / joint.sum(axis=1)[:, None], atol=1e-12)
    assert ours.log_likelihood == pytest.approx(log_density.sum())


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("seed", range(3))
def test_likelihood_never_falls(covariance, seed):
    X = three_groups(seed, 2).round(0)
    steps = watched_steps(Space(X), 3, covariance, seed)
    assert (np.diff([step.log_likelihood for step in steps]) > -1e-8).all()


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("slug", ["iris", "gauss20", "gauss90"])
@pytest.mark.parametrize("most_rows", [5000, 15])
def test_the_fit_is_never_worse_than_the_watched_run(slug, covariance, most_rows, monkeypatch):
    monkeypatch.setattr("clustering.methods.mixture._affordable_rows", lambda _: most_rows)
    space = Space(built_in(slug))
    for k, seed in itertools.product((3, 5, 8), range(3)):
        *_, watched = watched_steps(space, k, covariance, seed)
        best = METHOD.fit(space, n_components=k, covariance=covariance, fit_seed=seed)
        assert best.log_likelihood > watched.log_likelihood - 1e-4


def test_five_components_on_iris():
    assert clustering.gaussian_mixture(built_in("iris"), 5).log_likelihood > -141.65


def test_collinear_columns_are_fine_and_named():
    frame = pd.read_csv(CASES / "gmm_collinear.csv")
    truth = frame.pop("truth")
    fit = clustering.gaussian_mixture(frame, 2)
    assert same_partition(fit.labels, truth)
    assert "total" in fit.notes[0]


def test_rounded_answers_are_not_mistaken_for_clusters():
    selection = clustering.select_mixture(case("gmm_likert")[0], 10)
    assert selection.best is selection.fits[0]
    assert min(np.diagonal(f.covariances, 0, 1, 2).min() for f in selection.fits) >= 1 / 12


def test_small_units_and_cigars():
    X, truth = case("gmm_small_units")
    assert same_partition(clustering.select_mixture(X, 4).best.labels, truth)
    X, truth = case("gmm_cigars")
    fit = clustering.gaussian_mixture(X, 2)
    assert same_partition(fit.labels, truth)
    assert fit.log_likelihood == pytest.approx(-1454.014, abs=1e-3)


def test_a_stray_point_gets_no_needle_of_a_component():
    X = np.vstack([built_in("gauss90"), [[40, 40]]])
    fit = clustering.gaussian_mixture(X, 4)
    assert np.bincount(fit.labels)[fit.labels[-1]] == 1
    assert np.linalg.eigvalsh(fit.covariances).min() > 0.05


def test_it_says_when_it_has_not_converged():
    assert not clustering.gaussian_mixture(built_in("mixture-1d"), 5, max_iter=3).converged
    assert clustering.gaussian_mixture(built_in("blobs"), 4).converged


def test_samples_follow_the_model():
    fit = clustering.gaussian_mixture(three_groups(0, 2), 3)
    points, made_by = fit.sample(60_000)
    np.testing.assert_allclose(np.bincount(made_by) / 60_000, fit.weights, atol=0.01)
    np.testing.assert_allclose(np.cov(points[made_by == 0].T), fit.covariances[0], atol=0.2)


def test_a_sampled_fit_labels_and_scores_every_row():
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 6000)
    X = random.normal(size=(6000, 2)) + 12 * truth[:, None]
    whole, sampled = (
        clustering.gaussian_mixture(X, 3),
        clustering.gaussian_mixture(X, 3, sample_size=600),
    )
    assert len(set(zip(truth, sampled.labels, strict=True))) == 3
    assert sampled.log_likelihood == pytest.approx(sampled.evaluate(X)[1].sum())
    assert 0 < whole.log_likelihood - sampled.log_likelihood < 0.05 * len(X)
    assert "sample of 600 rows" in sampled.notes[0]
    assert clustering.gaussian_mixture(X, 3, sample_size=6000).notes == ()
