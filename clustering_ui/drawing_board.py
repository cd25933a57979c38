"""The drawing board. It opens in the sidebar, so the page beside it follows every stroke."""

import contextlib

import streamlit as st

from clustering import InputError
from clustering_ui import state
from clustering_ui.components.mount import Gesture, mount
from clustering_ui.drawing import GRID, MOST_POINTS, Drawing
from clustering_ui.parameters.core import DRAWING, UPLOAD

OPEN = "board-open"


def draw_button() -> None:
    is_open = st.session_state.get(OPEN, False) and state.current()["data"] == DRAWING
    if is_open:
        st.button("Done", icon=":material/check:", type="primary", on_click=_close, key="draw")
        with st.sidebar:
            _board()
    else:
        st.button("Draw", icon=":material/brush:", on_click=open_board, key="draw")


def open_board() -> None:
    """Start from the data on show, if they have two features and may go in a link."""
    tab = state.current()
    if tab["data"] != DRAWING:
        with contextlib.suppress(InputError):
            if not tab["points"].packed and tab["data"] != UPLOAD and tab.data.view.kind == "plane":
                tab["points"] = Drawing.copy_of(tab.data.view.xy)
        tab["data"] = DRAWING
    st.session_state[OPEN] = True


def _close() -> None:
    st.session_state[OPEN] = False


def _board() -> None:
    tab = state.current()

    def take(gesture: Gesture) -> None:
        tab["points"] = tab["points"].with_cells(gesture["cells"])

    st.subheader("Draw your own data", anchor=False)
    cells = tab["points"].cells.ravel().tolist()
    mount("board", "board", {"cells": cells, "grid": GRID, "most": MOST_POINTS}, take)
