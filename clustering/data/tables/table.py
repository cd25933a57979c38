"""The choices that go into reading a table, and what comes out.

Rows are numbered as a spreadsheet shows them: the file's first row is 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clustering.data.columns.answers import real_answers
from clustering.data.columns.choices import after_choices, objection
from clustering.data.columns.kinds import ColumnChoice, ColumnKind
from clustering.data.columns.kinds import Role as Role
from clustering.errors import InputError

Format = Literal["text", "excel", "parquet", "json", "arff", "spss", "stata"]
Packing = Literal["gzip", "bz2", "lzma", "zip"]  # all but the last name Python's modules
# Why a row below the header is not in the table. A pivot's "filtered" rows are not in its `only`.
Reason = Literal["total", "remark", "hidden", "filtered"]

NO_HEADER = 0
WHITESPACE = " "
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "spaces"}


@dataclass(frozen=True)
class Pivot:
    """How to spread a table that has one value in each row. Columns go by name."""

    rows: str  # each of its values becomes a row
    columns: tuple[str, ...]  # each combination of their values becomes a column
    values: str
    only: tuple[tuple[str, str], ...] = ()  # rows must have these cells, such as ("Sex", "Total")

    def __post_init__(self) -> None:
        columns = (self.columns,) if isinstance(self.columns, str) else tuple(self.columns)
        object.__setattr__(self, "columns", columns)


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `None` means "work it out"."""

    encoding: str | None = None
    separator: str | None = None  # WHITESPACE stands for any run of spaces and tabs
    decimal: str | None = None
    thousands: str | None = None  # "" for none
    header_row: int | None = None  # or NO_HEADER
    sheet: str | None = None
    drop_totals: bool | None = None
    missing: tuple[str, ...] = ()  # codes beyond the usual markers, such as "-200"
    find_distances: bool = True  # False reads a square, symmetric table like any other
    drop_remarks: bool = True
    drop_hidden: bool = True
    member: str | None = None  # the file to read in a zip archive
    pivot: Pivot | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "missing", tuple(str(code).strip() for code in self.missing))
        separator = self.separator
        if separator is not None and (
            len(separator) != 1 or separator in '"\r\n\0' or not separator.isascii()
        ):
            raise InputError("The separator must be one plain character, such as a comma.")
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark must be a point or a comma.")
        if self.thousands not in (None, "", ".", ",", " ", "'"):
            raise InputError("The thousands mark must be a point, comma, space or apostrophe.")
        if self.decimal and self.decimal == self.thousands:
            raise InputError("The decimal and thousands marks are the same. Change one of them.")
        if self.header_row is not None and self.header_row < NO_HEADER:
            raise InputError("The header row must be 1 or more, or 0 for no header.")


@dataclass(frozen=True)
class Declared:
    """What a file itself says about a column. Most files say nothing."""

    role: Role | None = None
    kind: Literal["number", "yes_no", "category", "scale", "date", "text"] | None = None
    order: tuple[str, ...] = ()  # the words that the column may hold, as the file lists them
    description: str = ""  # such as the question behind the name Q1
    labels: Mapping[str, str] = field(default_factory=dict)  # the word for each code
    missing: tuple[str, ...] = ()  # the cells that stand for no value


@dataclass(frozen=True)
class Column:
    """How one column of the file became a column of the frame."""

    name: str
    position: int  # from 0, as `usecols` counts
    numeric: bool = False
    plain: bool = False  # whether each cell is a number as Python writes it, or is `missing`
    decimal: str = "."
    thousands: str = ""
    marks: tuple[str, ...] = ()  # signs and units taken off the numbers, such as "€" or "kg"
    missing: tuple[str, ...] = ()  # the cells, trimmed, that were read as missing
    unread: tuple[str, ...] = ()  # a few cells that keep a column of numbers from being read
    declared: Declared = Declared()


class Saved(Protocol):
    """The way back to a file's own cells. All are indexed by file row."""

    def cells(self) -> pd.DataFrame:
        """With the types that they were saved with."""

    def text(self, column: Column) -> pd.Series:
        """One column as trimmed text."""

    def number_formats(self) -> pd.DataFrame:
        """A workbook's format for each cell, in the columns that have any."""


@dataclass(frozen=True, eq=False)
class Table:
    """A file's table, with an account of how it was read."""

    frame: pd.DataFrame
    roles: dict[str, Role]
    kinds: dict[str, ColumnKind]
    notes: list[str]
    role_notes: list[str]  # those of the notes that explain the roles
    format: Format
    options: ReadOptions  # every choice as made; None where the format has no such choice
    sheets: tuple[str, ...]
    columns: dict[str, Column]
    rows: NDArray[np.intp]  # the file row of each frame row
    left_out: Mapping[int, Reason]  # by file row. `ReadOptions` can bring each kind back
    skipped_rows: tuple[int, ...]  # every file row that is not in the frame, header included
    suspected_missing: tuple[str, ...]  # to apply them, pass them as `ReadOptions.missing`
    is_distance_matrix: bool
    saved: Saved = field(repr=False)
    packing: Packing | None = None
    members: tuple[str, ...] = ()  # the tables in a zip archive
    suggested_pivot: Pivot | None = None  # for a table in long form
    before_pivot: "Table | None" = field(default=None, repr=False)

    def original(self) -> pd.DataFrame:
        """The cells as saved, by file row: `rows`, and the totals and hidden rows among them."""
        return self.saved.cells()

    @property
    def totals_rows(self) -> tuple[int, ...]:
        return tuple(row for row, reason in self.left_out.items() if reason == "total")

    @property
    def features(self) -> list[str]:
        """The columns that are clustered by default."""
        return [name for name, role in self.roles.items() if role == "feature"]

    def with_columns(self, choices: Mapping[str, ColumnChoice]) -> "Table":
        """The table with those of the choices that fit it, since it may have been read anew."""
        fitting = {name: choice for name, choice in choices.items() if name in self.roles}
        for name, choice in fitting.items():
            found = self.kinds[name]
            kind = choice.kind or ("scale" if choice.order else None)
            if kind and kind != found.kind and objection(self.frame[name], found, kind):
                fitting[name] = replace(choice, kind=None, order=None)
            elif kind == "scale" and kind != found.kind and not choice.order:
                listed = real_answers(self.columns[name].declared.order)
                fitting[name] = replace(choice, order=tuple(listed) or None)
        roles, kinds = after_choices(self.frame, self.roles, self.kinds, fitting)
        if (roles, kinds) == (self.roles, self.kinds):
            return self
        notes = [note for note in self.notes if note not in self.role_notes]
        return replace(
            self, roles=roles, kinds=kinds, notes=notes, role_notes=[], is_distance_matrix=False
        )
