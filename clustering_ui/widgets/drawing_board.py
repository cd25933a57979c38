"""The drawing board. It opens beside the page, which follows every stroke."""

import contextlib
from dataclasses import dataclass

import streamlit as st

from clustering import InputError
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.settings import DRAWING, UPLOAD
from clustering_ui.sources.drawing import GRID, MOST_POINTS, Drawing
from clustering_ui.widgets.mount import Gesture, mount

# A copy of the data on show keeps their units, so these settings still suit it.
COPIED_SLUGS = ("k", "n_clusters", "n_components", "eps", "min_samples")


@dataclass
class Board:
    is_open: bool = False

    def close(self) -> None:
        self.is_open = False


def _is_open() -> bool:
    tab = current_tab()
    return tab.kept(Board).is_open and tab.settings["data"] == DRAWING


def draw_button() -> None:
    if _is_open():
        close = current_tab().kept(Board).close
        st.button("Done", icon=":material/check:", type="primary", on_click=close, key="draw")
    else:
        st.button("Draw", icon=":material/brush:", on_click=open_board, key="draw")


def open_board() -> None:
    """Start from the data on show, if they have two features and may go in a link."""
    tab = current_tab()
    settings, copied = tab.settings, {}
    if settings["data"] != DRAWING:
        with contextlib.suppress(InputError):
            may_copy = not settings["points"].packed and settings["data"] != UPLOAD
            if may_copy and settings.data.view.kind == "plane":
                copied = {slug: settings[slug] for slug in COPIED_SLUGS}
                copied["points"] = Drawing.copy_of(settings.data.view.xy)
        tab.choose(data=DRAWING, **copied)
    tab.kept(Board).is_open = True


def board() -> None:
    tab = current_tab()
    if not _is_open() or "data" in tab.settings.hidden:
        return

    def take(gesture: Gesture) -> None:
        tab.choose(points=tab.settings["points"].with_cells(gesture["cells"]))

    cells = tab.settings["points"].cells.ravel().tolist()
    with st.container(key="board-dock"):
        st.subheader("Draw your own data", anchor=False)
        mount("board", "board", {"cells": cells, "grid": GRID, "most": MOST_POINTS}, take)
