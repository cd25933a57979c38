"""Where the table lies in the grid: its header, its rows, and the clutter round it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import Grid, Mask, Rows, mask, matches
from .numbers import MISSING, are_numbers
from .table import NO_HEADER, WHITESPACE
from .wording import rows_named

HEAD_ROWS = 120
HEAD_COLUMNS = 100
UNIT = r"[(\[].*[)\]]|[%°$€£].?|[kcmµn]?[gmlsh](?:/.+)?|units?|years?|min|usd|eur|-?"


@dataclass(frozen=True)
class Layout:
    header_row: int  # as in ReadOptions
    labels: dict[int, str]  # the header cell of each column that is kept, by position
    rows: Rows
    notes: list[str]


class _Head:
    """What kind of thing is in each cell at the top of a grid. Masks are (rows, columns)."""

    def __init__(self, grid: Grid) -> None:
        self.rows = np.flatnonzero(grid.filled.any(axis=0))[:HEAD_ROWS]
        used = np.flatnonzero(grid.filled[:, self.rows].any(axis=1))
        cells = pa.concat_arrays([grid.text[i].take(self.rows) for i in used[:HEAD_COLUMNS]])
        self.cells, self.number, absent = (
            np.asarray(values).reshape(-1, len(self.rows)).T
            for values in (cells, are_numbers(cells), matches(cells, MISSING))
        )
        self.filled = self.cells != ""
        self.word = ~self.number & ~absent
        # The lower half is taken to be data.
        lower = slice(len(self.rows) // 2, None)
        self.numeric = self.number[lower].sum(axis=0) >= self.word[lower].sum(axis=0).clip(1)
        self.usual_count = np.quantile(self.filled[lower].sum(axis=1), 0.75, method="lower")

    def find_header(self) -> tuple[int | None, int]:
        """The header, if any, and the first row of data, as indices into `rows`."""
        count = self.filled.sum(axis=1)
        words = self.word[:, self.numeric].sum(axis=1)
        numbers = self.number[:, self.numeric].sum(axis=1)
        comment = np.array([bool(re.match(r"#\s|sep=", row[0])) for row in self.cells])
        title = comment | ((count == 1) & self.word[:, 0] & (self.usual_count > 1))
        full = (count >= self.usual_count) & ~title
        if not (data := full & (numbers > words)).any():
            return int(full.argmax()), int(full.argmax()) + 1
        first = int(data.argmax())
        labels = ~title & (words > 0) & (2 * (words + numbers) >= self.numeric.sum())
        above = np.flatnonzero(labels[:first])
        if not full[above].any():
            for row in np.flatnonzero(numbers[: first + 1]).tolist():
                if self._is_series(row) or (row == first and labels[row] and not len(above)):
                    return row, row + 1
        if len(above):
            return self._line_of_names(int(above[-1]), labels), int(above[-1]) + 1
        return None, int((~title).argmax())

    def _line_of_names(self, row: int, labels: Mask) -> int:
        """Of a header's last line and the one above, the one with the names, not the units."""
        if row == 0 or not labels[row - 1]:
            return row
        upper, lower = (set(cells) - {""} for cells in self.cells[row - 1 : row + 1])
        units = matches(pa.array(self.cells[row, self.numeric], pa.string()), UNIT).mean() >= 0.5
        covers = self.filled[row - 1, self.filled[row]].all()
        return row - 1 if covers and len(upper) + units > len(lower) else row

    def _is_series(self, row: int) -> bool:
        """Whether a row's numbers name the columns: years, wavelengths, or 0, 1, 2."""
        cells = self.cells[row:, self.numeric & self.number[row]]
        values = pd.to_numeric(cells.ravel(), errors="coerce").reshape(cells.shape).astype(float)
        top, body = values[0], values[1:]
        if len(top) < 2 or not len(body) or not np.isfinite(top).all():
            return False
        steps = np.diff(top)
        if not ((steps > 0).all() or (steps < 0).all()):
            return False
        years = (values >= 1700) & (values <= 2100) & (values == np.rint(values))
        if years[0].all():
            return bool(years[1:].mean() < 0.5)
        corner = not self.filled[row, 0] and self.filled[row + 1 :, 0].all()
        whole = all(cell.isdigit() for cell in cells[0])
        fractions = (~self.filled[row + 1 :]).sum() < body.size and (body != np.rint(body)).mean()
        even = np.allclose(steps, steps[0]) and (len(top) > 2 or tuple(top) == (0, 1))
        unlike = (whole and fractions > 0.5) or (len(top) > 4 and np.ptp(np.diff(body[0])) > 0)
        return bool(corner or (even and unlike))


