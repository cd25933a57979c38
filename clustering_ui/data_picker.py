"""The bar that chooses the data, shown at the top of every page that works on them."""

import streamlit as st

from clustering import InputError, read_table
from clustering.data.catalogue import CATALOGUE
from clustering_ui import state
from clustering_ui.controls import control
from clustering_ui.data import Data
from clustering_ui.drawing_board import draw_button
from clustering_ui.parameters.core import DRAWING, UPLOAD
from clustering_ui.parameters.kinds import Span, round_span
from clustering_ui.text import count, for_markdown
from clustering_ui.upload import Upload

UPLOADER_KEY = "upload"
SEEDS = Span(0, 200)


def data_picker(*, classes: bool = True) -> Data:
    """Show the bar and return the current data. `classes` offers the true-classes switch."""
    tab = state.current()
    with st.container(horizontal=True, vertical_alignment="center", key="data-bar"):
        own = [DRAWING] * bool(tab["points"].packed or tab["data"] == DRAWING)
        control("data", only=[*CATALOGUE, *own, *[UPLOAD] * bool(tab.upload)], width=180)
        if tab.recipe:
            control("n")
            control("noise", span=round_span(3 * tab.recipe.noise or 0.2, 30, from_zero=True))
            control("seed", span=SEEDS)
        else:
            st.space("stretch")
        if classes and tab["data"] != DRAWING:
            control("classes", disabled=tab.data.classes is None)
        if "data" not in tab.hidden:
            draw_button()
            uploader(width=120)
    st.caption(for_markdown(_describe(tab)))
    return tab.data


def uploader(*, width: int | None = None) -> None:
    st.file_uploader(
        "Your own table",
        key=UPLOADER_KEY,
        on_change=_take_upload,
        label_visibility="collapsed",
        width=width or "stretch",
    )


def _take_upload() -> None:
    """A file that cannot be read leaves the data and the settings as they were."""
    tab, file = state.current(), st.session_state[UPLOADER_KEY]
    if file is None:
        return
    try:
        tab.upload = Upload(file.name, read_table(file.getvalue(), file.name))
    except InputError as error:
        tab.notices = [f"{file.name} could not be used. {error}"]
    else:
        tab["data"] = UPLOAD


def _describe(tab: state.State) -> str:
    data, entry = tab.data, CATALOGUE.get(tab["data"])
    size = f"{count(data.n_rows, 'row')}, {count(data.values.shape[1], 'feature')}"
    parts = [entry.about if entry else f"{data.title}:"]
    parts.append(
        f"{size}, all clustered and drawn on PCA axes." if data.view.kind == "pca" else f"{size}."
    )
    parts += data.prepared.notes
    if tab["data"] == UPLOAD and tab.upload:
        parts += tab.upload.table.notes
    elif entry and entry.credit:
        parts.append(f"Source: {entry.credit}")
    return " ".join(parts)
