"""Bring a table in, see how it was read and prepared, correct either, and look at it."""

import numpy as np
import streamlit as st

from clustering import InputError
from clustering.prepared_data import Data
from clustering_ui.features.data.columns_panel import columns_panel, fixed_columns
from clustering_ui.features.data.picture_panel import picture_panel
from clustering_ui.features.data.preparation_panel import preparation
from clustering_ui.features.data.reading_offers import offers
from clustering_ui.features.data.reading_panel import reading
from clustering_ui.features.data.row_table import show_rows, visible_frame
from clustering_ui.session.inbox import Draft
from clustering_ui.session.tab import current_tab
from clustering_ui.text import for_markdown
from clustering_ui.widgets.data_picker import FIND_PAGE, data_picker
from clustering_ui.widgets.uploader import inbox, paste_box, uploader

PREVIEW_HEIGHT, BUILT_IN_HEIGHT = 150, 412

tab = current_tab()


def own_file() -> Draft | None:
    """The file to show: one that awaits correction, or else the one in use."""
    upload = tab.settings.own_table
    if inbox().draft or upload is None or upload.file is None:
        return inbox().draft
    return Draft(upload.file, upload.table, sheets=upload.table.sheets)


def own_table(own: Draft) -> None:
    with st.container(key="preview-area"):
        if own.table is not None:
            offers(own.file, own.table)
            rows = np.arange(len(own.table.frame))
            show_rows(own.table.frame, rows, height=PREVIEW_HEIGHT, key="preview")
    with st.container(key="reading-area"):
        reading(own.file, own.table, own.sheets)
    if own.table is not None:
        columns_panel(own.file, own.table)


def built_in_table(data: Data) -> None:
    frame = visible_frame(data)
    height = BUILT_IN_HEIGHT if data.dataset.kinds is None else PREVIEW_HEIGHT
    show_rows(frame, np.arange(len(frame)), height=height, key="preview")
    if tab.settings.shows_truth:
        fixed_columns(data.dataset)


data: Data | None = None
with st.container(key="data-top"):
    try:
        data = data_picker(on_data_page=True)
    except InputError as error:
        st.warning(for_markdown(error), icon=":material/error:")

own = own_file()
grid = st.grid(2, min_column_width=480, gap="large", key="data-page")
with grid.cell():
    if "data" not in tab.settings.hidden:
        with st.container(horizontal=True, vertical_alignment="center", key="data-in"):
            uploader()
            paste_box()
    if own:
        own_table(own)
    elif data:
        built_in_table(data)
with grid.cell():
    if own and own.problem:
        st.caption("Until this file can be used, the other pages keep their data and settings.")
    else:
        if data:
            with st.container(key="next-step"):
                st.page_link(FIND_PAGE, label="Next: find the clusters", icon=":material/search:")
        preparation(data)
        if data:
            picture_panel()
