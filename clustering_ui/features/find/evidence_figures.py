"""The evidence that a person can check: a valley, each cluster's stability, the telling columns."""

from collections.abc import Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.evaluation.finding import straight
from clustering.evaluation.finding.columns import ties_to_clusters
from clustering.evaluation.finding.found import Found
from clustering.evaluation.finding.grouping import GAP, Border, members
from clustering.evaluation.stability import RECOVERED
from clustering_ui.figures import theme
from clustering_ui.figures.curves import titled
from clustering_ui.figures.figure import Figure, Trace
from clustering_ui.figures.overlays import rule
from clustering_ui.text import count, for_plotly, shortened

# Below this many standard errors, a dip is what chance leaves anywhere.
CHANCE = 2.0
N_LINES, DEEPEST_LINE = 12, 0.6
MOST_COLUMNS, LONGEST_NAME = 8, 26


def _bars(x: Floats, y: Floats, cluster: int, what: str) -> Trace:
    return {
        "type": "bar",
        "name": f"Cluster {cluster + 1}",
        "x": x,
        "y": y,
        "marker": {"color": theme.color_of(cluster)},
        "hovertemplate": f"Cluster {cluster + 1}: %{{y:,.0f}} {what}<extra></extra>",
    }


def valley_plot(found: Found, border: Border, numbers: Integers) -> Figure:
    """Cluster c shows as `numbers[c]`, and the lower number is on the left."""
    sides = sorted((border.first, border.second), key=lambda cluster: numbers[cluster])
    rows, (left, right) = members(found.grouping.labels), numbers[sides].tolist()
    first, second = rows[sides[0]], rows[sides[1]]
    names = [f"cluster {left + 1}", f"cluster {right + 1}"]
    if border.curved and (graph := found.search.graph):
        depths, traces = np.linspace(0, DEEPEST_LINE, N_LINES), []
        for own, other, sign, number in (first, second, -1, left), (second, first, 1, right):
            links = graph.crossings(own, other)[np.rint(depths * len(own)).astype(int)]
            traces.append(_bars(sign * (np.arange(N_LINES) + 0.5), links, number, "links"))
        ticks = {"tickvals": [-8, 0, 8], "ticktext": [names[0], "border", names[1]]}
        layout = titled("", "links that cross", **ticks)
        about = "Links join near rows. Each bar counts those that cross one line along the border."
    else:
        positions = straight.counted_between(found.search.sample, first, second)
        edges = np.linspace(-0.6, 1.6, int(np.clip(np.sqrt(len(positions)) * 1.6, 12, 45)))
        middles, parts = (edges[1:] + edges[:-1]) / 2, np.split(positions, [len(first)])
        traces = [
            _bars(middles, np.histogram(part, edges)[0].astype(float), number, "rows")
            for part, number in zip(parts, (left, right), strict=True)
        ]
        layout = titled("", "rows", tickvals=[0, 1], ticktext=names)
        about = "The rows of both, counted along the line from one centre to the other."
    layout |= {"barmode": "stack", "bargap": 0.08}
    return Figure(traces, layout, caption=_about_valley(found, border), notes=(about,))


def _about_valley(found: Found, border: Border) -> str:
    if border.floor <= GAP and border.sureness > 0 and found.grade != "none":
        return "A real gap: almost nothing lies between them."
    if border.sureness >= CHANCE and found.grade != "none":
        return f"A valley: between them the count falls to {border.floor:.0%} of the lower hill."
    if found.grade != "none" and found.n_clusters == found.free.n_groups:
        return "No sure valley. The outline has a step, or the groups are too small to show one."
    return "No sure valley: this border cuts through one cloud."


def stability_plot(found: Found, numbers: Integers) -> Figure:
    order = np.argsort(numbers)
    means, shown = np.ma.masked_invalid(found.recovery).mean(axis=0).filled(0), numbers[order]
    bars: Trace = {
        "type": "bar",
        "name": "Stability",
        "x": shown + 1,
        "y": means[order],
        "marker": {"color": [theme.color_of(number) for number in shown.tolist()]},
        "hovertemplate": "Cluster %{x}: %{y:.0%}<extra></extra>",
    }
    layout = titled("cluster", "rows in common", dtick=1 + len(shown) // 16)
    layout["yaxis"] |= {"range": [0, 1.04], "tickformat": ".0%"}
    layout["shapes"] = [rule("y", RECOVERED)]
    n_stable = int((means > RECOVERED).sum())
    caption = f"Stable (above the line): {n_stable} of {count(len(means), 'cluster')}."
    note = f"The rows were sampled and clustered again {len(found.recovery)} times."
    if found.grade == "none":
        note += " A stable segment is useful, but it is not a natural group."
    return Figure([bars], layout, "Do they come back?", caption, (note,))


def columns_plot(found: Found, features: Sequence[str]) -> Figure:
    ties = ties_to_clusters(found.sampled, found.grouping.labels)
    top = np.argsort(-ties, kind="stable")[:MOST_COLUMNS]
    names = [shortened(features[column], LONGEST_NAME) for column in top.tolist()]
    bars: Trace = {
        "type": "bar",
        "orientation": "h",
        "name": "Strength",
        "x": ties[top],
        "y": np.arange(len(top)),
        "marker": {"color": theme.GREY},
        "hovertemplate": "%{x:.2f}<extra></extra>",
    }
    layout = titled("tie to the clusters (Cramér's V)", "", range=[0, 1])
    ticks = {"tickvals": list(range(len(top))), "ticktext": list(map(for_plotly, names))}
    layout["yaxis"] |= ticks | {"autorange": "reversed", "automargin": True}
    notes = []
    if len(noise := found.noise_columns):
        listed = [shortened(features[column], LONGEST_NAME) for column in noise[:MOST_COLUMNS]]
        more = f" and {len(noise) - len(listed):,} more" if len(noise) > len(listed) else ""
        notes.append(f"Left out as noise: {', '.join(listed)}{more}.")
    caption = f"“{names[0]}” differs most between the clusters."
    return Figure([bars], layout, "Which features matter?", caption, tuple(notes))
