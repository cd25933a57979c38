"""Classical scaling: coordinates for rows of which only the distances are known."""

import numpy as np
from scipy.linalg import eigh

from clustering.arrays import Floats

MOST_AXES = 50


def classical_scaling(distances: Floats) -> Floats:
    """Coordinates whose distances match these as nearly as `MOST_AXES` straight axes allow."""
    n_rows, squares = len(distances), distances**2
    means = squares.mean(axis=0)
    products = (means + means[:, None] - means.mean() - squares) / 2
    sizes, axes = eigh(products, subset_by_index=[max(0, n_rows - MOST_AXES), n_rows - 1])
    real = np.flatnonzero(sizes > 1e-9 * sizes[-1])[::-1]
    coordinates = axes[:, real] * np.sqrt(sizes[real])
    # An axis's direction is arbitrary; fixing it gives every machine the same picture.
    farthest = coordinates[np.abs(coordinates).argmax(axis=0), np.arange(len(real))]
    return np.ascontiguousarray(coordinates * np.sign(farthest))


def place_among(to_known: Floats, distances: Floats, coordinates: Floats) -> Floats:
    """Coordinates for more rows, from their distances `to_known` rows that were already scaled."""
    excess = (distances**2).mean(axis=0) - to_known**2
    places: Floats = excess @ coordinates / (2 * (coordinates**2).sum(axis=0))
    return places
