"""Whole scripts, run beside the original file, for each format and each correction."""

import contextlib
import runpy

import numpy as np
import pandas as pd
import pytest

from clustering import Pivot, ReadOptions
from clustering_ui.export.script import as_script
from clustering_ui.export.table import as_csv
from clustering_ui.export.workbook import as_workbook
from clustering_ui.methods.fits import model_of
from tests.exports import customers, uploaded
from tests.known import CASES
from tests.table_files import WRITERS, csv, rows_of, spss, stata, xlsx, zipped

SHOPPERS = customers(30).assign(spending=lambda t: t.spending.mask(t.index % 11 == 3, -200))
SHOPPERS.loc[5, "income"] = np.nan
ROWS = rows_of(customers(30))
CODED = customers(30).assign(town=[1, 2, 3, 1, 2, 9] * 5)
LABELS = {"town": {1: "Köln", 2: "Åre", 3: "None", 9: "Refused"}}
LONG = customers(30).melt(["id", "town"], var_name="item")


@pytest.fixture
def repeat(tmp_path):
    """Checks that a script reads the app's values and finds its clusters, and gives those."""

    def check(name, content, gaps="auto", **options):
        subject = uploaded(name, content, missing=gaps, options=ReadOptions(**options))
        (tmp_path / name).write_bytes(content)
        script = as_script(subject)
        (tmp_path / "script.py").write_bytes(script)
        (tmp_path / "first_part.py").write_bytes(script.partition(b"\n# 2. ")[0])
        with contextlib.chdir(tmp_path):
            made = runpy.run_path("script.py")
            read = runpy.run_path("first_part.py")["table"].reset_index(drop=True)
        dataset = subject.data.dataset
        expected = dataset.frame[dataset.features]
        pd.testing.assert_frame_equal(read, expected, check_dtype=False, check_exact=True)
        clusters = pd.read_csv(tmp_path / made["OUTPUT"])["cluster"].dropna()
        np.testing.assert_array_equal(clusters, model_of(subject.data, subject.run).labels + 1)
        assert as_csv(subject).count(b"\r\n") > len(read)
        assert as_workbook(subject).startswith(b"PK")
        return clusters

    return check


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_with_a_missing_value_code(repeat, name):
    repeat(name, WRITERS[name](SHOPPERS), missing=("-200",))


def test_the_code_in_a_workbook(repeat):
    content = (CASES / "real-tables" / "missing_code.xlsx").read_bytes()
    clusters = repeat("missing_code.xlsx", content, gaps="impute", missing=("-200",))
    assert clusters.value_counts().tolist() == [63, 50, 37]


@pytest.mark.parametrize(
    "name",
    [
        "bounds_and_dashes.csv",
        "end_labelled_scale.csv",
        "eurostat_flags.tsv",
        "geo_series_matrix.txt",
        "hidden_row_and_formats.xls",
        "japanese_shift_jis.csv",
        "month_and_thousands.csv",
        "qualtrics_three_headers.csv",
        "sparse_first_and_last_row.csv",
        "survey_two_headers_ticks.csv",
    ],
)
def test_the_hard_cases(repeat, name):
    repeat(name, (CASES / "real-tables" / name).read_bytes())


CORRECTIONS = {
    "encoding": ("a.csv", csv(SHOPPERS).decode().encode("mac_roman"), {"encoding": "mac_roman"}),
    "separator": ("a.csv", SHOPPERS.to_csv(sep=":", index=False).encode(), {"separator": ":"}),
    "decimal": ("a.csv", b"a;b\n1.234;2\n5.678;3\n9.100;7\n2.500;1", {"decimal": ","}),
    "thousands": ("a.csv", b"a;b\n1,234;2\n5,678;3\n9,100;7\n2,500;1", {"thousands": ","}),
    "header row": ("a.csv", csv(SHOPPERS), {"header_row": 4}),
    "no header": ("a.csv", b"2020,2021\n1,2\n3,5\n6,4\n9,9", {"header_row": 0}),
    "sheet": ("a.xlsx", xlsx({"All": ROWS, "Few": ROWS[:8]}), {"sheet": "Few"}),
    "hidden rows": ("a.xlsx", xlsx({"S": ROWS}, hidden={3, 4}), {}),
    "hidden rows back": ("a.xlsx", xlsx({"S": ROWS}, hidden={3, 4}), {"drop_hidden": False}),
    "totals back": ("a.csv", b"n,x,y\na,1,2\nb,3,5\nc,6,4\nTotal,10,11", {"drop_totals": False}),
    "remarks back": ("a.csv", csv(SHOPPERS) + b"Source: us\n", {"drop_remarks": False}),
    "member": (
        "a.zip",
        zipped({"a.csv": csv(SHOPPERS), "b.csv": csv(CODED[:9])}),
        {"member": "b.csv"},
    ),
    "pivot": ("a.csv", csv(LONG[:-1]), {"pivot": Pivot("id", "item", "value")}),
    "filtered pivot": (
        "a.xlsx",
        xlsx({"S": rows_of(LONG)}),
        {"pivot": Pivot("id", "item", "value", only=(("town", "Åre"),))},
    ),
    "SPSS labels": (
        "a.sav",
        spss(CODED, variable_value_labels=LABELS, missing_ranges={"town": [9]}),
        {},
    ),
    "Stata labels": ("a.dta", stata(CODED, variable_value_labels=LABELS), {"missing": ("9",)}),
    "a number and its twin in text": (
        "a.xlsx",
        xlsx({"S": [["x", "y"], [1.234, 1], ["1.234", 5], ["2,5", 9], [7, 2]]}),
        {},
    ),
}


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_each_correction(repeat, correction):
    name, content, options = CORRECTIONS[correction]
    repeat(name, content, **options)
