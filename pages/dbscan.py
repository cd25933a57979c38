"""DBSCAN step by step, help with choosing eps, and HDBSCAN."""

import streamlit as st

from clustering_ui.features.dbscan import scales, steps
from clustering_ui.features.dbscan.notes import NOTES
from clustering_ui.methods.views import run_scatter
from clustering_ui.session.tab import current_tab
from clustering_ui.text import number
from clustering_ui.widgets.actions import action, belongs_to
from clustering_ui.widgets.asking_why import ask_why, choose_point, chosen_row
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.method_notes import method_notes
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import errors_shown, job, panel
from clustering_ui.widgets.player import player

tab = current_tab()


def pick_eps(gesture: Gesture) -> None:
    accept("eps", scales.round_eps(gesture["x"]))


@panel
def hdbscan() -> None:
    data, (left, right) = tab.settings.data, controls_and_figures("HDBSCAN")
    belongs_to("hdbscan")
    with left:
        control("min_cluster_size")
        st.caption(
            "It tries every eps and keeps the clusters that last longest, "
            "so they may differ in density."
        )
        run = tab.settings.run("hdbscan")
        if (row := chosen_row()) is not None:
            st.markdown(job(scales.membership, data, run, row, slow=True) or "")
    ours = job(run_scatter, data, tab.settings.run("dbscan"), tab.settings.shows_truth)
    theirs, tree = job(scales.hdbscan_views, data, run, tab.settings.shows_truth) or (None, None)
    figures = {"dbscan": ours and ours.but(title="DBSCAN"), "hdbscan": theirs, "condensed": tree}
    for column, (key, figure) in zip(right.columns(3), figures.items(), strict=True):
        with column:
            chart(f"{key}-result", figure, 290)


@panel
def dbscan() -> None:
    data, (left, right) = tab.settings.data, controls_and_figures()
    belongs_to("dbscan")
    with left:
        control("eps")
        control("min_samples")
        run = tab.settings.run("dbscan")
        why = ask_why(steps.why, run)
    with right:
        player(
            job(steps.story, data, run),
            lambda settings: settings.run("dbscan"),
            heights=(450, 150),
            on_gesture=choose_point,
            overlays=[why.ring] if why else [],
            ending=why.evidence if why else None,
        )
    left, right = controls_and_figures("Choosing eps")
    knee_plot, knee = job(scales.knee_view, data, run, slow=True) or (None, None)
    with left:
        label = f"Use the suggested {number(knee)}" if knee else "Use the suggested eps"
        if tab.offers("eps"):
            st.button(
                label,
                on_click=action(accept),
                args=("eps", knee),
                disabled=not knee,
                key="use-knee",
            )
    knee_column, sweep_column = right.columns(2)
    with knee_column:
        chart("k-distances", knee_plot, 200)
    with sweep_column, errors_shown():
        curves = job(scales.eps_curves, data, run["min_samples"], slow=True)
        chart("every-eps", scales.with_eps_line(curves, run["eps"]), 200, on_gesture=pick_eps)
    hdbscan()


data_picker(classes=False)
dbscan()
method_notes("dbscan", NOTES)
