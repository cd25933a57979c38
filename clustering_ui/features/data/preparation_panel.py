"""The controls for preparing the data, which hold on every page, and what they did."""

from dataclasses import replace

import streamlit as st

from clustering.arrays import Integers
from clustering.prepared_data import Data
from clustering_ui.session.tab import current_tab
from clustering_ui.text import count, for_markdown
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.uploader import inbox

FEWER_SLUGS = ("most_variable", "components")
# More notes than this are folded away.
MOST_OPEN_NOTES = 2


def preparation(data: Data | None) -> None:
    """`data` is None if they cannot be prepared, when these controls may be the remedy."""
    tab = current_tab()
    is_matrix = data is not None and data.prepared.distances is not None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for slug in ("scaling", "missing"):
            control(slug, labelled=True, disabled=is_matrix)
        if any(map(tab.offers, FEWER_SLUGS)):
            with st.popover("Fewer features", disabled=is_matrix, key="fewer-features"):
                for slug in FEWER_SLUGS:
                    control(slug, width=220)
    with st.container(key="preparation-notes", gap="xsmall"):
        if data is not None:
            _account(data)
        _rows_left_out()


def _account(data: Data) -> None:
    prepared = data.prepared
    notes = [note for note in prepared.notes if note not in prepared.doubts]
    if prepared.distances is None:
        if not (prepared.n_dropped or prepared.n_filled):
            notes.insert(0, "No feature has a missing value.")
        if prepared.scaling == "none" and not prepared.log_shifts:
            notes.append("Features keep their own units.")
    if data.metric == "euclidean" and {"category", "yes_no"} & set(prepared.cells.kinds):
        notes.append("If the categories matter as much as the numbers, try Gower distance.")
    if prepared.doubts:
        st.caption(f":material/warning: {for_markdown(' '.join(prepared.doubts))}")
    if len(notes) <= MOST_OPEN_NOTES:
        st.caption(for_markdown(" ".join(notes)))
        return
    with st.expander("How the table was prepared", type="compact", key="prepared-how"):
        st.caption("\n".join(f"- {for_markdown(note)}" for note in notes))


def _rows_left_out() -> None:
    upload = current_tab().settings.own_table
    if upload and upload.file and upload.file.left_out:
        st.button(
            f"Bring back the {count(len(upload.file.left_out), 'row')} that you left out",
            type="tertiary",
            icon=":material/undo:",
            on_click=inbox().offer,
            args=(replace(upload.file, left_out=frozenset()), upload.table),
        )


def leave_out_button(data: Data, rows: Integers) -> None:
    """`rows` are rows of `data`. Only a user's own file can lose some, since no link holds them."""
    upload = current_tab().settings.own_table
    if upload and upload.file and 0 < len(rows) < data.n_rows - 1:
        label = "Leave out this row" if len(rows) == 1 else "Leave out these rows"
        if st.button(label, type="tertiary", icon=":material/block:"):
            left_out = upload.file.left_out.union(
                upload.table.rows[data.prepared.rows[rows]].tolist()
            )
            inbox().offer(replace(upload.file, left_out=left_out), upload.table)
            # The button is in a panel, and the whole page must follow.
            st.rerun()
