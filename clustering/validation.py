"""Checks made once, at the public edge. Everything behind it trusts its input."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import NOISE, Floats, Integers
from clustering.errors import InputError

# Squares of these, summed over any allowed table, still fit in a float.
LARGEST_MAGNITUDE = 1e100
SMALLEST_MAGNITUDE = 1e-100


def as_points(X: ArrayLike, name: str = "X", *, allow_missing: bool = False) -> Floats:
    """Return `X` as a finite (n_rows, n_features) array. A 1-D input is one feature."""
    points = _as_numbers(X, name)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2:
        raise InputError(f"{name} has {points.ndim} dimensions. Pass a table of rows and columns.")
    if points.size == 0:
        raise InputError(f"{name} is empty. Pass at least one row and one column.")
    present = np.where(np.isnan(points), 0.0, points) if allow_missing else points
    magnitude = max(present.max(), -present.min())
    if not np.isfinite(magnitude):
        row, column = np.argwhere(~np.isfinite(present))[0]
        what = "a missing value (NaN)" if np.isnan(points[row, column]) else "an infinite value"
        raise InputError(
            f"{name} has {what} in row {row}, column {column} (counted from 0). "
            "Drop such rows or fill them in."
        )
    if magnitude > LARGEST_MAGNITUDE or 0 < magnitude < SMALLEST_MAGNITUDE:
        raise InputError(
            f"{name} has values of size {magnitude:.1e}, too extreme to square. "
            "Change the units so that they lie between 1e-100 and 1e100."
        )
    return np.require(points, requirements=["C", "W"])


def _as_numbers(X: ArrayLike, name: str) -> Floats:
    try:
        raw = np.asarray(X)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths. Pass a full table.") from None
    if raw.dtype.kind in "biuf":
        return raw.astype(np.float64, copy=False)
    for position, cell in np.ndenumerate(raw):
        if not isinstance(cell, Real | np.bool_):
            place = f" in row {position[0]}" if position else ""
            if hasattr(X, "columns"):
                place += f" of column {X.columns[position[1]]!r}"
            what = "text" if isinstance(cell, str) else "a missing or non-numeric value"
            raise InputError(
                f"{name} has {what} ({str(cell)[:40]!r}){place}. Pass complete numeric columns."
            )
    return raw.astype(np.float64)


def as_labels(labels: ArrayLike, n_rows: int) -> Integers:
    """Return `labels` renumbered from 0 in sorted order. Noise (-1) stays noise."""
    given = np.asarray(labels)
    if given.shape != (n_rows,):
        raise InputError(f"There are {given.size} labels for {n_rows} rows. Pass one for each row.")
    if given.dtype.kind == "f" and np.isnan(given).any():
        raise InputError("Some labels are missing (NaN). Use -1 for rows in no cluster.")
    if given.dtype.kind == "O":
        given = given.astype(str)
    clustered = given != NOISE
    numbers = np.full(n_rows, NOISE)
    numbers[clustered] = np.unique(given[clustered], return_inverse=True)[1]
    return numbers


def whole_number(name: str, value: object, minimum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def cluster_count(name: str, value: object, n_rows: int) -> int:
    count = whole_number(name, value, 1)
    if count > n_rows:
        rows = "is only 1 row" if n_rows == 1 else f"are only {n_rows:,} rows"
        raise InputError(f"{name} is {count}, but there {rows}. Choose {n_rows:,} or fewer.")
    return count


def positive_number(name: str, value: object, *, or_zero: bool = False) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        # Going through text reads float32(0.7) as the 0.7 that was meant.
        number = float(str(value)) if isinstance(value, np.float32) else float(value)
        if math.isfinite(number) and (number > 0 or (or_zero and number == 0)):
            return number
    bound = "of at least 0" if or_zero else "above 0"
    raise InputError(f"{name} must be a finite number {bound}, not {value!r}.")


def one_of(name: str, value: object, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}; not {value!r}.")
    return value


def random_source(seed: object) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed, 0))
