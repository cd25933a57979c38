"""A table as colours, with its rows and columns ordered by their dendrograms."""

import math

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering.methods.hierarchy import EUCLIDEAN_LINKAGES, LINKAGES
from clustering_ui.features.heatmap import analysis as views
from clustering_ui.session import state
from clustering_ui.session.data import Data
from clustering_ui.settings.kinds import Span
from clustering_ui.text import for_markdown
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.suggested import suggested

MOST_CLUSTERS, MOST_DRAGGED = 12, 50
GUIDE = """
Each cell is a number of the table. A dendrogram puts alike rows, or columns, side by side, and
the further from the cells two branches join, the less alike they are. Any branch could be
flipped, so neighbours on different branches need not be alike.

Drag the dashed line to cut the tree; the strip shows the clusters. Drag over the cells to zoom.

Correlation distance compares the shape of two rows and ignores their level. Ward and centroid
linkage need Euclidean distance.

Missing cells are never filled in here. Two rows are compared on the columns that both have, and
the sum is scaled up to all the columns, as R's `dist` does.
"""

tab = state.current()


def choose_settings(data: Data) -> views.Settings:
    is_matrix = data.distances is not None
    distance = "euclidean" if is_matrix else control("distance")
    linkages = [
        name for name in LINKAGES if distance == "euclidean" or name not in EUCLIDEAN_LINKAGES
    ]
    linkage = control("linkage", only=linkages)
    scaling = "none" if is_matrix else suggested("heat_scaling", views.suggested_scaling(data))
    row_tree = control("row_tree")
    # The votes' columns are years, which mean most in their own order.
    column_tree = suggested(
        "column_tree", tab["data"] != "votes" and len(data.dataset.features) > 2
    )
    return views.Settings(scaling, control("transpose"), linkage, distance, row_tree, column_tree)


@panel
def picture(data: Data, settings: views.Settings, named: bool, side: DeltaGenerator) -> None:
    n_rows = len(data.dataset.features) if settings.transposed else data.n_rows
    with side:
        if settings.row_tree:
            k = control("n_clusters", span=Span(1, min(MOST_CLUSTERS, n_rows)))
            control("heat_cluster", only=[str(c) for c in range(min(k, n_rows) + 1)])
    cluster = int(tab["heat_cluster"])
    heatmap = job(views.heatmap_view, data, settings, named, tab["n_clusters"], cluster)

    def cut(gesture: Gesture) -> None:
        height = gesture.get("x")
        if heatmap and heatmap.tree and isinstance(height, int | float) and math.isfinite(height):
            tab["n_clusters"] = min(MOST_DRAGGED, heatmap.tree.count_at(max(0.0, height)))

    problems = st.container(key="heatmap-problems")
    for problem in heatmap.problems if heatmap else ():
        problems.warning(for_markdown(problem), icon=":material/error:")
    figure, height = (heatmap.figure, heatmap.height) if heatmap else (None, views.HEIGHT)
    on_gesture = None if "n_clusters" in tab.hidden else cut
    chart("heatmap", figure, height, on_gesture=on_gesture, gestures=())
    if heatmap and heatmap.tree and not settings.transposed:
        st.download_button(
            "Download each row's cluster",
            lambda: views.membership(heatmap).to_csv(index=False),
            "heatmap-clusters.csv",
            "text/csv",
            on_click="ignore",
        )


tab.prefer("votes")
data = data_picker(classes=False, raw=True)
left, right = st.columns([1, 4.4], gap="medium")
with left:
    settings = choose_settings(data)
    named = control("heat_names")
    cut_controls = st.container()
    with st.popover("How to read this", width="stretch"):
        st.markdown(GUIDE)
with right:
    picture(data, settings, named, cut_controls)
