"""Flat views of data with any number of features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.decomposition import PCA

from clustering.arrays import Floats


@dataclass(frozen=True, eq=False)
class Projection:
    """`xy` places each row. `basis` is the (n_features, 2) linear map that put it there.

    A "plane" shows two features as they are. A "strip" shows one, with random heights.
    """

    kind: Literal["plane", "strip", "pca"]
    xy: Floats
    titles: tuple[str, str]
    origin: Floats
    basis: Floats

    def project(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.basis


def project(values: Floats, features: Sequence[str]) -> Projection:
    n_rows, n_features = values.shape
    origin, basis = np.zeros(n_features), np.eye(n_features, 2)
    if n_features == 1:
        heights = np.random.default_rng(0).uniform(-1, 1, n_rows)
        xy = np.column_stack([values, heights])
        return Projection("strip", xy, (features[0], ""), origin, basis)
    if n_features == 2:
        return Projection("plane", values, (features[0], features[1]), origin, basis)

    origin, shares = values.mean(axis=0), np.zeros(2)
    if np.ptp(values, axis=0).any():
        pca = PCA(2, random_state=0).fit(values - origin)
        basis, shares = pca.components_.T, pca.explained_variance_ratio_
    first, second = (f"PC{axis} ({share:.0%} of variance)" for axis, share in enumerate(shares, 1))
    return Projection("pca", (values - origin) @ basis, (first, second), origin, basis)
