"""What the clusters of one run are like, their names, and the downloads."""

import html

import pandas as pd
import streamlit as st

from clustering.data.catalogue import CATALOGUE
from clustering.methods.registry import METHODS
from clustering_ui.export.buttons import download_buttons
from clustering_ui.export.subject import Subject
from clustering_ui.features.results import analysis as views
from clustering_ui.features.results.analysis import Analysis
from clustering_ui.figures.scatter import key_entry
from clustering_ui.html_tables import frame_html, scrolling
from clustering_ui.methods.fits import Run
from clustering_ui.parameters import parameter
from clustering_ui.parameters.core import UPLOAD
from clustering_ui.session import state
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import pick
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.data_picker import about, data_picker
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.uploader import PASTED

HEIGHT = 310

tab = state.current()


def settle_method() -> None:
    """The method is the one last touched on any page, unless another was chosen since."""
    if tab["method"] != st.session_state.get("results-method", tab.default("method")):
        tab.last_method = tab["method"]
    elif tab["method"] != tab.last_method:
        tab.values["method"] = tab.last_method
    st.session_state["results-method"] = tab["method"]


def names_for(run: Run) -> dict[int, str]:
    """Names belong to one partition, and come back with its data and settings."""
    kept: dict[object, dict[int, str]] = st.session_state.setdefault("cluster-names", {})
    return kept.setdefault((tab.data.recipe, run), {})


def subject_of(run: Run) -> Subject:
    if (upload := tab.upload) and tab["data"] == UPLOAD:
        pasted = (
            upload.file.content.decode(errors="replace")
            if upload.file and upload.filename == PASTED
            else None
        )
        return Subject(tab.data, run, names_for(run), upload.table, tab.shows_truth, pasted=pasted)
    entry = CATALOGUE.get(tab["data"])
    source = f"{about(tab)} {'Source: ' * bool(entry.credit)}{entry.credit}" if entry else ""
    return Subject(tab.data, run, names_for(run), None, tab.shows_truth, source.strip())


def toolbar() -> Run:
    with st.container(horizontal=True, vertical_alignment="center", key="results-bar"):
        name = control("method", width=180)
        method = METHODS[name]
        main, *others = (*method.cut_parameters, *method.parameters)
        control(main)
        with st.popover("Settings", icon=":material/tune:"):
            for slug in (*others, "scaling", "missing"):
                control(slug, labelled=True)
        download_buttons(subject_of(tab.run(name)))
    return tab.run(name)


def card(analysis: Analysis, cluster: int, names: dict[int, str]) -> None:
    key = f"name-{cluster}-{hash((tab.data.recipe, analysis.run))}"
    st.session_state.setdefault(key, names.get(cluster, ""))
    st.text_input(
        f"Name of cluster {cluster + 1}",
        key=key,
        placeholder=f"Name cluster {cluster + 1}…",
        max_chars=views.LONGEST_NAME,
        label_visibility="collapsed",
        autocomplete="off",
        live=True,
        on_change=lambda: names.update({cluster: " ".join(st.session_state[key].split())}),
    )
    glyph, color, traits = key_entry(cluster, html.escape(analysis.profiles.describe(cluster)))
    st.html(
        f'<p class="cluster-card"><b><i style="color: {color}" aria-hidden="true">{glyph}</i> '
        f"{cluster + 1} · {html.escape(analysis.size_text(cluster))}:</b> {traits}</p>"
    )


def chosen_feature(analysis: Analysis) -> str:
    features, row = analysis.profiles.separation.index.tolist(), parameter("distribution")
    feature: str = features[min(tab["distribution"], len(features)) - 1]

    def choose(chosen: str) -> None:
        tab["distribution"] = features.index(chosen) + 1

    if tab.offers("distribution"):
        options = {name: name for name in features}
        pick(row.label, "control-distribution", options, feature, choose, help=row.help)
    return feature


def listing(title: str, subtitle: str, table: pd.DataFrame) -> None:
    st.html(
        f'<section class="listing"><p><b>{title}</b> · {subtitle}</p>'
        f"{scrolling(title, frame_html(table))}</section>"
    )


def details(analysis: Analysis, names: dict[int, str]) -> None:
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
    typical = views.typical_table(tab.data, analysis, names)
    listing("Typical rows", "the most central in each cluster", typical)
    if len(analysis.borderline):
        borderline = views.borderline_table(tab.data, analysis, names)
        listing("Borderline rows", "the least clearly placed in each cluster", borderline)


@panel
def results() -> None:
    settle_method()
    run = toolbar()
    analysis = job(views.analysis_of, tab.data, run, tab.shows_truth)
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
                card(found, cluster, names)
        saving = "To save a figure as PNG or SVG, point at it and use its toolbar."
        st.caption(for_markdown(f"{found.omission} {saving}"))
        details(found, names)
    elif analysis:
        st.info("Every row is noise, so there is no cluster to describe. Try other settings.")


data_picker(classes=False)
results()
