"""The one step from a table to the numbers that every method sees."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clustering.arrays import Integers
from clustering.data.columns.judging import numeric_columns, plain_kinds
from clustering.data.columns.kinds import MEASURES, ColumnChoice, ColumnKind
from clustering.data.dataset import Dataset, TableLike, as_dataset
from clustering.data.preparing import notes, steps
from clustering.data.preparing.cells import fit_categories, fit_reading, fit_shaping
from clustering.data.preparing.fitting import fit, in_feature_order
from clustering.data.preparing.preparation import Cells, Preparation, Step, read_numbers, run
from clustering.data.preparing.prepared import Prepared as Prepared
from clustering.data.preparing.typical import Typical
from clustering.data.projection import principal_components
from clustering.distance.scaling import classical_scaling
from clustering.errors import InputError
from clustering.validation import as_points, one_of, whole_number

SCALINGS = ("auto", "none", "standard", "minmax", "robust", "log")
MISSING = ("auto", "drop", "impute", "similar")
# By default incomplete rows are left out only while they are at most this share of the table.
DROPPABLE_SHARE = 0.05


def prepare(
    dataset: TableLike,
    *,
    scaling: str = "auto",
    missing: str = "auto",
    columns: Mapping[str, ColumnChoice | Mapping[str, Any]] | None = None,
    leave_out: Iterable[int] = (),
    most_variable: int | None = None,
    components: int | None = None,
    by_kind: bool = True,
) -> Prepared:
    """Turn each column into numbers as its kind needs, scale them and deal with missing values.

    `columns` corrects what was worked out, as in `{"region": {"kind": "category", "weight": 2}}`.
    Without `by_kind`, the numeric features are used as plain numbers and the others not at all.
    """
    one_of("scaling", scaling, SCALINGS)
    one_of("missing", missing, MISSING)
    data = as_dataset(dataset) if by_kind else _numbers_only(as_dataset(dataset))
    choices = {name: _as_choice(said) for name, said in (columns or {}).items()}
    data = data.with_columns(choices).without(leave_out)
    features, rows = data.features, np.delete(np.arange(len(data.frame)), list(data.left_out))
    if not features:
        raise InputError("No column is a feature, so there is nothing to cluster. Choose one.")
    if len(rows) == 0:
        raise InputError("Every row is left out, so there is nothing to cluster. Bring some back.")
    if data.holds_distances:
        prepared = _from_distances(data, rows)
    else:
        prepared = _from_columns(data, rows, scaling, missing, most_variable)
        if components is not None:
            prepared = _as_components(prepared, whole_number("components", components, 1))
    n_dropped = len(rows) - len(prepared.rows)
    return replace(
        prepared,
        preparation=replace(prepared.preparation, array_columns=tuple(features)),
        notes=(*notes.on_rows(len(data.frame), len(data.left_out), n_dropped), *prepared.notes),
        n_dropped=n_dropped,
        n_left_out=len(data.left_out),
    )


def _as_choice(said: ColumnChoice | Mapping[str, Any]) -> ColumnChoice:
    if isinstance(said, ColumnChoice):
        return said
    if not isinstance(said, Mapping):
        raise InputError('Describe each column with a dict, such as {"kind": "category"}.')
    for name in said:
        one_of("A column's setting", name, [field.name for field in fields(ColumnChoice)])
    return ColumnChoice(**said)


def _numbers_only(data: Dataset) -> Dataset:
    words = set(data.features).difference(numeric_columns(data.frame))
    return replace(data, roles={**data.roles, **dict.fromkeys(words, "ignored")}, kinds=None)


def _from_columns(
    data: Dataset, rows: Integers, scaling: str, missing: str, most_variable: int | None
) -> Prepared:
    known = data.kinds or plain_kinds(data.frame)
    kinds = in_feature_order({name: known[name] for name in data.features})
    table = _take(data.frame[list(kinds)], rows)
    said: list[str] = []
    if most_variable is not None:
        count = whole_number("most_variable", most_variable, 1)
        kinds, said = _most_variable(table, kinds, scaling, count)
        table = table[list(kinds)]
    kept, missing = _rows_kept(table, kinds, missing, by_kind=data.kinds is not None)
    prepared = fit(
        _take(table, kept),
        rows[kept],
        kinds,
        scaling=scaling,
        missing=missing,
        by_kind=data.kinds is not None,
    )
    return replace(prepared, notes=(*said, *prepared.notes))


def _take(table: pd.DataFrame, rows: Integers) -> pd.DataFrame:
    return table if len(rows) == len(table) else table.iloc[rows]


def _rows_kept(
    table: pd.DataFrame, kinds: Mapping[str, ColumnKind], missing: str, by_kind: bool
) -> tuple[Integers, str]:
    if missing == "drop":
        reading = fit_reading(table, kinds, fit_categories(table, kinds))
        absent = np.isnan(read_numbers(table, reading))
    else:
        # A code or "Don't know" loses no row unless that is asked for. A blank tick box means no.
        absent = table.isna().to_numpy() & ["" not in kind.order for kind in kinds.values()]
    incomplete = absent.any(axis=1)
    if missing == "auto":
        filling = "similar" if by_kind else "impute"
        missing = "drop" if incomplete.sum() <= DROPPABLE_SHARE * len(absent) else filling
    rows = np.flatnonzero(~(incomplete if missing == "drop" else absent.all(axis=1)))
    if len(rows) == 0:
        raise InputError("Every row has a missing value. Fill them in, or choose other features.")
    return rows, missing


def _most_variable(
    table: pd.DataFrame, kinds: Mapping[str, ColumnKind], scaling: str, count: int
) -> tuple[dict[str, ColumnKind], list[str]]:
    """The measurements with the greatest variance before scaling, and all other columns."""
    measures = {name: kind for name, kind in kinds.items() if kind.kind in MEASURES}
    if count >= len(measures):
        return dict(kinds), []
    table = table[list(measures)]
    numbers = read_numbers(table, fit_reading(table, measures, {}))
    cells = run(fit_shaping(numbers, list(measures.values()), scaling), numbers)
    variances = np.ma.masked_invalid(cells).var(axis=0).filled(0)
    dropped = set(table.columns[np.argsort(-variances, kind="stable")[count:]])
    note = f"Only the {count:,} most variable of {len(measures):,} columns of numbers are used."
    return {name: kind for name, kind in kinds.items() if name not in dropped}, [note]


def _as_components(prepared: Prepared, most: int) -> Prepared:
    count = min(most, *prepared.values.shape)
    found = principal_components(prepared.values, count)
    axes = found.loadings[:, :count].T
    rotation = (Step.of(steps.rotate, mean=found.mean.tolist(), axes=axes.tolist()),)
    values = run(rotation, prepared.values)
    features = tuple(f"PC{axis + 1}" for axis in range(count))
    note = (
        f"The first {count:,} principal components are clustered. "
        f"They keep {found.shares.sum():.0%} of the variance."
    )
    return replace(
        prepared,
        preparation=replace(prepared.preparation, rotation=rotation),
        values=values,
        unscaled=values,
        features=features,
        notes=(*prepared.notes, note),
    )


def _from_distances(data: Dataset, rows: Integers) -> Prepared:
    names = tuple(np.array(data.features, object)[rows])
    distances = as_points(data.frame[list(names)].iloc[rows], "The distance matrix")
    values = classical_scaling(distances)
    n_rows, n_axes = values.shape
    # Gower's formula places a new row from its distances to these.
    mean, axes = (-0.5 * distances**2).mean(axis=0), (values / (values**2).sum(axis=0)).T
    ones = np.ones(n_rows)
    layout = Cells(np.empty((0, n_rows)), names, ("number",) * n_rows, ones, ones, 0 * ones)
    preparation = Preparation(
        layout,
        names,
        reading=(),
        shaping=(),
        encoding=(Step.of(steps.square, factor=-0.5),),
        rotation=(Step.of(steps.rotate, mean=mean.tolist(), axes=axes.tolist()),),
        find_typical=partial(Typical, mean[None], 1.0),
    )
    note = (
        "Most methods use the distances as they are. "
        "Pictures, k-means and mixtures use coordinates fitted to them by classical scaling."
    )
    return Prepared(
        preparation=preparation,
        values=values,
        rows=rows,
        features=tuple(f"Axis {axis + 1}" for axis in range(n_axes)),
        scaling="none",
        missing="drop",
        notes=(note,),
        unscaled=values,
        centers=np.zeros(n_axes),
        spreads=np.ones(n_axes),
        cells=replace(layout, values=distances),
        distances=distances,
    )
