"""Densities over histograms, and log-likelihoods against values."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import norm

from clustering.arrays import Floats, Integers
from clustering.evaluation.outliers import Flags
from clustering.methods.mixture import Components
from clustering_ui.figures import theme
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.overlays import rule
from clustering_ui.figures.scatter import MOST_SVG_POINTS
from clustering_ui.text import count, for_plotly, number

GRID_POINTS = 500
# Ordinary rows all lie on one curve, so a few hundred show it. Flagged ones are what matters.
MOST_ORDINARY, MOST_MARKED = MOST_SVG_POINTS, 1000
# One wild value can score millions below the rest, which would flatten the picture.
DEEPEST = 40
BAR_COLOR = theme.translucent(theme.GREY, 0.4)


class Outcome(NamedTuple):
    """Its words and its marker. `glyph` stands for the marker in the key."""

    of_one: str
    of_several: str
    color: str
    symbol: str
    glyph: str
    outline_width: int = 0


FLAGGED = Outcome("flagged", "flagged", theme.PALETTE[4], "diamond", "◆")
FOUND = Outcome("found", "found", theme.PALETTE[2], "circle", "●")
MISSED = Outcome("missed", "missed", theme.PALETTE[0], "square-open", "□", outline_width=2)
FALSE_ALARM = Outcome("false alarm", "false alarms", theme.PALETTE[4], "diamond", "◆")


@dataclass(frozen=True, eq=False)
class Histogram:
    """`heights` are densities of all the values, the `n_outside` past the edges included."""

    edges: Floats
    heights: Floats
    n_outside: int

    @classmethod
    def of(cls, values: Floats, edges: Floats) -> "Histogram":
        counts = np.histogram(values, edges)[0]
        return cls(edges, counts / (len(values) * np.diff(edges)), len(values) - int(counts.sum()))

    @property
    def limits(self) -> list[float]:
        margin = 0.05 * float(np.ptp(self.edges))
        return [float(self.edges[0]) - margin, float(self.edges[-1]) + margin]

    def grid(self, peaks: Floats) -> Floats:
        """Where to draw a curve: evenly, and at `peaks`, which even steps might pass over."""
        low, high = self.limits
        return np.union1d(np.linspace(low, high, GRID_POINTS), np.clip(peaks, low, high))

    def bars(self, name: str, color: str = BAR_COLOR) -> Trace:
        return {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": np.repeat(self.edges, 2),
            "y": np.concatenate([[0], np.repeat(self.heights, 2), [0]]),
            "fill": "tozeroy",
            "fillcolor": color,
            "line": {"width": 0},
            "hoverinfo": "skip",
        }


def density_plot(histogram: Histogram, column: str, grid: Floats, curve: Floats) -> Figure:
    layout = titled(for_plotly(column), "density", range=histogram.limits)
    tallest = histogram.heights.max()
    # A spike of a model must not flatten the data.
    layout["yaxis"]["range"] = [0, 1.15 * np.clip(curve.max(), tallest, 2 * tallest)]
    layout["margin"] = {"l": 52}
    notes: tuple[str, ...] = ()
    if histogram.n_outside:
        notes = (f"Outside the picture: {count(histogram.n_outside, 'far value')}.",)
    key = [KeyEntry("■", BAR_COLOR, "data"), KeyEntry("━", "", "density")]
    traces = [histogram.bars("Data"), line(grid, curve, "Density")]
    return Figure(traces, layout, notes=notes, key=key)


def mixture_plot(
    histogram: Histogram, column: str, mixture: Components, numbers: Integers
) -> Figure:
    """The mixture's density, over its components shaded and scaled by their weights."""
    means, spreads = mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0])
    grid = histogram.grid(np.ravel(means + np.linspace(-4, 4, 33)[:, None] * spreads))
    parts = mixture.weights[:, None] * norm.pdf(grid, means[:, None], spreads[:, None])
    picture = density_plot(histogram, column, grid, parts.sum(axis=0))
    shaded, top = [], picture.layout["yaxis"]["range"][1]
    labels: list[dict[str, Any]] = []
    for component in np.argsort(numbers).tolist():
        shown, part = int(numbers[component]), parts[component]
        color = theme.color_of(shown)
        trace = line(grid, part, f"Component {shown + 1}", color=color, width=1.5)
        shaded.append(trace | {"fill": "tozeroy", "fillcolor": theme.translucent(color, 0.3)})
        peak: dict[str, Any] = {
            "x": grid[part.argmax()],
            "y": min(part.max(), 0.9 * top),
            "yshift": 9,
        }
        font = {"color": color, "size": 14}
        labels.append(peak | {"text": f"<b>{shown + 1}</b>", "font": font, "showarrow": False})
    bars, curve = picture.data
    return picture.but(
        data=[bars, *shaded, curve],
        layout=picture.layout | {"annotations": labels},
        key=[*picture.key, KeyEntry("", "", "shaded: each component times its weight")],
    )


