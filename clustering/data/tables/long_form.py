"""Tables with one value in each row: noticing them, and spreading them out."""

import math
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa

from clustering.errors import InputError

from .grid import Grid, Heading, columns_named
from .limits import check_shape
from .table import Pivot, Table
from .wording import quoted

VALUE = r"(?i)(?:obs[_ ]?)?(?:value|val|wert|valeur|valor|valore)"
MEASURE = (
    r"(?i).*(?:indicator|variable|series|measure|metric|item|question|attribute|parameter|feature"
    r"|element|analyte|gene|year|month|time|period|date|week|wave).*|key"
)
WHOLE = r"(?i)total|all|both sexes|both|_?t|tot"
MOST_COLUMNS = 30
LEAST_FILLED = 0.5


def suggest_pivot(frame: pd.DataFrame) -> Pivot | None:
    """A pivot, if two or three columns label each value and most of their combinations occur."""
    if not 3 <= frame.shape[1] <= MOST_COLUMNS or len(frame) < 6:
        return None
    numbers = list(frame.select_dtypes("number"))
    if not 0 < len(numbers) < frame.shape[1]:
        return None
    named = [name for name in numbers if re.fullmatch(VALUE, name)]
    if not named and len(numbers) > 3:
        return None
    values = (named or numbers)[-1]
    codes = _labelling_columns(frame.drop(columns=values))
    for keys in (*combinations(codes, 2), *combinations(codes, 3)):
        shape = [int(codes[key].max()) + 1 for key in keys]
        if not LEAST_FILLED * math.prod(shape) <= len(frame) <= math.prod(shape):
            continue
        other_numbers = [name for name in numbers if name not in (*keys, values)]
        if not named and not all(frame[name].is_monotonic_increasing for name in other_numbers):
            continue  # the table has several measurements, so it is wide already
        if np.bincount(np.ravel_multi_index([codes[key] for key in keys], shape)).max() == 1:
            return _arrange(frame, dict(zip(keys, shape, strict=True)), values)
    return None


def _labelling_columns(frame: pd.DataFrame) -> dict[str, np.ndarray]:
    """Codes for the columns whose values repeat. Of AUT and Austria, the longer stands for both."""
    found: dict[bytes, tuple[float, str, np.ndarray]] = {}
    for name, column in frame.items():
        if column.dtype.kind == "f" or column.hasnans:
            continue
        codes, levels = pd.factorize(column)
        if 1 < len(levels) <= len(frame) / 2:
            length = levels.astype(str).str.len().to_numpy().mean()
            if length > found.get(key := codes.tobytes(), (0,))[0]:
                found[key] = (length, name, codes)
    return {name: codes for _, name, codes in found.values()}


def _arrange(frame: pd.DataFrame, levels: dict[str, int], values: str) -> Pivot | None:
    rows, *columns = sorted(
        levels, key=lambda key: (bool(re.fullmatch(MEASURE, key)), -levels[key])
    )
    if levels[rows] < 3:
        return None
    # A breakdown by sex, say, would repeat each indicator. Its total stands for it.
    for name in columns if len(columns) > 1 else []:
        if whole := [cell for cell in frame[name].unique() if re.fullmatch(WHOLE, str(cell))]:
            others = tuple(column for column in columns if column != name)
            return Pivot(rows, others, values, only=((name, whole[0]),))
    return Pivot(rows, tuple(columns), values)


def spread(cells: pd.DataFrame, rows: int, columns: list[int], values: int) -> pd.DataFrame:
    """A row for each name in column `rows`, with its values side by side. Cells are text."""
    labels = cells[columns].apply(", ".join, axis=1) if columns[1:] else cells[columns[0]]
    wide = cells.assign(label=labels).pivot(index=rows, columns="label", values=values)
    wide = wide.reindex(index=cells[rows].unique(), columns=labels.unique()).fillna("")
    # Columns that say one thing about each row, such as its region, come along.
    groups = cells.drop(columns=[*columns, values]).groupby(rows, sort=False)
    about = groups.first().loc[:, (groups.nunique() == 1).all()]
    about = about.loc[:, about.nunique() > 1]
    return pd.concat([about, wide], axis=1).reset_index(names=[rows])


def spread_table(table: Table, pivot: Pivot) -> tuple[Grid, pd.Index, pd.Index]:
    """The wide table's grid, the first file row of each of its rows, and the rows filtered out."""
    chosen = [pivot.rows, *pivot.columns, pivot.values]
    if unknown := [n for n in (*chosen, *dict(pivot.only)) if n not in table.columns]:
        raise InputError(f"The pivot needs the column {quoted(unknown)}. Choose another.")
    if len(set(chosen)) < max(len(chosen), 3):
        raise InputError(
            "A pivot needs different columns for its rows, its columns and its values."
        )
    names = {column.position: name for name, column in reversed(table.columns.items())}
    cells = pd.DataFrame({i: table.saved.text(table.columns[names[i]]) for i in sorted(names)})
    cells = cells.loc[table.rows]
    for name, cell in pivot.only:
        cells = cells[cells[table.columns[name].position] == cell]
    if cells.empty:
        raise InputError("No row passes the pivot's filter. Choose another.")
    rows, *columns, values = (table.columns[name].position for name in chosen)
    if (repeated := cells.duplicated([rows, *columns])).any():
        row = repeated.idxmax()
        raise InputError(
            f"Row {row} gives a second value for {quoted(cells.loc[row, [rows, *columns]])}. "
            "Add the column that tells such rows apart to the pivot's columns."
        )
    check_shape(cells[rows].nunique(), len(cells[columns].drop_duplicates()))
    wide = spread(cells, rows, columns, values)
    labels = [label if isinstance(label, str) else names[label] for label in wide.columns]
    text = [
        pa.array([label, *cells], pa.string())
        for label, (_, cells) in zip(labels, wide.items(), strict=True)
    ]
    # The long table has settled the decimal mark, from all the values together.
    options = replace(table.options, decimal=table.columns[pivot.values].decimal, thousands=None)
    heading = Heading(0, 1, columns_named(labels))
    firsts = cells.index[~cells[rows].duplicated()]
    filtered = pd.Index(table.rows).difference(cells.index)
    return Grid(table.format, text, options, heading=heading), firsts, filtered
