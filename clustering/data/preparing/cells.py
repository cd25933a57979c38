"""Fitting the steps that give each cell of a table one number."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from clustering.arrays import Floats
from clustering.data.columns import tails
from clustering.data.columns.kinds import COORDINATES, MEASURES, MOST_LEVELS, UNORDERED, ColumnKind
from clustering.data.columns.words import count_answers
from clustering.data.preparing import steps
from clustering.data.preparing.preparation import Step

# Categories beyond the commonest of a column are not told apart.
MOST_CATEGORIES = 1000
RANK_KNOTS = 200


def fit_categories(table: pd.DataFrame, kinds: Mapping[str, ColumnKind]) -> dict[str, list[str]]:
    """Each column's categories: the commonest, which become features, sorted; then the others."""
    categories = {}
    for name, kind in kinds.items():
        if kind.kind in UNORDERED:
            column = table[name][~table[name].isin(codes_in_force(kind))]
            answers = list(count_answers(column))[:MOST_CATEGORIES]
            by = float if column.dtype.kind in "iuf" else str
            categories[name] = [*sorted(answers[:MOST_LEVELS], key=by), *answers[MOST_LEVELS:]]
    return categories


def codes_in_force(kind: ColumnKind) -> tuple[float, ...]:
    return () if kind.as_written else kind.codes


def fit_reading(
    table: pd.DataFrame, kinds: Mapping[str, ColumnKind], categories: Mapping[str, list[str]]
) -> tuple[Step, ...]:
    """The steps that turn words into numbers, and codes into gaps."""
    timed = [name for name, kind in kinds.items() if kind.kind in ("angle", "date")]
    written = [name for name in timed if table[name].dtype.kind not in "biuf"]
    return _needed(
        Step.of(
            steps.blank_codes,
            codes={name: list(k.codes) for name, k in kinds.items() if codes_in_force(k)},
        ),
        Step.of(steps.score_answers, scores={n: _scores(k) for n, k in kinds.items() if k.order}),
        Step.of(steps.number_categories, categories=categories),
        Step.of(steps.read_clocks, clocks=[n for n in written if kinds[n].kind == "angle"]),
        Step.of(
            steps.read_dates,
            day_first={n: _day_first(table[n]) for n in written if kinds[n].kind == "date"},
        ),
    )


def _scores(kind: ColumnKind) -> dict[str, float]:
    first = 0 if kind.kind == "yes_no" else 1
    return {steps.answer_key(answer): score for score, answer in enumerate(kind.order, first)}


def _day_first(dates: pd.Series) -> bool:
    """Days come first if there are points between the numbers, or if one is over 12."""
    return bool(dates.astype(str).str.match(r"\d\d?\.|(?:1[3-9]|2\d|3[01])[-/]").any())


def _needed(*candidates: Step) -> tuple[Step, ...]:
    return tuple(step for step in candidates if any(step.constants.values()))


def fit_shaping(numbers: Floats, kinds: list[ColumnKind], scaling: str) -> tuple[Step, ...]:
    """The steps that pull in wild cells, shorten long tails and close the date line.

    A `scaling` other than "auto" is followed to the letter, unless a column has its own transform.
    """
    limits, west_edges, logs, roots, ranks = {}, {}, {}, [], {}
    for column, kind in enumerate(kinds):
        transform = _transform(kind, scaling)
        wild = scaling == "auto" and kind.limits is not None and not kind.as_written
        unwrapped = scaling == "auto" and kind.kind == "longitude"
        if transform == "none" and not wild and not unwrapped:
            continue
        values = np.sort(numbers[~np.isnan(numbers[:, column]), column])
        if len(values) == 0:
            continue
        if wild and kind.limits:
            limits[column] = list(kind.limits)
            values = values.clip(*kind.limits)
        if unwrapped:
            west_edges[column] = empty_meridian(values)
        elif transform == "log":
            shift = _shift_to_one(values[0]) if scaling == "log" else tails.log_shift(values)
            logs[column] = [shift, float(values[0])]
        elif transform == "sqrt":
            roots.append(column)
        elif transform == "rank":
            ranks[column] = _rank_curve(values)
    return _needed(
        Step.of(steps.pull_in, limits=limits),
        Step.of(steps.unwrap_longitudes, west_edges=west_edges),
        Step.of(steps.take_logs, logs=logs),
        Step.of(steps.take_roots, roots=roots),
        Step.of(steps.take_ranks, ranks=ranks),
    )


def _transform(kind: ColumnKind, scaling: str) -> str:
    if kind.kind in MEASURES and kind.transform != "auto":
        return kind.transform
    if scaling == "log" and kind.kind not in ("angle", *COORDINATES) and takes_scaling(kind):
        return "log"
    return "log" if scaling == "auto" and kind.kind == "amount" else "none"


def takes_scaling(kind: ColumnKind) -> bool:
    """Whether a named scaling applies. Answers that became 0 or 1 stay so."""
    return kind.kind not in UNORDERED and not (kind.kind == "yes_no" and kind.order)


def _shift_to_one(lowest: float) -> float:
    """Nothing for a positive column. Any other is moved to start at 1."""
    # Beside a huge negative number, adding 1 would be lost to rounding.
    return 0.0 if lowest > 0 else float(max(1.0, np.spacing(-lowest)) - lowest)


def empty_meridian(longitudes: Floats) -> float:
    """The middle of the widest stretch with no place in it, west of the places."""
    round_the_globe = np.append(longitudes[-1] - 360, longitudes)
    widest = int(np.diff(round_the_globe).argmax())
    return float(round_the_globe[widest : widest + 2].mean())


def _rank_curve(values: Floats) -> list[list[float]]:
    knots = np.unique(np.quantile(values, np.linspace(0, 1, RANK_KNOTS + 1), method="nearest"))
    ranks = np.searchsorted(values, knots, "left") + np.searchsorted(values, knots, "right")
    return [knots.tolist(), (ranks / (2 * len(values))).tolist()]
