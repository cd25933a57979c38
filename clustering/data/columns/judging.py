"""Working out a kind for every column of a table."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from clustering.arrays import Floats
from clustering.data.columns import numbers, tails, words
from clustering.data.columns.kinds import COORDINATES, ColumnKind
from clustering.data.columns.names import Hint

# More columns of numbers than this, and than rows, are one block of like measurements.
BLOCK_COLUMNS = 200
SHORTEST_SERIES = 5
EMPTY = ColumnKind("number", "Every cell is empty.", varies=False)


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
