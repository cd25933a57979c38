"""k-means step by step, with restarts and prediction."""

import streamlit as st

from clustering_ui.features.kmeans import experiments, steps
from clustering_ui.features.kmeans.gestures import choose_start, on_plot, open_restart
from clustering_ui.features.kmeans.notes import NOTES
from clustering_ui.features.kmeans.steps import Setup
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.asking_why import ask_why
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control, distance_notes, own_metric_control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.method_notes import method_notes
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.player import player

EXPERIMENTS = {
    "restarts": "The same data from nine starts. W is the J at which a run ends. Click a run, or "
    "set fit_seed, to watch it above.",
    "predict": "Fit on the first rows only, then give every row to its nearest centre. Cluster "
    "numbers are arbitrary, so the two fits are matched before they are compared.",
}

tab = current_tab()


@panel
def prediction() -> None:
    figures = job(
        experiments.prediction, tab.settings.data, Setup.of(tab.settings), control("fit_rows")
    )
    for column, key, figure in zip(
        st.columns(2), ("all", "some"), figures or (None, None), strict=True
    ):
        with column:
            chart(f"fitted-on-{key}", figure, 340)


@panel
def lloyd() -> None:
    settings = tab.settings
    data, (left, right) = settings.data, controls_and_figures()
    belongs_to("kmeans")
    with left:
        control("k", typed=True)
        by_hand = control("init", on_choice=choose_start) == "hand"
        control("fit_seed", span=Span(0, 35))
        own_metric_control("kmeans")
        distance_notes("kmeans")
        with st.popover("Starts and stopping", width="stretch"):
            for slug in ("n_init", "max_iter", "tol"):
                control(slug, labelled=True)
        if by_hand and "centers" not in settings.hidden:
            st.button(
                "Place them afresh", on_click=tab.reset, args=("centers", "step"), width="stretch"
            )
        setup = Setup.of(settings)
        why = ask_why(steps.why, setup)
    with right:
        player(
            job(steps.story, data, setup),
            Setup.of,
            on_gesture=on_plot,
            overlays=[why.ring] if why else [],
            ending=why.evidence if why else None,
            stays_at_start=lambda changed: changed["init"] == "hand",
            draggable="centers" not in settings.hidden
            and (by_hand or "init" not in settings.hidden),
        )
    left, right = controls_and_figures("Experiments")
    with left:
        predicting = control("kmeans_view") == "predict"
        st.caption(EXPERIMENTS[settings["kmeans_view"]])
    with right:
        if predicting:
            prediction()
        else:
            plain = experiments.of_restarts(setup)
            grid = job(experiments.restart_grid, data, plain, slow=True)
            chart("restarts", grid, 620, on_gesture=open_restart)


data_picker(classes=False)
lloyd()
method_notes("kmeans", NOTES)
