"""The tables of the data page."""

import pandas as pd
import streamlit as st

from clustering.arrays import Integers
from clustering.prepared_data import Data
from clustering_ui.session.tab import current_tab

MOST_ROWS, MOST_COLUMNS = 500, 60


def visible_frame(data: Data) -> pd.DataFrame:
    """The table, without its known class while a lesson keeps that secret."""
    frame, secret = data.dataset.frame, data.dataset.column_for("class")
    return (
        frame
        if secret is None or current_tab().settings.shows_truth
        else frame.drop(columns=secret)
    )


def show_rows(frame: pd.DataFrame, rows: Integers, *, height: int, key: str) -> None:
    """Some of a table's rows, numbered from 1 as the pictures number them."""
    shown = frame.iloc[rows[:MOST_ROWS], :MOST_COLUMNS].set_axis(rows[:MOST_ROWS] + 1)
    height = min(height, 28 * len(shown) + 38)
    st.dataframe(shown, height=height, row_height=28, placeholder="missing", key=key)
    parts = [
        f"{some:,} of {every:,} {noun}"
        for some, every, noun in zip(
            shown.shape, (len(rows), frame.shape[1]), ("rows", "columns"), strict=True
        )
        if some < every
    ]
    if parts:
        st.caption(f"The first {' and '.join(parts)}.")
