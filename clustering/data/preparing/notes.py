"""Sentences that say what preparing did."""

from collections.abc import Mapping, Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.data.columns.kinds import COORDINATES, MOST_LEVELS, ColumnKind
from clustering.data.preparing import steps
from clustering.data.preparing.preparation import Step
from clustering.data.tables.wording import SHOWN, listed, quoted

_SCALINGS = {
    "standard": "Features are standardised, so that their units do not matter.",
    "minmax": "Features are rescaled to run from 0 to 1.",
    "robust": "Features are scaled by their median and interquartile range.",
    "log": "Features are standardised after taking logarithms.",
    "kilometres": "Places are measured in kilometres, the same in every direction.",
}


def number(value: float) -> str:
    return f"{value:,.12g}" if abs(value) >= 10_000 else f"{value:.6g}"


def on_rows(n_rows: int, n_left_out: int, n_dropped: int) -> list[str]:
    notes = []
    if n_left_out:
        notes.append(f"Left out by choice: {n_left_out:,} of {n_rows:,} rows.")
    if n_dropped:
        notes.append(f"Left out for missing values: {n_dropped:,} of {n_rows:,} rows.")
    return notes


def on_codes(kinds: Mapping[str, ColumnKind]) -> list[str]:
    coded = {name: kind.codes for name, kind in kinds.items() if kind.codes and not kind.as_written}
    if not coded:
        return []
    codes = listed(map(number, sorted({code for found in coded.values() for code in found})))
    return [f"Taken as codes for a missing value: {codes} in {quoted(coded)}."]


def on_gaps(n_filled: int, fills: Mapping[str, float | str]) -> list[str]:
    notes = []
    if fills:
        ways = {"commonest value" if isinstance(fill, str) else "median" for fill in fills.values()}
        way = " or ".join(sorted(ways, reverse=True))
        notes.append(f"Missing cells filled with their column's {way}: {n_filled:,}.")
    elif n_filled:
        notes.append(f"Missing cells filled from similar rows: {n_filled:,}.")
    return notes


def on_wild_cells(
    numbers: Floats, wild: tuple[Integers, Integers], rows: Integers, names: Sequence[str]
) -> list[str]:
    """`wild` has the places of those cells in `numbers`, whose rows are the table's `rows`."""
    if len(wild[0]) == 0:
        return []
    cells = [
        f"{number(numbers[row, column])} in {quoted([names[column]])} (row {rows[row] + 1:,})"
        for row, column in np.transpose(wild)[: SHOWN + 1]
    ]
    # Only the first few are shown, and the others counted.
    cells += [""] * (len(wild[0]) - len(cells))
    return [f"Wild cells count as their column's nearest ordinary value: {listed(cells)}."]


def on_shapes(kinds: Mapping[str, ColumnKind], shaping: Sequence[Step], scaling: str) -> list[str]:
    names, notes = list(kinds), []
    ways = {steps.take_roots: "Square roots", steps.take_ranks: "Ranks"}
    if scaling != "log":
        ways[steps.take_logs] = "Logarithms"
    for step in shaping:
        if step.function in ways:
            (columns,) = step.constants.values()
            notes.append(f"{ways[step.function]} are taken of {quoted(names[c] for c in columns)}.")
    return [*notes, _SCALINGS[scaling]] if scaling in _SCALINGS else notes


def on_kinds(
    kinds: Mapping[str, ColumnKind], categories: Mapping[str, list[str]], automatic: bool
) -> list[str]:
    places = [name for name, kind in kinds.items() if kind.kind in COORDINATES]
    sentences = {
        "The answers in {} are scored in their order.": [
            name for name, kind in kinds.items() if kind.kind == "scale" and kind.order
        ],
        "Yes and no count as 1 and 0 in {}.": [
            n for n, kind in kinds.items() if kind.kind == "yes_no" and (automatic or kind.order)
        ],
        "Placed on a circle, so that the ends meet: {}.": [
            name for name, kind in kinds.items() if kind.kind == "angle"
        ],
        "{} keep one scale.": places if automatic and 1 < len(places) < len(kinds) else [],
        "Weighted: {}.": [name for name, kind in kinds.items() if kind.weight != 1],
        "Each category of {} is a feature of 0 or 1.": list(categories),
        f"Only the {MOST_LEVELS} commonest categories of {{}} count.": [
            name for name, found in categories.items() if len(found) > MOST_LEVELS
        ],
    }
    return [sentence.format(quoted(names)) for sentence, names in sentences.items() if names]
