"""Dendrograms."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from clustering.arrays import NOISE, Integers
from clustering.methods.tree_layout import TreeLayout
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, Trace
from clustering_ui.text import for_plotly

MOST_BOXES = 30


def branches(layout: TreeLayout, link_clusters: Integers, *, sideways: bool = False) -> list[Trace]:
    """The links, coloured by cluster; -1 is grey. `sideways` puts the leaves along y."""
    colors = np.where(link_clusters == NOISE, NOISE, link_clusters % len(theme.PALETTE))
    # A gap after each link keeps the pen from joining it to the next.
    along, up = (np.column_stack([v, np.full(len(v), np.nan)]) for v in (layout.x, layout.y))
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "y" if sideways else "x": along[colors == color].ravel(),
            "x" if sideways else "y": up[colors == color].ravel(),
            "line": {"color": theme.color_of(color), "width": 1.5},
            "hovertemplate": f"height %{{{'x' if sideways else 'y'}:.4g}}<extra></extra>",
        }
        for color in np.unique(colors).tolist()
    ]


def dendrogram(
    layout: TreeLayout, labels: Integers, n_merged: int, leaf_names: Sequence[str] = ()
) -> Figure:
    """A tree whose first `n_merged` merges take the colour of their rows' `labels`."""
    clusters = layout.link_clusters(labels, n_merged)
    n_leaves, top = len(layout.leaf_rows), layout.top
    x_axis: dict[str, Any] = {"range": [-1, n_leaves], "showgrid": False, "showticklabels": False}
    if leaf_names:
        x_axis |= {
            "showticklabels": True,
            "tickvals": list(range(n_leaves)),
            "ticktext": [for_plotly(name[:20]) for name in leaf_names],
            "tickfont": {"size": 10},
            "automargin": True,
        }
    y_axis = {"title": {"text": "height"}, "range": [-0.03 * top, 1.1 * top]}
    leaves = {
        "type": "scatter",
        "mode": "markers",
        "name": "Leaves",
        "x": np.arange(n_leaves),
        "y": np.zeros(n_leaves),
        "text": layout.leaf_sizes,
        "marker": {"color": [theme.color_of(c) for c in labels[layout.leaf_rows]], "size": 4},
        "hovertemplate": "points here: %{text}<extra></extra>",
    }
    notes: tuple[str, ...] = ()
    if n_leaves < len(labels):
        notes = (f"The top {n_leaves} branches.",)
    traces = [*branches(layout, clusters), leaves]
    return Figure(traces, {"xaxis": x_axis, "yaxis": y_axis}, "Dendrogram", notes=notes)


def node_markers(layout: TreeLayout, n_rows: int) -> Trace:
    """Unseen markers on every leaf and link, whose `customdata` is the node."""
    n_leaves = len(layout.leaf_rows)
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "Nodes",
        "x": np.append(np.arange(n_leaves), layout.x[:, 1:3].mean(axis=1)),
        "y": np.append(np.zeros(n_leaves), layout.y[:, 1]),
        "customdata": np.append(layout.leaf_nodes, n_rows + layout.merges),
        "marker": {"opacity": 0},
        "unselected": {"marker": {"opacity": 0}},
        "hoverinfo": "skip",
    }


def cluster_boxes(layout: TreeLayout, labels: Integers, height: float) -> list[dict[str, Any]]:
    """A box round the leaves of each cluster, up to the cut."""
    clusters = labels[layout.leaf_rows]
    starts = np.flatnonzero(np.diff(clusters, prepend=-1, append=-1)).tolist()
    return [
        {
            "type": "rect",
            "layer": "below",
            "x0": first - 0.4,
            "x1": after - 0.6,
            "y0": 0,
            "y1": height,
            "fillcolor": theme.translucent(theme.color_of(clusters[first]), 0.1),
            "line": {"color": theme.color_of(clusters[first]), "width": 1},
        }
        for first, after in list(pairwise(starts))[:MOST_BOXES]
    ]
