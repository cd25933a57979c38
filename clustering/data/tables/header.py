"""Which row names the columns, and where the data starts."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import Grid, Mask, Rows, matches
from .notation import MISSING, are_numbers
from .qualifiers import QUALIFIED, labelled_point, without_bounds
from .table import NO_HEADER, WHITESPACE

HEAD_ROWS = 120
HEAD_COLUMNS = 100
PREAMBLE_ROWS = 20
MOST_COMMENT_ROWS = 2_000
# Lines of settings, as gene expression archives and instruments write them above a table.
SETTING = r"[!^][a-z_]\w*(?: = .*)?|##.*"
UNIT = r"[(\[].*[)\]]|[%°$€£].?|[kcmµn]?[gmlsh](?:/.+)?|units?|years?|min|usd|eur"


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
        self.rows = _head_rows(grid)
        used = np.flatnonzero(grid.filled[:, self.rows].any(axis=1))
        cells = pa.concat_arrays([grid.text[i].take(self.rows) for i in used[:HEAD_COLUMNS]])
        self.cells, self.any_number, absent, decoration, dated = (
            values.reshape(-1, len(self.rows)).T for values in _describe(cells)
        )
        comment = "#" if grid.options.separator == WHITESPACE else r"#\s.*|sep=.?"
        self.comment = matches(cells[: len(self.rows)], comment)
        self.filled = self.cells != ""
        lower = slice(len(self.rows) // 2, None)  # taken to be data
        # Above bare numbers, "24h" or "65+" is a name.
        usual = (decoration[:, None] == decoration[None, lower]).any(axis=1)
        self.number = self.any_number & ((decoration == 0) | usual)
        self.recurs = _recurs(self.cells) & ~self.number
        self.word = ~self.number & ~absent & ~self.recurs
        self.numeric = self.number[lower].sum(axis=0) >= self.word[lower].sum(axis=0).clip(1)
        self.dates = dated[lower].mean(axis=0) > 0.5
        self.usual_count = np.quantile(self.filled[lower].sum(axis=1), 0.75, method="lower")

    def find_header(self) -> tuple[int | None, int]:
        """The header, if any, and the first row of data, as indices into `rows`."""
        count = self.filled.sum(axis=1) - (self.comment & (self.cells[:, 0] == "#"))
        words = self.word[:, self.numeric].sum(axis=1)
        numbers = self.number[:, self.numeric].sum(axis=1)
        lone = (count == 1) & self.word[:, 0] & (self.usual_count > 1)
        title = lone | (self.comment & ((count != self.usual_count) | (numbers > 0)))
        full = (count >= self.usual_count) & ~title
        # A column of row names often has no name itself.
        full[0] |= count[0] == self.usual_count - 1 > 1 and not self.filled[0, 0]
        labels = ~title & (words > 0) & (2 * (words + numbers) >= self.numeric.sum())
        only_labels = labels & (numbers == 0)
        data = full & (numbers > 0) & (numbers >= words)
        data[: self._end_of_preamble(only_labels & full)] = False
        if not data.any():
            top = int(full.argmax())
            is_data = 2 * self.recurs[top].sum() > count[top]
            return (None, top) if is_data else (top, top + 1)
        first = int(data.argmax())
        above = np.flatnonzero(only_labels[:first])
        if not full[above].any():
            # Numbers can be names too, as in "id, 2022, 2023".
            for row in np.flatnonzero((numbers > 0) & ~title)[: first + 1].tolist():
                named = labels[row] and count[row] > count[above].max(initial=0)
                named = full[row] and (named or self._has_year_as_name(row))
                if row <= first and (named or self._is_series(row)):
                    return row, row + 1
        if not len(above):
            return None, int((~title & ((words == 0) | (2 * count > self.usual_count))).argmax())
        names = [row for row in above.tolist() if full[row] and self._could_be_names(row)]
        while names and above[-1] > names[0] and self._could_be_data(above[-1]):
            above = above[:-1]
        last = int(above[-1])
        return self._line_of_names(last, only_labels), last + 1 + self._is_units(last + 1)

    def _could_be_names(self, row: int) -> bool:
        cells = self.cells[row, self.filled[row]]
        return len(set(cells)) == len(cells) and not cells[0].endswith(":")

    def _could_be_data(self, row: int) -> bool:
        """Whether a row of words under the names is a record with no values, not more names."""
        if self.rows[row] - self.rows[row - 1] > 1 or self._has_units(row):
            return False
        if (~self.numeric).any() and not self.filled[row, ~self.numeric].any():
            return False
        out_of_place = (self.numeric | self.dates) & self.word[row] & ~self.any_number[row]
        words = self.cells[row, out_of_place]
        categories = self.recurs[row, ~self.numeric]
        return len({word for word in words if not labelled_point(word)}) < 2 or categories.any()

    def _end_of_preamble(self, labels: Mask) -> int:
        """Lines such as "Year, 2024" look like data, until a gap and a fresh header follow."""
        after_gap = np.diff(self.rows, prepend=self.rows[0]) > 1
        for row in np.flatnonzero((labels & after_gap)[: min(PREAMBLE_ROWS, len(labels) - 2)]):
            fresh = not (self.cells[:row] == self.cells[row]).all(axis=1).any()
            is_table = row > 2 and labels[0] and self.number[1:row].any(axis=1).all()
            settings = self.usual_count <= 3 and self.word[:row, 0].all() and not is_table
            if fresh and settings and self._could_be_names(int(row)):
                return int(row)
        return 0

    def _is_units(self, row: int) -> bool:
        cells = pa.array(self.cells[row], pa.string())
        return self._has_units(row) and bool(matches(cells, f"{UNIT}|-?").all())

    def _has_units(self, row: int) -> bool:
        cells = [cell for cell in self.cells[row, self.numeric] if cell not in ("", "-")]
        units = matches(pa.array(cells, pa.string()), UNIT).sum()
        return bool(0 < 2 * units >= len(cells) and not self.any_number[row].any())

    def _line_of_names(self, row: int, labels: Mask) -> int:
        """Of a header's last line and the one above, the one with the names, not the units."""
        if row == 0 or not labels[row - 1] or self.rows[row] - self.rows[row - 1] > 1:
            return row
        upper, lower = (set(cells) - {""} for cells in self.cells[row - 1 : row + 1])
        covers = self.filled[row - 1, self.filled[row]].all()
        # In doubt the upper, since the lower can be brought back. But two cells may be a setting.
        prefers_upper = self._has_units(row) or (len(upper) > 2 and self._could_be_names(row - 1))
        return row - 1 if covers and len(upper) + prefers_upper > len(lower) else row

    def _has_year_as_name(self, row: int) -> bool:
        """Whether a row of words and years, such as "Town, 2021", is unlike the rows below."""
        values = _roughly(self.cells[row:, self.numeric & self.number[row]])
        top, body = values[0], values[1:]
        if not len(body) or not self.word[row].any() or not _are_years(top).all():
            return False
        if _are_years(body).mean() > 0.5:
            return False
        recent = ((top >= 1990) & (top <= 2050)).all()
        beyond = ~(body <= top).any(axis=0) | ~(body >= top).any(axis=0)
        return bool(recent or beyond.all() or (body % 1 > 0).mean() > 0.5)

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
        years = _are_years(values)
        scale = np.allclose(steps, steps[0]) and not np.allclose(np.diff(body[0]), steps[0])
        if years[0].all():
            return bool(years[1:].mean() < 0.5 or (scale and len(top) > 2))
        corner = not self.filled[row, 0] and self.filled[row + 1 :, 0].all()
        # Whole numbers above fractions, or a long even scale above values that are not one.
        whole = all(cell.isdigit() for cell in cells[0]) and (len(top) > 2 or tuple(top) == (0, 1))
        return bool(corner or (scale and len(top) > 4) or (whole and (body % 1 > 0).mean() > 0.7))


