"""A Gaussian mixture fitted by EM, step by step; then the best fit, its BIC and its samples."""

import streamlit as st

from clustering_ui.features.mixture import best_fit, em
from clustering_ui.features.mixture.notes import NOTES
from clustering_ui.methods.views import criteria_run
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.text import for_markdown
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.asking_why import ask_why, choose_point
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control, distance_notes
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.method_notes import method_notes
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import errors_shown, job, panel
from clustering_ui.widgets.player import player

tab = current_tab()


def pick_model(gesture: Gesture) -> None:
    if gesture["row"] is not None:
        n_components, covariance = best_fit.unpack_choice(gesture["row"])
        tab.choose(n_components=n_components, covariance=covariance)


@panel
def new_points() -> None:
    figure = job(
        best_fit.new_points_view,
        tab.settings.data,
        tab.settings.run("mixture"),
        tab.settings["new_points"],
    )
    chart("new-points", figure, 260)
    control("new_points")


@panel
def steps() -> None:
    data, (left, right) = tab.settings.data, controls_and_figures()
    belongs_to("mixture")
    with left:
        control("n_components")
        control("covariance")
        distance_notes("mixture")
        control("fit_seed", span=Span(0, 35))
        contours = control("contours")
        run = tab.settings.run("mixture")
        why = ask_why(em.why, run)
    with right, errors_shown():
        player(
            job(em.story, data, run, contours),
            lambda settings: settings.run("mixture"),
            on_gesture=choose_point,
            overlays=[why.ring] if why else [],
            ending=why.evidence if why else None,
        )
    left, right = controls_and_figures("The best fit")
    left.caption(
        "The best of the run above and several other starts. The Playground shows this fit. "
        "Another fit_seed may find a better one."
    )
    bic_column, sample_column = right.columns(2, gap="medium")
    with bic_column, errors_shown():
        rivals = criteria_run(data, run).but(covariance="full")
        curves = job(best_fit.bic_by_covariance, data, rivals, slow=True)
        chart("bic", best_fit.bic_view(curves, run), 260, on_gesture=pick_model)
    with sample_column:
        new_points()
    with right, errors_shown():
        table, about = job(best_fit.component_table, data, run) or ("", "")
        left.markdown(for_markdown(about))
        if table:
            st.html(table)


data_picker(classes=False)
steps()
method_notes("mixture", NOTES)
