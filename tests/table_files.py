"""One frame, saved in each format that people have."""

import bz2
import gzip
import io
import lzma
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pyreadstat
import xlsxwriter

ODS_NAMES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def csv(frame):
    return frame.to_csv(index=False).encode()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def rows_of(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def xlsx(sheets, hidden=(), formats=None):
    """`sheets` has the rows of each. `formats` has number formats by column."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        looks = {i: book.add_format({"num_format": code}) for i, code in (formats or {}).items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.set_row(number, options={"hidden": number in hidden})
                for place, cell in enumerate(row):
                    sheet.write(number, place, cell, looks.get(place))
    return file.getvalue()


def ods_cell(cell):
    if cell is None:
        return "<table:table-cell/>"
    kind = '"string"' if isinstance(cell, str) else f'"float" office:value="{cell}"'
    text = f"<text:p>{escape(str(cell))}</text:p>"
    return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"


def ods(rows, attributes=None):
    """`attributes` has those of some rows' elements, by row."""
    body = "".join(
        f"<table:table-row {(attributes or {}).get(number, '')}>"
        f"{''.join(map(ods_cell, row))}</table:table-row>"
        for number, row in enumerate(rows)
    )
    content = (
        f"<office:document-content {ODS_NAMES}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def statistical(write, frame, **about):
    with tempfile.TemporaryDirectory() as folder:
        write(frame, path := Path(folder) / "table", **about)
        return path.read_bytes()


def spss(frame, **about):
    return statistical(pyreadstat.write_sav, frame, **about)


def stata(frame, **about):
    return statistical(pyreadstat.write_dta, frame, **about)


def arff(frame):
    kinds = {
        name: "numeric" if name in frame.select_dtypes("number") else "string" for name in frame
    }
    header = "".join(f"@attribute '{name}' {kind}\n" for name, kind in kinds.items())
    body = frame.to_csv(index=False, header=False, quotechar="'", na_rep="?")
    return f"% A test\n@RELATION test\n{header}\n@DATA\n{body}".encode()


def orange(frame):
    types = ["c" if name in frame.select_dtypes("number") else "d" for name in frame]
    names, rows = frame.to_csv(sep="\t", index=False, na_rep="?").split("\n", 1)
    return "\n".join([names, "\t".join(types), "", rows]).encode()


WRITERS = {
    "a.csv.gz": lambda frame: gzip.compress(csv(frame)),
    "a.csv.bz2": lambda frame: bz2.compress(csv(frame)),
    "a.csv.xz": lambda frame: lzma.compress(csv(frame)),
    "a.zip": lambda frame: zipped({"d/a.csv": csv(frame), "__MACOSX/._a.csv": b"\0" * 9_999}),
    "book.zip": lambda frame: zipped({"a.xlsx": xlsx({"Data": rows_of(frame)})}),
    "a.xlsx": lambda frame: xlsx({"Data": rows_of(frame)}),
    "a.ods": lambda frame: ods(rows_of(frame)),
    "a.parquet": lambda frame: frame.to_parquet(),
    "a.json": lambda frame: frame.to_json(orient="records").encode(),
    "a.jsonl": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    "a.arff": arff,
    "a.tab": orange,
    "a.sav": spss,
    "a.zsav": lambda frame: spss(frame, compress=True),
    "a.dta": stata,
}
