"""What the workbook reader does not tell of an .ods file: its size, hidden rows and formats."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from ..limits import MAX_ROWS, SPARE_ROWS, check_bytes, check_shape

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_size(archive: ZipFile) -> None:
    """Measure before loading: a few bytes can repeat a cell a million times."""
    size = 0
    widths: dict[str, int] = defaultdict(int)
    for sheet, rows, row in _rows(archive):
        for columns, cell in _filled_cells(row):
            widths[sheet] = max(widths[sheet], columns.stop)
            spaces = sum(int(run.get(f"{_TEXT}c", 1)) for run in cell.iter(f"{_TEXT}s"))
            size += (sum(map(len, cell.itertext())) + spaces) * len(rows) * len(columns)
            check_shape(rows.stop, widths[sheet], spare_rows=SPARE_ROWS)
        check_bytes(size, unpacked=True)


def hidden_rows(archive: ZipFile, sheet: str) -> list[int]:
    if not re.search(rb'visibility="(?:collapse|filter)', archive.read("content.xml")):
        return []
    return [
        number
        for name, rows, row in _rows(archive)
        if name == sheet and row.get(f"{_TABLE}visibility", "visible") != "visible"
        for number in range(rows.start, min(rows.stop, MAX_ROWS + SPARE_ROWS))
    ]


def number_formats(archive: ZipFile, sheet: str) -> dict[int, dict[int, str]]:
    """Percentages and zeros in front, in Excel's notation, going by the text that a cell shows."""
    formats: dict[int, dict[int, str]] = defaultdict(dict)
    for name, rows, row in _rows(archive):
        for columns, cell in _filled_cells(row) if name == sheet else ():
            shown, kind = "".join(cell.itertext()).strip(), cell.get(_VALUE_TYPE)
            if kind == "percentage":
                decimals = re.search(r"[.,](\d+)\s*%", shown)
                code = f"0.{'0' * len(decimals[1])}%" if decimals else "0%"
            elif kind == "float" and re.fullmatch(r"0\d+", shown):
                code = "0" * len(shown)
            else:
                continue
            for column in columns:
                formats[column].update(dict.fromkeys(rows, code))
    return formats


def _rows(archive: ZipFile) -> Iterator[tuple[str, range, Element]]:
    """Each row element, with its sheet's name and the rows that it stands for."""
    sheet, start = "", 0
    with archive.open("content.xml") as xml:
        for event, element in iterparse(xml, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                sheet, start = element.get(f"{_TABLE}name", ""), 0
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                rows = range(start, start + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                yield sheet, rows, element
                start = rows.stop
                element.clear()


def _filled_cells(row: Element) -> Iterator[tuple[range, Element]]:
    start = 0
    for cell in row:
        columns = range(start, start + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        if len(cell) or _VALUE_TYPE in cell.attrib:
            yield columns, cell
        start = columns.stop
