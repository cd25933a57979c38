"""Excel workbooks: from bytes to the grid of one sheet."""

import io
import re
import zlib
from dataclasses import replace
from functools import partial
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clustering.errors import InputError

from .grid import Grid
from .limits import SPARE_ROWS, check_bytes, check_shape
from .numbers import are_numbers
from .table import ReadOptions
from .wording import quoted

GLANCE_ROWS = 200
DAMAGED = (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        book = _open(data)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if options.sheet not in (None, *names):
            raise InputError(f"There is no sheet “{options.sheet}”. Choose from {quoted(names)}.")
        name = options.sheet or _find_sheet(book, shown or list(names))
        rows = _rows(book, name)
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(
            "The workbook is damaged, cut off or locked with a password. "
            "Open it in Excel and save it again as .xlsx."
        ) from error
    if not rows:
        raise InputError(f"The sheet “{name}” is empty. Choose one with a table in it.")
    columns = list(zip(*rows, strict=True))
    return Grid(
        "excel",
        [pa.array(map(_as_text, column), pa.string()) for column in columns],
        replace(options, sheet=name, encoding=None, separator=None),
        [f"Read the sheet {quoted([name])}."],
        sheets=names,
        stored=np.array([[type(cell) in (int, float) for cell in column] for column in columns]),
        typed=partial(_typed, data, name),
    )


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from after a failed read. A file that will not open has none."""
    try:
        sheets = _open(data).sheets_metadata
    except DAMAGED:
        return ()
    return tuple(sheet.name for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet)


def _open(data: bytes) -> CalamineWorkbook:
    if data.startswith(b"PK"):
        _check_archive(data)
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _check_archive(data: bytes) -> None:
    """Measure before loading: the reader fills in every cell up to the furthest one."""
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("This is not an .xlsx workbook. Save the table as .xlsx or CSV.")
        check_bytes(sum(part.file_size for part in archive.infolist()), unpacked=True)
        parts = [archive.read(part) for part in archive.infolist()]
    # Cells refer to a shared list of strings, and each gets its own copy when loaded.
    lengths = [len(item) for xml in parts for item in re.split(rb"<(?:\w+:)?si>", xml)[1:]]
    for xml in parts:
        if b"sheetData" not in xml:
            continue
        check_shape(*_extent(xml), spare_rows=SPARE_ROWS)
        uses = (int(m[1]) for m in re.finditer(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d+)', xml))
        check_bytes(sum(lengths[use] for use in uses if use < len(lengths)), unpacked=True)


def _extent(xml: bytes) -> tuple[int, int]:
    """How far down and across a sheet reaches. Cells that only carry a style do not count."""
    rows, letters = 0, set()
    for cell in re.finditer(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d+)["'][^>]*(?<!/)>""", xml):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1].upper())
    columns = max(map(_column_number, letters), default=0)
    if re.search(rb"<(?:\w+:)?c(?:>|\s(?![^>]*\br\s*=))", xml):  # cells with no address
        lines = re.split(rb"<(?:\w+:)?row\b", xml)
        numbers = re.findall(rb"""\sr\s*=\s*["'](\d+)""", xml)
        rows = max(rows, len(lines), *map(int, numbers))
        columns += max(len(re.findall(rb"<(?:\w+:)?c\b", line)) for line in lines)
    return rows, columns


def _column_number(letters: bytes) -> int:
    return int(sum((letter - ord("@")) * 26**i for i, letter in enumerate(letters[::-1])))


def _rows(book: CalamineWorkbook, name: str, count: int | None = None) -> list[list[object]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    check_shape(last_row + 1, last_column + 1, spare_rows=SPARE_ROWS)
    return [list(row) for row in sheet.to_python(skip_empty_area=False, nrows=count)]


def _find_sheet(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet with a fair share of numbers: notes and covers have few."""
    if len(names) == 1:
        return names[0]
    counts = {}
    for name in names:
        cells = [_as_text(cell) for row in _rows(book, name, GLANCE_ROWS) for cell in row]
        counts[name] = are_numbers(cells).sum() + any(cells)
    most = max(counts.values())
    return next(name for name in names if 4 * counts[name] > most or counts[name] == most)


def _whole(cell: object) -> object:
    """Excel keeps every number as a float, but shows 2022.0 as 2022."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**53 else cell


def _as_text(cell: object) -> str:
    return str(_whole(cell))


def _typed(data: bytes, name: str) -> pd.DataFrame:
    rows = _rows(CalamineWorkbook.from_filelike(io.BytesIO(data)), name)
    return pd.DataFrame([[_whole(cell) for cell in row] for row in rows], dtype=object)
