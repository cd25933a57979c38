"""The spaces that a table can make, and the one that suits its kinds of column."""

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers, Mask
from clustering.data.columns.kinds import Kind
from clustering.data.dataset import TableLike, as_dataset, as_frame, has_names
from clustering.data.prepare import Prepared, prepare
from clustering.data.preparing.preparation import Cells
from clustering.distance.matrix import check_distances
from clustering.distance.metrics import EUCLIDEAN, GIVEN, METRICS, Metric
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.validation import as_points

# Gower and Jaccard distances measure all pairs of rows, so past this many they are not suggested.
MOST_SUGGESTED_ROWS = 10_000
# Where fewer answers than this are yes, as in shopping baskets, two noes say little.
RARE_YES = 0.2
# Under Gower distance one category outweighs a wide gap in a number, so it hides groups that lie
# in the numbers. It is suggested only where at least this share of the columns are answers.
ANSWER_SHARE = 2 / 3


def space_of(prepared: Prepared, metric: Metric) -> Space:
    if metric is GIVEN:
        if prepared.distances is None:
            raise InputError("This table holds no distances between rows. Choose another metric.")
        return Space.given(check_distances(prepared.distances))
    return (
        space_of_cells(prepared.cells, metric) if metric.read else Space.of(prepared.values, metric)
    )


def new_rows(prepared: Prepared, table: TableLike, metric: Metric) -> tuple[Space, Mask]:
    """Another table's rows, to be measured to the `prepared` ones, and which of them can be."""
    cells = prepared.preparation.cells(table)
    placed: Mask = np.asarray(~np.isnan(cells.values).all(axis=1))
    if metric is GIVEN:
        return Space.given(as_points(cells.values, "The table of distances")), placed
    if not metric.read:
        return Space.of(prepared.transform(table)[placed], metric), placed
    if not metric.skips_gaps:
        placed &= ~np.isnan(cells.values[:, metric.read(prepared.cells).columns]).any(axis=1)
    return space_of_cells(cells.take(np.flatnonzero(placed)), metric), placed


def offered_metrics(prepared: Prepared) -> tuple[str, ...]:
    if prepared.distances is not None:
        return (GIVEN.name,)
    return tuple(name for name, metric in METRICS.items() if _suits(metric, prepared.cells))


def _suits(metric: Metric, cells: Cells) -> bool:
    if metric is GIVEN or not set(metric.needs_kinds) <= set(cells.kinds):
        return False
    try:
        return metric.read is None or bool(metric.read(cells))
    except InputError:
        return False


def suggest_metric(prepared: Prepared) -> str:
    """Kilometres for places, Jaccard for rare yeses, and Gower for mostly categories."""
    cells, kinds = prepared.cells, set(prepared.cells.kinds)
    if kinds == {"latitude", "longitude"} and _suits(METRICS["haversine"], cells):
        return "haversine"
    # Principal components are asked for in order to be clustered, and these metrics ignore them.
    if len(prepared.rows) > MOST_SUGGESTED_ROWS or prepared.preparation.rotation:
        return EUCLIDEAN.name
    if (
        kinds == {"yes_no"}
        and np.nanmean(cells.values) < RARE_YES
        and _suits(METRICS["jaccard"], cells)
    ):
        return "jaccard"
    mostly_answers = np.isin(cells.kinds, ("category", "yes_no", "scale")).mean() >= ANSWER_SHARE
    return "gower" if mostly_answers and kinds & {"category", "yes_no"} else EUCLIDEAN.name


def table_space(table: TableLike, metric: Metric | None) -> tuple[Space, Integers]:
    """A built-in set or a table under a metric, and which of its rows the space holds."""
    if metric is None or metric.read is None:
        prepared = prepare(table)
        metric = metric or (EUCLIDEAN if prepared.distances is None else GIVEN)
        return space_of(prepared, metric), prepared.rows
    # As in R's `daisy`, the numbers are used as they stand, with no logarithms.
    if not metric.skips_gaps:
        prepared = prepare(table, scaling="none", missing="drop")
        return space_of(prepared, metric), prepared.rows
    cells = prepare(table, scaling="none", missing="impute").preparation.cells(table)
    return space_of_cells(cells, metric), np.arange(len(cells.values))


def plain_space(table: TableLike, metric: Metric) -> Space:
    """An array or a DataFrame, whole. A column's type alone says whether it is a category."""
    frame = as_frame(table)
    if frame.empty:
        raise InputError("The table is empty. Pass at least one row and one column.")
    columns, kinds = zip(*(_plain_column(frame[name]) for name in frame), strict=True)
    values = as_points(np.column_stack(columns), "The table", allow_missing=True)
    if metric.needs_kinds and has_names(table):
        judged = [kind.kind for kind in (as_dataset(frame).kinds or {}).values()]
        kinds = tuple(judged) if set(metric.needs_kinds) <= set(judged) else kinds
    ranges = np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values))
    weights, periods = np.ones(len(kinds)), np.zeros(len(kinds))
    return space_of_cells(Cells(values, tuple(frame), kinds, weights, ranges, periods), metric)


def _plain_column(column: pd.Series) -> tuple[Floats, Kind]:
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan), "number"
    if column.dtype.kind in "mM":
        return (column - column.min()).dt.total_seconds().to_numpy(), "number"
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    codes = column.cat.codes.to_numpy() if ordered else pd.factorize(column)[0]
    return np.where(codes < 0, np.nan, codes), "scale" if ordered else "category"


def space_of_cells(cells: Cells, metric: Metric) -> Space:
    assert metric.read is not None
    columns, constants = metric.read(cells)
    return Space(np.ascontiguousarray(cells.values[:, columns]), metric, constants)
