"""Handwritten digits and cluster centres as pictures, and the confusion matrix."""

import math
from collections.abc import Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure

SIDE, FULL_INK = 8, 16
# In pixels of a digit: the space beside each picture, and above it for its label.
GAP, LABEL_ROOM = 1, 3


def mosaic(images: Floats, labels: Sequence[str], n_columns: int, n_lines: int = 1) -> Figure:
    """Pictures in reading order, each under its label, on at least `n_lines` lines."""
    n_lines = max(n_lines, math.ceil(len(images) / n_columns))
    width, height = SIDE + GAP, SIDE + LABEL_ROOM
    tiles = np.full((n_lines * n_columns, height, width), np.nan)
    tiles[: len(images), LABEL_ROOM:, :SIDE] = images.reshape(-1, SIDE, SIDE)
    z = (
        tiles.reshape(n_lines, n_columns, height, width)
        .swapaxes(1, 2)
        .reshape(n_lines * height, -1)
    )
    lines, columns = np.divmod(np.arange(len(images)), n_columns)
    pictures = {
        "type": "heatmap",
        "name": "Pictures",
        "z": z,
        "zmin": 0,
        "zmax": FULL_INK,
        "colorscale": [[0, "#f1f3f6"], [1, "#000000"]],
        "showscale": False,
        "hoverinfo": "skip",
    }
    words = {
        "type": "scatter",
        "mode": "text",
        "name": "Labels",
        "x": columns * width + (SIDE - 1) / 2,
        "y": lines * height + LABEL_ROOM - 0.7,
        "text": list(labels),
        "textposition": "top center",
        "textfont": {"size": 14 if n_columns <= 6 else 11},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    still = {"visible": False, "fixedrange": True, "constrain": "domain"}
    layout = {
        "xaxis": still | {"range": [-0.5, z.shape[1] - 1.5], "constraintoward": "left"},
        "yaxis": still
        | {"range": [len(z) - 0.5, -0.5], "scaleanchor": "x", "constraintoward": "top"},
        "margin": {"l": 0, "r": 0, "t": 6, "b": 2},
        "uirevision": str(z.shape),
        "meta": {"aspect": (len(z) + 2) / z.shape[1]},
    }
    return Figure([pictures, words], layout)


def center_mosaic(centers: Floats, names: Integers | None) -> Figure:
    labels = [center_label(cluster, names) for cluster in range(len(centers))]
    return mosaic(centers, labels, max(5, math.ceil((2 * len(centers)) ** 0.5)), 2)


def center_label(cluster: int, names: Integers | None) -> str:
    if names is None or names[cluster] < 0:
        return f"#{cluster + 1}"
    return f"#{cluster + 1} <b>“{names[cluster]}”</b>"


def confusion_plot(confusion: Integers, truth: int, guess: int) -> Figure:
    """True digits down and names across, with a frame round one cell."""
    cells = {
        "type": "heatmap",
        "name": "Confusion",
        # The root keeps a dozen mistakes visible beside a diagonal of hundreds.
        "z": np.sqrt(confusion),
        "text": [[str(n or "") for n in line] for line in confusion.tolist()],
        "customdata": confusion,
        "texttemplate": "%{text}",
        "textfont": {"size": 12, "color": "#000"},
        "colorscale": [[0, "#f1f3f6"], [1, theme.PALETTE[5]]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hovertemplate": "true %{y}, named %{x}: %{customdata}<extra></extra>",
    }
    axis = {"dtick": 1, "showgrid": False, "fixedrange": True, "ticks": ""}
    ends = [-0.55, len(confusion) - 0.45]
    frame = {"x0": guess - 0.5, "x1": guess + 0.5, "y0": truth - 0.5, "y1": truth + 0.5}
    layout = {
        "xaxis": axis | {"title": {"text": "its cluster's name"}, "range": ends},
        "yaxis": axis | {"title": {"text": "true digit"}, "range": ends[::-1]},
        "shapes": [{"type": "rect", "line": {"color": theme.PALETTE[4], "width": 3}, **frame}],
    }
    return Figure([cells], layout)
