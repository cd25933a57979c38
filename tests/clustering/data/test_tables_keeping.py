"""Reading never drops a real row, and never changes a real value."""

import numpy as np
import pandas as pd
import pytest

from clustering import InputError, ReadOptions, read_table
from tests.known import CASES
from tests.table_files import csv, ods, xlsx


def read(text, **options):
    return read_table(text.encode(), "table.csv", options=ReadOptions(**options))


def column(cells, **options):
    text = "n;x\n" + "".join(f"r{row};{cell}\n" for row, cell in enumerate(cells))
    values = read(text, **options).frame["x"]
    return values.astype(object).where(values.notna(), None).tolist()


@pytest.mark.parametrize(
    ("name", "rows", "numeric", "missing", "total"),
    [
        ("group_called_average.csv", 60, 2, 0, 8369.15),
        ("sparse_first_and_last_row.csv", 42, 2, 6, 1683.23),
        ("bounds_and_dashes.csv", 60, 4, 0, 3139553.32),
        ("end_labelled_scale.csv", 150, 5, 0, 2249),
        ("eurostat_flags.tsv", 24, 5, 2, 1311.9),
        ("month_and_thousands.csv", 60, 2, 0, 1036998),
        ("year_in_header.csv", 30, 2, 0, 150100.3),
        ("label_row_with_digits.csv", 30, 4, 0, 528795),
        ("geo_series_matrix.txt", 60, 6, 0, 2822.725),
        ("codebook_first.xlsx", 30, 3, 0, 239),
        ("russian_cp1251.csv", 10, 3, 0, 1190),
        ("japanese_shift_jis.csv", 9, 3, 0, 1100.4),
        ("weka.arff", 30, 3, 0, 267.01),
        ("records.json", 30, 3, 0, 267.01),
        ("table.csv.gz", 30, 3, 0, 267.01),
        ("table.ods", 30, 3, 0, 267.01),
        ("table.sav", 30, 3, 0, 267.01),
    ],
)
def test_the_hard_cases(name, rows, numeric, missing, total):
    data = (CASES / "real-tables" / name).read_bytes()
    table = read_table(data, name)
    numbers = table.frame[table.features].select_dtypes("number")
    assert (*numbers.shape, numbers.isna().sum(axis=None)) == (rows, numeric, missing)
    assert numbers.sum(axis=None) == pytest.approx(total)
    assert read_table(data, name, options=table.options).frame.equals(table.frame)


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["<0.5", "< 0.1", "2.5", ">100", "≥7"], [0.5, 0.1, 2.5, 100, 7]),
        (["<0,05", "1,25", "ca. 3"], [0.05, 1.25, 3]),
        (["0", "1", "2", "3+", "4 or more"], [0, 1, 2, 3, 4]),
        (["< 1 year", "1 year", "2 years", "10+ years"], [1, 1, 2, 10]),
        (["$ -", "$1,200.50", "$(3.00)"], [0, 1200.5, -3]),
        (["- €", "12,- €", "3,50 €"], [0, 12, 3.5]),
        (["950", "1.1K", "3M", "2.5B"], [950, 1100, 3e6, 2.5e9]),
        (["$1.5m", "$800k", "$2bn"], [1.5e6, 8e5, 2e9]),
        (["1,2 Mio. €", "900 €"], [1.2e6, 900]),
        (["290", "301 K", "295"], [290, 301, 295]),
        (["5 m", "7 m"], [5, 7]),
        (["417.8 p", "12.5 bep", ": c", "3.5 e"], [417.8, 12.5, None, 3.5]),
        (["12*", "13.5 (p)", "14[1]", "15"], [12, 13.5, 14, 15]),
        (["70", "82 kg", "65", "90KG"], [70, 82, 65, 90]),
        (["1 = Never", "2", "3", "7 = Always"], [1, 2, 3, 7]),
        (["Not likely (0)", "4", "Very likely (10)"], [0, 4, 10]),
        (["1 Poor", "2", "3", "4", "5 Excellent"], [1, 2, 3, 4, 5]),
        (["1. Low", "2. Mid", "3. High", "1. Low"], [1, 2, 3, 1]),
        (["Not at all", "2", "3", "4", "Very much"], [1, 2, 3, 4, 5]),
        (["4", "Err:502", "#DIV/0!", "5"], [4, None, None, 5]),
    ],
)
def test_a_number_with_something_said_about_it(written, values):
    assert column(written) == values


