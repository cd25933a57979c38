"""A heatmap between its dendrograms. Row i stands at y = i and column j at x = j."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.data.cells import band_means
from clustering.methods.tree_layout import TreeLayout
from clustering_ui.figures import theme
from clustering_ui.figures.dendrogram import branches
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.overlays import rule
from clustering_ui.text import count, for_plotly, number

# More rows or columns than a screen has pixels for are averaged into bands.
MOST_ROW_BANDS, MOST_COLUMN_BANDS = 500, 150
MOST_CROSSES, MOST_CROSSED_ROWS = 1000, 100
DIVERGING = [[0, "#1b5fa8"], [0.25, "#7fb2dc"], [0.5, "#f7f7f7"], [0.75, "#f0a868"], [1, "#b3400a"]]
# In standard deviations.
SCALED_LIMIT = 3.0
TREE_WIDTH, STRIP_WIDTH, TREE_HEIGHT = 0.17, 0.03, 0.13


@dataclass(frozen=True, eq=False)
class Side:
    """The bands along one axis. Band i lies between `edges[i]` and `edges[i + 1]`."""

    edges: Floats
    names: list[str]
    band: int
    labelled: bool

    @classmethod
    def of(cls, names: Sequence[str], first: int, most: int, labelled: bool) -> "Side":
        band = math.ceil(len(names) / most)
        starts = np.arange(0, len(names), band)
        words = [_band_name(names[start : start + band]) for start in starts.tolist()]
        return cls(first + np.append(starts, len(names)) - 0.5, words, band, labelled)

    @property
    def middles(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def axis(self) -> dict[str, Any]:
        """Hover text comes from the ticks, so they are there even when not shown."""
        return {
            "range": [self.edges[0], self.edges[-1]],
            "tickvals": self.middles,
            "ticktext": self.names,
            "showticklabels": self.labelled,
            "ticks": "",
            "ticklabeloverflow": "allow",
            "tickfont": {"size": 11 if len(self.names) <= 35 else 10},
            "showgrid": False,
            "automargin": True,
        }


def _band_name(names: Sequence[str]) -> str:
    first = for_plotly(names[0][:28])
    return f"{first} and {len(names) - 1} more" if len(names) > 1 else first


def cell_plot(
    cells: Floats,
    rows: Side,
    columns: Side,
    whole: Floats,
    *,
    scaled: bool,
) -> Figure:
    """The cells alone, on axes x2 and y. The `whole` table sets the colours."""
    z = band_means(band_means(cells, rows.band).T, columns.band).T
    low, high = _color_limits(whole, scaled)
    notes = []
    if np.nanmin(cells) < low or np.nanmax(cells) > high:
        notes.append(f"Colours stop at {number(low)} and {number(high)}.")
    for side, noun in ((rows, "rows"), (columns, "columns")):
        if side.band > 1:
            notes.append(f"Each band averages {side.band:,} neighbouring {noun}.")
    place = {"type": "heatmap", "x": columns.edges, "y": rows.edges, "xaxis": "x2"}
    bar = {
        "x": 0,
        "xref": "container",
        "xanchor": "left",
        "thickness": 10,
        "len": 0.5,
        "outlinewidth": 0,
        "xpad": 4,
    }
    traces = [
        place
        | {
            "name": "Cells",
            "z": z,
            "zmin": low,
            "zmax": high,
            "colorscale": DIVERGING if scaled else "Viridis",
            "colorbar": bar | {"title": {"text": "SDs" if scaled else ""}},
            "hoverongaps": False,
            "hovertemplate": "%{y}<br>%{x}: %{z:.5~g}<extra></extra>",
        }
    ]
    key = []
    n_missing = int(np.isnan(cells).sum())
    if np.isnan(z).any():
        traces += _missing(np.isnan(z), rows, columns, place)
        words = f"missing ({n_missing:,})" if z.shape == cells.shape else "missing"
        key.append(KeyEntry("☒", theme.GREY, words))
    if n_missing and z.shape != cells.shape:
        notes.append(f"The bands pass over {count(n_missing, 'missing cell')}.")

    downwards = {"range": [rows.edges[-1], rows.edges[0]], "side": "right", "anchor": "x2"}
    layout = {
        "xaxis2": columns.axis() | {"anchor": "y", "autotickangles": [0, -40, -90]},
        "yaxis": rows.axis() | downwards,
        "margin": {"l": 6, "r": 6, "t": 6, "b": 18},
    }
    return Figure(traces, layout, notes=tuple(notes), key=key)


def _color_limits(cells: Floats, scaled: bool) -> tuple[float, float]:
    """The range of the cells, short of any so wild that the rest would share one colour."""
    least, low, high, greatest = np.nanquantile(cells, [0, 0.01, 0.99, 1]).tolist()
    if scaled:
        reach = min(SCALED_LIMIT, max(-least, greatest)) or 1.0
        return -reach, reach
    reach = (high - low) or np.inf
    return max(least, low - reach), min(greatest, high + reach)


def _missing(gaps: Mask, rows: Side, columns: Side, place: Trace) -> list[Trace]:
    crossed = gaps.sum() <= MOST_CROSSES and len(gaps) <= MOST_CROSSED_ROWS
    # With no cross, a pale grey would pass for a value near the middle of the colours.
    shade = theme.translucent(theme.GREY, 0.35 if crossed else 1)
    traces = [
        place
        | {
            "name": "Missing",
            "z": np.where(gaps, 1.0, np.nan),
            "colorscale": [[0, shade], [1, shade]],
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": "%{y}<br>%{x}: missing<extra></extra>",
        }
    ]
    if crossed:
        down, across = np.nonzero(gaps)
        cross = {"symbol": "x-thin", "size": 4, "line": {"width": 1, "color": theme.GREY}}
        points = {"x": columns.middles[across], "y": rows.middles[down], "xaxis": "x2"}
        traces.append(
            {"type": "scatter", "mode": "markers", "marker": cross, "hoverinfo": "skip", **points}
        )
    return traces


def _over_cells(tree: TreeLayout) -> TreeLayout:
    """Move each leaf to the middle of the rows that it holds."""
    middles = np.cumsum(tree.leaf_sizes) - (tree.leaf_sizes + 1) / 2
    return replace(tree, x=np.interp(tree.x, np.arange(len(middles)), middles))


def with_column_tree(picture: Figure, tree: TreeLayout) -> Figure:
    links = branches(_over_cells(tree), np.full(len(tree.merges), -1))
    layout = picture.layout | {
        "yaxis": picture.layout["yaxis"] | {"domain": [0, 1 - TREE_HEIGHT]},
        "yaxis2": {
            "domain": [1 - TREE_HEIGHT + 0.005, 1],
            "range": [0, 1.03 * tree.top],
            "anchor": "x2",
            "visible": False,
            "fixedrange": True,
        },
    }
    on_top = [link | {"xaxis": "x2", "yaxis": "y2", "name": "Column tree"} for link in links]
    return picture.but(data=[*picture.data, *on_top], layout=layout)


def with_row_tree(
    picture: Figure, tree: TreeLayout, link_clusters: Integers, labels: Integers, cut: float | None
) -> Figure:
    """Add the tree and the strip of `labels`, which are in the order of the leaves.

    With no `cut`, the picture holds one cluster, and the tree is scaled to that cluster's branch.
    """
    tree, (bottom, first) = _over_cells(tree), picture.layout["yaxis"]["range"]
    inside = ((tree.x > first) & (tree.x < bottom)).all(axis=1)
    if cut is None:
        inside &= link_clusters >= 0
    tree = replace(tree, x=tree.x[inside], y=tree.y[inside])
    links = branches(tree, link_clusters[inside], sideways=True)
    beside = {"anchor": "y", "fixedrange": True, "showgrid": False}
    layout = picture.layout | {
        "xaxis": beside
        | {"domain": [0, TREE_WIDTH], "range": [1.12 * tree.top, 0], "nticks": 4, "ticks": ""},
        "xaxis3": beside
        | {"domain": [TREE_WIDTH + 0.003, TREE_WIDTH + STRIP_WIDTH], "visible": False},
        "xaxis2": picture.layout["xaxis2"] | {"domain": [TREE_WIDTH + STRIP_WIDTH + 0.004, 1]},
    }
    handles = []
    if cut is not None:
        line = rule("x", cut) | {"yref": "y domain"}
        layout["shapes"], handles = [line], [{"x": cut, "label": "Cut"}]
    links = [link | {"name": "Row tree"} for link in links]
    traces = [*picture.data, *links, *_strip(labels, bottom - first)]
    return picture.but(data=traces, layout=layout, handles=handles)


def _strip(labels: Integers, n_shown: float) -> list[Trace]:
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
    edges, clusters = np.append(starts, len(labels)) - 0.5, labels[starts]
    n_colors = len(theme.PALETTE)
    scale = [[(i + end) / n_colors, theme.color_of(i)] for i in range(n_colors) for end in (0, 1)]
    roomy = np.diff(edges) >= n_shown / 51
    strip = {
        "type": "heatmap",
        "name": "Clusters",
        "xaxis": "x3",
        "x": [0, 1],
        "y": edges,
        "z": clusters[:, None] % n_colors,
        "text": clusters[:, None] + 1,
        "zmin": -0.5,
        "zmax": n_colors - 0.5,
        "colorscale": scale,
        "showscale": False,
        "hovertemplate": "Cluster %{text}<extra></extra>",
    }
    numbers = {
        "type": "scatter",
        "mode": "text",
        "xaxis": "x3",
        "x": np.full(roomy.sum(), 0.5),
        "y": ((edges[1:] + edges[:-1]) / 2)[roomy],
        "text": [str(cluster + 1) for cluster in clusters[roomy]],
        "textfont": {"color": "#000", "weight": 600},
        "hoverinfo": "skip",
    }
    return [strip, numbers]
