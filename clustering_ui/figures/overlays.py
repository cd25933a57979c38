"""Lines drawn over a scatter: cells, circles, ellipses and trails.

They are layout shapes, which Plotly draws above WebGL points and leaves out of hovering.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import Voronoi

from clustering.arrays import Floats, Integers
from clustering.distance.metrics import EARTH_RADIUS_KM
from clustering.distance.space import Space
from clustering.prepared_data import Data
from clustering_ui.figures import theme
from clustering_ui.figures.scatter import bounds

Shape = dict[str, Any]

_ANGLES = np.linspace(0, 2 * np.pi, 41)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FAR_CORNERS = 50.0 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


def lines(paths: Iterable[Floats], **line: Any) -> list[Shape]:
    """Any number of (n, 2) polylines as one shape, or as no shape if there are none."""
    parts = list(paths)
    if not parts:
        return []
    corners = np.concatenate(parts)
    # Timestamps and the like need all their digits.
    pair = "%.6g,%.6g" if np.abs(corners).max() < 100 * np.ptp(corners[:, 0]) else "%.14g,%.14g"
    pattern = "".join("M" + "L".join([pair] * len(part)) for part in parts)
    return [{"type": "path", "path": pattern % tuple(corners.ravel().tolist()), "line": line}]


def cells(data: Data, centers: Floats) -> list[Shape]:
    """The borders between nearest-centre cells. With over two features they would be false."""
    if centers.shape[1] > 2 or len(centers) < 2:
        return []
    if data.view.kind == "strip":
        ordered = np.sort(centers[:, 0])
        borders = [np.array([[x, -9], [x, 9]]) for x in (ordered[1:] + ordered[:-1]) / 2]
    else:
        low, high = data.view.lift(np.array(bounds(data)))
        middle, size = (low + high) / 2, np.abs(high - low).max()
        # Four distant sites close every real cell, so no border runs to infinity.
        diagram = Voronoi(np.vstack([(centers - middle) / size, _FAR_CORNERS]))
        real = (diagram.ridge_points < len(centers)).all(axis=1)
        ends = diagram.vertices[np.array(diagram.ridge_vertices)[real]] * size + middle
        borders = list(data.view.project(ends))
    return lines(borders, color=theme.GREY, width=1)


def grid_borders(places: Floats, labels: Integers) -> list[Shape]:
    """The borders between differently labelled places of a square (n, n, 2) grid."""
    half = (places[1, 0, 0] - places[0, 0, 0]) / 2
    across = places[:-1][labels[:-1] != labels[1:]][:, None] + [[half, -half], [half, half]]
    along = places[:, :-1][labels[:, :-1] != labels[:, 1:]][:, None] + [[-half, half], [half, half]]
    return lines(np.concatenate([across, along]), color=theme.GREY, width=1)


def circle(data: Data, center: Floats, radius: float, **line: Any) -> list[Shape]:
    """A circle round a point of the view; on a strip, the interval that it covers."""
    if data.view.kind == "strip":
        box = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
        return lines([box * [radius, 1.15] + [center[0], 0]], **line)
    return lines([center + radius * _CIRCLE], **line)


def reach(data: Data, space: Space, row: int, radius: float, **line: Any) -> list[Shape]:
    """The outline of all that lies within `radius` of a row, if the view can show it.

    PCA axes cannot, since far rows would fall inside the outline.
    """
    view, center = data.view, space.points[row]
    if space.is_euclidean and view.kind in ("plane", "strip"):
        return circle(data, view.xy[row], radius, **line)
    if space.metric.unit == "km" and view.kind == "map":
        return lines([_around_the_globe(view.xy[row], radius)], **line)
    if not space.metric.is_length or space.n_features != 2:
        return []
    lengths = replace(space, points=_CIRCLE).between(replace(space, points=np.zeros((1, 2))))
    return lines([view.project(center + radius * _CIRCLE / lengths)], **line)


def _around_the_globe(place: Floats, km: float) -> Floats:
    """The longitudes and latitudes that lie so many kilometres from a place."""
    (east, north), arc = np.radians(place), min(km / EARTH_RADIUS_KM, np.pi)
    sines = np.sin(north) * np.cos(arc) + np.cos(north) * np.sin(arc) * np.cos(_ANGLES)
    turns = np.arctan2(
        np.sin(_ANGLES) * np.sin(arc) * np.cos(north), np.cos(arc) - np.sin(north) * sines
    )
    radians: Floats = np.column_stack([east + np.unwrap(turns), np.arcsin(sines.clip(-1, 1))])
    return np.degrees(radians)


def ellipse(data: Data, mean: Floats, covariance: Floats, **line: Any) -> list[Shape]:
    """A Gaussian's outline at two standard deviations, as the view shows it."""
    spread = data.view.basis.T @ covariance @ data.view.basis
    if data.view.kind == "strip":
        factor = np.diag([np.sqrt(spread[0, 0]), 0.7])
    else:
        variances, directions = np.linalg.eigh(spread)
        factor = directions * np.sqrt(np.maximum(variances, 0))
    return lines([data.view.project(mean) + 2 * _CIRCLE @ factor.T], **line)


def rule(axis: str, at: float, **line: Any) -> Shape:
    """A line across the whole plot where `axis` ("x" or "y") equals `at`."""
    across = "y" if axis == "x" else "x"
    return {
        "type": "line",
        f"{axis}0": at,
        f"{axis}1": at,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"dash": "dash", **line},
    }
