"""A grid of tiny scatters as one figure, since a page can hold only a few WebGL figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.arrays import NOISE, Floats, Integers
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, Picked, Trace
from clustering_ui.text import formatted

# A cell is this wide and 1 high. Its points keep to the left, and its words to the right.
CELL_WIDTH = 1.65
_POINTS_BOX, _POINTS_MIDDLE = np.array([1.1, 0.86]), np.array([0.62, 0.5])


@dataclass(frozen=True)
class Thumbnail:
    """A few points of one run. It has none if the run failed, and `about` then says why."""

    xy: Floats
    labels: Integers
    about: str
    n_clusters: int = 0
    ari: float | None = None
    recovered: bool = False


def cell_at(x: float, y: float) -> tuple[int, int]:
    """The row and column under a point of the figure."""
    return int(np.floor(-y)), int(np.floor(x / CELL_WIDTH))


def gallery_plot(
    cells: Mapping[tuple[int, int], Thumbnail], rows: Sequence[str], columns: Sequence[str]
) -> Figure:
    """`cells` holds the finished runs by row and column. The rest show as empty boxes."""
    places = [(row, column) for row in range(len(rows)) for column in range(len(columns))]
    corners = np.array([[column * CELL_WIDTH, -row - 1] for row, column in places])
    thumbnails = [cells.get(place) for place in places]
    words: Trace = {
        "type": "scatter",
        "mode": "text",
        "name": "Cells",
        "x": corners[:, 0] + CELL_WIDTH - 0.24,
        "y": corners[:, 1] + 0.5,
        "text": [_words(thumbnail) for thumbnail in thumbnails],
        "textfont": {"size": 11},
        "hovertext": [thumbnail.about if thumbnail else "Working…" for thumbnail in thumbnails],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }
    pairs = list(zip(thumbnails, corners, strict=True))
    layout = {
        "xaxis": _axis(columns, CELL_WIDTH) | {"side": "top", "tickangle": 0},
        "yaxis": _axis([name.replace(" ", "<br>") for name in rows], -1) | {"scaleanchor": "x"},
        "margin": {"l": 84, "t": 24, "b": 2},
        "hoverdistance": 80,
        "shapes": [_box(thumbnail, corner) for thumbnail, corner in pairs],
    }
    drawn = [(cell, corner) for cell, corner in pairs if cell and len(cell.xy)]
    return Figure([words, *_points(drawn)], layout)


def _points(drawn: Sequence[tuple[Thumbnail, Floats]]) -> list[Trace]:
    if not drawn:
        return []
    x, y = np.vstack([_fitted(cell.xy) + corner for cell, corner in drawn]).T
    labels = np.concatenate([cell.labels for cell, _ in drawn])
    looks = np.where(labels == NOISE, NOISE, labels % len(theme.PALETTE)) + 1
    return [
        {
            "type": "scattergl",
            "mode": "markers",
            "name": f"Cluster {look}" if look else "Noise",
            "x": Picked(x, looks, look),
            "y": Picked(y, looks, look),
            "marker": {
                "color": theme.color_of(look - 1),
                "symbol": theme.symbol_of(look - 1),
                "size": 3.2 if look else 2.4,
            },
            "hoverinfo": "skip",
        }
        for look in np.unique(looks).tolist()
    ]


def _fitted(xy: Floats) -> Floats:
    """Scaled alike on both axes to fill a cell."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    placed: Floats = (xy - (low + high) / 2) / ((high - low) / _POINTS_BOX).max() + _POINTS_MIDDLE
    return placed


def _words(cell: Thumbnail | None) -> str:
    if cell is None:
        return "…"
    if not len(cell.xy):
        return "no fit"
    score = "" if cell.ari is None else "<br>" + formatted(cell.ari, "z.2f")
    tick = "<br>✓" if cell.recovered else ""
    return f"k {cell.n_clusters}{score}{tick}"


def _box(cell: Thumbnail | None, corner: Floats) -> dict[str, Any]:
    (x, y), gap = corner.tolist(), 0.025
    tint, opacity = (theme.PALETTE[2], 0.12) if cell and cell.recovered else (theme.GREY, 0.06)
    return {
        "type": "rect",
        "layer": "below",
        "x0": x + gap,
        "x1": x + CELL_WIDTH - gap,
        "y0": y + gap,
        "y1": y + 1 - gap,
        "fillcolor": theme.translucent(tint, opacity),
        "line": {"width": 0},
    }


def _axis(names: Sequence[str], step: float) -> dict[str, Any]:
    return {
        "tickvals": [(place + 0.5) * step for place in range(len(names))],
        "ticktext": list(names),
        "tickfont": {"size": 12},
        "range": sorted([0, len(names) * step]),
        "constrain": "domain",
        "showgrid": False,
        "fixedrange": True,
    }
