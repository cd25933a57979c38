import pytest

from tests.known import ANSWERS

KNOWN = ANSWERS["digits"]


def view(lab, name):
    lab.part("control-digit_view").get_by_text(name, exact=True).click()
    return lab.settle()


def test_lab_one(lab):
    lab.open("/digits").press("Next step")
    now = lab.traces("player", 1)[1]
    assert now["x"] == [1]
    assert now["y"] == pytest.approx(KNOWN["lowest_index_ties_inertia_iter_1_10"][:1])

    assert len(view(lab, "Centres").set("k", 12).traces("centres")[1]["text"]) == 12
    assert lab.set("first row", 101).traces("pairs")[1]["text"][0].startswith("row 101")

    counts = view(lab.set("k", 10), "Confusion").traces("confusion")[0]["customdata"]
    assert sum(map(sum, counts)) == 1797
    lab.click_at("confusion", 9, 5)
    assert (lab.query["digit_true"], lab.query["digit_named"]) == ("5", "9")
    assert len(lab.traces("cell")[1]["text"]) == counts[5][9] > 0

    points = view(lab, "Map").traces("map")[0]
    lab.page.mouse.move(*lab.pixel("map", points["x"][0], points["y"][0]))
    thumbnail = lab.part("map").locator(".thumbnail")
    thumbnail.wait_for()
    assert thumbnail.get_attribute("data-row") == str(points["customdata"][0])
