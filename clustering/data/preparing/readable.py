"""Columns in a form that people can read and average, as a profile of clusters needs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from clustering.arrays import Integers
from clustering.data.columns.kinds import UNORDERED, ColumnKind
from clustering.data.dataset import Dataset
from clustering.data.preparing.cells import empty_meridian, fit_categories, fit_reading, fit_shaping
from clustering.data.preparing.preparation import read_numbers, run

ARCS = 6
LONGEST_TITLE = 60
DAYS_IN_YEAR = 365.2425


def readable_columns(data: Dataset, names: Sequence[str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns in their own units, under titles that explain them; and each title's column.

    Codes and wild cells are gaps. Yes/no is boolean, a scale has its scores, and a date is a year.
    Categories are text, and so are angles, by their arc, since the mean of 23 and 1 is not 12.
    """
    table, titles = data.frame[list(names)], _shortened(names)
    kinds = {name: data.kinds[name] for name in names} if data.kinds else {}
    for name, kind in kinds.items():
        if kind.kind not in ("number", "amount", "latitude") or kind.codes or kind.limits:
            ending, table[name] = _readable(table[name], kind)
            titles[name] += "" if titles[name] + ending in data.roles else ending
    return table.rename(columns=titles), {title: name for name, title in titles.items()}


def _shortened(names: Sequence[str]) -> dict[str, str]:
    """A whole survey question is cut short, if that still tells it from the others."""
    short = {n: f"{n[:LONGEST_TITLE]}…" if n[LONGEST_TITLE + 1 :] else n for n in names}
    counts = Counter(short.values())
    return {name: title if counts[title] == 1 else name for name, title in short.items()}


def _readable(column: pd.Series, kind: ColumnKind) -> tuple[str, pd.Series]:
    """What to add to the column's title, and its cells."""
    name, table = str(column.name), column.to_frame()
    categories = fit_categories(table, {name: kind})
    numbers = read_numbers(table, fit_reading(table, {name: kind}, categories))
    if kind.kind == "longitude":
        numbers = run(fit_shaping(numbers, [kind], "auto"), numbers)
    cells = pd.Series(numbers[:, 0], column.index)
    if kind.kind in UNORDERED:
        return "", cells.map(dict(enumerate(categories[name]))).astype("str")
    if kind.kind == "angle":
        return "", _arcs(cells, kind.period)
    if kind.kind == "yes_no":
        yes = 1 if kind.order else cells.max()
        answer = kind.order[-1] if kind.order else f"{yes:g}"
        ending = "" if answer in (name, "1") else f" = {answer}"
        return ending, (cells == yes).astype("boolean").mask(cells.isna())
    if kind.kind == "date" and column.dtype.kind not in "biuf":
        return "", 1970 + cells / DAYS_IN_YEAR
    if kind.order:
        return f" ({len(kind.order)} = {kind.order[-1]})", cells
    if kind.limits and not kind.as_written:
        return "", cells.where(cells.between(*kind.limits))
    return "", cells


def _arcs(angles: pd.Series, period: float) -> pd.Series:
    if period <= 12 and (angles.dropna() % 1 == 0).all():
        return angles.map("{:g}".format, na_action="ignore").astype("str")
    width = period / ARCS
    starts = np.floor(angles % period / width) * width
    return starts.map(lambda start: f"{start:g} to {start + width:g}", "ignore").astype("str")


def whole_by_cluster(longitudes: pd.Series, labels: Integers) -> pd.Series:
    """Longitudes moved by full turns, so that each cluster is in one piece and has a true mean."""

    def whole(cells: pd.Series) -> pd.Series:
        if not cells.count():
            return cells
        west = empty_meridian(np.sort(cells.dropna().to_numpy()))
        turns = np.floor((cells - west) / 360)
        return cells - 360 * (turns - turns.mode().iloc[0])

    return longitudes.groupby(labels).transform(whole)
