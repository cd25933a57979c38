"""A mixed table, corrected column by column, down to the labelled table."""

import io

import pandas as pd

from tests.e2e.test_data_page import select, summary, view
from tests.messy_tables import every_kind


def type_in(lab, box, text):
    box.fill(text)
    box.press("Enter")
    lab.settle()


def close_popover(lab):
    lab.page.keyboard.press("Escape")
    lab.settle()


def test_kinds_are_shown_and_changed_and_rows_left_out(lab):
    lab.open("/data").upload("two.csv", b"height,weight\n1.6,55\n1.9,90\n1.7,70\n")
    assert lab.chosen("across") == "height"
    lab.upload("shop.csv", every_kind().to_csv(index=False).encode())
    assert "120 rows, 18 features" in summary(lab)
    assert "1 wild cell: 4500" in lab.part("columns").inner_text()
    assert "99 in “stars”" in lab.part("preparation-notes").inner_text()

    select(lab, "kind-7", "Number")
    assert "15 features" in summary(lab)
    lab.part("more-1").get_by_role("button").click()
    type_in(lab, lab.part("weight-1").get_by_role("spinbutton"), "2")
    close_popover(lab)
    assert "Weight 2." in lab.part("columns").inner_text()

    type_in(lab, lab.page.get_by_label("Find columns"), "yes/no")
    lab.press("Change all 3")
    select(lab, "role-all", "Ignored")
    close_popover(lab)
    assert "12 features" in summary(lab)

    type_in(lab, lab.page.get_by_label("Find rows by name or number"), "order 7 soon")
    lab.press("Leave out this row")
    assert "119 rows" in summary(lab)
    assert "1 row left out by you" in summary(lab)
    lab.press("Fewer features")
    type_in(lab, lab.part("control-components").get_by_role("spinbutton"), "3")
    close_popover(lab)
    view(lab, "Two features")
    assert lab.chosen("across") == "PC1"
    assert lab.query == {"data": "upload", "components": "3", "projection": "pair", "v": "1"}

    lab.go_to("Profiles and export")
    content = lab.download(lab.part("download-csv").get_by_role("button").first)
    reasons = pd.read_csv(io.BytesIO(content))["left_out"].dropna()
    assert reasons.to_dict() == {7: "by choice"}
    lab.go_to("Your data").press("Bring back the 1 row that you left out")
    assert "120 rows" in summary(lab)
