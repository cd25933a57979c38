"""Rows that sum up other rows, and would be an outlier in every clustering."""

import numpy as np
import pandas as pd

from .grid import Mask, matches
from .numbers import Cells

TOTAL = (
    r"(?:(?:grand|sub|overall)[- ]?)?(?:totals?|totale|totaal|totalt|sum|summe|suma|somme|summa"
    r"|gesamt\pL*|insgesamt|итого|всего|合計|合计|average|avg|mean|median|mittelwert|moyenne)"
)


def find_totals(columns: list[Cells], frame: pd.DataFrame) -> Mask:
    """Rows called Total at the foot of the table, and others that prove it by adding up."""
    called, hinted = np.zeros((2, len(frame)), bool)
    for cells in columns[:3]:
        if cells.plain is None:
            called |= matches(cells.text, rf"{TOTAL}\.?(?: ?:| \(.*\))?")
            hinted |= matches(cells.text, rf"(?:.* )?{TOTAL}(?:[ :].*)?|all")
    totals = np.logical_and.accumulate(called[::-1])[::-1] & ~called.all()
    first = columns[0].text
    hinted[-1] |= first[-1].as_py() == "" and not matches(first[:-1], "").any()
    if not (suspects := np.flatnonzero((called | hinted) & ~totals)).size:
        return totals
    values = frame.select_dtypes("number").to_numpy(float)
    sums = np.cumsum(np.where((called | hinted)[:, None], 0, np.nan_to_num(values)), axis=0)
    since_last = np.diff(sums[suspects], axis=0, prepend=0)
    claimed = values[suspects]
    stated = (np.nan_to_num(claimed) != 0).sum(axis=1)
    for expected in (sums[-1], since_last):
        agree = (np.isclose(claimed, expected, rtol=1e-3, atol=0) & (claimed != 0)).sum(axis=1)
        totals[suspects] |= (2 * agree >= stated) & (agree > 0) & (len(frame) > 2)
    return totals
