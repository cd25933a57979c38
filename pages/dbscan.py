"""DBSCAN step by step, help with choosing eps, and HDBSCAN."""

import streamlit as st

from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.features.dbscan import scales, steps
from clustering_ui.features.dbscan.notes import NOTES
from clustering_ui.methods.views import k_distance_view, run_scatter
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
    dbscan_column, hdbscan_column, tree_column = right.columns(3)
    with_truth = tab.settings.shows_truth
    with dbscan_column, errors_shown():
        picture = job(run_scatter, data, tab.settings.run("dbscan"), with_truth)
        chart("dbscan-result", picture and picture.but(title="DBSCAN"), 290)
    with hdbscan_column, errors_shown():
        picture, tree = job(scales.hdbscan_views, data, run, with_truth) or (None, None)
        chart("hdbscan-result", picture, 290)
        with tree_column:
            chart("condensed-result", tree, 290)
        if (row := chosen_row()) is not None:
            left.markdown(job(scales.membership, data, run, row, slow=True) or "")


def choosing_eps(data: Data, run: Run) -> None:
    left, right = controls_and_figures("Choosing eps")
    with left, errors_shown():
        if tab.offers("eps"):
            eps = job(scales.suggested_eps, data, run["min_samples"], slow=True)
            st.button(
                f"Use the suggested {number(eps) if eps else 'eps'}",
                on_click=action(accept),
                args=("eps", eps),
                disabled=not eps,
                key="use-suggested",
            )
            st.caption("It keeps many points apart, in clusters that change little when eps does.")
    distances_column, sweep_column = right.columns(2)
    with distances_column, errors_shown():
        chart("k-distances", job(k_distance_view, data, run, slow=True), 200)
    with sweep_column, errors_shown():
        curves = job(scales.eps_curves, data, run["min_samples"], slow=True)
        chart("every-eps", scales.with_eps_line(curves, run["eps"]), 200, on_gesture=pick_eps)


@panel
def dbscan() -> None:
    data, (left, right) = tab.settings.data, controls_and_figures()
    belongs_to("dbscan")
    with left:
        control("eps")
        control("min_samples")
        run = tab.settings.run("dbscan")
        why = ask_why(steps.why, run)
    with right, errors_shown():
        player(
            job(steps.story, data, run),
            lambda settings: settings.run("dbscan"),
            heights=(450, 150),
            on_gesture=choose_point,
            overlays=[why.ring] if why else [],
            ending=why.evidence if why else None,
        )
    choosing_eps(data, run)
    hdbscan()


data_picker(classes=False)
dbscan()
method_notes("dbscan", NOTES)
