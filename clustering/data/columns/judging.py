"""A kind for every column of a table: worked out, or as someone chose."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from clustering.arrays import Floats
from clustering.data.columns import numbers, tails, words
from clustering.data.columns.answers import in_order, no_and_yes, real_answers
from clustering.data.columns.kinds import COORDINATES, UNORDERED, ColumnChoice, ColumnKind, Kind
from clustering.data.columns.names import Hint
from clustering.errors import InputError

# More columns of numbers than this, and than rows, are one block of like measurements.
BLOCK_COLUMNS = 200
SHORTEST_SERIES = 5
EMPTY = ColumnKind("number", "Every cell is empty.", varies=False)
_PERIODS = (7, 12, 24, 360)


def numeric_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name, dtype in frame.dtypes.items() if dtype.kind in "biuf"]


def sorted_numbers(frame: pd.DataFrame) -> Iterator[tuple[str, Floats]]:
    """Each numeric column's name, and its finite values in rising order."""
    names = numeric_columns(frame)
    columns = np.array(frame[names].to_numpy(float, na_value=np.nan).T, order="C")
    columns[np.isinf(columns)] = np.nan
    columns.sort(axis=1)
    counts = len(frame) - np.isnan(columns).sum(axis=1)
    for name, values, count in zip(names, columns, counts.tolist(), strict=True):
        yield name, values[:count]


def plain_kinds(frame: pd.DataFrame) -> dict[str, ColumnKind]:
    """Numbers as they are, and words as categories."""
    category = ColumnKind("category", "Words.")
    return {
        name: numbers.NUMBER if dtype.kind in "biuf" else category
        for name, dtype in frame.dtypes.items()
    }


def find_kinds(frame: pd.DataFrame, said: Mapping[str, frozenset[Hint]]) -> dict[str, ColumnKind]:
    """`said` is what each column's name suggests."""
    columns = dict(sorted_numbers(frame))
    varying = {n: values for n, values in columns.items() if len(values) and values[0] < values[-1]}
    kinds = _block_kinds({name: varying[name] for name in _block(varying, said, len(frame))})
    for name in frame.columns:
        if name in kinds:
            continue
        if name in columns:
            values = columns[name]
            found = numbers.kind_of_numbers(values, said[name], len(frame)) if len(values) else None
        else:
            found = words.kind_of_words(frame[name], said[name]) if frame[name].count() else None
        kinds[name] = found or EMPTY
    codes = {code for kind in kinds.values() for code in kind.codes}
    for name, values in varying.items():
        if not kinds[name].codes and codes & {values[0], values[-1]}:
            kinds[name] = numbers.kind_of_numbers(values, said[name], len(frame), codes)
    measures = [name for name in varying if kinds[name].kind in ("number", "amount", "scale")]
    if share_bounds(np.reshape([varying[name][[0, -1]] for name in measures], (-1, 2))):
        # Readings that stop at the same two ends, as pixels do, have no tail and no wild cell.
        bounded = [name for name in measures if kinds[name].kind != "scale"]
        kinds |= {name: replace(numbers.NUMBER, codes=kinds[name].codes) for name in bounded}
    if len({kind.kind for kind in kinds.values()}.intersection(COORDINATES)) == 1:
        # Half of a place is an ordinary number: "long" may well be a length.
        kinds |= {n: numbers.NUMBER for n, kind in kinds.items() if kind.kind in COORDINATES}
    return words.share_scales({name: kinds[name] for name in frame.columns})


def share_bounds(ends: Floats) -> bool:
    """Whether most columns run between the same two ends. `ends` has a row for each column."""
    if len(ends) < 3:
        return False
    return bool(2 * (ends == [ends.min(), ends.max()]).all(axis=1).sum() > len(ends))


