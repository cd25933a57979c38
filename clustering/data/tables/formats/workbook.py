"""Excel and OpenDocument workbooks: from bytes to the grid of one sheet."""

import io
from dataclasses import replace
from functools import partial
from itertools import permutations
from types import ModuleType
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from clustering.errors import InputError

from ..grid import Grid, as_text
from ..limits import SPARE_ROWS, check_bytes, check_shape
from ..notation import are_numbers
from ..table import ReadOptions
from ..wording import quoted
from . import archives, ods, xls, xlsx
from .records import as_texts, saved_as_numbers

GLANCE_ROWS = 200
MOST_COMPARED = 50
DAMAGED = (CalamineError, ParseError, StopIteration, *archives.DAMAGED)


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        book = _open(data)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if options.sheet not in (None, *names):
            raise InputError(f"There is no sheet “{options.sheet}”. Choose from {quoted(names)}.")
        name = options.sheet or _find_sheet(book, shown or list(names))
        rows = _sheet(book, name).to_python(skip_empty_area=False)
        hidden = _hidden_rows(data, name)
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(
            "The workbook is damaged, cut off or locked with a password. "
            "Open it and save it again as .xlsx."
        ) from error
    if not rows:
        raise InputError(f"The sheet “{name}” is empty. Choose one with a table in it.")
    columns = list(zip(*rows, strict=True))
    return Grid(
        "excel",
        as_texts(columns),
        replace(options, sheet=name, encoding=None, separator=None),
        [f"Read the sheet {quoted([name])}."],
        sheets=names,
        stored=saved_as_numbers(columns),
        typed=partial(_typed, data, name),
        number_formats=partial(_number_formats, data, name),
        hidden=hidden,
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
        with ZipFile(io.BytesIO(data)) as archive:
            check_bytes(sum(part.file_size for part in archive.infolist()), unpacked=True)
            _kind(archive).check_size(archive)
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _kind(archive: ZipFile) -> ModuleType:
    parts = archive.namelist()
    if "xl/workbook.xml" in parts:
        return xlsx
    if "mimetype" in parts and b"spreadsheet" in archive.read("mimetype"):
        return ods
    raise InputError("This is not an .xlsx or .ods workbook. Save the table as .xlsx or CSV.")


def _hidden_rows(data: bytes, sheet: str) -> list[int]:
    if not data.startswith(b"PK"):
        return xls.hidden_rows(data, sheet)
    with ZipFile(io.BytesIO(data)) as archive:
        return list(_kind(archive).hidden_rows(archive, sheet))


def _number_formats(data: bytes, sheet: str) -> dict[int, dict[int, str]]:
    if not data.startswith(b"PK"):
        return xls.number_formats(data, sheet)
    with ZipFile(io.BytesIO(data)) as archive:
        return dict(_kind(archive).number_formats(archive, sheet))


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    check_shape(last_row + 1, last_column + 1, spare_rows=SPARE_ROWS)
    return sheet


def _find_sheet(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet that is near the fullest in size. Notes, covers and codebooks are not."""
    if len(names) == 1:
        return names[0]
    sizes, headers, first_columns = {}, {}, {}
    for name in names:
        sheet = _sheet(book, name)
        rows = [list(map(as_text, row)) for row in sheet.to_python(nrows=GLANCE_ROWS)]
        wide = [cells for row in rows if len(cells := list(filter(None, row))) > 1]
        # Numbers count double, since notes may be laid out in columns too.
        numbers = are_numbers([cell for row in rows for cell in row]).sum()
        sizes[name] = (numbers + sum(map(len, wide)) + bool(rows)) * max(
            sheet.height / GLANCE_ROWS, 1
        )
        headers[name] = max(map(set[str], wide[:5]), key=len, default=set[str]())
        first_columns[name] = {cell for row in wide[1:] for cell in row[:2]}
    # A codebook lists the names of another sheet's columns, and may be the larger of the two.
    for name, other in permutations(names[:MOST_COMPARED], 2):
        described = headers[other] - headers[name]
        if len(described & first_columns[name]) > max(2, len(headers[other]) / 2):
            sizes[name] = min(sizes[name], sizes[other] / 4)
    return next(name for name in names if 2 * sizes[name] >= max(sizes.values()))


def _typed(data: bytes, name: str) -> pd.DataFrame:
    sheet = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), name)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return pd.DataFrame([[_as_shown(cell) for cell in row] for row in rows], dtype=object)


def _as_shown(cell: object) -> object:
    """Excel keeps every number as a float, but shows 2022.0 as 2022."""
    if type(cell) is float and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell
