"""Functions that are copied, as they stand here, into exported scripts.

Each may use only this module's imports, and none of the others. The app calls the very same
functions to find out whether a script will give its partition.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

# Where each name that a script may use comes from.
IMPORTS = {
    "collections.abc": ("Callable",),
    "functools": ("partial",),
    "scipy.linalg": ("eigh",),
    "scipy.spatial.distance": ("cdist",),
}


def read_cells(cells: pd.Series, convert: Any, special: dict[str, Any]) -> pd.Series:
    """A column's values, from its text. A blank is missing, unless it is `special` too."""
    known = {"": None, **special}
    values = {cell: known[cell] if cell in known else convert(cell) for cell in cells.unique()}
    return cells.map(values).astype("str" if convert is str else float)


def to_number(cell: str, decimal: str) -> float:
    """Read 1.200,50 €, (45) or 12 %. `decimal` says what the mark in 1,234 is."""
    number = r"((?:\d[\d.,'’\s]*\d|(?<![A-Za-z])[.,]\d+|\d)\.?(?:[eE][-+]?\d+)?)"
    before, digits, after = re.split(number, cell, maxsplit=1)
    digits = re.sub(r"['’\s]", "", digits)
    last = max(".,", key=digits.rfind)
    grouped = last != decimal and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)
    point = None if grouped or digits.count(last) > 1 else last
    value = float(re.sub("[.,]", lambda mark: "." if mark[0] == point else "", digits))
    return -value if re.search(r"[-−–(]", before) or after.startswith("-") else value


def nearest_sampled(
    X: np.ndarray, distance: Callable[..., np.ndarray], sample: np.ndarray
) -> np.ndarray:
    """For each row, the position in `sample` of the nearest sampled row."""
    blocks = np.array_split(X, 1 + len(X) * len(sample) // 10**7)
    nearest = np.concatenate([distance(rows, X[sample]).argmin(axis=1) for rows in blocks])
    nearest[sample] = np.arange(len(sample))
    return nearest


def count_from_one(labels: np.ndarray) -> np.ndarray:
    """Number the clusters in order of their first rows. Noise is 0."""
    return np.asarray(pd.factorize(np.where(labels < 0, np.nan, labels))[0] + 1)
