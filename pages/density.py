"""The density of one column: a mixture, a kernel estimate, samples from each, and outliers."""

from functools import partial

import pandas as pd
import streamlit as st

from clustering.prepared_data import Data
from clustering_ui.features.density.column import Column, column_of, numeric_columns, place_in
from clustering_ui.features.density.kde import draws_of, draws_view, kde_view, suggested_bandwidth
from clustering_ui.features.density.mixture import MixtureRun, criteria, mixture_view
from clustering_ui.features.density.outlier_panel import LAB_PRESET, load_lab_preset, outliers
from clustering_ui.methods.views import criteria_view
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.text import number, rounded
from clustering_ui.widgets.binding import download, pick
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.panel import job, panel

GUIDE = """
A **mixture** adds up a few Gaussians. Each component is drawn times its weight, so the shaded
curves sum to the outline. **BIC** and **AIC** charge for every added component, BIC more
heavily; lower is better.

A **kernel density estimate** puts a Gaussian on every value. A small bandwidth follows the
noise, and a large one hides narrow peaks. To sample from it, pick a value and add that noise.

An **outlier** is a row that the model finds unlikely. The mixture is refitted after planting, so
a wide component may learn to expect the outliers, and a row that lands among the others cannot
be found at all. An absolute threshold depends on the units; a quantile does not, but it always
flags its share.
"""

tab = current_tab()


def choose_column(data: Data) -> Column:
    names = numeric_columns(data)
    place = place_in(data, tab.settings["density_column"])

    choose = partial(accept, "density_column")
    tab.depends_on("density_column", "fit_seed")
    if len(names) > 1 and tab.offers("density_column"):
        key = "control-density_column"
        pick("Column", key, names, place, choose, label_visibility="collapsed", width=220)
    return column_of(data, place)


@panel
def mixture(column: Column) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        bins = control("bins")
    with right:
        control("n_components")
        fit = MixtureRun.of(tab.settings)
    report = job(mixture_view, column, fit, bins)
    with left:
        chart("mixture-density", report.figure if report else None, 400)
    with right:
        curves = job(criteria, column, fit.longest, slow=True)
        chart("criteria", criteria_view(curves, fit.n_components), 190)
        if report:
            with st.container(key="components"):
                st.table(report.table.map(number), hide_index=True, border="horizontal")


@panel
def kde_and_samples(column: Column) -> None:
    left, right = st.columns(2, gap="medium")
    bins = tab.settings["bins"]
    tab.depends_on("bins")
    usual = suggested_bandwidth(column)
    with left:
        control("n_components")
        fit = MixtureRun.of(tab.settings)
        report = job(mixture_view, column, fit, bins)
        chart("mixture-beside", report.figure if report else None, 215, link="density")
        n_draws = control("n_draws")
    with right:
        span = Span(rounded(usual / 30), rounded(usual * 10), logarithmic=True)
        bandwidth = control("bandwidth", span=span, typed=True)
        chart("kde", job(kde_view, column, bandwidth, bins), 215, link="density")
        seed = control("draw_seed")
    models = {"mixture": fit, "kde": bandwidth}
    for side, (name, model) in zip((left, right), models.items(), strict=True):
        with side:
            picture = job(draws_view, column, model, n_draws, seed, bins, slot=name)
            chart(f"{name}-draws", picture, 140, link="density")

    def draws() -> str:
        drawn = {name: draws_of(column, m, n_draws, seed) for name, m in models.items()}
        return str(pd.DataFrame(drawn).to_csv(index=False))

    download("Download the draws", draws, "draws.csv")


data = data_picker(distance=False, classes=False, raw=True)
with st.container(horizontal=True, vertical_alignment="center"):
    view = control("density_view", width=380)
    column = choose_column(data)
    st.space("stretch")
    if tab.settings.hidden.isdisjoint(LAB_PRESET):
        st.button("Lab 4's outliers", on_click=load_lab_preset, help="20 planted, flagged below −9")
    with st.popover("How to read this"):
        st.markdown(GUIDE)
{"mixture": mixture, "kde": kde_and_samples, "outliers": outliers}[view](column)
