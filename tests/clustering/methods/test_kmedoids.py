import numpy as np
import pandas as pd
import pytest

import clustering
from tests.known import R_ANSWERS, R_TABLES, people, random_points

POINTS = pd.read_csv(R_TABLES / "points.csv")


@pytest.mark.parametrize("metric", ["gower", "euclidean", "manhattan"])
def test_the_cost_is_never_above_pams(metric):
    table, pam = people() if metric == "gower" else POINTS, R_ANSWERS[f"{metric}_pam_costs"]
    costs = np.array([clustering.kmedoids(table, k, metric=metric).cost for k in range(1, 7)])
    assert (costs <= np.multiply(pam, 1 + 1e-9)).all()
    assert costs[:2] == pytest.approx(pam[:2])


def test_medoids_and_silhouette_are_pams():
    assert clustering.kmedoids(POINTS, 4).medoids.tolist() == R_ANSWERS["four_medoids"]
    score = clustering.silhouette(people(), R_ANSWERS["gower_pam_labels"], metric="gower")
    assert [score.mean] == pytest.approx(R_ANSWERS["gower_pam_silhouette"])


@pytest.mark.parametrize("seed", range(6))
def test_no_single_swap_lowers_the_cost(seed):
    X, k = random_points(seed), 2 + seed
    fit, matrix = clustering.kmedoids(X, k, seed=seed), clustering.distances(X)
    assert matrix[np.arange(len(X)), fit.medoids[fit.labels]].sum() == pytest.approx(fit.cost)
    for leaving in range(k):
        rest = matrix[np.delete(fit.medoids, leaving)].min(axis=0)
        assert np.minimum(matrix, rest).sum(axis=1).min() >= fit.cost * (1 - 1e-9)


def test_past_the_limit_medoids_come_from_a_seeded_sample_and_every_row_counts():
    X = random_points(2)
    whole, first, again = (clustering.kmedoids(X, 4, sample_size=n) for n in (1000, 150, 150))
    assert first.notes == ("The medoids were chosen on a sample of 150 rows.",)
    assert first.medoids.tolist() == again.medoids.tolist()
    assert len(first.labels) == len(X)
    assert whole.cost <= first.cost < 1.1 * whole.cost


def test_k_is_capped_at_the_distinct_rows():
    fit = clustering.kmedoids([0, 0, 0, 5, 5], 4)
    assert (fit.labels.tolist(), fit.cost) == ([0, 0, 0, 1, 1], 0)
    assert "Only 2 of the 4" in fit.notes[0]
