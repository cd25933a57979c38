"""The flat picture of some rows that best shows their distances."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clustering.arrays import Floats
from clustering.data.prepare import Prepared
from clustering.data.projection import Projection, principal_components, project
from clustering.distance.metrics import GIVEN
from clustering.distance.space import Space
from clustering.sampling import sample_rows

PLACE_KINDS = ("longitude", "latitude")
FITTED_ROWS = 2000


def view_of(prepared: Prepared, space: Space) -> Projection:
    values, cells, metric = prepared.values, prepared.cells, space.metric
    only_places = sorted(cells.kinds) == sorted(PLACE_KINDS) and not prepared.preparation.rotation
    if only_places or (metric.needs_kinds and set(PLACE_KINDS) <= set(cells.kinds)):
        degrees = cells.values[:, [cells.kinds.index(kind) for kind in PLACE_KINDS]]
        if not np.isnan(degrees).any():
            return _map(values, np.ascontiguousarray(degrees))
    if values.shape[1] <= 2 or metric.is_length or metric is GIVEN:
        suffix = "" if prepared.scaling == "none" else " (scaled)"
        return project(values, [f"{name}{suffix}" for name in prepared.features])

    coordinates = space.coordinates()
    axes = principal_components(coordinates, 2).view(coordinates)
    titles = f"Axis 1 ({metric.phrase})", "Axis 2"
    bend = partial(_bend, metric.chords.place, axes) if metric.chords and not metric.read else None
    return Projection("scaling", axes.xy, titles, *_nearest_linear_map(values, axes.xy), bend=bend)


def _map(values: Floats, degrees: Floats) -> Projection:
    """A degree of longitude is drawn as short as it is at the middle latitude."""
    middle = np.clip((degrees[:, 1].min() + degrees[:, 1].max()) / 2, -85, 85)
    aspect = float(1 / np.cos(np.radians(middle)))
    linear = _nearest_linear_map(values, degrees)
    return Projection("map", degrees, ("Longitude", "Latitude"), *linear, aspect=aspect)


def _bend(place: Callable[[Floats], Floats], axes: Projection, points: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        places = np.nan_to_num(place(points.reshape(-1, points.shape[-1])))
    return axes.project(places).reshape(*points.shape[:-1], 2)


def _nearest_linear_map(values: Floats, xy: Floats) -> tuple[Floats, Floats]:
    """The `origin` and `basis` that bring the features nearest to `xy`, by least squares."""
    rows = sample_rows(len(values), FITTED_ROWS)
    mean, middle = values[rows].mean(axis=0), xy[rows].mean(axis=0)
    basis = np.linalg.lstsq(values[rows] - mean, xy[rows] - middle, rcond=1e-9)[0]
    return mean - middle @ np.linalg.pinv(basis), basis
