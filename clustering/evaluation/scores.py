"""Scores for one clustering, with and without true labels, and what each is good for."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn import metrics

from clustering.arrays import NOISE, Floats, Integers
from clustering.distance.edge import Source, as_labelled_space
from clustering.errors import InputError
from clustering.evaluation.partitions import cluster_means
from clustering.evaluation.silhouette import silhouette, why_undefined
from clustering.validation import as_labels

SILHOUETTE_ROWS = 10_000
# Davies–Bouldin compares every pair of centres.
CLUSTER_LIMIT = 3000
CELL_LIMIT = 1_000_000


@dataclass(frozen=True)
class ScoreGuide:
    name: str
    better: Literal["higher", "lower"]
    measures: str
    misleads: str


SCORES = {
    "silhouette": ScoreGuide(
        "Silhouette",
        "higher",
        "How much closer points are to their own cluster than to the next, from −1 to 1.",
        "It favours a few round, far-apart clusters, and rises when hard points become noise.",
    ),
    "calinski_harabasz": ScoreGuide(
        "Calinski–Harabasz",
        "higher",
        "The variance between clusters over the variance within them.",
        "It assumes round clusters and grows with the rows, so compare it on the same rows only.",
    ),
    "davies_bouldin": ScoreGuide(
        "Davies–Bouldin",
        "lower",
        "Each cluster's width against the distance to its most similar neighbour, on average.",
        "It assumes round clusters, and rewards giving an outlier a cluster of its own.",
    ),
    "ari": ScoreGuide(
        "Adjusted Rand index",
        "higher",
        "Agreement on which pairs of rows belong together: 0 by chance, 1 when perfect.",
        "Large classes dominate it, so losing a small one barely shows.",
    ),
    "mi": ScoreGuide(
        "Mutual information",
        "higher",
        "How much a row's cluster tells you about its class, in nats.",
        "It is above 0 by chance, can exceed 1, and never falls when a cluster is split.",
    ),
    "ami": ScoreGuide(
        "Adjusted mutual information",
        "higher",
        "Mutual information rescaled to be 0 by chance and 1 when perfect.",
        "It is lenient when a class is split into several pure clusters.",
    ),
    "nmi": ScoreGuide(
        "Normalised mutual information",
        "higher",
        "Mutual information over the mean entropy of the two labellings, from 0 to 1.",
        "It is not corrected for chance, so many small clusters score well.",
    ),
    "homogeneity": ScoreGuide(
        "Homogeneity",
        "higher",
        "Whether each cluster holds only one class, from 0 to 1.",
        "A cluster for every row scores 1.",
    ),
    "completeness": ScoreGuide(
        "Completeness",
        "higher",
        "Whether each class stays in one cluster, from 0 to 1.",
        "One cluster for all rows scores 1.",
    ),
    "v_measure": ScoreGuide(
        "V-measure",
        "higher",
        "The harmonic mean of homogeneity and completeness.",
        "It equals normalised mutual information, so it is not a second opinion.",
    ),
    "purity": ScoreGuide(
        "Purity",
        "higher",
        "The share of rows that belong to their cluster's commonest class.",
        "It rises with the number of clusters, and is high whenever one class dominates.",
    ),
}
LABEL_SCORES = ("ari", "mi", "ami", "nmi", "homogeneity", "completeness", "v_measure", "purity")


@dataclass(frozen=True)
class Score:
    """Where a score is not defined, `value` is None and `reason` says why."""

    value: float | None
    reason: str | None = None
    sampled: bool = False


@dataclass(frozen=True)
class InternalScores:
    """`scores` has keys of `SCORES`. They leave out noise, which is `noise_share` of the rows."""

    scores: dict[str, Score]
    noise_share: float


@dataclass(frozen=True)
class LabelScores:
    """`scores` has keys of `SCORES`. `contingency` counts rows by `classes` × `clusters`."""

    scores: dict[str, Score]
    contingency: Integers
    classes: tuple[object, ...]
    clusters: tuple[object, ...]


def internal_scores(
    X: Source, labels: ArrayLike, *, metric: str | None = None, seed: int = 0
) -> InternalScores:
    """The scores that need no true labels. Those that need means use the space's coordinates."""
    space, numbers = as_labelled_space(X, labels, metric)
    points = space.coordinates()
    scores = {
        "silhouette": mean_silhouette(space, numbers, seed=seed),
        "calinski_harabasz": calinski_harabasz(points, numbers),
        "davies_bouldin": davies_bouldin(points, numbers),
    }
    return InternalScores(scores, float(np.mean(numbers == NOISE)))


