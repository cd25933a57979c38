"""k-means step by step, with restarts and prediction."""

from dataclasses import fields, replace

import streamlit as st

from clustering_ui.features.kmeans import experiments
from clustering_ui.features.kmeans import steps as lloyd
from clustering_ui.parameters.steps import MOST_PLACED_CENTERS
from clustering_ui.session import state
from clustering_ui.settings.kinds import Span
from clustering_ui.widgets.asking_why import ask_why, choose_point
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.method_notes import method_notes
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.player import player

EXPERIMENTS = {
    "restarts": "The same data from nine starts. W is the J at which a run ends. Click a run, or "
    "set fit_seed, to watch it above.",
    "predict": "Fit on the first rows only, then give every row to its nearest centre. Cluster "
    "numbers are arbitrary, so the two fits are matched before they are compared.",
}

tab = state.current()


def current_setup() -> lloyd.Setup:
    return lloyd.Setup(*(tab[field.name] for field in fields(lloyd.Setup)))


def on_plot(gesture: Gesture) -> None:
    if gesture["figure"]:
        return
    place = lloyd.round_place(tab.data, gesture["x"], gesture["y"])
    if gesture["type"] == "drag":
        centers = list(lloyd.starting_places(tab.data, current_setup()))
        centers[gesture["index"] : gesture["index"] + 1] = [place]
        tab["init"], tab["centers"], tab["step"] = "hand", tuple(centers), 0
    elif tab["init"] == "hand" and gesture["step"] == 0:
        most = min(MOST_PLACED_CENTERS, tab.data.n_rows)
        tab["centers"] = (*tab["centers"][: tab["k"]], place)[:most]
        tab["k"] = max(tab["k"], len(tab["centers"]))
    else:
        choose_point(gesture)


def open_restart(gesture: Gesture) -> None:
    cell = int(gesture["subplot"].partition("y")[2] or 1) - 1
    tab["fit_seed"], tab["n_init"] = experiments.restart_seed(current_setup(), cell), 1
    if tab["init"] == "hand":
        tab["init"] = "random"


@panel
def prediction() -> None:
    figures = job(experiments.prediction, tab.data, current_setup(), control("fit_rows"))
    for column, key, figure in zip(
        st.columns(2), ("all", "some"), figures or (None, None), strict=True
    ):
        with column:
            chart(f"fitted-on-{key}", figure, 340)


@panel
def steps() -> None:
    data, (left, right) = tab.data, controls_and_figures()
    with left:
        control("k", typed=True)
        by_hand = control("init") == "hand"
        control("fit_seed", span=Span(0, 35))
        with st.popover("Metric and stopping", width="stretch"):
            for slug in ("metric", "n_init", "max_iter", "tol"):
                control(slug, labelled=True)
        if by_hand and "centers" not in tab.hidden:
            st.button(
                "Place them afresh", on_click=tab.reset, args=("centers", "step"), width="stretch"
            )
        setup = current_setup()
        why = ask_why(lloyd.why, setup)
    with right:
        player(
            job(lloyd.story, data, setup),
            data.recipe,
            on_gesture=on_plot,
            overlays=[why.ring] if why else [],
            ending=why.evidence if why else None,
            stay_at_start=by_hand,
            draggable="centers" not in tab.hidden and (by_hand or "init" not in tab.hidden),
        )
    left, right = controls_and_figures("Experiments")
    with left:
        predicting = control("kmeans_view") == "predict"
        st.caption(EXPERIMENTS[tab["kmeans_view"]])
    with right:
        if predicting:
            prediction()
        else:
            plain = replace(
                setup, centers=(), n_init=1, fit_seed=experiments.restart_seed(setup, 0)
            )
            grid = job(experiments.restart_grid, data, plain, slow=True)
            chart("restarts", grid, 620, on_gesture=open_restart)


data_picker(classes=False)
steps()
method_notes("kmeans")
