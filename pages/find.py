"""One answer for any data: the clusters, how sure they are, and where to take them next."""

from functools import partial

import streamlit as st

from clustering_ui.features.find import analysis as views
from clustering_ui.features.find import onward
from clustering_ui.features.find.analysis import Answer
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.settings.table import parameter
from clustering_ui.text import for_markdown
from clustering_ui.widgets.actions import action, belongs_to
from clustering_ui.widgets.binding import pick
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.panel import job, panel

PICTURE_HEIGHT, VALLEY_HEIGHT, SMALL_HEIGHT = 400, 190, 210
USUAL_COUNTS = 12
GUIDE = """
Two groups are different clusters when the rows thin out between them more than chance explains.
Such a place is a *valley*. The search cuts the rows into many small pieces, and joins neighbours
until every border runs along a valley, straight or curved.

- **Distinct:** every valley is almost empty.
- **Overlapping:** the valleys are real, but some rows lie in them.
- **No natural groups:** there is no valley. You still get the most stable way to cut the cloud.
"""

tab = current_tab()


def verdict(answer: Answer | None, is_final: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="finding"):
        headline = answer.headline if answer else "Looking for clusters…"
        st.markdown(f"**{for_markdown(headline)}**", width="content")
        st.caption(for_markdown(answer.remarks if answer else ""), width="content")
        if not is_final:
            step = "Searching, then placing every row" if answer else "Taking a first look"
            st.progress(0.5 if answer else 0.1, step, width=240)


def count_control(answer: Answer | None) -> None:
    """The slider shows the count that was found, until someone chooses another."""
    asked = tab.settings["n_groups"]
    shown = asked or (answer.n_clusters if answer else 1)
    most = min(max(USUAL_COUNTS, shown), tab.settings.data.n_rows)
    with st.container(horizontal=True, vertical_alignment="center", key="find-count"):
        control("n_groups", showing=shown, span=Span(1, max(2, most)))
        # A shared link must leave the count free if it is free here.
        tab.depends_on("n_groups", "fit_seed")
        if "n_groups" not in tab.settings.hidden:
            free = action(partial(tab.reset, "n_groups"))
            st.button("Let the data decide", on_click=free, disabled=not asked)


def valley(answer: Answer) -> None:
    place = min(tab.settings["border"], len(answer.borders))
    tab.depends_on("border")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Is there a valley?**", width="content")
        if tab.offers("border"):
            options, choose = dict(enumerate(answer.borders, 1)), partial(accept, "border")
            label = parameter("border").label
            look = {"label_visibility": "collapsed", "width": 200}
            pick(label, "control-border", options, place, choose, **look)
    figure = job(
        views.valley_view, tab.settings.data, tab.settings["fit_seed"], answer.asked, place
    )
    chart("valley", figure, VALLEY_HEIGHT)


def next_steps(asked: int, n_clusters: int, slot: str) -> None:
    data, seed = tab.settings.data, tab.settings["fit_seed"]
    way = job(views.way_to, data, seed, asked, slow=True, slot=slot)
    known = way if way and way.asked == asked else None
    ordinary = known.ordinary if known else None
    with st.container(horizontal=True, vertical_alignment="center", key=f"find-{slot}"):
        if slot != "onward" and "n_groups" not in tab.settings.hidden:
            show = action(partial(accept, "n_groups", asked))
            st.button(f"Show {n_clusters}", key=f"show-{slot}", on_click=show)
        onward.links(asked, n_clusters, ordinary, icons=slot == "onward")
    st.caption(onward.about(ordinary) if known else "Trying the ordinary methods…")


def more_evidence(answer: Answer) -> None:
    search = tab.settings.data, tab.settings["fit_seed"], answer.asked
    others = job(views.alternatives, *search, slow=True)
    # Asked for here, it is queued ahead of the other answers' ordinary methods.
    stability = job(views.stability_view, *search, slow=True) if answer.n_clusters > 1 else None
    if others != ():
        st.subheader("Other answers", anchor=False)
    grid = st.grid(3, min_column_width=300, gap="medium", key="find-others")
    for place, other in enumerate([None] * 3 if others is None else others):
        with grid.cell():
            chart(f"other-{place}", other.picture if other else None, SMALL_HEIGHT)
            if other:
                next_steps(other.asked, other.n_clusters, f"other-{place}")
    if answer.n_clusters > 1:
        st.subheader("More evidence", anchor=False)
        grid = st.grid(2, min_column_width=340, gap="large", key="find-evidence")
        with grid.cell():
            chart("find-columns", job(views.columns_view, *search, slow=True), SMALL_HEIGHT)
        with grid.cell():
            chart("find-stability", stability, SMALL_HEIGHT)


@panel
def finding() -> None:
    belongs_to("auto")
    settings = tab.settings
    data, seed = settings.data, settings["fit_seed"]
    tab.carry_on("n_groups", settings["n_groups"], method="auto")
    # Asked for first, the early answer is queued ahead of the full one.
    early = job(views.first_look, data, seed) if views.needs_first_look(data) else None
    asked = min(settings["n_groups"], data.n_rows)
    answer = job(views.answer_of, data, seed, asked, settings.shows_truth)
    shown = answer or early
    verdict(shown, is_final=answer is not None)
    left, right = st.columns([3, 2], gap="large")
    with left:
        chart("found", shown.picture if shown else None, PICTURE_HEIGHT)
    with right, st.container(key="find-side"):
        count_control(shown)
        if answer:
            next_steps(answer.asked, answer.n_clusters, "onward")
        if answer and answer.borders:
            valley(answer)
    if answer:
        onward.carry_count(answer.n_clusters)
        more_evidence(answer)


data_picker(classes=False, distance=False, on_find_page=True)
finding()
with st.expander("How the clusters are found"):
    st.markdown(GUIDE)
