import io
from pathlib import Path

import openpyxl
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from tests.exports import customers, messy_csv, run_script

NAME = "=Big </script><b>spenders</b>"


def download(lab, button):
    with lab.page.expect_download() as started:
        button.click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def take(lab, kind):
    return download(lab, lab.part(f"download-{kind}").locator("button:visible"))


def name_box(lab, number):
    return lab.page.get_by_role("textbox", name=f"Name of cluster {number}", exact=True)


def go_to_results(lab):
    lab.page.get_by_test_id("stTopNavSection").get_by_text("Analyse").last.click()
    lab.page.get_by_text("Profiles and export").click()
    expect(lab.part("results-bar")).to_be_visible()
    return lab.settle()


def test_from_a_messy_upload_to_every_download(lab, tmp_path):
    lab.open("/results").upload("Kunden 2024.csv", messy_csv())
    expect(lab.part("cluster-cards")).to_contain_text("low income")
    cards = lab.page.locator(".cluster-card").all_inner_texts()
    number = 1 + next(i for i, card in enumerate(cards) if "high spending" in card)
    name_box(lab, number).fill(NAME)
    name_box(lab, number).press("Enter")
    expect(lab.part("scatter").locator(".key")).to_contain_text(NAME)
    assert "spenders" not in lab.settle().page.url

    filename, content = take(lab, "csv")
    assert filename == "Kunden-2024-clusters.csv"
    table = pd.read_csv(io.BytesIO(content), sep=";", dtype={"id": str}, decimal=",")
    assert table["id"].tolist() == [*customers()["id"], "Total"]
    assert table["left_out"].dropna().to_dict() == {4: "missing values", 90: "totals row"}
    assert set(table["cluster_name"][2:90:3]) == {f"'{NAME}"}
    clusters = table["cluster"].dropna().reset_index(drop=True)
    drawn = {f"Cluster {c:.0f}": set(rows) for c, rows in clusters.groupby(clusters).groups.items()}
    assert lab.clusters("scatter") == drawn

    sheet = openpyxl.load_workbook(io.BytesIO(take(lab, "xlsx")[1])).active
    assert [sheet[at].value for at in ("A2", "D3", "E4", "F4")] == ["007", "=1+1", number, NAME]
    assert not any(cell.data_type == "f" for row in sheet for cell in row)

    saved = run_script(take(lab, "py")[1], tmp_path, {"Kunden 2024.csv": messy_csv()})
    pd.testing.assert_series_equal(saved["cluster"], table["cluster"][:90])

    lab.graph("profiles").hover()
    save = lab.part("profiles").get_by_role
    picture = Image.open(io.BytesIO(download(lab, save("button", name="Save as PNG"))[1]))
    assert picture.format == "PNG"
    assert len(picture.getcolors(10**6)) > 10
    drawing = download(lab, save("button", name="Save as SVG"))[1].decode()
    assert drawing.startswith("<svg")
    assert ">income<" in drawing

    (tmp_path / "report.html").write_bytes(take(lab, "html")[1])
    report, events = lab.page.context.browser.new_context(offline=True).new_page(), []
    report.on("request", lambda r: r.url.startswith("http") and events.append(r.url))
    report.on("console", lambda message: message.type == "error" and events.append(message.text))
    report.on("pageerror", events.append)
    report.goto((tmp_path / "report.html").as_uri())
    # Four overviews, and a distribution for two numbers and four towns.
    expect(report.locator(".js-plotly-plot")).to_have_count(10)
    expect(report.locator("figure").first.locator(".point")).to_have_count(89 + 3)
    expect(report.locator("#clusters")).to_contain_text(NAME)
    expect(report.locator(".verdict")).to_contain_text("3")
    report.context.close()
    assert events == []


def test_it_opens_on_the_last_settings_and_keeps_names_with_their_run(lab):
    lab.open("/?data=iris").set("n_clusters", 4)
    seen = lab.clusters("hierarchical-scatter")
    go_to_results(lab)
    assert lab.clusters("scatter") == seen
    assert lab.query["method"] == "hierarchical"
    assert [sum(row) for row in lab.traces("classes")[0]["z"]] == [50, 50, 50]

    name_box(lab, 1).fill("Tall")
    # Going straight from typing to a download must not lose the name.
    assert b",1,Tall," in take(lab, "csv")[1]
    lab.set("n_clusters", 3)
    expect(name_box(lab, 1)).to_have_value("")
    lab.set("n_clusters", 4)
    expect(name_box(lab, 1)).to_have_value("Tall")

    lab.choose("distribution", "sepal width (cm)")
    assert lab.query["distribution"] == "4"
    assert all(2.5 < box["median"][0] < 3.5 for box in lab.traces("distribution"))
    lab.choose("method", "DBSCAN")
    assert "Noise" in lab.clusters("scatter")


def test_a_link_names_its_method_and_all_noise_is_said(lab):
    lab.open("/results?data=moons&method=dbscan&eps=0.0001")
    assert list(lab.clusters("scatter")) == ["Noise"]
    assert "Every row is noise" in lab.alerts()[0]
