"""Flat views of data with any number of features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from clustering.arrays import Floats, Integers
from clustering.sampling import sample_rows

TSNE_ROWS = 2000
# Wider data reach t-SNE as this many principal components.
TSNE_FEATURES = 50


@dataclass(frozen=True, eq=False)
class Projection:
    """`xy` places each row. `basis` is the (n_features, 2) linear map that put it there.

    A "plane" shows two features as they are. A "strip" shows one, with random heights. A "map"
    has longitude across and latitude up, and draws a unit up `aspect` times as long as one across.
    A "scaling" keeps some other distance than the Euclidean. There `basis` is only the nearest
    linear map, and `bend`, if there is one, is the true one.
    """

    kind: Literal["plane", "strip", "pca", "map", "scaling"]
    xy: Floats
    titles: tuple[str, str]
    origin: Floats
    basis: Floats
    aspect: float = 1.0
    bend: Callable[[Floats], Floats] | None = None

    def project(self, points: Floats) -> Floats:
        return self.bend(points) if self.bend else (points - self.origin) @ self.basis

    def lift(self, xy: Floats) -> Floats:
        """Points in the space of the features that `basis` puts at these places."""
        return self.origin + xy @ np.linalg.pinv(self.basis)


def project(values: Floats, features: Sequence[str]) -> Projection:
    n_rows, n_features = values.shape
    origin, basis = np.zeros(n_features), np.eye(n_features, 2)
    if n_features == 1:
        heights = np.random.default_rng(0).uniform(-1, 1, n_rows)
        xy = np.column_stack([values, heights])
        return Projection("strip", xy, (features[0], ""), origin, basis)
    if n_features == 2:
        return Projection("plane", values, (features[0], features[1]), origin, basis)
    return principal_components(values, 2).view(values)


def feature_pair(values: Floats, features: Sequence[str], first: int, second: int) -> Projection:
    """Any two features, by their positions."""
    basis = np.zeros((values.shape[1], 2))
    basis[[first, second], [0, 1]] = 1
    titles = features[first], features[second]
    return Projection("plane", values[:, [first, second]], titles, np.zeros(len(basis)), basis)


@dataclass(frozen=True, eq=False)
class Components:
    """`loadings` is (n_features, n_components), in unit columns. `shares` are of the variance."""

    mean: Floats
    loadings: Floats
    shares: Floats

    def view(self, values: Floats) -> Projection:
        basis = self.loadings[:, :2]
        first, second = (f"PC{i + 1} ({self.shares[i]:.0%} of variance)" for i in range(2))
        return Projection("pca", (values - self.mean) @ basis, (first, second), self.mean, basis)


def principal_components(values: Floats, most: int = 10) -> Components:
    """Up to `most` components, and never fewer than two: any that the data lack are zero."""
    mean, found = values.mean(axis=0), min(most, *values.shape)
    loadings, shares = np.zeros((len(mean), max(2, found))), np.zeros(max(2, found))
    if np.ptp(values, axis=0).any():
        pca = PCA(found, random_state=0).fit(values - mean)
        loadings[:, :found], shares[:found] = pca.components_.T, pca.explained_variance_ratio_
    return Components(mean, loadings, shares)


def tsne(values: Floats, *, seed: int = 0, most: int = TSNE_ROWS) -> tuple[Integers, Floats]:
    """The rows that were placed (a seeded sample, if there are over `most`) and their places."""
    rows = sample_rows(len(values), most, seed)
    sample = values[rows]
    components = principal_components(sample, TSNE_FEATURES)
    scores = (sample - components.mean) @ components.loadings
    if len(rows) < 4 or not components.shares.any():
        return rows, scores[:, :2]  # too few neighbours to arrange
    # t-SNE works in single precision, which data in very large or small units would overflow.
    scores /= scores[:, 0].std()
    perplexity = min(30.0, (len(rows) - 1) / 3)
    # The jitter lets data that lie on a line spread into the plane.
    start = 1e-4 * scores[:, :2] + np.random.default_rng(seed).normal(0, 1e-7, (len(rows), 2))
    model = TSNE(perplexity=perplexity, init=start, max_iter=500, random_state=seed)
    return rows, model.fit_transform(scores).astype(np.float64)
