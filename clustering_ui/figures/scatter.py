"""Scatters of the data, coloured by cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import NOISE, Floats, Integers, Mask
from clustering.prepared_data import Data
from clustering.sampling import sample_by_cluster
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, KeyEntry, Picked, Trace
from clustering_ui.text import for_plotly

MOST_POINTS = 5000
# SVG is slow past a few hundred points, but a page can hold only a few WebGL figures.
MOST_SVG_POINTS = 350
MOST_NAMED_POINTS = 30
MOST_KEY_ENTRIES = 12
# A point's look is 2 × (its cluster + 1), plus 1 if it is pale. So 1 would be pale noise, which
# never occurs, and it stands for points that wait to be clustered.
WAITING = 1


@dataclass(frozen=True, eq=False)
class Cloud:
    """The rows that a scatter draws. Make one, and colour it as often as needed."""

    data: Data
    rows: Integers
    x: Floats
    y: Floats
    names: NDArray[Any]
    numbered: bool

    @classmethod
    def of(
        cls,
        data: Data,
        labels: Integers | None = None,
        *,
        most: int = MOST_POINTS,
        xy: Floats | None = None,
    ) -> "Cloud":
        """Very large sets are thinned, keeping the small clusters of `labels`."""
        groups = np.zeros(data.n_rows, np.int64) if labels is None else labels
        rows = sample_by_cluster(groups, most, np.random.default_rng(0))
        if len(rows) > 2 * most:
            # Thousands of tiny clusters: keeping some of each would thin nothing.
            rows = rows[:: len(rows) // most]
        x, y = (data.view.xy if xy is None else xy)[rows].T
        if data.names is None:
            return cls(data, rows, x, y, data.prepared.rows[rows] + 1, True)
        names = np.array([for_plotly(name[:60]) for name in data.names.iloc[rows]], object)
        return cls(data, rows, x, y, names, False)

    @property
    def kind(self) -> str:
        """The trace type of the points. Marks must share it to be drawn above them."""
        return "scatter" if len(self.rows) <= MOST_SVG_POINTS else "scattergl"

    @property
    def size(self) -> float:
        return float(np.clip(20 * len(self.rows) ** -0.21, 3, 10).round(1))

    def traces(
        self,
        labels: Integers,
        *,
        pale: Mask | None = None,
        words: tuple[str, str] = ("", ""),
        waiting: Mask | None = None,
    ) -> list[Trace]:
        """A trace for each look. `words` describe solid and pale points on hover.

        `waiting` points have not been dealt with yet, and so are neither clustered nor noise.
        """
        drawn = labels[self.rows]
        looks = np.where(drawn == NOISE, 0, drawn % theme.N_STYLES + 1) * 2
        if pale is not None:
            looks += pale[self.rows] & (drawn != NOISE)
        if waiting is not None:
            looks[waiting[self.rows]] = WAITING
        groups = looks.astype(np.uint8)
        shared_looks = drawn.max() >= theme.N_STYLES
        numbers = drawn + 1
        traces = []
        for group in np.flatnonzero(np.bincount(groups)).tolist():
            if group == WAITING:
                marker = self.marker(0) | {"color": theme.GREY, "opacity": 0.5}
                traces.append(self.trace(groups, group, "Not in a cluster yet", marker))
                continue
            cluster, is_pale = group // 2 - 1, group % 2
            name = "Noise" if cluster == NOISE else f"Cluster {cluster + 1}"
            trace = self.trace(groups, group, name, self.marker(cluster, pale=bool(is_pale)))
            if cluster != NOISE:
                hover = "Cluster %{hovertext}" if shared_looks else name
                trace["hovertemplate"] = self.hover(
                    ", ".join(filter(None, [hover, words[is_pale]]))
                )
                if shared_looks:
                    trace["hovertext"] = Picked(numbers, groups, group)
            traces.append(trace)
        return traces

    def trace(self, groups: NDArray[Any], group: int, name: str, marker: dict[str, Any]) -> Trace:
        """The drawn rows in one group. `customdata` holds their rows, which gestures report."""
        return {
            "type": self.kind,
            "mode": "markers+text" if len(self.rows) <= MOST_NAMED_POINTS else "markers",
            "name": name,
            "x": Picked(self.x, groups, group),
            "y": Picked(self.y, groups, group),
            "customdata": Picked(self.rows, groups, group),
            "text": Picked(self.names, groups, group),
            "textposition": "top center",
            "marker": marker,
            "hovertemplate": self.hover(name),
        }

    def hover(self, about: str) -> str:
        return f"{'Point ' if self.numbered else ''}%{{text}}<br>{about}<extra></extra>"

    def marker(self, cluster: int, *, pale: bool = False) -> dict[str, Any]:
        return {
            "color": theme.color_of(cluster),
            "symbol": theme.symbol_of(cluster),
            "size": max(2.5, 0.65 * self.size) if cluster == NOISE else self.size,
            "opacity": 0.35 if pale else 0.9,
        }

    def figure(self, traces: Sequence[Trace], key: Sequence[KeyEntry] = ()) -> Figure:
        notes: tuple[str, ...] = ()
        if len(self.rows) < self.data.n_rows:
            notes = (f"{len(self.rows):,} of {self.data.n_rows:,} points are drawn.",)
        return Figure(traces, axes(self.data), notes=notes, key=key)

    def colored(
        self, labels: Integers, *, pale: Mask | None = None, words: tuple[str, str] = ("", "")
    ) -> Figure:
        key = cluster_key(labels)
        if pale is not None and (pale & (labels != NOISE)).any():
            key.append(KeyEntry("●", theme.translucent(theme.GREY, 0.4), f"pale: {words[1]}"))
        return self.figure(self.traces(labels, pale=pale, words=words), key)

    def plain(self) -> Figure:
        """The points before any clustering."""
        marker = self.marker(0) | {"color": theme.GREY}
        return self.figure([self.trace(np.zeros(len(self.rows), np.uint8), 0, "", marker)])

    def marks(self, xy: Floats, name: str, **marker: Any) -> Trace:
        """Markers above the points, such as centres."""
        return {
            "type": self.kind,
            "mode": "markers",
            "name": name,
            "x": xy[:, 0],
            "y": xy[:, 1],
            "marker": marker,
            "hovertemplate": f"{name}<extra></extra>",
        }

    def highlights(self, xy: Floats, name: str, **marker: Any) -> Trace:
        """Marks that leave hovering to the points that they stand on."""
        return self.marks(xy, name, **marker) | {"hoverinfo": "skip", "hovertemplate": ""}

    def rings(self, rows: Integers, name: str) -> Trace:
        """Draws attention to some rows."""
        return self.rings_at(self.data.view.xy[rows], name, 9 if len(rows) == 1 else 3)

    def rings_at(self, xy: Floats, name: str, wider: float, width: float = 1.5) -> Trace:
        """Rings that are `wider` than the points, by so many pixels."""
        look = {"symbol": "circle-open", "size": self.size + wider, "line": {"width": width}}
        return self.highlights(xy[:: 1 + len(xy) // MOST_POINTS], name, **look)

    def centers(self, centers: Floats) -> Trace:
        xy = self.data.view.project(centers)
        return self.marks(xy, "Centre", symbol="x", size=12 if len(xy) <= 30 else 6)


def scatter(
    data: Data, labels: Integers, *, pale: Mask | None = None, words: tuple[str, str] = ("", "")
) -> Figure:
    return Cloud.of(data, labels).colored(labels, pale=pale, words=words)


def class_scatter(cloud: Cloud) -> Figure:
    """Any cloud by its known classes, each in the colour that a cluster there would have."""
    if cloud.data.classes is None:
        return cloud.plain()
    codes, names = cloud.data.classes
    numbers = cloud.data.reference.numbers_for(codes, len(names))
    shown = np.where(codes < theme.N_STYLES, codes, NOISE)[cloud.rows]
    traces, key = [], []
    for code in np.unique(shown).tolist():
        number, name = (NOISE, "other") if code == NOISE else (int(numbers[code]), names[code][:40])
        traces.append(cloud.trace(shown, code, for_plotly(name), cloud.marker(number)))
        key.append(key_entry(number, name))
    return cloud.figure(traces, key[:MOST_KEY_ENTRIES])


def key_entry(cluster: int, label: str) -> KeyEntry:
    glyph = "•" if cluster == NOISE else theme.SYMBOLS[theme.symbol_of(cluster)]
    return KeyEntry(glyph, theme.color_of(cluster), label)


def cluster_key(labels: Integers) -> list[KeyEntry]:
    present = (np.flatnonzero(np.bincount(labels + 1)) - 1).tolist()
    clusters = [cluster for cluster in present if cluster != NOISE]
    key = [key_entry(cluster, str(cluster + 1)) for cluster in clusters[:MOST_KEY_ENTRIES]]
    if len(clusters) > MOST_KEY_ENTRIES:
        key[-1] = KeyEntry("", theme.GREY, f"… {clusters[-1] + 1:,}")
    return [*key, key_entry(NOISE, "noise")] if NOISE in present else key


def bounds(data: Data) -> tuple[Floats, Floats]:
    """The lower left and upper right corners of a view with a margin round its points."""
    x, y = data.view.xy.T
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])
    spans = high - low
    margin = 0.06 * np.where(spans > 0, spans, spans.max() or max(1.0, np.abs(high).max()))
    return low - margin, high + margin


def _wrapped_longitudes(west: float, east: float) -> dict[str, str]:
    """Longitudes run on past the date line, so that it splits nothing. Their labels do not."""
    span, step = east - west, 1 if east - west < 60 else 5
    near = [at for at in range(-540, 540, step) if west - 2 * span < at < east + 2 * span]
    return {_degrees(at): _degrees((at + 180) % 360 - 180) for at in near if abs(at) > 180}


def _degrees(angle: int) -> str:
    return f"{angle}°".replace("-", "−")


def axes(data: Data) -> dict[str, Any]:
    """Fixed ranges, so nothing jumps; equal scales, so a circle is round; zoom kept per data."""
    low, high = bounds(data)
    x_axis, y_axis = (
        {"title": {"text": for_plotly(title)}, "range": [low[i], high[i]], "nticks": 6}
        for i, title in enumerate(data.view.titles)
    )
    if data.view.kind == "strip":
        y_axis = {"visible": False, "range": [-2.2, 2.2], "fixedrange": True}
    else:
        y_axis |= {"scaleanchor": "x", "scaleratio": data.view.aspect}
    if data.view.kind == "map":
        x_axis["labelalias"] = _wrapped_longitudes(low[0], high[0])
        x_axis["ticksuffix"] = y_axis["ticksuffix"] = "°"
        # Spare room would otherwise be filled with latitudes beyond the poles.
        y_axis["constrain"] = "domain"
    return {"xaxis": x_axis, "yaxis": y_axis, "uirevision": str(hash(data.key))}
