"""Line charts: k-distances, information criteria, and the pieces that other curves share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats
from clustering.evaluation.information import Information, best_count
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.overlays import rule
from clustering_ui.text import number

CURVE_POINTS = 300


def line(x: ArrayLike, y: ArrayLike, name: str, *, dots: bool = False, **style: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines+markers" if dots else "lines",
        "name": name,
        "x": np.asarray(x),
        "y": np.asarray(y, float),
        "line": {"width": 2, **style},
        "hovertemplate": f"{name} %{{y:.6~g}} at %{{x:.4~g}}<extra></extra>",
    }


def ring(x: float, y: float, name: str) -> Trace:
    """Marks one point of a curve, such as its best."""
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": np.array([x]),
        "y": np.array([y]),
        "marker": {"symbol": "circle-open", "size": 15, "line": {"width": 2}},
        "hoverinfo": "skip",
    }


def titled(x_title: str, y_title: str, **x_axis: Any) -> dict[str, Any]:
    return {"xaxis": {"title": {"text": x_title}, **x_axis}, "yaxis": {"title": {"text": y_title}}}


def k_distance_plot(ordered: Floats, eps: float) -> Figure:
    """`ordered` holds the sorted distances at which points become core points."""
    picks = np.linspace(0, len(ordered) - 1, min(CURVE_POINTS, len(ordered))).round().astype(int)
    curve = line(100 * (picks + 1) / len(ordered), ordered[picks], "distance")
    layout = titled("points, sorted", "distance", ticksuffix="%", range=[0, 102])
    layout["yaxis"]["range"] = [0, 1.1 * max(eps, float(ordered[int(0.995 * (len(ordered) - 1))]))]
    layout["shapes"] = [rule("y", eps)]
    caption = f"Points under the line at eps = {number(eps)} are core points."
    return Figure([curve], layout, "k-distances", caption)


def criteria_plot(criteria: Information, current: int) -> Figure:
    bic, aic = criteria.bic, criteria.aic
    counts, caption = np.arange(1, len(bic) + 1), "Too few rows to compare counts of components."
    traces = [
        line(counts, bic, "BIC", dots=True),
        line(counts, aic, "AIC", dots=True, color=theme.GREY, dash="dot"),
    ]
    if best := best_count(bic):
        traces.append(ring(best, float(bic[best - 1]), "Lowest BIC"))
        caption = f"BIC is lowest at {best}, AIC at {best_count(aic)}."
    layout = titled("n_components", "", dtick=1) | {"shapes": [rule("x", current)]}
    key = [KeyEntry("━", "", "BIC"), KeyEntry("┅", theme.GREY, "AIC")]
    return Figure(traces, layout, "BIC and AIC", caption, key=key, notes=criteria.notes)
