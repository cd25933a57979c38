"""Hierarchical clustering step by step, on the scatter and the dendrogram together."""

import numpy as np
import streamlit as st

from clustering_ui.features.hierarchical import merges, selecting
from clustering_ui.features.hierarchical.cutting import cut_at, cut_controls
from clustering_ui.features.hierarchical.notes import NOTES
from clustering_ui.figures.figure import Figure
from clustering_ui.session.tab import current_tab
from clustering_ui.text import count, for_markdown, rounded
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.asking_why import ask_why, choose_point
from clustering_ui.widgets.controls import accept, control, own_metric_control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.method_notes import method_notes
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.player import player

SCATTER, DENDROGRAM = 0, 1


@panel
def steps() -> None:
    settings = current_tab().settings
    data, (left, right) = settings.data, controls_and_figures()
    belongs_to("hierarchical")
    with left:
        control("linkage")
        own_metric_control("hierarchical")
        tree = job(merges.tree_of, data, settings.run("hierarchical", n_clusters=1))
        cut = cut_controls(tree)
        run = settings.run("hierarchical", n_clusters=cut.n_clusters)
        line = job(merges.cut_overlay, data, run, cut.height) or Figure([])
        on_scatter, on_tree, caption = Figure([]), Figure([]), line.caption
        if len(rows := selecting.selection().rows):
            marks = job(merges.selection_overlays, data, run, rows.tobytes())
            on_scatter, on_tree = marks or (on_scatter, on_tree)
            caption += f" {count(len(rows), 'point')} selected."
        st.markdown(for_markdown(caption))
        why = ask_why(merges.why, run)

    def on_plot(gesture: Gesture) -> None:
        hit = gesture.get("rows", [] if gesture.get("row") is None else [gesture["row"]])
        if gesture["type"] == "drag" and tree:
            accept("height", rounded(max(0, gesture["y"]), 4), lambda h: cut_at(tree, h))
        elif gesture["figure"] == DENDROGRAM:
            selecting.select_nodes(hit)
        elif gesture["figure"] == SCATTER:
            selecting.select_rows(np.array(hit, np.int64))
            choose_point(gesture)

    hidden = settings.hidden
    with right:
        player(
            job(merges.story, data, run, settings.shows_truth),
            lambda settings: settings.run("hierarchical"),
            heights=(500, 210, 105),
            on_gesture=on_plot,
            gestures=("click", "select"),
            draggable=hidden.isdisjoint(("height", "n_clusters"))
            and ("cut" not in hidden or cut.height is not None),
            overlays=[
                on_scatter.adding(*why.ring.data) if why else on_scatter,
                line.adding(*on_tree.data),
            ],
            ending=why.evidence if why else None,
        )
    selecting.merge_table()


data_picker(classes=False)
steps()
method_notes("hierarchical", NOTES)
