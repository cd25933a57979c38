"""Text files whose rows are not all as long as the header."""

import numpy as np
import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import Grid, Heading, Mask, Rows, columns_named, mask
from .notation import are_numbers
from .table import WHITESPACE, Column
from .wording import counted, rows_named


def match_lengths(grid: Grid, heading: Heading, rows: Rows) -> tuple[list[Column], list[str]]:
    """The columns, with names moved to where their cells are, and a note on any short rows."""
    used = mask(grid.filled[:, rows].any(axis=1))
    labels = [column.name for column in heading.columns]
    if _lacks_first_label(grid, heading.row, rows, used):
        return columns_named(["", *labels[:-1]]), []
    if labels[0] == "#" and grid.options.separator == WHITESPACE and not used[-1]:
        # A header written as a comment, as NumPy does.
        return columns_named([*labels[1:], ""]), _check_lengths(grid, None, rows, used)
    return heading.columns, _check_lengths(grid, heading.row, rows, used)


def row_lengths(grid: Grid, rows: Rows) -> Rows:
    lengths = np.full(len(rows), len(grid.columns))
    for column in grid.columns:
        if column.null_count:
            lengths -= mask(column.is_null())[rows]
    return lengths


def _lacks_first_label(grid: Grid, header: int | None, rows: Rows, used: Mask) -> bool:
    """Whether this is R's layout, where the column of row names has no header cell."""
    if header is None or row_lengths(grid, np.array([header]))[0] != len(used) - 1 or not used[-1]:
        return False
    names = grid.text[0].take(rows)
    counted = names.to_pylist() == [str(row + 1) for row in range(len(rows))]
    unique = len(pc.unique(names)) == len(rows) and not are_numbers(names).any()
    return bool((counted or unique) and (row_lengths(grid, rows) == len(used)).all())


def _check_lengths(grid: Grid, header: int | None, rows: Rows, used: Mask) -> list[str]:
    """Refuse rows whose cells cannot be matched to columns. Short ones may just end in blanks."""
    lengths = row_lengths(grid, rows)
    width = int(np.median(lengths) if header is None else row_lengths(grid, np.array([header]))[0])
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
            f"Row {rows[first] + 1} has {counted(lengths[first], 'cell')} "
            f"where the table has {width}. {remedy}"
        )
    if short.any():
        return [f"Cells are missing at the end of {rows_named(rows[short])}."]
    return []
