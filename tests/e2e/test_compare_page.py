from clustering.methods.registry import METHODS
from clustering_ui.features.compare.gallery_figure import CELL_WIDTH
from clustering_ui.features.compare.parameters import TOY_SHAPES


def ringed(lab, letter):
    traces = lab.traces(f"run-{letter}")
    return sum(len(trace["x"]) for trace in traces if trace["name"].startswith("differs"))


def score_row(lab, name):
    row = (
        lab.part("scores")
        .get_by_role("row")
        .filter(has=lab.page.get_by_role("rowheader", name=name))
    )
    return row.get_by_role("cell").all_inner_texts()[:-1]


def test_one_method_twice_with_its_differences_and_scores(lab):
    lab.open("/compare?data=four-blobs")
    assert "noise" in lab.caption("run-b")
    lab.choose("b_method", "k-means")
    assert lab.clusters("run-a") == lab.clusters("run-b")
    assert ringed(lab, "b") == 0

    lab.part("settings-b").get_by_role("slider").fill("2")
    lab.settle()
    four, two = lab.clusters("run-a"), lab.clusters("run-b")
    assert (len(four), len(two)) == (4, 2)
    moved = sum(len(rows - four[name]) for name, rows in two.items())
    assert ringed(lab, "b") == moved > 200
    assert score_row(lab, "Silhouette") == ["0.651", "0.705 ★"]
    assert score_row(lab, "Adjusted Rand")[1] == "0.332"
    assert sorted(map(max, lab.traces("contingency-b")[0]["z"])) == [125] * 4
    assert lab.query == {"data": "four-blobs", "b_method": "kmeans", "b_k": "2", "v": "1"}

    lab.choose("baseline", "Against run B")
    assert (ringed(lab, "a"), ringed(lab, "b")) == (moved, 0)


def test_six_runs_of_which_one_fails_alone(lab):
    lab.open("/compare?runs=6&e_method=affinity&e_damping=0.5&e_exemplar_cost=40")
    assert "did not converge" in lab.caption("run-e")
    assert lab.alerts() == []
    assert score_row(lab, "Clusters") == ["4"] * 5
    assert len(lab.traces("agreement")[0]["z"]) == 5
    lab.set("damping", 0.9).set("exemplar_cost", 10)
    assert len(lab.clusters("run-e")) == 4
    assert len(lab.traces("agreement")[0]["z"]) == 6


def test_a_gallery_cell_opens_its_run_by_pointer_or_keyboard(lab):
    lab.open("/compare?compare_view=gallery")
    cells = lab.traces("gallery")[0]["text"]
    assert len(cells) == len(METHODS) * len(TOY_SHAPES)
    assert all(cell.startswith("k ") for cell in cells)

    row, column = list(METHODS).index("dbscan"), list(TOY_SHAPES).index("circles")
    lab.click_at("gallery", (column + 0.5) * CELL_WIDTH, -row - 0.5)
    assert (lab.query["data"], lab.query["a_method"]) == ("circles", "dbscan")
    assert score_row(lab, "Adjusted Rand")[0] == "1.000 ★"

    lab.part("control-compare_view").get_by_text("Gallery").click()
    lab.settle().choose("gallery_shape", "Spirals")
    lab.page.get_by_role("button", name="Open this run").press("Enter")
    lab.settle()
    assert (lab.query["data"], lab.query["a_method"]) == ("spirals", "spectral")
    assert sorted(map(len, lab.clusters("run-a").values())) == [400, 400]