def find_layout(grid: Grid) -> Layout:
    if not grid.columns or not grid.filled.any():
        raise InputError("The file is empty. Choose a file with a table in it.")
    head = _Head(grid)
    header, start = _place_header(grid, head)
    height = grid.filled.shape[1]
    labels = [""] * len(grid.columns) if header is None else grid.row(header)
    below = grid.filled.any(axis=0) & (np.arange(height) >= start)
    clutter = _clutter(grid, below, labels) if grid.format != "parquet" else np.zeros_like(below)
    rows = np.flatnonzero(below & ~clutter)
    if grid.format == "parquet":
        rows = np.arange(start, height)
    if not len(rows):
        raise InputError(
            "The file has a header but no rows of data. Add some, or choose another header row."
        )
    used = (grid.filled & (below & ~clutter)).any(axis=1)
    notes = []
    if header is None:
        notes.append("There is no header, so the columns are numbered.")
    elif header:
        notes.append(f"The column names are in row {header + 1}.")
    above = [row for row in head.rows if row < start and row != header]
    if skipped := [*above, *np.flatnonzero(clutter)]:
        notes.append(f"Left out {rows_named(skipped)}: titles, units or remarks.")
    if blank := rows[-1] + 1 - start - int(below[: rows[-1] + 1].sum()):
        notes += [f"Left out {blank:,} blank row{'s' * (blank > 1)}."] * (grid.format != "parquet")
    if grid.format == "text":
        if _lacks_first_label(grid, header, rows, used):
            labels = ["", *labels[:-1]]
        else:
            notes += _check_lengths(grid, header, rows, used)
    kept = {position: label for position, label in enumerate(labels) if label or used[position]}
    return Layout(NO_HEADER if header is None else header + 1, kept, rows, notes)


def _place_header(grid: Grid, head: _Head) -> tuple[int | None, int]:
    """The grid rows of the header and of the start of the data."""
    chosen = grid.options.header_row
    if chosen is not None and chosen > grid.filled.shape[1]:
        raise InputError(f"The file has no row {chosen}. Choose an earlier header row.")
    if grid.format == "parquet":
        return 0, 1
    line, first = head.find_header()
    header = None if line is None else int(head.rows[line])
    start = int(head.rows[first] if line is None else head.rows[first - 1] + 1)
    if chosen is None or chosen == (NO_HEADER if header is None else header + 1):
        return header, start
    return (None, header or 0) if chosen == NO_HEADER else (chosen - 1, chosen)


def _clutter(grid: Grid, below: Mask, labels: list[str]) -> Mask:
    """Comments, ruled lines, repeated headers and footnotes among the rows `below` the header."""
    position = int((grid.filled & below).any(axis=1).argmax())
    first = grid.text[position]
    clutter = np.zeros_like(below)
    suspects = matches(first, r"#\s.*|[-=_+| ]{3,}") | mask(
        pc.equal(first, labels[position] or "#")
    )
    if (suspects := np.flatnonzero(suspects & below)).size:
        cells = [column.take(suspects) for column in grid.text]
        ruled = np.all([matches(column, r"[-=_+| ]*") for column in cells], axis=0)
        repeated = [mask(pc.equal(*pair)) for pair in zip(cells, labels, strict=True)]
        wordy = not are_numbers(labels[position : position + 1])[0]
        comment = matches(cells[position], r"#\s+\pL.*")
        clutter[suspects] = ruled | comment | (np.all(repeated, axis=0) & wordy)
    counts = grid.filled.sum(axis=0)
    rows = np.flatnonzero(below & ~clutter)
    if (wide := rows[counts[rows] > 1]).size:
        # A lone cell after the table is a footnote, unless it could be the name of an empty row.
        among_numbers = are_numbers(first.take(wide[:HEAD_ROWS])).mean() > 0.5
        tail = rows[rows > wide[-1]]
        text = first.take(tail)
        apart = np.cumsum(np.diff(tail, prepend=wide[-1]) > 1) > 0
        remark = apart | among_numbers | matches(text, r".*:.*|\*.*|(?:\S+ ){3}.*")
        clutter[tail] = remark & ~are_numbers(text) & ~matches(text, MISSING)
    return clutter


def _lengths(grid: Grid, rows: Rows) -> Rows:
    lengths = np.full(len(rows), len(grid.columns))
    for column in grid.columns:
        if column.null_count:
            lengths -= mask(column.is_null())[rows]
    return lengths


def _lacks_first_label(grid: Grid, header: int | None, rows: Rows, used: Mask) -> bool:
    """Whether this is R's layout, where the column of row names has no header cell."""
    if header is None or _lengths(grid, np.array([header]))[0] != len(used) - 1 or not used[-1]:
        return False
    names = grid.text[0].take(rows)
    counted = names.to_pylist() == [str(row + 1) for row in range(len(rows))]
    unique = len(pc.unique(names)) == len(rows) and not are_numbers(names).any()
    return bool((counted or unique) and (_lengths(grid, rows) == len(used)).all())


def _check_lengths(grid: Grid, header: int | None, rows: Rows, used: Mask) -> list[str]:
    """Refuse rows whose cells cannot be matched to columns. Short ones may just end in blanks."""
    lengths = _lengths(grid, rows)
    width = int(np.median(lengths) if header is None else _lengths(grid, np.array([header]))[0])
    long = grid.filled[width:, rows].any(axis=0)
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
