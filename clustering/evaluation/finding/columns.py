"""What each column can contribute: whether it can hold clusters, and the gaps that it fakes."""

import numpy as np
from scipy.special import chdtrc

from clustering.arrays import Floats, Integers, Mask
from clustering.kernels.valleys import surest_valley

# The chance that a column of pure noise seems tied to some other column.
FALSE_TIE = 0.01
# In standard errors. Many columns are tried, so this is more than a border needs.
SURE_OF_COLUMN = 3.5
# A column is a scale of steps when values that each hold COMMON of the rows hold MOSTLY all.
COMMON, MOSTLY = 0.03, 0.75
# A value is a pile when it is this many times as common as any other.
PILE = 5
# A column that mostly has this few values draws no curves.
FEW_LEVELS = 4
ROWS_PER_CELL, MOST_BINS = 12, 6
# Pairs of quantiles between which a column is searched for a valley.
HILLS = np.array([(25, 75), (10, 40), (35, 65), (60, 90), (2, 25), (75, 98), (10, 90)]) / 100


def column_steps(values: Floats) -> Floats:
    """Each column's usual distance from one value to the next: 1 for counts and for yes or no."""
    return np.array([_step(column) for column in values.T])


def _step(column: Floats) -> float:
    levels, counts = np.unique(column, return_counts=True)
    common = counts >= max(3, COMMON * len(column))
    if common.sum() > 1 and counts[common].sum() >= MOSTLY * len(column):
        # The rare values between them are filled gaps or slips.
        levels, counts, common = levels[common], counts[common], common[common]
    if len(levels) == 1:
        return 0.0
    if common.any() and counts.max() > PILE * np.sort(counts)[-2]:
        # Many rows at exactly 0, and the rest spread out, is a yes or no in disguise.
        pile = levels[counts.argmax()]
        return float(abs(np.median(column[column != pile]) - pile))
    gaps, weights = np.diff(levels), np.minimum(counts[1:], counts[:-1])
    order = np.argsort(gaps, kind="stable")
    below = np.cumsum(weights[order])
    usual = gaps[order[np.searchsorted(below, below[-1] / 2)]]
    # In logarithms the steps between small counts are the widest, each under twice the next.
    widening = common[:-2] & common[1:-1] & (gaps[:-1] < 2 * gaps[1:])
    return float(gaps[:-1][widening].max(initial=usual))


def spread_ties(values: Floats, random: np.random.Generator) -> Floats:
    """Each repeated value, spread towards the next ones. A wide gap on one side is left open."""
    spread, draws = values.copy(), random.triangular(-1, 0, 1, values.shape)
    for column, draw in zip(spread.T, draws.T, strict=True):
        levels, places, counts = np.unique(column, return_inverse=True, return_counts=True)
        if 1 < len(levels) < len(column):
            gaps = np.pad(np.diff(levels), 1, mode="edge")
            column += draw * np.where(counts > 1, np.minimum(gaps[:-1], gaps[1:]), 0)[places]
    return spread


def smooth_columns(values: Floats) -> Mask:
    """Which columns have enough values to draw a curve."""
    counts = (np.sort(np.unique(column, return_counts=True)[1]) for column in values.T)
    return np.array([each[-FEW_LEVELS:].sum() < MOSTLY * len(values) for each in counts])


def column_sources(values: Floats) -> Integers:
    """A number for each column. The 0/1 columns that spell out one category share theirs."""
    high = values == values.max(axis=0)
    two_valued = (high | (values == values.min(axis=0))).mean(axis=0) >= MOSTLY
    sources = np.arange(values.shape[1])
    taken = high[:, 0]
    for number in sources[1:].tolist():
        if two_valued[number - 1 : number + 1].all() and not (taken & high[:, number]).any():
            sources[number], taken = sources[number - 1], taken | high[:, number]
        else:
            taken = high[:, number]
    return sources


def telling_columns(values: Floats, jitter: Floats) -> Mask:
    """Which columns are tied to another, or have a valley. The rest cannot hold clusters."""
    telling = _tied_to_another(values)
    steps = column_steps(values)
    for number in np.flatnonzero(~telling):
        column = values[:, number] + steps[number] * jitter
        telling[number] = any(
            surest_valley((column - low) / (high - low))[0] >= SURE_OF_COLUMN
            for low, high in np.quantile(column, HILLS)
            if high > low
        )
    return telling


def _tied_to_another(values: Floats) -> Mask:
    """A chi-squared test of every pair of columns."""
    n, d = values.shape
    n_bins = int(np.clip(np.sqrt(n / ROWS_PER_CELL), 2, MOST_BINS))
    bins = _bins(values, n_bins)
    member = (bins[:, :, None] == np.arange(n_bins)).reshape(n, -1).astype(np.float32)
    observed = member.T @ member
    sizes = np.diag(observed)
    expected = np.outer(sizes, sizes) / n
    # One row in a cell that expects almost none proves nothing.
    misfit = (observed - expected) ** 2 / np.maximum(expected, 2)
    statistic = misfit.reshape(d, n_bins, d, n_bins).sum(axis=(1, 3))
    freedom = np.maximum((sizes.reshape(d, n_bins) > 0).sum(axis=1) - 1, 1)
    chance = chdtrc(np.outer(freedom, freedom), statistic)
    sources = column_sources(values)
    tied: Mask = ((chance < FALSE_TIE / d) & (sources != sources[:, None])).any(axis=1)
    return tied


def ties_to_clusters(values: Floats, labels: Integers) -> Floats:
    """Cramér's V of each column with the clusters. Unlike a mean, it notices a ring in a ring."""
    n, k = len(values), int(labels.max()) + 1
    n_bins = int(np.clip(np.sqrt(n / 2), 2, max(MOST_BINS, min(k, 20))))
    bins, member = _bins(values, n_bins), np.eye(k)[labels]
    observed = np.array([member.T @ (bins == each) for each in range(n_bins)])
    in_bin = observed.sum(axis=1, keepdims=True)
    expected = in_bin * member.mean(axis=0)[:, None]
    statistic = ((observed - expected) ** 2 / np.maximum(expected, 1e-9)).sum(axis=(0, 1))
    freedom = np.minimum(np.count_nonzero(in_bin, axis=(0, 1)), k) - 1
    return np.asarray(np.sqrt(statistic / (n * np.maximum(freedom, 1))))


def _bins(values: Floats, n_bins: int) -> Integers:
    """Each column cut into bins of about equal size."""
    edges = np.quantile(values, np.arange(1, n_bins) / n_bins, axis=0)[:, None]
    # Counting from both sides gives a value that fills several bins one of its own.
    bins: Integers = ((values > edges).sum(axis=0) + (values >= edges).sum(axis=0) + 1) // 2
    bins[values == values.min(axis=0)] = 0
    bins[values == values.max(axis=0)] = n_bins - 1
    return bins
