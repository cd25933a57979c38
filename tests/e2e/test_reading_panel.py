"""Rows that were left out, long tables and archives, on the data page."""

from tests.exports import customers
from tests.table_files import csv, rows_of, xlsx, zipped


def summary(lab):
    return lab.part("data-summary").inner_text()


def test_rows_left_out_are_counted_and_brought_back(lab):
    shoppers = customers(30)
    total = ["Total", *shoppers[["income", "spending"]].sum()]
    book = xlsx({"Shoppers": [*rows_of(shoppers), total]}, hidden={3, 4})
    lab.open("/data").upload("shoppers.xlsx", book)
    assert "28 rows" in summary(lab)
    assert "1 total and 2 hidden rows left out." in summary(lab)
    lab.press("Bring back the 3 rows left out")
    assert "30 rows" in summary(lab)  # the total lacks a town
    assert summary(lab).endswith("standardised. 1 incomplete row left out.")


def test_a_long_table_in_an_archive_is_pivoted(lab):
    long = customers(30).drop(columns="town").melt("id", var_name="item")
    lab.open("/data").upload("export.zip", zipped({"data.csv": csv(long), "key.csv": b"a,b\n1,2"}))
    assert "60 rows" in summary(lab)
    lab.press("Make one row for each “id”")
    assert "30 rows, 2 features" in summary(lab)
    assert "income" in lab.part("columns").inner_text()
