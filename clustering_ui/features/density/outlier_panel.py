"""The outliers view of the density page: planting, the threshold, and what it catches."""

import math

import numpy as np
import streamlit as st

from clustering.arrays import Floats
from clustering_ui.features.density import outliers as views
from clustering_ui.features.density.column import Column
from clustering_ui.features.density.figures import lowest_drawn
from clustering_ui.features.density.mixture import Fit
from clustering_ui.features.density.outliers import Planting
from clustering_ui.parameters import parameter
from clustering_ui.session import state
from clustering_ui.settings.kinds import Span
from clustering_ui.text import rounded
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.suggested import suggested

# Lab 4's exercise. The data come first, since choosing them resets the rest.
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
    tab = state.current()
    for slug, value in LAB_PRESET.items():
        tab[slug] = value


@panel
def outliers(column: Column) -> None:
    tab = state.current()
    settings, picture, results = st.columns([1.15, 2.6, 1], gap="medium")
    with settings:
        fit = Fit(control("n_components"), tab["fit_seed"])
        st.markdown("**Plant outliers**")
        usual = views.suggested_spread(column)
        planting = Planting(
            control("planted", span=Span(0, min(100, len(column.values) // 2))),
            suggested("plant_spread", usual, span=Span(usual / 100, usual * 10, logarithmic=True)),
            control("plant_seed"),
        )
        st.markdown("**Flag unlikely rows**")
        scores = job(views.log_likelihoods, column, planting, fit)
        below = _threshold(scores)
    result = job(views.outlier_view, column, planting, fit, tab["flag_percent"], below)

    def drag(gesture: Gesture) -> None:
        level, row = gesture.get("y"), parameter("flag_below")
        if scores is None or not isinstance(level, int | float) or not math.isfinite(level):
            return
        if tab["flag_by"] == "absolute":
            tab["flag_below"] = row.parse(f"{np.clip(level, -1e12, 1e12):.2f}")
        else:
            tab["flag_percent"] = rounded(100 * float(np.mean(scores < level)), 4)

    with picture:
        fixed = ("flag_below" if tab["flag_by"] == "absolute" else "flag_percent") in tab.hidden
        figure = result.figure if result else None
        chart("likelihoods", figure, 420, on_gesture=None if fixed else drag, gestures=())
    if result:
        with results, st.container(key="outcomes"):
            st.markdown("\n\n".join(f"**{head}**  \n{rows}" for head, rows in result.lists.items()))
            st.download_button(
                "Download every row",
                lambda: views.outlier_table(column, planting, fit, result.flags).to_csv(
                    index=False
                ),
                "outliers.csv",
                "text/csv",
                on_click="ignore",
            )


def _threshold(scores: Floats | None) -> float | None:
    """Show the threshold's controls. An absolute one starts where the quantile stood."""
    if control("flag_by") == "quantile":
        control("flag_percent", typed=True)
        return None
    if scores is None:
        chosen: float | None = state.current()["flag_below"]
        return chosen
    level = round(float(np.quantile(scores, state.current()["flag_percent"] / 100)), 2)
    span = Span(math.floor(lowest_drawn(scores)), math.ceil(scores.max()), 0.05)
    return float(suggested("flag_below", level, span=span, typed=True))
