"""Files as people save them, with the right reading of each."""

import numpy as np
import pandas as pd
import pytest

from clustering import InputError, ReadOptions, read_table
from clustering.data.columns.kinds import ColumnChoice
from clustering.data.tables import NO_HEADER
from tests.known import CASES, case

XY = {"x": [1, 3, 6], "y": [2, 5, 4]}
MESSY = {"decimal_comma", "id_column", "missing_markers"}


def read(text, **options):
    return read_table(text.encode(), "table.csv", options=ReadOptions(**options))


def read_case(name):
    return read_table((CASES / name).read_bytes(), name)


def cells(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize("name", sorted({path.stem for path in CASES.glob("*.csv")} - MESSY))
def test_clean_cases_give_every_measurement_and_never_the_answer_key(name):
    table = read_case(f"{name}.csv")
    np.testing.assert_allclose(table.frame[table.features], case(name)[0], rtol=1e-12)
    assert table.roles.get("truth", "class") == "class"
    assert table.is_distance_matrix == (name == "distance_matrix")


def test_windows_file_with_decimal_commas():
    table = read_case("decimal_comma.csv")
    assert list(table.frame) == ["Ort", "Größe", "Umsatz €"]
    values = [[1.5, 1200.5], [2.25, 980], [10.75, 12400.25], [3.5, 2000]]
    assert table.frame[table.features].to_numpy().tolist() == values
    assert table.options == ReadOptions("cp1252", ";", ",", ".", 1, None, True)


def test_markers_are_decided_per_column():
    table = read_case("missing_markers.csv")
    assert table.frame.isna().sum().to_dict() == {"region": 0, "height": 1, "weight": 2}
    assert table.columns["weight"].missing == ("-", "")


def test_id_column_is_left_out_and_named():
    table = read_case("id_column.csv")
    assert table.features == ["visits", "basket"]
    assert table.roles["customer_id"] == "name"
    assert any("customer_id" in note for note in table.notes)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\r1,2\r3,5\r6,4",
        "\ufeffx , y\n 1, 2\n3 ,5\n6,4\n\n\n",
        "sep=;\nx;y\n1;2\n3;5\n6;4\n",
        "Survey, first wave of 3, draft\n\nx;y\n1;2\n3;5\n6;4\n",
        "Author,me\nYear,2024\n\nx,y\n1,2\n3,5\n6,4\n",
        "x,y\ncm,kg\n1,2\n3,5\n6,4\n",
        "x,y\n$,-\n1,2\n3,5\n6,4\n",
        "Size,\nx,y\n1,2\n3,5\n6,4\n",
        "x,y\n1,2,\n,\n3,5,\n  \n6,4,\n",
        "x,y\n1,2\nx,y\n3,5\n# checked twice\n6,4\nSource: us\n",
        "x,y\n1,2\n3,5\n6,4\nTotal,11\n",
        "   x    y\n   1    2\n   3    5\n   6    4\n",
        "x\ty\n1\t\t2\n3\t5\n6\t4",
        "# made by a script\n# x y\n1 2\n# note 1\n3 5\n6 4\n",
        "```\n| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 5 |\n| 6 | 4 |\n```\n",
        "Exported:,today,by,me\n\nx,y\n1,2\n3,5\n6,4\n",
        "x,y\n1,2\n3,5\n6,4\n\nSource,our survey\nNote: rounded, mostly\n",
        ",,\n,x,y\n,1,2\n,3,5\n,6,4\n",
    ],
)
def test_clutter_does_not_change_the_table(text):
    table = read(text)
    assert cells(table) == XY
    assert cells(read_table(text.encode(), "again.csv", options=table.options)) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,5", {"Column 1": [1, 3], "Column 2": [2, 5]}),
        ("a,1\nb,5", {"Column 1": ["a", "b"], "Column 2": [1, 5]}),
        ("2020,2021\n1,2\n3,5", {"2020": [1, 3], "2021": [2, 5]}),
        ("0,1\n1.5,2.5\n3.1,4.2", {"0": [1.5, 3.1], "1": [2.5, 4.2]}),
        ("0h,24h\n1,2\n3,5", {"0h": [1, 3], "24h": [2, 5]}),
        ("0;2;24\n1,5;2,5;3,5", {"0": [1.5], "2": [2.5], "24": [3.5]}),
        ("x y\n1 200\n3 400", {"x": [1, 3], "y": [200, 400]}),
        ("x\n<0.5\n2\n3", {"x": [0.5, 2, 3]}),
        ("# of visits,y\n1,2\n3,5", {"# of visits": [1, 3], "y": [2, 5]}),
        ("a,a,,a (2)\n1,2,3,4", {"a": [1], "a (3)": [2], "Column 3": [3], "a (2)": [4]}),
        ('"x"  "y"\n"p" 1 2\n"q" 3 5', {"Column 1": ["p", "q"], "x": [1, 3], "y": [2, 5]}),
        ("x,y\nabout 3,2\n3,5\n6,4", {"x": [3, 3, 6], "y": [2, 5, 4]}),
        ("x,y\n?,?\n3,5\n6,inf", {"x": [None, 3, 6], "y": [None, 5, None]}),
        ("x,y\n1\n3,5\n6,4", {"x": [1, 3, 6], "y": [None, 5, 4]}),
        ("n,x\na,1\nb,2\nc,", {"n": ["a", "b", "c"], "x": [1, 2, None]}),
        ("n\tx\nNew York\t1\nSan Jose\t2", {"n": ["New York", "San Jose"], "x": [1, 2]}),
        ("x,tags\n1,a;b\n2,c;d", {"x": [1, 2], "tags": ["a;b", "c;d"]}),
        ("Total sales\n1,5\n2\n3,25", {"Total sales": [1.5, 2, 3.25]}),
        ("Name\nAnn Lee\nBob Ray", {"Name": ["Ann Lee", "Bob Ray"]}),
        ("x,y\n1.234,2.345\n3.456,4.567", {"x": [1.234, 3.456], "y": [2.345, 4.567]}),
        ("x;y\n1.234;2,5\n3.456;4", {"x": [1234, 3456], "y": [2.5, 4]}),
    ],
)
def test_headers_and_rows(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["$1,200.50", "-$3", "($45.10)", "7"], [1200.5, -3, -45.1, 7]),
        (["1\u202f200,5 €", "−3 €", "4- €"], [1200.5, -3, -4]),
        (["1'200.5", "1e3", ".5"], [1200.5, 1000, 0.5]),
        (["12,34,567", "1,000", "5"], [1234567, 1000, 5]),
        (["12%", "0", "3.5 %"], [12, 0, 3.5]),
        (["12 kg", "3kg", "n/a"], [12, 3, None]),
        (["１２", "3", "5k", "4"], [12, 3, 5000, 4]),
        (["12", "10²", "3", "4"], ["12", "10²", "3", "4"]),
        (["$5", "€6", "$7"], ["$5", "€6", "$7"]),
        (["007", "008", "120"], ["007", "008", "120"]),
        (["12345678901234567891", "2"], ["12345678901234567891", "2"]),
    ],
)
def test_number_notations(written, values):
    text = "n;x\n" + "".join(f"r{row};{cell}\n" for row, cell in enumerate(written))
    assert cells(read(text))["x"] == values


