"""The numbers that a heatmap draws: a table's own cells, with the names of its rows and columns."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustering import InputError
from clustering.arrays import Floats, Integers
from clustering.data.cells import filled_from_similar, standardise
from clustering.data.preparing.preparation import Cells as TableCells
from clustering.data.preparing.preparation import read_numbers
from clustering.prepared_data import Data
from clustering.sampling import sample_rows
from clustering.validation import as_points
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count

# A tree stores every pair. Past these limits a table is drawn from a sample of its rows.
MOST_ROWS, MOST_CELLS = 5000, 1_000_000


class Margin(NamedTuple):
    """The rows or the columns: each one's place in the table from 0, and its name."""

    places: Integers
    names: list[str]
    numbered: bool = False
    # The table's rows have these: all their cells, for the distances that read kinds of column.
    whole: TableCells | None = None


@dataclass(frozen=True, eq=False)
class Cells:
    """`filled` is `values` with no gaps, for a tree that cannot be built with them."""

    key: Hashable
    values: Floats
    filled: Floats
    rows: Margin
    columns: Margin
    notes: tuple[str, ...]

    def transposed(self) -> "Cells":
        key = (self.key, "transposed")
        return Cells(key, self.values.T, self.filled.T, self.columns, self.rows, self.notes)


def all_cells(data: Data, scaling: str, missing: str) -> Cells:
    """The numeric features. Gaps stay gaps, unless someone chose what to do with them."""
    whole = data.prepared.preparation.cells(data.dataset)
    rows, names, values = _numbers(data, missing)
    notes = []
    if data.prepared.distances is None and (n_others := len(whole.names) - len(names)):
        notes.append(f"Not drawn, since not numbers: {count(n_others, 'column')}.")
    if missing == "drop" and data.prepared.n_dropped:
        notes.append(f"Left out: {count(data.prepared.n_dropped, 'incomplete row')}.")
    present = ~np.isnan(values)
    if not present.any():
        raise InputError("A heatmap needs numbers. Choose a numeric column as a feature.")
    has_row, has_column = present.any(axis=1), present.any(axis=0)
    for noun, has_values in (("empty row", has_row), ("empty column", has_column)):
        if not has_values.all():
            notes.append(f"Left out: {count(int((~has_values).sum()), noun)}.")
    rows, columns = rows[has_row], np.flatnonzero(has_column)
    values = as_points(values[np.ix_(has_row, has_column)], "The table", allow_missing=True)

    if missing in ("impute", "similar") and (gaps := np.isnan(values)).any():
        notes.append(f"Filled in: {count(int(gaps.sum()), 'missing cell')}.")
        if missing == "impute":
            values = np.where(gaps, np.nanmedian(values, axis=0), values)
        else:
            values = filled_from_similar(values)
    if scaling != "none":
        values = standardise(values, axis=0 if scaling == "columns" else 1)
    return Cells(
        (data.key, scaling, missing),
        values,
        filled_from_similar(values),
        Margin(rows, _row_names(data, rows), data.names is None, whole.take(rows)),
        Margin(columns, [names[column] for column in columns]),
        tuple(notes),
    )


@cached
def drawn_cells(data: Data, scaling: str, missing: str) -> Cells:
    """All the cells, or a sample of the rows of a large table."""
    cells = all_cells(data, scaling, missing)
    n_rows, n_columns = cells.values.shape
    most = min(MOST_ROWS, max(500, MOST_CELLS // n_columns))
    if n_rows <= most or data.prepared.distances is not None:
        return cells
    sample = sample_rows(n_rows, most)
    names = [cells.rows.names[row] for row in sample]
    whole = cells.rows.whole.take(sample) if cells.rows.whole else None
    return replace(
        cells,
        values=cells.values[sample],
        filled=cells.filled[sample],
        rows=cells.rows._replace(places=cells.rows.places[sample], names=names, whole=whole),
        notes=(*cells.notes, f"A random sample of {most:,} of the {n_rows:,} rows."),
    )


def _numbers(data: Data, missing: str) -> tuple[Integers, list[str], Floats]:
    """The rows in use, the names of the numeric features, and their cells."""
    dataset, prepared = data.dataset, data.prepared
    if prepared.distances is not None:
        return prepared.rows, list(prepared.cells.names), prepared.distances
    preparation, layout = prepared.preparation, prepared.cells
    # Answers in words have their scores and codes are gaps, but nothing is transformed.
    numbers = read_numbers(dataset.frame[list(layout.names)], preparation.reading)
    places = {
        name: place
        for place, (name, kind) in enumerate(zip(layout.names, layout.kinds, strict=True))
        if kind not in ("category", "date")
    }
    names = [name for name in dataset.features if name in places]
    rows = np.delete(np.arange(len(numbers)), list(dataset.left_out))
    if missing == "drop":
        rows = prepared.rows
    return rows, list(map(str, names)), numbers[rows][:, [places[name] for name in names]]


def _row_names(data: Data, rows: Integers) -> list[str]:
    column = data.dataset.column_for("name")
    given = [None] * len(rows) if column is None else data.dataset.frame[column].iloc[rows]
    return [
        f"Row {row + 1}" if pd.isna(name) else str(name)
        for row, name in zip(rows, given, strict=True)
    ]
