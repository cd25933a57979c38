"""The original table with each row's cluster, as CSV and as a workbook."""

import datetime
import io
import math
import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from clustering.arrays import Integers
from clustering.data.tables.numbers import are_numbers
from clustering.evaluation.silhouette import estimate_silhouettes
from clustering_ui.export.subject import Subject
from clustering_ui.features.results.analysis import name_of, unused
from clustering_ui.methods.fits import model_of, silhouette_of

# A workbook is built in memory, at a few hundred bytes a cell.
MOST_WORKBOOK_CELLS = 2_000_000
EXCEL_DIGITS, EXCEL_CHARACTERS = 15, 32_767
# What a spreadsheet would take for the start of a formula. Dashes alone are left as they are.
_FORMULA = r"\s*[=+\-@][\s-]*[^\s-]"
# Digits that a number would not keep: leading zeros, a telephone number's plus, a long id's last.
_CODE = rf"\s*(?:0\d|(?:\+\d{{8,}}|-?\d{{{EXCEL_DIGITS + 1},}})\s*$)"
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def labelled_table(subject: Subject) -> pd.DataFrame:
    """Every input row, in order and as it was saved. Noise is cluster 0."""
    data, result = subject.data, model_of(subject.data, subject.run)
    table, read = _input_rows(subject)
    clustered = read[data.prepared.rows]
    names = {cluster: name_of(cluster, subject.names) for cluster in set(result.labels.tolist())}
    added = pd.DataFrame({"cluster": result.labels + 1}, clustered, dtype="Int64")
    added["cluster_name"] = pd.Series(result.labels, clustered).map(names)
    score = silhouette_of(data, subject.run)
    if score.sampled:
        added["silhouette_estimate"] = estimate_silhouettes(result.space, result.labels).round(4)
    else:
        added["silhouette"] = score.values.round(4)
    if (sureness := result.sureness) is not None:
        added["probability"] = sureness.round(4)

    added = added.reindex(table.index)
    if len(clustered) < len(table):
        reasons = np.where(table.index.isin(read), "missing values", "totals row")
        added["left_out"] = np.where(table.index.isin(clustered), "", reasons)
    return pd.concat([table, added.rename(columns=lambda name: unused(name, table))], axis=1)


def _input_rows(subject: Subject) -> tuple[pd.DataFrame, Integers]:
    """The input, and the index in it of each row that was read as data."""
    if subject.table:
        return subject.table.original(), subject.table.rows
    dataset = subject.data.dataset
    secret = [] if subject.with_truth else [dataset.column_for("class")]
    table = dataset.frame.drop(columns=secret, errors="ignore").reset_index(drop=True)
    return table, np.arange(len(table))


def as_csv(subject: Subject) -> bytes:
    """In the file's own dialect, so that it opens where the original did."""
    separator, decimal = ",", "."
    if subject.table and subject.table.format == "text":
        options = subject.table.options
        decimal = options.decimal or decimal
        separator = ";" if options.separator == ";" or decimal == "," else separator
    table, output = labelled_table(subject), io.BytesIO()
    for name in table.select_dtypes(exclude="number"):
        table[name] = _disarmed(table[name])
    table.columns = _disarmed(table.columns.to_series())
    # Without the byte-order mark, Excel misreads every accent.
    dialect = {"sep": separator, "decimal": decimal, "encoding": "utf-8-sig"}
    table.to_csv(output, index=False, lineterminator="\r\n", **dialect)
    return output.getvalue()


def _disarmed(cells: pd.Series) -> pd.Series:
    """CSV cannot mark a cell as text, so one that could run as a formula gets an apostrophe."""
    text = cells.astype("str").fillna("")
    risky = text.str.match(_FORMULA).to_numpy(bool, copy=True)
    if risky.any():
        risky[risky] = ~are_numbers(text[risky].str.strip().tolist())
    return text.mask(risky, "'" + text)


def fits_workbook(subject: Subject) -> bool:
    return bool(subject.data.dataset.frame.size <= MOST_WORKBOOK_CELLS)


def as_workbook(subject: Subject) -> bytes:
    table, output = labelled_table(subject), io.BytesIO()
    # in_memory keeps the user's data out of temporary files.
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Clusters"), book.add_format({"bold": True})
        dates = {kind: book.add_format({"num_format": f}) for kind, f in _DATE_FORMATS.items()}
        for place, name in enumerate(table):
            sheet.set_column(place, place, min(40, max(12, len(name) + 4)))
            _write_text(sheet, 0, place, name, bold)
            for row, cell in enumerate(_typed_cells(subject, table[name]), 1):
                _write(sheet, row, place, cell, dates)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    return output.getvalue()


def _typed_cells(subject: Subject, cells: pd.Series) -> list[Any]:
    """A text file's plain numbers become numbers. 007, 12 % and long ids stay as they are."""
    source = subject.table
    column = source.columns.get(cells.name) if source and source.format == "text" else None
    if source is None or column is None or not column.numeric:
        return list(cells.astype(object).where(cells.notna(), None))
    values = source.frame[cells.name].set_axis(source.rows).reindex(cells.index)
    plain = cells.str.fullmatch(r"\s*[-+]?[\d.,'’ \xa0]+(?:[eE][-+]?\d+)?\s*")
    code = cells.str.match(_CODE)
    return list(cells.astype(object).mask(plain & ~code & values.notna(), values))


def _write(sheet: Any, row: int, place: int, cell: Any, dates: dict[type, Any]) -> None:
    """Never `sheet.write`, which turns text into formulas and links."""
    if cell is None or cell == "":
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, place, cell)
    elif _is_excel_number(cell):
        sheet.write_number(row, place, cell)
    elif _is_excel_date(cell):
        look = next(look for kind, look in dates.items() if isinstance(cell, kind))
        sheet.write_datetime(row, place, cell, look)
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
