import numpy as np
import pandas as pd


def sizes(lab, key):
    return sorted(map(len, lab.clusters(key).values()))


def test_the_answer_leads_k_can_be_fixed_and_profiles_shows_the_same_clusters(lab):
    lab.open("/find?data=moons")
    assert "2 distinct clusters" in lab.part("finding").inner_text()
    assert "A real gap" in lab.caption("valley")
    picture = lab.part("found").bounding_box()
    assert picture["y"] + picture["height"] < 768
    assert "n_groups" not in lab.query

    lab.press("Show 3")
    assert "3 clusters, as you asked" in lab.settle().part("finding").inner_text()
    assert (len(sizes(lab, "found")), lab.query["n_groups"]) == (3, "3")
    lab.press("Let the data decide")
    found = lab.settle().clusters("found")
    assert sizes(lab, "found") == [250, 250]

    lab.part("find-onward").get_by_role("link", name="Profiles").click()
    lab.page.wait_for_url("**/results?*method=auto*")
    assert lab.settle().clusters("scatter") == found
    assert lab.alerts() == []


def test_an_upload_leads_here_and_its_answer_goes_on_to_compare(lab):
    points = np.random.default_rng(0).normal(size=(120, 4)) + 9 * np.eye(4)[np.arange(120) % 3]
    lab.open("/data")
    lab.upload("shops.csv", pd.DataFrame(points, columns=list("abcd")).to_csv(index=False).encode())
    lab.settle().page.get_by_role("link", name="Next: find the clusters").click()
    lab.page.wait_for_url("**/find*")
    assert sizes(lab.settle(), "found") == [40, 40, 40]
    assert "k-means with k = 3 gives the same" in lab.part("find-side").inner_text()

    lab.part("find-onward").get_by_role("link", name="Compare").click()
    lab.page.wait_for_url("**/compare?*a_method=auto*")
    assert sizes(lab.settle(), "run-a") == sizes(lab, "run-b") == [40, 40, 40]
