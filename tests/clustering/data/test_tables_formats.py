"""Statistical packages, JSON, archives, survey exports, long and wide tables."""

import gzip
import json
import random

import numpy as np
import pandas as pd
import pytest

from clustering import InputError, Pivot, ReadOptions, read_table
from clustering.data.tables import limits
from clustering.data.tables.formats import archives
from tests.known import CASES
from tests.table_files import WRITERS, csv, ods, spss, stata, zipped

FRAME = pd.DataFrame(
    {
        "town": ["Köln", "Åre, north", "Łódź", "Bern", "Oslo"],
        "size": [1.234, 5.678, np.nan, -0.5, 1e6],
        "shops": [3, 14, 15, 9, 26],
    }
)


def read_case(name, **options):
    data = (CASES / "real-tables" / name).read_bytes()
    return read_table(data, name, options=ReadOptions(**options))


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_table(name):
    data = WRITERS[name](FRAME)
    table = read_table(data, name)
    pd.testing.assert_frame_equal(table.frame, FRAME)
    assert table.original()["town"].tolist() == FRAME["town"].tolist()
    assert read_table(data, "no ending", options=table.options).frame.equals(FRAME)


@pytest.mark.parametrize("name", sorted(WRITERS.keys() - {"a.jsonl", "a.arff", "a.tab"}))
def test_a_file_that_is_cut_off_is_refused(name):
    data = WRITERS[name](pd.concat([FRAME] * 40, ignore_index=True))
    with pytest.raises(InputError, match="cut off"):
        read_table(data[: len(data) * 3 // 4], name)


@pytest.mark.parametrize("name", WRITERS)
def test_damage_gives_a_sound_table_or_an_input_error(name):
    rng, data = random.Random(0), WRITERS[name](FRAME)
    for _ in range(6):
        damaged = bytearray(data)
        for _ in range(3):
            damaged[rng.randrange(len(data))] = rng.randrange(256)
        try:
            table = read_table(bytes(damaged), name)
        except InputError:
            continue
        assert table.original().loc[table.rows].shape == table.frame.shape


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(("limit", "unit"), [("ROWS", "rows"), ("COLUMNS", "columns")])
def test_the_limits_hold_in_every_format(monkeypatch, name, limit, unit):
    monkeypatch.setattr(limits, f"MAX_{limit}", 2)
    with pytest.raises(InputError, match=f"limit of 2 {unit}"):
        read_table(WRITERS[name](FRAME), name)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.bz2", "a.csv.xz", "a.zip", "a.ods", "a.zsav"])
def test_the_limit_holds_once_unpacked(monkeypatch, name):
    for module in (limits, archives):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 5_000)
    with pytest.raises(InputError, match="once unpacked"):
        read_table(WRITERS[name](pd.concat([FRAME] * 200, ignore_index=True)), name)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ods([["x"], [1]], {1: 'table:number-rows-repeated="900000"'}), "500,000 rows"),
        (ods([["x"], ["a" * 9_000]], {1: 'table:number-rows-repeated="90000"'}), "once unpacked"),
        (json.dumps([{f"k{i}": 1} for i in range(4_000)]).encode(), "cells"),
        (zipped({"a.png": b"x", "b.png": b"y"}), "no table"),
        (gzip.compress(gzip.compress(b"x,y\n1,2")), "another archive"),
        (b'{"name": "no rows"}', "no table"),
        (b"[" * 5_000 + b"]" * 5_000, "nested"),
        (b"@relation a\n@attribute x real\n", "@data"),
        (b"@relation a\n@attribute x real\n@attribute y real\n@data\n1,2\n3", "row 2 has 1 cell"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, "table")


def test_a_file_that_crashes_the_spss_library_is_only_refused():
    with pytest.raises(InputError, match="SPSS file is damaged"):
        read_case("one_wrong_byte.sav")


def test_an_archive_of_several_tables_gives_the_largest_or_the_chosen():
    data = zipped({"codes.csv": b"a,b\n1,2", "data.csv": csv(FRAME), "README.txt": b"words " * 99})
    table = read_table(data, "a.zip")
    assert (table.options.member, table.members) == ("data.csv", ("codes.csv", "data.csv"))
    assert list(read_table(data, "a.zip", options=ReadOptions(member="codes.csv")).frame) == [*"ab"]