@pytest.mark.parametrize("text", ["a;b\n1.234;2\n5.678;3", 'a,b\n"1,234",2\n"5,678",3'])
def test_ambiguous_numbers_need_a_choice(text):
    with pytest.raises(InputError, match=r"“a”, row 2, “1.234”.*Choose the decimal mark"):
        read(text)
    mark = "." if "." in text else ","
    assert cells(read(text, decimal=mark))["a"] == [1.234, 5.678]
    assert cells(read(text, thousands=""))["a"] == [1.234, 5.678]
    assert cells(read(text, thousands=mark))["a"] == [1234, 5678]


@pytest.mark.parametrize(
    ("last", "value"), [("?;1", None), ("1.200,5;1", 1200.5), ('" 7 ";1', 7), ("8;1;", 8)]
)
def test_a_surprise_late_in_the_file(last, value):
    table = read("x;y\n" + "10;20\n11;21\n" * 15_000 + last)
    assert cells(table)["x"][-2:] == [11, value]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Café", "°C", "€", "µg/m³"])
def test_encodings_with_little_to_go_on(encoding, name):
    assert list(read_table(f"{name},y\n1,2\n3,4\n".encode(encoding), "a.csv").frame) == [name, "y"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le", "shift_jis"])
def test_a_chosen_encoding(encoding):
    data = "цена,y\n1,2\n".encode(encoding)
    table = read_table(data, "a.csv", options=ReadOptions(encoding=encoding))
    assert list(table.frame) == ["цена", "y"]


@pytest.mark.parametrize(
    ("odd_row", "values"), [("7\t\t8\t9", [7, 8, 9]), ("7\t\t9", [7, None, 9])]
)
def test_two_tabs_are_an_empty_cell_only_if_the_row_needs_one(odd_row, values):
    table = read("1\t5\t3\n4\t2\t6\n" * 20 + odd_row)
    assert [column[-1] for column in cells(table).values()] == values


def test_the_header_can_be_chosen():
    assert cells(read("7,9\n1,2\n3,5\n6,4", header_row=1)) == {"7": XY["x"], "9": XY["y"]}
    assert len(read("2020,2021\n1,2\n3,5", header_row=NO_HEADER).frame) == 3


def test_original_cells_keep_their_spelling_and_the_totals_row():
    text = "Sales\nid;sum\n007; 1,50 €\n\n008;?\n009;2,00 €\nTotal;3,50 €\n"
    table = read(text)
    assert (table.rows.tolist(), table.totals_rows) == ([3, 5, 6], (7,))
    assert table.skipped_rows == (1, 2, 4, 7)
    assert table.original().loc[[3, 5, 7], "id"].tolist() == ["007", "008", "Total"]
    assert table.original().loc[table.rows, "sum"].tolist() == [" 1,50 €", "?", "2,00 €"]
    assert (table.columns["sum"].marks, table.columns["sum"].decimal) == (("€",), ",")
    assert len(read(text, drop_totals=False).frame) == 4


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("a,1,2\nb,3,5\n,4,7", "a b"),
        ("Total,4,7\na,1,2\nb,3,5", "a b"),
        ("a,1,2\nb,3,5\nNorth total,4,7\nc,2,2\nd,1,1\nSouth total,3,3\nTotal,7,10", "a b c d"),
        ("Shell,1,2\nTotal,3,5\nBP,9,9", "Shell Total BP"),
    ],
)
def test_totals_away_from_the_foot_must_add_up(rows, kept):
    assert cells(read(f"n,x,y\n{rows}"))["n"] == kept.split()


