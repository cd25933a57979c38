"""Fitting a preparation to the rows and columns that are to be clustered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers
from clustering.data.columns.kinds import MOST_LEVELS, UNORDERED, ColumnKind
from clustering.data.preparing import notes, steps
from clustering.data.preparing.cells import fit_categories, fit_reading, fit_shaping
from clustering.data.preparing.preparation import Cells, Preparation, Step, read_numbers, run
from clustering.data.preparing.prepared import Prepared
from clustering.data.preparing.scaling import fit_scaling
from clustering.data.preparing.typical import Typical, find_typical
from clustering.data.tables.limits import MAX_CELLS, MAX_COLUMNS
from clustering.errors import InputError
from clustering.validation import as_points


def in_feature_order(kinds: Mapping[str, ColumnKind]) -> dict[str, ColumnKind]:
    """Numbers first, then angles, then categories."""
    late = {"angle": 1, **dict.fromkeys(UNORDERED, 2)}
    return dict(sorted(kinds.items(), key=lambda named: late.get(named[1].kind, 0)))


def fit(
    table: pd.DataFrame,
    rows: Integers,
    kinds: Mapping[str, ColumnKind],
    *,
    scaling: str,
    missing: str,
    by_kind: bool,
) -> Prepared:
    """`table` has the `rows` to cluster, and the columns of `kinds`, in feature order.

    Gaps get medians if `missing` is "impute", and otherwise the values of similar rows.
    """
    names, listed = tuple(kinds), list(kinds.values())
    categories = fit_categories(table, kinds)
    levels = {name: tuple(found[:MOST_LEVELS]) for name, found in categories.items()}
    features, sources = _features(kinds, levels)
    _check_size(len(table), len(features), levels)
    reading = fit_reading(table, kinds, categories)
    numbers = read_numbers(table, reading)
    as_points([np.fmin.reduce(numbers), np.fmax.reduce(numbers)], "The table", allow_missing=True)
    shaping = fit_shaping(numbers, listed, scaling)
    cells = _cells(run(shaping, numbers.copy("F")) if shaping else numbers, kinds)

    gaps = np.isnan(numbers)
    # A column with no value at all becomes a harmless constant.
    to_fill = np.arange(len(names)) if missing == "impute" else np.flatnonzero(gaps.all(axis=0))
    medians = _medians(numbers, listed, to_fill)
    shaped = run(shaping, medians[None].copy())[0]
    filling = _filling(shaped, to_fill)
    spreading = _spreading(kinds, levels)
    # Columns are quicker to sum in Fortran order, but the labs' last digits come from C order.
    encoded = run([*filling, *spreading], cells.values.copy("F" if by_kind else "C"))
    applied, centers, spreads = fit_scaling(
        encoded, [listed[c] for c in sources], scaling, by_kind=by_kind, reshaped=_bends(shaping)
    )
    spreads /= np.sqrt(cells.weights[sources])
    rescaling = _rescaling(centers, spreads)
    values = run(rescaling, encoded)
    encoding = (*filling, *spreading, *rescaling)
    layout = replace(cells, values=np.empty((0, len(names))))
    unscaled = run([*_filling(medians, to_fill), *spreading], numbers.copy("F"))
    values = np.ascontiguousarray(values)
    typical: Callable[[], Typical] = partial(find_typical, values)
    if (unfilled := np.isnan(values)).any():
        typical = partial(Typical, *typical())
        values = steps.fill_from_similar(values, *typical())
        own_units = _unshaped(values * spreads + centers, numbers, cells.values, shaping)
        unscaled[unfilled] = own_units[unfilled]

    # A plain table's cells, unscaled features and values may all be equal. One copy is enough.
    unscaled = _same_or_own(np.ascontiguousarray(unscaled), values)
    cells = replace(cells, values=_same_or_own(cells.values, unscaled))
    fills = {
        names[c]: _as_written(medians[c], listed[c], categories.get(names[c]))
        for c in np.flatnonzero(gaps.any(axis=0))
        if missing == "impute"
    }
    wild = _wild_cells(numbers, shaping)
    doubts = (*notes.on_codes(kinds), *notes.on_wild_cells(numbers, wild, rows, names))
    return Prepared(
        preparation=Preparation(layout, names, reading, shaping, encoding, (), typical),
        values=values,
        rows=rows,
        features=features,
        scaling=applied,
        missing=missing,
        notes=(
            *doubts,
            *notes.on_gaps(int(gaps.sum()), fills),
            *notes.on_shapes(kinds, shaping, applied),
            *notes.on_kinds(kinds, categories, automatic=scaling == "auto"),
        ),
        unscaled=unscaled,
        centers=centers,
        spreads=spreads,
        cells=cells,
        numeric=tuple(n for n, kind in kinds.items() if n not in levels and kind.kind != "angle"),
        levels=levels,
        fills=fills,
        log_shifts={names[c]: shift for c, (shift, _) in _constant(shaping, "logs").items()},
        n_filled=int(gaps.sum()),
        n_wild=len(wild[0]),
        by_kind=by_kind and scaling == "auto",
        doubts=doubts,
        wild_rows=tuple(np.unique(rows[wild[0]]).tolist()),
    )


def _features(
    kinds: Mapping[str, ColumnKind], levels: Mapping[str, tuple[str, ...]]
) -> tuple[tuple[str, ...], list[int]]:
    """Each feature's name, and the column that it comes from."""
    features, sources = [], []
    for column, (name, kind) in enumerate(kinds.items()):
        parts = [f"{name} (sine)", f"{name} (cosine)"] if kind.kind == "angle" else [name]
        if name in levels:
            parts = [f"{name} = {level}" for level in levels[name] or ("",)]
        features += parts
        sources += [column] * len(parts)
    return tuple(features), sources


