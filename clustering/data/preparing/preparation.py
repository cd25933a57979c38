"""A fitted way from a table to numbers, which new rows can take too."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers
from clustering.data.columns.kinds import Kind
from clustering.data.columns.words import count_answers
from clustering.data.dataset import TableLike, as_frame, has_names
from clustering.data.preparing import steps
from clustering.data.preparing.typical import Typical
from clustering.data.tables.wording import quoted
from clustering.errors import InputError
from clustering.validation import as_points

_TABLE_STEPS = (
    steps.blank_codes,
    steps.score_answers,
    steps.number_categories,
    steps.read_clocks,
    steps.read_dates,
)
_ARRAY_STEPS = (
    steps.pull_in,
    steps.unwrap_longitudes,
    steps.take_logs,
    steps.take_roots,
    steps.take_ranks,
    steps.square,
    steps.fill_with,
    steps.spread_out,
    steps.rescale,
    steps.rotate,
)


@dataclass(frozen=True, eq=False)
class Step:
    """A function of `steps`, with the constants that were fitted for it."""

    function: Callable[..., Any]
    constants: Mapping[str, Any]

    @classmethod
    def of(cls, function: Callable[..., Any], **constants: Any) -> "Step":
        return cls(function, constants)


def run(sequence: Iterable[Step], data: Any) -> Any:
    for step in sequence:
        data = step.function(data, **step.constants)
    return data


@dataclass(frozen=True, eq=False)
class Cells:
    """One number for each cell of the table, before filling and scaling. A gap is NaN.

    A scale has its score, and a category its number (-1 if it is new). `ranges` are those of the
    rows fitted. `periods` is 0 but for angles.
    """

    values: Floats
    names: tuple[str, ...]
    kinds: tuple[Kind, ...]
    weights: Floats
    ranges: Floats
    periods: Floats

    def take(self, rows: Integers) -> "Cells":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Preparation:
    """The steps, in order: `reading` and `shaping` give the cells, and `encoding` the features.

    Gaps that remain are then filled from `typical` rows, and `rotation` may take components.
    """

    layout: Cells  # with no rows
    array_columns: tuple[
        str, ...
    ]  # the names for an array's columns, which may include unused ones
    reading: tuple[Step, ...]
    shaping: tuple[Step, ...]
    encoding: tuple[Step, ...]
    rotation: tuple[Step, ...]
    # Called only once a row has a gap, since most tables never need it.
    find_typical: Callable[[], Typical] = field(repr=False)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that a table must have."""
        return self.layout.names

    @cached_property
    def typical(self) -> Typical:
        return self.find_typical()

    def cells(self, data: TableLike) -> Cells:
        numbers = read_numbers(self._own_columns(data), self.reading)
        return replace(self.layout, values=run(self.shaping, numbers))

    def transform(self, data: TableLike) -> Floats:
        """The features of every row of `data`, with any gaps filled."""
        values = run(self.encoding, self.cells(data).values)
        if np.isnan(values).any():
            values = steps.fill_from_similar(values, *self.typical)
        return as_points(run(self.rotation, values), "The table")

    def unseen(self, data: TableLike) -> dict[str, list[str]]:
        """By column, the answers in `data` that are none of its categories or off its scale."""
        table, found = self._own_columns(data), {}
        for step in self.reading:
            table = run([step], table) if step.function is steps.blank_codes else table
            listed = {**step.constants.get("scores", {}), **step.constants.get("categories", {})}
            for name, answers in listed.items():
                known = set(map(steps.answer_key, answers))
                given = count_answers(table[name])
                found[name] = [answer for answer in given if steps.answer_key(answer) not in known]
        return {name: answers for name, answers in found.items() if answers}

    def _own_columns(self, data: TableLike) -> pd.DataFrame:
        frame, wanted = as_frame(data), list(self.columns)
        if len(frame) == 0:
            raise InputError("The table has no rows. Pass at least one.")
        if not has_names(data):
            return self._by_place(frame)
        spelt = {steps.answer_key(name): name for name in frame.columns}
        found = [n if n in frame.columns else spelt.get(steps.answer_key(n)) for n in wanted]
        if absent := [name for name, match in zip(wanted, found, strict=True) if match is None]:
            raise InputError(
                f"The table lacks {quoted(absent)}, which the clusters were made from. "
                "Give it the same columns, with the same names."
            )
        return frame[found].set_axis(wanted, axis=1)

    def _by_place(self, frame: pd.DataFrame) -> pd.DataFrame:
        if frame.shape[1] != len(self.array_columns):
            raise InputError(
                f"The rows have {frame.shape[1]:,} columns, where the clusters were made from "
                f"{len(self.array_columns):,}. Pass the same columns."
            )
        return frame.set_axis(self.array_columns, axis=1)[list(self.columns)]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        sequences = {name: getattr(self, name) for name in _SEQUENCES}
        return {
            "columns": {name: np.asarray(getattr(self.layout, name)).tolist() for name in _LAYOUT},
            "array_columns": list(self.array_columns),
            **{
                name: [{"step": step.function.__name__, **step.constants} for step in sequence]
                for name, sequence in sequences.items()
            },
            "typical_rows": self.typical.rows.tolist(),
            "scatter": self.typical.scatter,
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Preparation":
        try:
            names, kinds, *numbers = (saved["columns"][name] for name in _LAYOUT)
            weights, ranges, periods = np.array(numbers, float)
            empty = np.empty((0, len(names)))
            preparation = cls(
                Cells(empty, tuple(names), tuple(kinds), weights, ranges, periods),
                tuple(saved["array_columns"]),
                **{name: tuple(map(_saved_step, saved[name])) for name in _SEQUENCES},
                find_typical=partial(
                    Typical, np.array(saved["typical_rows"], float), saved["scatter"]
                ),
            )
            # A blank row passes through every step, and so finds constants that do not fit.
            preparation.transform(pd.DataFrame(np.nan, index=[0], columns=names))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError("The saved preparation is damaged. Save it again.") from error
        return preparation


_LAYOUT = ("names", "kinds", "weights", "ranges", "periods")
_SEQUENCES = ("reading", "shaping", "encoding", "rotation")


def _saved_step(saved: Mapping[str, Any]) -> Step:
    constants = dict(saved)
    name = constants.pop("step")
    function = {step.__name__: step for step in (*_TABLE_STEPS, *_ARRAY_STEPS)}[name]
    if function in _ARRAY_STEPS:
        # JSON turns the columns' numbers into text.
        for name, constant in constants.items():
            if isinstance(constant, dict):
                constants[name] = {int(column): value for column, value in constant.items()}
    return Step(function, constants)


def read_numbers(table: pd.DataFrame, reading: Iterable[Step]) -> Floats:
    """A new array of the table's cells, once the `reading` steps have turned words to numbers."""
    table = run(reading, table.copy(deep=False))
    for name in [name for name, dtype in table.dtypes.items() if dtype.kind not in "biuf"]:
        numbers = pd.to_numeric(table[name].astype(object), errors="coerce")
        unread = table[name][numbers.isna().to_numpy()].astype(object)
        if (words := unread[unread.map(steps.answer_key) != ""]).size:
            raise InputError(
                f"{quoted([name])} should hold numbers, but has {quoted([str(words.iloc[0])])}. "
                "Correct that cell, or leave it blank."
            )
        table[name] = numbers
    cells = np.array(table.to_numpy(float, na_value=np.nan), order="F")
    if (infinite := np.isinf(cells).any(axis=0)).any():
        raise InputError(
            f"{quoted(table.columns[infinite])} has an infinite value. Correct or empty that cell."
        )
    return cells