def test_a_missing_value_code_is_pointed_out_and_then_applied():
    text = "co;t\n2,6;1360\n-200,0;900\n2,2;-200\n1,6;1400\n1,2;-200\n3;1100\n"
    table = read(text)
    assert table.suspected_missing == ("-200",)
    assert table.frame["co"].min() == -200
    applied = read(text, missing=table.suspected_missing)
    assert applied.frame.isna().sum().tolist() == [1, 2]
    assert applied.suspected_missing == ()


def test_roles():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "Customer": range(1, 31),
            "who": [f"person {i}" for i in range(30)],
            "when": pd.date_range("2024-01-01", periods=30),
            "created": rng.integers(44_000, 45_000, 30),
            "zip": rng.integers(10_000, 99_999, 30),
            "sex": ["f", "m"] * 15,
            "site": 4,
            "blank": None,
            "income": range(100, 130),
            "paid": rng.integers(0, 2, 30),
            "air quality": rng.normal(size=30),
            "Species": rng.integers(0, 3, 30),
        }
    )
    table = read(frame.to_csv(index=False))
    assert table.features == ["sex", "income", "paid", "air quality"]
    others = {name: role for name, role in table.roles.items() if role in ("name", "class")}
    assert others == {"who": "name", "Species": "class"}


def test_a_last_unnamed_column_of_a_few_codes_is_the_class():
    table = read("".join(f"{row}.5\t{row % 7}.25\t{row // 10 + 1}\n" for row in range(30)))
    assert list(table.roles.values()) == ["feature", "feature", "class"]


