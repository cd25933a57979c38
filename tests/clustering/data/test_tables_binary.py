"""Excel and Parquet files."""

import datetime
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from clustering import InputError, ReadOptions, read_table
from tests.known import CASES


def workbook(rows, far_cell=None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if far_cell:
            sheet.write(far_cell, 1)
    return file.getvalue()


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def test_workbook_with_notes_a_title_and_a_total():
    data = (CASES / "workbook.xlsx").read_bytes()
    table = read_table(data, "workbook.xlsx")
    assert (table.sheets, table.options.sheet) == (("Notes", "Data"), "Data")
    assert table.features == ["2022", "2023"]
    np.testing.assert_array_equal(table.frame["2022"], [10, 11, np.nan, 50])
    np.testing.assert_array_equal(table.frame["2023"], [12, 13, 52, 55])
    assert table.original()["2022"].tolist() == [10, "11", "n.a.", 50, 71]
    assert table.totals_rows == (8,)
    with pytest.raises(InputError, match="Choose from “Notes” and “Data”"):
        read_table(data, "workbook.xlsx", options=ReadOptions(sheet="Other"))


def test_stored_numbers_are_never_ambiguous():
    day = datetime.date(2024, 5, 1)
    rows = [["id", "x", "y", "on"], ["007", 1.234, "2,5", day], ["008", 5.678, 1.234, day]]
    table = read_table(workbook(rows), "a.xlsx")
    assert table.frame[table.features].to_dict("list") == {"x": [1.234, 5.678], "y": [2.5, 1.234]}
    assert table.original().loc[2].tolist() == ["007", 1.234, "2,5", day]


def test_text_that_is_called_a_workbook():
    assert read_table(b"x\ty\n1\t2\n3\t5\n", "export.xls").features == ["x", "y"]


def test_parquet_keeps_names_rows_and_values():
    frame = pd.DataFrame(
        {"1": [1.234, np.nan, 5.678], "2": [4, None, 6], "code": ["007", None, "009"]},
        index=[7, 3, 5],
    )
    table = read_table(frame.to_parquet(), "a.parquet")
    assert table.features == ["1", "2"]
    np.testing.assert_array_equal(table.frame[table.features], frame[["1", "2"]])
    assert table.original().loc[table.rows, "code"].tolist() == ["007", None, "009"]


def padded_archive():
    file = io.BytesIO(workbook([["x"], [1]]))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/padding.xml", "w") as part,
    ):
        for _ in range(251):
            part.write(bytes(2**20))
    return file.getvalue()


def repeated_text():
    cells = pa.DictionaryArray.from_arrays(np.zeros(10_000, np.int32), ["a" * 30_000])
    return parquet({"x": cells}, store_schema=False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook([]), "is empty"),
        (lambda: workbook([["x"], [1]])[:-200], "damaged"),
        (lambda: workbook([["x"], [1]], "XFD1048576"), "500,000 rows"),
        (lambda: workbook([["x"], [1]], "ZZ400000"), "cells"),
        (lambda: workbook([["a" * 30_000] * 100] * 100), "once unpacked"),
        (padded_archive, "once unpacked"),
        (lambda: parquet({"x": [1, 2]})[:-20], "damaged"),
        (lambda: parquet({"x": [[1], [2]]}), "lists"),
        (lambda: parquet({"x": np.zeros(500_001)}), "500,000 rows"),
        (repeated_text, "once unpacked"),
    ],
)
def test_bad_files_are_refused_with_the_cause(make, message):
    with pytest.raises(InputError, match=message):
        read_table(make(), "table.parquet")