def mean_silhouette(
    X: Source, labels: Integers, *, sample_size: int = SILHOUETTE_ROWS, seed: int = 0
) -> Score:
    result = silhouette(X, labels, sample_size=sample_size, seed=seed)
    return Score(result.mean, result.reason, result.sampled)


def calinski_harabasz(points: Floats, labels: Integers) -> Score:
    members, groups = _clustered(points, labels)
    if reason := why_undefined(np.bincount(groups)):
        return Score(None, reason)
    # scikit-learn answers 1, a poor score, for these perfectly tight clusters.
    if np.array_equal(members, members[np.unique(groups, return_index=True)[1]][groups]):
        return Score(None, "the rows within each cluster are identical")
    return Score(float(metrics.calinski_harabasz_score(members, groups)))


def davies_bouldin(points: Floats, labels: Integers) -> Score:
    """scikit-learn's version answers 0, a perfect score, in small units and for shared centres."""
    members, groups = _clustered(points, labels)
    sizes = np.bincount(groups)
    if reason := why_undefined(sizes):
        return Score(None, reason)
    if len(sizes) > CLUSTER_LIMIT:
        return Score(None, f"it takes at most {CLUSTER_LIMIT:,} clusters")
    centers = cluster_means(members, groups)
    widths = np.bincount(groups, np.linalg.norm(members - centers[groups], axis=1)) / sizes
    apart = cdist(centers, centers)
    np.fill_diagonal(apart, np.inf)
    if apart.min() <= 1e-12 * widths.max():
        return Score(None, "two clusters have the same centre")
    return Score(float(((widths[:, None] + widths) / apart).max(axis=1).mean()))


def _clustered(points: Floats, labels: Integers) -> tuple[Floats, Integers]:
    """The rows that are not noise, moved next to the origin, and their clusters from 0."""
    members = points[labels != NOISE]
    return members - members[:1], np.unique(labels[labels != NOISE], return_inverse=True)[1]


def label_scores(truth: ArrayLike, labels: ArrayLike) -> LabelScores:
    """Score `labels` against true classes.

    Noise counts as one more cluster, so that a method gains nothing by giving up on hard rows.
    """
    table, classes, clusters = contingency(truth, labels)
    known, found = (_categories(each, np.size(truth))[1] for each in (truth, labels))
    homogeneity, completeness, v_measure = metrics.homogeneity_completeness_v_measure(known, found)
    values = {
        "ari": metrics.adjusted_rand_score(known, found),
        "mi": metrics.mutual_info_score(None, None, contingency=table),
        "ami": metrics.adjusted_mutual_info_score(known, found),
        "nmi": metrics.normalized_mutual_info_score(known, found),
        "homogeneity": homogeneity,
        "completeness": completeness,
        "v_measure": v_measure,
        "purity": purity(table),
    }
    scores = {key: Score(float(value)) for key, value in values.items()}
    if len(classes) == 1:
        scores = dict.fromkeys(scores, Score(None, "the true labels have only one class"))
    return LabelScores(scores, table, classes, clusters)


def purity(table: Integers) -> float:
    """The share of rows in their cluster's commonest class, from counts by class × cluster."""
    return float(table.max(axis=0).sum() / table.sum())


def contingency(
    truth: ArrayLike, labels: ArrayLike
) -> tuple[Integers, tuple[Any, ...], tuple[Any, ...]]:
    """The rows counted by class × cluster, then the classes and the clusters in that order."""
    classes, known = _categories(truth, np.size(truth))
    clusters, found = _categories(labels, len(known))
    if len(known) == 0:
        raise InputError("There are no labels. Pass one for each row.")
    if len(classes) * len(clusters) > CELL_LIMIT:
        raise InputError(
            f"{len(classes):,} classes against {len(clusters):,} clusters are too many to compare. "
            "Choose true labels that name groups, not single rows."
        )
    return metrics.cluster.contingency_matrix(known, found), classes, clusters


def _categories(labels: ArrayLike, n_rows: int) -> tuple[tuple[object, ...], Integers]:
    """The distinct labels as given, and each row's place among them."""
    _, first, places = np.unique(as_labels(labels, n_rows), return_index=True, return_inverse=True)
    return tuple(np.asarray(labels)[first].tolist()), places
