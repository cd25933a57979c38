"""Numbers with something said about them: <0.5, 5+, 417.8 p, 5 - Very much, $ -."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from .grid import mask, matches, translated
from .notation import CURRENCY, HAS_DIGIT, are_numbers

_BEFORE = r"^(?i:[<>]=?|[≤≥＜＞~≈]|about|approx\.?|ca\.?|under|over|less than|more than) *"
_AFTER = r"(\d[kKM%]?) ?(?:\+|or more|or less)( \D+)?$"
_FOOTNOTE = r"([\d%]) ?(?:\*+|[†‡]|\[\w{1,3}\]|\([^\d()%]{1,12}\))$"
# Statistical offices add letters in alphabetical order: b for a break, p for provisional.
_FLAG = r"(\d) b?c?d?e?f?i?n?p?r?s?u?z?$"
_NOTHING = rf"^(?:{CURRENCY}[ \xa0]*[-–—]+|[-–—]+[ \xa0]*{CURRENCY})$"
_NO_CENTS = r"(\d)[.,][-–—]+"
QUALIFIED = rf"{_NOTHING}|[-+]?[\d.,]*(?:{_NO_CENTS}.{{0,4}}|{_FOOTNOTE})"

_POINT = r"(?P<point>[-+]?\d{1,2})"
_LABEL = r"(?P<label>[^\W\d]\D*?)"
_LABELLED = [
    rf"{_POINT}\s*[-–—=:.)]\s*{_LABEL}",
    rf"\({_POINT}\)\s*{_LABEL}",
    rf"{_POINT}\s*\({_LABEL}\)",
    rf"{_LABEL}\s*\({_POINT}\)",
]
# With no punctuation these could be "3 rooms" or "Group 1", so they count only at a scale's ends.
_END_LABELLED = [rf"{_POINT}\s+{_LABEL}", rf"{_LABEL}[\s=:-]+{_POINT}"]
_LOW_END = (
    r"(?i)\b(?:not?|never|none|dis\w+|un\w+|poor|bad|low\w*|worst|least|nicht|nie|pas|nada)\b"
)
MOST_POINTS = 15


def bare_numbers(cells: pa.Array) -> pa.Array:
    """A column without its qualifiers. Cells that are missing must be blank."""
    if matches(cells, r"[-+]?[\d.,]*").all():
        return cells
    if points := _scale_points(cells):
        return translated(cells, points)
    bare = pc.replace_substring_regex(cells, _NOTHING, "0")
    for pattern in (_NO_CENTS, _FOOTNOTE):
        bare = pc.replace_substring_regex(bare, pattern, r"\1")
    # Beside "2 min" or "3k", the letter in "5 s" or "2 b" is no flag.
    unflagged = pc.replace_substring_regex(bare, _FLAG, r"\1")
    if not matches(unflagged, r".*\d ?[a-z[:^ascii:]]+").any():
        bare = unflagged
    unbounded = without_bounds(bare)
    same = mask(pc.equal(unbounded, bare))
    # A column of nothing but bounds, such as <=50K and >50K, holds categories.
    return unbounded if same.all() or are_numbers(bare.filter(same)).any() else bare


def without_bounds(cells: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(
        pc.replace_substring_regex(cells, _BEFORE, ""), _AFTER, r"\1\2"
    )


def labelled_point(cell: str, patterns: list[str] = _LABELLED) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(pattern, cell) for pattern in patterns)), None)


def _scale_points(cells: pa.Array) -> dict[str, str]:
    """The number for each labelled answer, if the column is a rating scale."""
    distinct = pc.unique(cells)
    if len(distinct) > MOST_POINTS:
        return {}
    answers = [cell for cell in distinct.to_pylist() if cell]
    plain = sorted(int(cell) for cell in answers if re.fullmatch(r"-?\d{1,2}", cell))
    others = [cell for cell in answers if not re.fullmatch(r"-?\d{1,2}", cell)]
    numbered = [cell for cell in others if re.fullmatch(HAS_DIGIT, cell)]
    if not numbered:
        return _ends_in_words(others, plain)
    found = {}
    for cell in numbered:
        match = labelled_point(cell)
        if not match and plain and (end := labelled_point(cell, _END_LABELLED)):
            beside = int(end["point"]) in (plain[0] - 1, plain[-1] + 1)
            match = end if beside and len(end["label"]) > 2 else None
        if not match:
            return {}
        found[cell] = match
    points, labels = ({match[part] for match in found.values()} for part in ("point", "label"))
    one_each = len(points) == len(labels) == len(found)
    repeats = bool(plain) or len(distinct) < len(cells)
    return {cell: match["point"] for cell, match in found.items()} if one_each and repeats else {}


def _ends_in_words(words: list[str], plain: list[int]) -> dict[str, str]:
    """Such as Not at all, 2, 3, 4, Very much."""
    inner = plain == list(range(2, len(plain) + 2)) or plain == list(range(1, 10))
    low = [word for word in words if re.search(_LOW_END, word)]
    if len(words) != 2 or len(low) != 1 or len(plain) < 2 or not inner:
        return {}
    return {word: str(plain[0] - 1 if word in low else plain[-1] + 1) for word in words}
