"""The controls for scaling and missing values, which hold on every page."""

from functools import partial

import streamlit as st

from clustering_ui.parameters import parameter
from clustering_ui.session import state
from clustering_ui.session.data import Data
from clustering_ui.settings.kinds import Choice
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import pick


def preparation(data: Data | None) -> None:
    """`data` is None if they cannot be prepared, when these controls may be the remedy."""
    tab = state.current()
    with st.container(horizontal=True):
        for slug in ("scaling", "missing"):
            row = parameter(slug)
            assert isinstance(row, Choice)
            if tab.offers(slug):
                pick(
                    row.label,
                    f"control-{slug}",
                    row.options,
                    tab.values.get(slug, row.default),
                    partial(_change, slug),
                    help=row.help,
                    disabled=data is not None and data.distances is not None,
                )
    if data is not None:
        st.caption(for_markdown(_account(data)))


def _change(slug: str, value: str) -> None:
    tab = state.current()
    tab[slug] = value


def _account(data: Data) -> str:
    prepared, notes = data.prepared, list(data.prepared.notes)
    if data.distances is None:
        if not (prepared.n_dropped or prepared.n_filled):
            notes.insert(0, "No feature has a missing value.")
        if prepared.scaling == "none":
            notes.append("Features keep their own units.")
    return " ".join(notes)
