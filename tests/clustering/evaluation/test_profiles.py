import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_samples

from clustering import InputError, profile_clusters, silhouette
from clustering.distance.space import Space
from clustering.evaluation.profiles import borderline_rows, typical_rows
from clustering.evaluation.silhouette import estimate_silhouettes, next_clusters

SHOPPERS = pd.DataFrame(
    {"income": [90, 110, 10, 30, 55, 65], "spending": [1, 3, 9, 11, 5, 7], "floor": 2.1}
)
LABELS = [0, 0, 1, 1, 2, 2]


def test_a_case_worked_by_hand():
    profiles = profile_clusters(SHOPPERS, LABELS)
    assert profiles.sizes.tolist() == [2, 2, 2]
    assert profiles.means["income"].tolist() == [100, 20, 60]
    assert profiles.contrasts.at[0, "income"] == pytest.approx((100 - 40) / (6850 / 6) ** 0.5)
    assert profiles.separation.to_dict() == pytest.approx(
        {"income": 6400 / 6850, "spending": 64 / 70, "floor": 0}
    )
    assert [profiles.describe(cluster) for cluster in range(3)] == [
        "high income, low spending",
        "low income, high spending",
        "near the average on every feature",
    ]


def test_contrasts_match_a_naive_oracle_with_noise_gaps_and_a_large_offset():
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(200, 3)) + 1e8, random.integers(-1, 4, 200)
    values[random.random(values.shape) < 0.1] = np.nan
    profiles = profile_clusters(values, labels)
    assert profiles.n_noise == (labels == -1).sum()
    for cluster in range(4):
        own, rest = (np.nanmean(values[m], axis=0) for m in (labels == cluster, labels != cluster))
        expected = (own - rest) / np.nanstd(values, axis=0)
        np.testing.assert_allclose(profiles.contrasts.loc[cluster], expected, atol=1e-5)


def test_a_large_cluster_is_described_against_the_rest():
    profiles = profile_clusters(pd.DataFrame({"age": [20] * 95 + [70] * 5}), [0] * 95 + [1] * 5)
    assert (profiles.describe(0), profiles.describe(1)) == ("low age", "high age")


def test_categories_become_shares():
    profiles = profile_clusters(pd.DataFrame({"town": ["A", "A", None, "B"]}), [0, 0, 1, 1])
    assert profiles.means["town = B"].tolist() == [0, 1]
    assert profiles.describe(0) == "mostly town = A"


def test_one_cluster_none_and_wrong_labels():
    assert profile_clusters(SHOPPERS, [0] * 6).describe(0) == "all the rows"
    assert len(profile_clusters(SHOPPERS, [-1] * 6).clusters) == 0
    with pytest.raises(InputError, match="6 rows"):
        profile_clusters(SHOPPERS, [0, 1])


def test_typical_and_borderline_rows():
    points = np.array([[0.0], [1], [2], [3], [6], [10], [11], [-30], [-31]])
    labels, members = np.array([0, 0, 0, 0, 0, 1, 1, 2, 2]), np.arange(5)
    score = silhouette(points, labels)
    assert typical_rows(points, members, score, 1).tolist() == [2]
    assert borderline_rows(members, score.values, 2).tolist() == [4, 3]
    assert next_clusters(Space(points), labels, np.array([4, 5, 7])).tolist() == [1, 0, 0]
    undefined = silhouette(points[:5], labels[:5])
    assert typical_rows(points, members, undefined, 2).tolist() == [2, 3]


@pytest.mark.parametrize(("n", "tolerance"), [(300, 1e-6), (4000, 0.05)])
def test_estimated_silhouettes_follow_scikit_learn(n, tolerance):
    random = np.random.default_rng(0)
    labels = np.append(random.integers(-1, 3, n - 1), 3)
    points = random.normal(size=(n, 2)) + 3 * labels[:, None]
    found, clustered = estimate_silhouettes(Space(points), labels), labels >= 0
    assert np.isnan(found[~clustered]).all()
    expected = silhouette_samples(points[clustered], labels[clustered])
    np.testing.assert_allclose(found[clustered], expected, atol=tolerance)
