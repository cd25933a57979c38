"""A script's first part: from the file to `table`, the features as the app read them.

The script has none of the reader's rules. It loads every cell as text, takes the rows and columns
that the app took, and converts them. Cells that it would convert otherwise than the app are listed.
"""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clustering.data.tables import Column, Table
from clustering.data.tables.grid import as_text
from clustering.data.tables.long_form import spread
from clustering.distance.matrix import TOLERANCE
from clustering_ui.export.script_loading import loading
from clustering_ui.export.script_steps import read_cells, to_number
from clustering_ui.export.source import constant, definition, literal
from clustering_ui.export.subject import Subject


def reading(subject: Subject) -> list[str]:
    """Lines that make `table`: the feature columns, with rows numbered from 1."""
    features, table = subject.data.dataset.features, subject.table
    if table is None:
        return _from_download(subject)
    columns = [table.columns[name] for name in features]
    return [
        "# 1. Read the table. Rows are numbered as in a spreadsheet, and columns from 0.",
        *loading(subject, table),
        *_selecting(table, columns),
        *_converting(table, columns),
    ]


def _from_download(subject: Subject) -> list[str]:
    dataset = subject.data.dataset
    numbers = list(dataset.frame[dataset.features].select_dtypes("number"))
    types = "float" if numbers == dataset.features else literal(dict.fromkeys(numbers, "float"))
    return [
        "# 1. Read the app's CSV download. Only its features are used, not its clusters.",
        constant("FILE", subject.csv_name),
        constant("FEATURES", dataset.features),
        'table = pd.read_csv(FILE, dtype=str, keep_default_na=False, na_values="")',
        f"table = table[FEATURES].astype({types})",
        "table.index += 1",
    ]


def _selecting(table: Table, columns: list[Column]) -> list[str]:
    """From `cells` to `table`, which is trimmed text."""
    long, pivot = table.before_pivot, table.options.pivot
    lines = [] if table.format in ("text", "arff") else [definition(as_text)]
    text = ".map(as_text)" if lines else '.fillna("")'
    trimmed = f"{text}.map(str.strip)"
    features = constant("FEATURES", {column.name: column.position for column in columns})
    if long is None or pivot is None:
        lines += [features, f"table = {_rows(table)}[list(FEATURES.values())]{trimmed}"]
    else:
        at = {name: column.position for name, column in long.columns.items()}
        places = f"{at[pivot.rows]}, {[at[name] for name in pivot.columns]}, {at[pivot.values]}"
        lines += [
            definition(spread),
            f"cells = {_rows(long)}[{literal(sorted(set(at.values())), 12)}]{trimmed}",
            *(f"cells = cells[cells[{at[name]}] == {literal(cell)}]" for name, cell in pivot.only),
            features,
            f"table = spread(cells, {places}).iloc[:, list(FEATURES.values())]",
        ]
    return [*lines, "table.index, table.columns = range(1, len(table) + 1), list(FEATURES)"]


def _rows(table: Table) -> str:
    """The rows of data, without the titles, blank rows and totals around and among them."""
    first, last = table.rows[[0, -1]].tolist()
    end = last if max(table.skipped_rows, default=0) > last else ""
    steps = np.unique(np.diff(table.rows)).tolist()
    if len(steps) == 1 and steps[0] > 1:
        return f"cells.loc[{first}:{end}:{steps[0]}]"
    inside = [row for row in table.skipped_rows if first < row < last]
    return f"cells.loc[{first}:{end}]" + (f".drop(index={literal(inside, 35)})" if inside else "")


def _converting(table: Table, columns: list[Column]) -> list[str]:
    words = [column.name for column in columns if not column.numeric]
    marks = {c.name: c.decimal for c in columns if c.decimal != "." or c.thousands or c.marks}
    special: dict[str, dict[str, Any]] = {}
    by_row = []
    for column in columns:
        if column.plain:
            missing = dict.fromkeys(filter(None, column.missing))
            special |= {column.name: missing} if missing else {}
            continue
        convert: Callable[[str], Any] = float if column.numeric else str
        if column.name in marks:
            convert = partial(to_number, decimal=column.decimal)
        cells = table.saved.text(column).loc[table.rows].reset_index(drop=True)
        values = table.frame[column.name]
        if found := _special_cells(table, column, cells, convert):
            special[column.name] = found
            # In a workbook, the number 1.234 and the text "1.234" may differ.
            clash = (read_cells(cells, convert, found) != values) & values.notna()
            if not table.is_distance_matrix:
                by_row += [
                    f"table.loc[{row + 1}, {literal(column.name)}] = {literal(value)}"
                    for row, value in values[clash].items()
                ]
    if not (words or marks or special):
        return ['table = table.replace("", np.nan).astype(float)']
    lines = [
        definition(read_cells).replace("Any", "object"),
        *([definition(to_number)] if marks else []),
    ]
    lines += [
        "# Cells that the app did not take at face value. None is a missing value.",
        constant("SPECIAL", special),
        constant("WORDS", words),
        *([constant("DECIMAL_MARKS", marks)] if marks else []),
        "for name in FEATURES:",
        "    convert = str if name in WORDS else float",
    ]
    if marks:
        lines += [
            "    if name in DECIMAL_MARKS:",
            "        convert = functools.partial(to_number, decimal=DECIMAL_MARKS[name])",
        ]
    return [
        *lines,
        "    table[name] = read_cells(table[name], convert, SPECIAL.get(name, {}))",
        *by_row,
    ]


def _special_cells(
    table: Table, column: Column, cells: pd.Series, convert: Callable[[str], Any]
) -> dict[str, Any]:
    """What the app made of each cell of which `convert` makes something else."""
    values = table.frame[column.name]
    # The app evens out a matrix of distances and fills its blank triangle. So does the script.
    slack = TOLERANCE * values.max() if table.is_distance_matrix else 0
    absent = cells.isin(column.missing)
    special: dict[str, Any] = dict.fromkeys(cells[absent & (cells != "")].unique())
    distinct = cells[~absent].drop_duplicates()
    for cell, value in zip(distinct, values[distinct.index].tolist(), strict=True):
        with contextlib.suppress(ValueError):
            if (plain := convert(cell)) == value or (slack and abs(plain - value) <= slack):
                continue
        special[cell] = None if pd.isna(value) else value
    return special
