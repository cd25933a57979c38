import datetime
import io
from dataclasses import replace
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
from sklearn.metrics import silhouette_samples

from clustering import ReadOptions
from clustering_ui.export.subject import Subject
from clustering_ui.export.table import as_csv, labelled_table
from clustering_ui.export.workbook import as_workbook
from clustering_ui.methods.fits import model_of
from clustering_ui.sources.data import built_in
from tests.exports import customers, messy_csv, run_on, uploaded, with_run, workbook
from tests.known import CASES
from tests.table_files import csv, rows_of, spss, xlsx

FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=A1", "{=A1}", "<r><t>&</r>"]


def read_csv(subject, sep=","):
    return pd.read_csv(io.BytesIO(as_csv(subject)), sep=sep, dtype=str, keep_default_na=False)


def read_sheet(subject):
    sheet = openpyxl.load_workbook(io.BytesIO(as_workbook(subject))).active
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    header, *rows = sheet.values
    return pd.DataFrame(rows, columns=header, dtype=object)


def test_every_row_is_there_in_order_as_it_was_saved():
    subject = replace(uploaded("a.csv", messy_csv()), names={0: "Savers"})
    table = read_csv(subject, ";")
    assert table["id"].tolist() == [*customers()["id"], "Total"]
    assert table.iloc[0, :4].tolist() == messy_csv().decode("cp1252").splitlines()[3].split(";")
    left_out = table[table["cluster"] == ""]
    assert left_out["left_out"].to_dict() == {4: "missing values", 90: "totals row"}
    kept, labels = table.drop(left_out.index), model_of(subject.data, subject.run).labels
    assert kept["cluster"].astype(int).tolist() == (labels + 1).tolist()
    assert kept["cluster_name"].tolist() == [
        ["Savers", "Cluster 2", "Cluster 3"][c] for c in labels
    ]
    scores = kept["silhouette"].str.replace(",", ".").astype(float)
    np.testing.assert_allclose(scores, silhouette_samples(subject.data.values, labels), atol=1e-4)


def test_formulas_never_go_live_but_negative_numbers_stay_numbers():
    source = customers(len(FORMULAS)).assign(town=FORMULAS, income=lambda t: -t.income)
    content = source.rename(columns={"town": "=town"}).to_csv(index=False).encode()
    subject = replace(uploaded("a.csv", content), names={0: "=NOW()"})
    table = read_csv(subject)
    assert table["'=town"].tolist() == ["'" + cell for cell in FORMULAS[:5]] + FORMULAS[5:]
    assert table["income"].astype(float).tolist() == source["income"].tolist()
    assert "'=NOW()" in set(table["cluster_name"])
    sheet = read_sheet(subject)
    assert sheet["=town"].tolist() == FORMULAS
    assert sheet["income"].tolist() == source["income"].tolist()
    assert sheet["id"][0] == "007"


def test_a_workbook_keeps_its_types():
    sheet = read_sheet(uploaded("a.xlsx", workbook()))
    assert sheet.iloc[0, :5].tolist() == [*customers().iloc[0], datetime.datetime(2024, 1, 1)]
    assert sheet.loc[5, ["income", "cluster", "left_out"]].tolist() == [
        None,
        None,
        "missing values",
    ]


def test_values_that_excel_cannot_hold_become_text():
    moment = pd.Timestamp("2024-01-01", tz="UTC")
    source = customers(9).assign(big=2**62 + 1, moment=moment, price=Decimal("1.50"), flag=True)
    subject = uploaded("a.parquet", source.to_parquet())
    expected = [str(2**62 + 1), str(moment), 1.5, True]
    assert read_sheet(subject).iloc[0, 4:8].tolist() == expected
    assert read_csv(subject).iloc[0, 4:8].tolist() == [*expected[:2], "1.50", "True"]


def test_the_users_own_cluster_column_is_kept():
    subject = uploaded("a.csv", customers().assign(Cluster="old").to_csv(index=False).encode())
    table = labelled_table(subject)
    assert (set(table["Cluster"]), set(table["cluster (2)"])) == ({"old"}, {1, 2, 3})


def test_probabilities_and_noise():
    data = built_in("anisotropic", 300, None, None)
    subject = Subject(data, run_on(data, "mixture"), {})
    shares = model_of(data, subject.run).result.evaluate(data.values)[0]
    np.testing.assert_allclose(
        labelled_table(subject)["probability"], shares.max(axis=1), atol=1e-4
    )
    table = labelled_table(with_run(subject, "hdbscan"))
    noise = table["cluster"] == 0
    assert set(table["cluster_name"][noise]) == {"Noise"}
    assert table["probability"].isna().tolist() == noise.tolist()


def test_a_secret_class_stays_out():
    data = built_in("iris", None, None, None)
    subject = Subject(data, run_on(data, "kmeans"), {})
    assert "species" in read_sheet(subject)
    assert "species" not in read_csv(replace(subject, with_truth=False))


