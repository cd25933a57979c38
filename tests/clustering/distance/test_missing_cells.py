import itertools

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import clustering
from clustering.distance.metrics import METRICS
from clustering.distance.space import Space
from clustering.methods.hierarchy import LINKAGES
from tests.known import ANSWERS, built_in

NAN = np.nan


def test_votes_give_rs_distance_and_heights():
    votes, known = built_in("votes"), ANSWERS["votes"]
    distances = squareform(Space(votes).pairwise())
    assert distances[0, 1] == pytest.approx(known["dist_Alabama_Alaska"], rel=1e-12)
    tree = clustering.hierarchy(votes, "complete", allow_missing=True)
    assert tree.heights == pytest.approx(known["complete_linkage_heights"], rel=1e-12)


@pytest.mark.parametrize(
    "metric", [name for name, row in METRICS.items() if row.gap_rule is not None]
)
@pytest.mark.parametrize("offset", [0, 1e6])
def test_each_pair_is_scipys_distance_on_its_shared_columns(metric, offset):
    random = np.random.default_rng(0)
    points = random.normal(offset, size=(15, 12))
    points[random.random(points.shape) < 0.15] = NAN
    expected = []
    for pair in itertools.combinations(points, 2):
        shared = ~np.isnan(pair).any(axis=0)
        power = {"euclidean": 0.5, "manhattan": 1}.get(metric, 0)
        plain = pdist(np.array(pair)[:, shared], METRICS[metric].formula)[0]
        expected.append(plain / shared.mean() ** power)
    assert Space(points, METRICS[metric]).pairwise() == pytest.approx(expected, rel=1e-8, abs=1e-14)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_an_empty_column_only_stretches_the_tree(linkage):
    points = np.random.default_rng(1).normal(size=(30, 3))
    padded = np.column_stack([points, np.full(30, NAN)])
    heights = clustering.hierarchy(padded, linkage, allow_missing=True).heights
    assert heights == pytest.approx(clustering.hierarchy(points, linkage).heights * (4 / 3) ** 0.5)


@pytest.mark.parametrize(
    ("rows", "metric", "message"),
    [
        ([[1, 2, 3], [1, NAN, NAN], [NAN, 2, 3]], "euclidean", "b and c have no filled cell"),
        ([[0.1, 0.1, 0.1, 5], [1, 2, 4, NAN]], "correlation", "a and b share too few different"),
        ([[1, 2, 3], [4, NAN, 4]], "correlation", "b is the same in every cell"),
        ([[1, 2, 3], [0, NAN, 0]], "cosine", "b is all zeros"),
    ],
)
def test_a_pair_without_a_distance_is_named(rows, metric, message):
    with pytest.raises(clustering.InputError, match=message):
        clustering.hierarchy(rows, "average", metric=metric, allow_missing=True, names="abc")


def test_missing_cells_are_refused_by_default_and_past_the_limit():
    with pytest.raises(clustering.InputError, match="missing value"):
        clustering.hierarchy(built_in("votes"))
    with pytest.raises(clustering.InputError, match="at most 10,000 rows"):
        clustering.hierarchy(np.tile([1, NAN], (10_001, 1)), allow_missing=True)
