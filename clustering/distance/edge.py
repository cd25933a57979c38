"""The public edge: from whatever a caller has to a checked `Space`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Integers
from clustering.distance.matrix import check_distances
from clustering.distance.metrics import EUCLIDEAN, GIVEN, METRICS, Metric
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.validation import as_labels, as_points, one_of

if TYPE_CHECKING:
    from clustering.data.prepare import Prepared

# An array, a DataFrame, a built-in set, what `read_table` returns, or a `Space`.
Source: TypeAlias = Any


def as_space(
    X: Source,
    metric: str | None = None,
    *,
    allow_missing: bool = False,
    names: Sequence[str] | None = None,
) -> Space:
    """Numbers are used as they are. A built-in set or a table goes through `prepare` first.

    With no `metric`, a table of distances is used as it is, and all else is Euclidean.
    """
    if isinstance(X, Space):
        return X
    chosen = metric_named(metric)
    if has_roles(X):
        return space_of(_prepare(X), metric)
    if chosen is GIVEN:
        return Space.given(check_distances(as_points(X)))
    return Space.of(as_points(X, allow_missing=allow_missing), chosen, names)


def as_labelled_space(X: Source, labels: ArrayLike, metric: str | None) -> tuple[Space, Integers]:
    """A table's `labels` may be for all its rows, or for those that `prepare` keeps."""
    if not has_roles(X):
        space = as_space(X, metric)
        return space, as_labels(labels, len(space))
    prepared, given = _prepare(X), np.asarray(labels)
    kept = given[prepared.rows] if given.shape == (len(X.frame),) else given
    return space_of(prepared, metric), as_labels(kept, len(prepared.rows))


def _prepare(X: Source) -> "Prepared":
    # Imported here so that arrays need no pandas.
    from clustering.data.prepare import prepare

    return prepare(X)


def has_roles(X: Source) -> bool:
    """Whether it is a built-in set or a table, which say what each column is for."""
    return hasattr(type(X), "features") and hasattr(X, "roles")


def space_of(prepared: "Prepared", metric: str | None = None) -> Space:
    if prepared.distances is not None and metric in (None, GIVEN.name):
        return Space.given(check_distances(prepared.distances))
    if metric == GIVEN.name:
        raise InputError(
            "This table does not hold distances between its rows. Choose another metric."
        )
    return Space.of(prepared.values, metric_named(metric))


def metric_named(name: str | None) -> Metric:
    return EUCLIDEAN if name is None else METRICS[one_of("metric", name, METRICS)]
