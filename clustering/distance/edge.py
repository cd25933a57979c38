"""The public edge: from whatever a caller has to a checked `Space`."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.distance.matrix import check_distances
from clustering.distance.metrics import EUCLIDEAN, GIVEN, METRICS, Metric
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.validation import as_labels, as_points, one_of

# An array, a DataFrame, a built-in set, what `read_table` returns, or a `Space`.
Source: TypeAlias = Any
# A square of this many rows takes 3.2 GB.
MATRIX_ROW_LIMIT = 20_000


def distances(data: Source, metric: str | None = None) -> Floats:
    """The distance between every two rows, as a square array."""
    space = as_space(data, metric)
    if len(space) > MATRIX_ROW_LIMIT:
        raise InputError(
            f"A square of distances takes at most {MATRIX_ROW_LIMIT:,} rows, not {len(space):,}. "
            "Use a sample, or pass the data and the metric straight to a method."
        )
    return space.matrix()


def as_space(
    X: Source,
    metric: str | None = None,
    *,
    allow_missing: bool = False,
    names: Sequence[str] | None = None,
) -> Space:
    """An array or a DataFrame is used as it is. A built-in set or a table is prepared first.

    With no `metric`, a table of distances is used as it is, and all else is Euclidean.
    """
    if isinstance(X, Space):
        return X
    chosen = metric_named(metric)
    if has_roles(X):
        return _table_space(X, metric)[0]
    if chosen.read:
        from clustering.distance.tables import plain_space

        return plain_space(X, chosen)
    if chosen is GIVEN:
        return Space.given(check_distances(as_points(X)))
    return Space.of(as_points(X, allow_missing=allow_missing), chosen, names)


def as_labelled_space(X: Source, labels: ArrayLike, metric: str | None) -> tuple[Space, Integers]:
    """A table's `labels` may be for all its rows, or for just those that the space keeps."""
    if not has_roles(X):
        space = as_space(X, metric)
        return space, as_labels(labels, len(space))
    space, rows = _table_space(X, metric)
    given = np.asarray(labels)
    return space, as_labels(given[rows] if given.shape == (len(X.frame),) else given, len(rows))


def _table_space(X: Source, metric: str | None) -> tuple[Space, Integers]:
    # Imported here so that plain arrays need no pandas.
    from clustering.distance.tables import table_space

    return table_space(X, None if metric is None else metric_named(metric))


def metric_named(name: str | None) -> Metric:
    return EUCLIDEAN if name is None else METRICS[one_of("metric", name, METRICS)]


def has_roles(X: Source) -> bool:
    """Whether it is a built-in set or a table, which say what each column is for."""
    return hasattr(type(X), "features") and hasattr(X, "roles")
