"""Hierarchical clustering step by step, on the scatter and the dendrogram together."""

import numpy as np
import streamlit as st

from clustering.arrays import Integers
from clustering.methods.hierarchy import EUCLIDEAN_LINKAGES, Hierarchy
from clustering_ui.features.hierarchical import merges
from clustering_ui.figures.figure import Figure
from clustering_ui.session import state
from clustering_ui.settings.kinds import round_span
from clustering_ui.text import count, for_markdown, rounded
from clustering_ui.widgets.asking_why import ask_why, choose_point
from clustering_ui.widgets.controls import accept, control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.method_notes import method_notes
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.player import player

SCATTER, DENDROGRAM = 0, 1

tab = state.current()


def select(rows: Integers) -> None:
    st.session_state["selected"] = tab.data.recipe, rows[(rows >= 0) & (rows < tab.data.n_rows)]


def select_nodes(nodes: list[int]) -> None:
    select(merges.rows_under(tab.data, tab.run("hierarchical"), tuple(nodes)))


def on_plot(gesture: Gesture) -> None:
    hit = gesture.get("rows", [] if gesture.get("row") is None else [gesture["row"]])
    if gesture["type"] == "drag":
        tab["cut"] = "height"
        accept("height", rounded(max(0, gesture["y"]), 4))
    elif gesture["figure"] == DENDROGRAM:
        select_nodes(hit)
    elif gesture["figure"] == SCATTER:
        select(np.array(hit, np.int64))
        choose_point(gesture)


def cut_controls(tree: Hierarchy | None) -> float | None:
    """Show the cut's controls. Returns the height, if the cut is by height."""
    if control("cut") == "count" or tree is None:
        tab.reset(*["height"] * (tab["cut"] == "count"))
        control("n_clusters")
        return None
    if tab["height"] is None:
        tab["height"] = rounded(tree.cut_height(min(tab["n_clusters"], tree.n_rows)), 4)
    height: float = control(
        "height", span=round_span(1.05 * tree.heights.max(initial=0) or 1, from_zero=True)
    )
    tab.values["n_clusters"] = tree.count_at(height)
    return height


def merge_table() -> None:
    whole = tab.run("hierarchical", n_clusters=1)
    table = job(merges.merge_table, tab.data, whole)
    left, right = controls_and_figures("The merges")
    left.caption(
        "A negative number is a point, and a positive one an earlier merge. Select a row to see "
        f"its points. Large trees list their last {merges.TABLE_ROWS} merges."
    )
    left.markdown(job(merges.cophenetic_sentence, tab.data, whole, slow=True) or "")
    if table is not None:

        def on_row() -> None:
            chosen = table.index[st.session_state["merge-table"].selection.rows]
            select_nodes([int(table.index[-1] + merge) for merge in chosen])

        right.dataframe(
            table,
            key="merge-table",
            height=280,
            hide_index=False,
            on_select=on_row,
            selection_mode="single-row",
            alt="The merges",
        )


@panel
def steps() -> None:
    data, (left, right) = tab.data, controls_and_figures()
    with left:
        euclidean_only = control("linkage") in EUCLIDEAN_LINKAGES or data.distances is not None
        control("distance", only=["euclidean"] if euclidean_only else None, disabled=euclidean_only)
        height = cut_controls(job(merges.tree_of, data, tab.run("hierarchical", n_clusters=1)))
        run = tab.run("hierarchical")
        cut = job(merges.cut_overlay, data, run, height) or Figure([])
        recipe, rows = st.session_state.get("selected", (None, ()))
        on_scatter, on_tree = Figure([]), Figure([])
        if recipe == data.recipe and len(rows):
            on_scatter, on_tree = job(merges.selection_overlays, data, run, rows.tobytes()) or (
                on_scatter,
                on_tree,
            )
            cut = cut.but(caption=f"{cut.caption} {count(len(rows), 'point')} selected.")
        st.markdown(for_markdown(cut.caption))
        why = ask_why(merges.why, run)
    with right:
        player(
            job(merges.story, data, run, tab.shows_truth),
            data.recipe,
            heights=(500, 210, 105),
            on_gesture=on_plot,
            gestures=("click", "select"),
            draggable="height" not in tab.hidden
            and ("cut" not in tab.hidden or height is not None),
            overlays=[
                on_scatter.adding(*why.ring.data) if why else on_scatter,
                cut.adding(*on_tree.data),
            ],
            ending=why.evidence if why else None,
        )
    merge_table()


data_picker(classes=False)
steps()
method_notes("hierarchical")
