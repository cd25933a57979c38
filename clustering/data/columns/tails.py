"""The ends of a column of numbers: missing-value codes, wild cells and long tails.

Every function takes a column's values in rising order, without gaps.
"""

import re
from collections.abc import Collection

import numpy as np

from clustering.arrays import Floats, Integers

# Fewer values than this say too little about their distribution.
FEWEST_VALUES = 20
# Surveys and loggers write numbers such as 77, 98, 999, -9 and -200 where there is no value.
_CODE = re.compile(r"[89]|-?(?:6{2,4}|7{2,5}|8{2,5}|9+[6-9](?:\.9+)?)|-[1-9]0*")
MOST_CODES, FEWEST_REPEATS = 5, 3
# Up to this many values that repeat are levels, such as the prices of three plans.
FEW_LEVELS = 10
# Only one unmistakable code may fill more of a column than this. 8 and 9 may be a group's values.
CODED_SHARE = 0.2
# At most this share of a column can be wild, or else MOST_WILD_CELLS.
WILD_SHARE, MOST_WILD_CELLS = 0.02, 3
# This many far cells that lie close together are a small cluster.
SMALLEST_GROUP = 5
LONG_TAIL_SKEW = 1.0
# Over a narrower range than this, from the 5th to the 95th percentile, logarithms change little.
LONG_TAIL_RATIO = 4.0
LOG_NORMAL_GAIN = 0.25  # in log-likelihood for each value


def missing_codes(values: Floats, known: Collection[float] = ()) -> tuple[float, ...]:
    """The values at either end that look like codes and stand apart from the rest.

    Codes that are `known` from other columns need not repeat.
    """
    if not (_is_code(values[0]) or _is_code(values[-1])):
        return ()
    distinct, counts = np.unique(values, return_counts=True)
    counts = np.where(np.isin(distinct, list(known)), np.maximum(counts, FEWEST_REPEATS), counts)
    most_low, most_high = _run_of_codes(distinct), _run_of_codes(distinct[::-1])
    # Each end is judged without the other end's codes, which would stretch the range.
    others = slice(None, len(distinct) - most_high if distinct[-1] > 9 else None)
    low = _codes_apart(-distinct[others][::-1], counts[others][::-1], most_low, distinct[0] < 0)
    high = _codes_apart(distinct[low:], counts[low:], most_high, distinct[-1] > 0)
    # Repeated negatives in a column that is otherwise never negative, unless it is a scale.
    n_negative = int(np.searchsorted(distinct, 0))
    if 0 < n_negative <= min(most_low, len(distinct) - 2) and counts[:n_negative].min() > 1:
        gap = distinct[n_negative] - distinct[n_negative - 1]
        few = _could_be_codes(distinct[:n_negative], counts[:n_negative].sum(), len(values))
        rest = slice(n_negative, len(distinct) - high)
        if few and gap > 1 and _fill_a_range(distinct[rest], counts[rest]):
            low = n_negative if distinct[0] != -distinct[-1] else low
    return (*distinct[:low].tolist(), *distinct[len(distinct) - high :].tolist())


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.12g}"))


def _run_of_codes(distinct: Floats) -> int:
    ends = distinct[:MOST_CODES]
    return next((place for place, value in enumerate(ends) if not _is_code(value)), len(ends))


def _could_be_codes(codes: Floats, n_cells: int, n_values: int) -> bool:
    if len(codes) == 1 and abs(codes[0]) > 9:
        return True
    return n_values >= FEWEST_VALUES and n_cells <= CODED_SHARE * n_values


def _fill_a_range(distinct: Floats, counts: Integers) -> bool:
    """Whether a value could stand apart from these. Among scattered levels, each one does."""
    are_levels = len(distinct) <= FEW_LEVELS and counts.sum() >= FEWEST_REPEATS * len(distinct)
    return not are_levels or _is_scale(distinct)


def _is_scale(distinct: Floats) -> bool:
    """Whole steps, of which a long scale may skip one here and there."""
    steps = np.diff(distinct)
    return bool((steps == 1).all() or (len(distinct) > 3 and np.isin(steps, (1, 2)).all()))


