"""Where the table lies in the grid: its header, its rows, and the clutter round it."""

from dataclasses import dataclass

import numpy as np

from clustering.errors import InputError

from .grid import Grid, Heading, Rows, columns_named, mask
from .header import place_header
from .headings import known_heading
from .remarks import find_remarks
from .row_lengths import match_lengths
from .table import NO_HEADER, Column
from .wording import counted, rows_named


@dataclass(frozen=True)
class Layout:
    header_row: int  # as in ReadOptions
    columns: list[Column]  # those that are kept, named as in the file
    rows: Rows
    remarks: Rows  # left out below the header
    notes: list[str]


def find_layout(grid: Grid) -> Layout:
    if not grid.columns or not grid.filled.any():
        raise InputError("The file is empty. Choose a file with a table in it.")
    occupied = mask(grid.filled.any(axis=0))
    index = np.arange(len(occupied))
    known = grid.heading or known_heading(grid)
    heading = known or _find_heading(grid)
    header, columns = heading.row, heading.columns
    if grid.heading:
        body = data = below = index >= heading.start
    else:
        # Units under the names count as remarks. So does a title, if no names follow it.
        top = heading.start if known else 0 if header is None else header + 1
        below = occupied & (index >= top)
        data = below & (index >= heading.start)
        data &= ~find_remarks(grid, data, _labels(grid, header))
        body = data if grid.options.drop_remarks else below
    if not data.any():
        raise InputError(
            "The file has a header but no rows of data. Add some, or choose another header row."
        )
    rows, remarks = np.flatnonzero(body), np.flatnonzero(below & ~body)
    notes = [f"The header is one that {heading.program} writes."] if heading.program else []
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    elif header:
        notes.append(f"The column names are in row {header + 1}.")
    if (titles := np.flatnonzero(occupied[: header or 0])).size:
        notes.append(f"Passed over {rows_named(titles)} above the table.")
    if remarks.size:
        notes.append(f"Left out {rows_named(remarks)}: titles, units or remarks.")
    if blank := int((~below[heading.start : rows[-1]]).sum()):
        notes.append(f"Left out {counted(blank, 'blank row')}.")
    if grid.format == "text" and not grid.heading:
        columns, short = match_lengths(grid, heading, np.flatnonzero(data))
        notes += short
    used = mask((grid.filled & body).any(axis=1))
    kept = [column for column in columns if column.name or used[column.position]]
    return Layout(NO_HEADER if header is None else header + 1, kept, rows, remarks, notes)


def _find_heading(grid: Grid) -> Heading:
    header, start = place_header(grid)
    return Heading(header, start, columns_named(_labels(grid, header)))


def _labels(grid: Grid, header: int | None) -> list[str]:
    return [""] * len(grid.columns) if header is None else grid.row(header)
