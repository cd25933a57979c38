"""Where the table lies in the grid: its header, its rows, and the clutter round it."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import Grid, Mask, Rows, mask, matches
from .header import HEAD_ROWS, place_header
from .numbers import MISSING, are_numbers
from .table import NO_HEADER, WHITESPACE
from .wording import rows_named

COMMENT = r"#(?:\s.*)?"
RULE = "[-=_+|`: ]"


@dataclass(frozen=True)
class Layout:
    header_row: int  # as in ReadOptions
    labels: dict[int, str]  # the header cell of each column that is kept, by position
    rows: Rows
    notes: list[str]


def find_layout(grid: Grid) -> Layout:
    if not grid.columns or not grid.filled.any():
        raise InputError("The file is empty. Choose a file with a table in it.")
    occupied = mask(grid.filled.any(axis=0))
    header: int | None
    if grid.format == "parquet":
        header, start, below = 0, 1, np.arange(len(occupied)) > 0
        labels, body = grid.row(0), below
    else:
        header, start = place_header(grid)
        labels = [""] * len(grid.columns) if header is None else grid.row(header)
        below = occupied & (np.arange(len(occupied)) >= start)
        body = below & ~_interruptions(grid, below, labels)
        body &= ~_footnotes(grid, body)
        body &= ~_afterword(grid, body, occupied)
    if not len(rows := np.flatnonzero(body)):
        raise InputError(
            "The file has a header but no rows of data. Add some, or choose another header row."
        )
    notes = []
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    elif header:
        notes.append(f"The column names are in row {header + 1}.")
    if skipped := [row for row in np.flatnonzero(occupied & ~body).tolist() if row != header]:
        notes.append(f"Left out {rows_named(skipped)}: titles, units or remarks.")
    if blank := int((~below[start : rows[-1]]).sum()):
        notes.append(f"Left out {blank:,} blank row{'s' * (blank > 1)}.")
    used = mask((grid.filled & body).any(axis=1))
    if grid.format == "text":
        if _lacks_first_label(grid, header, rows, used):
            labels = ["", *labels[:-1]]
        elif labels[0] == "#" and grid.options.separator == WHITESPACE and not used[-1]:
            labels = [*labels[1:], ""]  # a header written as a comment, as NumPy does
            notes += _check_lengths(grid, None, rows, used)
        else:
            notes += _check_lengths(grid, header, rows, used)
    kept = {position: label for position, label in enumerate(labels) if label or used[position]}
    return Layout(NO_HEADER if header is None else header + 1, kept, rows, notes)


def _interruptions(grid: Grid, below: Mask, labels: list[str]) -> Mask:
    """Comments, ruled lines and repeats of the header, among the rows `below` it."""
    used = np.flatnonzero((grid.filled & below).any(axis=1))
    found = np.zeros_like(below)
    for position in used[:2]:
        found |= matches(grid.text[position], f"{COMMENT}|{RULE}{{3,}}")
        found |= mask(pc.equal(grid.text[position], labels[position] or "#"))
    if (suspects := np.flatnonzero(found & below)).size:
        cells = [column.take(suspects) for column in grid.text]
        ruled = np.all([matches(column, f"{RULE}*") for column in cells], axis=0)
        repeated = [mask(pc.equal(*pair)) for pair in zip(cells, labels, strict=True)]
        wordy = not are_numbers([labels[position] for position in used]).all()
        numbers = np.any([are_numbers(column) for column in cells], axis=0)
        comment = matches(cells[0], COMMENT) & (~numbers | (grid.options.separator == WHITESPACE))
        found[suspects] = ruled | comment | (np.all(repeated, axis=0) & wordy)
    return found & below


def _footnotes(grid: Grid, body: Mask) -> Mask:
    """Lone cells after the table, unless they could be the names of rows with no values."""
    found = np.zeros_like(body)
    rows = np.flatnonzero(body)
    wide = rows[grid.filled.sum(axis=0, dtype=np.int16)[rows] > 1]
    if wide.size and (tail := rows[rows > wide[-1]]).size:
        first = grid.text[grid.filled[:, tail].any(axis=1).argmax()]
        text = first.take(tail)
        among_numbers = are_numbers(first.take(wide[:HEAD_ROWS])).mean() > 0.5
        apart = np.cumsum(np.diff(tail, prepend=wide[-1]) > 1) > 0
        remark = apart | among_numbers | matches(text, r".*:.*|\*.*|(?:\S+ ){3}.*")
        found[tail] = remark & ~are_numbers(text) & ~matches(text, MISSING)
    return found


def _afterword(grid: Grid, body: Mask, occupied: Mask) -> Mask:
    """Words in the number columns, after a blank row: closing remarks, or a second table."""
    found = np.zeros_like(body)
    rows = np.flatnonzero(body)
    starts = rows[1:][np.diff(np.cumsum(~occupied)[rows]) > 0]
    if not starts.size:
        return found
    top = rows[rows < starts[0]][:HEAD_ROWS]
    numeric = [column for column in grid.text if are_numbers(column.take(top)).mean() > 0.5]
    wordy, numberless = np.zeros(len(starts), int), np.ones(len(starts), bool)
    for cells in (column.take(starts) for column in numeric):
        numberless &= ~are_numbers(cells)
        wordy += ~matches(cells, MISSING)
    for start, words in zip(starts[numberless], wordy[numberless], strict=True):
        rest = rows[rows >= start]
        if words and not any(are_numbers(column.take(rest)).any() for column in numeric):
            found[rest] = True
            break
        if words > 1:
            raise InputError(
                f"A second table seems to start in row {start + 1}. "
                "Keep one table in the file, or choose that row as the header."
            )
    return found


def _row_lengths(grid: Grid, rows: Rows) -> Rows:
    lengths = np.full(len(rows), len(grid.columns))
    for column in grid.columns:
        if column.null_count:
            lengths -= mask(column.is_null())[rows]
    return lengths


def _lacks_first_label(grid: Grid, header: int | None, rows: Rows, used: Mask) -> bool:
    """Whether this is R's layout, where the column of row names has no header cell."""
    if header is None or _row_lengths(grid, np.array([header]))[0] != len(used) - 1 or not used[-1]:
        return False
    names = grid.text[0].take(rows)
    counted = names.to_pylist() == [str(row + 1) for row in range(len(rows))]
    unique = len(pc.unique(names)) == len(rows) and not are_numbers(names).any()
    return bool((counted or unique) and (_row_lengths(grid, rows) == len(used)).all())