@pytest.mark.parametrize(
    "value",
    [
        json.loads(FRAME.to_json()),
        json.loads(FRAME.to_json(orient="index")),
        json.loads(FRAME.to_json(orient="split")),
        json.loads(FRAME.to_json(orient="table", index=False)),
        {name: json.loads(FRAME[name].to_json(orient="values")) for name in FRAME},
        {"status": "ok", "result": {"rows": json.loads(FRAME.to_json(orient="records"))}},
    ],
    ids=range(6),
)
def test_json_in_other_shapes(value):
    assert read_table(json.dumps(value).encode(), "a.json").frame[list(FRAME)].equals(FRAME)


def test_nested_json_is_flattened():
    rows = [{"size": {"x": i}, "at": [i, 2.5], "tags": ["a", "b"]} for i in (1, 2)]
    frame = read_table(json.dumps(rows).encode(), "a.json").frame
    assert frame.iloc[1].to_dict() == {"size.x": 2, "at.1": 2, "at.2": 2.5, "tags": '["a", "b"]'}


def test_arff_with_quotes_dates_and_sparse_rows():
    text = (
        "@relation 'a b'\r\n@attribute 'my x' NUMERIC\r\n@attribute day date \"yyyy-MM-dd\"\r\n"
        "@attribute area{1,2,3}\r\n@attribute who {'O\\'Neil', \"a, b\"}\r\n@data\r\n"
        "1.5, 2024-01-31, 3, 'O\\'Neil'\r\n% remark\r\n{1 2024-02-01, 3 \"a, b\"}\r\n"
        "?,?,2,'O\\'Neil',{4}\r\n"
    )
    table = read_table(text.encode(), "a.arff")
    np.testing.assert_array_equal(table.frame[["my x", "area"]], [[1.5, 3], [0, 1], [np.nan, 2]])
    assert table.frame["who"].tolist() == ["O'Neil", "a, b", "O'Neil"]
    assert (table.kinds["area"].kind, table.kinds["day"].kind) == ("category", "date")


def test_orange_declares_the_class():
    table = read_case("orange_three_headers.tab")
    assert (len(table.frame), table.roles["outcome flag"], table.left_out) == (40, "class", {})
    assert not table.frame.isna().any(axis=None)
    short = read_table(b"C#x,mC#y,cD#z\n1.5,7,0\n2.5,9,1\n4,8,0", "a.csv")
    assert short.roles == {"x": "feature", "y": "ignored", "z": "class"}


ANSWERS = pd.DataFrame({"kids": [0, 1, 2, 1, 0, 2], "mood": [1, 2, 3, 4, 5, 9.0]})
LABELS = {"kids": {0: "None", 1: "1", 2: "2+"}, "mood": {1: "Bad", 5: "Good", 9: "Refused"}}


@pytest.mark.parametrize("write", [spss, stata])
def test_value_labels_replace_codes_only_where_each_has_one(write):
    data = write(ANSWERS, variable_value_labels=LABELS, column_labels=["Children", "Mood"])
    table = read_table(data, "a")
    assert table.frame["kids"].tolist() == ["None", "1", "2+", "1", "None", "2+"]
    assert table.frame["mood"].tolist() == ANSWERS["mood"].tolist()
    declared = table.columns["kids"].declared
    assert (declared.order, declared.description) == (("None", "1", "2+"), "Children")
    assert table.original()["kids"].tolist() == ANSWERS["kids"].tolist()


def test_spss_declares_missing_codes_and_scales():
    labels = {"kids": {0: "zu wenig", 1: "passend", 2: "zu viel"}}
    about = {"missing_ranges": {"mood": [9]}, "variable_measure": {"kids": "ordinal"}}
    table = read_table(spss(ANSWERS, variable_value_labels=labels, **about), "a.sav")
    np.testing.assert_array_equal(table.frame["mood"], [1, 2, 3, 4, 5, np.nan])
    assert table.original()["mood"].iloc[-1] == 9
    assert (table.kinds["kids"].kind, table.kinds["kids"].order) == (
        "scale",
        (*labels["kids"].values(),),
    )


def test_qualtrics_keeps_its_own_columns_out():
    table = read_case("qualtrics_three_headers.csv")
    assert (len(table.frame), table.features) == (100, ["Q1", "Q2", "Q3", "Q4"])
    assert table.columns["Q1"].declared.description == "How much do you like option 1?"
    by_question = read_case("qualtrics_three_headers.csv", header_row=2)
    assert (len(by_question.frame), by_question.features[0]) == (
        100,
        "How much do you like option 1?",
    )


