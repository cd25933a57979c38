"""How a script loads each format: lines that make `cells`, with every cell of the file in it."""

from clustering.data.tables import WHITESPACE, Table
from clustering.data.tables.formats import arff, json_records, statistical
from clustering_ui.export.source import constant, definition, literal
from clustering_ui.export.subject import Subject

_PACKAGES = {"parquet": "pyarrow", "spss": "pyreadstat", "stata": "pyreadstat"}


def packages_for(subject: Subject) -> list[str]:
    """What must be installed to read the file, beside pandas."""
    if subject.table and subject.table.format == "excel":
        return ["openpyxl" if _is_xlsx(subject) else "python-calamine"]
    return (
        [_PACKAGES[table.format]] if (table := subject.table) and table.format in _PACKAGES else []
    )


def _is_xlsx(subject: Subject) -> bool:
    """More people have openpyxl than calamine, but it reads only .xlsx."""
    member = subject.table and subject.table.options.member
    return (member or subject.data.title).lower().endswith(".xlsx")


def loading(subject: Subject, table: Table) -> list[str]:
    if subject.pasted is not None:
        pasted = constant("PASTED", subject.pasted.splitlines(keepends=True))
        return [pasted, 'text = "".join(PASTED)', *_cells(subject, table)]
    lines = [constant("FILE", subject.data.title)]
    if table.packing == "zip":
        lines += [constant("MEMBER", table.options.member)]
        opening = "zipfile.ZipFile(FILE) as archive, archive.open(MEMBER)"
    else:
        opening = f"{table.packing}.open(FILE)" if table.packing else 'open(FILE, "rb")'
    content = "data = io.BytesIO(file.read())"
    if table.options.encoding:
        encoding = literal(table.options.encoding.replace("_", "-"))
        content = f'text = file.read().decode({encoding}).removeprefix("\\ufeff")'
    return [*lines, f"with {opening} as file:", f"    {content}", *_cells(subject, table)]


def _cells(subject: Subject, table: Table) -> list[str]:
    if table.format == "text":
        return [*_delimited(table), "cells.index += 1"]
    if table.format == "excel":
        return [constant("SHEET", table.options.sheet), *_sheet(subject), "cells.index += 1"]
    return [
        *_records(table),
        "cells.index, cells.columns = cells.index + 2, range(cells.shape[1])  # names are row 1",
    ]


def _delimited(table: Table) -> list[str]:
    lines, separator = 'io.StringIO(text, newline="")', table.options.separator
    if separator == WHITESPACE:
        lines = rf'(line.replace("\t", " ").strip() + "\n" for line in {lines})'
    return [
        f"lines = {lines}",
        f"rows = csv.reader(lines, delimiter={literal(separator)}, skipinitialspace=True)",
        "cells = pd.DataFrame([dict(enumerate(row)) for row in rows])",
    ]


def _sheet(subject: Subject) -> list[str]:
    if _is_xlsx(subject):
        return [
            "cells = pd.read_excel(data, SHEET, header=None, dtype=object, na_filter=False, "
            'engine="openpyxl")'
        ]
    return [
        "book = python_calamine.CalamineWorkbook.from_filelike(data)",
        "sheet = book.get_sheet_by_name(SHEET, load_merged_cells=False)",
        "cells = pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object)",
    ]


def _records(table: Table) -> list[str]:
    if table.format == "parquet":
        return [
            'cells = pd.DataFrame({i: column.cast("string").to_pandas()',
            "                      for i, column in enumerate(pq.read_table(data).columns)})",
        ]
    if table.format == "json":
        return [
            definition(json_records.json_records).replace("Any", "object"),
            "cells = pd.DataFrame(json_records(text), dtype=object)",
        ]
    if table.format == "arff":
        functions = (arff.arff_cells, arff.arff_attributes, arff.arff_rows)
        return [*map(definition, functions), "cells = pd.DataFrame(arff_rows(text))"]
    read = f"pyreadstat.{statistical.FUNCTIONS[table.format]}"
    return [
        f'columns, about = {read}(data, user_missing=True, output_format="dict")',
        "cells = pd.DataFrame(columns, dtype=object)",
    ]
