"""The kind of a column of numbers, from its values in rising order and its name."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from clustering.arrays import Floats
from clustering.data.columns import tails
from clustering.data.columns.kinds import MOST_LEVELS, ColumnKind, Kind
from clustering.data.columns.names import Hint

EXCEL_DAYS = (15_000, 55_000)  # how Excel counts the days from 1941 to 2050
LONGEST_SCALE = 10
# For each name that suggests a circle: its full turn, the least span of values, and the reason.
_CIRCLES: dict[Hint, tuple[float, float, str]] = {
    "hour": (24, 12, "Hours of the day: 23 is next to 0."),
    "month": (12, 6, "Months: December is next to January."),
    "weekday": (7, 5, "Days of the week: the last is next to the first."),
    "direction": (360, 270, "Degrees: 359 is next to 0."),
}
NUMBER = ColumnKind("number", "Measurements or counts.")
AMOUNT = ColumnKind("amount", "Most values are small and a few are very large.")
CONSTANT = ColumnKind("number", "The same in every row.", varies=False)
ZERO_ONE = ColumnKind("yes_no", "Only 0 and 1.")


def kind_of_numbers(
    values: Floats, said: frozenset[Hint], n_rows: int, known_codes: Collection[float] = ()
) -> ColumnKind:
    """`values` has no gaps. `said` is what the name suggests."""
    low, high = values[0], values[-1]
    if "date" in said or ("event" in said and EXCEL_DAYS[0] <= low <= high <= EXCEL_DAYS[1]):
        return ColumnKind("date", "Its name says that it holds dates.")
    if low == high == 1 and is_tick_box(len(values), n_rows):
        return ColumnKind("yes_no", "A tick box: 1 or blank.", order=("", "1"))
    if low == high:
        return CONSTANT
    # "phone" may be a yes/no question, and "region code" a category.
    few = min(MOST_LEVELS if "category" in said else 2, len(values) / 5)
    if "id" in said and is_whole(values) and count_distinct(values) > few:
        return ColumnKind("identifier", "Its name says that these numbers are labels.")
    codes = tails.missing_codes(values, known_codes)
    if not codes:
        return _kind_without_codes(values, said)
    return replace(_kind_without_codes(values[~np.isin(values, codes)], said), codes=codes)


def _kind_without_codes(values: Floats, said: frozenset[Hint]) -> ColumnKind:
    low, high, n_distinct = values[0], values[-1], count_distinct(values)
    if "latitude" in said and low >= -90 and high <= 90:
        return ColumnKind("latitude", "Its name and range say degrees north.")
    if "longitude" in said and low >= -180 and high <= 360:
        return ColumnKind("longitude", "Its name and range say degrees east.")
    if n_distinct == 2 and (low, high) == (0, 1):
        return ZERO_ONE
    if n_distinct == 2 and len(values) >= tails.FEWEST_VALUES:
        return ColumnKind("yes_no", f"Only two values, {low:g} and {high:g}.")
    for hint, (period, span, reason) in _CIRCLES.items():
        signed = hint == "direction" and low >= -180 and high <= 180
        if hint in said and (signed or (low >= 0 and high <= period)) and high - low >= span:
            return ColumnKind("angle", reason, period=period)
    if 1 < n_distinct <= min(MOST_LEVELS, len(values) / 2) and is_whole(values):
        if "category" in said:
            return ColumnKind("category", f"Its name says that the {n_distinct} numbers are codes.")
        if (low in (0, 1) or low == -high) and high <= LONGEST_SCALE:
            return ColumnKind("scale", f"Whole numbers from {low:g} to {high:g}.")
    return as_measure(values)


def as_measure(values: Floats, kind: Kind | None = None) -> ColumnKind:
    """A number or, if it has a long tail, an amount, with the limits of its ordinary cells."""
    start, stop = tails.ordinary_range(values)
    if kind is None:
        kind = "amount" if tails.has_long_tail(values[start:stop]) else "number"
    if kind == "amount":
        start, stop = tails.ordinary_range(np.log(values + tails.log_shift(values)))
    found = AMOUNT if kind == "amount" else NUMBER
    if stop - start == len(values):
        return found
    return replace(found, limits=(float(values[start]), float(values[stop - 1])))


def is_tick_box(n_filled: int, n_rows: int) -> bool:
    """Whether a column of one value has more blanks than slips would explain."""
    return n_filled < 0.95 * n_rows


def is_whole(values: Floats) -> bool:
    return bool(values[0].is_integer() and (np.rint(values) == values).all())


def count_distinct(values: Floats) -> int:
    return 1 + int(np.count_nonzero(values[1:] != values[:-1]))