def _check_lengths(grid: Grid, header: int | None, rows: Rows, used: Mask) -> list[str]:
    """Refuse rows whose cells cannot be matched to columns. Short ones may just end in blanks."""
    lengths = _row_lengths(grid, rows)
    width = int(np.median(lengths) if header is None else _row_lengths(grid, np.array([header]))[0])
    long = mask(grid.filled[width:, rows].any(axis=0))
    if header is not None and not long.any():
        # With a separator at the end of every row, a cell too many lands under an empty name.
        named = max((i + 1 for i, label in enumerate(grid.row(header)) if label), default=width)
        long = grid.filled[named:, rows].any(axis=0) & (lengths > width)
    short = lengths < min(width, np.flatnonzero(used)[-1] + 1)
    cut_off = short[-1] and not short[:-1].any()
    wrong = long | (short & (cut_off or grid.options.separator == WHITESPACE))
    if wrong.any():
        first = wrong.argmax()
        remedy = (
            "Put quotes round any cell that contains the separator, or choose another separator."
            if long[first]
            else "If the file was cut off, save it again; if not, write NA for each missing cell."
        )
        raise InputError(
            f"Row {rows[first] + 1} has {lengths[first]} cell{'s' * int(lengths[first] > 1)} "
            f"where the table has {width}. {remedy}"
        )
    if short.any():
        return [f"Cells are missing at the end of {rows_named(rows[short])}."]
    return []
