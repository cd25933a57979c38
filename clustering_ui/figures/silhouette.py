"""Silhouette plots: each cluster's values as a sorted band."""

import numpy as np

from clustering.arrays import Integers
from clustering.evaluation.silhouette import Silhouette
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.overlays import rule
from clustering_ui.text import count

BAND_POINTS = 60
MOST_BANDS = 30


def silhouette_plot(score: Silhouette, labels: Integers) -> Figure:
    if score.mean is None:
        return Figure([], title="Silhouette", caption=f"Not defined: {score.reason}.")
    scored = ~np.isnan(score.values)
    values, clusters = score.values[scored], labels[scored]
    sizes = np.bincount(labels[labels >= 0])
    shown = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_BANDS, np.count_nonzero(sizes))])
    traces, middles, top, gap = [], [], 0.0, 0.02 * sizes[shown].sum()
    for cluster in shown.tolist():
        band = np.sort(values[clusters == cluster])[::-1]
        outline = band[np.linspace(0, len(band) - 1, BAND_POINTS).round().astype(int)]
        color = theme.color_of(cluster)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": f"Cluster {cluster + 1}: mean {band.mean():.2f}",
                "x": outline,
                "y": np.linspace(top, top + sizes[cluster], BAND_POINTS),
                "fill": "tozerox",
                "fillcolor": theme.translucent(color, 0.75),
                "line": {"color": color, "width": 1},
                "hovertemplate": "%{x:.2f}<extra>%{fullData.name}</extra>",
            }
        )
        middles.append(top + sizes[cluster] / 2)
        top += sizes[cluster] + gap
    ticks = {"tickvals": middles, "ticktext": [str(cluster + 1) for cluster in shown]}
    layout = {
        "xaxis": {"title": {"text": "silhouette"}, "range": [min(-0.2, values.min() - 0.05), 1]},
        "yaxis": {"range": [top, -gap], "showgrid": False, **ticks},
        "shapes": [rule("x", score.mean)],
    }
    negative = int((values < 0).sum())
    misplaced = f"{count(negative, 'point')} below 0" if negative else "no point below 0"
    notes = [f"Scored on a sample of {len(values):,} points."] if score.sampled else []
    if np.count_nonzero(sizes) > MOST_BANDS:
        notes.append(f"The {MOST_BANDS} largest clusters.")
    return Figure(
        traces, layout, "Silhouette", f"Mean {score.mean:.2f}; {misplaced}.", tuple(notes)
    )
