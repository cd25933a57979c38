"""A table as colours, with its rows and columns ordered by their dendrograms."""

import math

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering.prepared_data import Data
from clustering_ui.export.table import csv_bytes
from clustering_ui.features.heatmap import analysis as views
from clustering_ui.features.heatmap.membership import membership
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.text import for_markdown
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.binding import download
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control, own_metric_control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel

MOST_CLUSTERS, MOST_DRAGGED = 12, 50
GUIDE = """
Each cell is a number of the table. A dendrogram puts alike rows, or columns, side by side, and
the further from the cells two branches join, the less alike they are. Any branch could be
flipped, so neighbours on different branches need not be alike.

Drag the dashed line to cut the tree; the strip shows the clusters. Drag over the cells to zoom.

Correlation distance compares the shape of two rows and ignores their level. Ward and centroid
linkage need Euclidean distance.

Two rows with missing cells are compared on the columns that both have, and the sum is scaled up
to all the columns, as R's `dist` does. If some rows share no column, the tree fills the gaps from
similar rows. You can also drop or fill such rows on the Data page.
"""

tab = current_tab()


def arrangement_controls(data: Data) -> None:
    belongs_to("hierarchical")
    own_metric_control("hierarchical")
    control("linkage")
    if data.prepared.distances is None:
        control("heat_scaling")
    for slug in ("row_tree", "column_tree", "transpose", "heat_names"):
        control(slug)


@panel
def picture(data: Data, side: DeltaGenerator) -> None:
    arrangement, named = views.Arrangement.of(tab.settings), tab.settings["heat_names"]
    belongs_to("hierarchical")
    n_rows = len(data.dataset.features) if arrangement.transposed else data.n_rows
    with side:
        if arrangement.row_tree:
            control("n_clusters", span=Span(1, min(MOST_CLUSTERS, n_rows)))
            control("heat_cluster")
    cluster, upload = int(tab.settings["heat_cluster"]), tab.settings.own_table
    request = data, arrangement, named, tab.settings["n_clusters"], cluster
    heatmap = job(views.heatmap_view, *request)

    def cut(gesture: Gesture) -> None:
        height = gesture.get("x")
        if heatmap and heatmap.tree and isinstance(height, int | float) and math.isfinite(height):
            n_clusters = heatmap.tree.hierarchy.count_at(max(0.0, height))
            tab.choose(n_clusters=min(MOST_DRAGGED, n_clusters))

    def as_csv() -> bytes:
        table = membership(data, arrangement, views.heatmap_view(*request))
        return csv_bytes(table, upload.table if upload else None)

    problems = st.container(key="heatmap-problems")
    for problem in heatmap.problems if heatmap else ():
        problems.warning(for_markdown(problem), icon=":material/error:")
    figure, height = (heatmap.figure, heatmap.height) if heatmap else (None, views.HEIGHT)
    on_gesture = None if "n_clusters" in tab.settings.hidden else cut
    chart("heatmap", figure, height, on_gesture=on_gesture, gestures=())
    if heatmap and heatmap.tree and not arrangement.transposed:
        download("Download each row's cluster", as_csv, "heatmap-clusters.csv")


data = data_picker(classes=False, raw=True)
left, right = st.columns([1, 4.4], gap="medium")
with left:
    arrangement_controls(data)
    cut_controls = st.container()
    with st.popover("How to read this", width="stretch"):
        st.markdown(GUIDE)
with right:
    picture(data, cut_controls)
