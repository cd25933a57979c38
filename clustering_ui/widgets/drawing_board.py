"""The drawing board. It opens beside the page, which follows every stroke."""

import contextlib

import streamlit as st

from clustering import InputError
from clustering_ui.parameters.core import DRAWING, UPLOAD
from clustering_ui.session import state
from clustering_ui.settings.drawing import GRID, MOST_POINTS, Drawing
from clustering_ui.widgets.mount import Gesture, mount

OPEN = "board-open"


def _is_open() -> bool:
    return bool(st.session_state.get(OPEN) and state.current()["data"] == DRAWING)


def draw_button() -> None:
    if _is_open():
        st.button("Done", icon=":material/check:", type="primary", on_click=_close, key="draw")
    else:
        st.button("Draw", icon=":material/brush:", on_click=open_board, key="draw")


def open_board() -> None:
    """Start from the data on show, if they have two features and may go in a link."""
    tab = state.current()
    if tab["data"] != DRAWING:
        counts = {}
        with contextlib.suppress(InputError):
            if not tab["points"].packed and tab["data"] != UPLOAD and tab.data.view.kind == "plane":
                tab["points"] = Drawing.copy_of(tab.data.view.xy)
                counts = {slug: tab[slug] for slug in ("k", "n_clusters", "n_components")}
        tab["data"] = DRAWING
        tab.values |= counts
    st.session_state[OPEN] = True


def _close() -> None:
    st.session_state[OPEN] = False


def board() -> None:
    tab = state.current()
    if not _is_open() or "data" in tab.hidden:
        return

    def take(gesture: Gesture) -> None:
        tab["points"] = tab["points"].with_cells(gesture["cells"])

    cells = tab["points"].cells.ravel().tolist()
    with st.container(key="board-dock"):
        st.subheader("Draw your own data", anchor=False)
        mount("board", "board", {"cells": cells, "grid": GRID, "most": MOST_POINTS}, take)
