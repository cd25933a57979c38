"""A file's decimal mark, which settles cells such as 1.234."""

import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import mask, matches
from .numbers import Cells
from .table import ReadOptions

OTHER_MARK = {",": ".", ".": ","}


def find_decimal(columns: list[Cells], options: ReadOptions) -> str:
    if chosen := options.decimal or OTHER_MARK.get(options.thousands or ""):
        return chosen
    numeric = [cells for cells in columns if cells.numeric]
    if options.separator == "," and all(cells.plain is not None for cells in numeric):
        return "."  # an ordinary CSV file
    proven = set().union(*(cells.decimals for cells in numeric))
    hints = [_thousands_hint(cells) for cells in numeric if cells.doubtful.any()]
    # A weak hint cannot settle the mark, but it can put another column's word in doubt.
    proven |= {mark for mark, strength in hints if strength > 2 or (strength and proven)}
    if len(proven) == 1:
        return proven.pop()
    for cells in numeric:
        doubtful = cells.doubtful
        if options.separator == ",":
            doubtful = doubtful & mask(pc.match_substring(cells.text, ","))
        if doubtful.any():
            first = int(doubtful.argmax())
            if options.thousands is not None:  # and it is neither a point nor a comma
                return str(cells.digits[first].as_py()[-4])
            raise InputError(
                f"In column “{cells.column.name}”, row {cells.rows[first % len(cells.rows)] + 1}, "
                f"“{cells.text[first].as_py()}” is ambiguous: its mark could stand for thousands "
                "or for decimals. Choose the decimal mark, point or comma."
            )
    return "."


def _thousands_hint(cells: Cells) -> tuple[str, int]:
    """In 809, 10.097, 38.572, a mark on just the numbers past 999 hardly starts decimals.

    Gives the decimal mark that this suggests, and how many different numbers suggest it.
    """
    marked = cells.digits.filter(cells.doubtful)
    first, *others = pc.unique(pc.utf8_slice_codeunits(marked, -4, -3)).to_pylist()
    if others or matches(cells.digits, r"-?\d{4,}").any():
        return first, 0
    hundreds = cells.digits.filter(matches(cells.digits, r"-?[1-9]\d\d") & ~cells.absent)
    return OTHER_MARK[first], len(pc.unique(hundreds))
