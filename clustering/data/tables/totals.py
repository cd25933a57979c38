"""Rows that sum up other rows, and would be an outlier in every clustering.

A name is never enough: a hotel may be rated Average, and a company may be called Total.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from clustering.arrays import Floats

from .grid import Mask, Rows, matches
from .numbers import Cells

SUM = (
    r"(?:(?:grand|sub|overall)[- ]?)?(?:totals?|totale|totaal|totalt|sum|summe|suma|somme|summa"
    r"|[a-z]+summe|gesamt[a-z]*|insgesamt|razem|ogółem|celkem|итого|всего|合計|合计|总计|総計|小計|小计)"
)
MEAN = r"averages?|avg|mean|median|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平均"
OTHER = r"min|minimum|max|maximum|sd|std|st\.? ?dev|standard deviation|count|n"
NAME_COLUMNS = 3


def find_totals(columns: list[Cells], frame: pd.DataFrame) -> tuple[Mask, Mask]:
    """The rows that prove to be totals, and those that are only called so."""
    names = _names(columns[:NAME_COLUMNS], len(frame))
    totals = np.zeros(len(frame), bool)
    if names.empty or len(frame) - len(names) < 2:
        return totals, totals
    rows, text = names.index.to_numpy(), pa.array(names, pa.string())
    called = matches(text, rf"(?:{SUM}|{MEAN})\.?(?: ?:| \(.*\))?")
    is_mean, is_other = matches(text, _within(MEAN)), matches(text, rf"(?:{OTHER})[.:]?")
    at_foot = rows + np.arange(len(rows))[::-1] == len(frame) - 1

    values = frame.select_dtypes("number").to_numpy(float)
    values = values[:, np.isfinite(np.delete(values, rows, axis=0)).sum(axis=0) > 1]
    claimed, parts = values[rows], np.delete(values, rows, axis=0)
    stated = (np.nan_to_num(claimed) != 0).sum(axis=1)
    with np.errstate(all="ignore"):
        sums, means = _sums_and_means(values, rows)
        adds_up = _near(claimed, sums, 1e-3 * np.abs(claimed))
        # Rounded to a whole number, many an ordinary row is close to the mean.
        rounding = np.minimum(_rounding(claimed), np.nanstd(parts, axis=0) / 10)
        is_median = matches(text, _within("median"))[:, None]
        averages = _near(claimed, means, rounding)
        averages |= is_median & _near(claimed, [np.nanmedian(parts, axis=0)], rounding)
        others = [np.nanmin(parts, 0), np.nanmax(parts, 0), np.isfinite(parts).sum(axis=0)]
        others += [np.nanstd(parts, 0, ddof=ddof) for ddof in (0, 1)]
        describes = _near(claimed, others, rounding)
        # A list of the ten largest may end in the total of all.
        dwarfs = (claimed >= 0.95 * sums[0]) & (claimed > np.nanmax(parts, axis=0).clip(0))

    def share(agrees: Mask) -> Floats:
        return np.asarray(agrees.sum(axis=1) / stated.clip(1))

    alone = ~names.duplicated(keep=False).to_numpy()
    # One row in the middle of a table may well be the mean of a few neighbours.
    averages[alone & ~at_foot & (rows > 0)] = False
    as_sum = (share(adds_up) >= 0.5) | (called & (share(adds_up | averages) > 0.5))
    as_sum |= called & at_foot & (adds_up.any(axis=1) | (share(dwarfs) > 0.5))
    proven = np.where(is_mean, share(averages) > 0.5, as_sum & ~is_other)
    # Max may be a person, unless he stands beside a total.
    proven |= is_other & at_foot & (proven & at_foot).any() & (share(describes) > 0.5)
    # Where most rows of one name do not add up, the rest do so by chance.
    proven &= pd.Series(proven).groupby(names.to_numpy()).transform("mean").to_numpy() > 0.5
    totals[rows] = proven
    unproven = np.zeros_like(totals)
    unproven[rows] = called & ~proven & alone
    return totals, unproven


def _within(words: str) -> str:
    return rf"(?:.* )?(?:{words})(?:[ :.].*)?"


def _names(columns: list[Cells], n_rows: int) -> pd.Series:
    """The name of each row that may be a total, by its place."""
    names: dict[int, str] = {}
    first = columns[0].text
    if first[-1].as_py() == "" and not matches(first[:-1], "").any():
        names[n_rows - 1] = ""
    for cells in columns:
        if cells.plain is None:
            pattern = f"{_within(f'{SUM}|{MEAN}')}|all|overall|(?:{OTHER})[.:]?"
            rows = np.flatnonzero(matches(cells.text, pattern))
            found = pd.Series(cells.text.take(rows).to_pylist(), rows, dtype=object)
            # A name on two rows running belongs to a group.
            running = (found == found.shift()) & (np.diff(rows, prepend=-2) == 1)
            names |= found[~found.isin(found[running])].to_dict()
    return pd.Series(names, dtype=object).sort_index()


def _sums_and_means(values: Floats, rows: Rows) -> tuple[list[Floats], list[Floats]]:
    """Of all the other rows, of those since the last of `rows`, and of those until the next."""
    present = np.isfinite(values)
    present[rows] = False

    def blocks(addends: np.ndarray) -> list[Floats]:
        running = np.cumsum(addends, axis=0)
        steps = np.diff(running[[*rows, -1]], axis=0, prepend=0)
        # Total and Mean may follow one another, and then both describe the block above.
        follows = np.diff(rows, prepend=-2) == 1
        above = np.maximum.accumulate(np.where(follows, 0, np.arange(len(rows))))
        return [running[-1], steps[above], steps[1:]]

    sums, counts = blocks(np.where(present, values, 0)), blocks(present)
    return sums, [total / count for total, count in zip(sums, counts, strict=True)]


def _near(claimed: Floats, expected: list[Floats], slack: Floats) -> Mask:
    close = [np.abs(claimed - value) <= slack + 1e-9 * np.abs(claimed) for value in expected]
    return np.asarray(np.any(close, axis=0) & (claimed != 0))


def _rounding(values: Floats) -> Floats:
    """Half of each number's last decimal place."""
    places = sum(np.round(values, digits) != values for digits in range(9))
    return np.asarray(0.5 * 10.0**-places)