def _codes_apart(distinct: Floats, counts: Integers, most: int, possible: bool) -> int:
    """How many of the `most` highest values are cut off from those below."""
    for n_codes in range(min(most, len(distinct) - 2) if possible else 0, 0, -1):
        rest, code = distinct[:-n_codes], distinct[-n_codes]
        gap, extent, steps = code - rest[-1], rest[-1] - rest[0], np.diff(rest)
        n_cells, n_last = counts[-n_codes:].sum(), counts[-n_codes - 1]
        if counts.sum() - n_cells < 3 or not _fill_a_range(rest, counts[:-n_codes]):
            continue
        # 8 and 9 are codes only after a scale from 0 or 1. Just past 6, an 8 may well be a count.
        if 0 < code < 10 and not (_is_scale(rest) and rest[0] <= 1 and (code, gap) != (8, 2)):
            continue
        if not _could_be_codes(distinct[-n_codes:], n_cells, counts.sum()):
            continue
        # A real tail thins out. Codes pile up, or follow a scale that ends abruptly.
        abrupt = counts[-n_codes:].max() > 2 * n_last or n_last > counts.sum() / 20
        if gap > 2 * extent or (
            n_cells >= FEWEST_REPEATS and abrupt and gap > max(steps.max(), extent / 10)
        ):
            return n_codes
    return 0


def ordinary_range(values: Floats) -> tuple[int, int]:
    """The slice of the values that are not wild.

    Wild cells are few, lie beyond Tukey's far fences, and are cut off from the rest by an empty
    stretch of over half the rest's range.
    """
    n = len(values)
    most = max(MOST_WILD_CELLS, int(WILD_SHARE * n))
    if n < FEWEST_VALUES or values[n // 4] == values[-1 - n // 4]:
        return 0, n
    return _wild_at_top(-values[::-1], most), n - _wild_at_top(values, most)


def _wild_at_top(values: Floats, most: int) -> int:
    n = len(values)
    lower, upper = values[n // 4], values[-1 - n // 4]
    below, above = values[-most - 1 : -1], values[-most:]
    extent = below - values[most]
    cut_off = (above > upper + 3 * (upper - lower)) & (above - below > extent / 2)
    for place in np.flatnonzero(cut_off):
        if most - place < SMALLEST_GROUP or values[-1] - above[place] > extent[place]:
            return int(most - place)
    return 0


def has_long_tail(values: Floats) -> bool:
    """Whether the values are amounts that lean far to the right, and much less so in logs."""
    if len(values) < FEWEST_VALUES or values[0] < 0:
        return False
    spaced = _evenly_spaced(values)
    low, upper, high = spaced[[len(spaced) // 20, 17 * len(spaced) // 20, -1 - len(spaced) // 20]]
    if high <= LONG_TAIL_RATIO * low:
        return False
    skew = _skew(spaced)
    if skew >= LONG_TAIL_SKEW:
        return abs(_skew(np.log(spaced + log_shift(values)))) < 0.75 * skew
    # Groups of very different sizes may lean less. Their largest values are still the most
    # scattered, and a log-normal curve fits them far better than a normal one.
    if values[0] == 0 or high - upper < (high - low) / 8:
        return False
    logs = np.log(spaced)
    return bool(np.log(spaced.std() / logs.std()) - logs.mean() > LOG_NORMAL_GAIN)


def log_shift(values: Floats) -> float:
    """What to add before taking logarithms, so that zeros and tiny values do not fly off."""
    floor = min(float(values[0]), 0.0)
    above = values[np.searchsorted(values, floor, side="right") :] - floor
    if len(above) == 0:
        return 1.0 - floor
    # The more zeros there are, the nearer they must stay, or they would be a cluster by themselves.
    small = float(above[int(len(above) * max(0.1, 1 - len(above) / len(values)))])
    if values[0] <= 0:
        return max(small, float(np.spacing(-floor))) - floor
    return small if _skew(np.log(_evenly_spaced(values))) < -0.5 else 0.0


def _evenly_spaced(values: Floats, most: int = 500) -> Floats:
    count = min(most, len(values))
    return values[(2 * np.arange(count) + 1) * len(values) // (2 * count)]


def _skew(values: Floats) -> float:
    if values[0] == values[-1]:
        return 0.0
    offsets = (values - values.sum() / len(values)) / (values[-1] - values[0])
    squares = offsets * offsets
    return float(squares @ offsets / squares.sum() ** 1.5 * len(values) ** 0.5)
