"""A student's way through a step and a challenge, a reload, and the hand-in."""

import html
import re
from urllib.parse import urlencode

import pytest

from clustering_ui.lessons.catalogue import STEPS


@pytest.fixture
def lab(new_lab, browser_without_webgl):
    """These journeys read no plot, and software WebGL is slow."""
    return new_lab(browser_without_webgl)


def opening(step):
    return f"/{step.page}?{urlencode(step.query)}"


def follow(lab, name):
    before = lab.page.url
    lab.page.get_by_role("link", name=name, exact=True).click()
    lab.page.wait_for_url(lambda url: url != before)
    lab.page.wait_for_selector(".st-key-task" if "/lessons" in before else ".st-key-lesson")
    return lab.settle()


def answer(lab, text):
    lab.part("task").get_by_role("textbox").fill(text)
    return check(lab)


def check(lab):
    return lab.press("Check").part("feedback").inner_text()


def test_a_step_is_predicted_tried_checked_kept_and_handed_in(lab, tmp_path):
    lab.open("/lessons").press("Start Lab 1")
    lab.page.get_by_text("It may rise on either move").click()
    follow(lab.settle(), "Try it")
    assert "/kmeans?" in lab.page.url
    assert "Type one number" in answer(lab, "lots")
    assert "Not 300" in answer(lab, "300")
    lab.set("fit_seed", 2)
    feedback = answer(lab, "212,0")
    assert "Right" in feedback
    assert "You predicted: It may rise on either move" in feedback
    assert "after 9 updates" in feedback

    lab.page.reload()
    assert "Right" in lab.settle().part("feedback").inner_text()
    follow(lab, "Next task")
    assert lab.query["task"] == "core-border-noise"
    lab.page.go_back()
    lab.page.wait_for_selector(".st-key-task")
    assert (lab.settle().query["task"], lab.query["fit_seed"]) == ("objective", "2")

    assert "1 of 12 done" in lab.open("/lessons").part("cards").inner_text()
    lab.page.get_by_label("Your name, for the hand-in").fill("<b>Zoë</b>")
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download hand-in").click()
    download.value.save_as(tmp_path / "hand-in.html")
    text = (tmp_path / "hand-in.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Zoë" in text
    assert "212,0" in text
    assert "2 checks" in text

    lab.page.get_by_role("button", name="Start again").click()
    assert "0 of 12 done" in lab.press("Erase Lab 1").part("cards").inner_text()
    assert "progress" not in lab.page.evaluate("Object.keys(localStorage).join()")

    (link,) = re.findall(r'href="([^"]+)"', text)
    lab.open(html.unescape(link).removeprefix(lab.url))
    assert lab.slider("fit_seed").input_value() == "2"
    assert lab.alerts() == []


def test_a_challenge_reads_the_sliders_and_a_second_tab_hears_of_it(lab):
    other = lab.page.context.new_page()
    other.goto(f"{lab.url}/lessons")
    other.get_by_role("button", name="Start Challenges").wait_for()
    lab.page.bring_to_front()

    follow(lab.open("/lessons?lesson=challenges&task=rings"), "Try it")
    assert lab.slider("seed").count() == 0
    assert "Not yet. You have 1 cluster" in check(lab)
    assert "reaches across" in lab.press("Hint").part("task").inner_text()
    lab.set("eps", 0.2)
    assert "Solved. You have 2 clusters" in check(lab)
    other.get_by_text("1 of 9 done").wait_for()
    other.close()

    assert lab.press("Reset the page").slider("eps").input_value() == "0.45"
    lab.press("Leave")
    assert lab.part("task").count() == 0
    assert lab.slider("seed").count() == 1


def test_the_drawing_challenge_is_won_with_the_brush(lab):
    # The brush sprays at random, so give it a sequence that is the same in every run.
    lab.page.add_init_script(
        "let s = 1; Math.random = () => (s = (s * 16807) % 2147483647) / 2147483647"
    )
    follow(lab.open("/lessons?lesson=challenges&task=beat-dbscan"), "Try it")
    assert "ARI of 1.00" in check(lab)
    box = lab.page.locator(".lab-board canvas").bounding_box()
    lab.page.get_by_role("slider", name="Size").fill("3")
    middle = box["y"] + box["height"] / 2
    lab.drag(*[(box["x"] + share * box["width"], middle) for share in (0.3, 0.4, 0.5, 0.6, 0.7)])
    assert "Solved" in check(lab)
    feedback = lab.part("right").bounding_box()
    assert feedback["y"] + feedback["height"] < 768


def test_on_a_phone_the_task_stays_in_view_and_damaged_progress_is_ignored(
    new_lab, browser_without_webgl
):
    lab, step = new_lab(browser_without_webgl, size=(390, 844)), STEPS["lab1/queue"]
    lab.page.add_init_script(
        f"localStorage.setItem('clustering-lab/progress/{step.key}', '{{\"status\": 7}}')"
    )
    lab.open(opening(step))
    assert step.do in lab.page.get_by_role("region", name="Your task").inner_text()
    lab.press("Open the task").part("task").get_by_text("A border point").click()
    assert lab.part("task").get_attribute("aria-live") == "polite"
    assert "Right" in check(lab)
    follow(lab, "Next task").page.get_by_test_id("stExpandSidebarButton").wait_for()


def test_a_step_about_a_lower_part_of_its_page_scrolls_there(lab):
    step = STEPS["lab2/merge-table"]
    lab.open(opening(step))
    assert 0 < lab.part(step.scroll_to).bounding_box()["y"] < 450
    assert lab.part("task").bounding_box()["y"] > 0
