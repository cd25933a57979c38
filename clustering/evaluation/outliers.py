"""Planting outliers in a variable, flagging unlikely values, and counting the hits."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.errors import InputError
from clustering.evaluation.density import as_values
from clustering.methods.mixture import Components, Mixture
from clustering.validation import positive_number, whole_number

# A component describes no group if it holds only a handful of rows, or one rare value.
HANDFUL_ROWS, HANDFUL_SHARE, RARE_SHARE = 4.5, 0.1, 0.02


@dataclass(frozen=True, eq=False)
class Planted:
    """`values` is a copy of the variable in which `rows` have been moved."""

    values: Floats
    rows: Integers


@dataclass(frozen=True, eq=False)
class Flags:
    """The rows whose log-likelihood is below `threshold`, set against those that were planted."""

    threshold: float
    flagged: Integers
    found: Integers
    missed: Integers
    false_alarms: Integers


def plant_outliers(x: ArrayLike, count: int, spread: float, *, seed: int = 0) -> Planted:
    """Add normal noise of standard deviation `spread` to `count` different rows."""
    values = as_values(x, "x").copy()
    if whole_number("count", count, 0) > len(values):
        raise InputError(f"{count:,} outliers do not fit in {len(values):,} rows. Plant fewer.")
    # The legacy generator, drawn from in this order, gives the rows of the course's exercise.
    random = np.random.RandomState(whole_number("seed", seed, 0) % 2**32)
    rows = np.unique(random.randint(0, len(values), count))
    if len(rows) < count:
        others = np.setdiff1d(np.arange(len(values)), rows)
        rows = np.union1d(rows, random.choice(others, count - len(rows), replace=False))
    values[rows] += positive_number("spread", spread) * random.randn(count)
    return Planted(values, rows)


def without_strays(mixture: Mixture, values: Floats) -> Components:
    """The mixture fitted to `values`, less any components that have closed round stray rows.

    EM gives a far value a spike of its own, which would make it the likeliest row of all.
    """
    weights = mixture.weights
    one_value = [len(np.unique(values[mixture.labels == c])) == 1 for c in range(len(weights))]
    stray = (weights * len(values) < HANDFUL_ROWS) & (weights < HANDFUL_SHARE)
    stray |= np.array(one_value) & (weights < RARE_SHARE)
    kept = ~stray | (weights == weights.max())
    shares = weights[kept] / weights[kept].sum()
    return Components(shares, mixture.means[kept], mixture.covariances[kept])


def flag_outliers(
    log_likelihoods: ArrayLike,
    *,
    threshold: float | None = None,
    quantile: float | None = None,
    planted: ArrayLike = (),
) -> Flags:
    """Flag the rows below `threshold`, or below a `quantile`, which does not depend on units."""
    scores = as_values(log_likelihoods, "log_likelihoods")
    if threshold is None and quantile is not None:
        if positive_number("quantile", quantile, or_zero=True) > 1:
            raise InputError(f"quantile must lie between 0 and 1, not {quantile!r}.")
        threshold = float(np.quantile(scores, quantile))
    elif threshold is None or quantile is not None:
        raise InputError("Give either threshold or quantile, not both or neither.")
    if not math.isfinite(threshold):
        raise InputError(f"threshold must be a finite number, not {threshold!r}.")
    flagged, known = np.flatnonzero(scores < threshold), np.asarray(planted, np.int64)
    return Flags(
        threshold,
        flagged,
        found=np.intersect1d(flagged, known),
        missed=np.setdiff1d(known, flagged),
        false_alarms=np.setdiff1d(flagged, known),
    )
