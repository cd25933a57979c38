"""How large a table may be."""

from clustering.errors import InputError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 250 * 2**20
MAX_ROWS = 500_000
MAX_COLUMNS = 60_000
MAX_CELLS = 10_000_000
# Titles, headers and totals cannot be told from data until the file has been read.
SPARE_ROWS = 100


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    limit = MAX_UNPACKED_BYTES if unpacked else MAX_BYTES
    if size > limit:
        when = " once unpacked" if unpacked else ""
        raise InputError(
            f"The file is over the limit of {limit >> 20} MB{when}. "
            "Keep only the rows and columns you need."
        )


def check_shape(rows: int, columns: int, *, spare_rows: int = 0) -> None:
    _check(rows - spare_rows, MAX_ROWS, "rows")
    _check(columns, MAX_COLUMNS, "columns")
    check_cells((rows - spare_rows) * columns)


def check_cells(cells: int) -> None:
    _check(cells, MAX_CELLS, "cells")


def _check(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(
            f"The table is over the limit of {limit:,} {unit}. "
            "Keep only the rows and columns you need."
        )
