"""Rows below the header that are not data: comments, ruled lines and footnotes."""

import numpy as np
import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import Grid, Mask, lengths, mask, matches
from .header import HEAD_COLUMNS, HEAD_ROWS, SETTING
from .notation import MISSING, are_numbers
from .qualifiers import without_bounds
from .row_lengths import row_lengths
from .table import WHITESPACE

COMMENT = rf"#(?:\s.*)?|{SETTING}"
FOOTNOTE = r"[*†©].*|[(\[]\w[)\]] .*|[^:]{1,30}:(?: .*)?|(?:source|note|quelle)s?\b.*"
RULE = "[-=_+|`: ]"


def find_remarks(grid: Grid, below: Mask, labels: list[str]) -> Mask:
    """Among the rows `below` the header. A row that may be data is not one."""
    found = _interruptions(grid, below, labels)
    found |= _footnotes(grid, below & ~found)
    if grid.options.drop_remarks:  # else a second table is no error either
        found |= _afterword(grid, below & ~found, mask(grid.filled.any(axis=0)))
    return found


def _interruptions(grid: Grid, below: Mask, labels: list[str]) -> Mask:
    """Comments, ruled lines and repeats of the header, among the rows `below` it."""
    used = np.flatnonzero((grid.filled & below).any(axis=1))
    found = np.zeros_like(below)
    for position in used[:2]:
        found |= matches(grid.text[position], f"{COMMENT}|{RULE}{{3,}}")
        found |= mask(pc.equal(grid.text[position], labels[position] or "#"))
    if (suspects := np.flatnonzero(found & below)).size:
        cells = [column.take(suspects) for column in grid.text[:HEAD_COLUMNS]]
        labels, used = labels[:HEAD_COLUMNS], used[used < HEAD_COLUMNS]
        ruled = np.all([matches(column, f"{RULE}*") for column in cells], axis=0)
        repeated = [mask(pc.equal(*pair)) for pair in zip(cells, labels, strict=True)]
        wordy = not are_numbers([labels[position] for position in used]).all()
        # Tick boxes hold their own names, so a row with all of them ticked is like the header.
        wordy &= any((lengths(pc.unique(grid.text[i])) > 0).sum() > 1 for i in used[:2])
        numbers = np.any([are_numbers(column) for column in cells], axis=0)
        # In a table of words, "# 5" may name a row. A comment does not fill one.
        sparse = grid.filled[:, suspects].sum(axis=0) < max(len(used), 2)
        comment = matches(cells[0], COMMENT)
        comment = comment & ((~numbers & sparse) | (grid.options.separator == WHITESPACE))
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
        names = first.take(wide[:HEAD_ROWS])
        is_phrase = matches(text, r".*\s.*")
        remark = matches(text, FOOTNOTE) & ~matches(names, FOOTNOTE).any()
        remark |= matches(text, r"(?:\S+ ){6}.*") & (lengths(text) > 2 * lengths(names).max())
        remark |= is_phrase & (are_numbers(names).mean() > 0.5)
        # A program that writes rows gives each its separators. A person adding a line does not.
        short = row_lengths(grid, tail) < row_lengths(grid, wide).min()
        remark |= short & matches(text, r"(?:\S+ ){3}.*")
        if len(wide) == wide[-1] - wide[0] + 1:  # else a blank row sets nothing apart
            remark |= np.cumsum(np.diff(tail, prepend=wide[-1]) > 1) > 0
        found[tail] = (
            np.logical_or.accumulate(remark) & ~are_numbers(text) & ~matches(text, MISSING)
        )
    return found


def _afterword(grid: Grid, body: Mask, occupied: Mask) -> Mask:
    """Words in the number columns, after a blank row: closing remarks, or a second table."""
    found = np.zeros_like(body)
    rows = np.flatnonzero(body)
    starts = rows[1:][np.diff(np.cumsum(~occupied)[rows]) > 0]
    if not starts.size:
        return found
    top = rows[rows < starts[0]][:HEAD_ROWS]
    leading = enumerate(grid.text[:HEAD_COLUMNS])
    positions = [i for i, column in leading if are_numbers(column.take(top)).mean() > 0.5]
    numeric = [grid.text[position] for position in positions]
    numberless = np.ones(len(starts), bool)
    words: list[set[str]] = [set() for _ in starts]
    for cells in (column.take(starts) for column in numeric):
        numberless &= ~are_numbers(without_bounds(cells))
        for row in np.flatnonzero(~matches(cells, MISSING) & numberless):
            words[row].add(cells[row].as_py())
    # One word all across a row, such as "closed", stands for its missing values.
    wordy = np.array([len(distinct) for distinct in words])
    across = np.all([grid.filled[position, starts] for position in positions], axis=0)
    numberless &= ~(across & (wordy == 1) & (len(numeric) > 1))
    for start, n_words in zip(starts[numberless], wordy[numberless], strict=True):
        rest = rows[rows >= start]
        if n_words and not any(are_numbers(column.take(rest)).any() for column in numeric):
            found[rest] = True
            break
        if n_words > 1:
            raise InputError(
                f"A second table seems to start in row {start + 1}. "
                "Keep one table in the file, or choose that row as the header."
            )
    return found
