"""The kind of a column of words."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from clustering.data.columns.answers import in_order, no_and_yes, plain, real_answers
from clustering.data.columns.kinds import MOST_LEVELS, ColumnKind
from clustering.data.columns.names import Hint
from clustering.data.columns.numbers import is_tick_box
from clustering.data.preparing.steps import answer_key

_CLOCK = r"(?i)(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[ap]m)?"
_DATE = (
    r"\d{1,4}[-./:]\d{1,2}[-./:]\d{1,4}(?:[ T].*)?|\d{4}[-./]\d\d?|[01]?\d[-./](?:19|20)\d\d"
    r"|\d+:\d\d|\d\d?\.\d\d?\."
    r"|[A-Za-z]{3,9} \d\d?,? \d{4}|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}"
)
TIME_OF_DAY = ColumnKind("angle", "Times of day: 23:59 is next to 0:00.", period=24)


def count_answers(column: pd.Series) -> dict[str, int]:
    """How often each answer is given, commonest first. Spellings such as Yes and yes are one."""
    spellings: dict[str, str] = {}
    counts: dict[str, int] = {}
    found = column.value_counts(sort=False)
    for cell, count in sorted(found[found > 0].items(), key=_commonest_first):
        if key := answer_key(cell):
            spelling = spellings.setdefault(key, key if isinstance(cell, float) else str(cell))
            counts[spelling] = counts.get(spelling, 0) + count
    return dict(sorted(counts.items(), key=_commonest_first))


def _commonest_first(counted: tuple[object, int]) -> tuple[int, str]:
    return -counted[1], str(counted[0])


def are_clock_times(column: pd.Series) -> bool:
    return bool(column.dropna().head(1000).astype(str).str.fullmatch(_CLOCK).all())


def are_dates(column: pd.Series) -> bool:
    return bool(column.dropna().head(100).astype(str).str.fullmatch(_DATE).mean() > 0.8)


def kind_of_words(column: pd.Series, said: frozenset[Hint]) -> ColumnKind:
    """`column` has at least one value."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.dtype.ordered:
            given = tuple(map(str, column.dtype.categories))
            return ColumnKind("scale", "The table gives their order.", order=given)
        return ColumnKind("category", "The table says that they are categories.")
    filled = column.dropna()
    if "duration" not in said and are_clock_times(filled):
        return TIME_OF_DAY
    if are_dates(filled):
        return ColumnKind("date", "The cells look like dates or times.")
    if filled.nunique() > max(len(filled) / 2, 2 * MOST_LEVELS):
        return _unrepeated(filled)
    counts = count_answers(filled)
    if len(counts) == 1 and is_tick_box(len(filled), len(column)) and len(filled) > 1:
        return ColumnKind("yes_no", "A tick box: one answer or blank.", order=("", *counts))
    if len(counts) == 1 and len(column) > 1:
        return ColumnKind("category", "The same in every row.", varies=False)
    answers = real_answers(counts)
    if pair := no_and_yes(answers):
        return ColumnKind("yes_no", "The answers are yes and no.", order=pair)
    if 2 < len(answers) <= MOST_LEVELS and (order := in_order(answers)):
        return ColumnKind("scale", "The answers run from low to high.", order=order)
    if sum(n for n in list(counts.values())[:MOST_LEVELS] if n > 1) < len(filled) / 2:
        return _unrepeated(filled)
    if len(counts) == 2:
        order = in_order(list(counts)) or tuple(sorted(counts))
        return ColumnKind("yes_no", "Only two answers.", order=order)
    if "id" in said and "category" not in said:
        return ColumnKind("identifier", "Its name says that these are labels.")
    return ColumnKind("category", f"{len(counts):,} answers that repeat, in no known order.")


def _unrepeated(filled: pd.Series) -> ColumnKind:
    n_words = filled.head(100).astype(str).map(lambda cell: len(re.findall(r"\S+", cell)))
    if n_words.mean() <= 3 and filled.nunique() > len(filled) / 2:
        return ColumnKind("identifier", "Most rows have a value of their own.")
    return ColumnKind("text", "Too many different values for categories.")


def share_scales(kinds: Mapping[str, ColumnKind]) -> dict[str, ColumnKind]:
    """Questions on one scale get the same scores, even where nobody gave one of the answers."""
    orders = {kind.order for kind in kinds.values() if kind.order}
    longest_first = sorted(orders, key=lambda order: (-len(order), order))[: 2 * MOST_LEVELS]
    whole = {}
    for order in orders:
        own = [plain(answer) for answer in order]
        for other in longest_first:
            shared = [plain(answer) for answer in other if plain(answer) in own]
            if shared == own and len(other) > len(order) and in_order(other):
                spelt = dict(zip(own, order, strict=True))
                whole[order] = tuple(spelt.get(plain(answer), answer) for answer in other)
                break
    reason = "The answers run from low to high, as in other columns."
    return {
        name: replace(kind, kind="scale", order=whole[kind.order], reason=reason)
        if kind.order in whole
        else kind
        for name, kind in kinds.items()
    }