def _block(names: Collection[str], said: Mapping[str, frozenset[Hint]], n_rows: int) -> list[str]:
    """The columns that measure one thing many times over, such as genes, years or wavelengths."""
    if len(names) > max(BLOCK_COLUMNS, n_rows):
        return [name for name in names if not said[name] & {"class", "id", "date", "category"}]
    series = [name for name in names if re.fullmatch(r"\d{3,}(?:\.\d+)?", name)]
    return series if len(series) >= SHORTEST_SERIES else []


def _block_kinds(block: Mapping[str, Floats]) -> dict[str, ColumnKind]:
    """One kind for all, so that they stay comparable. No one cell can outweigh so many others."""
    examples = list(block.values())[:: 1 + len(block) // BLOCK_COLUMNS]
    if all(np.isin(values, (0, 1)).all() for values in examples):
        return {n: numbers.ZERO_ONE for n, values in block.items() if np.isin(values, (0, 1)).all()}
    long_tailed = 2 * sum(map(tails.has_long_tail, examples)) > len(examples)
    kind = numbers.AMOUNT if long_tailed else numbers.NUMBER
    # A real code is used throughout. Here and there, a count is 99 by chance.
    if 10 * sum(bool(tails.missing_codes(values)) for values in examples) < len(examples):
        return dict.fromkeys(block, kind)
    return {name: replace(kind, codes=tails.missing_codes(v)) for name, v in block.items()}


def with_choice(found: ColumnKind, column: pd.Series, choice: ColumnChoice, why: str) -> ColumnKind:
    """The column as `choice` has it. `why` is the reason to give if that changes its kind."""
    kind = choice.kind or ("scale" if choice.order and found.kind != "yes_no" else found.kind)
    chosen = found
    if kind != found.kind:
        chosen = replace(_as_kind(column, kind, found), kind=kind, reason=why)
    if choice.order and kind in ("scale", "yes_no"):
        chosen = replace(chosen, order=choice.order)
    if kind == "yes_no" and len(chosen.order) > 2:
        raise InputError(f"“{column.name}” has over two answers, so it cannot be yes/no.")
    return replace(
        chosen,
        period=(choice.period or chosen.period) if kind == "angle" else 0.0,
        weight=choice.weight or found.weight,
        transform=choice.transform or found.transform,
        as_written=found.as_written if choice.as_written is None else choice.as_written,
    )


def _as_kind(column: pd.Series, kind: Kind, found: ColumnKind) -> ColumnKind:
    if kind in UNORDERED:
        return ColumnKind(kind, codes=found.codes)
    if column.dtype.kind not in "biuf":
        return _words_as_kind(column, kind, found)
    values = np.sort(column.dropna().to_numpy(float))
    values = values[~np.isin(values, found.codes)]
    if len(values) and kind in ("number", "amount"):
        return replace(numbers.as_measure(values, kind), codes=found.codes)
    if len(values) and kind == "yes_no" and numbers.count_distinct(values) > 2:
        raise InputError(f"“{column.name}” has over two values, so it cannot be yes/no.")
    reach = float(np.abs(values).max(initial=0))
    if reach > {"latitude": 90, "longitude": 360}.get(kind, np.inf):
        raise InputError(f"“{column.name}” reaches {reach:g}, so it cannot be a {kind} in degrees.")
    period = next((period for period in _PERIODS if reach <= period), reach)
    return ColumnKind(kind, period=period, codes=found.codes)


def _words_as_kind(column: pd.Series, kind: Kind, found: ColumnKind) -> ColumnKind:
    if kind == "date":
        return ColumnKind(kind)
    if kind == "angle" and words.are_clock_times(column):
        return words.TIME_OF_DAY
    if kind not in ("scale", "yes_no"):
        raise InputError(
            f"“{column.name}” holds words, not numbers. Make it a category or a scale."
        )
    answers = real_answers(words.count_answers(column))
    order = found.order or no_and_yes(answers) or in_order(answers) or tuple(sorted(answers))
    return ColumnKind(kind, order=("", *order) if len(order) == 1 else order)
