"""Digits that are not quantities: 007, the lot 13E2, the month 01.2020."""

import pyarrow as pa
import pyarrow.compute as pc

from .grid import matches
from .notation import GLANCE, MISSING

_YEAR = r"(?:19|20)\d\d"
# A column holds codes if all its cells fit the first pattern, and some cell fits the second.
_KINDS = (
    # Zeros in front, more digits than a float holds, or an exponent that no program would write.
    (r"\d+(?:E\d+)?", r"0\d{2,}|\d{17,}|\d{2,}E\d+"),
    # An exchange rate may stay near 1.2015, so months must go past January.
    (rf"(?:0?[1-9]|1[0-2])\.{_YEAR}", r"(?:0|[2-9]|1\d).*"),
    (rf"{_YEAR}\.(?:0[1-9]|1[0-2])", ".+"),
    # Days and times: 08.30, 31.12.
    (r"[0-3]?\d\.[0-5]?\d\.?", r"0\d.*|.*\."),
)


def are_codes(cells: pa.Array) -> bool:
    if not matches(cells[:GLANCE], "|".join([MISSING, *(every for every, _ in _KINDS)])).all():
        return False
    return any(
        matches(cells[:GLANCE], f"{MISSING}|{every}").all()
        and _are_codes_like(cells, every, telling)
        for every, telling in _KINDS
    )


def _are_codes_like(cells: pa.Array, every: str, telling: str) -> bool:
    distinct = pc.unique(cells)
    fitting = matches(distinct, every)
    rest_missing = matches(distinct.filter(~fitting), MISSING).all()
    return bool(rest_missing and matches(distinct.filter(fitting), telling).any())
