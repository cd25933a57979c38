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
    proven = set().union(*(cells.decimals or _implied_by_thousands(cells) for cells in numeric))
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
                f"In column “{cells.column.name}”, row {cells.rows[first] + 1}, "
                f"“{cells.text[first].as_py()}” is ambiguous: its mark could stand for thousands "
                "or for decimals. Choose the decimal mark, point or comma."
            )
    return "."


def _implied_by_thousands(cells: Cells) -> set[str]:
    """In 809, 10.097, 38.572, a mark on just the numbers past 999 does not start decimals."""
    marked = cells.digits.filter(cells.doubtful)
    if not len(marked) or matches(cells.digits, r"-?\d{4,}").any():
        return set()
    hundreds = pc.unique(cells.digits.filter(matches(cells.digits, r"-?[1-9]\d\d")))
    marks = pc.unique(pc.utf8_slice_codeunits(marked, -4, -3)).to_pylist()
    return {OTHER_MARK[marks[0]]} if len(hundreds) > 2 and len(marks) == 1 else set()
