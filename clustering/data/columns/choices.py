"""Giving columns the kinds and roles that a user or a file chose."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from clustering.arrays import Floats
from clustering.data.columns import numbers, words
from clustering.data.columns.answers import in_order, no_and_yes, real_answers
from clustering.data.columns.kinds import (
    MOST_LEVELS,
    UNORDERED,
    UNUSED,
    ColumnChoice,
    ColumnKind,
    Kind,
    Role,
)
from clustering.errors import InputError

_PERIODS = (7, 12, 24, 360)
_MOST_DEGREES = {"latitude": 90, "longitude": 360}


def after_choices(
    frame: pd.DataFrame,
    roles: Mapping[str, Role],
    kinds: Mapping[str, ColumnKind],
    choices: Mapping[str, ColumnChoice],
) -> tuple[dict[str, Role], dict[str, ColumnKind]]:
    """The roles and kinds once the choices are made, in order.

    A new name or class displaces the old. A new kind may bring a column into use, or take it out.
    """
    roles, kinds = dict(roles), dict(kinds)
    for name, choice in choices.items():
        found = kinds[name]
        if choice != ColumnChoice(role=choice.role):
            kinds[name] = with_choice(found, frame[name], choice, "You chose this kind.")
        unused = kinds[name].kind in UNUSED
        if unused != (found.kind in UNUSED) and roles[name] in ("feature", "ignored"):
            roles[name] = "ignored" if unused else "feature"
        if choice.role in ("name", "class"):
            roles |= {other: "ignored" for other, role in roles.items() if role == choice.role}
        roles[name] = choice.role or roles[name]
    return roles, kinds


def with_choice(found: ColumnKind, column: pd.Series, choice: ColumnChoice, why: str) -> ColumnKind:
    """The column as `choice` has it. `why` is the reason to give if that changes its kind."""
    kind = choice.kind or ("scale" if choice.order and found.kind != "yes_no" else found.kind)
    chosen = found
    if kind != found.kind:
        if problem := objection(column, found, kind):
            raise InputError(f"“{column.name}” {problem}.")
        chosen = replace(_as_kind(column, found, kind), reason=why, varies=found.varies)
    if choice.order and kind in ("scale", "yes_no"):
        chosen = replace(chosen, order=choice.order)
    if kind == "yes_no" and len(chosen.order) > 2:
        raise InputError(f"“{column.name}” is yes/no, so its order can have only two answers.")
    return replace(
        chosen,
        period=(choice.period or chosen.period) if kind == "angle" else 0.0,
        weight=choice.weight or found.weight,
        transform=choice.transform or found.transform,
        as_written=found.as_written if choice.as_written is None else choice.as_written,
    )


def objection(column: pd.Series, found: ColumnKind, kind: Kind) -> str:
    """Why the column cannot be of this kind, or "" if it can."""
    if kind == found.kind or kind in UNORDERED:
        return ""
    if column.dtype.kind in "biuf":
        if kind not in ("yes_no", *_MOST_DEGREES):
            return ""
        values = _values(column, found)
        if kind == "yes_no":
            few = len(values) == 0 or numbers.count_distinct(values) <= 2
            return "" if few else "has over two values, so it cannot be yes/no"
        fits = np.abs(values).max(initial=0) <= _MOST_DEGREES[kind]
        return "" if fits else f"goes past {_MOST_DEGREES[kind]}, so it cannot be a {kind}"
    if kind in ("scale", "yes_no"):
        most = 2 if kind == "yes_no" else MOST_LEVELS
        few = column.nunique() <= 3 * MOST_LEVELS and len(_answers(column)) <= most
        return "" if few else f"has over {most} answers, too many for that kind"
    if (kind == "angle" and words.are_clock_times(column)) or (
        kind == "date" and words.are_dates(column)
    ):
        return ""
    return "holds words, not numbers or dates. Make it a category or a scale"


def _values(column: pd.Series, found: ColumnKind) -> Floats:
    values = np.sort(column.dropna().to_numpy(float))
    return values[~np.isin(values, found.codes)]


def _answers(column: pd.Series) -> list[str]:
    return real_answers(words.count_answers(column))


def _as_kind(column: pd.Series, found: ColumnKind, kind: Kind) -> ColumnKind:
    if kind in UNORDERED or kind == "date":
        return ColumnKind(kind, codes=found.codes)
    if column.dtype.kind in "biuf":
        values = _values(column, found)
        if len(values) and kind in ("number", "amount"):
            return replace(numbers.as_measure(values, kind), codes=found.codes)
        reach = float(np.abs(values).max(initial=0))
        period = next((period for period in _PERIODS if reach <= period), reach)
        return ColumnKind(kind, period=period, codes=found.codes)
    if kind == "angle":
        return words.TIME_OF_DAY
    answers = _answers(column)
    order = no_and_yes(answers) or in_order(answers) or tuple(sorted(answers))
    return ColumnKind(kind, order=("", *order) if len(order) == 1 else order)
