"""The one step from a table to the numbers that every method sees."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers, Mask
from clustering.data.dataset import Dataset
from clustering.data.projection import classical_scaling
from clustering.data.tables.limits import MAX_CELLS, MAX_COLUMNS
from clustering.data.tables.wording import quoted
from clustering.errors import InputError
from clustering.validation import as_points, one_of

SCALINGS = ("auto", "none", "standard", "minmax", "robust", "log")
MISSING = ("auto", "drop", "impute")
# Features whose spreads differ by more than this factor are taken to be in different units.
SAME_UNITS_RATIO = 1.5
# By default incomplete rows are left out only while they are at most this share of the table.
DROPPABLE_SHARE = 0.05
MOST_LEVELS = 20

_SCALING_NOTES = {
    "standard": "Features are standardised, so that their units do not matter.",
    "minmax": "Features are rescaled to run from 0 to 1.",
    "robust": "Features are scaled by their median and interquartile range.",
    "log": "Features are standardised after taking logarithms.",
}


@dataclass(frozen=True, eq=False)
class Prepared:
    """`values[i]` comes from row `rows[i]` of the table. `scaling` and `missing` are as applied.

    These steps repeat it exactly:

    1. Leave out rows that lack any feature (`missing` is "drop") or all of them ("impute").
    2. Fill the gaps in each column of `fills` with its value.
    3. Take the `numeric` columns, then a 0/1 column for each of the `levels` of each category.
       That is `unscaled`, and `features` names its columns.
    4. Replace each column of `log_shifts` by log(column + shift).
    5. Subtract `centers` and divide by `spreads`. That is `values`.

    If the table held `distances`, `values` and `unscaled` are their classical scaling instead.
    """

    values: Floats
    rows: Integers
    features: tuple[str, ...]
    scaling: str
    missing: str
    notes: tuple[str, ...]
    unscaled: Floats
    centers: Floats
    spreads: Floats
    numeric: tuple[str, ...] = ()
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fills: Mapping[str, float | str] = field(default_factory=dict)
    log_shifts: Mapping[str, float] = field(default_factory=dict)
    n_dropped: int = 0  # rows
    n_filled: int = 0  # cells
    distances: Floats | None = None


def prepare(dataset: Dataset, *, scaling: str = "auto", missing: str = "auto") -> Prepared:
    """Deal with missing values, encode categories, then scale. `notes` says what was done."""
    one_of("scaling", scaling, SCALINGS)
    one_of("missing", missing, MISSING)
    if not dataset.features:
        raise InputError("No column is a feature, so there is nothing to cluster. Choose one.")
    if dataset.holds_distances:
        return _from_distances(dataset)

    table = dataset.frame[dataset.features]
    absent = table.isna().to_numpy()
    rows, missing = _rows_kept(absent, missing)
    n_dropped, gaps = len(table) - len(rows), absent[rows].sum(axis=0)
    table = table.iloc[rows]
    numeric = [name for name, dtype in table.dtypes.items() if dtype.kind in "biuf"]
    table = table.astype(dict.fromkeys(table.columns.difference(numeric), "str"))
    fills = {name: _typical(table[name]) for name in table.columns[gaps > 0]}
    table = table.fillna(fills)
    levels = {name: _levels(table[name]) for name in table.columns.difference(numeric, sort=False)}
    unscaled = _encode(table, numeric, levels)

    numbers = unscaled[:, : len(numeric)]
    if scaling == "auto":
        scaling = "standard" if _units_differ(numbers) or (numeric and levels) else "none"
    values, shifts = unscaled, {}
    centers, spreads = np.zeros(unscaled.shape[1]), np.ones(unscaled.shape[1])
    if scaling != "none" and numeric:
        if scaling == "log":
            shifts = dict(zip(numeric, _log_shifts(numbers).tolist(), strict=True))
            numbers = np.log(numbers + list(shifts.values()))
            values = np.hstack([numbers, unscaled[:, len(numeric) :]])
        # Categories stay 0 or 1: scaling them would make the rarest level the loudest feature.
        centers[: len(numeric)], spreads[: len(numeric)] = _center_and_spread(numbers, scaling)
        values = (values - centers) / spreads

    notes = _missing_notes(len(absent), n_dropped, int(gaps.sum()), fills)
    notes += [_SCALING_NOTES[scaling]] if values is not unscaled else []
    notes += _category_notes(table, levels)
    one_hot = [f"{name} = {level}" for name in levels for level in levels[name]]
    return Prepared(
        values=values,
        rows=rows,
        features=(*numeric, *one_hot),
        scaling="none" if values is unscaled else scaling,
        missing=missing,
        notes=tuple(notes),
        unscaled=unscaled,
        centers=centers,
        spreads=spreads,
        numeric=tuple(numeric),
        levels=levels,
        fills=fills,
        log_shifts=shifts,
        n_dropped=n_dropped,
        n_filled=int(gaps.sum()),
    )


def _from_distances(dataset: Dataset) -> Prepared:
    distances = as_points(dataset.frame[dataset.features], "The distance matrix")
    values = classical_scaling(distances)
    n_rows, n_axes = values.shape
    note = (
        "The hierarchy uses the distances as they are. "
        "Pictures and other methods use coordinates fitted to them by classical scaling."
    )
    return Prepared(
        values=values,
        rows=np.arange(n_rows),
        features=tuple(f"Axis {axis + 1}" for axis in range(n_axes)),
        scaling="none",
        missing="drop",
        notes=(note,),
        unscaled=values,
        centers=np.zeros(n_axes),
        spreads=np.ones(n_axes),
        distances=distances,
    )


def _rows_kept(absent: Mask, missing: str) -> tuple[Integers, str]:
    incomplete = absent.any(axis=1)
    if missing == "auto":
        missing = "drop" if incomplete.sum() <= DROPPABLE_SHARE * len(absent) else "impute"
    rows = np.flatnonzero(~(incomplete if missing == "drop" else absent.all(axis=1)))
    if len(rows) == 0:
        raise InputError("Every row has a missing value. Fill them in, or choose other features.")
    return rows, missing


def _typical(column: pd.Series) -> float | str:
    """The median, or the commonest category. An empty column becomes a harmless constant."""
    present = column.dropna()
    if column.dtype.kind in "biuf":
        return float(present.median()) if len(present) else 0.0
    return str(present.mode().iloc[0]) if len(present) else ""


def _levels(column: pd.Series) -> tuple[str, ...]:
    """The commonest values, in alphabetical order. Ties never depend on the order of the rows."""
    return tuple(sorted(column.value_counts().sort_index().nlargest(MOST_LEVELS).index))


def _encode(table: pd.DataFrame, numeric: list[str], levels: dict[str, tuple[str, ...]]) -> Floats:
    width = len(numeric) + sum(map(len, levels.values()))
    if levels and (width > MAX_COLUMNS or width * len(table) > MAX_CELLS):
        raise InputError(
            f"With a column for each category the table would be {len(table):,} × {width:,}, over "
            f"the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Use fewer categories."
        )
    flags = [table[name] == level for name in levels for level in levels[name]]
    return as_points(np.column_stack([table[numeric].to_numpy(float), *flags]), "The table")


def _units_differ(numbers: Floats) -> bool:
    spreads = numbers.std(axis=0)[np.ptp(numbers, axis=0) > 0]
    return bool(spreads.size and spreads.max() > SAME_UNITS_RATIO * spreads.min())


def _log_shifts(numbers: Floats) -> Floats:
    """Nothing for a positive column. Any other is moved to start at 1."""
    low = numbers.min(axis=0)
    # Beside a huge negative number, adding 1 would be lost to rounding.
    return np.where(low > 0, 0.0, np.maximum(1.0, np.spacing(-low)) - low)


def _center_and_spread(numbers: Floats, scaling: str) -> tuple[Floats, Floats]:
    low, extent = numbers.min(axis=0), np.ptp(numbers, axis=0)
    if scaling == "minmax":
        center, spread = low, extent
    elif scaling == "robust":
        lower, center, upper = np.quantile(numbers, [0.25, 0.5, 0.75], axis=0)
        # A column that is mostly one value has no interquartile range, but still has units.
        spread = np.where(upper > lower, upper - lower, numbers.std(axis=0))
    else:
        center, spread = numbers.mean(axis=0), numbers.std(axis=0)
    varies = (extent > 0) & (spread > 0)
    return np.where(varies, center, low), np.where(varies, spread, 1.0)


def _missing_notes(
    n_rows: int, n_dropped: int, n_filled: int, fills: Mapping[str, float | str]
) -> list[str]:
    notes = []
    if n_dropped:
        notes.append(f"Left out for missing values: {n_dropped:,} of {n_rows:,} rows.")
    if n_filled:
        ways = {"commonest value" if isinstance(fill, str) else "median" for fill in fills.values()}
        way = " or ".join(sorted(ways, reverse=True))
        notes.append(f"Missing cells filled with their column's {way}: {n_filled:,}.")
    return notes


def _category_notes(table: pd.DataFrame, levels: Mapping[str, tuple[str, ...]]) -> list[str]:
    notes = [f"Each category of {quoted(levels)} is a feature of 0 or 1."] if levels else []
    if crowded := [name for name in levels if table[name].nunique() > MOST_LEVELS]:
        notes.append(f"Only the {MOST_LEVELS} commonest categories of {quoted(crowded)} count.")
    return notes
