import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_blobs

from clustering import InputError, internal_scores, kmeans, label_scores
from clustering.evaluation.scores import SCORES
from tests.known import ANSWERS, case

KEYS = {"CH": "calinski_harabasz", "DB": "davies_bouldin", "MI_nats": "mi"}
X, TRUTH = make_blobs(500, centers=4, random_state=1)


def values(result):
    return {key: score.value for key, score in result.scores.items()}


@pytest.mark.parametrize("k", [2, 3, 4])
def test_four_blobs_match_the_answer_key(k):
    expected = dict(ANSWERS["four-blobs"]["best_known_by_k"][str(k)])
    fit = kmeans(X, k)
    assert fit.inertia == pytest.approx(expected.pop("inertia"))
    del expected["negative_silhouettes"]
    found = values(internal_scores(X, fit.labels)) | values(label_scores(TRUTH, fit.labels))
    assert found.keys() == SCORES.keys()
    for name, value in expected.items():
        assert found[KEYS.get(name, name.lower())] == pytest.approx(value), name


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-12, 0)])
def test_internal_scores_match_scikit_learn_in_any_units(scale, offset):
    assert values(internal_scores(X * scale + offset, TRUTH)) == pytest.approx(
        {
            "silhouette": metrics.silhouette_score(X, TRUTH),
            "calinski_harabasz": metrics.calinski_harabasz_score(X, TRUTH),
            "davies_bouldin": metrics.davies_bouldin_score(X, TRUTH),
        }
    )


def test_noise_is_left_out_and_counted():
    points, labels = case("silhouette_noise")[0], [0, 0, 0, 1, 1, 1, -1, -1, -1]
    result = internal_scores(points, labels)
    assert result.scores["silhouette"].value == pytest.approx(0.933208, abs=1e-6)
    assert result.noise_share == pytest.approx(1 / 3)
    assert values(result) == values(internal_scores(points[:6], labels[:6]))


@pytest.mark.parametrize(
    ("labels", "reason"),
    [([0, 0, 0, 0], "two clusters"), ([-1] * 4, "two clusters"), ([0, 1, 2, 3], "own cluster")],
)
def test_undefined_scores_give_the_reason(labels, reason):
    for score in internal_scores(case("silhouette_undefined")[0], labels).scores.values():
        assert score.value is None
        assert reason in score.reason


def test_a_singleton_scores_zero():
    result = internal_scores(case("silhouette_undefined")[0], [0, 0, 0, 1])
    assert result.scores["silhouette"].value == pytest.approx(0.569048, abs=1e-6)


def test_division_by_zero_is_not_a_score():
    labels = [0, 0, 1, 1]
    assert "identical" in internal_scores([1, 1, 5, 5], labels).scores["calinski_harabasz"].reason
    assert "same centre" in internal_scores([-1, 1, -5, 5], labels).scores["davies_bouldin"].reason


def test_contingency_keeps_names_and_noise():
    result = label_scores(["b", "b", "a", "a", "a"], [7, 7, 7, 3, -1])
    assert (result.classes, result.clusters) == (("a", "b"), (-1, 3, 7))
    assert result.contingency.tolist() == [[1, 1, 1], [0, 0, 2]]
    assert result.scores["purity"].value == pytest.approx(0.8)


def test_one_class_cannot_judge_a_clustering():
    assert "one class" in label_scores(["a"] * 4, [0, 0, 1, 1]).scores["ari"].reason


@pytest.mark.parametrize(
    ("truth", "labels", "message"),
    [([0, 1], [0], "1 labels for 2 rows"), (np.arange(2000), np.arange(2000), "too many")],
)
def test_bad_labels_are_refused(truth, labels, message):
    with pytest.raises(InputError, match=message):
        label_scores(truth, labels)
