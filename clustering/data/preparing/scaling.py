"""Fitting a centre and a spread for each feature."""

import numpy as np

from clustering.arrays import Floats, Mask
from clustering.data.columns.judging import share_bounds
from clustering.data.columns.kinds import COORDINATES, MEASURES, ColumnKind
from clustering.data.preparing.cells import takes_scaling

# Features whose spreads differ by more than this factor are taken to be in different units.
SAME_UNITS_RATIO = 1.5
KM_PER_DEGREE = 111.195
# The range of a feature that is mostly one value counts for at most this many spreads.
WIDEST_RANGE = 4.0


class Summary:
    """The mean, standard deviation and extremes of each feature, over the cells that are there."""

    def __init__(self, features: Floats) -> None:
        self.features = features
        self.low, self.high = np.fmin.reduce(features), np.fmax.reduce(features)
        self.extent = self.high - self.low
        if np.isnan(features).any():
            self.mean, self.deviation = np.nanmean(features, axis=0), np.nanstd(features, axis=0)
        else:
            self.mean, self.deviation = features.mean(axis=0), features.std(axis=0)


def fit_scaling(
    features: Floats, kinds: list[ColumnKind], scaling: str, *, by_kind: bool, reshaped: bool
) -> tuple[str, Floats, Floats]:
    """The scaling as applied, the centres and the spreads. `kinds` has one for each feature.

    If some columns were `reshaped`, as by logarithms, they no longer share their units.
    """
    summary = Summary(features)
    centers, spreads = np.zeros(len(kinds)), np.ones(len(kinds))
    # Categories stay 0 or 1: scaling them would make the rarest level the loudest feature.
    numeric = np.array([takes_scaling(kind) and kind.kind != "angle" for kind in kinds])
    if scaling == "auto" and by_kind:
        return _by_kind(summary, np.array([kind.kind for kind in kinds]), numeric, reshaped)
    if scaling == "auto":
        scaling = "none" if numeric.all() and _spreads_agree(summary) else "standard"
    if scaling == "none" or not numeric.any():
        return "none", centers, spreads
    center, spread = _or_constant(summary, *_center_and_spread(summary, scaling))
    return scaling, np.where(numeric, center, centers), np.where(numeric, spread, spreads)


def _center_and_spread(summary: Summary, scaling: str) -> tuple[Floats, Floats]:
    if scaling == "minmax":
        return summary.low, summary.extent
    if scaling == "robust":
        quantile = np.nanquantile if np.isnan(summary.features).any() else np.quantile
        lower, center, upper = quantile(summary.features, [0.25, 0.5, 0.75], axis=0)
        # A column that is mostly one value has no interquartile range, but still has units.
        return center, np.where(upper > lower, upper - lower, summary.deviation)
    return summary.mean, summary.deviation


def _or_constant(summary: Summary, center: Floats, spread: Floats) -> tuple[Floats, Floats]:
    varies = (summary.extent > 0) & (spread > 0)
    return np.where(varies, center, summary.low), np.where(varies, spread, 1.0)


def _spreads_agree(summary: Summary) -> bool:
    spreads = summary.deviation[summary.extent > 0]
    return not (spreads.size and spreads.max() > SAME_UNITS_RATIO * spreads.min())


def _by_kind(
    summary: Summary, kinds: np.ndarray, numeric: Mask, reshaped: bool
) -> tuple[str, Floats, Floats]:
    measures, places = np.isin(kinds, (*MEASURES, "date")), np.isin(kinds, COORDINATES)
    centers, spreads = np.zeros(len(kinds)), np.ones(len(kinds))
    as_they_are = numeric.all() and measures.any() and not places.any() and not reshaped
    ends = np.column_stack([summary.low, summary.high])
    if as_they_are and (_spreads_agree(summary) or share_bounds(ends)):
        return "none", centers, spreads

    centers[measures], spreads[measures] = (
        summary.mean[measures],
        _gentle_spreads(summary)[measures],
    )
    flags = numeric & (kinds == "yes_no")
    centers[flags], spreads[flags] = summary.low[flags], summary.extent[flags]
    circles = np.flatnonzero(kinds == "angle").reshape(-1, 2)
    spreads[circles] = np.hypot(*summary.deviation[circles].T)[:, None]
    if places.any():
        centers[places], spreads[places] = summary.mean[places], _degrees(summary, kinds, places)
    center, spread = _or_constant(summary, centers, spreads)
    scaled = measures | flags | (kinds == "angle")
    centers, spreads = np.where(scaled, center, centers), np.where(scaled, spread, spreads)
    if places.all():
        return "kilometres", centers, spreads
    return "standard" if (measures | places).any() else "none", centers, spreads


def _gentle_spreads(summary: Summary) -> Floats:
    """Standard deviations, but those would blow up a feature that is mostly at one end."""
    features = summary.features
    at_an_end = np.maximum(*((features == end).sum(axis=0) for end in (summary.low, summary.high)))
    least = np.where(2 * at_an_end > len(features), summary.extent / WIDEST_RANGE, 0)
    spreads: Floats = np.maximum(summary.deviation, least)
    return spreads


def _degrees(summary: Summary, kinds: np.ndarray, places: Mask) -> Floats:
    """The degrees to a kilometre or, beside other features, to the places' common spread."""
    latitudes = summary.mean[kinds == "latitude"]
    narrowing = max(np.cos(np.radians(latitudes.mean())), 0.01) if len(latitudes) else 1.0
    per_km = np.where(kinds[places] == "longitude", 1 / narrowing, 1.0) / KM_PER_DEGREE
    spread_km = np.sqrt(np.mean((summary.deviation[places] / per_km) ** 2))
    degrees: Floats = per_km if places.all() or spread_km == 0 else per_km * spread_km
    return degrees
