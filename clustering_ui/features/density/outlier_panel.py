"""The outliers view of the density page: planting, the threshold, and what it catches."""

import math

import numpy as np
import streamlit as st

from clustering.arrays import Floats
from clustering_ui.features.density import outliers as views
from clustering_ui.features.density.column import Column
from clustering_ui.features.density.figures import lowest_drawn
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.text import rounded
from clustering_ui.widgets.binding import download
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel

# Lab 4's exercise.
LAB_PRESET = {
    "data": "mixture-1d",
    "density_view": "outliers",
    "n_components": 4,
    "planted": 20,
    "plant_spread": 50.0,
    "flag_by": "absolute",
    "flag_below": -9.0,
}


def load_lab_preset() -> None:
    current_tab().choose(**LAB_PRESET)


@panel
def outliers(column: Column) -> None:
    tab = current_tab()
    search = views.Search.of(tab.settings)
    left, picture, results = st.columns([1.15, 2.6, 1], gap="medium")
    with left:
        control("n_components")
        st.markdown("**Plant outliers**")
        usual = views.suggested_spread(column)
        control("planted", span=Span(0, min(100, len(column.values) // 2)))
        control("plant_spread", span=Span(usual / 100, usual * 10, logarithmic=True))
        control("plant_seed")
        st.markdown("**Flag unlikely rows**")
        scores = job(views.log_likelihoods, column, search.planting, search.fit)
        search = search._replace(below=_threshold(scores))
    result = job(views.outlier_view, column, search)

    def drag(gesture: Gesture) -> None:
        level = gesture.get("y")
        if scores is None or not isinstance(level, int | float) or not math.isfinite(level):
            return
        if search.below is not None:
            accept("flag_below", round(level, 2))
        else:
            accept("flag_percent", rounded(100 * float(np.mean(scores < level)), 4))

    with picture:
        fixed = ("flag_percent" if search.below is None else "flag_below") in tab.settings.hidden
        figure = result.figure if result else None
        chart("likelihoods", figure, 420, on_gesture=None if fixed else drag, gestures=())
    if result:
        with results, st.container(key="outcomes"):
            st.markdown("\n\n".join(f"**{head}**  \n{rows}" for head, rows in result.lists.items()))
            download(
                "Download every row",
                lambda: views.outlier_table(column, search).to_csv(index=False),
                "outliers.csv",
            )


def _threshold(scores: Floats | None) -> float | None:
    """Show the threshold's controls. An absolute one starts where the quantile stood."""
    if control("flag_by") == "quantile":
        control("flag_percent", typed=True)
        return None
    settings = current_tab().settings
    level: float | None = settings["flag_below"]
    if scores is not None:
        if level is None:
            level = round(float(np.quantile(scores, settings["flag_percent"] / 100)), 2)
        span = Span(math.floor(lowest_drawn(scores)), math.ceil(scores.max()), 0.05)
        control("flag_below", showing=level, span=span, typed=True)
    return level
