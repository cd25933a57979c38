"""A script's first part: from the file to `table`, the features as the app read them."""

import numpy as np

from clustering.data.tables import Table
from clustering.data.tables.table import WHITESPACE, Column
from clustering_ui.export import script_steps
from clustering_ui.export.source import constant, definition, literal
from clustering_ui.export.subject import Subject


def reading(subject: Subject) -> list[str]:
    """Lines that make `table`: the feature columns, with rows numbered from 1."""
    features, table = subject.data.dataset.features, subject.table
    if table is None:
        return [
            "# 1. Read the app's CSV download. Only its features are used, not its clusters.",
            constant("FILE", subject.csv_name),
            constant("FEATURES", features),
            "table = pd.read_csv(FILE, dtype=str)[FEATURES].astype(float)",
            "table.index += 1",
        ]
    columns = [table.columns[name] for name in features]
    return [
        "# 1. Read the table. Rows are numbered as in a spreadsheet, and columns from 0.",
        *_cells(subject, table),
        constant("FEATURES", {column.name: column.position for column in columns}),
        f"table = {_rows(table)}[list(FEATURES.values())]",
        "table.index, table.columns = range(1, len(table) + 1), list(FEATURES)",
        "table = table.map(lambda cell: cell.strip() if isinstance(cell, str) else cell)",
        *_values(columns),
    ]


def excel_engine(subject: Subject) -> str:
    """More people have openpyxl, but it reads only .xlsx."""
    return "openpyxl" if subject.data.title.lower().endswith(".xlsx") else "calamine"


def _cells(subject: Subject, table: Table) -> list[str]:
    file, options = constant("FILE", subject.data.title), table.options
    if table.format == "parquet":
        return [
            file,
            'cells = pd.DataFrame({i: column.cast("string").to_pandas()',
            "                      for i, column in enumerate(pq.read_table(FILE).columns)})",
            "cells.index += 2  # the names count as row 1",
        ]
    if table.format == "excel":
        return [
            file,
            constant("SHEET", options.sheet),
            "cells = pd.read_excel(FILE, SHEET, header=None, dtype=object, na_filter=False, "
            f"engine={excel_engine(subject)!r})",
            "cells.index += 1",
        ]
    encoding = str(options.encoding).replace("_", "-")
    encoding = "utf-8-sig" if encoding.lower() == "utf-8" else encoding
    opening = f'open(FILE, encoding={literal(encoding)}, newline="")'
    if subject.pasted is not None:
        file = constant("PASTED", subject.pasted.splitlines(keepends=True))
        opening = 'io.StringIO("".join(PASTED), newline="")'
    lines = "file"
    if options.separator == WHITESPACE:
        lines = r'(line.replace("\t", " ").strip() + "\n" for line in file)'
    return [
        file,
        f"with {opening} as file:",
        f"    rows = csv.reader({lines}, delimiter={literal(options.separator)}, "
        "skipinitialspace=True)",
        "    cells = pd.DataFrame([dict(enumerate(row)) for row in rows])",
        "cells.index += 1",
    ]


def _rows(table: Table) -> str:
    """The rows of data, without the titles, blank rows and totals around and among them."""
    first, last = table.rows[[0, -1]].tolist()
    end = last if max(table.skipped_rows, default=0) > last else ""
    steps = np.unique(np.diff(table.rows)).tolist()
    if len(steps) == 1 and steps[0] > 1:
        return f"cells.loc[{first}:{end}:{steps[0]}]"
    inside = [row for row in table.skipped_rows if first < row < last]
    return f"cells.loc[{first}:{end}]" + (f".drop(index={literal(inside, 35)})" if inside else "")


def _values(columns: list[Column]) -> list[str]:
    lines = []
    if missing := {column.name: list(column.missing) for column in columns if column.missing}:
        lines += [
            constant("MISSING", missing),
            "table = table.mask(table.astype(str).isin(MISSING))",
        ]
    written = {
        column.name: column.decimal
        for column in columns
        if column.decimal != "." or column.thousands or column.marks or column.odd_negatives
    }
    numeric = [column.name for column in columns if column.numeric]
    if written:
        lines += [
            definition(script_steps.to_number),
            constant("DECIMAL_MARKS", written),
            "for name, decimal in DECIMAL_MARKS.items():",
            '    table[name] = table[name].map(to_number, na_action="ignore", decimal=decimal)',
        ]
    if len(numeric) == len(columns):
        return [*lines, "table = table.astype(float)"]
    return [
        *lines,
        constant("NUMERIC", numeric),
        "table = table.astype(str).astype(dict.fromkeys(NUMERIC, float))",
        "for name in table.columns.difference(NUMERIC):",
        r'    table[name] = table[name].str.normalize("NFC").str.replace("\xa0", " ")',
    ]