def _check_size(n_rows: int, width: int, levels: Mapping[str, tuple[str, ...]]) -> None:
    if levels and (width > MAX_COLUMNS or width * n_rows > MAX_CELLS):
        raise InputError(
            f"With a column for each category the table would be {n_rows:,} × {width:,}, over "
            f"the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Use fewer categories."
        )


def _same_or_own(own: Floats, other: Floats) -> Floats:
    return other if np.array_equal(own[0], other[0]) and np.array_equal(own, other) else own


def _cells(values: Floats, kinds: Mapping[str, ColumnKind]) -> Cells:
    return Cells(
        values,
        names=tuple(kinds),
        kinds=tuple("category" if k.kind in UNORDERED else k.kind for k in kinds.values()),
        weights=np.array([kind.weight for kind in kinds.values()]),
        ranges=np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values)),
        periods=np.array([kind.period for kind in kinds.values()], float),
    )


def _medians(numbers: Floats, kinds: list[ColumnKind], columns: Integers) -> Floats:
    """For those columns, the median, or the commonest category or answer. 0 for the others."""
    medians = np.zeros(len(kinds))
    for column in columns:
        values, kind = numbers[~np.isnan(numbers[:, column]), column], kinds[column]
        if len(values) and (kind.kind in UNORDERED or (kind.kind == "yes_no" and kind.order)):
            distinct, counts = np.unique(values, return_counts=True)
            medians[column] = distinct[counts.argmax()]
        elif len(values):
            medians[column] = np.median(values)
    return medians


def _as_written(fill: float, kind: ColumnKind, categories: list[str] | None) -> float | str:
    answers = kind.order if kind.kind == "yes_no" else categories
    return answers[int(fill)] if answers else float(fill)


def _filling(fills: Floats, columns: Integers) -> list[Step]:
    by_column = dict(zip(columns.tolist(), fills[columns].tolist(), strict=True))
    return [Step.of(steps.fill_with, fills=by_column)] if by_column else []


def _spreading(kinds: Mapping[str, ColumnKind], levels: Mapping[str, Sequence[str]]) -> list[Step]:
    periods = {c: kind.period for c, kind in enumerate(kinds.values()) if kind.kind == "angle"}
    n_levels = {c: max(1, len(levels[name])) for c, name in enumerate(kinds) if name in levels}
    step = Step.of(steps.spread_out, periods=periods, n_levels=n_levels)
    return [step] if periods or n_levels else []


def _rescaling(centers: Floats, spreads: Floats) -> list[Step]:
    step = Step.of(steps.rescale, centers=centers.tolist(), spreads=spreads.tolist())
    return [step] if centers.any() or (spreads != 1).any() else []


def _constant(sequence: Sequence[Step], name: str) -> dict[int, list[float]]:
    return next((step.constants[name] for step in sequence if name in step.constants), {})


def _bends(shaping: Sequence[Step]) -> bool:
    return any(s.function in (steps.take_logs, steps.take_roots, steps.take_ranks) for s in shaping)


def _unshaped(features: Floats, numbers: Floats, cells: Floats, shaping: Sequence[Step]) -> Floats:
    """Features back in their own units, read off the way that each column's cells went."""
    changed = {column for step in shaping for found in step.constants.values() for column in found}
    for column in changed:
        present = ~np.isnan(numbers[:, column])
        shaped, first = np.unique(cells[present, column], return_index=True)
        features[:, column] = np.interp(
            features[:, column], shaped, numbers[present, column][first]
        )
    return features


def _wild_cells(numbers: Floats, shaping: Sequence[Step]) -> tuple[Integers, Integers]:
    limits = _constant(shaping, "limits")
    columns = np.array(list(limits), int)
    low, high = np.reshape(list(limits.values()), (-1, 2)).T
    places, rows = np.nonzero(((numbers[:, columns] < low) | (numbers[:, columns] > high)).T)
    return rows, columns[places]
