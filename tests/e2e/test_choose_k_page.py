import numpy as np
import pytest

from tests.known import ANSWERS


def named(lab, key):
    return {trace["name"]: trace for trace in lab.traces(key)}


def test_the_verdict_leads_and_a_click_on_a_curve_shows_that_k(lab):
    lab.open("/choose-k?data=four-blobs")
    assert "4 clusters, clearly; 2 is also defensible" in lab.part("verdict").inner_text()
    keys = ("silhouette", "calinski_harabasz", "davies_bouldin", "gap", "stability", "bic")
    assert [named(lab, f"curve-{key}")["Pick"]["x"][0] for key in keys] == [2, 4, 2, 4, 4, 4]
    last = lab.part("curve-aic").bounding_box()
    assert last["y"] + last["height"] < 768
    assert len(lab.clusters("k-scatter")) == 4
    assert "k" not in lab.query
    assert [len(lab.traces(f"bands-{place}")) for place in range(5)] == [2, 3, 4, 5, 6]

    lab.click_at("curve-silhouette", 2.2, 0.5)
    assert sorted(map(len, lab.clusters("k-scatter").values())) == [125, 375]
    assert lab.query["k"] == "2"
    lab.set("k_from", 6)
    assert len(lab.clusters("points-4")) == 10

    lab.set("k", 7)
    lab.part("control-k_detail").get_by_text("Stability by cluster").click()
    assert len(named(lab.settle(), "stability")["Mean"]["y"]) == 7
    lab.set("k_max", 5)
    assert named(lab, "curve-inertia")["Inertia"]["x"] == [1, 2, 3, 4, 5]
    assert len(lab.clusters("k-scatter")) == 5

    lab.part("control-k_detail").get_by_text("Costs and caveats").click()
    costs = lab.settle().part("detail-costs").inner_text()
    assert "Not defined at k = 1: it needs at least two clusters" in costs


def test_the_gap_is_explained_for_each_method_and_reference(lab):
    lab.open("/choose-k?data=gauss90&k_detail=gap")
    gap = named(lab, "gap-errors")
    assert gap["Gap"]["y"] == pytest.approx(ANSWERS["gauss90"]["gap_B1000"]["gap"], abs=0.06)
    assert (gap["Maximum"]["x"], gap["Tibshirani"]["x"]) == ([3], [1])
    in_box = lab.traces("gap-reference")[0]["x"]
    lab.part("control-gap_reference").get_by_text("PCA-aligned box").click()
    assert not np.allclose(lab.settle().traces("gap-reference")[0]["x"], in_box)

    for method in ("Hierarchical", "Gaussian mixture"):
        lab.part("control-sweep").get_by_text(method).click()
        assert method in lab.settle().part("verdict").inner_text()
        assert sum(map(len, lab.clusters("k-scatter").values())) == 90
    assert lab.alerts() == []


def test_noise_has_no_clusters_and_moons_lead_to_dbscan(lab):
    lab.open("/choose-k?data=uniform")
    assert "No evidence of clusters" in lab.part("verdict").inner_text()
    assert list(lab.clusters("k-scatter")) == ["Cluster 1"]
    lab.choose("data", "Moons")
    assert "not round" in lab.part("verdict").inner_text()
    lab.page.get_by_role("link", name="Compare with DBSCAN").click()
    lab.page.wait_for_url("**/compare?*data=moons*")
    sizes = {name: len(rows) for name, rows in lab.settle().clusters("run-b").items()}
    assert [sizes["Cluster 1"], sizes["Cluster 2"]] == pytest.approx([250, 250], abs=2)
