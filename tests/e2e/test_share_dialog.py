import base64
import io
import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from clustering_ui.settings.shared import LONGEST_PROMPT
from clustering_ui.sources.drawing import GRID, MOST_POINTS, Drawing

# What each figure plots and says, and where each slider stands. Timings differ from run to run.
SHOWN = """() => JSON.stringify({
    figures: [...document.querySelectorAll('.lab-plot')].map(figure => [
        figure.querySelector('figcaption').innerText.replace(/\\([^)]*s\\)/g, ''),
        figure.querySelector('.graph').data?.map(t => [t.name, t.x, t.y, t.z, t.text, t.source]),
    ]),
    sliders: [...document.querySelectorAll('[role=slider]')].map(s => [s.ariaLabel, s.value]),
})"""
TRUTH = re.compile(r"setosa|versicolor|virginica|species|\bARI \d|Purity|known class|against the t")


def share(lab):
    lab.part("share").get_by_role("button").click()
    return link_box(lab).input_value()


def link_box(lab):
    box = lab.page.get_by_role("textbox", name="Link", exact=True)
    expect(box).to_have_value(re.compile("v=1"), timeout=30_000)
    return box


def query_of(link):
    return dict(parse_qsl(urlsplit(link).query))


def follow(lab, link):
    assert link.startswith(lab.url)
    return lab.open(link.removeprefix(lab.url))


def test_every_page_comes_back_from_its_link_and_keeps_the_classes_secret(lab, each_page):
    lab.open(f"/{each_page}?data=iris&hide=classes&step=2")
    shown = lab.page.evaluate(SHOWN)
    everything = lab.page.get_by_test_id("stMain").text_content() + shown
    assert each_page == "lessons" or not TRUTH.findall(everything)
    assert json.loads(follow(lab, share(lab)).page.evaluate(SHOWN)) == json.loads(shown)
    assert lab.alerts() == []


def test_a_teacher_shares_a_task(lab):
    lab.open("/").set("k", 6)
    assert "ARI" in lab.caption("kmeans-scatter")
    query = query_of(share(lab))
    assert [query[slug] for slug in ("data", "n", "k", "eps")] == ["blobs", "300", "6", "0.7"]
    assert "n_colors" not in query

    prompt, dialog = "<b>Why</b> **six**? ![a](/a.png) $x$ :smile:", lab.page.get_by_role("dialog")
    dialog.get_by_label("Task for the class").fill(prompt)
    dialog.get_by_text("Hide the true classes").click()
    expect(link_box(lab)).to_have_value(re.compile("hide=classes&.*prompt="))
    lab.part("share-hide").get_by_text("k", exact=True).click()
    expect(link_box(lab)).to_have_value(re.compile(r"hide=classes\.k&"))
    link = link_box(lab.settle()).input_value()
    png = base64.b64decode(dialog.locator(".qr-code").get_attribute("src").partition(",")[2])
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(png)).convert("L")).text == link
    lab.page.context.grant_permissions(["clipboard-read"])
    assert lab.press("Copy link").page.evaluate("navigator.clipboard.readText()") == link
    lab.page.keyboard.press("Escape")
    expect(lab.settle().slider("k")).to_be_visible()

    follow(lab, link)
    assert lab.page.locator(".link-prompt").inner_text() == f"Task from this link: {prompt}"
    assert lab.slider("k").count() == 0
    assert len(lab.clusters("kmeans-scatter")) == 6
    assert "ARI" not in lab.caption("kmeans-scatter")


def test_a_link_names_the_pages_own_data_and_says_that_a_file_is_left_out(lab):
    query = query_of(share(lab.open("/density")))
    assert (query["data"], query["bins"]) == ("mixture-1d", "80")
    lab.page.keyboard.press("Escape")
    table = b"secret_width,b\n" + b"".join(b"%d,%d\n" % (i * i % 17, i % 5) for i in range(40))
    link = share(lab.settle().upload("private.csv", table).set("n_components", 2))
    expect(lab.page.get_by_role("dialog")).to_contain_text("Your file is not included")
    assert not re.search("secret|private", link)
    assert "Upload it again" in follow(lab, link).alerts()[0]
    assert lab.upload("private.csv", table).slider("n_components").input_value() == "2"


def test_the_longest_link_opens_but_has_no_qr_code(lab):
    cells = np.random.default_rng(0).integers(GRID, size=(MOST_POINTS, 2))
    points, prompt = Drawing().with_cells(cells).write(), "群" * LONGEST_PROMPT
    link = share(
        lab.open("/?" + urlencode({"data": "drawing", "points": points, "prompt": prompt}))
    )
    expect(lab.page.get_by_role("dialog")).to_contain_text("too many for a QR code")
    assert len(set().union(*follow(lab, link).clusters("kmeans-scatter").values())) == MOST_POINTS


def test_clicks_and_drags_leave_hidden_controls_alone(lab):
    lab.open("/dbscan?eps=0.5&hide=eps")
    lab.graph("every-eps").locator(".nsewdrag").first.click(force=True)
    assert lab.settle().query["eps"] == "0.5"
    assert lab.part("use-suggested").count() == 0
    for path in ("/kmeans?hide=init", "/hierarchical?hide=n_clusters", "/heatmap?hide=n_clusters"):
        assert lab.open(path).page.locator(".handle").count() == 0
