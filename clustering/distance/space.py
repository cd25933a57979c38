"""`Space`: some rows, and the metric that says how far apart any two of them are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import scipy  # loads `spatial` on first use, which k-means never needs

from clustering.arrays import Floats, Integers
from clustering.distance.metrics import EUCLIDEAN, GIVEN, Metric
from clustering.distance.scaling import classical_scaling, place_among
from clustering.errors import InputError
from clustering.kernels import gaps, lloyd
from clustering.sampling import sample_rows
from clustering.units import to_working_units

# Distances held at once by work that goes through all pairs: 8 MB.
BLOCK_PAIRS = 2**20
# Coordinates are fitted to this many rows, and the others are placed among them.
SCALED_ROWS = 500


@dataclass(frozen=True, eq=False)
class Space:
    """`points` are the rows as the metric reads them. `constants` are its formula's other
    arguments, such as weights. `names` are what messages call the rows."""

    points: Floats
    metric: Metric = EUCLIDEAN
    constants: Mapping[str, Floats] = field(default_factory=dict)
    names: Sequence[str] | None = None

    @classmethod
    def of(cls, points: Floats, metric: Metric, names: Sequence[str] | None = None) -> "Space":
        """Refuses a row for which the metric is not defined."""
        space = cls(points, metric, names=names)
        if metric.undefined and (undefined := metric.undefined.rows(points)).any():
            raise InputError(
                f"{space._name(int(np.argmax(undefined)))} {metric.undefined.reason}, so its "
                f"{metric.name} distance is not defined. Drop it, or choose another metric."
            )
        return space

    @classmethod
    def given(cls, matrix: Floats) -> "Space":
        """Row i of `matrix` holds the distances from row i to the rows of a given space."""
        return cls(np.arange(len(matrix), dtype=float)[:, None], GIVEN, {"matrix": matrix})

    def __len__(self) -> int:
        return len(self.points)

    @property
    def n_features(self) -> int:
        return int(self.points.shape[1])

    @property
    def is_euclidean(self) -> bool:
        return self.metric is EUCLIDEAN

    @property
    def has_gaps(self) -> bool:
        """Whether cells are missing that the formula cannot skip. Only `pairwise` and `nearest`
        then work."""
        return self.metric.gap_rule is not None and bool(np.isnan(self.points).any())

    def take(self, rows: Integers | slice | list[int]) -> "Space":
        return replace(self, points=self.points[rows], names=None)

    def comparable_points(self) -> Floats:
        """The points with a huge number in each gap, since NaN is not even equal to itself."""
        return np.where(np.isnan(self.points), 1e300, self.points)

    def distinct(self) -> tuple[Integers, Integers]:
        """The first of each set of equal rows, sorted by value, and each row's place among them."""
        points = self.comparable_points()
        _, first, places = np.unique(points, axis=0, return_index=True, return_inverse=True)
        return first, places

    def copies_in(self, other: "Space") -> Integers:
        """For each row, the first equal row of `other`, or -1."""
        first, places = replace(self, points=np.vstack([other.points, self.points])).distinct()
        copies = first[places[len(other) :]]
        return np.where(copies < len(other), copies, -1)

    def in_working_units(self) -> tuple["Space", float]:
        """The space in which ties are exact (see `units`), and the length of its unit."""
        if not self.metric.is_length or self.has_gaps:
            return self, 1.0
        points, units = to_working_units(self.points)
        return replace(self, points=points), units.step

    def between(self, other: "Space") -> Floats:
        """The distance from each row to each row of `other`."""
        formula = self.metric.compiled or self.metric.formula
        if isinstance(formula, str):
            distances: Floats = scipy.spatial.distance.cdist(self.points, other.points, formula)
            return distances
        return formula(self.points, other.points, **self.constants)

    def blocks(self, other: "Space") -> Iterator[tuple[slice, Floats]]:
        """`between`, a few rows at a time, so that memory stays small."""
        height = max(1, BLOCK_PAIRS // len(other))
        for top in range(0, len(self), height):
            rows = slice(top, top + height)
            yield rows, self.take(rows).between(other)

    def matrix(self) -> Floats:
        """All distances, as a square."""
        if self.metric is GIVEN and np.array_equal(self.points[:, 0], range(len(self))):
            return np.ascontiguousarray(self.constants["matrix"][: len(self), : len(self)])
        if self.metric.compiled:
            matrix = self.between(self)
        else:
            matrix = np.empty((len(self), len(self)))
            for rows, block in self.blocks(self):
                matrix[rows] = block
        np.fill_diagonal(matrix, 0)
        return matrix

    def pairwise(self) -> Floats:
        """Each pair's distance once, in SciPy's condensed order."""
        if self.has_gaps:
            return self._pairwise_with_gaps()
        if isinstance(self.metric.formula, str):
            distances: Floats = scipy.spatial.distance.pdist(self.points, self.metric.formula)
            return distances
        n, filled, height = len(self), 0, max(1, BLOCK_PAIRS // len(self))
        distances = np.empty(n * (n - 1) // 2)
        for top in range(0, n, height):
            block = self.take(slice(top, top + height)).between(self.take(slice(top, n)))
            above_diagonal = block[~np.tri(*block.shape, dtype=np.bool_)]
            distances[filled : filled + len(above_diagonal)] = above_diagonal
            filled += len(above_diagonal)
        return distances

    def nearest(self, among: "Space") -> tuple[Integers, Floats]:
        """For each row, the nearest row of `among` (the first of equals) and its distance.

        With gaps, a row that shares no cell with any of them gets -1.
        """
        if self.has_gaps or among.has_gaps:
            assert self.metric.gap_rule is not None
            both = np.vstack([among.points, self.points])
            present = (~np.isnan(both)).astype(float)
            return gaps.nearest(np.nan_to_num(both), present, self.metric.gap_rule, len(among))
        if chords := self.metric.chords:
            found, squares, _ = lloyd.assign(chords.place(self.points), chords.place(among.points))
            return found, chords.to_distance(np.sqrt(squares))
        found, distances = np.empty(len(self), np.int64), np.empty(len(self))
        for rows, block in self.blocks(among):
            found[rows], distances[rows] = block.argmin(axis=1), block.min(axis=1)
        return found, distances

    def coordinates(self) -> Floats:
        """Places for the rows on straight axes, for pictures and for work that needs means."""
        if self.metric.is_length:
            return self.points
        if self.metric.chords:
            return self.metric.chords.place(self.points)
        scaled = self.take(sample_rows(len(self), SCALED_ROWS))
        distances = scaled.matrix()
        if not distances.any():
            return np.zeros((len(self), 1))
        known = classical_scaling(distances)
        return np.vstack([place_among(block, distances, known) for _, block in self.blocks(scaled)])

    def _pairwise_with_gaps(self) -> Floats:
        """Two rows are compared on the columns that both have, as R's `dist` does."""
        assert self.metric.gap_rule is not None
        present = ~np.isnan(self.points)
        distances = np.empty(len(self) * (len(self) - 1) // 2)
        first, second = gaps.over_shared_columns(
            np.where(present, self.points, 0.0),
            present.astype(float),
            self.metric.gap_rule,
            distances,
        )
        if first < 0:
            return distances
        pair = f"{self._name(first)} and {self._name(second)}"
        if (present[first] & present[second]).any():
            raise InputError(
                f"{pair} share too few different values for a {self.metric.name} distance. "
                "Drop one of them, or choose another metric."
            )
        raise InputError(
            f"{pair} have no filled cell in common, so there is no distance between them. "
            "Drop one of them, or fill in its missing cells."
        )

    def _name(self, row: int) -> str:
        return f"Row {row} (counted from 0)" if self.names is None else self.names[row]
