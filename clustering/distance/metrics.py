"""The table of metrics. Methods, scores, pictures and scripts all take theirs from here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from clustering.arrays import Floats, Mask
from clustering.distance import columns, formulas
from clustering.kernels import gaps, pairs

if TYPE_CHECKING:
    from clustering.data.preparing.preparation import Cells

EARTH_RADIUS_KM = 6371.0088


@dataclass(frozen=True)
class Chords:
    """A way to `place` rows so that the chord, or straight line, grows with the distance.

    The nearest rows are then the nearest places, which the Euclidean kernels find quickly.
    """

    place: Callable[[Floats], Floats]
    to_distance: Callable[[Floats], Floats]
    from_distance: Callable[[Floats], Floats]


@dataclass(frozen=True)
class Undefined:
    """Finds the `rows` that have no distance to any other. `reason` follows such a row's name."""

    rows: Callable[[Floats], Mask]
    reason: str


@dataclass(frozen=True)
class Metric:
    name: str
    # What a sentence calls it.
    phrase: str
    # SciPy's name for it, or a function from `formulas`.
    formula: str | Callable[..., Floats]
    # Without this it measures the prepared features. With it, the table's own cells.
    read: Callable[["Cells"], columns.Reading] | None = None
    # Kinds of column that a table must have for the app to offer it.
    needs_kinds: tuple[str, ...] = ()
    # Whether its formula passes over missing cells, so that no row need be dropped.
    skips_gaps: bool = False
    # What follows a distance in a sentence, if it has a unit.
    unit: str = ""
    # Whether doubling every feature doubles it, and an offset leaves it alone.
    is_length: bool = False
    undefined: Undefined | None = None
    # The rule in `kernels.gaps`, for a SciPy metric on rows with missing cells.
    gap_rule: int | None = None
    # Two optional ways to go faster: a kernel that does what `formula` does, and chords.
    compiled: Callable[..., Floats] | None = None
    chords: Chords | None = None

    # All data share this table, so a cache that measures their size must not count it.
    nbytes: ClassVar[int] = 0

    @property
    def title(self) -> str:
        return self.phrase[0].upper() + self.phrase[1:]


def _unchanged(values: Floats) -> Floats:
    return values


def _directions(points: Floats) -> Floats:
    directions: Floats = points / np.linalg.norm(points, axis=1, keepdims=True)
    return directions


def _centred_directions(points: Floats) -> Floats:
    return _directions(points - points.mean(axis=1, keepdims=True))


def _one_minus_cosine(place: Callable[[Floats], Floats]) -> Chords:
    return Chords(place, lambda chord: chord**2 / 2, lambda distance: np.sqrt(2 * distance))


def _on_the_globe(degrees: Floats) -> Floats:
    north, east = np.radians(degrees).T
    ring = np.cos(north)
    directions: Floats = np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])
    return EARTH_RADIUS_KM * directions


def _arc_of(chord: Floats) -> Floats:
    half_angle: Floats = np.arcsin(np.minimum(chord / (2 * EARTH_RADIUS_KM), 1))
    return 2 * EARTH_RADIUS_KM * half_angle


def _chord_of(arc: Floats) -> Floats:
    half_angle: Floats = np.minimum(arc / (2 * EARTH_RADIUS_KM), np.pi / 2)
    return 2 * EARTH_RADIUS_KM * np.sin(half_angle)


_ROWS = (
    Metric(
        "euclidean",
        "Euclidean distance",
        "euclidean",
        is_length=True,
        gap_rule=gaps.EUCLIDEAN,
        compiled=pairs.euclidean,
        chords=Chords(_unchanged, _unchanged, _unchanged),
    ),
    Metric("manhattan", "Manhattan distance", "cityblock", is_length=True, gap_rule=gaps.MANHATTAN),
    Metric("chebyshev", "Chebyshev distance", "chebyshev", is_length=True, gap_rule=gaps.CHEBYSHEV),
    Metric(
        "cosine",
        "cosine distance",
        "cosine",
        undefined=Undefined(lambda rows: np.fmax.reduce(abs(rows), axis=1) == 0, "is all zeros"),
        gap_rule=gaps.COSINE,
        chords=_one_minus_cosine(_directions),
    ),
    Metric(
        "correlation",
        "correlation distance",
        "correlation",
        undefined=Undefined(
            lambda rows: np.fmin.reduce(rows, axis=1) == np.fmax.reduce(rows, axis=1),
            "is the same in every cell",
        ),
        gap_rule=gaps.CORRELATION,
        chords=_one_minus_cosine(_centred_directions),
    ),
    Metric(
        "gower",
        "Gower distance",
        formulas.gower,
        read=columns.any_kinds,
        skips_gaps=True,
        compiled=pairs.gower,
    ),
    Metric(
        "jaccard", "Jaccard distance", formulas.jaccard, read=columns.yes_or_no, skips_gaps=True
    ),
    Metric(
        "haversine",
        "kilometres on the globe",
        formulas.haversine,
        read=columns.places,
        needs_kinds=("latitude", "longitude"),
        unit="km",
        chords=Chords(_on_the_globe, _arc_of, _chord_of),
    ),
    Metric("precomputed", "given distances", formulas.given),
)
METRICS = {metric.name: metric for metric in _ROWS}
EUCLIDEAN, GIVEN = METRICS["euclidean"], METRICS["precomputed"]
