"""Which row names the columns, and where the data starts."""

import numpy as np
import pandas as pd
import pyarrow as pa

from clustering.errors import InputError

from .grid import Grid, Mask, matches
from .numbers import MISSING, are_numbers
from .table import NO_HEADER, WHITESPACE

HEAD_ROWS = 120
HEAD_COLUMNS = 100
PREAMBLE_ROWS = 20
NO_VALUE = rf"{MISSING}|(?:[<>≤≥~]|about|approx\.?|ca\.) ?\d*[.,]?\d+"
UNIT = r"[(\[].*[)\]]|[%°$€£].?|[kcmµn]?[gmlsh](?:/.+)?|units?|years?|min|usd|eur|-?"


def place_header(grid: Grid) -> tuple[int | None, int]:
    """The grid rows of the header and of the start of the data."""
    chosen = grid.options.header_row
    if chosen is not None and chosen > grid.filled.shape[1]:
        raise InputError(f"The file has no row {chosen}. Choose an earlier header row.")
    head = _Head(grid)
    line, first = head.find_header()
    header = None if line is None else int(head.rows[line])
    start = int(head.rows[first] if line is None else head.rows[first - 1] + 1)
    if chosen is None or chosen == (NO_HEADER if header is None else header + 1):
        return header, start
    return (None, header or 0) if chosen == NO_HEADER else (chosen - 1, chosen)


class _Head:
    """What kind of thing is in each cell at the top of a grid. Masks are (rows, columns)."""

    def __init__(self, grid: Grid) -> None:
        self.rows = np.flatnonzero(grid.filled.any(axis=0))[:HEAD_ROWS]
        used = np.flatnonzero(grid.filled[:, self.rows].any(axis=1))
        cells = pa.concat_arrays([grid.text[i].take(self.rows) for i in used[:HEAD_COLUMNS]])
        lettered = matches(cells, r".*[a-z%]")
        self.cells, number, absent, lettered = (
            np.asarray(values).reshape(-1, len(self.rows)).T
            for values in (cells, are_numbers(cells), matches(cells, NO_VALUE), lettered)
        )
        comment = "#" if grid.options.separator == WHITESPACE else r"#\s.*|sep=.?"
        self.comment = matches(cells[: len(self.rows)], comment)
        self.filled = self.cells != ""
        lower = slice(len(self.rows) // 2, None)  # taken to be data
        # Above bare numbers, "24h" or "400nm" is a name.
        self.number = number & (~lettered | (number & lettered)[lower].any(axis=0))
        self.word = ~self.number & ~absent
        self.numeric = self.number[lower].sum(axis=0) >= self.word[lower].sum(axis=0).clip(1)
        self.usual_count = np.quantile(self.filled[lower].sum(axis=1), 0.75, method="lower")

    def find_header(self) -> tuple[int | None, int]:
        """The header, if any, and the first row of data, as indices into `rows`."""
        count = self.filled.sum(axis=1) - (self.comment & (self.cells[:, 0] == "#"))
        words = self.word[:, self.numeric].sum(axis=1)
        numbers = self.number[:, self.numeric].sum(axis=1)
        lone = (count == 1) & self.word[:, 0] & (self.usual_count > 1)
        title = lone | (self.comment & ((count != self.usual_count) | (numbers > 0)))
        full = (count >= self.usual_count) & ~title
        labels = ~title & (words > 0) & (2 * (words + numbers) >= self.numeric.sum())
        only_labels = labels & (numbers == 0)
        data = full & (numbers > 0) & (numbers >= words)
        data[: self._end_of_preamble(only_labels & full)] = False
        if not data.any():
            return int(full.argmax()), int(full.argmax()) + 1
        first = int(data.argmax())
        above = np.flatnonzero(only_labels[:first])
        if not full[above].any():
            # Numbers can be names too, as in "id, 2022, 2023".
            for row in np.flatnonzero((numbers > 0) & ~title)[: first + 1].tolist():
                named = labels[row] and count[row] > count[above].max(initial=0)
                if row <= first and (self._is_series(row) or (full[row] and named)):
                    return row, row + 1
        if not len(above):
            return None, int((~title).argmax())
        last = int(above[-1])
        return self._line_of_names(last, only_labels), last + 1 + self._is_units(last + 1)

    def _end_of_preamble(self, labels: Mask) -> int:
        """Lines such as "Year, 2024" look like data, until a gap and a fresh header follow."""
        after_gap = np.diff(self.rows, prepend=self.rows[0]) > 1
        for row in np.flatnonzero((labels & after_gap)[: min(PREAMBLE_ROWS, len(labels) - 2)]):
            fresh = not (self.cells[:row] == self.cells[row]).all(axis=1).any()
            if fresh and self.usual_count <= 3 and self.word[:row, 0].all():
                return int(row)
        return 0

    def _is_units(self, row: int) -> bool:
        cells = pa.array(self.cells[row], pa.string())
        return bool(matches(cells, UNIT).all() and not self.number[row].any())

    def _line_of_names(self, row: int, labels: Mask) -> int:
        """Of a header's last line and the one above, the one with the names, not the units."""
        if row == 0 or not labels[row - 1] or self.rows[row] - self.rows[row - 1] > 1:
            return row
        upper, lower = (set(cells) - {""} for cells in self.cells[row - 1 : row + 1])
        units = matches(pa.array(self.cells[row, self.numeric], pa.string()), UNIT).mean() >= 0.5
        covers = self.filled[row - 1, self.filled[row]].all()
        return row - 1 if covers and len(upper) + units > len(lower) else row

    def _is_series(self, row: int) -> bool:
        """Whether a row's numbers name the columns: years, wavelengths, or 0, 1, 2."""
        cells = self.cells[row:, self.numeric & self.number[row]]
        values = _roughly(cells)
        top, body = values[0], values[1:]
        if len(top) < 2 or not len(body) or not np.isfinite(top).all():
            return False
        for below_header, block in ((False, values), (True, body)):
            if len(block) == len(top) > 2 and not block.diagonal().any():
                return below_header  # a distance matrix
        steps = np.diff(top)
        if not ((steps > 0).all() or (steps < 0).all()):
            return False
        years = (values >= 1700) & (values <= 2100) & (values == np.rint(values))
        scale = np.allclose(steps, steps[0]) and not np.allclose(np.diff(body[0]), steps[0])
        if years[0].all():
            return bool(years[1:].mean() < 0.5 or (scale and len(top) > 2))
        corner = not self.filled[row, 0] and self.filled[row + 1 :, 0].all()
        # Whole numbers above fractions, or a long even scale above values that are not one.
        whole = all(cell.isdigit() for cell in cells[0]) and (len(top) > 2 or tuple(top) == (0, 1))
        return bool(corner or (scale and len(top) > 4) or (whole and (body % 1 > 0).mean() > 0.7))


def _roughly(cells: np.ndarray) -> np.ndarray:
    """Near enough to compare rows by, before the decimal mark is known."""
    values = pd.to_numeric([cell.replace(",", ".") for cell in cells.flat], errors="coerce")
    return np.where(np.isfinite(values), values, np.nan).reshape(cells.shape)