@pytest.mark.parametrize(
    "written",
    [
        ["<=50K", ">50K", "<=50K"],
        ["<18", "18-29", "30-44", "45+"],
        ["12 High Street", "3 Mill Lane", "12 High Street"],
        ["Room (1)", "Room (2)", "Room (1)"],
        ["12E1", "13E2", "14E3"],
        ["01.2020", "02.2020", "11.2021"],
        ["2020.01", "2020.10", "2020.12"],
        ["08.30", "12.15", "17.45"],
        ["02107", "10115", "80331"],
        ["0.25", "0.5", "64%", "0.75"],
        ["175", "180", "1.8 m", "169"],
        ["5 s", "2 min", "7 s"],
    ],
)
def test_what_is_not_one_number_stays_as_written(written):
    assert column(written) == written


@pytest.mark.parametrize("odd", ["12-15", "1O5", "3..5", "2024-03-01", "C536379"])
def test_a_cell_with_a_digit_is_missing_only_if_the_user_says_so(odd):
    written = [*map(str, range(20, 50)), odd]
    table = read("n,x\n" + "".join(f"r{row},{cell}\n" for row, cell in enumerate(written)))
    assert table.frame["x"].tolist() == written
    assert (table.columns["x"].unread, table.roles["x"]) == ((odd,), "ignored")
    assert any(f"“{odd}” in row 32" in note for note in table.notes)
    assert column(written, missing=(odd,)) == [*range(20, 50), None]


def test_a_code_never_settles_the_decimal_mark():
    with pytest.raises(InputError, match="ambiguous"):
        read("month;sales\n1.2020;10.097\n2.2020;38.572\n")
    with pytest.raises(InputError, match="ambiguous"):
        read("version;sales\n2.1;809\n2.10;10.097\n2.2;554\n2.2;120\n")
    with pytest.raises(InputError, match="ambiguous"):
        read("quarter;sales\n2020.1;1.200\n2020.2;950\n")
    assert column(["1.2015", "1.2003", "1.1999"]) == [1.2015, 1.2003, 1.1999]
    assert any("having decimals" in note for note in read("a;b\n2.5;1.234\n3.1;5.678").notes)


ROWS = "a,10.2,200\nb,31.5,450\nc,62.0,130\nd,17.1,720\n"


@pytest.mark.parametrize(
    ("foot", "left_out"),
    [
        ("Total,120.8,1500", [6]),
        ("Total,120.8,37.4", [6]),
        ("Total (all shops),900,8000", [6]),
        ("Average,30.2,375", [6]),
        ("Sum,120.8,1500\nMean,30.2,375\nMin,10.2,130\nMax,62,720\nSD,23,267.9", [6, 7, 8, 9, 10]),
        ("Average,45.0,300", []),
        ("Total,45.0,300", []),
        ("Total,118.0,900", []),
        ("Max,62.0,720", []),
        ("Average,30.2,375\nAverage,28.0,390", []),
    ],
)
def test_only_the_numbers_make_a_row_a_total(foot, left_out):
    table = read(f"n,x,y\n{ROWS}{foot}")
    assert table.left_out == dict.fromkeys(left_out, "total")
    assert read(f"n,x,y\n{ROWS}{foot}", drop_totals=False).left_out == {}


@pytest.mark.parametrize("seed", range(10))
def test_a_rating_called_average_is_never_a_total(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(1, 6, (30, 2)), columns=["a", "b"])
    frame.insert(0, "rating", random.choice(["Poor", "Good", "Average"], 30, p=[0.45, 0.45, 0.1]))
    assert len(read_table(csv(frame), "a.csv").frame) == 30


@pytest.mark.parametrize(
    "row",
    [
        "Adler AG,fehlt,fehlt",
        "Adler AG,closed,",
        "Bank of the West Ltd,,",
        "Adler AG,<0.5,<0.1",
        "Adler AG,$4,$5",
        "Adler AG,5+,3 p",
        "Adler AG,-,-",
    ],
)
@pytest.mark.parametrize("shape", ["n,x,y\n{}\n" + ROWS, "n,x,y\n" + ROWS + "{}\n"])
def test_a_row_with_few_values_is_still_a_row(row, shape):
    table = read(shape.format(row))
    assert (list(table.frame), len(table.frame), table.left_out) == (["n", "x", "y"], 5, {})


