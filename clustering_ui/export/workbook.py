"""The labelled table as an Excel workbook."""

import datetime
import functools
import io
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from clustering.data.tables import Column, Table
from clustering_ui.export.script_steps import to_number
from clustering_ui.export.subject import Subject
from clustering_ui.export.table import labelled_table

# A workbook is built in memory, at a few hundred bytes a cell.
MOST_WORKBOOK_CELLS = 2_000_000
EXCEL_DIGITS, EXCEL_CHARACTERS = 15, 32_767
MOST_WORKBOOK_COLUMNS = 16_000  # Excel has 16,384, and some are added
_PLAIN = re.compile(r"[-+]?[.,]?\d[\d.,'’ \xa0]*(?:[eE][-+]?\d+)?")
# Digits that a number would not keep: leading zeros, a telephone number's plus, a long id's last.
_CODE = re.compile(rf"\s*(?:0\d|(?:\+\d{{8,}}|-?\d{{{EXCEL_DIGITS + 1},}})\s*$)")
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def fits_workbook(subject: Subject) -> bool:
    frame = subject.data.dataset.frame
    return bool(frame.size <= MOST_WORKBOOK_CELLS and frame.shape[1] <= MOST_WORKBOOK_COLUMNS)


def as_workbook(subject: Subject) -> bytes:
    table, output, source = labelled_table(subject), io.BytesIO(), subject.table
    saved_formats = source.saved.number_formats() if source else pd.DataFrame()
    features = set(subject.data.dataset.features)
    # in_memory keeps the user's data out of temporary files.
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Clusters"), book.add_format({"bold": True})
        look = functools.cache(lambda code: book.add_format({"num_format": code}) if code else None)
        for place, name in enumerate(table):
            sheet.set_column(place, place, min(40, max(12, len(name) + 4)))
            _write_text(sheet, 0, place, name, bold)
            saved = table[name]
            if source and name in source.columns and saved.dtype == "str":
                cells, formats = _typed(source, source.columns[name], saved, name in features)
            else:
                cells = saved.astype(object).where(saved.notna(), None)
                formats = saved_formats.get(name, [""] * len(cells))
            for row, (cell, code) in enumerate(zip(cells, formats, strict=True), 1):
                _write(sheet, row, place, cell, code, look)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    return output.getvalue()


def _typed(
    source: Table, column: Column, saved: pd.Series, is_feature: bool
) -> tuple[list[Any], list[str]]:
    """A text file's plain numbers become numbers, with formats that show the digits as written.

    It works on lists, since pandas is slow on thousands of short columns.
    """
    cells, formats = saved.to_numpy(object, na_value="").tolist(), [""] * len(saved)
    texts = enumerate(map(str.strip, cells) if column.numeric else ())
    plain = {row: text for row, text in texts if _PLAIN.fullmatch(text) and not _CODE.match(text)}
    tails = {row: text.partition(column.decimal)[2] for row, text in plain.items()}
    digits = {row: tail if tail.isdigit() else "" for row, tail in tails.items()}
    # Where 2.1 and 2.10 both occur, or 13E2, the spelling may be what tells two codes apart.
    padded = any(tail.endswith("0") for tail in digits.values())
    spelling_matters = padded and len(set(map(len, digits.values()))) > 1
    if not is_feature and (spelling_matters or any("e" in t.lower() for t in plain.values())):
        return cells, formats

    values = np.full(len(saved), np.nan)
    if column.numeric and not (column.declared.labels or source.is_distance_matrix):
        values[saved.index.get_indexer(source.rows)] = source.frame[column.name].to_numpy()
    read, whole = values.tolist(), "#,##0" if column.thousands else "0"
    for row, text in plain.items():
        # Totals, and codes that were read as missing, are not in the frame.
        cells[row] = to_number(text, column.decimal) if math.isnan(read[row]) else read[row]
        if column.thousands or digits[row].endswith("0"):
            formats[row] = f"{whole}.{'0' * len(digits[row])}".rstrip(".")
    return cells, formats


def _write(
    sheet: Any, row: int, place: int, cell: Any, code: str, look: Callable[[str], Any]
) -> None:
    """Never `sheet.write`, which turns text into formulas and links."""
    if cell is None or cell == "":
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, place, cell)
    elif _is_excel_number(cell):
        sheet.write_number(row, place, cell, look(code))
    elif _is_excel_date(cell):
        usual = next(usual for kind, usual in _DATE_FORMATS.items() if isinstance(cell, kind))
        sheet.write_datetime(row, place, cell, look(code or usual))
    else:
        _write_text(sheet, row, place, str(cell))


def _is_excel_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int | Decimal) and len(Decimal(cell).as_tuple().digits) <= EXCEL_DIGITS


def _is_excel_date(cell: Any) -> bool:
    """Excel knows no time zones, and nothing before 1900."""
    dated = isinstance(cell, tuple(_DATE_FORMATS))
    return dated and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1900) >= 1900


def _write_text(sheet: Any, row: int, place: int, text: str, look: Any = None) -> None:
    text = text[:EXCEL_CHARACTERS]
    if re.fullmatch("<r>.*</r>", text, re.DOTALL):
        # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text, look)
