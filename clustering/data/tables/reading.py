"""From a file's bytes to a table: grid, layout, numbers, roles."""

import re
import unicodedata
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa

from clustering.data.columns.kinds import ColumnChoice
from clustering.errors import InputError
from clustering.threads import in_threads

from .delimited import read_delimited
from .grid import Grid, Rows
from .layout import find_layout
from .limits import check_bytes, check_shape
from .numbers import MISSING, Cells, find_decimal, plain_numbers
from .parquet import read_parquet
from .roles import judge_table
from .square import as_distances
from .table import Column, Format, ReadOptions, Table
from .totals import find_totals
from .wording import quoted, rows_named
from .workbook import read_workbook

READERS = {"text": read_delimited, "excel": read_workbook, "parquet": read_parquet}
OTHER_FORMATS = {".json", ".jsonl", ".xml", ".html", ".pdf", ".gz", ".png", ".jpg", ".jpeg"}


def read_table(data: bytes, filename: str, *, options: ReadOptions | None = None) -> Table:
    """Read delimited text, pasted cells, Excel or Parquet, working out any choice not given."""
    check_bytes(len(data))
    grid = _read_grid(data, filename, options or ReadOptions())
    layout = find_layout(grid)
    named = _name_columns(layout.labels)
    rows, notes = layout.rows, [*grid.notes, *layout.notes]

    cells, decimal, frame, columns = _read_values(grid, named, rows)
    drop_totals = grid.options.drop_totals is not False
    totals = rows[find_totals(cells, frame)] if drop_totals else rows[:0]
    if 0 < len(totals) < len(rows):
        rows = np.setdiff1d(rows, totals)
        cells, decimal, frame, columns = _read_values(grid, named, rows)
        notes.append(f"Left out {rows_named(totals)}: totals of other rows.")
    check_shape(*frame.shape)
    notes += _describe_values(columns, grid.options.missing)
    notes += [
        f"{quoted([column.column.name])} mixes units, so it is read as text. Use one unit in it."
        for column in cells
        if column.mixes_units
    ]

    unnamed = {column.name for column in named if not layout.labels[column.position]}
    declared = {
        column.name: ColumnChoice(said.role, said.kind, said.order)
        for column in columns
        if (said := column.declared).role or said.kind
    }
    judged = judge_table(frame, unnamed, declared)
    roles, role_notes, suspects = judged.roles, judged.notes, judged.suspects
    distances = as_distances(frame) if grid.options.find_distances else None
    if distances is not None:
        frame[distances.columns] = distances
        roles = {name: "feature" if name in distances else "name" for name in frame}
        role_notes = ["The table is square and symmetric, so it is read as distances between rows."]
        suspects = {}
    notes += role_notes + [
        f"{code} may stand for a missing value in {quoted(names)}."
        for code, names in suspects.items()
    ]

    marks = (column.thousands for column in columns if column.decimal == decimal)
    return Table(
        frame=frame,
        roles=roles,
        kinds=judged.kinds,
        notes=notes,
        role_notes=role_notes,
        format=grid.format,
        options=replace(
            grid.options,
            decimal=decimal,
            thousands=next(filter(None, marks), "").replace("’", "'"),
            header_row=layout.header_row,
            drop_totals=drop_totals,
        ),
        sheets=grid.sheets,
        columns={column.name: column for column in columns},
        rows=rows + 1,
        totals_rows=tuple((np.setdiff1d(totals, rows) + 1).tolist()) if len(totals) else (),
        skipped_rows=tuple((np.delete(np.arange(len(grid.columns[0])), rows) + 1).tolist()),
        suspected_missing=tuple(suspects),
        is_distance_matrix=distances is not None,
        # A copy of the grid leaves behind what it cached while being read.
        original=partial(_original, replace(grid), named, layout.rows),
    )


def format_of(data: bytes, filename: str) -> Format | None:
    """The first bytes decide, since exports called .xls are often text. None is not readable."""
    suffix = PurePath(filename).suffix.lower()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "excel"
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or suffix == ".parquet"):
        return "parquet"
    markup = (
        data[:20].lstrip().lower().startswith((b"<?xml", b"<html", b"<!doc", b"<table", b"%pdf"))
    )
    return None if markup or suffix in OTHER_FORMATS else "text"


def _read_grid(data: bytes, filename: str, options: ReadOptions) -> Grid:
    if (found := format_of(data, filename)) is None:
        raise InputError("This kind of file is not read. Save the table as CSV, Excel or Parquet.")
    return READERS[found](data, options)


def _name_columns(labels: dict[int, str]) -> list[Column]:
    """A name for every column, tidy and different from all the others."""
    tidy = {i: " ".join(unicodedata.normalize("NFC", label).split()) for i, label in labels.items()}
    taken, columns = set(tidy.values()), {}
    for number, (position, label) in enumerate(tidy.items(), 1):
        name = base = label or f"Column {number}"
        copy = 1
        while name in columns or (name != label and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        columns[name] = Column(name, position)
    return list(columns.values())


def _take(column: pa.Array, rows: Rows) -> pa.Array:
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return column.slice(rows[0], len(rows)) if unbroken else column.take(rows)


def _read_values(
    grid: Grid, named: list[Column], rows: Rows
) -> tuple[list[Cells], str, pd.DataFrame, list[Column]]:
    none_stored = np.zeros(len(rows), bool)
    texts = [_take(grid.text[column.position], rows) for column in named]
    plain = in_threads(plain_numbers, texts)
    cells = [
        Cells(
            column,
            text,
            numbers,
            none_stored if grid.stored is None else grid.stored[column.position, rows],
            rows,
            grid.options.missing,
        )
        for column, text, numbers in zip(named, texts, plain, strict=True)
    ]
    decimal = find_decimal(cells, grid.options)
    read = [column.read(decimal) for column in cells]
    frame = pd.DataFrame({column.name: values for values, column in read}, copy=False)
    return cells, decimal, frame, [column for _, column in read]


def _describe_values(columns: list[Column], codes: tuple[str, ...]) -> list[str]:
    notes = []
    if any(column.decimal == "," for column in columns):
        notes.append("The decimal mark is a comma.")
    if thousands := sorted({column.thousands for column in columns} - {""}):
        notes.append(f"Thousands are marked with {quoted(thousands)}.")
    if marked := [column for column in columns if column.marks]:
        marks = sorted({mark for column in marked for mark in column.marks})
        notes.append(f"Took {quoted(marks)} off the numbers in {quoted(c.name for c in marked)}.")
    markers: dict[str, None] = {}
    expected = "|".join([MISSING, *(rf"{re.escape(code)}(?:[.,]0+)?" for code in codes)])
    for column in columns:
        usual = {cell: None for cell in column.missing if re.fullmatch(expected, cell, re.I)}
        markers |= usual
        if strays := [cell for cell in column.missing if cell not in usual]:
            notes.append(f"In {quoted([column.name])}, read {quoted(strays)} as missing.")
    markers.pop("", None)
    if markers:
        notes.append(f"Read {quoted(markers)} as missing.")
    return notes


def _original(grid: Grid, named: list[Column], rows: Rows) -> pd.DataFrame:
    positions = [column.position for column in named]
    if grid.typed:
        cells = grid.typed().loc[rows, positions]
    else:
        text = {i: grid.columns[i].take(rows).fill_null("") for i in positions}
        cells = pd.DataFrame({i: pd.Series(values, dtype="str") for i, values in text.items()})
    return cells.set_axis([column.name for column in named], axis=1).set_axis(rows + 1)
