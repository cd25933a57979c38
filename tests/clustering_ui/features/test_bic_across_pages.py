"""The same fits have the same best count on every page."""

import numpy as np
import pytest

from clustering_ui.features.choose_k import analysis as choose_k
from clustering_ui.features.density import column, mixture
from clustering_ui.features.mixture import best_fit as mixture_models
from clustering_ui.methods import views as methods
from clustering_ui.settings.settings import Settings
from tests.figure_checks import own, plotted

NORMAL = np.random.default_rng(0).normal(size=100)
RUN = Settings().run("mixture", n_components=8)


@pytest.mark.parametrize("values", [NORMAL[:8], np.r_[NORMAL[:50], NORMAL[50:] + 8, 9999]])
def test_every_page_draws_the_same_curve(values):
    data = own({"x": values})
    judged = choose_k.measured(data, choose_k.Plan("mixture", 8), "information").curves["bic"]
    playground = methods.information_criteria(data, RUN)
    density = mixture.criteria(column.column_of(data, 1), mixture.MixtureRun(8, 0))
    for criteria in (playground, density):
        assert (
            np.isnan(criteria.bic[: len(judged.values)]).tolist()
            == np.isnan(judged.values).tolist()
        )
        assert f"BIC is lowest at {judged.pick}," in methods.criteria_view(criteria, 1).caption
    by_type = mixture_models.bic_by_covariance(data, RUN)
    assert (
        f"Lowest: {judged.pick} comp"
        in mixture_models.bic_view({**dict.fromkeys(by_type, by_type["full"])}, RUN).caption
    )


def test_no_page_picks_when_no_fits_can_be_compared():
    data, run = own({"x": [0.0, 1.0], "y": [1.0, 3.0]}), RUN.but(n_components=2)
    for figure in (
        methods.criteria_view(methods.information_criteria(data, run), 2),
        mixture_models.bic_view(mixture_models.bic_by_covariance(data, run), run),
    ):
        assert figure.caption.startswith("Too few rows")
        assert {trace["mode"] for trace in plotted(figure)["data"]} == {"lines+markers"}
