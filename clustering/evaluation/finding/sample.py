"""The rows that the search works on: the same ones, whatever their order and their scale."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.data.projection import principal_components
from clustering.evaluation.finding import columns as per_column
from clustering.methods.center_search import CenterSearch
from clustering.sampling import sample_rows

MOST_ROWS, MOST_CELLS, FEWEST_SAMPLED = 5000, 5_000_000, 300
MOST_AXES = 20
# In a wider table no one column can fake a gap, and testing each would take too long.
MOST_JUDGED_COLUMNS = 300
# Values are rounded to this share of the table's spread, which hides arithmetic's last digits.
GRAIN = 2.0**-30
# Fewer than N_STRAYS rows, this many times as far out as all the others, are set aside.
N_STRAYS, STRAY = 5, 2.0


@dataclass(frozen=True, eq=False)
class View:
    """Some `columns` of a table, centred and scaled, and on their main `axes` if there are many."""

    columns: Integers
    offset: Floats
    unit: float
    axes: Floats | None = None

    def place(self, values: Floats) -> Floats:
        scaled = np.rint((values[:, self.columns] - self.offset) / (self.unit * GRAIN)) * GRAIN
        return np.ascontiguousarray(scaled if self.axes is None else scaled @ self.axes)


@dataclass(frozen=True, eq=False)
class Sample:
    """`points` are `rows` of a table, in a `view`.

    A gap no wider than one step of one column is no gap. `jumps` holds each such step as a
    vector, and `jitter` the share of a step by which each row is moved to fill it. `smooth` has
    only the columns with many values, each spread over its step.
    """

    rows: Integers
    view: View
    points: Floats
    jumps: Floats
    jitter: Floats
    smooth: Floats
    # Whether columns that look like noise were left out.
    is_selective: bool = False

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def kmeans(self) -> CenterSearch:
        return CenterSearch(self.points, np.ones(len(self)))


def searched_rows(values: Floats, seed: int, most_rows: int = MOST_ROWS) -> Integers:
    """A search of just these rows gives the same answer as a search of them all."""
    size = min(most_rows, max(FEWEST_SAMPLED, MOST_CELLS // values.shape[1]))
    return _in_own_order(values)[sample_rows(len(values), size, seed)]


def draw_samples(values: Floats, seed: int, most_rows: int = MOST_ROWS) -> list[Sample]:
    """Some rows in all their columns. If some columns look like noise, first without those."""
    rows = searched_rows(values, seed, most_rows)
    rows = rows[~_copies(values[rows])]
    rows = rows[~_strays(values[rows])]
    sampled = values[rows]
    varying = np.flatnonzero(np.ptp(sampled, axis=0) > 0)
    jitter = np.random.default_rng(seed).triangular(-1, 0, 1, len(rows))
    whole = _sample_of(sampled, rows, varying if len(varying) else np.arange(1), jitter, seed)
    if 1 < len(varying) <= MOST_JUDGED_COLUMNS:
        scaled = _view_of(sampled, varying).place(sampled)
        telling = varying[per_column.telling_columns(scaled, jitter)]
        if 0 < len(telling) < len(varying):
            chosen = _sample_of(sampled, rows, telling, jitter, seed)
            return [replace(chosen, is_selective=True), whole]
    return [whole]


def _in_own_order(values: Floats) -> Integers:
    """The rows as they lie along one slanting line, on which only equal rows tie."""
    slant = np.random.default_rng(0).standard_normal(values.shape[1])
    return np.argsort(np.einsum("ij,j->i", values, slant), kind="stable")


def _copies(ordered: Floats) -> Mask:
    """Rows that were copied, as a join does. Counted, they would make every ripple look sure."""
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    starts = np.flatnonzero(is_new)
    sizes = np.diff(starts, append=len(ordered))
    usual = int(np.median(sizes))
    if usual == 1 or len(starts) < 6 * N_STRAYS:
        return np.zeros(len(ordered), bool)
    # Rounded rows repeat by chance, but then two columns cannot each tell nearly all rows apart.
    n_exact = sum(len(np.unique(column)) > 0.8 * len(starts) for column in ordered[starts].T)
    places = np.arange(len(ordered)) - np.repeat(starts, sizes)
    kept = np.repeat(np.maximum(1, np.rint(sizes / usual)), sizes)
    return np.asarray((places >= kept) & (n_exact >= 2))


def _strays(values: Floats) -> Mask:
    offsets = np.abs(values - np.median(values, axis=0)).max(axis=1)
    usual = np.sort(offsets)[-N_STRAYS] if len(values) >= 6 * N_STRAYS else 0.0
    return np.asarray(offsets > (STRAY * usual or np.inf))


def _view_of(values: Floats, columns: Integers) -> View:
    chosen = values[:, columns]
    return View(columns, chosen.mean(axis=0), float(np.ptp(chosen, axis=0).max()) or 1.0)


def _sample_of(
    values: Floats, rows: Integers, columns: Integers, jitter: Floats, seed: int
) -> Sample:
    view = _view_of(values, columns)
    scaled = view.place(values)
    if len(columns) > MOST_AXES:
        found = principal_components(scaled, MOST_AXES)
        view = replace(view, axes=found.loadings[:, found.shares > 1e-12])
    points = view.place(values)
    if len(columns) > MOST_JUDGED_COLUMNS:
        return Sample(rows, view, points, np.zeros((1, points.shape[1])), jitter, points)

    steps, sources = per_column.column_steps(scaled), per_column.column_sources(scaled)
    jumps = steps[:, None] * (np.eye(len(steps)) if view.axes is None else view.axes)
    # A change of category lowers one of its columns and raises another.
    swaps = [jumps[n] - jumps[sources[n] : n] for n in range(len(steps))]
    many = per_column.smooth_columns(scaled)
    smooth = per_column.spread_ties(scaled[:, many], np.random.default_rng(seed))
    if view.axes is not None and smooth.shape[1] > MOST_AXES:
        smooth = smooth @ view.axes[many]
    return Sample(rows, view, points, np.vstack([jumps, *swaps]), jitter, smooth.copy("C"))
