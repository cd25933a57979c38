"""Figures for looking at data before clustering: classes, found rows, loadings and variance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clustering.arrays import Floats
from clustering_ui.figures import theme
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.text import count, for_plotly, shortened

MOST_LOADINGS = 8
LONGEST_TICK = 20
ENOUGH_VARIANCE = 0.9


def map_axes() -> dict[str, Any]:
    """Axes whose numbers mean nothing."""
    bare = {"showticklabels": False, "showgrid": False}
    return {"xaxis": bare, "yaxis": bare | {"scaleanchor": "x"}, "margin": {"l": 6, "b": 6}}


def loadings_plot(loadings: Floats, features: Sequence[str]) -> Figure:
    """The features that weigh most in the first two components."""
    heaviest = np.argsort(-np.hypot(*loadings[:, :2].T), kind="stable")[:MOST_LOADINGS]
    heaviest = heaviest[np.argsort(-np.abs(loadings[heaviest, 0]), kind="stable")]
    names, places = [features[feature] for feature in heaviest], np.arange(len(heaviest))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": f"PC{axis + 1}",
            "x": loadings[heaviest, axis],
            "y": places,
            "hovertext": [for_plotly(name[:80]) for name in names],
            "marker": {
                "color": theme.color_of(axis),
                "pattern": {"shape": ("", "/")[axis], "size": 5},
            },
            "hovertemplate": f"%{{hovertext}}<br>PC{axis + 1}: %{{x:.2f}}<extra></extra>",
        }
        for axis in range(2)
    ]
    ticks = [for_plotly(shortened(name, LONGEST_TICK)) for name in names]
    layout = titled("weight", "", zeroline=True, zerolinecolor=theme.GREY)
    layout["yaxis"] = {
        "tickvals": places,
        "ticktext": ticks,
        "autorange": "reversed",
        "automargin": True,
        "showgrid": False,
    }
    top = features[int(np.abs(loadings[:, 0]).argmax())]
    caption = f"“{top[:40]}” weighs most in PC1." if loadings.any() else "Nothing varies."
    notes = (f"The top {len(names)} of {len(features):,}.",) if len(names) < len(features) else ()
    key = [KeyEntry("■", theme.color_of(0), "PC1"), KeyEntry("▨", theme.color_of(1), "PC2")]
    return Figure(traces, layout, "Loadings", caption, notes, key)


def variance_plot(shares: Floats) -> Figure:
    numbers, running = np.arange(1, len(shares) + 1), np.cumsum(shares)
    bars = {
        "type": "bar",
        "name": "Each",
        "x": numbers,
        "y": shares,
        "marker": {"color": theme.color_of(0)},
        "hovertemplate": "PC%{x}: %{y:.1%}<extra></extra>",
    }
    total = line(numbers, running, "Running total", dots=True, color=theme.GREY)
    total["hovertemplate"] = "Up to PC%{x}: %{y:.1%}<extra></extra>"
    layout = titled("component", "", dtick=1)
    layout["yaxis"] |= {"tickformat": ".0%", "range": [0, 1.05]}
    needed = min(len(shares), int(np.searchsorted(running, ENOUGH_VARIANCE)) + 1)
    caption = f"{running[needed - 1]:.0%} lies in {count(needed, 'component')}."
    key = [KeyEntry("■", theme.color_of(0), "each"), KeyEntry("━", theme.GREY, "running total")]
    return Figure([bars, total], layout, "Explained variance", caption, key=key)
