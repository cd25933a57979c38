"""Density at every scale: choosing DBSCAN's eps, and HDBSCAN, which needs none."""

import numpy as np

from clustering import InputError
from clustering.arrays import NOISE
from clustering.methods.eps_suggestion import suggest_eps
from clustering.methods.eps_sweep import sweep_eps
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.features.dbscan.condensed_tree import condensed_tree
from clustering_ui.figures import overlays, theme
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.scatter import scatter
from clustering_ui.methods.fits import model_of, summary
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number, rounded

SWEEP_POINTS = 400
# At worst the sweep compares all pairs: rows² × (features + 6) may be at most this.
# Without a k-d tree each pair costs about 30 times as much.
SWEEP_WORK_LIMIT = 1e11
# The sweep holds min_samples neighbours for every row.
MOST_NEIGHBOURS = 6_000_000
STRONG = 0.5


def round_eps(value: float) -> float:
    return rounded(value, 3)


@cached
def suggested_eps(data: Data, min_samples: int) -> float:
    return suggest_eps(data.space(), min_samples)


@cached
def eps_curves(data: Data, min_samples: int) -> Figure:
    """Exact cluster counts and noise shares, from the first core point to one cluster of all."""
    space = data.space()
    unit = space.metric.unit
    work = len(space) ** 2 * (space.n_features + 6) * (1 if space.metric.chords else 30)
    if min_samples > len(space):
        raise InputError("min_samples is more than the number of points, so every point is noise.")
    if work > SWEEP_WORK_LIMIT or len(space) * min_samples > MOST_NEIGHBOURS:
        raise InputError("These data are too large to try every eps. The suggestion uses a sample.")
    sweep = sweep_eps(space, min_samples)
    eps = sweep.span(SWEEP_POINTS)
    counts = sweep.n_clusters(eps)
    noise = line(eps, 100 * sweep.noise_share(eps), "noise %", color=theme.GREY, dash="dot")
    layout = titled(f"eps ({unit})" if unit else "eps", "clusters", type="log", dtick="D2")
    layout["margin"] = {"r": 40}
    layout["yaxis"] |= {"rangemode": "tozero", "tickformat": ",d"}
    layout["yaxis2"] = {
        "overlaying": "y",
        "side": "right",
        "range": [0, 102],
        "ticksuffix": "%",
        "showgrid": False,
        "tickmode": "auto",
    }
    traces = [line(eps, counts, "clusters", shape="hv"), noise | {"yaxis": "y2"}]
    best = suggested_eps(data, min_samples)
    layout["shapes"] = [overlays.rule("x", best, color=theme.GREY, dash="dot")]
    found = count(int(sweep.n_clusters(np.array(best))), "cluster")
    caption = f"The suggested eps = {number(best)} gives {found}. Click the curve to set eps."
    key = [
        KeyEntry("━", "", "clusters"),
        KeyEntry("┅", theme.GREY, "noise share"),
        KeyEntry("┊", theme.GREY, "suggested"),
    ]
    return Figure(traces, layout, "Every eps at once", caption, key=key)


def with_eps_line(curves: Figure | None, eps: float) -> Figure | None:
    return curves and curves.adding(shapes=[overlays.rule("x", eps)])


@cached
def hdbscan_views(data: Data, run: Run, with_truth: bool) -> tuple[Figure, Figure]:
    model = model_of(data, run)
    fit = model.result
    strengths = model.fitted.for_every_row(fit.strengths)
    weak = f"membership under {STRONG}"
    picture = scatter(data, model.labels, pale=strengths < STRONG, words=("", weak))
    caption = summary(data, run, with_truth)
    picture = picture.but(title="HDBSCAN", caption=caption, notes=model.notes + picture.notes)
    return picture, condensed_tree(fit.tree, model.numbers)


@cached
def membership(data: Data, run: Run, row: int) -> str:
    model = model_of(data, run)
    if model.labels[row] == NOISE:
        return "HDBSCAN calls it noise."
    strength = model.fitted.for_every_row(model.result.strengths)[row]
    return f"HDBSCAN puts it in cluster {model.labels[row] + 1}, with strength {strength:.2f}."
