"""The picture of the prepared data, and the rows picked out of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from clustering.arrays import Integers
from clustering.prepared_data import Data
from clustering_ui.features.data import projections as views
from clustering_ui.features.data.preparation_panel import leave_out_button
from clustering_ui.features.data.row_table import show_rows, visible_frame
from clustering_ui.session.tab import current_tab
from clustering_ui.text import count
from clustering_ui.widgets.binding import bound, pick
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel

SCATTER_HEIGHT, DETAIL_HEIGHT = 340, 230


@dataclass
class PickedRows:
    """Text to look for or, without any, the rows lassoed in the data that `data_key` names."""

    sought: str = ""
    data_key: Hashable = None
    lassoed: list[int] = field(default_factory=list)


@panel
def picture_panel() -> None:
    tab = current_tab()
    data, picked = tab.settings.data, tab.kept(PickedRows)
    with st.container(horizontal=True, vertical_alignment="center", key="view-controls"):
        kind = control("projection", width=270)
        # A map always has longitude across.
        only_map = data.view.kind == "map" and len(data.prepared.features) == 2
        pair = _feature_pair(data) if kind == "pair" and not only_map else (0, 1)
    view = views.View(kind, pair)

    def lasso(gesture: Gesture) -> None:
        picked.sought, picked.data_key, picked.lassoed = "", data.key, gesture.get("rows", [])

    sought, with_classes = picked.sought.strip(), bool(tab.settings["classes"])
    # Each kind has its own slot, so that no picture stands under another's name.
    figure = job(views.scatter, data, view, with_classes, sought, slow=kind == "tsne", slot=kind)
    chart("data-scatter", figure, SCATTER_HEIGHT, on_gesture=lasso, gestures=["select"])

    st.text_input(
        "Find rows by name or number",
        placeholder="Lasso points to list their rows, or find rows by name or number",
        label_visibility="collapsed",
        **bound("find-rows", picked.sought, partial(setattr, picked, "sought")),
    )
    with st.container(key="selection"):
        rows = views.rows_matching(data, sought) if sought else _lassoed(data, picked)
        if sought or len(rows):
            thinned = figure is not None and figure.notes
            where = "in the lasso, of those drawn" if thinned else "in the lasso"
            with st.container(horizontal=True, vertical_alignment="center"):
                found = f"{count(len(rows), 'row')} {'found' if sought else where}."
                st.caption(found, width="content")
                leave_out_button(data, rows)
        if len(rows):
            show_rows(visible_frame(data), data.prepared.rows[rows], height=260, key="selected")
    # Under other distances the axes are not sums of features, and so have no loadings.
    if kind == "pca" and data.view.kind not in ("scaling", "map"):
        grid = st.grid(2, min_column_width=260, key="pca-details")
        with grid.cell():
            chart("data-loadings", job(views.loadings, data), DETAIL_HEIGHT)
        with grid.cell():
            chart("data-variance", job(views.explained_variance, data), DETAIL_HEIGHT)


def _feature_pair(data: Data) -> tuple[int, int]:
    tab, features = current_tab(), dict(enumerate(data.prepared.features, 1))
    chosen = {slug: min(tab.settings[slug], len(features)) for slug in ("across", "up")}
    tab.screen.values |= chosen
    for slug, number in chosen.items():
        if len(features) > 1 and tab.offers(slug):
            pick(
                slug.capitalize(),
                f"control-{slug}",
                features,
                number,
                partial(accept, slug),
                label_visibility="collapsed",
                icon=":material/arrow_forward:" if slug == "across" else ":material/arrow_upward:",
            )
    return chosen["across"] - 1, chosen["up"] - 1


def _lassoed(data: Data, picked: PickedRows) -> Integers:
    rows = picked.lassoed if picked.data_key == data.key else []
    return np.array(sorted({row for row in rows if row in range(data.n_rows)}), np.int64)
