import html
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from clustering_ui.export.report import as_report
from clustering_ui.export.subject import Subject
from clustering_ui.features.choose_k.analysis import verdict_of
from clustering_ui.features.results import analysis as views
from clustering_ui.sources.data import built_in
from clustering_ui.sources.drawing import Drawing, drawn_data
from tests.exports import HOSTILE, customers, run_on, uploaded, with_run
from tests.figure_checks import plotted

PENGUINS = built_in("penguins", None, None, None)


def without_plotly(report):
    return report.decode().partition("<script>")[0]


def test_figures_are_in_original_units():
    analysis = views.analysis_of(PENGUINS, run_on(PENGUINS, "kmeans"), True)
    gentoo = PENGUINS.dataset.frame.query("species == 'Gentoo'")["body_mass_g"].dropna()
    cluster = analysis.classes[0].loc["Gentoo"].idxmax()
    names = {cluster: "Giants"}
    title = f"{cluster + 1} · Giants"
    assert (
        views.means_table(analysis, names).set_index("Feature").at["body_mass_g", title] == "5,076"
    )
    assert "5,076" in plotted(views.profiles_view(analysis, names))["data"][1]["text"]
    box = plotted(views.distribution_view(analysis, names, "body_mass_g"))["data"][cluster]
    assert box["q1"] + box["median"] + box["q3"] == gentoo.quantile([0.25, 0.5, 0.75]).tolist()
    assert plotted(views.sizes_view(analysis, names))["data"][0]["x"][cluster] == len(gentoo)
    counts = np.array(plotted(views.classes_view(analysis, names))["data"][0]["z"])
    assert counts.sum(axis=1).tolist() == [151, 68, 123]
    typical = views.typical_table(PENGUINS, analysis, names)
    rows = PENGUINS.dataset.frame.iloc[typical["Row"].astype(int) - 1]
    assert typical["body_mass_g"].astype(float).tolist() == rows["body_mass_g"].tolist()


def test_typical_rows_of_generated_data_have_few_digits():
    data = built_in("blobs", None, None, None)
    analysis = views.analysis_of(data, run_on(data, "kmeans"), False)
    typical = views.typical_table(data, analysis, {})
    exact = data.dataset.frame["x"].iloc[typical["Row"].astype(int) - 1]
    np.testing.assert_allclose(typical["x"].astype(float), exact, atol=5e-4)
    assert typical["x"].str.len().max() <= 9


def test_nothing_comes_of_secret_classes():
    report = without_plotly(
        as_report(Subject(PENGUINS, run_on(PENGUINS, "kmeans"), {}, None, False))
    )
    assert "Gentoo" not in report
    assert "ARI" not in report


def test_the_report_holds_settings_versions_and_the_verdict():
    report = without_plotly(as_report(Subject(PENGUINS, run_on(PENGUINS, "hierarchical"), {})))
    for expected in [
        "Ward linkage",
        "342 of 344 rows",
        np.__version__,
        verdict_of(PENGUINS),
        "Gentoo",
    ]:
        assert expected in html.unescape(report)


def test_users_text_stays_text_in_the_report():
    table = customers().rename(columns={"income": HOSTILE})
    table["town"] += HOSTILE
    table["id"] += HOSTILE
    table["kind"] = table["town"]
    roles = {"id": "name", "town": "class", "kind": "feature"}
    subject = uploaded(f"{HOSTILE}.csv", table.to_csv(index=False).encode(), roles=roles)
    report = without_plotly(as_report(replace(subject, names={0: HOSTILE})))
    assert "<img" not in report
    figures = re.findall(r'<script type="application/json">(.*?)</script>', report)
    assert len(figures) == report.count("</script>") == 10
    for figure in figures:
        assert not re.search(r"<img|\$x|%\{x\} ", json.dumps(json.loads(figure)))


@pytest.mark.parametrize(
    ("method", "settings", "expected"),
    [
        ("kmeans", {"k": 1}, "all the rows"),
        ("dbscan", {"eps": 1e-9, "min_samples": 2}, "0 clusters, 30 noise points"),
        ("dbscan", {"eps": 1e-9, "min_samples": 1}, "the 20 largest of 30 clusters"),
        ("mixture", {}, "Probability"),
    ],
)
def test_extreme_results_on_a_drawing(method, settings, expected):
    data = drawn_data(Drawing.copy_of(np.random.default_rng(0).normal(size=(30, 2))))
    subject = with_run(Subject(data, None, {}), method, **settings)
    assert expected in without_plotly(as_report(subject))