def draws_plot(histogram: Histogram, column: str, draws: Floats) -> Figure:
    drawn, color = Histogram.of(draws, histogram.edges), theme.PALETTE[0]
    outline = {"fill": "none", "line": {"width": 1.5, "color": color}}
    layout = titled(for_plotly(column), "density", range=histogram.limits)
    layout["margin"] = {"l": 52}
    layout["yaxis"]["rangemode"] = "tozero"
    key = [KeyEntry("■", BAR_COLOR, "data"), KeyEntry("━", color, "draws")]
    return Figure([histogram.bars("Data"), drawn.bars("Draws") | outline], layout, key=key)


def outcomes(flags: Flags) -> dict[Outcome, Integers]:
    """With nothing planted there is no truth, so flagged rows are not called false alarms."""
    if len(flags.found) + len(flags.missed) == 0:
        return {FLAGGED: flags.flagged}
    return {FOUND: flags.found, MISSED: flags.missed, FALSE_ALARM: flags.false_alarms}


def lowest_drawn(scores: Floats) -> float:
    return max(float(scores.min()), float(np.median(scores)) - DEEPEST)


def likelihood_plot(
    values: Floats, scores: Floats, rows: Integers, column: str, flags: Flags
) -> Figure:
    """`rows` gives each value's place in the table."""
    heights = np.maximum(scores, lowest_drawn(scores))

    def points(name: str, chosen: Integers, most: int, **marker: Any) -> Trace:
        chosen = _spread_out(values, chosen, most)
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": values[chosen],
            "y": heights[chosen],
            "hovertext": [number(score) for score in scores[chosen].tolist()],
            "customdata": rows[chosen],
            "text": rows[chosen] + 1,
            "marker": marker,
            "hovertemplate": f"Row %{{text}}, {name}<br>value %{{x:.5~g}}"
            "<br>log-likelihood %{hovertext}<extra></extra>",
        }

    groups = outcomes(flags)
    ordinary = np.setdiff1d(np.arange(len(values)), np.concatenate(list(groups.values())))
    traces = [points("ordinary", ordinary, MOST_ORDINARY, color=theme.GREY, size=5)]
    key = [KeyEntry("•", theme.GREY, "ordinary")]
    for kind, chosen in groups.items():
        marker = {"color": kind.color, "symbol": kind.symbol, "line": {"width": kind.outline_width}}
        traces.append(points(kind.of_several, chosen, MOST_MARKED, size=10, **marker))
        key.append(KeyEntry(kind.glyph, kind.color, kind.of_several))

    room = 0.04 * float(np.ptp(values))
    across = [float(values.min()) - room, float(values.max()) + room]
    margin = 0.08 * (float(np.ptp(heights)) or 1.0)
    low, high = float(heights.min()) - margin, float(heights.max()) + margin
    layout = titled(for_plotly(column), "log-likelihood", range=across)
    layout["yaxis"]["range"] = [low, high]
    layout["shapes"] = [rule("y", flags.threshold)]
    notes = []
    if sum(len(trace["x"]) for trace in traces) < len(values):
        notes.append("Points that overlap are drawn once.")
    if n_deeper := int((scores < heights).sum()):
        notes.append(f"Drawn at the bottom, but far below it: {count(n_deeper, 'row')}.")
    handle = {"y": float(np.clip(flags.threshold, low, high)), "label": "Threshold"}
    return Figure(traces, layout, notes=tuple(notes), key=key, handles=[handle])


def _spread_out(values: Floats, rows: Integers, most: int) -> Integers:
    """At most `most` of `rows`, evenly spaced by value so that sparse tails keep all of theirs."""
    if len(rows) <= most:
        return rows
    offsets = values[rows] - values[rows].min()
    cells = np.rint(offsets / (offsets.max() or 1.0) * (most - 1))
    return rows[np.unique(cells, return_index=True)[1]]
