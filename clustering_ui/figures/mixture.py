"""Pictures of a Gaussian mixture: ellipses, blended colours and density."""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.methods.mixture import Components
from clustering.prepared_data import Data
from clustering_ui.figures import overlays, theme
from clustering_ui.figures.figure import Trace
from clustering_ui.figures.scatter import Cloud, bounds

CONTOUR_GRID, CURVE_POINTS = 48, 300
# Each blend is a trace, so there can be only so many.
MOST_BLENDS = 24


def ellipses(data: Data, mixture: Components, numbers: Integers) -> list[overlays.Shape]:
    parts = zip(mixture.means, mixture.covariances, numbers.tolist(), strict=True)
    return [
        shape
        for mean, covariance, shown in parts
        for shape in overlays.ellipse(data, mean, covariance, color=theme.color_of(shown), width=2)
    ]


def soft_traces(cloud: Cloud, shares: Floats, numbers: Integers) -> list[Trace]:
    """The cloud's points in a blend of their two likeliest components' colours, in quarters."""
    k, ranked = len(numbers), np.argsort(-shares, axis=1, kind="stable")
    first, second = ranked[:, 0], ranked[:, min(1, k - 1)]
    top, next_ = np.take_along_axis(shares, np.column_stack([first, second]), axis=1).T
    quarters = np.rint(4 * next_ / (top + next_)).astype(np.int64) * (k > 1)
    looks = (first * k + second) * 3 + quarters
    blends, sizes = np.unique(looks[quarters > 0], return_counts=True)
    kept = np.isin(looks, blends[np.argsort(-sizes, kind="stable")[:MOST_BLENDS]])
    present, groups = np.unique(np.where(kept, looks, first * k * 3), return_inverse=True)
    traces = []
    for group, look in enumerate(present.tolist()):
        (own, other), share = numbers[list(divmod(look // 3, k))].tolist(), look % 3 / 4
        color = theme.blend(theme.color_of(own), theme.color_of(other), share)
        name = f"Cluster {own + 1}"
        trace = cloud.trace(groups, group, name, cloud.marker(own) | {"color": color})
        traces.append(
            trace | {"hovertemplate": cloud.hover(f"{name}, partly {other + 1}" if share else name)}
        )
    return traces


def density_traces(data: Data, mixture: Components) -> list[Trace]:
    """The mixture's density as the view sees it: contours, or a curve above a strip."""
    view, (low, high) = data.view, bounds(data)
    basis = view.basis[:, :1] if view.kind == "strip" else view.basis
    means = (mixture.means - view.origin) @ basis
    flat = Components(mixture.weights, means, basis.T @ mixture.covariances @ basis)
    if view.kind == "strip":
        x = np.linspace(low[0], high[0], CURVE_POINTS)
        log_density = flat.evaluate(x)[1]
        y = 1.2 + 0.95 * np.exp(log_density - log_density.max())
        return [
            {
                "type": "scatter",
                "mode": "lines",
                "name": "Density",
                "x": x,
                "y": y,
                "hoverinfo": "skip",
            }
        ]
    margin = 0.1 * (high - low)
    x, y = np.linspace(low - margin, high + margin, CONTOUR_GRID).T
    log_density = flat.evaluate(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))[1]
    # Each contour is e^1.5 times less dense than the one inside it.
    levels = np.clip(250 + 25 * (log_density - log_density.max()), 0, 250).astype(np.uint8)
    return [
        {
            "type": "contour",
            "name": "Density",
            "x0": x[0],
            "dx": x[1] - x[0],
            "y0": y[0],
            "dy": y[1] - y[0],
            "z": levels.reshape(CONTOUR_GRID, CONTOUR_GRID),
            "contours": {"coloring": "none", "start": 75, "end": 226, "size": 37.5},
            "line": {"color": theme.translucent(theme.GREY, 0.55), "width": 1},
            "hoverinfo": "skip",
        }
    ]
