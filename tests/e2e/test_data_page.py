"""From a messy file to prepared data on every page."""

import pytest

HOSTILE = "![x](http://example.invalid/x.png)<img src=x>"
ROWS = [
    f"Kunde {i};1,{50 + i};{1 + i % 3}.{100 + i},50 €;"
    f"{-200 if i == 3 else 20 + i % 9};{'NS'[i % 2]}"
    for i in range(40)
]
MESSY = "\r\n".join(["Kunden 2026", "", f"Name;Größe;Umsatz;{HOSTILE};Region", *ROWS]).encode(
    "cp1252"
)


def select(lab, key, label):
    # Scrolling closes an open list, so get it over with first.
    lab.part(key).scroll_into_view_if_needed()
    lab.settle()
    lab.part(key).get_by_role("combobox").fill(label)
    lab.page.get_by_role("option", name=label, exact=True).click()
    lab.settle()


def view(lab, name):
    lab.part("control-projection").get_by_text(name).click()
    lab.settle()


def follow(lab, name):
    lab.page.get_by_role("link", name=name).first.click()
    lab.settle()


def points(lab):
    return lab.traces("data-scatter")[0]


def summary(lab):
    return lab.part("data-summary").inner_text()


def test_a_messy_upload_is_corrected_explored_and_private(new_lab):
    lab = new_lab().open("/data").upload("kunden.csv", MESSY)
    assert "40 rows, 4 features, standardised" in summary(lab)
    assert HOSTILE in lab.part("columns").inner_text().replace("\u2060", "")
    assert lab.part("data-page").locator("img").count() == 0

    held = lab.page.request.get(f"{lab.url}/_stcore/metrics")
    assert held.ok
    assert "UploadedFileManager" not in held.text()

    lab.press("Treat −200 as missing")
    view(lab, "Two features")
    drawn = points(lab)
    assert (drawn["x"][0], drawn["y"][0]) == pytest.approx((1.5, 1100.5))
    assert drawn["text"][2:4] == ["Kunde 2", "Kunde 4"]
    lab.choose("missing", "Fill with the median")
    assert len(points(lab)["x"]) == 40

    corners = [(1.49, 2600), (1.9, 2600), (1.9, 3200), (1.49, 3200), (1.49, 2650)]
    lab.drag(*(lab.pixel("data-scatter", *corner) for corner in corners))
    assert "13 rows in the lasso" in lab.part("selection").inner_text()
    lab.part("selection").locator("td", has_text="Kunde 2").first.wait_for(state="attached")

    select(lab, "kind-4", "Category")
    view(lab, "PCA")
    assert "Region = S" in lab.traces("data-loadings")[0]["hovertext"]
    assert lab.query == {"data": "upload", "missing": "impute", "projection": "pca", "v": "1"}

    other = new_lab().open("/data?" + lab.page.url.split("?")[1])
    assert "Upload it again" in other.alerts()[0]
    assert other.part("data-scatter").count() == 0
    assert "Kunde" not in other.page.content()

    follow(lab, "Playground")
    assert sum(map(len, lab.clusters("kmeans-scatter").values())) == 40
    assert lab.part("data-bar").bounding_box()["height"] < 50


def test_a_failed_upload_changes_nothing_until_it_is_corrected(lab):
    lab.open("/?data=iris&k=5").upload("vague.csv", b"a;b\n1.234;5\n2.345;6\n3.456;8\n")
    assert "ambiguous" in lab.alerts()[0]
    assert len(lab.clusters("kmeans-scatter")) == 5
    follow(lab, "Correct it")
    assert lab.query == {"data": "iris", "k": "5", "v": "1"}
    select(lab, "read-decimal", "Comma: 1,5")
    assert points(lab)["x"] == [1234, 2345, 3456]
    select(lab, "read-decimal", "Point: 1.5")
    assert points(lab)["x"] == pytest.approx([1.234, 2.345, 3.456])
    assert lab.alerts() == []


def test_scaling_drops_a_stale_eps_and_pasted_words_become_features(lab):
    lab.open("/data?data=wine&scaling=minmax&eps=0.4")
    assert lab.query["eps"] == "0.4"
    lab.choose("scaling", "None")
    assert "eps" not in lab.query
    assert max(points(lab)["x"]) > 900

    lab.page.get_by_role("button", name="Paste cells").click()
    lab.page.get_by_label("Cells copied").fill(
        "pet\ttown\ncat\tYork\ndog\tBath\nrat\tEly\nhen\tHull"
    )
    lab.press("Use these cells")
    assert "No column is a feature" in lab.alerts()[0]
    select(lab, "role-1", "Feature")
    assert "4 rows, 4 features" in summary(lab)
    view(lab, "t-SNE")
    assert points(lab)["customdata"] == [0, 1, 2, 3]
