import numpy as np
import pytest

import clustering
from tests.known import built_in

METHODS = ("kmeans", "dbscan", "hierarchical", "mixture")


def draws(lab):
    return {
        m: lab.part(f"{m}-scatter").locator("figure").get_attribute("data-draws") for m in METHODS
    }


def partition(rows_by_name):
    return {frozenset(rows) for rows in rows_by_name.values()}


def expected(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


def test_the_first_screen_holds_everything_and_colours_agree(lab):
    lab.open("/")
    for name in ("k", "eps", "min_samples", "n_clusters", "n_components"):
        assert lab.slider(name).bounding_box()["y"] < 768
    for method in METHODS:
        box = lab.part(f"{method}-scatter").bounding_box()
        assert box["y"] + box["height"] < 768
        assert lab.traces(f"{method}-detail")
    assert lab.caption("dbscan-scatter").startswith("4 clusters, 8 noise points · silhouette 0.69")
    assert lab.caption("kmeans-scatter").endswith("ARI 1.00")
    assert lab.clusters("kmeans-scatter") == lab.clusters("hierarchical-scatter")
    assert lab.clusters("kmeans-scatter") == lab.clusters("mixture-scatter")

    lab.part("control-classes").get_by_text("True classes").click()
    assert partition(lab.settle().clusters("truth-scatter")) == partition(
        lab.clusters("kmeans-scatter")
    )


@pytest.mark.parametrize("webgl", [True, False])
def test_each_column_follows_its_slider_during_the_drag(new_lab, request, webgl):
    browser = request.getfixturevalue("browser" if webgl else "browser_without_webgl")
    lab, X = new_lab(browser).open("/?data=four-blobs"), built_in("four-blobs")
    assert lab.traces("kmeans-scatter")[0]["type"] == ("scattergl" if webgl else "scatter")
    fits = {
        "k": ("kmeans", lambda k: clustering.kmeans(X, int(k)).labels),
        "eps": ("dbscan", lambda eps: clustering.dbscan(X, eps, 15).labels),
        "min_samples": (
            "dbscan",
            lambda m: clustering.dbscan(X, float(lab.query["eps"]), int(m)).labels,
        ),
        "n_clusters": ("hierarchical", lambda k: clustering.hierarchy(X).cut(int(k))),
        "n_components": ("mixture", lambda k: clustering.gaussian_mixture(X, int(k)).labels),
    }
    for name, (method, fit) in fits.items():
        before, box = draws(lab), lab.slider(name).bounding_box()
        y = box["y"] + box["height"] / 2
        lab.drag(
            (box["x"] + 0.3 * box["width"], y), (box["x"] + 0.6 * box["width"], y), release=False
        )
        value = float(lab.slider(name).input_value())
        assert partition(lab.clusters(f"{method}-scatter")) == expected(fit(value))
        assert [m for m in METHODS if draws(lab)[m] != before[m]] == [method]
        assert name not in lab.query
        lab.page.mouse.up()
        assert float(lab.settle().query[name]) == value


def test_zoom_survives_and_the_url_restores_the_picture(lab):
    lab.open("/?data=anisotropic")
    lab.drag(lab.pixel("kmeans-scatter", -4, 4), lab.pixel("kmeans-scatter", 0, 0))
    zoomed = lab.layout("kmeans-scatter")["yaxis"]["range"]
    assert zoomed[1] - zoomed[0] < 6
    five = lab.set("k", 5).clusters("kmeans-scatter")
    assert lab.layout("kmeans-scatter")["yaxis"]["range"] == pytest.approx(zoomed)

    lab.set("k", 2).choose("linkage", "Single linkage")
    assert lab.query == {"data": "anisotropic", "k": "2", "linkage": "single", "v": "1"}
    lab.page.go_back()
    lab.settle().page.go_back()
    assert lab.settle().clusters("kmeans-scatter") == five
    assert lab.slider("k").input_value() == "5"
    assert lab.part("control-linkage").get_by_role("combobox").input_value() == "Ward linkage"
    lab.page.reload()
    assert lab.settle().clusters("kmeans-scatter") == five

    lab.page.get_by_role("button", name="Step by step").click()
    lab.page.get_by_role("menuitem", name="k-means").click()
    lab.page.get_by_role("button", name="Play").wait_for()
    assert lab.settle().query["k"] == "5"
    lab.page.go_back()
    lab.part("kmeans-scatter").wait_for()
    assert lab.settle().clusters("kmeans-scatter") == five


def test_a_slow_network_leaves_no_figure_blank(lab):
    held = []
    lab.page.route("**/chart.js", lambda route: held.append(route))
    lab.page.goto(lab.url + "/?data=moons&n=20000&seed=77")
    lab.part("status-page").locator(".lab-status").wait_for(state="attached")
    lab.page.wait_for_function("!document.querySelector('[data-waiting=true]')", timeout=120_000)
    held[0].continue_()
    assert all(lab.settle().traces(f"{method}-detail") for method in METHODS)


def test_bad_values_are_explained_and_the_page_stays_usable(lab):
    lab.open("/?data=gauss20&eps=-1&k=50&linkage=<b>x</b>")
    text = " ".join(lab.alerts())
    assert "eps is “-1”" in text
    assert "linkage is “<b>x</b>”" in text
    assert "only 20 rows" in text
    assert lab.caption("hierarchical-scatter").startswith("2 clusters")
    assert lab.set("k", 3).caption("kmeans-scatter").startswith("3 clusters")

    lab.choose("data", "Moons")
    assert lab.alerts() == []
    assert lab.caption("dbscan-scatter").endswith("ARI 1.00")
    lab.upload("mine.csv", b"a,b\n0,0\n0,1\n1,0\n9,9\n9,8\n8,9\n")
    assert partition(lab.set("k", 2).clusters("kmeans-scatter")) == expected(np.arange(6) // 3)


def test_large_data_are_thinned_and_slow_extras_hold_up_no_slider(lab):
    lab.page.goto(lab.url + "/?n=100000&covariance=tied")
    lab.part("kmeans-scatter").get_by_text("4 clusters").wait_for(timeout=120_000)
    lab.slider("k").fill("2")
    lab.part("kmeans-scatter").get_by_text("2 clusters").wait_for()
    lab.settle()
    assert "of 100,000 points are drawn" in lab.part("kmeans-scatter").inner_text()
    assert "sample of 20,000 rows" in lab.part("hierarchical-scatter").inner_text()
    assert lab.caption("mixture-detail").startswith("BIC is lowest at 4")


def test_one_distance_holds_on_every_page(lab):
    lab.open("/?data=places")
    assert lab.chosen("space") == "Kilometres on the globe"
    assert "eps, 1,400 km" in lab.part("dbscan-scatter").inner_text()
    assert "k-means cannot use kilometres" in lab.part("kmeans-scatter").inner_text()

    lab.choose("space", "Manhattan distance")
    assert "cannot use" not in lab.part("kmeans-scatter").inner_text()
    assert lab.chosen("linkage") == "Complete linkage"
    lab.go_to("Heatmap")
    assert lab.chosen("space") == "Manhattan distance"
    lab.choose("space", "Kilometres on the globe")
    assert "joined by kilometres" in lab.part("heatmap").inner_text()
    assert lab.alerts() == []
