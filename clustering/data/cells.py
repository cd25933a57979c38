"""Scaling a table whose missing cells must stay missing."""

import numpy as np

from clustering.arrays import Floats


def standardise(cells: Floats, axis: int) -> Floats:
    """Mean 0 and standard deviation 1 along `axis`. What never varies becomes 0.

    Every row and column must have a value.
    """
    varies = np.nanmax(cells, axis, keepdims=True) > np.nanmin(cells, axis, keepdims=True)
    spreads = np.where(varies, np.nanstd(cells, axis, keepdims=True), np.inf)
    scaled: Floats = (cells - np.nanmean(cells, axis, keepdims=True)) / spreads
    return scaled


def band_means(cells: Floats, size: int) -> Floats:
    """The means of each `size` rows in turn, over the cells that are there."""
    starts, present = np.arange(0, len(cells), size), ~np.isnan(cells)
    counts = np.add.reduceat(present.astype(float), starts)
    means: Floats = np.add.reduceat(np.where(present, cells, 0), starts) / np.where(
        counts > 0, counts, np.nan
    )
    return means
