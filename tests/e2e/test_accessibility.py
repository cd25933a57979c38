import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
# On a phone Streamlit builds its own menu of pages, with a <div> between the <ul> and each <li>.
STREAMLITS_OWN = [['[data-testid="stSidebarNavItems"]']]


def violations(lab):
    found = Axe().run(lab.page, context={"exclude": STREAMLITS_OWN}).response["violations"]
    return [
        (rule["id"], node["html"][:200], node["failureSummary"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


def test_a_page_passes_axe_on_a_light_laptop_and_a_dark_phone(new_lab, each_page):
    lab = new_lab(reduced_motion="reduce").open(f"/{each_page}")
    assert violations(lab) == []
    for figure in lab.page.locator(".lab-plot[data-state=drawn]").all():
        words = figure.locator(".caption").inner_text() or lab.page.inner_text(".sentence")
        assert words in figure.locator(".picture").get_attribute("aria-label")

    lab.page.set_viewport_size(PHONE)
    lab.page.emulate_media(color_scheme="dark")
    expect(lab.page.locator(".stApp")).to_have_css("color-scheme", "dark")
    assert violations(lab.settle()) == []
    main = lab.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth") <= PHONE["width"]


def test_a_lesson_and_its_task_pass_axe(new_lab):
    lab = new_lab(reduced_motion="reduce").open("/lessons?lesson=lab1&task=objective")
    assert violations(lab) == []

    lab.open("/kmeans?lesson=lab1&task=objective").press("Hint")
    experiments = lab.part("control-kmeans_view").get_by_role("radiogroup")
    assert len({each.bounding_box()["y"] for each in experiments.get_by_role("radio").all()}) == 1
    assert experiments.evaluate("row => row.scrollWidth - row.clientWidth") <= 1
    for answer, feedback in (("300", "Not 300"), ("212", "Right")):
        lab.part("task").get_by_role("textbox").fill(answer)
        expect(lab.press("Check").part("feedback")).to_contain_text(feedback)
        assert violations(lab) == []

    lab.page.emulate_media(color_scheme="dark")
    expect(lab.page.locator(".stApp")).to_have_css("color-scheme", "dark")
    assert violations(lab.settle()) == []

    phone = new_lab(size=(PHONE["width"], PHONE["height"]), reduced_motion="reduce")
    bar = phone.open("/kmeans?lesson=lab1&task=objective").page.locator(".lab-task")
    expect(bar).to_be_visible()
    assert violations(phone) == []
    bar.get_by_role("button").click()
    expect(phone.part("task")).to_be_in_viewport()
    assert violations(phone.settle()) == []


def test_axe_sees_a_fault_in_what_we_render(lab):
    lab.open("/digits").page.locator(".transport select").evaluate(
        "speed => ['title', 'aria-label'].forEach(name => speed.removeAttribute(name))"
    )
    assert [rule for rule, *_ in violations(lab)] == ["select-name"]


def test_steps_centres_zoom_and_sharing_by_keyboard(lab):
    page = lab.open("/kmeans").page
    page.get_by_role("button", name="Centre 1").press("ArrowRight")
    assert lab.settle().query["init"] == "hand"

    page.get_by_role("button", name="Next step").press("Enter")
    spoken = lab.part("player").locator("[aria-live=polite]")
    expect(spoken).to_contain_text("Step 1 of")
    expect(spoken).to_contain_text("nearest centre")

    def after(key):
        lab.part("player").locator(".picture").first.press(key)
        return lab.settle().layout("player")["yaxis"]["range"]

    low, high = after("0")
    near_low, near_high = after("+")
    assert near_high - near_low == pytest.approx(0.7 * (high - low), rel=0.02)
    assert after("Shift+ArrowUp")[0] > near_low
    assert after("0") == pytest.approx([low, high])

    lab.part("share").get_by_role("button").press("Enter")
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    assert violations(lab.settle()) == []


def test_drawing_by_keyboard_on_a_phone(new_lab):
    lab = new_lab(size=(PHONE["width"], PHONE["height"])).open("/?data=drawing")
    lab.part("draw").get_by_role("button").press("Enter")
    canvas = lab.settle().part("board").locator("canvas")
    expect(canvas).to_be_in_viewport(ratio=1)
    for key in ("Space", *["ArrowRight"] * 8, "Space"):
        canvas.press(key)
    assert len(set().union(*lab.settle().clusters("kmeans-scatter").values())) == 8
    assert violations(lab) == []
