"""Scaling, averaging and filling a table of numbers that has missing cells."""

import numpy as np

from clustering.arrays import Floats
from clustering.data.preparing.steps import fill_from_similar
from clustering.data.preparing.typical import find_typical


def standardise(cells: Floats, axis: int) -> Floats:
    """Mean 0 and standard deviation 1 along `axis`. What never varies becomes 0.

    Every row and column must have a value.
    """
    varies = np.nanmax(cells, axis, keepdims=True) > np.nanmin(cells, axis, keepdims=True)
    spreads = np.where(varies, np.nanstd(cells, axis, keepdims=True), np.inf)
    scaled: Floats = (cells - np.nanmean(cells, axis, keepdims=True)) / spreads
    return scaled


def filled_from_similar(cells: Floats) -> Floats:
    """Each gap takes its value from similar rows. Every column must have a value."""
    if not (gaps := np.isnan(cells)).any():
        return cells
    scaled = standardise(cells, axis=0)
    scaled = fill_from_similar(scaled, *find_typical(scaled))
    return np.where(gaps, scaled * np.nanstd(cells, axis=0) + np.nanmean(cells, axis=0), cells)


def band_means(cells: Floats, size: int) -> Floats:
    """The means of each `size` rows in turn, over the cells that are there."""
    starts, present = np.arange(0, len(cells), size), ~np.isnan(cells)
    counts = np.add.reduceat(present.astype(float), starts)
    means: Floats = np.add.reduceat(np.where(present, cells, 0), starts) / np.where(
        counts > 0, counts, np.nan
    )
    return means
