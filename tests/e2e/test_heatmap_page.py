from tests.known import ANSWERS

KNOWN = ANSWERS["votes"]


def names(lab, axis):
    return lab.layout("heatmap")[axis]["ticktext"]


def toggle(lab, slug):
    lab.part(f"control-{slug}").locator("label").first.click(position={"x": 10, "y": 10})
    lab.settle()


def parts(lab):
    return {trace.get("name") for trace in lab.traces("heatmap")}


def test_votes(lab):
    lab.open("/heatmap")
    south, years = KNOWN["complete_k2_small_cluster"], [str(y) for y in range(1856, 1977, 4)]
    assert ", ".join(south) in lab.caption("heatmap")
    assert names(lab, "xaxis2") == years
    cells = lab.traces("heatmap")[0]["z"]
    assert sum(cell is None for row in cells for cell in row) == KNOWN["n_missing"]

    x, y = lab.pixel("heatmap", 0, names(lab, "yaxis").index("Alaska"))
    lab.page.mouse.move(x + 200, y)
    hover = lab.part("heatmap").locator(".hovertext").text_content()
    assert hover.startswith("Alaska18")
    assert hover.endswith("missing")

    assert sorted(names(lab.choose("heat_cluster", "Cluster 2"), "yaxis")) == south
    lab.choose("heat_cluster", "All clusters")
    cut = lab.layout("heatmap")["shapes"][0]["x0"]
    lab.drag(lab.pixel("heatmap", cut, 25), lab.pixel("heatmap", 150, 25))
    assert lab.query["n_clusters"] == "3"

    toggle(lab, "column_tree")
    assert {"Row tree", "Column tree", "Clusters"} <= parts(lab)
    lab.choose("space", "Correlation distance")
    toggle(lab, "transpose")
    toggle(lab, "row_tree")
    assert names(lab, "yaxis") == years
    assert "Row tree" not in parts(lab)
    assert lab.alerts() == []


def test_rows_that_share_no_column(lab):
    content = b"name,a,b,c\nAnn,1.5,,\nBo,,2.5,3.1\nCy,3.2,4.5,1.7\nDi,2.2,1.5,0.7\n"
    lab.open("/heatmap").upload("sparse.csv", content)
    assert lab.alerts() == []
    assert "Row tree" in parts(lab)
    assert sorted(names(lab, "yaxis")) == ["Ann", "Bo", "Cy", "Di"]
