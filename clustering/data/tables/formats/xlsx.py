"""What the workbook reader does not tell of an .xlsx file: its size, hidden rows and formats."""

import posixpath
import re
from collections import defaultdict
from xml.etree import ElementTree
from zipfile import ZipFile

from ..limits import SPARE_ROWS, check_bytes, check_shape

# The formats that every workbook knows by number, apart from dates.
BUILT_IN_FORMATS = {
    **{"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"},
    **{"11": "0.00E+00", "12": "# ?/?", "13": "# ??/??", "37": "#,##0 ;(#,##0)"},
    **{"38": "#,##0 ;[Red](#,##0)", "39": "#,##0.00;(#,##0.00)", "40": "#,##0.00;[Red](#,##0.00)"},
}


def check_size(archive: ZipFile) -> None:
    """Measure before loading: the reader fills in every cell up to the furthest one."""
    parts = [archive.read(part) for part in archive.infolist()]
    # Cells refer to a shared list of strings, and each gets its own copy when loaded.
    lengths = [len(item) for xml in parts for item in re.split(rb"<(?:\w+:)?si>", xml)[1:]]
    for xml in parts:
        if b"sheetData" not in xml:
            continue
        check_shape(*_extent(xml), spare_rows=SPARE_ROWS)
        uses = (int(m[1]) for m in re.finditer(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d+)', xml))
        check_bytes(sum(lengths[use] for use in uses if use < len(lengths)), unpacked=True)


def hidden_rows(archive: ZipFile, sheet: str) -> list[int]:
    tags = re.findall(
        rb"""<(?:\w+:)?row\s[^>]*\bhidden=["'](?:1|true)[^>]*>""", _xml(archive, sheet)
    )
    return [int(row[1]) - 1 for tag in tags if (row := re.search(rb"""\sr=["'](\d+)""", tag))]


def number_formats(archive: ZipFile, sheet: str) -> dict[int, dict[int, str]]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {
        f.get("numFmtId", ""): f.get("formatCode") for f in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    codes = {**BUILT_IN_FORMATS, **own}
    by_style = {
        str(style).encode(): code
        for style, look in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (code := codes.get(look.get("numFmtId", ""))) and code not in ("General", "@")
    }
    formats: dict[bytes, dict[int, str]] = defaultdict(dict)
    cell = rb'<(?:\w+:)?c\s(?=[^>]*\bs="(\d+)")[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>'
    for style, letters, row in map(re.Match.groups, re.finditer(cell, _xml(archive, sheet))):
        if style in by_style:
            formats[letters][int(row) - 1] = by_style[style]
    return {_column_number(letters) - 1: by_row for letters, by_row in formats.items()}


def _xml(archive: ZipFile, sheet: str) -> bytes:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    entry = next(entry for entry in sheets if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.get("Target", "") for entry in links if entry.get("Id") == link)
    return archive.read(posixpath.normpath(posixpath.join("/xl", target)).lstrip("/"))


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
