import numpy as np
import pandas as pd
import pytest

from tests.known import ANSWERS

KNOWN = ANSWERS["mixture-1d"]


def view(lab, name):
    lab.part("control-density_view").get_by_text(name, exact=True).click()
    lab.settle()


def curve(lab, key, name):
    return next(trace for trace in lab.traces(key) if trace["name"] == name)


def test_lab_four(lab):
    lab.open("/density").set("n_components", 3)
    assert sum("Component" in trace["name"] for trace in lab.traces("mixture-density")) == 3
    assert lab.part("components").locator("tbody tr").count() == 3
    assert lab.caption("criteria").startswith("BIC is lowest at 3")

    view(lab, "KDE and samples")
    lab.page.get_by_label("Type bandwidth").fill("0.15")
    lab.page.keyboard.press("Enter")
    kde = curve(lab.settle(), "kde", "Density")
    assert np.interp(3, kde["x"], kde["y"]) == pytest.approx(KNOWN["kde"]["density"][3], rel=0.02)
    before = curve(lab, "kde-draws", "Draws")["y"]
    assert curve(lab.set("draw_seed", 1), "kde-draws", "Draws")["y"] != before

    rows, known = lab.press("Lab 4's outliers").clusters("likelihoods"), KNOWN["outliers_converged"]
    assert sorted(rows["found"] | rows["false alarms"]) == known["detected"]
    assert "Rows 2725, 3068." in lab.part("outcomes").inner_text()
    with lab.page.expect_download() as download:
        lab.press("Download every row")
    table = pd.read_csv(download.value.path())
    assert (table.query("outcome == 'missed'")["row"] - 1).tolist() == known["missed"]

    lab.drag(lab.pixel("likelihoods", 50, -9), lab.pixel("likelihoods", 50, -7))
    assert float(lab.query["flag_below"]) == pytest.approx(-7, abs=0.1)
    assert len(lab.clusters("likelihoods")["found"]) == 14

    lab.part("control-flag_by").get_by_text("Quantile").click()
    level = lab.settle().layout("likelihoods")["shapes"][0]["y0"]
    lab.drag(lab.pixel("likelihoods", 50, level), lab.pixel("likelihoods", 50, -9.6))
    assert "13 rows" in lab.caption("likelihoods")
    assert float(lab.query["flag_percent"]) == pytest.approx(100 * 13 / 4600, abs=0.001)


def test_a_column_of_ones_own_file(lab):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"age": random.normal(40, 5, 200), "pay": random.normal(9e4, 4e3, 200)})
    lab.open("/density?density_view=kde").upload("staff.csv", frame.to_csv(index=False).encode())
    lab.slider("bandwidth").press("ArrowLeft")
    assert "bandwidth" in lab.settle().query
    kde = curve(lab.choose("density_column", "pay"), "kde", "Density")
    assert kde["x"][np.argmax(kde["y"])] == pytest.approx(9e4, abs=3e3)
    assert lab.query == {"data": "upload", "density_view": "kde", "density_column": "2", "v": "1"}