def test_large_tables_get_an_estimate_for_every_row(monkeypatch):
    monkeypatch.setattr("clustering.evaluation.silhouette.EXACT_ROWS", 100)
    table = labelled_table(uploaded("a.csv", customers(900).to_csv(index=False).encode()))
    assert table["silhouette_estimate"].between(0.3, 1).all()


def test_a_run_of_signs_hides_no_formula():
    formulas, dashes = ["=-SUM(A1)", "--SUM(A1)", "+ -A1", "@-A1"], ["-", "--", "- -"]
    source = customers(7).assign(town=formulas + dashes)
    table = read_csv(uploaded("a.csv", source.to_csv(index=False).encode()))
    assert table["town"].tolist() == ["'" + cell for cell in formulas] + dashes


def test_a_workbook_keeps_the_sign_and_every_digit_of_a_code():
    codes = ["+4917612345678", "-1234567890123456789", "1234567890123456789"]
    source = customers(5).assign(code=[*codes, "+12", "-1234567890"])
    sheet = read_sheet(uploaded("a.csv", source.to_csv(index=False).encode()))
    assert sheet["code"].tolist() == [*codes, 12, -1234567890]


def exported(name, **more):
    return uploaded(name, (CASES / "real-tables" / name).read_bytes(), **more)


def sheet_cells(subject, name):
    sheet = openpyxl.load_workbook(io.BytesIO(as_workbook(subject))).active
    column = next(column for column in sheet.columns if column[0].value == name)
    return [(cell.value, cell.number_format) for cell in column[1:]]


def test_a_workbook_keeps_the_spelling_of_codes():
    subject = exported("version_codes.csv", roles={"firmware": "ignored", "lot": "ignored"})
    sheet = read_sheet(subject)
    assert sheet["firmware"][:4].tolist() == ["2.1", "2.10", "2.2", "2.20"]
    assert sheet["lot"][:2].tolist() == ["12E1", "13E2"]
    assert sheet_cells(subject, "cpu")[1:3] == [(30.67, "General"), (49, "0.00")]


def test_number_formats_come_through_both_downloads():
    source = customers(6).assign(zip=[2107, 10115] * 3, share=[0.64, 0.0725] * 3)
    subject = uploaded("a.xlsx", xlsx({"S": rows_of(source)}, formats={4: "00000", 5: "0%"}))
    assert sheet_cells(subject, "zip")[0] == (2107, "00000")
    assert sheet_cells(subject, "share")[1] == (0.0725, "0%")
    shown = read_csv(subject)[["zip", "share"]][:2]
    assert shown.to_numpy().tolist() == [["02107", "64%"], ["10115", "7.25%"]]


def test_telephone_numbers_get_no_apostrophe():
    cells = ["+49 30 1234567", "+1 (555) 010-2030", "+44-20-7946-0000 x12", "@ann", "-5 %"]
    assert (
        read_csv(uploaded("a.csv", csv(customers(5).assign(town=cells))))["town"].tolist() == cells
    )


def test_rows_without_values_and_hidden_rows_are_there_with_their_reason():
    subject = exported("sparse_first_and_last_row.csv")
    for table in (read_csv(subject, ";"), read_sheet(subject)):
        assert len(table) == 42
        assert table["left_out"][[0, 41]].tolist() == ["missing values"] * 2
    table = read_csv(uploaded("a.xlsx", xlsx({"S": rows_of(customers(9))}, hidden={3})))
    assert table["left_out"].tolist() == ["", "", "hidden row", *[""] * 6]


def test_a_legacy_encoding_leaves_as_utf_8():
    assert list(read_csv(exported("russian_cp1251.csv"), ";"))[:2] == ["Регион", "Доход"]
    assert list(read_sheet(exported("japanese_shift_jis.csv")))[1:3] == ["人口", "面積"]


def test_value_labels_stand_beside_their_codes():
    source = customers(6).assign(town=[1, 2] * 3)
    data = spss(source, variable_value_labels={"town": {1: "Köln", 2: "Åre"}})
    sheet = read_sheet(uploaded("a.sav", data))
    assert sheet[["town", "town (label)"]][:2].to_numpy().tolist() == [[1, "Köln"], [2, "Åre"]]


def test_a_code_read_as_missing_and_a_ticked_box_leave_as_they_came():
    content = csv(customers(9).assign(spending=[-200, *range(8)]))
    subject = uploaded("a.csv", content, options=ReadOptions(missing=("-200",)))
    assert read_sheet(subject)["spending"][0] == -200
    assert read_sheet(exported("survey_two_headers_ticks.csv")).iloc[1, 1:4].tolist() == [
        "Bus",
        "Train",
        None,
    ]


def test_an_old_workbook_keeps_its_formats_and_its_hidden_row():
    table = read_csv(exported("hidden_row_and_formats.xls"))
    assert table.loc[0, ["zip", "share"]].tolist() == ["02107", "64%"]
    assert table["left_out"][4] == "hidden row"
