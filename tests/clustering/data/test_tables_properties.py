"""One table written in many dialects, and files damaged at random."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from clustering import InputError, read_table
from tests.known import CASES

NAMES = ["Zoë", "Smith, J", 'the "best"', "a;b", "New York", "two\nlines"]
NOTATIONS = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0")]


def random_table(rng):
    count = rng.randint(6, 40)
    columns = {"name": [f"{rng.choice(NAMES)} no. {row}" for row in range(count)]}
    for name in ["Größe", "net income", "z", "rate (%)"][: rng.randint(2, 4)]:
        scale = rng.choice([1, 100, 1e6])
        columns[name] = [round(rng.gauss(0, scale), 2) for _ in range(count)]
    frame = pd.DataFrame(columns)
    frame.iloc[rng.randrange(count), rng.randint(1, 2)] = np.nan
    return frame


def in_some_dialect(frame, rng):
    decimal, thousands = rng.choice(NOTATIONS)
    marks = rng.choice(["{}", "{}", "${}", "{} €", "{}%"])
    missing = rng.choice(["", "?", "NA", "n/a", "-", "#N/A"])

    def spell(value):
        digits = f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})
        return missing if np.isnan(value) else marks.format(digits)

    rows = [[name, *map(spell, values)] for name, *values in frame.itertuples(index=False)]
    if rng.random() < 0.3:
        rows.insert(rng.randrange(len(rows)), rng.choice([[], [""] * frame.shape[1]]))
    if rng.random() < 0.3:
        rows.append(["Total", *map(spell, frame.iloc[:, 1:].sum())])
    if rng.random() < 0.8:
        rows.insert(0, list(frame))
    if rng.random() < 0.3:
        rows[:0] = [["Sales report 2024"], []]
    if rng.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", range(60))
def test_every_dialect_reads_back_the_same(seed):
    rng = random.Random(seed)
    frame = random_table(rng)
    data = in_some_dialect(frame, rng)
    table = read_table(data, "table.csv")
    np.testing.assert_array_equal(table.frame[table.features], frame.iloc[:, 1:])
    assert table.original().loc[table.rows].iloc[:, 0].tolist() == frame["name"].tolist()
    assert read_table(data, "table.csv", options=table.options).frame.equals(table.frame)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(1), *(bytes([c]) for c in b'",;\t\n\r #.-e0(')])
        data[at : at + rng.choice([0, 1, 1, len(new), 20])] = new
    return bytes(data[: rng.choice([None, None, rng.randrange(len(data) + 1)])])


@pytest.mark.parametrize("seed", range(10))
def test_damage_gives_a_sound_table_or_an_input_error(seed):
    rng = random.Random(seed)
    frame = random_table(rng).head(6)
    files = [in_some_dialect(frame, rng), b"x,y\n1,2\n3,4\n", b"1 2.5\n3 4\n", frame.to_parquet()]
    files.append((CASES / "workbook.xlsx").read_bytes())
    for _ in range(40):
        try:
            table = read_table(damaged(rng.choice(files), rng), "table")
        except InputError:
            continue
        assert table.frame.columns.is_unique
        assert all(table.frame.columns)
        assert not np.isinf(table.frame.select_dtypes("number").to_numpy(float)).any()
        assert table.original().loc[table.rows].shape == table.frame.shape
