"""Figures that say what clusters are like. `names` maps each cluster to show to its label."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from clustering.arrays import NOISE
from clustering.evaluation.profiles import Profiles
from clustering_ui.figures import theme
from clustering_ui.figures.agreement import purity_sentence
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.grid import label_axis, written_grid
from clustering_ui.text import count, for_plotly, formatted, number

MOST_FEATURES = 12
MOST_CLASSES = 20
BOX_PERCENTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
# Translucent, so that the page's own ink can be read on every cell in light and dark.
_LOW, _HIGH = theme.translucent("#3b8fd9", 0.75), theme.translucent("#e8683a", 0.75)
_NEITHER = theme.translucent(theme.GREY, 0.08)


def mean_text(profiles: Profiles, feature: str, mean: float) -> str:
    if np.isnan(mean):
        return "–"
    if feature in profiles.shares:
        return f"{mean:.0%}"
    spread = float(profiles.spreads[feature])
    if not 1e-6 < spread < 1e12:
        return number(mean)
    # Digits follow the spread, so that 48.137 and 48.139 stay apart and a row lines up.
    decimals = max(0, math.ceil(1.5 - math.log10(spread)))
    return formatted(mean, f"z,.{decimals}f")


def size_bars(profiles: Profiles, names: Mapping[int, str]) -> Figure:
    sizes = dict(zip(profiles.clusters.tolist(), profiles.sizes.tolist(), strict=True))
    bars = {cluster: sizes[cluster] for cluster in names}
    bars |= {NOISE: profiles.n_noise} if profiles.n_noise else {}
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": list(bars.values()),
        "y": list(range(len(bars))),
        "marker": {"color": [theme.color_of(cluster) for cluster in bars]},
        "text": [f"{size:,}" for size in bars.values()],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    layout = {
        "xaxis": {"title": {"text": "rows"}, "range": [0, 1.25 * max(bars.values())], "nticks": 4},
        "yaxis": label_axis(
            [names.get(cluster, "noise") for cluster in bars], 16, autorange="reversed"
        ),
    }
    low, high = min(sizes.values()), max(sizes.values())
    caption = f"{count(high, 'row')} in each." if low == high else f"{low:,} to {high:,} rows."
    return Figure([trace], layout, "Sizes", caption)


def profile_grid(profiles: Profiles, names: Mapping[int, str]) -> Figure:
    features, clusters = profiles.separation.index[:MOST_FEATURES].tolist(), list(names)
    text = [
        [mean_text(profiles, feature, mean) for mean in profiles.means.loc[clusters, feature]]
        for feature in features
    ]
    contrasts = profiles.contrasts.loc[clusters, features].T.to_numpy().round(3).tolist()
    scale = [[0, _LOW], [0.5, _NEITHER], [1, _HIGH]]
    grid = written_grid(
        contrasts, text, features, [*names.values()], colorscale=scale, zmin=-2.5, zmax=2.5
    )
    caption = f"The clusters differ most in {features[0]}."
    if len(profiles.clusters) == 1:
        caption = "There is no other cluster to compare with."
    n_features = len(profiles.separation)
    return grid.but(
        title="Profiles: means in original units",
        caption=caption,
        key=[KeyEntry("▲", _HIGH, "above the other rows"), KeyEntry("▼", _LOW, "below")],
        notes=(f"The {MOST_FEATURES} of {n_features:,} features that differ most.",)
        if n_features > MOST_FEATURES
        else (),
    )


def distribution(
    profiles: Profiles, feature: str, percentiles: pd.DataFrame, names: Mapping[int, str]
) -> Figure:
    """A box for each cluster, from its row of BOX_PERCENTILES; for a share, a bar."""
    is_share, traces = feature in profiles.shares, []
    for place, (cluster, name) in enumerate(names.items()):
        if np.isnan(mean := float(profiles.means.at[cluster, feature])):
            continue
        trace: dict[str, Any] = {"name": for_plotly(name), "y": [place], "orientation": "h"}
        trace["marker"] = {"color": theme.color_of(cluster)}
        if is_share:
            trace |= {"type": "bar", "x": [mean], "hovertemplate": "%{x:.0%}<extra></extra>"}
        else:
            parts = ("lowerfence", "q1", "median", "q3", "upperfence")
            values = percentiles.loc[cluster].tolist()
            trace |= {part: [value] for part, value in zip(parts, values, strict=True)}
            trace |= {"type": "box", "hoverinfo": "skip"}
        traces.append(trace)
    layout = {
        "xaxis": {"title": {"text": for_plotly(feature)}, "tickformat": ".0%" if is_share else ""},
        "yaxis": label_axis([*names.values()], range=[len(names) - 0.5, -0.5]),
    }
    caption = f"The clusters account for {profiles.separation[feature]:.0%} of its variance."
    notes = ("Boxes hold the middle half and the median; whiskers the middle 90%.",)
    return Figure(traces, layout, f"Distribution of {feature}", caption, () if is_share else notes)


def cross_table(counts: pd.DataFrame, ari: float, names: Mapping[int, str]) -> Figure:
    """`counts` has a row for each known class and a column for each cluster."""
    columns = {
        cluster: name for cluster, name in {**names, NOISE: "noise"}.items() if cluster in counts
    }
    shown = counts.loc[counts.sum(axis=1).nlargest(MOST_CLASSES).index, list(columns)].sort_index()
    cells = shown.to_numpy().tolist()
    text = [[f"{cell:,}" for cell in row] for row in cells]
    scale = [[0, _NEITHER], [1, _LOW]]
    grid = written_grid(cells, text, [*shown.index], [*columns.values()], colorscale=scale, zmin=0)
    agreeing = purity_sentence(counts.to_numpy(), NOISE in counts)
    return grid.but(
        title="Clusters against the known class",
        caption=f"{agreeing} Adjusted Rand index {ari:z.2f}.",
        notes=(f"The {MOST_CLASSES} largest classes.",) if len(counts) > MOST_CLASSES else (),
    )