def test_remarks_are_counted_and_can_be_brought_back():
    text = f"n,x,y\n,kg,cm\n{ROWS}\nSource: our survey,,\n"
    assert read(text).left_out == {2: "remark", 8: "remark"}
    table = read(text, drop_remarks=False)
    assert (table.rows.tolist(), table.left_out) == ([2, 3, 4, 5, 6, 8], {})


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Town,2021\na,10.5\nb,31.5\nc,7.25", ["Town", "2021"], 3),
        ("Town,Kind,2021\na,u,1000\nb,u,3100\nc,v,70\nd,v,8", ["Town", "Kind", "2021"], 4),
        ("area,<18,65+\na,10,20\nb,30,15\nc,7,9", ["area", "<18", "65+"], 3),
        ("Ann,1985\nBob,1990\nCat,1972", ["Column 1", "Column 2"], 3),
        ("rep,n,y\ndem,y,y\nrep,n,n\ndem,y,n", ["Column 1", "Column 2", "Column 3"], 4),
        ("Bus,Car\nBus,\n,Car\nBus,Car\nBus,", ["Bus", "Car"], 4),
        ("q1,q2\n5 - Much,1 - None\n2,3\n4,2\n3,3", ["q1", "q2"], 4),
        ("Station,Oslo\nDate,Temp\n2020-01-01,3\n2020-01-02,5", None, 2),
        ("!Sample_x\t1\t2\n" * 300 + "ID\tA\tB\np\t1.5\t2\nq\t3\t4.5\n!end", ["ID", "A", "B"], 2),
        ("Firm,2023\nA,1500\nB,2600\nC,700\nD,5000", ["Firm", "2023"], 4),
        ("n,x\na,1\nb,2\nc,5\n\nd,closed\ne,3\nf,4", ["n", "x"], 6),
        ("q1,q2\n1 - not good,2 - so so\n2 - so so,3 - good\n2 - so so,3 - good", ["q1", "q2"], 3),
        ("n,f\na,12.5 ± 0.3\nb,11.1 ± 0.2\nc,9.0 ± 0.5", ["n", "f"], 3),
        ("# about the data, and more\n" * 250 + "x;y\n1;2\n3;5", ["x", "y"], 2),
    ],
    ids=range(14),
)
def test_names_are_told_from_data(text, names, rows):
    table = read(text)
    assert (list(table.frame), len(table.frame)) == (names or ["Date", "Temp"], rows)


SHEET = [["n", "x", "y"], ["a", 1, 20], ["b", 3, 50], ["c", 6, 40], ["d", 8, 90]]


@pytest.mark.parametrize(
    "data",
    [
        xlsx({"Data": [*SHEET, ["Total", 18, 200]]}, hidden={2}),
        xlsx({"Data": [*SHEET, ["Total", 15, 150]]}, hidden={2}),
        ods([*SHEET, ["Total", 18, 200]], {2: 'table:visibility="filter"'}),
    ],
    ids=["total of all", "total of those shown", "ods"],
)
def test_hidden_rows_are_counted_and_can_be_brought_back(data):
    table = read_table(data, "book")
    assert table.left_out == {3: "hidden", 6: "total"}
    assert table.original()["n"].tolist() == [*"abcd", "Total"]
    shown = read_table(data, "book", options=ReadOptions(drop_hidden=False))
    assert shown.frame["n"].tolist()[:4] == [*"abcd"]


def test_the_data_sheet_is_found_behind_a_larger_codebook_or_beside_numbers():
    names = [f"q{i}" for i in range(12)]
    codebook = [["name", "low", "high", "n", "gaps"], *([name, 1, 5, 3, 0] for name in names)]
    answers = [names, *([1 + (row * i) % 5 for i in range(12)] for row in range(3))]
    assert read_table(xlsx({"Key": codebook, "Answers": answers}), "a").options.sheet == "Answers"
    words = [["a", "b"], *[["yes", "no"], ["no", "yes"]] * 20]
    assert read_table(xlsx({"Counts": SHEET, "Votes": words}), "a").options.sheet == "Votes"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Größe;Gewicht;Straße"),
        ("cp1252", "año;región;niño"),
        ("cp1252", "élève;âge;très bien"),
        ("cp1252", "price £;area m²;men’s"),
        ("cp1250", "miasto;ludność;dochód"),
        ("cp1250", "město;počet;věk"),
        ("cp1251", "имя;рост;вес"),
        ("gb18030", "城市;人口;面积"),
        ("cp932", "名前;身長;体重"),
        ("utf-8", "a;b;£"),
    ],
)
def test_a_few_words_among_many_numbers_give_the_encoding(encoding, names):
    text = names + "".join(f"\r\nA{row};{row * 7},5;{row}" for row in range(500))
    assert list(read_table(text.encode(encoding), "a.csv").frame) == names.split(";")


def test_the_only_accent_may_come_last():
    text = "n,x\n" + "abc,1\n" * 60_000 + "Москва,2\n"
    assert read_table(text.encode("cp1251"), "a.csv").frame["n"].iloc[-1] == "Москва"
