"""A table together with what its columns are, and what they are for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clustering.data.columns.choices import after_choices
from clustering.data.columns.judging import find_kinds, plain_kinds
from clustering.data.columns.kinds import ColumnChoice, ColumnKind, Role
from clustering.data.tables import Table
from clustering.data.tables.roles import judge_table
from clustering.data.tables.wording import quoted
from clustering.errors import InputError
from clustering.validation import as_points, whole_number

# What pandas calls a column of objects that are all numbers, as a database gives.
_LOOSE_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True, eq=False)
class Dataset:
    """`roles` gives columns one of "feature", "name", "class" and "ignored".

    If it `holds_distances`, its features are a square matrix of distances between its rows.
    Without `kinds`, as in the teaching sets, numbers are taken as they are and words as categories.
    `left_out` lists the rows, from 0, that are not to be clustered.
    """

    frame: pd.DataFrame
    roles: Mapping[str, Role]
    holds_distances: bool = False
    kinds: Mapping[str, ColumnKind] | None = None
    left_out: tuple[int, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame, **special: Any) -> "Dataset":
        """Every column is a feature, but for those given as `column=role`."""
        return cls(frame, {name: special.get(name, "feature") for name in frame.columns})

    @property
    def features(self) -> list[str]:
        return [name for name, role in self.roles.items() if role == "feature"]

    def column_for(self, role: str) -> str | None:
        return next((name for name, held in self.roles.items() if held == role), None)

    def with_columns(self, choices: Mapping[str, ColumnChoice]) -> "Dataset":
        if not choices:
            return self
        if unknown := [str(name) for name in choices if name not in self.roles]:
            raise InputError(f"The table has no column called {quoted(unknown)}.")
        found = self.kinds or plain_kinds(self.frame)
        roles, kinds = after_choices(self.frame, self.roles, found, choices)
        distances = self.holds_distances and roles == self.roles
        return replace(self, roles=roles, kinds=kinds, holds_distances=distances)

    def without(self, rows: Iterable[int]) -> "Dataset":
        left_out = {*self.left_out, *(whole_number("A row to leave out", row, 0) for row in rows)}
        if max(left_out, default=0) >= max(len(self.frame), 1):
            raise InputError(
                f"Row {max(left_out):,} cannot be left out: rows run from 0 to "
                f"{len(self.frame) - 1:,}."
            )
        return replace(self, left_out=tuple(sorted(left_out)))


TableLike: TypeAlias = Dataset | Table | pd.DataFrame | ArrayLike


def as_dataset(data: TableLike) -> Dataset:
    """A DataFrame's columns are judged as a file's are. An array's are all features."""
    if isinstance(data, Dataset):
        return data
    if isinstance(data, Table):
        return Dataset(data.frame, data.roles, data.is_distance_matrix, data.kinds)
    frame = as_frame(data)
    if frame.empty:
        raise InputError("The table is empty. Pass at least one row and one column.")
    if not has_names(data):
        return replace(
            Dataset.of(frame), kinds=find_kinds(frame, dict.fromkeys(frame, frozenset()))
        )
    judged = judge_table(frame)
    return Dataset(frame, judged.roles, kinds=judged.kinds)


def has_names(data: Any) -> bool:
    """Whether columns go by their names. Those of an array go by their places."""
    if not isinstance(data, pd.DataFrame):
        return isinstance(data, Dataset | Table)
    numbered = isinstance(data.columns, pd.RangeIndex)
    return not (numbered and all(dtype.kind in "biuf" for dtype in data.dtypes))


def as_frame(data: TableLike) -> pd.DataFrame:
    """The table, with a different name in text for each column."""
    if isinstance(data, Dataset | Table):
        return data.frame
    if not isinstance(data, pd.DataFrame):
        points = as_points(data, "The table", allow_missing=True)
        names = [f"Column {place + 1}" for place in range(points.shape[1])]
        return pd.DataFrame(points, columns=names, copy=False)
    names = [str(name) for name in data.columns]
    frame = data if names == data.columns.tolist() else data.set_axis(names, axis=1)
    if not frame.columns.is_unique:
        repeated = np.unique(frame.columns[frame.columns.duplicated()]).tolist()
        raise InputError(f"Several columns are called {quoted(repeated)}. Rename them.")
    loose = [name for name, dtype in frame.dtypes.items() if dtype == np.dtype(object)]
    numbers = [name for name in loose if pd.api.types.infer_dtype(frame[name]) in _LOOSE_NUMBERS]
    if not numbers:
        return frame
    return frame.assign(**{name: pd.to_numeric(frame[name]) for name in numbers})
