"""Journeys between pages, and between typing and clicking, with 80 ms of round trip."""

import io
import time
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.journeys import TABLE

# A browser drops a move through its history if the next is asked for before it is made.
PRESS = """direction => new Promise((moved) => {
    addEventListener("popstate", () => moved(), { once: true });
    history.go(direction);
})"""


@pytest.fixture
def lab(new_lab, slow_url):
    return new_lab(url=slow_url)


def test_lists_show_what_is_in_force_after_a_visit_to_another_page(lab):
    lab.open("/choose-k?data=iris&sweep=hierarchical&linkage=single&scaling=minmax&k_max=3")
    lab.go_to("Heatmap").go_to("Choose k")
    assert (lab.chosen("data"), lab.chosen("linkage")) == ("Iris", "Single linkage")
    assert lab.choose("linkage", "Ward linkage").query["linkage"] == "ward"
    assert lab.go_to("Your data").chosen("scaling") == "Min–max"
    assert lab.choose("data", "Blobs").query["data"] == "blobs"


def test_a_list_that_loads_late_keeps_the_links_value(lab):
    held = []
    lab.page.route("**/Selectbox.*.js", lambda route: held.append(route))
    lab.page.goto(lab.url + "/mixture?data=anisotropic&covariance=spherical")
    lab.part("player").locator(".js-plotly-plot").first.wait_for(timeout=120_000)
    lab.set("n_components", 2)
    held[0].continue_()
    assert lab.chosen("covariance") == "Spherical covariance"
    assert lab.set("n_components", 3).query["covariance"] == "spherical"


def test_a_link_is_copied_with_the_task_just_typed_and_the_task_outlasts_the_dialog(lab):
    lab.page.context.grant_permissions(["clipboard-read"])
    lab.open("/kmeans").part("share").get_by_role("button").click()
    task = lab.page.get_by_label("Task for the class")
    task.fill("Find the best k")
    lab.page.get_by_role("button", name="Copy link").click()
    lab.page.get_by_role("button", name="Copied").wait_for()
    link = lab.page.evaluate("navigator.clipboard.readText()")
    assert dict(parse_qsl(urlsplit(link).query))["prompt"] == "Find the best k"
    task.fill("Now the worst")
    task.press("Escape")
    expect(task).to_have_count(0)
    lab.settle().part("share").get_by_role("button").click()
    expect(task).to_have_value("Now the worst")


def test_downloads_wait_for_the_number_just_typed(lab):
    lab.open("/image?n_colors=64").page.get_by_label("Type n_colors").fill("16")
    picture = Image.open(io.BytesIO(lab.download(lab.part("palette-png").get_by_role("button"))))
    assert len(picture.convert("RGB").getcolors()) == 16

    lab.open("/density?density_view=outliers").page.get_by_label("Type percent").fill("10")
    button = lab.page.get_by_role("button", name="Download every row")
    outcomes = pd.read_csv(io.BytesIO(lab.download(button)))["outcome"]
    assert (outcomes != "ordinary").mean() == pytest.approx(0.1, abs=0.001)


@pytest.mark.parametrize(
    ("path", "slider", "title", "figure"),
    [
        ("/choose-k", "k", "Profiles and export", "scatter"),
        ("/find", "Clusters", "Playground", "kmeans-scatter"),
    ],
)
def test_the_next_page_opens_on_the_count_that_was_shown(lab, path, slider, title, figure):
    corners = pd.concat([TABLE, TABLE[TABLE["width"] < 50] + [100, 300]])
    lab.open(path).upload("four.csv", corners.to_csv(index=False).encode())
    assert lab.slider(slider).input_value() == "4"
    assert lab.go_to(title).caption(figure).startswith("4 clusters")


def test_compare_with_dbscan_keeps_the_linkage(lab):
    lab.open("/choose-k?data=moons&sweep=hierarchical&linkage=average&k_max=4")
    lab.page.get_by_role("link", name="Compare with DBSCAN").click()
    assert lab.chosen("a_linkage") == "Average linkage"


def test_a_dragged_cut_gives_way_to_a_later_count_and_a_tick_to_another_tree(lab):
    lab.open("/hierarchical?data=gauss20&cut=height&height=3.3&step=99")
    assert lab.go_to("Playground").slider("n_clusters").input_value() == "4"
    lab.set("n_clusters", 2).go_to("Hierarchical")
    assert lab.slider("n_clusters").input_value() == "2"

    lab.part("merge-table").locator("canvas").first.click(position={"x": 15, "y": 52}, force=True)
    selected = lab.page.get_by_text("2 points selected")
    expect(selected).to_be_visible()
    lab.part("data-bar").scroll_into_view_if_needed()
    lab.settle().choose("linkage", "Single linkage")
    expect(selected).to_have_count(0)


def test_a_link_for_a_file_shows_no_result_until_the_file_is_there(lab):
    lab.open("/choose-k?data=upload&k_max=4&prompt=How+many%3F")
    assert "Upload it again" in lab.alerts()[0]
    assert lab.page.locator(".lab-plot").count() == 0
    lab.upload("groups.csv", TABLE.to_csv(index=False).encode())
    assert (lab.alerts(), lab.slider("k_max").input_value()) == ([], "4")


def test_back_finds_the_player_where_it_was_and_quick_presses_keep_forward(lab):
    lab.open("/kmeans").set("step", 3).go_to("Playground").set("k", 5).set("k", 6)
    last, length = lab.page.url, lab.page.evaluate("history.length")
    for direction in (-1, -1, -1, 1, -1, 1, 1, -1, -1):
        lab.page.evaluate(PRESS, direction)
        time.sleep(0.04)
    expect(lab.slider("step")).to_have_value("3")
    assert lab.settle().query["step"] == "3"
    lab.page.evaluate("history.go(3)")
    expect(lab.slider("k")).to_have_value("6")
    assert (lab.settle().page.url, lab.page.evaluate("history.length")) == (last, length)


def test_back_is_not_overwritten_by_the_answer_to_the_move_before_it(lab):
    lab.open("/").set("k", 5).set("k", 6).slider("k").evaluate(
        """slider => {
            for (slider.value of [7, 8]) slider.dispatchEvent(new Event("input"));
            history.back();
        }"""
    )
    lab.settle()
    expect(lab.slider("k")).to_have_value("5")
    assert lab.settle().query["k"] == "5"
    lab.page.go_forward()
    expect(lab.slider("k")).to_have_value("6")


def test_refused_cells_stay_in_their_box(lab):
    lab.open("/data").page.get_by_role("button", name="Paste cells").click()
    box, cells = lab.page.get_by_label("Cells copied"), "a;b\n1.234;5\n2.345;6\n3.456;8"
    box.fill(cells)
    assert "could not be used" in lab.press("Use these cells").alerts()[0]
    lab.page.get_by_role("button", name="Paste cells").click()
    expect(box).to_have_value(cells)


def test_a_drawing_and_its_undo_outlast_a_change_of_page_and_a_second_reading(lab):
    def follow(name):
        lab.page.get_by_role("link", name=name, exact=True).click()
        way_back = "Lesson" if name == "Try it" else "Try it"
        lab.page.get_by_role("link", name=way_back, exact=True).wait_for()
        lab.settle()

    lab.open("/lessons?lesson=challenges&task=beat-dbscan")
    follow("Try it")
    status = lab.part("board").get_by_role("status")
    expect(status).to_have_text("160 points")
    lab.press("Point").part("board").locator("canvas").click()
    lab.settle()
    follow("Lesson")
    follow("Try it")
    expect(status).to_have_text("161 points")
    lab.press("Undo")
    expect(status).to_have_text("160 points")
