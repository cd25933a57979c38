import numpy as np
import pytest

import clustering
from clustering.data.catalogue import CATALOGUE
from clustering_ui.features.density.column import column_of, numeric_columns, suggested_bins
from clustering_ui.features.density.kde import draws_view, kde_view
from clustering_ui.features.density.mixture import MixtureRun, criteria, mixture_view
from clustering_ui.features.density.outliers import Planting, Search, outlier_table, outlier_view
from clustering_ui.sources.data import built_in
from tests.figure_checks import own, plotted, rows_by_name, traces
from tests.known import ANSWERS

KNOWN = ANSWERS["mixture-1d"]
NOTHING = Planting(0, 1.0, 0)


def area(trace):
    return np.trapezoid(trace["y"], trace["x"])


@pytest.fixture(scope="module")
def column():
    return column_of(built_in("mixture-1d", None, None, None), 1)


def test_the_table_and_the_shading_are_the_labs_mixture(column):
    report, known = mixture_view(column, MixtureRun(3, 0), 80), KNOWN["converged"]["3"]
    table, drawn = report.table.sort_values("Mean"), traces(report.figure)
    assert table["Weight"].tolist() == pytest.approx(known["weights"], abs=0.005)
    assert table["Mean"].tolist() == pytest.approx(known["means"], abs=0.03)
    assert (table["Variance"] ** 0.5).tolist() == pytest.approx(known["sds"], rel=0.01)
    shaded = [area(drawn[f"Component {c}"]) for c in table["Component"]]
    assert shaded == pytest.approx(table["Weight"].tolist(), abs=0.001)
    assert [area(drawn["Data"]), area(drawn["Density"])] == pytest.approx([1, 1], abs=0.001)
    assert suggested_bins(column) == len(drawn["Data"]["x"]) // 2 - 1 == 80


def test_bic_picks_three(column):
    bic = criteria(column, MixtureRun(9, 0)).bic
    assert np.argmin(bic) == 2
    assert [bic[0], bic[2]] == pytest.approx([KNOWN["converged"][k]["bic"] for k in "13"], abs=0.1)


def test_the_drawn_kde_is_the_labs(column):
    curve = traces(kde_view(column, 0.15, 80))["Density"]
    heights = np.interp(KNOWN["kde"]["at"], curve["x"], curve["y"])
    assert heights == pytest.approx(KNOWN["kde"]["density"], rel=0.02, abs=1e-5)


def test_narrow_kernels_are_not_stepped_over():
    column = column_of(own({"x": [0.0, 13.37, 71.3, 100.0]}), 1)
    assert area(traces(kde_view(column, 0.001, 5))["Density"]) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("model", [MixtureRun(3, 0), 0.15])
def test_draws_resemble_the_data(column, model):
    drawn = traces(draws_view(column, model, 50_000, 0, 30))
    assert drawn["Draws"]["y"] == pytest.approx(drawn["Data"]["y"], abs=0.012)


def test_the_labs_outliers(column):
    lab, known = (column, Planting(20, 50.0, 0), MixtureRun(4, 0)), KNOWN["outliers_converged"]
    search = Search(*lab[1:], 1.0, -9.0)
    result = outlier_view(lab[0], search)
    rows = rows_by_name(result.figure)
    assert sorted(rows["found"] | rows["false alarms"]) == known["detected"]
    assert [sorted(rows["missed"]), sorted(rows["false alarms"])] == [
        known["missed"],
        known["false"],
    ]
    assert result.lists["False alarms: 2"] == "Rows 2725, 3068."
    outcomes = outlier_table(lab[0], search)["outcome"].value_counts().to_dict()
    assert outcomes == {"ordinary": 4578, "found": 13, "missed": 7, "false alarm": 2}


def test_a_wild_value_is_flagged_by_its_row_in_the_table():
    values = np.random.default_rng(0).normal(size=400)
    values[[3, 7]] = np.nan, 9999
    column = column_of(own({"<b>x": values}), 1)
    result = outlier_view(column, Search(NOTHING, MixtureRun(3, 0), 0.25, None))
    assert result.lists == {"Flagged: 1": "Row 8."}
    layout = plotted(result.figure)["layout"]
    assert layout["yaxis"]["range"][0] > -50
    assert layout["xaxis"]["title"]["text"] == "&lt;b&gt;x"
    notes = mixture_view(column, MixtureRun(2, 0), 20).figure.notes
    assert {"Outside the picture: 1 far value.", "Left out: 1 empty cell."} <= set(notes)


def test_a_long_list_starts_with_the_least_likely_row(column):
    (listed,) = outlier_view(column, Search(NOTHING, MixtureRun(1, 0), 5, None)).lists.values()
    assert listed.startswith(f"Least likely first: rows {column.values.argmax() + 1}, ")


@pytest.mark.parametrize("values", [[1.0, 2.0], [0.3, 0.1 + 0.2] * 5, [0.0] * 999 + [1.0]])
def test_columns_with_two_values(values):
    column = column_of(own({"x": values}), 1)
    for figure in (mixture_view(column, MixtureRun(3, 0), 20).figure, kde_view(column, 1, 20)):
        assert np.isfinite(traces(figure)["Density"]["y"]).all()
    assert np.isfinite(
        outlier_view(column, Search(NOTHING, MixtureRun(3, 0), 1, None)).flags.threshold
    )


def test_constant_columns_are_not_offered():
    assert numeric_columns(own({"a": [1, 1, 1], "b": [1, 2, 3]})) == {2: "b"}
    with pytest.raises(clustering.InputError, match="two different values"):
        numeric_columns(own({"a": [1, 1, 1]}))


@pytest.mark.parametrize("slug", CATALOGUE)
def test_every_built_in_set_can_be_drawn(slug):
    data = built_in(slug, None, None, None)
    column = column_of(data, next(iter(numeric_columns(data))))
    assert area(traces(mixture_view(column, MixtureRun(2, 0), 20).figure)["Data"]) == pytest.approx(
        1
    )
    assert area(traces(kde_view(column, column.silverman, 20))["Density"]) > 0.8
    result = outlier_view(
        column, Search(Planting(3, 10 * column.spread, 0), MixtureRun(2, 0), 100, None)
    )
    assert len(rows_by_name(result.figure)["found"]) == 3
