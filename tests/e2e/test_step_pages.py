import numpy as np
import pytest

import clustering
from tests.browser import free_port, serve
from tests.known import ANSWERS, built_in


def sentence(lab):
    return lab.part("player").locator(".sentence").inner_text()


def to_end(lab):
    return lab.set("step", lab.slider("step").get_attribute("max"))


def centers(lab):
    trace = next(t for t in lab.traces("player") if t["name"] == "Centre")
    return np.column_stack([trace["x"], trace["y"]])


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/kmeans?step=2", "Each centre moved"),
        ("/dbscan?step=2", "within eps"),
        ("/hierarchical?data=gauss20&step=2", "Merge 2 joins point 7 and point 18"),
        ("/mixture?step=2", "M step"),
    ],
)
def test_a_deep_link_opens_on_a_cold_server(new_lab, path, words):
    with serve() as cold:
        lab = new_lab(url=cold.url).open(path)
        assert words in sentence(lab)
        assert lab.alerts() == []


def test_a_page_works_again_after_the_server_restarts(new_lab):
    port = free_port()
    with serve(port=port) as first:
        lab = new_lab(url=first.url).open("/kmeans?data=gauss20&step=99").set("k", 3)
    lab.page.locator(".stApp:not([data-test-connection-state=CONNECTED])").wait_for()
    with serve(port=port):
        lab.page.locator(".stApp[data-test-connection-state=CONNECTED]").wait_for()
        assert len(centers(lab.settle().set("k", 5))) == 5


def test_play_rewind_and_step_without_the_server(lab):
    sent = []
    lab.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
    )
    lab.open("/kmeans")
    start = centers(lab)
    assert sentence(lab.press("Next step")).startswith("Every point joins")
    assert lab.query["step"] == "1"
    lab.page.keyboard.press("ArrowRight")
    assert not np.allclose(centers(lab.settle()), start)
    assert "Move each centre" in lab.part("player").locator("[aria-current]").inner_text()
    np.testing.assert_array_equal(centers(lab.press("Previous step")), start)

    lab.page.get_by_label("Speed").select_option("4×")
    sent.clear()
    lab.page.get_by_role("button", name="Play").click()
    lab.page.get_by_text("k-means stops").wait_for()
    assert len(sent) <= 1
    fit = clustering.kmeans(built_in("blobs"), 4, init="random", n_init=1, refine=False)
    np.testing.assert_allclose(centers(lab.settle()), fit.centers, atol=1e-5)
    assert "stuck" in sentence(lab.set("fit_seed", 4))
    lab.page.reload()
    assert "stuck" in sentence(lab.settle())


def test_drag_and_place_centres_then_ask_why(lab):
    lab.open("/kmeans")
    start = centers(lab)
    lab.drag(lab.pixel("player", *start[3]), lab.pixel("player", -4, 8))
    assert lab.query["init"] == "hand"
    np.testing.assert_allclose(centers(lab), [*start[:3], [-4, 8]], atol=0.05)
    lab.click_at("player", 4, 2)
    np.testing.assert_allclose(centers(lab)[4], [4, 2], atol=0.05)
    lab.part("player").locator(".handle").last.press("ArrowUp")
    assert centers(lab.settle())[4, 1] > 2.1

    X = built_in("blobs")
    row = int(X[:, 1].argmax())
    to_end(lab).click_at("player", *X[row])
    assert f"Point {row + 1} ends in cluster" in lab.part("why").inner_text()
    assert "b = " in lab.part("why").inner_text()

    lab.part("restarts").scroll_into_view_if_needed()
    lab.part("restarts").locator('.nsewdrag[data-subplot="x5y5"]').click(force=True)
    assert lab.settle().query["fit_seed"] == "4"
    lab.part("control-kmeans_view").get_by_text("Fit and predict").click()
    assert lab.settle().set("k", 4).caption("fitted-on-some").startswith("100.0% of rows agree")


