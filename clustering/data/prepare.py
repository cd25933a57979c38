"""The one step from a table to the numbers that every method sees."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers
from clustering.data.dataset import Dataset
from clustering.errors import InputError
from clustering.validation import as_points, one_of

SCALINGS = ("auto", "none", "standard")
MISSING = ("auto", "drop", "impute")
# Features whose spreads differ by more than this factor are taken to be in different units.
SAME_UNITS_RATIO = 1.5
# By default incomplete rows are left out only while they are at most this share of the table.
DROPPABLE_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Prepared:
    """`values[i]` comes from row `rows[i]` of the table. `scaling` and `missing` are as applied."""

    values: Floats
    rows: Integers
    features: tuple[str, ...]
    scaling: str
    missing: str
    notes: tuple[str, ...]


def prepare(dataset: Dataset, *, scaling: str = "auto", missing: str = "auto") -> Prepared:
    """Deal with missing values, then scale. `notes` says what was done."""
    if not dataset.features:
        raise InputError("The table has no numeric columns to cluster. Add or choose at least one.")
    values = as_points(dataset.frame[dataset.features], "The table", allow_missing=True)
    rows, values, missing, notes = _complete(values, one_of("missing", missing, MISSING))

    spreads = values.std(axis=0)
    varying = np.ptp(values, axis=0) > 0
    if one_of("scaling", scaling, SCALINGS) == "auto":
        unlike = varying.any() and spreads.max() > SAME_UNITS_RATIO * spreads[varying].min()
        scaling = "standard" if unlike else "none"
    if scaling == "standard":
        values = (values - values.mean(axis=0)) / np.where(varying, spreads, 1.0)
        notes.append("Features are standardised, so that their units do not matter.")
    return Prepared(values, rows, tuple(dataset.features), scaling, missing, tuple(notes))


def _complete(values: Floats, missing: str) -> tuple[Integers, Floats, str, list[str]]:
    absent = np.isnan(values)
    incomplete = absent.any(axis=1)
    if missing == "auto":
        missing = "drop" if incomplete.mean() <= DROPPABLE_SHARE else "impute"
    rows = np.flatnonzero(~(incomplete if missing == "drop" else absent.all(axis=1)))
    if len(rows) == 0:
        raise InputError("Every row has a missing value. Fill them in, or choose other features.")
    notes = []
    if len(rows) < len(values):
        notes.append(
            f"Left out for missing values: {len(values) - len(rows):,} of {len(values):,} rows."
        )
        values, absent = values[rows], absent[rows]
    if absent.any():
        values = np.where(absent, pd.DataFrame(values).median().fillna(0.0).to_numpy(), values)
        notes.append(f"Missing cells filled with their column's median: {absent.sum():,}.")
    return rows, values, missing, notes