@pytest.mark.parametrize(("bus", "car"), [("Bus", '"Car, own"'), ("1", "3")])
def test_qualtrics_tick_boxes_in_one_cell_become_columns(bus, car):
    both = f'"{bus},{car.strip(chr(34))}"'
    text = f"StartDate,Q1,Q2\nStart Date,Which?,Age\n2025-01-01,{bus},30\n2025-01-02,{both},41\n"
    table = read_table(f"{text}2025-01-03,{car},52\n2025-01-04,,29\n".encode(), "a.csv")
    assert table.frame[table.features[:2]].to_numpy().tolist() == [[1, 0], [1, 1], [0, 1], [0, 0]]
    assert list(table.original()) == ["StartDate", "Q1", "Q2"]


def test_survey_monkey_columns_keep_their_questions():
    table = read_case("survey_two_headers_ticks.csv")
    ticks = table.frame.filter(like="(Which do you use?").sum()
    assert [name.split()[0] for name in ticks.index] == ["Bus", "Train", "Bicycle", "Car"]
    assert ticks.tolist() == [26, 25, 33, 38]
    assert table.features[4:] == [
        "How happy are you with your trip?",
        "How long is it (minutes)?",
        "Age",
    ]


def test_a_long_table_is_offered_a_pivot():
    long = read_case("long_format.csv")
    assert long.suggested_pivot == Pivot("Country", ("Indicator",), "Value")
    wide = read_case("long_format.csv", pivot=long.suggested_pivot)
    expected = long.frame.pivot(index="Country", columns="Indicator", values="Value")
    assert wide.frame[wide.features].shape == (20, 3)
    found = wide.frame.set_index("Country")
    np.testing.assert_array_equal(found, expected.loc[found.index, found.columns])


def test_a_breakdown_is_pivoted_by_its_totals():
    keys = pd.MultiIndex.from_product([[*"ABCDE"], ["pay", "age"], ["Men", "Total", "Women"]])
    frame = keys.to_frame(index=False, name=["land", "item", "sex"]).assign(
        region=lambda t: np.where(t["land"] < "C", "north", "south"),
        value=np.random.default_rng(0).normal(size=30).round(2),
    )
    pivot = read_table(csv(frame), "a.csv").suggested_pivot
    table = read_table(csv(frame), "a.csv", options=ReadOptions(pivot=pivot))
    assert list(table.frame) == ["land", "region", "pay", "age"]
    assert table.frame[["pay", "age"]].stack().tolist() == frame["value"][1::3].tolist()
    assert list(table.left_out.values()) == ["filtered"] * 20
    with pytest.raises(InputError, match="Row 3 gives a second value for “A” and “pay”"):
        read_table(csv(frame), "a.csv", options=ReadOptions(pivot=Pivot("land", "item", "value")))


def test_a_wide_table_is_not_offered_a_pivot():
    keys = pd.MultiIndex.from_product([[*"ABCDE"], ["2020", "2021"]], names=["land", "year"])
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 2)), keys, ["pay", "age"])
    assert read_table(csv(frame.reset_index()), "a.csv").suggested_pivot is None


@pytest.mark.parametrize("dialect", [{"na_rep": "NA"}, {"sep": ";", "decimal": ","}])
def test_columns_read_together_are_read_as_they_would_be_alone(dialect):
    values = np.random.default_rng(0).normal(size=(8, 300)).round(2)
    frame = pd.DataFrame(np.where(values > 2, np.nan, values)).add_prefix("gene")
    frame["gene100"], frame["gene200"] = range(8), [f"{row:03}" for row in range(8)]
    frame["gene299"] = ["a", "b"] * 4
    table = read_table(frame.to_csv(index=False, **dialect).encode(), "a.csv")
    pd.testing.assert_frame_equal(table.frame, frame)


def test_the_widest_table():
    values = np.random.default_rng(0).normal(size=(3, limits.MAX_COLUMNS)).round(2)
    lines = [[f"g{i}" for i in range(values.shape[1])], *values.astype(str).tolist()]
    table = read_table("\n".join(map("\t".join, lines)).encode(), "genes.tsv")
    np.testing.assert_array_equal(table.frame, values)