def test_dbscan_explains_a_point_and_takes_eps_from_its_curves(lab):
    X = built_in("blobs")
    noise = np.flatnonzero(clustering.dbscan(X, 0.7, 10).labels == -1)
    to_end(lab.open("/dbscan"))
    assert lab.clusters("player")["Noise"] == set(noise)
    assert "so it is noise" in lab.click_at("player", *X[noise[0]]).part("why").inner_text()
    assert float(lab.click_at("every-eps", 0.5, 2).query["eps"]) == pytest.approx(0.5, rel=0.02)
    assert "Every point has been seen" in sentence(lab)
    lab.part("use-suggested").get_by_role("button").click()
    assert f"eps = {lab.settle().query['eps']} gives 4 clusters" in lab.caption("every-eps")
    assert lab.set("min_cluster_size", 100).caption("hdbscan-result").startswith("0 clusters")


def test_the_tree_is_cut_by_dragging_and_selections_show_on_both(lab):
    to_end(lab.open("/hierarchical?data=gauss20"))
    heights = ANSWERS["gauss20"]["complete_linkage_heights"]
    level = (heights[-1] + heights[-2]) / 2
    lab.drag(lab.pixel("player", 3, level, 1), lab.pixel("player", 3, 3.3, 1))
    assert (lab.query["cut"], len(lab.clusters("player"))) == ("height", 4)
    assert sum(shape["type"] == "rect" for shape in lab.layout("player", 1)["shapes"]) == 4

    def selected():
        return [
            len(next(t for t in lab.traces("player", i) if t.get("name") == "Selected")["x"])
            for i in (0, 1)
        ]

    nodes = next(t for t in lab.traces("player", 1) if t.get("name") == "Nodes")
    link = nodes["customdata"].index(20 + 13)
    lab.click_at("player", nodes["x"][link], nodes["y"][link], 1)
    assert selected() == [6, 6]
    corners = [(-3.9, 0.5), (-1.9, 0.5), (-1.9, -1), (-3.9, -1), (-3.9, 0.4)]
    lab.drag(*(lab.pixel("player", *corner) for corner in corners))
    assert selected() == [3, 3]


def test_the_mixture_gives_probabilities_and_its_bic_curves_choose_a_model(lab):
    to_end(lab.open("/mixture?data=faithful&point=1"))
    assert "stopped rising" in sentence(lab)
    assert "100.0% from component" in lab.part("why").inner_text()
    tied = next(t for t in lab.traces("bic") if t["name"] == "tied")
    lab.click_at("bic", 9, tied["y"][8])
    assert (lab.query["n_components"], lab.query["covariance"]) == ("9", "tied")
    assert sum(len(t["x"]) for t in lab.set("new_points", 120).traces("new-points")) == 120


def test_a_drawing_becomes_the_data_on_every_page(new_lab):
    lab = new_lab(has_touch=True).open("/kmeans?data=gauss20")
    lab.part("draw").get_by_role("button").click()
    board = lab.settle().part("board")

    def at(x, y):
        box = board.locator("canvas").bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def n_drawn():
        return sum(map(len, lab.clusters("player").values()))

    assert n_drawn() == 20
    assert "is empty" in lab.press("Clear").alerts()[0]
    lab.press("Point").page.touchscreen.tap(*at(0.5, 0.5))
    assert "only one point" in lab.settle().alerts()[0]
    lab.page.mouse.click(*at(0.5, 0.5))
    assert "in one place" in lab.settle().alerts()[0]

    lab.press("Brush").drag(at(0.1, 0.2), at(0.3, 0.2)).drag(at(0.7, 0.8), at(0.9, 0.8))
    brushed = n_drawn()
    assert brushed > 20
    lab.press("Eraser").drag(at(0.5, 0.5))
    assert n_drawn() == brushed - 2
    lab.press("Undo")
    assert n_drawn() == brushed
    lab.press("Point")
    board.locator("canvas").press("ArrowUp")
    board.locator("canvas").press("Space")
    lab.settle()
    assert n_drawn() == brushed + 1

    lab.open("/?" + lab.page.url.partition("?")[2])
    assert sum(map(len, lab.clusters("dbscan-scatter").values())) == brushed + 1
