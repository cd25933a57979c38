"""Choosing a point on a step-by-step page, and showing why it ended where it did."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering import InputError
from clustering_ui.figures.why import Why, row_of_point
from clustering_ui.session.tab import current_tab
from clustering_ui.text import for_markdown
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job


def choose_point(gesture: Gesture) -> None:
    """On the main figure, a click on a point asks about it, and one on empty space about none."""
    if gesture["figure"]:
        return
    tab, row = current_tab(), gesture.get("row")
    rows = tab.settings.data.prepared.rows
    tab.choose(point=int(rows[row]) + 1 if row in range(len(rows)) else 0)


def chosen_row() -> int | None:
    """The row of the data that `point` names, if it names one."""
    settings = current_tab().settings
    try:
        return row_of_point(settings.data, settings["point"])
    except InputError:
        return None


def ask_why(explain: Callable[..., Why], run: Any) -> Why | None:
    """Show the point's number and the answer, which `explain(data, run, row)` gives."""
    data, why = current_tab().settings.data, None
    text = "Click a point to ask why it ends where it does."
    if point := control("point"):
        try:
            why = job(explain, data, run, row_of_point(data, point))
        except InputError as error:
            text = str(error)
    with st.container(key="why"):
        if why:
            st.markdown(for_markdown(" ".join(why.sentences)))
        else:
            st.caption(for_markdown(text))
    return why
