"""Curves against k: any criterion, the gap statistic's parts, and each cluster's stability."""

from typing import Any

import numpy as np

from clustering.arrays import Integers
from clustering.evaluation.criteria import Criterion
from clustering.evaluation.gap import Gap
from clustering.evaluation.stability import DISSOLVED, RECOVERED, Stability
from clustering_ui.figures import theme
from clustering_ui.figures.curves import line, ring, titled
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.overlays import rule
from clustering_ui.text import count

# Each textbook rule's mark. They differ in size so that all show when they pick the same k.
RULE_MARKS = (("circle-open", "◯", 14), ("square-open", "□", 20), ("diamond-open", "◇", 26))


def _k_axis(k_max: int) -> dict[str, Any]:
    step = 1 if k_max <= 10 else 2 if k_max <= 20 else 5
    return {"range": [0.4, k_max + 0.6], "dtick": step, "tickangle": 0, "showgrid": False}


def criterion_plot(curve: Criterion, title: str, caption: str) -> Figure:
    """The curve with a ring on its pick, and a cross wherever it is not defined."""
    ks, undefined = np.arange(1, len(curve.values) + 1), np.isnan(curve.values)
    reasons = " ".join(note for note in curve.notes if note.startswith("Not defined"))
    if undefined.all():
        return Figure([], title=title, caption=reasons)
    traces = [line(ks, curve.values, curve.name, dots=True)]
    if curve.pick:
        pick = ring(curve.pick, float(curve.values[curve.pick - 1]), "Pick")
        traces.append(pick | {"marker": pick["marker"] | {"color": theme.PALETTE[4]}})
    if undefined.any():
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": "Not defined",
                "x": ks[undefined],
                "y": np.full(undefined.sum(), np.nanmin(curve.values)),
                "marker": {"symbol": "x", "size": 7, "color": theme.GREY},
                "hovertemplate": reasons.replace(": ", ":<br>") + "<extra></extra>",
            }
        )
    layout = {
        "xaxis": _k_axis(len(ks)) | {"fixedrange": True},
        "yaxis": {"nticks": 4, "fixedrange": True},
        "margin": {"l": 38, "b": 20},
    }
    return Figure(traces, layout, title, caption)


def w_plot(gap: Gap) -> Figure:
    ks = np.arange(1, len(gap.log_w) + 1)
    traces = [
        line(ks, gap.log_w, "Data", dots=True),
        line(ks, gap.reference_log_w, "References", dots=True, color=theme.GREY, dash="dot"),
    ]
    key = [KeyEntry("━", "", "data"), KeyEntry("┅", theme.GREY, "mean of the references")]
    caption = "W falls with k even in noise. Clusters make it fall faster."
    layout = titled("k", "log W", **_k_axis(len(ks)))
    return Figure(traces, layout, "Within-cluster sum of squares, W", caption, key=key)


def gap_plot(gap: Gap) -> Figure:
    ks = np.arange(1, len(gap.gap) + 1)
    errors = {"type": "data", "array": gap.standard_error, "thickness": 1.2, "width": 3}
    traces, key = [line(ks, gap.gap, "Gap", dots=True) | {"error_y": errors}], []
    looks = zip(gap.rule_picks.items(), RULE_MARKS, theme.PALETTE, strict=False)
    for (name, k), (symbol, glyph, size), color in looks:
        mark = ring(k, float(gap.gap[k - 1]), name)
        mark["marker"] |= {"symbol": symbol, "size": size, "color": color}
        traces.append(mark)
        key.append(KeyEntry(glyph, color, f"{name}: {k}"))
    pick, top = gap.best_k, gap.rule_picks["Maximum"]
    star = ring(pick, float(gap.gap[pick - 1]), "Verdict")
    star["marker"] = {"symbol": "star", "size": 13, "color": theme.PALETTE[4]}
    traces.append(star)
    key.insert(0, KeyEntry("★", theme.PALETTE[4], f"Verdict: {pick}"))
    layout = titled("k", "gap", **_k_axis(len(ks))) | {"shapes": [rule("x", pick)]}
    caption = f"The verdict is {pick}, which is also the highest point."
    if top != pick:
        why = "its extra cuts find no valley" if top > pick else "that joins separate groups"
        caption = f"The verdict is {pick}. The gap is highest at {top}, but {why}."
    return Figure(traces, layout, "The gap between the curves", caption, gap.notes, key)


def stability_plot(stability: Stability, numbers: Integers) -> Figure:
    """A bar for each cluster's mean and a dot for each resample. Cluster c shows as numbers[c]."""
    scored = np.flatnonzero(~np.isnan(stability.jaccard))
    scored = scored[np.argsort(numbers[scored], kind="stable")]
    shown, means, samples = numbers[scored] + 1, stability.jaccard[scored], stability.samples
    counts = zip(stability.n_recovered[scored], stability.n_dissolved[scored], strict=True)
    bars: Trace = {
        "type": "bar",
        "name": "Mean",
        "x": shown,
        "y": means,
        "marker": {"color": [theme.color_of(n - 1) for n in shown.tolist()], "opacity": 0.6},
        "texttemplate": "%{y:.2f}",
        "textposition": "inside",
        "insidetextanchor": "start",
        "textfont": {"color": "black"},
        "hovertext": [f"recovered {kept}, dissolved {lost} times" for kept, lost in counts],
        "hovertemplate": "Cluster %{x}: %{y:.2f}<br>%{hovertext}<extra></extra>",
    }
    dots: Trace = {
        "type": "scatter",
        "mode": "markers",
        "name": "Resamples",
        "x": (shown + np.linspace(-0.3, 0.3, len(samples))[:, None]).ravel(),
        "y": samples[:, scored].ravel(),
        "marker": {"size": 5, "opacity": 0.7},
        "hoverinfo": "skip",
    }
    layout = titled("cluster", "Jaccard similarity", dtick=1)
    layout["yaxis"] |= {"range": [0, 1.04], "tickvals": [0, DISSOLVED, RECOVERED, 1]}
    layout["shapes"] = [rule("y", RECOVERED), rule("y", DISSOLVED, dash="dot")]
    stable, dissolved = int((means > RECOVERED).sum()), int((means <= DISSOLVED).sum())
    caption = (
        f"Stable (above {RECOVERED}): {stable} of {count(len(means), 'cluster')}. "
        f"Dissolved ({DISSOLVED} or below): {dissolved or 'none'}."
    )
    note = (
        f"Each dot is a cluster's best match in one of {len(samples)} resamples of "
        f"{stability.n_drawn:,} rows, and each bar their mean. A stable cluster need not be real."
    )
    return Figure([bars, dots], layout, f"Stability at k = {len(numbers)}", caption, (note,))
