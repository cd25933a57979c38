"""The one shape that every format is brought to: all of a file's cells, as text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .table import Column, Format, ReadOptions

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
RUN_CELLS = 20_000


@dataclass(frozen=True)
class Heading:
    """The top of a table: where its names are, and where its data start."""

    row: int | None
    start: int
    columns: list[Column]  # named as in the file, so names may be blank or repeated
    program: str = ""  # that wrote it, if it is known


@dataclass(frozen=True)
class Grid:
    """Cells by column, from the file's first row. Unlike a `Table`, it counts rows from 0."""

    format: Format
    columns: list[pa.Array]  # a null marks a cell that its row stops short of
    options: ReadOptions  # with the choices that the format has settled
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    stored: Mask | None = None  # (columns, rows): cells saved as numbers, not as text
    typed: Callable[[], pd.DataFrame] | None = None  # the cells with their types, if they have any
    number_formats: Callable[[], dict[int, dict[int, str]]] = dict  # by column, then row
    hidden: Sequence[int] = ()  # rows that a spreadsheet does not show
    heading: Heading | None = None  # for a format in which every later row is a record

    @cached_property
    def text(self) -> list[pa.Array]:
        """The columns with no nulls and no spaces round their cells."""
        height = len(self.columns[0])
        return [run.slice(at, height) for run in self._runs for at in range(0, len(run), height)]

    @cached_property
    def filled(self) -> Mask:
        """(columns, rows): the cells that hold something."""
        filled = np.concatenate([lengths(run) > 0 for run in self._runs])
        return filled.reshape(len(self.columns), -1)

    @cached_property
    def _runs(self) -> list[pa.Array]:
        """The trimmed cells. Short columns are put end to end, since each call has its cost."""
        size = max(1, RUN_CELLS // max(len(self.columns[0]), 1))
        runs = (self.columns[at : at + size] for at in range(0, len(self.columns), size))
        return [_trim((pa.concat_arrays(run) if run[1:] else run[0]).fill_null("")) for run in runs]

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.text]


def _trim(column: pa.Array) -> pa.Array:
    """Most columns are plain ASCII with no space below the header, and need not be rewritten."""
    top, rest = column[:1], pa.concat_arrays([column[1:]])
    if np.frombuffer(rest.buffers()[2], np.int8).min(initial=127) > ord(" "):
        return pa.concat_arrays([pc.utf8_trim_whitespace(top), rest])
    return pc.utf8_trim_whitespace(column)


def lengths(cells: pa.Array) -> NDArray[np.int32]:
    return np.asarray(pc.binary_length(cells))


def mask(condition: pa.Array) -> Mask:
    return np.asarray(condition, dtype=bool)


def matches(cells: pa.Array, pattern: str) -> Mask:
    """Which cells match the pattern from end to end, in any case."""
    return mask(pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$"))


def translated(cells: pa.Array, words: Mapping[str, str]) -> pa.Array:
    """The cells, with those that are keys of `words` replaced."""
    places = pc.index_in(cells, pa.array(list(words), pa.string()))
    return pc.coalesce(pa.array(list(words.values()), pa.string()).take(places), cells)


def as_text(cell: object) -> str:
    """A saved value as a spreadsheet shows it: 2022.0 is 2022, and a date has no midnight."""
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    return cell if isinstance(cell, str) else str(cell).removesuffix(" 00:00:00")


def columns_named(labels: list[str]) -> list[Column]:
    return [Column(label, position) for position, label in enumerate(labels)]
