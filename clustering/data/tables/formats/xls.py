"""What the workbook reader does not tell of an .xls file: its hidden rows and formats."""

import io
from collections import defaultdict
from typing import Any


def hidden_rows(data: bytes, sheet: str) -> list[int]:
    found = _sheet(data, sheet)
    return [row for row, about in found.rowinfo_map.items() if about.hidden] if found else []


def number_formats(data: bytes, sheet: str) -> dict[int, dict[int, str]]:
    formats: dict[int, dict[int, str]] = defaultdict(dict)
    if found := _sheet(data, sheet):
        known = {key: each.format_str for key, each in found.book.format_map.items()}
        codes = [known.get(style.format_key) for style in found.book.xf_list]
        for row, cells in enumerate(found.get_rows()):
            for column, cell in enumerate(cells):
                if type(cell.value) is float and codes[cell.xf_index] not in (None, "General", "@"):
                    formats[column][row] = str(codes[cell.xf_index])
    return formats


def _sheet(data: bytes, name: str) -> Any:
    import xlrd

    try:
        # Its log would name the user's sheets.
        options = {"formatting_info": True, "on_demand": True, "logfile": io.StringIO()}
        return xlrd.open_workbook(file_contents=data, ragged_rows=True, **options).sheet_by_name(
            name
        )
    # It is stricter than the reader of the cells, which are still good without their looks.
    except Exception:
        return None