def _describe(cells: pa.Array) -> list[np.ndarray]:
    """Each cell; whether it is a number; missing; a code for its signs; whether it is a date."""
    distinct = cells.dictionary_encode()
    text = distinct.dictionary
    number = matches(text, r"-?\d+(?:\.\d+)?").copy()
    rest = text.filter(~number)
    absent, dated, signs = np.zeros((3, len(text)), int)
    absent[~number] = matches(rest, MISSING)
    dated[~number] = matches(rest, r"\d+[-./:]\d+[-./:]\d.*")
    left = pc.replace_substring_regex(rest, r"\d[eE]\+?|[\d０-９\s\xa0\x{202f}.,'’()−–-]|^\+", "")
    signs[~number] = pd.factorize(np.array(["", *left.to_pylist()], object))[0][1:]
    number[~number] = are_numbers(without_bounds(rest)) | matches(rest, QUALIFIED)
    columns = (np.asarray(text), number, absent > 0, signs, dated > 0)
    return [values[np.asarray(distinct.indices)] for values in columns]


def _head_rows(grid: Grid) -> Rows:
    """The first rows that hold anything, past any long preamble of comments and settings."""
    rows = np.flatnonzero(grid.filled.any(axis=0))
    first = grid.text[0].take(rows[:MOST_COMMENT_ROWS])
    marked = matches(first, rf"{SETTING}|#(?:\s.*)?")
    start = int(marked.argmin())
    # The last comment may hold the names.
    if start and not matches(first[start - 1 : start], SETTING)[0]:
        start -= 1
    return rows[start : start + HEAD_ROWS]


def _recurs(cells: np.ndarray) -> Mask:
    """Cells that other rows have too in that column, as answers do and names do not."""
    codes = pd.factorize(cells.ravel())[0].reshape(cells.shape)
    same = codes[:, None] == codes[None, :]
    # A header may be repeated whole, and a tick box holds its own name or nothing.
    elsewhere = (same & ~same.all(axis=2, keepdims=True)).any(axis=1)
    varied = (~same & (cells != "")).any(axis=1)
    return np.asarray(elsewhere & varied & (cells != ""))


def _are_years(values: np.ndarray) -> Mask:
    return np.asarray((values >= 1700) & (values <= 2100) & (values == np.rint(values)))


def _roughly(cells: np.ndarray) -> np.ndarray:
    """Near enough to compare rows by, before the decimal mark is known."""
    values = pd.to_numeric([cell.replace(",", ".") for cell in cells.flat], errors="coerce")
    return np.where(np.isfinite(values), values, np.nan).reshape(cells.shape)
