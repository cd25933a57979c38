"""Choosing a point on a step-by-step page, and showing why it ended where it did."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering_ui.figures.why import Why
from clustering_ui.session import state
from clustering_ui.text import for_markdown
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job


def choose_point(gesture: Gesture) -> None:
    """On the main figure, a click on a point asks about it, and one on empty space about none."""
    if gesture["figure"]:
        return
    row = gesture.get("row")
    state.current()["point"] = row + 1 if isinstance(row, int) and row >= 0 else 0


def ask_why(explain: Callable[..., Why], settings: Any) -> Why | None:
    """Show the point's number and the answer, which `explain(data, settings, row)` gives."""
    data, point = state.current().data, control("point")
    why = job(explain, data, settings, point - 1) if 0 < point <= data.n_rows else None
    text = " ".join(why.sentences) if why else "Click a point to ask why it ends where it does."
    if point > data.n_rows:
        text = f"There are only {data.n_rows:,} points."
    with st.container(key="why"):
        (st.markdown if why else st.caption)(for_markdown(text))
    return why
