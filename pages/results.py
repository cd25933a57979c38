"""What the clusters of one run are like, their names, and the downloads."""

from functools import partial

import pandas as pd
import streamlit as st

from clustering.run import Run
from clustering_ui.export.buttons import download_buttons
from clustering_ui.export.subject import Subject
from clustering_ui.features.results import analysis as views
from clustering_ui.features.results.analysis import Analysis
from clustering_ui.features.results.naming import card, names_for
from clustering_ui.html_tables import frame_html, scrolling
from clustering_ui.methods.registry import VIEWS
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.table import parameter
from clustering_ui.text import for_markdown
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.binding import pick
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control, own_metric_control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.panel import job, panel

HEIGHT = 310

tab = current_tab()


def choose_method(method: str) -> None:
    tab.choose(method=method)
    tab.last_method = method


def toolbar() -> Run:
    with st.container(horizontal=True, vertical_alignment="center", key="results-bar"):
        name = control("method", width=180, on_choice=choose_method)
        belongs_to(name)
        main, *others = VIEWS[name].controls
        control(main)
        with st.popover("Settings", icon=":material/tune:"):
            for slug in (*others, "scaling", "missing"):
                control(slug, labelled=True)
            own_metric_control(name)
        run = tab.settings.run(name)
        download_buttons(Subject.of(tab.settings, run, names_for(run)))
    return run


def chosen_feature(analysis: Analysis) -> str:
    features, row = analysis.profiles.separation.index.tolist(), parameter("distribution")
    feature: str = features[min(tab.settings["distribution"], len(features)) - 1]

    tab.depends_on("distribution")
    if tab.offers("distribution"):
        options, rank = dict(enumerate(features, 1)), features.index(feature) + 1
        choose = partial(accept, "distribution")
        pick(row.label, "control-distribution", options, rank, choose, help=row.help)
    return feature


def listing(title: str, subtitle: str, table: pd.DataFrame) -> None:
    st.html(
        f'<section class="listing"><p><b>{title}</b> · {subtitle}</p>'
        f"{scrolling(title, frame_html(table))}</section>"
    )


def details(analysis: Analysis, names: views.Names) -> None:
    height = 110 + 26 * max(4, len(analysis.shown))
    left, right = st.columns(2, gap="large")
    with left:
        feature = chosen_feature(analysis)
        chart("distribution", views.distribution_view(analysis, names, feature), height)
    with right:
        if classes := views.classes_view(analysis, names):
            chart("classes", classes, height + 70)
    with st.container() if classes else right:
        listing("Means", "beside those of all rows", views.means_table(analysis, names))
    typical = views.typical_table(tab.settings.data, analysis, names)
    listing("Typical rows", "the most central in each cluster", typical)
    if len(analysis.borderline):
        borderline = views.borderline_table(tab.settings.data, analysis, names)
        listing("Borderline rows", "the least clearly placed in each cluster", borderline)


@panel
def results() -> None:
    run = toolbar()
    analysis = job(views.analysis_of, tab.settings.data, run, tab.settings.shows_truth)
    names = names_for(analysis.run if analysis else run)
    found = analysis if analysis and analysis.shown else None
    left, middle, right = st.columns([5, 3, 6], gap="medium")
    with left:
        chart("scatter", views.scatter_view(analysis, names) if analysis else None, HEIGHT)
    with middle:
        chart("sizes", views.sizes_view(found, names) if found else None, HEIGHT)
    with right:
        chart("profiles", views.profiles_view(found, names) if found else None, HEIGHT)
    if found:
        grid = st.grid(4, min_column_width=240, gap="small", key="cluster-cards")
        for cluster in found.shown:
            with grid.cell():
                card(found, cluster)
        saving = "To save a figure as PNG or SVG, point at it and use its toolbar."
        st.caption(for_markdown(f"{found.omission} {saving}"))
        details(found, names)
    elif analysis:
        st.info("Every row is noise, so there is no cluster to describe. Try other settings.")


data_picker(classes=False)
results()
