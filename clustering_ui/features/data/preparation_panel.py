"""The controls for scaling and missing values, which hold on every page."""

import streamlit as st

from clustering.prepared_data import Data
from clustering_ui.settings.settings import PREPARATION_SLUGS
from clustering_ui.text import for_markdown
from clustering_ui.widgets.controls import control


def preparation(data: Data | None) -> None:
    """`data` is None if they cannot be prepared, when these controls may be the remedy."""
    is_matrix = data is not None and data.prepared.distances is not None
    with st.container(horizontal=True):
        for slug in PREPARATION_SLUGS:
            control(slug, labelled=True, disabled=is_matrix)
    if data is not None:
        st.caption(for_markdown(_account(data)))


def _account(data: Data) -> str:
    prepared, notes = data.prepared, list(data.prepared.notes)
    if data.prepared.distances is None:
        if not (prepared.n_dropped or prepared.n_filled):
            notes.insert(0, "No feature has a missing value.")
        if prepared.scaling == "none":
            notes.append("Features keep their own units.")
    return " ".join(notes)
