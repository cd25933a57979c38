"""k-means on handwritten digits, where every centre is itself a picture."""

import math

import streamlit as st

from clustering.data.catalogue import CATALOGUE
from clustering_ui.features.digits import analysis as views
from clustering_ui.features.digits.analysis import DigitRun
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.text import for_markdown
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.player import player

HEIGHT = 450
GUIDE = """
Each digit is a point with 64 coordinates, one for each pixel, so a centre is a picture too.
k-means never sees which digit was meant.

Afterwards each cluster is **named** after its commonest true digit. The share of digits that get
the right name is the **purity**. It rises with k whatever the clusters are worth, so read it
beside the **ARI**, which is 0 by chance and 1 when perfect.

One run stops at the first optimum that it meets; the **best fit** searches on. The maps only
draw the result. t-SNE keeps neighbours together, but its gaps and sizes mean little.
"""

tab = current_tab()
data = views.digit_data()
tab.depends_on("digit_start", "fit_seed")


def choose_fit() -> DigitRun:
    """The player's run, or the best fit."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        control("digit_k")
        control("digit_fit", width=300)
    return DigitRun.on_show(tab.settings)


@panel
def iterations() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        k, start = control("digit_k"), control("digit_start", width=360)
        # The lab has ten rows. The seed picks any further ones.
        if start != "lab" or k > len(views.LAB_ROWS):
            control("fit_seed", span=Span(0, 100))
        else:
            st.space("stretch")
    story = job(views.story, data, DigitRun.in_player(tab.settings), tab.settings.shows_truth)
    player(story, DigitRun.in_player, heights=(420, 230))


@panel
def centres() -> None:
    settings = tab.settings
    fit = choose_fit()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart("centres", job(views.centers_view, data, fit, settings.shows_truth), HEIGHT)
    with right:
        pairs = job(views.pairs_view, data, fit, settings.shows_truth, settings["digit_row"])
        chart("pairs", pairs, HEIGHT - 30)
        control("digit_row")


@panel
def confusion() -> None:
    def open_cell(gesture: Gesture) -> None:
        for slug, place in (("digit_true", gesture.get("y")), ("digit_named", gesture.get("x"))):
            if isinstance(place, int | float) and math.isfinite(place):
                accept(slug, min(9, max(0, round(place))))

    fit = choose_fit()
    worst = job(views.worst_cell, data, fit) or (0, 0)
    left, right = st.columns([2, 3], gap="medium")
    with right, st.container(horizontal=True, gap="medium"):
        cell = [
            control(slug, showing=tab.settings.chosen.get(slug, digit))
            for slug, digit in zip(("digit_true", "digit_named"), worst, strict=True)
        ]
    matrix, digits = job(views.confusion_view, data, fit, *cell) or (None, None)
    with left:
        chart("confusion", matrix, HEIGHT - 20, on_gesture=open_cell)
    with right:
        chart("cell", digits, HEIGHT - 60)


@panel
def maps() -> None:
    settings = tab.settings
    fit, kind = choose_fit(), settings["digit_map"]
    ready = kind == "pca" or job(views.tsne_places, data, slow=True) is not None
    sides = st.columns(2 if settings.shows_truth else 1, gap="medium")
    with sides[0]:
        picture = job(views.map_view, data, kind, fit, settings.shows_truth) if ready else None
        chart("map", picture, HEIGHT - 10, link="digits")
    if settings.shows_truth:
        with sides[1]:
            picture = job(views.truth_map, data, kind) if ready else None
            chart("truth-map", picture, HEIGHT - 10, link="digits")


panels = {"steps": iterations, "centres": centres, "confusion": confusion, "map": maps}
with st.container(horizontal=True, vertical_alignment="center"):
    control("digit_view", width=440)
    if tab.settings["digit_view"] == "map":
        control("digit_map", width=170)
    st.space("stretch")
    with st.popover("How to read this"):
        st.markdown(GUIDE)
entry = CATALOGUE["digits"]
st.caption(for_markdown(f"{entry.about} {data.n_rows:,} rows. Source: {entry.credit}"))
panels[tab.settings["digit_view"]]()
