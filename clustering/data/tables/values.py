"""From some rows of a grid to a frame of numbers and words, with notes on how they were read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from clustering.threads import in_threads

from .decimal_mark import find_decimal
from .grid import Grid, Rows, translated
from .notation import MISSING, plain_numbers
from .numbers import Cells
from .table import Column, ReadOptions
from .wording import listed, quoted

ONE_BY_ONE = 40  # names, codes and dates come first in a wide table
MOST_RUN_CELLS = 200_000


@dataclass(frozen=True)
class Values:
    frame: pd.DataFrame
    columns: dict[str, Column]
    cells: list[Cells]  # of the columns that were read one by one
    decimal: str


def read_values(grid: Grid, named: list[Column], rows: Rows) -> Values:
    cells = in_threads(lambda column: _cells(grid, [column], rows), named[:ONE_BY_ONE])
    runs = [([column], one) for column, one in zip(named, cells, strict=False)]
    runs += _runs(grid, named[ONE_BY_ONE:], rows)
    decimal = find_decimal([cells for _, cells in runs], grid.options)
    read = [pair for run, cells in runs for pair in _split(run, cells, decimal)]
    # One block of memory is quicker to work with than thousands.
    frame = pd.DataFrame({c.name: values for values, c in read}, copy=len(named) > ONE_BY_ONE)
    singles = [cells for run, cells in runs if len(run) == 1]
    return Values(frame, {column.name: column for _, column in read}, singles, decimal)


def _cells(grid: Grid, run: list[Column], rows: Rows) -> Cells:
    """The cells of one column, or of several, end to end."""
    column, text = run[0], _text(grid, run[0], rows)
    if len(run) > 1:
        column = replace(column, name=f"{column.name} … {run[-1].name}")
        text = pa.concat_arrays([_text(grid, each, rows) for each in run])
    stored = np.zeros(len(text), bool)
    if grid.stored is not None:
        stored = grid.stored[[each.position for each in run]][:, rows].ravel()
    codes = grid.options.missing + column.declared.missing
    return Cells(column, text, plain_numbers(text), stored, rows, codes)


def _runs(grid: Grid, named: list[Column], rows: Rows) -> Iterator[tuple[list[Column], Cells]]:
    """Neighbours that hold nothing but numbers are read as one column, which is far quicker."""
    if len(named) == 1:
        yield named, _cells(grid, named, rows)
    elif named:
        alike = not any(column.declared.labels or column.declared.missing for column in named)
        if alike and len(named) * len(rows) <= MOST_RUN_CELLS:
            cells = _cells(grid, named, rows)
            if cells.are_bare_numbers:
                yield named, cells
                return
        yield from _runs(grid, named[: len(named) // 2], rows)
        yield from _runs(grid, named[len(named) // 2 :], rows)


def _split(run: list[Column], cells: Cells, decimal: str) -> Iterator[tuple[Any, Column]]:
    """Each column's values, and how they were got."""
    if not cells.numeric:
        yield cells.read_words()
        return
    values, read = cells.read_numbers(decimal)
    block = values.reshape(len(run), -1)
    whole = (block == np.rint(block)).all(axis=1) & (np.abs(block).max(axis=1) < 2**53)
    gaps = np.isnan(block).sum(axis=1)
    for column, numbers, is_whole, has_gaps in zip(run, block, whole, gaps, strict=True):
        how = replace(read, name=column.name, position=column.position, declared=column.declared)
        numbers = numbers.astype(np.int64 if is_whole else np.float64)
        yield numbers, how if has_gaps or not how.missing else replace(how, missing=())


def _text(grid: Grid, column: Column, rows: Rows) -> pa.Array:
    text = grid.text[column.position]
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    text = text.slice(rows[0], len(rows)) if unbroken else text.take(rows)
    labels = {c: w for c, w in column.declared.labels.items() if c not in grid.options.missing}
    return translated(text, labels) if labels else text


def describe_values(values: Values, options: ReadOptions) -> list[str]:
    columns, notes = list(values.columns.values()), []
    if any(column.decimal == "," for column in columns):
        notes.append("The decimal mark is a comma.")
    if thousands := sorted({column.thousands for column in columns} - {""}):
        notes.append(f"Thousands are marked with {quoted(thousands)}.")
    notes += _describe_doubts(values, options)
    if marked := [column for column in columns if column.marks]:
        marks = sorted({mark for column in marked for mark in column.marks})
        notes.append(f"Took {quoted(marks)} off the numbers in {quoted(c.name for c in marked)}.")
    if qualified := [cells for cells in values.cells if cells.qualified.any()]:
        examples = dict(_example(values, cells) for cells in qualified)
        readings = listed(f"{quoted([cell])} as {value:,.12g}" for cell, value in examples.items())
        notes.append(f"Read {readings}, and other such cells in the same way.")
    for cells in values.cells:
        if (column := values.columns[cells.column.name]).unread:
            row = cells.rows[cells.unread.argmax()] + 1
            fault = "mixes units" if cells.in_other_units.any() else "is not all numbers"
            notes.append(
                f"{quoted([column.name])} {fault}, so it is read as text: "
                f"see {quoted(column.unread[:1])} in row {row}."
            )
    return notes + _describe_missing(columns, options.missing)


def _example(values: Values, cells: Cells) -> tuple[str, float]:
    row = int(cells.qualified.argmax())
    return cells.text[row].as_py(), values.frame[cells.column.name].iloc[row]


def _describe_doubts(values: Values, options: ReadOptions) -> list[str]:
    """Say so where other columns settled that 1.234 has decimals, outside an ordinary CSV file."""
    if options.decimal or options.thousands is not None or options.separator == ",":
        return []
    for cells in values.cells:
        column = values.columns[cells.column.name]
        if column.numeric and not column.thousands and cells.doubtful.any():
            cell = cells.text[int(cells.doubtful.argmax())].as_py()
            return [f"In {quoted([column.name])}, {quoted([cell])} is read as having decimals."]
    return []


def _describe_missing(columns: list[Column], codes: tuple[str, ...]) -> list[str]:
    expected = "|".join([MISSING, *(rf"{re.escape(code)}(?:[.,]0+)?" for code in codes)])
    places: dict[str, list[str]] = {}
    for column in columns:
        for cell in filter(None, column.missing):
            places.setdefault(cell, []).append(column.name)
    markers = [cell for cell in places if re.fullmatch(expected, cell, re.I)]
    strays = {cell: names for cell, names in places.items() if cell not in markers}
    notes = [f"Read {quoted(markers)} as missing."] if markers else []
    if strays:
        names = dict.fromkeys(name for names in strays.values() for name in names)
        notes.append(f"In {quoted(names)}, read {quoted(strays)} as missing.")
    return notes