@pytest.mark.parametrize(
    ("text", "distances"),
    [
        ("0,2,3\n2,0,4\n3,4,0", True),
        (",1,2,3\n1,0,2,3\n2,2,0,4\n3,3,4,0", True),
        ("0,1,2\n0,2,3\n2,0,4\n3,4,0", True),
        (",a,b,c\na,0,,\nb,2,0,\nc,3,4,0", True),
        ("a,b,c\n0,2,3\n2,0,4\n3,5,0", False),
        ("a,b,c\n1,2,3\n2,1,4\n3,4,1", False),
    ],
)
def test_distance_matrices(text, distances):
    table = read(text)
    assert table.is_distance_matrix == distances
    assert table.frame[table.features].shape == (3, 3)
    assert table.frame[table.features].iloc[0, 1:].tolist() == [2, 3]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"x,y\n", "no rows"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        (b"x,y,\n1,2,\n3,4,5,\n6,7,\n", "Row 3 has 4 cells"),
        (b"x,y,z\n1,2,3\n4,5,6\n7,8", "cut off"),
        (b"x y z\n1 2 3\n4 5\n6 7 8\n", "Row 3 has 2 cells"),
        (b'x,y\n1,2\n3,"4\n5,6\n', "Row 3 opens a quote"),
        (b"x,y\n1,2\n3,5\n4,4\n\nu,v\n10,20\n30,40\n", "second table .* row 6"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not plain text"),
        (b"<html><table><tr><td>1", "kind of file"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_bad_files_are_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, "table.csv")


@pytest.mark.parametrize(
    "options",
    [
        {"separator": "::"},
        {"decimal": ";"},
        {"decimal": ",", "thousands": ","},
        {"header_row": 9},
        {"encoding": "nonsense"},
    ],
)
def test_impossible_choices(options):
    with pytest.raises(InputError):
        read("x,y\n1,2\n", **options)


@pytest.mark.parametrize(
    ("row", "count", "limit"),
    [
        (b"1" * 1024, 51 * 1024, "50 MB"),
        (b"1\n", 500_001, "500,000 rows"),
        (b'"1"\n', 600_000, "500,000 rows"),
        (b"1," * 60_000 + b"1\n", 2, "60,000 columns"),
        (b"1," * 99 + b"1\n", 101_000, "10,000,000 cells"),
    ],
    ids=["bytes", "rows", "quoted rows", "columns", "cells"],
)
def test_limits(row, count, limit):
    with pytest.raises(InputError, match=limit):
        read_table(row * count, "big.csv")


@pytest.mark.parametrize(
    ("rows", "as_one", "first", "separator"),
    [
        ("1,2\n3,5\n6,4", {"decimal": ","}, 1.2, ","),
        ("10,200,300\n34,450,100", {"thousands": ","}, 10_200_300, ","),
        ("10,200.5\n34,450.1", {"decimal": "."}, 10_200.5, ","),
        ("10 200\n34 450", {"thousands": " "}, 10_200, " "),
    ],
)
def test_a_title_above_columns_is_never_taken_for_one_column(rows, as_one, first, separator):
    text = f"Survey\n{rows}\n"
    with pytest.raises(InputError, match="columns under a title"):
        read(text)
    assert read(text, **as_one).frame["Survey"][0] == first
    expected = [[float(cell) for cell in row.split(separator)] for row in rows.split("\n")]
    assert read(text, separator=separator).frame.to_numpy().tolist() == expected


def test_one_cell_that_cannot_be_two_settles_a_single_column():
    assert cells(read("kg\n1,5\n2,05\n3,1")) == {"kg": [1.5, 2.05, 3.1]}


def test_words_name_the_rows_in_preference_to_codes():
    assert read("id,who,x\n007,Ann,1\n008,Bob,2").roles["who"] == "name"


def test_a_new_class_displaces_the_old_and_stale_notes_go():
    table = read("x,y,label\n1,2,a\n3,5,b\n6,4,a").with_columns(
        {"y": ColumnChoice("class"), "gone": ColumnChoice("name")}
    )
    assert table.roles == {"x": "feature", "y": "class", "label": "ignored"}
    assert not any("label" in note for note in table.notes)
